package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const goHead = "package m\nimport (\"os\"; \"testing\"; \"time\")\nvar _, _ = os.Args, time.Now\n"

func TestEveryTestGetsAStatusPastACrash(t *testing.T) {
	inRepo(t, module+"-- a_test.go --\n"+goHead+`
func TestA(t *testing.T) {}
func TestB(t *testing.T) { os.Exit(3) }
func TestC(t *testing.T) { time.Sleep(30 * time.Millisecond); t.Error("own") }
`, func(tr *Engine) {
		only := func(names ...string) Scenario { return Scenario{Selection: runner.Selection{Only: names}} }
		s, crash := tr.Suites[0], "m.TestB-(the process ended with exit code 3)"
		lines(t, fared(tr.Once(t.Context(), tr.Current, s, only("m.TestA", "m.TestB", "m.TestC"))),
			"m.TestA+ "+crash+" cut[m.TestC]")
		whole := must(tr.Run(t.Context(), tr.Current, s, only("m.TestA", "m.TestB", "m.TestC")))
		lines(t, fmt.Sprint(fared(whole, nil), whole.Unstarted), "m.TestA+ "+crash+" m.TestC-(own)[]")
		enginetest.Same(t, whole.Usage.Wall >= 30*time.Millisecond, true)
		tr.SetBaseline(s, whole)
		kept, known := tr.Baseline(s)
		enginetest.Same(t, known && len(kept.Tests) == 3, true)
	})
	inRepo(t, enginetest.FragileGo+"-- a_test.go --\n"+goHead+`
var waiting bool
func TestP(t *testing.T) { waiting = true; t.Parallel() }
func TestQ(t *testing.T) { if waiting { println("last words"); os.Exit(4) } }
`, func(tr *Engine) {
		lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})), "m.TestP+ m.TestQ+ teardown(the tests "+
			"pass apart, but not together: the process ended with exit code 1 last words)")
		enginetest.EachFault(t, func() error {
			_, err := tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})
			return err
		})
	})
}

func TestARunThatIsCutShortIsResumedWithWhatItLeft(t *testing.T) {
	const a, b, c = "a.test.js > x", "b.test.js > x", "c.test.js > x"
	passed, running := runner.Test{Name: a, Status: runner.Passed}, runner.Test{Name: a}
	faults := []runner.Failure{
		{Phase: runner.Teardown, Message: "any"}, {Phase: runner.Import, File: "b.test.js", Message: "b"},
	}
	for fact, c := range map[string]struct {
		suite  *lang.Suite
		asked  runner.Selection
		result runner.Result
		want   string
	}{
		"the rest at once": {goSuite, runner.Selection{},
			runner.Result{Tests: []runner.Test{passed, {Name: "x"}}, Unstarted: []string{"y"}}, a + "+; [] [x y]"},
		"halves": {goSuite, runner.Selection{}, runner.Result{Unstarted: []string{"x", "y", "z"}},
			"; [] [x]; [] [y z]"},
		"one that cannot start": {goSuite, runner.Selection{}, runner.Result{Unstarted: []string{"x"}, Faults: faults[:1]},
			"teardown(any)"},
		"vitest's last": {viteSuite, runner.Selection{},
			runner.Result{Tests: []runner.Test{running}, Faults: faults}, a + "-(ending) import(b); [c.test.js] []"},
		"files not yet found": {viteSuite, runner.Selection{},
			runner.Result{Tests: []runner.Test{passed}, Faults: faults[:1]}, a + "+ teardown(any); [b.test.js c.test.js] []"},
		"of those asked for": {jestSuite, runner.Selection{Files: []string{"a.test.js", "c.test.js"}},
			runner.Result{Unstarted: []string{a}}, "; [c.test.js] []"},
		"of the tests asked for": {jestSuite, runner.Selection{Only: []string{a, c}},
			runner.Result{Tests: []runner.Test{passed}}, a + "+; [b.test.js c.test.js] [" + c + "]"},
		"no test is left": {jestSuite, runner.Selection{Only: []string{a}},
			runner.Result{Tests: []runner.Test{passed}}, a + "+"},
		"no file is left": {jestSuite, runner.Selection{Files: []string{"a.test.js"}},
			runner.Result{Tests: []runner.Test{passed}}, a + "+"},
		"it found no test": {jestSuite, runner.Selection{Only: []string{b}}, runner.Result{}, ""},
	} {
		c.asked.Seed, c.result.Faults = 7, slices.Clone(c.result.Faults)
		rest := resume(c.suite, Scenario{Selection: c.asked}, &c.result, runner.Failure{Message: "ending"})
		got := []string{fared(c.result, nil)}
		for _, r := range rest {
			got = append(got, fmt.Sprint(r.Files, r.Only))
			enginetest.Same(t, r.Seed, 7)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: %q", fact, got)
		}
	}
}
