package mutate

import (
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A standing says how strongly the evidence calls for a test of a missed mutant. The strongest comes first.
type standing int

const (
	witnessed   standing = iota // an input shows the difference
	unexplained                 // nothing speaks against it
	searched                    // a thorough search found no difference
	benign                      // it is of a sort that is seldom worth a test
	noisy                       // it only changes logging or the like
)

func standingOf(m report.Mutant) standing {
	switch {
	case m.Noise != "":
		return noisy
	case m.Witness != nil:
		return witnessed
	case m.Tried > 0:
		return searched
	case m.Benign != "":
		return benign
	}
	return unexplained
}

// fails reports whether a missed mutant makes a finding that fails.
func fails(m report.Mutant) bool { return standingOf(m) <= unexplained }

// MayShowGap reports whether a mutant makes a finding that fails, or has no verdict.
func MayShowGap(m report.Mutant) bool {
	if m.Status.Missed() {
		return IsOpen(m) && fails(m)
	}
	return !m.Status.Detected() && m.Accepted == ""
}

// suggestable reports whether a mutant fails a run, and there is a call or an unchecked value to make a test of.
func (r *run) suggestable(m report.Mutant) bool {
	hasSource := m.Why == mutant.NoAssertion
	if m.Witness != nil {
		hasSource = m.Witness.Mutated != mutant.Endless
	}
	return r.Effort > 0 && hasSource && IsOpen(m) && fails(m) && lang.TakesDrafts(r.engine.Suites, m.File)
}
