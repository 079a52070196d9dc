package analyzers

import (
	"context"
	"fmt"
	"go/ast"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A recording is one run of a project's tests with probes in the code. An analyzer is given it before that run:
// it adds probes to the plan, and leaves a function that reads them afterwards.
type recording struct {
	program *typed.Program
	plan    *record.Plan
	// needed marks the files of which an analyzer must see every run. Under --since, only suites with those run.
	needed map[*load.File]bool
	tests  map[string]runner.Test // by full name, after the run

	scope   *lang.Scope
	whole   *load.Whole
	readers []func()
}

func newRecording(s *lang.Scope, whole *load.Whole) *recording {
	return &recording{
		program: typed.New(whole), plan: record.New(whole.Tests), scope: s, whole: whole,
		needed: map[*load.File]bool{}, tests: map[string]runner.Test{},
	}
}

// afterRun adds a function to be called when the probes have been read.
func (r *recording) afterRun(read func()) { r.readers = append(r.readers, read) }

// run lets the analyzers plan, runs the tests, and lets the analyzers read. Home is the module that gets the runtime.
func (r *recording) run(ctx context.Context, analyzers []*lang.Analyzer, home load.Module) error {
	if err := r.scope.Run(analyzers, lang.RecordedRun, r); err != nil {
		return err
	}
	r.excludeEmbedded()
	suites, log := r.suites(), r.scope.Scratch("recording")
	probed := layout.Variant{}
	for file, text := range r.plan.Files(home, log) {
		file = relative(r.scope, file)
		inSuite := func(s *lang.Suite) bool { return s.Dir == path.Dir(file) }
		if !strings.HasSuffix(file, "_test.go") || slices.ContainsFunc(suites, inSuite) {
			probed[file] = text
		}
	}
	tests, err := r.scope.Record(ctx, probed, suites)
	if err != nil {
		return err
	}
	for _, test := range tests {
		r.tests[test.Name] = test
	}
	events, err := os.ReadFile(log)
	passed := func(t runner.Test) bool { return t.Status == runner.Passed }
	if err != nil && slices.ContainsFunc(tests, passed) { // the first probe to be loaded makes the file
		return fmt.Errorf("the tests ran, and left no recording: %w", err)
	}
	r.plan.Read(events)
	for _, read := range r.readers {
		read()
	}
	return nil
}

// suites returns those that may reach a chosen package; under --since, only those that may run a needed file.
func (r *recording) suites() (suites []*lang.Suite) {
	for _, suite := range r.scope.Suites {
		at := slices.IndexFunc(r.whole.Suites, func(loaded *load.Suite) bool { return loaded.Rel == suite.Dir })
		switch {
		case !suite.Compiled() || at < 0:
		case r.scope.Changes != nil && !r.isNeeded(r.whole.Suites[at]):
			r.scope.LeftOutSuites = true
		default:
			suites = append(suites, suite)
		}
	}
	return suites
}

func (r *recording) isNeeded(suite *load.Suite) bool {
	for f := range r.needed {
		if r.mayLink(suite, f) || suite.Indirect && !typed.IsTestFile(f) {
			return true
		}
	}
	return false
}

// mayLink reports whether a file may be in a suite's binary. Only for a chosen package is that known.
func (r *recording) mayLink(suite *load.Suite, f *load.File) bool {
	pkg := typed.PackageOf(f)
	return suite.ImportPath == pkg || !typed.IsTestFile(f) && (suite.Links[pkg] || !r.isChosen(f))
}

// isEmbedded reports whether a program holds a file's text, which probes would change.
func (r *recording) isEmbedded(f *load.File) bool {
	return slices.ContainsFunc(r.whole.Suites, func(s *load.Suite) bool { return slices.Contains(s.Embeds, f.Path) })
}

// excludeEmbedded takes the probes out of the embedded files, so that those look as if nothing had run them.
func (r *recording) excludeEmbedded() {
	for _, f := range r.program.Files() {
		if !r.isEmbedded(f) {
			continue
		}
		r.plan.Exclude(f)
		if r.isChosen(f) && r.scope.Touched(spanOf(f, f.Syntax)) {
			r.scope.NotChecked(report.Embedded.AboutFile(f.Rel))
		}
	}
}

// isChosen reports whether a file is in a package that was asked for, or is one of its tests.
func (r *recording) isChosen(f *load.File) bool { return r.whole.Chosen[typed.PackageOf(f)] }

func (r *recording) isTouched(fn *typed.Func) bool { return r.scope.Touched(spanOf(fn.File, fn)) }

// shortName returns a test's name without its package.
func shortName(test string) string { return test[strings.LastIndexByte(test, '.')+1:] }

// isBlock reports whether a node holds statements: it is a clause, or a block other than the braces round clauses.
func isBlock(f *load.File, n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	case *ast.BlockStmt:
		switch f.Parent(n).(type) {
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return false
		}
		return true
	}
	return false
}

// isStatement reports whether a node is one of a block's statements, so that a probe can go before it.
func isStatement(f *load.File, n ast.Node) bool {
	s, ok := n.(ast.Stmt)
	return ok && !isBlock(f, n) && isBlock(f, f.Parent(n)) && slices.Contains(typed.Statements(f.Parent(n)), s)
}

// statementOf returns the innermost such statement around a node.
func statementOf(f *load.File, n ast.Node) ast.Stmt {
	for !isStatement(f, n) {
		n = f.Parent(n)
	}
	return n.(ast.Stmt)
}
