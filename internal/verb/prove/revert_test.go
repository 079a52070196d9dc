package prove

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// threeHunks is a change in which a.go needs b.go, and c.go stands apart.
func threeHunks() (*hunkChecker, []*branch.Hunk) {
	x := newFixture("go",
		goCode+"var a = 1\n-- b.go --\npackage m\n-- c.go --\npackage m\nvar c = 1\n"+goTests+"var _ = 1 // in-test",
		goCode+"var a = b // in-a\n-- b.go --\npackage m\nvar b = 2\n-- c.go --\npackage m\nvar c = 2")
	return &hunkChecker{Proof: x.Proof}, x.branch.Hunks
}

func TestARunIsCachedByItsTestsAndItsHunks(t *testing.T) {
	a, h := threeHunks()
	j := testSet{suite: &lang.Suite{Name: "m"}, tests: []string{"a"}}
	asked := map[string]bool{
		a.cacheKey(h[:2], j): true, a.cacheKey(h[1:], j): true, a.cacheKey(h[:2], testSet{suite: j.suite}): true,
		a.cacheKey(h[:2], testSet{suite: &lang.Suite{}, tests: j.tests}): true,
	}
	enginetest.Same(t, len(asked), 4)
	enginetest.Same(t, a.cacheKey([]*branch.Hunk{h[1], h[0]}, j), a.cacheKey(h[:2], j))
}

func TestABuildThatFailsTakesMoreHunksBackWhileThereAreAny(t *testing.T) {
	a, h := threeHunks()
	inCode, inTest := failure(a.engine.Layout, runner.Crash, "in-a"), failure(a.engine.Layout, runner.Crash, "in-test")
	p := &hunkResult{reverted: []*branch.Hunk{h[1]}}
	needs := func(faults ...runner.Failure) bool { return a.needsHunks(p.reverted, faults) }
	enginetest.Same(t, [4]bool{needs(inCode), needs(inCode, runner.Failure{}), needs(inCode, inTest),
		needs(runner.Failure{})}, [4]bool{true, true, false, false})
	for _, want := range []string{"true 2 ", "true 3 ", "false 3 the tests do not build without it: it said"} {
		widened := a.widen(p, []runner.Failure{inCode})
		lines(t, fmt.Sprint(widened, len(p.reverted), " ", p.unknown.Text), want)
	}
}

func TestTestsThatCannotRunAreNoAnswerButGoThatDiesEarlyIs(t *testing.T) {
	for _, c := range []struct {
		runner, run string
		fault       []runner.Failure
		want        string
	}{
		{"pytest", "a- b+ c-", nil, "[a] 0"}, {"pytest", "a~", nil, "[] 0"},
		{"pytest", "", []runner.Failure{{Phase: runner.Import}}, "[a b] 1"},
		{"pytest", "a+ b+", []runner.Failure{{Phase: runner.Teardown}}, "[a b] 0"},
		{"go", "", []runner.Failure{{Phase: runner.Build}}, "[a b] 1"},
		{"go", "", []runner.Failure{{Phase: runner.Import}}, "[a b] 0"},
	} {
		r := result("", c.run)
		r.Faults = c.fault
		h := readResult(&lang.Suite{Runner: c.runner}, []string{"a", "b"}, *r)
		lines(t, fmt.Sprint(h.reds, len(h.faults)), c.want)
	}
}

func TestABuildErrorInWhatATestDependsOnIsItsNeed(t *testing.T) {
	x := newFixture("go", "", `
-- a_test.go --
package m
import "m/fresh" // import
func TestA(t *testing.T) { helper() }
func TestB(t *testing.T) {} // own
func helper() {} // helper
-- b_test.go --
package m
func TestC(t *testing.T) {}
`)
	for stack, want := range map[string]string{
		"own": "[m.TestB]", "helper": "[m.TestA]", "import": "[m.TestA m.TestB]", "": "[]",
	} {
		j := testSet{suite: x.g.suite, tests: []string{"m.TestA", "m.TestB", "m.TestC", "m.TestNone"}}
		lines(t, fmt.Sprint((&hunkChecker{Proof: x.Proof}).testsWithErrors(j, []runner.Failure{x.crash(stack)})), want)
	}
}

func TestASetOfTestsRunsAgainOnlyIfSomeFail(t *testing.T) {
	withEngine(t, oldShell+"it green true\nit red false\nit lucky 'on lucky 1'\non run", fix, func(e *engine.Engine) {
		a, before := &hunkChecker{Proof: &Proof{engine: e}}, 0
		for _, c := range [][2]string{{"lucky", "[] 2"}, {"green", "[] 1"}, {"red", "[red] 2"}} {
			h, err := a.runConfirmed(t.Context(), e.Current, testSet{suite: e.Suites[0], tests: []string{c[0]}})
			lines(t, fmt.Sprint(h.reds, enginetest.Runs("run")-before, err), c[1]+" <nil>")
			before = enginetest.Runs("run")
		}
	})
}
