// Package analyzers has the analyzers of Python and JavaScript. Each is written once, over the tree and the values of
// package flow, in a file that is named for its kind. [lang.Pass.Facts] is one of these:
//
//   - for [lang.TypedProgram], a *program (program.go);
//   - for [lang.CallGraph], a *program without its tests;
//   - for [lang.RecordedRun], a *recording (recording.go).
package analyzers

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var table = lang.DeclareAnalyzers(
	lang.Bypass.With(eachRule(isCalleeRule, findBypasses)),
	lang.ForbiddenPath.With(eachRule(isPathRule, findForbiddenPaths)),
	lang.InertResult.With(findInertResults),
	lang.AssertingFake.With(findAssertingFakes),
	lang.NoAssertion.With(findTestsWithNoAssertion),
	lang.DeadAssertion.With(planDeadAssertions),
	lang.FakeDrift.With(planFakeDrift),
	lang.UntriedCombination.With(planCombinations),
)

// A Dialect is what differs between the two languages.
type Dialect interface {
	Syntax() source.Language
	// Imports returns where the imports of a tree lead.
	Imports(tree *layout.Layout) flow.Language
	// Spellings returns the ways to import, from the root, a module that a rule names.
	Spellings(module string) []string

	// Probe returns an expression that records its number with a set of branches, and gives that set.
	Probe(f *flow.File, number int, set string) string
	// Before returns the text that runs some code before a statement. Declares says that it assigns a new variable.
	Before(statement *flow.Node, code string, declares bool) string
	// Around returns the texts that run a probe before an expression.
	Around(probe string) (before, after string)
	// Runtime returns the edit that lets a file's probes append lines of "number set" to a log.
	Runtime(f *flow.File, log string) mutant.Edit
}

// Analysis implements [lang.Analysis] for one of the two languages.
type Analysis struct{ Dialect Dialect }

func (Analysis) Analyzers() []*lang.Analyzer { return table }

func (a Analysis) Analyze(ctx context.Context, s *lang.Scope, chosen []*lang.Analyzer) error {
	p := load(s, a.Dialect)
	if chosen[0].Needs == lang.RecordedRun {
		return newRecording(p).run(ctx, chosen)
	} else if err := s.Run(chosen, lang.TypedProgram, p); err != nil || len(s.OpenRules()) == 0 {
		return err
	}
	return s.Run(chosen, lang.CallGraph, p.withoutTests())
}

func (a Analysis) CanRecord(env *lang.Env, file string) bool {
	return slices.ContainsFunc(suitesOf(env, a.Dialect), func(s *lang.Suite) bool { return layout.Within(s.Dir, file) })
}

func (Analysis) Ignores(tree *layout.Layout, file string, line int) ([]mutant.Ignore, error) {
	if f := tree.Source(file); f != nil && !f.Broken {
		return f.Ignores()
	}
	return ignore.Covering(file, tree.Text(file), line)
}

func suitesOf(env *lang.Env, d Dialect) []*lang.Suite {
	return slices.DeleteFunc(slices.Clone(env.Suites), func(s *lang.Suite) bool {
		return s.Language() == nil || s.Language().Syntax() != d.Syntax()
	})
}
