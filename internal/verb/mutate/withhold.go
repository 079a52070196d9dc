package mutate

import (
	"github.com/plumbline-dev/plumbline/internal/lang/dangerous"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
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
	risks := r.risks()
	hasLine := map[string]bool{}
	for _, e := range r.accepted {
		hasLine[e.ID] = true
	}
	verdicts := map[int]mutant.Verdict{}
	for i, m := range mutants {
		if wanted := r.asked == allAccepted || r.asked == inFile && hasLine[m.ID]; m.Accepted != "" && !wanted {
			verdicts[i] = mutant.Verdict{Status: mutant.Skipped, Why: mutant.Accepted}
		} else if risks == nil {
			continue
		} else if found, ok := risks.At(m.File, m.Line); ok {
			detail := "this system has no sandbox, and " + found.String()
			verdicts[i] = mutant.Verdict{Status: mutant.Skipped, Why: mutant.Confined, Detail: detail}
		}
	}
	return verdicts
}

// risks says which code could do harm if it were changed. It is nil where a sandbox stands in the way.
func (r *run) risks() *dangerous.Map {
	if mode, _ := proc.Confinement(); mode != sandbox.Unavailable || r.riskMap != nil {
		return r.riskMap
	}
	// Go also builds the files that git ignores.
	unlisted := layout.Variant{}
	for _, p := range r.parts {
		for file, text := range p.Sources() {
			if !r.engine.Layout.Has(file) {
				unlisted[file] = text
			}
		}
	}
	r.riskMap = dangerous.Analyze(r.engine.Layout.With(unlisted))
	return r.riskMap
}
