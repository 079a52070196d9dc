package mutation

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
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

// screen runs only the sample's tests. It reports whether that settles the mutant: they let it through, so that it is
// of no interest; or one of them kills it, as it would in its suite.
func (mc *mutantCheck) screen(ctx context.Context) (settled bool, _ error) {
	own := mc.candidates(func(d testDiff) bool { return mc.Sample.Tests[d.fullName()] })
	needsSlowSuite := func(d testDiff) bool { return !d.runsAlone() && d.slow }
	if !mc.m.Switched || mc.m.Remembers || len(own) == 0 || slices.ContainsFunc(own, needsSlowSuite) {
		return false, nil
	}
	for len(own) > 0 && mc.kill == nil {
		s := own[0].suite
		batch := filter(own, func(d testDiff) bool { return d.suite == s })
		batch = batch[:min(len(batch), maxBatch)]
		own = filter(own, func(d testDiff) bool { return !slices.Contains(batch, d) })
		if slices.ContainsFunc(batch, func(d testDiff) bool { return !d.runsAlone() }) {
			if err := mc.tryInOrder(ctx, batch); err != nil {
				return false, err
			}
			continue
		}
		if err := mc.tryBatch(ctx, batch); err != nil {
			return false, err
		}
		needsSuite := func(d testDiff) bool { return mc.kill != nil && mc.kill.killer == d.test && !mc.standsAlone(d) }
		if slices.ContainsFunc(batch, needsSuite) {
			*mc = *mc.newCheck(mc.m)
			return false, nil
		}
	}
	return true, nil
}

// tryInOrder is for tests that are not known to pass by themselves. If they do so with the mutant, one run has
// settled it. Otherwise their suite decides.
func (mc *mutantCheck) tryInOrder(ctx context.Context, batch []testDiff) error {
	sel := selection{suite: batch[0].suite, scope: some, build: target.Switched}
	for _, d := range batch {
		sel.tests = append(sel.tests, d.test)
	}
	if o, err := mc.attempt(ctx, sel, mc.shortLimits(sel.suite.all(quick, target.Switched))); err != nil || o.Passed {
		return err
	}
	return mc.tryQuick(ctx, sel.suite)
}
