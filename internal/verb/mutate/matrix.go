package mutate

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// matrixFindings counts each test's kills, and notes the tests that alone hold
// something up, and those that hold up nothing.
func matrixFindings(r *report.Report) (findings []report.Finding) {
	kills, sole, mutated := map[string]int{}, map[string][]report.Mutant{}, map[string]bool{}
	tried, everything, mayKill := 0, true, map[string]bool{}
	for _, m := range r.Mutants {
		if mutated[m.Package] = true; keptBack(m) {
			// A test may well kill a mutant that was not tried.
			everything = everything && m.Why == mutant.Accepted && len(m.Tests) > 0
			for _, name := range m.Tests {
				mayKill[name] = true
			}
			continue
		}
		tried++
		for _, name := range m.KilledBy {
			if kills[name]++; m.Sole {
				sole[name] = append(sole[name], m)
			}
		}
	}
	everything = everything && r.Shard == nil && judged(r) &&
		!slices.Contains(r.Request.Selection, "--since") && !slices.Contains(r.Request.Selection, "--mutant")
	var idle []report.Finding
	for i := range r.Tests {
		t := &r.Tests[i]
		t.Kills, t.SoleKills = kills[t.Name], len(sole[t.Name])
		f := report.Finding{
			Level: report.LevelNote, File: t.File, Line: t.Line, Tests: []string{t.Name}, Command: again(r, "--matrix"),
		}
		if t.SoleKills > 0 {
			first := sole[t.Name][0]
			f.ID, f.Kind = "sole-killer:"+t.Name, "sole-killer"
			f.Message = fmt.Sprintf("%s: %s killed by this test and nothing else, such as %s in %s.",
				shortName(t.Name), report.Count(t.SoleKills, "mutant"), first.Operator, first.Function)
			for _, m := range sole[t.Name] {
				f.Mutants = append(f.Mutants, m.ID)
			}
			findings = append(findings, f)
		} else if t.Kills == 0 && t.Status == "passed" && mutated[t.Package] && everything && !mayKill[t.Name] {
			f.ID, f.Kind = "kills-nothing:"+t.Name, "kills-nothing"
			f.Message = fmt.Sprintf("%s fails for none of the %s. See whether it checks anything.", shortName(t.Name),
				report.Count(tried, "mutant"))
			idle = append(idle, f)
		}
	}
	return append(idle, findings...)
}
