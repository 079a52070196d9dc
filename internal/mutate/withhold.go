package mutate

import (
	"github.com/plumbline-dev/plumbline/internal/mutant"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// asked says which accepted mutants the user wants run. People accept the dangerous ones too.
type asked int

const (
	noAccepted  asked = iota
	inFile            // those of the accepted file, but none that only a comment covers
	allAccepted       // also the ignored
)

// withheld returns, by index, the mutants that must not run, each with the verdict that says why.
func (r *run) withheld(mutants []report.Mutant) map[int]mutant.Verdict {
	hasLine := map[string]bool{}
	for _, e := range r.accepted {
		hasLine[e.ID] = true
	}
	verdicts := map[int]mutant.Verdict{}
	for i, m := range mutants {
		if wanted := r.asked == allAccepted || r.asked == inFile && hasLine[m.ID]; m.Accepted != "" && !wanted {
			verdicts[i] = mutant.Verdict{Status: mutant.Skipped, Why: mutant.Accepted}
		}
	}
	return verdicts
}
