package mutate

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// staleFindings reports the acceptances that cover no survivor, and those that a new test may have made needless.
func staleFindings(r *report.Report) (findings []report.Finding) {
	verdicts := map[string]mutant.Verdict{}
	for _, m := range r.Mutants {
		verdicts[m.ID] = m.Verdict
	}
	uncaught := func(id string) bool { return !verdicts[id].Status.Detected() }
	ids := mutant.IDs{}
	for _, a := range r.Accepted {
		id := ids.Next(append([]string{a.File, a.Reason}, a.Mutants...)...)
		f := report.Finding{
			ID: "stale-accept-" + id[:8], Kind: "stale-accept", Level: report.LevelNote,
			File: a.File, Line: a.Line, Tests: []string{}, Mutants: a.Mutants, Command: again(r),
		}
		if tests := newlyDiffersIn(a, verdicts); len(tests) > 0 {
			f.Tests = tests
			f.Message = fmt.Sprintf("%q may no longer be needed: %s it an input on which it differs. %s",
				a.Reason, who(tests, "now gives", "now give"), "plumbline accept --prune runs it, and removes the line if so.")
		} else if !a.Partial && !slices.ContainsFunc(a.Mutants, uncaught) {
			f.Message = needless(a)
		} else {
			continue
		}
		findings = append(findings, f)
	}
	return findings
}

// newlyDiffersIn returns the tests in which a mutant that was not run differs, if it did in none when it was accepted.
func newlyDiffersIn(a report.Acceptance, verdicts map[string]mutant.Verdict) []string {
	if a.Was == "" || len(a.Mutants) != 1 || verdicts[a.Mutants[0]].Why != mutant.Accepted {
		return nil
	}
	return verdicts[a.Mutants[0]].Tests
}

func needless(a report.Acceptance) string {
	cause, remedy := "the tests now catch what it covers", "Remove the comment."
	if len(a.Mutants) == 0 {
		cause = "it covers no mutant"
	}
	if a.File == accepted.Path {
		remedy = "Remove the line, or run plumbline accept --prune."
	}
	return fmt.Sprintf("%q is no longer needed: %s. %s", a.Reason, cause, remedy)
}
