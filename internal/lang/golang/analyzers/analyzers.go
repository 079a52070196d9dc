// Package analyzers has Go's analyzers, each in a file that is named for its kind, and gathers their facts.
// [lang.Pass.Facts] is one of these:
//
//   - for [lang.TypedProgram], a [*typed.Program];
//   - for [lang.CallGraph], a *ruleIndex (rules.go);
//   - for [lang.RecordedRun], a *recording (recording.go).
package analyzers

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// Table lists them, in the order of a report.
var Table = lang.DeclareAnalyzers(
	bypass,
	forbiddenPath,
	inertResult,
	assertingFake,
	noAssertion,
	deadAssertion,
	fakeDrift,
	untriedCombination,
)

// audited holds, by project, the programs with their tests that [Audit] has left for [Record].
type audited struct{ sync.Map }

// Audit runs the analyzers that need no recording: on each project, and then the rules on all together.
// It keeps the types of the projects that are to be recorded later in the same command.
func Audit(ctx context.Context, s *lang.Scope, analyzers []*lang.Analyzer, projects, toRecord []*load.Project) error {
	index, scripts := newRuleIndex(s), scriptsOf(s, projects)
	for i, project := range projects {
		whole, err := loadProject(ctx, s, project, index.packages())
		if err != nil {
			return err
		}
		// Each step of loading adds to the packages, and so must wait for those who need them without it.
		index.addCalls(whole)
		whole.AddTests()
		if err := s.Run(analyzers, lang.TypedProgram, typed.New(whole)); err != nil {
			return err
		}
		if err := index.addRest(ctx, whole, scripts[i]); err != nil {
			return err
		}
		noteUnread(s, whole)
		if len(index.rules) == 0 && slices.Contains(toRecord, project) { // rules add files that no test is built with
			lang.State[audited](s.Env).Store(project, whole)
		}
	}
	return s.Run(analyzers, lang.CallGraph, index)
}

// Record runs the analyzers that need a recording, on each project.
func Record(ctx context.Context, s *lang.Scope, analyzers []*lang.Analyzer, projects []*load.Project) error {
	for _, project := range projects {
		if _, err := recordProject(ctx, s, analyzers, project); err != nil {
			return err
		}
	}
	return nil
}

// RecordOnly is Record for the one project that the user stands in. It lists the modules inside that as not checked.
func RecordOnly(ctx context.Context, s *lang.Scope, analyzers []*lang.Analyzer, project *load.Project) error {
	leftOut, err := recordProject(ctx, s, analyzers, project)
	for _, n := range leftOut {
		if n.Code == report.OtherModule.Code && s.TouchedFile(n.File) {
			s.NotChecked(n)
		}
	}
	return err
}

// recordProject returns what the project was loaded without.
func recordProject(
	ctx context.Context, s *lang.Scope, analyzers []*lang.Analyzer, project *load.Project,
) (_ []report.NotChecked, err error) {
	kept, _ := lang.State[audited](s.Env).LoadAndDelete(project)
	whole, isKept := kept.(*load.Whole)
	if !isKept {
		if whole, err = loadProject(ctx, s, project, nil); err != nil {
			return nil, err
		}
		whole.AddTests()
	}
	noteUnread(s, whole)
	return whole.NotChecked, newRecording(s, whole).run(ctx, analyzers, project.Modules[0])
}

// loadProject loads a project's code, and the names of some more packages.
func loadProject(ctx context.Context, s *lang.Scope, project *load.Project, more []string) (*load.Whole, error) {
	s.Observer.Stage("loading packages")
	whole, err := load.LoadWhole(ctx, project, s.Workers()[0], s.Repo.Root, s.Patterns, more)
	if broken, ok := errors.AsType[*target.BuildError](err); ok {
		err = fmt.Errorf("the code does not compile; fix that first:\n%w", broken)
	}
	return whole, err
}

// noteUnread lists the project's own Go files that it was loaded without as not checked.
func noteUnread(s *lang.Scope, whole *load.Whole) {
	for _, n := range whole.NotChecked {
		if slices.ContainsFunc(whole.Unbuilt, func(f *load.File) bool { return f.Rel == n.File }) {
			n.Reason = report.RulesOnly.With(n.Text)
		}
		if n.Code != report.OtherModule.Code && n.Code != report.NotGo.Code && s.TouchedFile(n.File) {
			s.NotChecked(n.Reason.AboutFile(n.File))
		}
	}
}

// spanOf returns the lines of a node.
func spanOf(f *load.File, n ast.Node) lang.Span {
	return lang.Span{File: f.Rel, First: f.Line(n.Pos()), Last: f.Line(n.End())}
}

// funcSpans returns the lines of some functions.
func funcSpans(funcs ...*typed.Func) (spans []lang.Span) {
	for _, fn := range funcs {
		spans = append(spans, spanOf(fn.File, fn))
	}
	return spans
}

// handWritten leaves the generated files out.
func handWritten(files []*load.File) []*load.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *load.File) bool { return textfile.IsGenerated(f.Source) })
}
