package lang

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An Analyzer makes one kind of finding of audit or blindspots. Several may make the same kind, each for its language.
type Analyzer struct {
	// Name is the kind. It starts the id of each finding, so it must never change.
	Name string
	// Doc says what a finding means. A test holds docs/kinds.md to it.
	Doc string
	// Level is that of its findings, unless a [Diagnostic] says that it fails.
	Level report.Level
	// Needs says what [Pass.Facts] must hold.
	Needs Facts
	// NotInCheck is set for a kind whose findings are not yet often enough worth a look to come up on every change.
	NotInCheck bool
	// Run reports through the pass. An error ends the command.
	Run func(*Pass) error
}

// Facts names what an analyzer must be given. The language chooses the type that holds each.
type Facts int

const (
	// FileText is no more than the repository's files. Such an analyzer runs once.
	FileText Facts = iota
	// TypedProgram is one project's code and tests, with the meaning of their names.
	TypedProgram
	// CallGraph is the names and the calls of all projects together, as far as the rules need them.
	CallGraph
	// RecordedRun is what one project's tests do. Such an analyzer belongs to blindspots, and all others to audit.
	RecordedRun
)

// DeclareAnalyzers returns a table of analyzers, and makes their kinds known to acceptances and ignore comments.
func DeclareAnalyzers(table ...*Analyzer) []*Analyzer {
	for _, a := range table {
		accepted.RegisterKind(a.Name)
	}
	return table
}

// A Pass is one run of one analyzer.
type Pass struct {
	*Scope
	Analyzer *Analyzer
	Facts    any // see [Analyzer.Needs]
}

// Report adds a diagnostic.
func (p *Pass) Report(d Diagnostic) {
	d.Analyzer = p.Analyzer
	p.Diagnostics = append(p.Diagnostics, d)
}

// A Diagnostic is a finding that has no id yet, and that may turn out to be accepted or outside the change.
type Diagnostic struct {
	File    string
	Line    int
	Message string
	Tests   []string
	Fails   bool // whatever the analyzer's level is
	// Key tells it from the others of its kind in its file. Its id is made of that, so it must name no line.
	Key string
	// Related are other lines that it is about. With --since, a change to any of them brings it up too.
	Related []Span

	Analyzer *Analyzer // set by [Pass.Report]
}

// Finding returns the diagnostic as one, with no id and no command.
func (d Diagnostic) Finding() report.Finding {
	f := report.Finding{
		Kind: d.Analyzer.Name, Level: d.Analyzer.Level,
		File: d.File, Line: d.Line, Message: d.Message, Tests: append([]string{}, d.Tests...),
	}
	if d.Fails {
		f.Level = report.LevelFail
	}
	return f
}

// AnalysisProvider is the part of a [Language] that serves audit and blindspots.
type AnalysisProvider interface {
	Analysis() Analysis
}

// An Analysis is a language's analyzers, and the source of their facts.
type Analysis interface {
	// Analyzers returns the table, in the order of a report.
	Analyzers() []*Analyzer
	// Analyze gathers the facts that some analyzers need, and gives each to [Scope.Run].
	// Either all of them need a [RecordedRun], or none does.
	Analyze(ctx context.Context, s *Scope, analyzers []*Analyzer) error
	// CanRecord reports whether a file is part of a project whose tests can be recorded.
	CanRecord(env *Env, file string) bool
	// Ignores returns the ignore comments of a file: at least all that cover one line.
	Ignores(tree *layout.Layout, file string, line int) ([]mutant.Ignore, error)
}

// IgnoresAt returns the ignore comments of a file in any language: at least all that cover one line.
func IgnoresAt(tree *layout.Layout, file string, line int) ([]mutant.Ignore, error) {
	if !ignore.Mentioned(tree.Text(file)) {
		return nil, nil
	} else if analysis := AnalysisOf(file); analysis != nil {
		return analysis.Ignores(tree, file, line)
	}
	return ignore.Covering(file, tree.Text(file), line)
}

// AnalysisOf returns that of a file's language, or nil.
func AnalysisOf(file string) Analysis {
	if l := Of(file); l != nil {
		return l.Analysis()
	}
	return nil
}
