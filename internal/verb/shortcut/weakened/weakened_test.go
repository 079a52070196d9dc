package weakened

import (
	"context"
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
	judge := func(_ context.Context, with *engine.Engine, _ mutate.VerdictOptions, _ mutate.Focus) (*report.Report, error) {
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
