// Package analysis runs the analyzers of audit and blindspots, and makes a report of what they find.
//
// An analyzer is a [lang.Analyzer] in a file of its own, with a line in a table. Those that read only text are here.
// Each language has a table of its own, and supplies the facts that its analyzers need.
package analysis

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// textAnalyzers is the table of those that need no language.
var textAnalyzers = lang.DeclareAnalyzers(
	hiddenBytes,
	textRules,
)

// Analyzers returns all, in the order of a report.
func Analyzers() (all []*lang.Analyzer) {
	for _, l := range lang.All() {
		all = append(all, l.Analysis().Analyzers()...)
	}
	all = append(all, textAnalyzers...)
	slices.SortStableFunc(all, func(a, b *lang.Analyzer) int { return cmp.Compare(a.Level, b.Level) })
	return all
}

// LanguageNames names them, for messages.
func LanguageNames() string {
	var names []string
	for _, l := range lang.All() {
		names = append(names, l.Name())
	}
	return strings.ReplaceAll(strings.Join(names, ", "), " and ", " or ")
}

// A Command is one of the two that run analyzers.
type Command string

const (
	// Audit reads the source, and runs no test.
	Audit Command = "audit"
	// Blindspots looks at one recorded run of the tests.
	Blindspots Command = "blindspots"
)

// choose returns the command's part of a table.
func (c Command) choose(table []*lang.Analyzer) []*lang.Analyzer {
	return slices.DeleteFunc(slices.Clone(table), func(a *lang.Analyzer) bool {
		return (a.Needs == lang.RecordedRun) != (c == Blindspots)
	})
}

// Kinds returns those of the command's findings, in the order of a report.
func (c Command) Kinds() (kinds []string) {
	for _, a := range c.choose(Analyzers()) {
		if !slices.Contains(kinds, a.Name) {
			kinds = append(kinds, a.Name)
		}
	}
	return kinds
}

// Owns reports whether an id is of the sort that the command's findings have.
func (c Command) Owns(id string) bool { return slices.Contains(c.Kinds(), accepted.KindOf(id)) }

// Options are what the user asked for.
type Options struct {
	engine.Options
	Patterns []string // the packages to look at; all, if there are none
	Since    string
	Strict   bool     // notes fail too
	IDs      []string // if there are any, only these findings
	// Accept is the reason for which to accept those findings, in place of reporting them.
	Accept string
}

// A run is one command's work.
type run struct {
	command Command
	options Options
	engine  *engine.Engine
	scope   *lang.Scope
	changes []workspace.Change
	inCheck bool // languages and projects that the change does not touch are passed over
	// unrecorded is set if the probes have kept some tests of check from running.
	unrecorded bool
	passed     int // the number of tests that passed while they were recorded
}

// Run does the command. Its only error is a [*report.UsageError].
func (c Command) Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	o.Jobs = 1
	o.KeepCompiled, o.OnlyCompiled = true, c == Audit
	return engine.RunVerb(ctx, string(c), o.Options, observer, func(e *engine.Engine) (err error) {
		if o.Since != "" {
			if e.Report.Base, err = e.Repo.MergeBase(ctx, e.Keeper, "--since", o.Since); err != nil {
				return err
			}
		}
		return (&run{command: c, options: o, engine: e}).do(ctx)
	})
}

// Stage does the command as a stage of check, in an engine whose report has a base. Since is the user's name for that.
func (c Command) Stage(ctx context.Context, e *engine.Engine, since string) error {
	return (&run{command: c, options: Options{Since: since}, engine: e, inCheck: true}).do(ctx)
}

// CanRecord reports whether a change touches a project that blindspots can look at.
func CanRecord(e *engine.Engine, changes []workspace.Change) bool {
	return slices.ContainsFunc(changes, func(c workspace.Change) bool {
		analysis := lang.AnalysisOf(branch.Path(c))
		return analysis != nil && analysis.CanRecord(e.Env(), branch.Path(c))
	})
}

func (r *run) do(ctx context.Context) error {
	e := r.engine
	entries, err := accepted.ReadWith(e.Repo.ReadFile)
	if err != nil {
		return err
	}
	r.scope = &lang.Scope{Env: e.Env(), Patterns: r.options.Patterns, Record: r.record}
	r.scope.Paths = r.pathsOf(r.options.Patterns)
	if r.options.Since != "" {
		if err := r.readChange(ctx); err != nil {
			return err
		}
	}
	err = r.analyze(ctx)
	e.Report.Problems = append(e.Report.Problems, r.scope.Problems...)
	// What was found before an error still counts.
	return cmp.Or(err, r.report(entries, err == nil))
}

func (r *run) readChange(ctx context.Context) error {
	e := r.engine
	compared, err := e.Compare(ctx, e.Report.Base)
	if err != nil {
		return err
	}
	r.setChanges(compared.Changes)
	if len(r.changes) == 0 {
		e.Report.Problems = append(e.Report.Problems,
			"Nothing has changed since the merge base with "+r.options.Since+", so there is nothing to look at.")
	}
	return nil
}

