package mutation

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// order sorts mutants into the order of their judging.
//
// Ids are hashes. In their order, costly and cheap mutants are mixed, and the time
// left can be estimated. Cheap ones are kept for the end, though, so that the
// other workers have something to do while the last costly one runs.
func (c *checker) order(pending []*mutantState) {
	if c.Sample != nil {
		slices.SortFunc(pending, func(a, b *mutantState) int { return a.turn - b.turn })
		return
	} else if !c.Deadline.IsZero() {
		slices.SortFunc(pending, func(a, b *mutantState) int {
			return cmp.Or(c.Rank[a.index]-c.Rank[b.index], strings.Compare(a.ID, b.ID))
		})
		return
	}
	slices.SortFunc(pending, func(a, b *mutantState) int { return strings.Compare(a.ID, b.ID) })
	var longest time.Duration
	worst := make([]time.Duration, len(pending))
	for i, m := range pending {
		worst[i] = c.extraCost(m)
		longest = max(longest, worst[i])
	}
	owed, last := longest*time.Duration(len(c.pool.Workers)-1), map[*mutantState]int{}
	for i, m := range slices.Backward(pending) {
		if owed > 0 && worst[i] == 0 && len(m.diffs) > 0 {
			owed, last[m] = owed-m.diffs[0].suite.start.Wall, 1
		}
	}
	slices.SortStableFunc(pending, func(a, b *mutantState) int { return last[a] - last[b] })
}

// extraCost guesses what a mutant may cost beyond quick tests: a hang, a build, slow tests.
func (c *checker) extraCost(m *mutantState) (cost time.Duration) {
	if m.Loops {
		cost += c.Timeout
	}
	if !m.Switched {
		cost += buildTime
	}
	for _, l := range m.diffs {
		for _, s := range l.tests {
			if s.slow {
				cost += s.cost
			}
		}
	}
	return cost
}
