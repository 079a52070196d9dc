package engine

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func TestTheBaselineRunsOnceAndCountsTowardsAConfirmation(t *testing.T) {
	inRepo(t, enginetest.Shell+"-- a_test.sh --\nit a 'on a 2'", func(e *Engine) {
		s := e.Suites[0]
		first := must(e.RunBaseline(t.Context(), s))
		enginetest.Same(t, must(e.RunBaseline(t.Context(), s)).Passed, true)
		enginetest.Same(t, enginetest.Runs("a"), 1)

		results := must(e.Repeat(t.Context(), e.Current, s, Scenario{}, Confirmed, first))
		tally := Outcomes(s, results, "a")
		enginetest.Same(t, [3]int{enginetest.Runs("a"), tally.Runs, tally.Reds}, [3]int{ConfirmRuns, ConfirmRuns, 1})
	})
}