func (r *run) setChanges(changes []workspace.Change) {
	r.changes = changes
	r.scope.Changes = map[string]workspace.Change{}
	for _, c := range changes {
		r.scope.Changes[branch.Path(c)] = c
		if r.inCheck {
			r.scope.Files = append(r.scope.Files, branch.Path(c))
		}
	}
}

func (r *run) analyze(ctx context.Context) error {
	if err := r.scope.Run(r.command.choose(textAnalyzers), lang.FileText, nil); err != nil {
		return err
	}
	r.noteUnanalyzed()
	languages := r.languages()
	for _, l := range languages {
		analyzers := slices.DeleteFunc(r.command.choose(l.Analysis().Analyzers()), func(a *lang.Analyzer) bool {
			return r.inCheck && a.NotInCheck
		})
		if err := l.Analysis().Analyze(ctx, r.scope, analyzers); err != nil {
			return err
		}
	}
	if r.command == Blindspots {
		return r.requireRecordedTests()
	} else if r.inCheck && len(languages) == 0 {
		return nil
	}
	return r.scope.UnappliedRule()
}

// languages returns those to look at. A rule may be of any, so if there are rules, a change to one brings up all.
func (r *run) languages() []lang.Language {
	all := slices.DeleteFunc(slices.Clone(lang.All()), func(l lang.Language) bool { return !r.asksFor(l) })
	concerned := slices.DeleteFunc(slices.Clone(all), func(l lang.Language) bool { return !r.changeConcerns(l) })
	switch hasRules := r.command == Audit && len(r.scope.OpenRules()) > 0; {
	case len(all) == 0 && !r.inCheck && r.command == Blindspots: // the first says what it has looked for
		return lang.All()[:1]
	case !r.inCheck || hasRules && slices.ContainsFunc(lang.All(), r.changeConcerns):
		return all
	}
	return concerned
}

// asksFor reports whether the tree has a language's files where the user asked. A compiled one has patterns of its own.
func (r *run) asksFor(l lang.Language) bool {
	hasOwnPatterns := l.Compiled() && len(r.scope.Paths) < len(r.scope.Patterns)
	return hasOwnPatterns || slices.ContainsFunc(r.engine.Layout.Files, func(file string) bool {
		return r.engine.Layout.LanguageOf(file) == l.Syntax() && r.scope.Overlaps(file)
	})
}

// pathsOf returns those of the user's patterns that name a file or a folder, from the root.
func (r *run) pathsOf(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(r.engine.Dir, pattern)
		}
		_, missing := os.Stat(pattern)
		if rel, err := filepath.Rel(r.engine.Repo.Root, pattern); missing == nil && err == nil {
			paths = append(paths, filepath.ToSlash(rel))
		}
	}
	return paths
}

// changeConcerns reports whether the change touches a language's code or its projects' files, or any rules.
func (r *run) changeConcerns(l lang.Language) bool {
	concerns := func(file string) bool {
		return r.engine.Layout.LanguageOf(file) == l.Syntax() || slices.Contains(l.ProjectFiles(), path.Base(file)) ||
			file == config.Name && len(r.engine.Config.Rules) > 0
	}
	return slices.ContainsFunc(r.changes, func(c workspace.Change) bool { return concerns(c.Old) || concerns(c.New) })
}

// noteUnanalyzed lists the source files that no language's analyzers will read as not checked.
func (r *run) noteUnanalyzed() {
	if r.command == Blindspots {
		if !r.inCheck { // audit has listed them there
			r.noteOtherLanguages(report.NotAnalyzed.With(LanguageNames()))
		}
		for _, s := range r.engine.Suites {
			if !s.Selects() && slices.ContainsFunc(s.Files, r.scope.TouchedFile) {
				r.engine.NoteUnchecked("the suite "+s.Name, report.OwnCommand)
			}
		}
		return
	}
	r.noteOtherLanguages(report.TextRulesOnly.With(LanguageNames()))
	for _, file := range r.engine.Layout.Dependencies {
		if r.scope.TouchedFile(file) {
			r.engine.NoteUncheckedFile(layout.DependencyFolder(file), report.Dependencies)
		}
	}
}

func (r *run) noteOtherLanguages(reason report.Reason) {
	byExtension := map[string][]string{}
	for _, file := range r.engine.Layout.Files {
		isCode := source.LanguageOf(file) != source.Data && !strings.Contains("/"+file, "/testdata/")
		if isCode && lang.AnalysisOf(file) == nil && r.scope.TouchedFile(file) {
			byExtension[path.Ext(file)] = append(byExtension[path.Ext(file)], file)
		}
	}
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		r.scope.NotCheckedFiles(byExtension[extension], extension+" file", reason)
	}
}
