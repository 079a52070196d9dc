package mutation

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Sample chooses the mutants that only some tests are likely to kill.
type Sample struct {
	Tests map[string]bool // by their full names
	Most  int             // 0 for all that those tests could kill
	// Lead says how far ahead a mutant goes: by one for each doubling of the tests that reach it. Below 0, it is left out.
	Lead func(mutant.Mutant) int
}

// sample returns the mutants to judge. Those that it leaves out for their number are marked as over the budget.
// The fewer other tests a mutant differs in, the likelier it is that none of those kills it.
func (c *checker) sample(pending []*mutantState) (chosen []*mutantState) {
	cost := map[*mutantState]int{}
	for _, m := range pending {
		own, others := 0, 0
		for _, d := range m.diffs {
			for _, t := range d.tests {
				if c.Sample.Tests[t.fullName()] {
					own++
				} else {
					others++
				}
			}
		}
		if lead := c.Sample.Lead(m.Mutant); own > 0 && lead >= 0 {
			chosen, cost[m] = append(chosen, m), 2*bits.Len(uint(others))+bits.Len(uint(own))-2*lead
		}
	}
	slices.SortFunc(chosen, func(a, b *mutantState) int {
		return cmp.Or(cost[a]-cost[b], c.Rank[a.index]-c.Rank[b.index])
	})
	if most := c.Sample.Most; most > 0 && len(chosen) > most {
		for _, m := range chosen[most:] {
			m.verdict.Why = mutant.OverBudget
		}
		return chosen[:most]
	}
	return chosen
}
