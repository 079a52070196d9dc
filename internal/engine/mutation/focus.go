package mutation

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Sample is a question about what some tests kill.
type Sample struct {
	Tests map[string]bool // by their full names
	// Owns, if set, narrows those to the ones that are asked about a mutant, which are its own.
	Owns func(m mutant.Mutant, test string) bool
	// Whole gives every mutant its verdict, after its own tests have had the first try. Otherwise only they are run.
	Whole bool
	Most  int // 0 for all
	// Lead says how far ahead a mutant goes: by one for each doubling of the tests that reach it. Below 0, it is left out.
	Lead func(mutant.Mutant) int
	// First, if set, chooses mutants that go by their lead alone, ahead of the rest. They get at most half of Most.
	First func(mutant.Mutant) bool
	// Bears, if set, reports whether a mutant of code that runs before any test could matter to these.
	Bears func(mutant.Mutant) bool
	// Settles, if set, reports whether the verdict on one mutant makes a later one needless.
	Settles func(earlier mutant.Mutant, v mutant.Verdict, later mutant.Mutant) bool
}

func (s *Sample) owns(m *mutantState, t *test) bool {
	return s.Tests[t.fullName()] && (s.Owns == nil || s.Owns(m.Mutant, t.fullName()))
}

// recordsAlone reports whether a test is worth a recording of its own. One that has none is run with its suite.
func (s *Sample) recordsAlone(t *test) bool {
	return s == nil || s.Tests[t.fullName()] || s.Whole && t.suite.usage.needsForbidden()
}

// sample returns the mutants to judge, in their order. Those that it leaves out for their number are marked as over
// the budget. The fewer other tests a mutant differs in, the likelier it is that none of those kills it.
func (c *checker) sample(pending []*mutantState) []*mutantState {
	var first, rest, atStart []*mutantState
	cost := map[*mutantState]int{}
	for _, m := range pending {
		own, others := 0, 0
		for _, d := range m.diffs {
			for _, t := range d.tests {
				if c.Sample.owns(m, t.test) {
					own++
				} else {
					others++
				}
			}
		}
		switch lead := c.Sample.Lead(m.Mutant); {
		case lead < 0, own == 0 && !c.Sample.Whole:
		case c.Sample.First != nil && c.Sample.First(m.Mutant):
			first, cost[m] = append(first, m), -lead
		case slices.ContainsFunc(m.diffs, func(d suiteDiff) bool { return has(d.suite.startup.Differed, int32(m.index)) }):
			if c.Sample.Bears == nil || c.Sample.Bears(m.Mutant) {
				atStart, cost[m] = append(atStart, m), -lead
			} else {
				m.verdict.Why = mutant.OverBudget
			}
		default:
			rest, cost[m] = append(rest, m), 2*bits.Len(uint(others))+bits.Len(uint(own))-2*lead
		}
	}
	cheaper := func(a, b *mutantState) int { return cmp.Or(cost[a]-cost[b], c.Rank[a.index]-c.Rank[b.index]) }
	for _, group := range [][]*mutantState{first, rest, atStart} {
		slices.SortFunc(group, cheaper)
	}
	// Every test reaches the code that runs at the start, whatever it is about, so that gets at most a third.
	most := cmp.Or(c.Sample.Most, 3*len(pending))
	ahead, early := min(len(first), (most+1)/2), min(len(atStart), (most+2)/3)
	all := slices.Concat(first[:ahead], rest, atStart[:early], first[ahead:])
	for _, m := range slices.Concat(all[min(most, len(all)):], atStart[early:]) {
		m.verdict.Why = mutant.OverBudget
	}
	all = all[:min(most, len(all))]
	for i, m := range all {
		m.turn = i + 1
	}
	return all
}

// isSettled reports whether an earlier verdict makes a mutant needless.
func (c *checker) isSettled(m *mutantState) bool {
	if c.Sample == nil || c.Sample.Settles == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.mutants, func(earlier *mutantState) bool {
		return earlier.turn < m.turn && c.Sample.Settles(earlier.Mutant, earlier.verdict, m.Mutant)
	})
}

// dropSettled takes back the verdicts that one worker has reached while another was settling them, so that two runs
// agree.
func (c *checker) dropSettled() {
	for _, m := range filter(c.mutants, c.isSettled) {
		m.verdict, m.kill = notRun, nil
	}
}

// sampledVerdict asks the sample's own tests first. Their kill stands without a run of the rest of their suite.
func (mc *mutantCheck) sampledVerdict(ctx context.Context) (mutant.Verdict, error) {
	own := mc.candidates(func(d testDiff) bool { return mc.Sample.owns(mc.m, d.test) })
	needsSlowSuite := func(d testDiff) bool { return !d.runsAlone() && d.slow }
	if !mc.m.Switched || mc.m.Remembers || len(own) == 0 || slices.ContainsFunc(own, needsSlowSuite) {
		return mc.verdict(ctx)
	}
	if err := mc.screen(ctx, own); err != nil {
		return notRun, err
	}
	if mc.kill != nil {
		return mc.kill.verdict(), nil
	} else if !mc.Sample.Whole {
		return notRun, nil
	}
	passes := len(mc.possibleHangs) == 0 && !mc.incomplete
	v, err := mc.verdict(ctx)
	v.PassesOwn = passes && mc.kill != nil && !mc.Sample.owns(mc.m, mc.kill.killer)
	return v, err
}

// screen runs some tests until one kills the mutant.
func (mc *mutantCheck) screen(ctx context.Context, own []testDiff) error {
	for len(own) > 0 && mc.kill == nil {
		s := own[0].suite
		batch := filter(own, func(d testDiff) bool { return d.suite == s })
		batch = batch[:min(len(batch), maxBatch)]
		try := mc.tryBatch
		if slices.ContainsFunc(batch, func(d testDiff) bool { return !d.runsAlone() }) {
			try = mc.tryTogether
		}
		before := len(own)
		if err := try(ctx, batch); err != nil || mc.possibleHangs[s] > 0 {
			return err
		}
		if own = filter(own, func(d testDiff) bool { return !mc.tried[d.test] }); len(own) == before {
			return mc.tryQuick(ctx, s)
		}
	}
	return nil
}

// tryTogether is for tests that are not known to pass by themselves. If the sample's tests of their suite pass without
// the others, those are run. Otherwise the suite decides.
func (mc *mutantCheck) tryTogether(ctx context.Context, batch []testDiff) error {
	s := batch[0].suite
	sel := only(target.Switched, batch[0].test)
	sel.tests = filter(s.tests, func(t *test) bool {
		return t.usable() && !t.slow && t.build() == target.Switched && mc.Sample.owns(mc.m, t)
	})
	if len(sel.tests) == 0 || len(sel.tests) == len(s.tests) || len(sel.tests) > maxBatch {
		return mc.tryQuick(ctx, s)
	}
	key := strings.Join(fullNames(sel.tests), "\n")
	passes, known := mc.passTogether.Load(key)
	if !known {
		o, err := mc.runOnce(ctx, sel.request(target.None, mc.fullLimits(s.all(quick, target.Switched))))
		if err != nil {
			return err
		}
		passes, _ = mc.passTogether.LoadOrStore(key, o.Passed)
	}
	if passes != true {
		return mc.tryQuick(ctx, s)
	}
	return mc.runAndConfirm(ctx, sel, shortLimit)
}
