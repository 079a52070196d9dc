package engine

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// ConfirmRuns is how many runs in a row must agree before a test counts as red or green. See [Tally].
const ConfirmRuns = 3

// Repeat runs a scenario, one run at a time, until enough says so of the results.
// Earlier results of the same code count too, and come first in those that it returns.
func (e *Engine) Repeat(
	ctx context.Context, code *Code, s *lang.Suite, r Scenario,
	enough func([]runner.Result) bool, earlier ...runner.Result,
) ([]runner.Result, error) {
	results := earlier
	for !enough(results) {
		result, err := e.Run(ctx, code, s, r)
		if err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}

// Confirmed is the usual end of [Engine.Repeat].
func Confirmed(results []runner.Result) bool { return len(results) >= ConfirmRuns }

// RunBaseline returns the result of all of a suite on the working tree. The first verb to ask makes the run.
func (e *Engine) RunBaseline(ctx context.Context, s *lang.Suite) (runner.Result, error) {
	if result, known := e.Baseline(s); known {
		return result, nil
	}
	result, err := e.Run(ctx, e.Current, s, Scenario{Limits: e.Limits(proc.Usage{}), Alone: true})
	if err == nil {
		e.SetBaseline(s, result)
	}
	return result, err
}

// SetBaseline keeps such a run that a verb has made in a way of its own.
func (e *Engine) SetBaseline(s *lang.Suite, result runner.Result) {
	e.stateOf(s).baseline.Store(&result)
}

// Baseline returns that run, if there has been one.
func (e *Engine) Baseline(s *lang.Suite) (_ runner.Result, known bool) {
	if result := e.stateOf(s).baseline.Load(); result != nil {
		return *result, true
	}
	return runner.Result{}, false
}
