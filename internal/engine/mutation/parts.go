package mutation

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// maxParts bounds the recordings of one test.
	maxParts = 128
	// partsFrom is how many mutants must differ in a test for its parts to be worth recording.
	partsFrom = 8
)

// A part is some subtests of a slow test, which pass without the others.
type part struct {
	test     *test
	subtests []string
	trace    target.Trace // with that of the test's own code
	usage    proc.Usage
}

// A subtestSplit is what is known of a test's subtests.
type subtestSplit struct {
	subtests []string // empty unless they are independent of each other
	reached  []int32  // by all of them together, in the suite
	differed int      // how many mutants

	once  sync.Once
	parts []*part
	used  atomic.Bool
}

// noteSubtests keeps a test's subtests if its source shows them to be independent.
func (t *test) noteSubtests(subtests []target.Subtest) {
	d := &t.split
	d.subtests = nil
	for _, s := range subtests {
		if t.Table {
			d.subtests = append(d.subtests, s.Name)
		}
	}
}

// in narrows a selection to some parts of one of its tests.
func (sel selection) in(parts ...*part) selection {
	sel.parts = parts
	return sel
}

// otherSubtests returns those that the parts do not hold.
func otherSubtests(parts []*part) target.Subtests {
	t := parts[0].test
	return target.Subtests{Test: t.Name, Names: slices.DeleteFunc(slices.Clone(t.split.subtests), func(name string) bool {
		return slices.ContainsFunc(parts, func(p *part) bool { return slices.Contains(p.subtests, name) })
	})}
}

// splitTest records a test in parts. It returns none unless each passes, and
// together they reach just what the whole test does.
func (c *checker) splitTest(ctx context.Context, t *test) ([]*part, error) {
	var unfit atomic.Bool
	record := func(ctx context.Context, p *part) error {
		if unfit.Load() {
			return nil
		}
		sel := only(target.Recording, t)
		if err := c.checkBudget(sel); err != nil {
			return err
		}
		o, err := c.runOnce(ctx, sel.in(p).request(target.None, c.recordingLimits(t.suite)))
		if p.trace, p.usage = o.Whole, o.Usage; !o.Passed {
			unfit.Store(true)
		}
		return err
	}
	// Each part pays for the test's own code again.
	d, bare := &t.split, &part{test: t}
	if err := record(ctx, bare); err != nil {
		return nil, err
	}
	count := min(len(d.subtests), maxParts, int(t.aloneUsage.Wall/(bare.usage.Wall+1)))
	if count < 2 {
		return nil, nil
	}
	var parts []*part
	for names := range slices.Chunk(d.subtests, (len(d.subtests)+count-1)/count) {
		parts = append(parts, &part{test: t, subtests: names})
	}
	if err := pool.Each(ctx, c.pool, parts, record); err != nil || unfit.Load() {
		return nil, err
	}
	var together target.Trace
	for _, p := range parts {
		together = together.Union(p.trace)
	}
	if !slices.Equal(together.Reached, d.reached) {
		return nil, nil
	}
	return parts, nil
}

// differingParts returns, likeliest killer first, the parts of a slow test in
// which the mutant differs. It returns none if the test has to run whole.
func (mc *mutantCheck) differingParts(ctx context.Context, s testDiff) (parts []*part, err error) {
	d := &s.split
	if len(d.subtests) < 2 || d.differed < partsFrom || s.needsPlainKill() || !mc.standsAlone(s) {
		return nil, nil
	}
	d.once.Do(func() { d.parts, err = mc.splitTest(ctx, s.test) })
	parts = slices.DeleteFunc(slices.Clone(d.parts), func(p *part) bool {
		return !has(p.trace.Differed, int32(mc.m.index))
	})
	mc.mu.Lock()
	defer mc.mu.Unlock()
	yield := func(p *part) float64 { return mc.rates.chance(s.test, p, mc.m) / float64(p.usage.Wall+1) }
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(yield(b), yield(a)) })
	return parts, err
}

// runParts runs parts of one test, in ever larger batches. It reports whether
// that settles the test; a run that seems to hang does not, since the time
// that a mutant may take is the whole test's.
func (mc *mutantCheck) runParts(ctx context.Context, s testDiff, parts []*part) (settled bool, err error) {
	suspects := mc.possibleHangs[s.suite]
	for spent := time.Duration(0); len(parts) > 0; {
		n, cost := 1, parts[0].usage.Wall
		for ; n < len(parts) && cost+parts[n].usage.Wall <= 2*spent; n++ {
			cost += parts[n].usage.Wall
		}
		if err := mc.runAndConfirm(ctx, only(target.Switched, s.test).in(parts[:n]...), shortLimit); err != nil {
			return false, err
		}
		if mc.kill != nil {
			return true, nil
		}
		parts, spent = parts[n:], spent+cost
	}
	s.split.used.Store(true)
	return mc.possibleHangs[s.suite] == suspects, nil
}
