package weakened

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

const base = `
-- shop.py --
def half(n):
    return n / 2
-- test_shop.py --
from shop import half
def test_half():
    assert half(18) == 9
`

const loosened = `
-- test_shop.py --
from shop import half
def test_half():
    assert half(18) > 1
`

const edited = "test_shop.py::test_half"

// compared returns the report on a change to test_half, given what the runs with the old tests and today's find.
func compared(t *testing.T, change string, before, now report.Report) *report.Report {
	b := enginetest.Branch(base, change)
	suite := &lang.Suite{Name: "py", Runner: "pytest", Dir: ".", Files: []string{"test_shop.py"}}
	e := &engine.Engine{Report: report.New("check"), Layout: b.New, Observer: &enginetest.Observer{}}
	edit := b.TestEdits()[0]
	old := prove.OldTests{
		Engine: &engine.Engine{Layout: b.Old},
		Edited: []prove.OldTest{{Suite: suite, Name: edited, Decl: edit.Old, Edit: edit, Runs: true}},
	}
	judge := func(
		_ context.Context, with *engine.Engine, _ mutate.VerdictOptions, _ mutate.Focus,
	) (*report.Report, error) {
		return map[bool]*report.Report{true: &now, false: &before}[with == e], nil
	}
	c := &comparison{engine: e, branch: b, old: old, judge: judge}
	if err := c.run(t.Context(), mutate.VerdictOptions{}); err != nil {
		t.Fatal(err)
	}
	e.Report.Conclude()
	return e.Report
}

// judged returns the report of a run with one mutant.
func judged(v mutant.Verdict) report.Report {
	m := mutant.Mutant{ID: "m1", File: "shop.py", Line: 2, Operator: "arithmetic", Original: "n / 2", Replacement: "n * 2"}
	return report.Report{Mutants: []report.Mutant{{Mutant: m, Verdict: v}}}
}

var killed = mutant.Verdict{Status: mutant.Killed, KilledBy: []string{edited}}

func TestAProblemInEitherRunLeavesNoVerdict(t *testing.T) {
	broken := report.Report{Problems: []string{"the runner is gone"}}
	for _, r := range []*report.Report{
		compared(t, loosened, broken, report.Report{}), compared(t, loosened, judged(killed), broken),
	} {
		if r.Verdict != report.Unverified || !strings.Contains(strings.Join(r.Problems, ""), broken.Problems[0]) {
			t.Errorf("got %s, with the problems %q", r.Verdict, r.Problems)
		}
	}
}

func TestWhatTodaysTestsMakeOfACaughtMutantDecidesTheFinding(t *testing.T) {
	byAnother := mutant.Verdict{Status: mutant.Killed, KilledBy: []string{"test_other"}, PassesOwn: true}
	survived := mutant.Verdict{Status: mutant.Survived}
	rewritten := loosened + "-- shop.py --\ndef half(n):\n    return n / 2.0\n"
	for fact, c := range map[string]struct {
		change, operator string
		now              mutant.Verdict
		want             report.Level
	}{
		"still killed":                          {loosened, "arithmetic", killed, ""},
		"missed":                                {loosened, "arithmetic", survived, report.LevelFail},
		"killed by another test":                {loosened, "arithmetic", byAnother, ""},
		"a wrong result that only another sees": {loosened, mutant.Nudge, byAnother, report.LevelFail},
		"the words of an old error":             {loosened, mutant.Reword, survived, report.LevelFail},
		"the words of a rewritten error":        {rewritten, mutant.Reword, survived, report.LevelNote},
	} {
		before, now := judged(killed), judged(c.now)
		before.Mutants[0].Operator, now.Mutants[0].Operator = c.operator, c.operator
		var got report.Level
		for _, f := range compared(t, c.change, before, now).Findings {
			got += f.Level
			enginetest.Same(t, slices.Contains(f.Command.Args, "--operators"), mutant.Subtle(c.operator))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestAllIsLostIfNoSuiteIsLeft(t *testing.T) {
	enginetest.Same(t, compared(t, loosened, judged(killed), report.Report{}).Verdict, report.Fail)
}

func TestAVariableIsBehindATestIfAChainOfNamesLeadsToIt(t *testing.T) {
	tree := enginetest.Layout("-- a.py --\nNEAR = 1\nFAR = 2\ndef inner():\n    return NEAR\n" +
		"def outer():\n    return inner()\ndef other():\n    return FAR\n")
	used := reachableNames(tree, map[string]bool{"a.py": true}, map[string]bool{"outer": true})
	enginetest.Same(t, [2]bool{used["NEAR"], used["FAR"]}, [2]bool{true, false})
}
