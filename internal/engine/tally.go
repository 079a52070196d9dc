package engine

import (
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// A Tally is what became of one test in several runs of the same code.
type Tally struct {
	Runs, Reds int
	Failures   []runner.Failure // of its first red
	Faulted    bool             // those are faults of the run: the test itself did not fail, or did not run
	Skipped    bool
	Reason     string // for that
	Denied     string // why some run gave it no result, if that was for its sandbox
	// Retried holds the first failure of each run in which it passed only at a later attempt.
	Retried []runner.Failure
	Results []*runner.Test // its own, from each run that had it
}

// Add counts a run. As for the project's own command, a test that passes at a retry has passed, and one in a run with
// a fault has not.
func (t *Tally) Add(s *lang.Suite, r runner.Result, name string) {
	if test := r.Test(name); test == nil && r.Denied != "" {
		t.Denied = r.Denied
	} else {
		t.add(test, FaultsOf(r, s.FileOf(name)))
	}
}

// Subtest returns the tally of one of the test's subtests in the same runs.
func (t Tally) Subtest(name string) Tally {
	sub := Tally{Denied: t.Denied}
	for _, test := range t.Results {
		sub.add(test.Subtest(name), nil)
	}
	return sub
}

// SubtestsOf names the subtests that started in any run of some tallies of a test, sorted.
func SubtestsOf(tallies ...Tally) []string {
	all := map[string]runner.Status{}
	for _, t := range tallies {
		for _, test := range t.Results {
			maps.Copy(all, test.Subtests)
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// add is given nil for a test that the run lacks.
func (t *Tally) add(test *runner.Test, faults []runner.Failure) {
	if test != nil {
		t.Results = append(t.Results, test)
	}
	var failures []runner.Failure
	switch {
	case test != nil && test.Denied != "":
		t.Denied = test.Denied
		return
	case test != nil && len(test.Failures) > 0 && test.Status != runner.Passed:
		failures = test.Failures
	case test != nil && test.Status == runner.Skipped:
		t.Skipped, t.Reason = true, test.Reason
		return
	case test != nil:
		t.Retried = append(t.Retried, test.Failures[:min(1, len(test.Failures))]...)
		// A file that does not load says nothing of a test that ran.
		failures = slices.DeleteFunc(faults, func(f runner.Failure) bool { return f.Phase != runner.Teardown })
	case len(faults) == 0:
		return
	default:
		failures = faults
	}
	if t.Runs++; len(failures) > 0 {
		if t.Reds++; t.Reds == 1 {
			t.Failures, t.Faulted = failures, test == nil || len(test.Failures) == 0 || test.Status == runner.Passed
		}
	}
}

// Green reports whether the test ran, and always passed.
func (t Tally) Green() bool { return t.Runs > 0 && t.Reds == 0 && t.Denied == "" }

// Red reports whether the test always failed.
func (t Tally) Red() bool { return t.Runs > 0 && t.Reds == t.Runs && t.Denied == "" }

// Mixed reports whether the test both passed and failed.
func (t Tally) Mixed() bool { return t.Reds > 0 && t.Reds < t.Runs }

// Outcome is the tally of one run.
func Outcome(s *lang.Suite, r runner.Result, name string) (t Tally) {
	t.Add(s, r, name)
	return t
}

// Outcomes is the tally of several runs.
func Outcomes(s *lang.Suite, results []runner.Result, name string) (t Tally) {
	for _, r := range results {
		t.Add(s, r, name)
	}
	return t
}

// Place returns a failure's innermost frame that is in the repository. It is zero if there is none.
func Place(l *layout.Layout, f runner.Failure) runner.Frame {
	for _, frame := range f.Stack {
		if l.Has(frame.File) {
			return frame
		}
	}
	return runner.Frame{}
}
