package format

import (
	"cmp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var statusWords = map[mutant.Status]string{
	mutant.Killed:    "a test fails with it",
	mutant.Timeout:   "a test does not finish with it",
	mutant.Survived:  "tests reach it, and pass",
	mutant.Uncovered: "no test reaches it",
	mutant.Skipped:   "it has no verdict",
	mutant.Error:     "Plumbline failed to judge it",
}

var whyWords = map[mutant.Why]string{
	mutant.NoDistinguishingInput: "tests reach it, but it never computes another value",
	mutant.NoAssertion:           "tests run it, and none notices the change",
	mutant.OutOfMemory:           "a test grows past the memory cap",
	mutant.Sometimes:             "a test fails with it in some runs only",
	mutant.OutOfCPU:              "a test uses up its CPU time",
	mutant.Blocked:               "a test is blocked for good",
	mutant.Listed:                "only a list was asked for",
	mutant.NotRun:                "the run stopped first",
	mutant.Refused:               "a check at compile time refuses it",
	mutant.OverBudget:            "the time ran out",
	mutant.UntrustedTest:         "it rests on a test that fails with no mutant",
	mutant.Accepted:              "it is accepted, so it runs only on request, as with show --run",
	mutant.Confined:              "it has no verdict, because changed code may do no harm outside its copy",
}

// isEquivalent reports whether a mutant is missed only because no test could notice it. It is no gap.
func isEquivalent(m report.Mutant) bool { return m.Why == mutant.Equivalent && !m.Excused() }

// statusOf is a mutant's status as a reader is told it.
func statusOf(m report.Mutant) mutant.Status {
	if isEquivalent(m) {
		return mutant.Status(mutant.Equivalent)
	}
	return m.Status
}

// explain says in words why a mutant has its status.
func explain(m report.Mutant) string {
	if m.Why == mutant.Equivalent {
		return strings.TrimSuffix("no test could notice it, because "+m.Equivalent, ", because ")
	}
	return cmp.Or(whyWords[m.Why], string(m.Why), statusWords[m.Status])
}

// evidenceOf says what a search has found out about a mutant, if there was one.
func evidenceOf(m report.Mutant) string {
	if m.Witness != nil {
		return m.Witness.Sentence("with this edit")
	} else if m.Tried > 0 {
		return "No difference shows on " + report.Count(m.Tried, "generated input")
	}
	return ""
}

// diffOf is the mutant's whole lines or, without their source, the part that changes.
func diffOf(r *report.Report, m report.Mutant) *report.Diff {
	if d := r.DiffOf(m.Mutant); d != nil {
		return d
	}
	return &report.Diff{Before: splitLines(m.Original), After: splitLines(m.Replacement)}
}
