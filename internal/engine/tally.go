package engine

import (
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
}

// Add counts a run. A test that needed a retry has failed, and one in a run with a fault has not passed.
func (t *Tally) Add(s *lang.Suite, r runner.Result, name string) {
	test, faults := r.Test(name), FaultsOf(r, s.FileOf(name))
	var failures []runner.Failure
	switch {
	case test != nil && test.Denied != "":
		t.Denied = test.Denied
		return
	case test == nil && r.Denied != "":
		t.Denied = r.Denied
		return
	case test != nil && len(test.Failures) > 0:
		if failures = test.Failures; test.Status == runner.Passed {
			t.Runs++
		}
	case test != nil && test.Status == runner.Skipped:
		t.Skipped, t.Reason = true, test.Reason
		return
	case test != nil:
		// A file that does not load says nothing of a test that ran.
		failures = slices.DeleteFunc(faults, func(f runner.Failure) bool { return f.Phase != runner.Teardown })
	case len(faults) == 0:
		return
	default:
		failures = faults
	}
	if t.Runs++; len(failures) > 0 {
		if t.Reds++; t.Reds == 1 {
			t.Failures, t.Faulted = failures, test == nil || len(test.Failures) == 0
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
