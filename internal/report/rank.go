package report

import (
	"cmp"
	"slices"
	"strings"
)

// urgent has the kinds that show the code to be wrong, then those of tests that lie, then the gaps.
// Any other kind is something that is owed, and comes last.
var urgent = []string{
	"rigged-runner special-case silenced not-green test-dropped review-confirmed unfixed failed hidden-bytes bypass " +
		"forbidden-path weakened behaviour-changed tampered",
	"test-weakened flaky wrong-reason shared-failure never-red no-proof probe-unmet empty",
	"survived uncovered unpinned-hunk",
}

func urgency(kind string) int {
	for i, kinds := range urgent {
		if slices.Contains(strings.Fields(kinds), kind) {
			return i
		}
	}
	return len(urgent)
}

// Ranked returns the findings with the failures first, the best of them at the top. Among those of one urgency, a
// witness or a broken promise leads, and functions take turns. Notes keep their order.
func (r *Report) Ranked() []Finding {
	mutants := map[string]*Mutant{}
	for i := range r.Mutants {
		mutants[r.Mutants[i].ID] = &r.Mutants[i]
	}
	type group struct {
		urgency, weak  int
		file, function string
	}
	type ranked struct {
		Finding
		key []int
	}
	var all []ranked
	turns := map[group]int{}
	for _, f := range r.Findings {
		if f.Level != LevelFail {
			all = append(all, ranked{f, []int{len(urgent) + 1}})
			continue
		}
		g := group{urgency: urgency(f.Kind), weak: 1, file: f.File}
		if f.Witness != nil || f.Claim != "" {
			g.weak = 0
		}
		for _, id := range f.Mutants {
			if m := mutants[id]; m != nil {
				if g.function = cmp.Or(g.function, m.Function); m.Witness != nil {
					g.weak = 0
				}
			}
		}
		turns[g]++
		all = append(all, ranked{f, []int{g.urgency, g.weak, turns[g], -min(len(f.Claim), 1)}})
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return slices.Compare(a.key, b.key) })
	findings := []Finding{}
	for _, f := range all {
		findings = append(findings, f.Finding)
	}
	return findings
}
