package flake

import (
	"context"
	"math"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// minClashes is how often a test must fail beside a copy of itself, and never alone, for that to be more than chance.
const minClashes = 7

// checkClashes makes the runs again, one at a time, if tests fail only beside a copy of themselves,
// as those with a fixed port do.
func (r *repeater) checkClashes(ctx context.Context, s *suiteRuns) error {
	candidates, err := r.passingAlone(ctx, s)
	if err != nil || len(candidates) == 0 {
		return err
	}
	together := *s
	s.alone = true
	if err := r.repeat(ctx, s); err != nil {
		return err
	}
	clashing := slices.DeleteFunc(candidates, func(name string) bool { return !s.tally(name).Green() })
	if slices.ContainsFunc(clashing, func(name string) bool { return together.tally(name).Reds < minClashes }) {
		s.results = together.results
	} else if len(clashing) > 0 {
		r.engine.Report.Add(report.Finding{
			Kind: "clashes-with-itself", Level: report.LevelNote, Tests: clashing, Command: r.command(s, r.Seed, r.Runs),
			Message: "Failing only beside a second run of the same tests, as with a fixed port or path: " +
				report.List(clashing) + ". The counts are of runs made one at a time.",
		}, "")
	}
	return nil
}

// passingAlone returns the tests with mixed results that pass when the red runs are made again, one at a time.
func (r *repeater) passingAlone(ctx context.Context, s *suiteRuns) ([]string, error) {
	failedByChance := func(t runner.Test) bool { return t.Status == runner.Failed && s.tally(t.Name).Mixed() }
	var reds []int
	for i, result := range s.results {
		if slices.ContainsFunc(result.Tests, failedByChance) {
			reds = append(reds, i)
		}
	}
	if len(reds) == 0 || r.Jobs == 1 {
		return nil, nil
	}
	// So many passes in a row have a chance of one in a hundred, at the rate that was seen.
	rate := min(0.9, float64(len(reds))/float64(r.Runs))
	needed := max(engine.ConfirmRuns, int(math.Ceil(math.Log(0.01)/math.Log1p(-rate))))
	if needed > r.Runs {
		return nil, nil
	}
	tests := slices.DeleteFunc(slices.Clone(s.wanted), func(name string) bool { return !s.tally(name).Mixed() })
	for i := 0; i < needed && len(tests) > 0; i++ {
		result, err := r.runShuffled(ctx, s, reds[i%len(reds)], true)
		if err != nil {
			return nil, err
		}
		tests = slices.DeleteFunc(tests, func(name string) bool { return !engine.Outcome(s.Suite, result, name).Green() })
	}
	return tests, nil
}
