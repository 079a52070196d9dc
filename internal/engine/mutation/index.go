package mutation

import (
	"cmp"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A slow test runs only for the mutants that differ in it.
const (
	// slowTest is the time from which a test is slow.
	slowTest = 50 * time.Millisecond
	// quickTests is the most that a suite's other tests may take together.
	quickTests = 2 * time.Second
	// If running a whole suite for every mutant that it reaches takes less than this, none of its tests counts as slow.
	affordable = 10 * time.Second
)

// cheapRepeats is the time within which a suite repeats every kill, with no reason to doubt it.
const cheapRepeats = time.Second

// index turns the tests' traces into each mutant's differences.
func (c *checker) index() {
	for _, s := range c.suites {
		if s.settleCosts(); s.Indivisible {
			s.start = c.usual(s.all(whole, target.Switched))
		}
		forAll := c.usual(s.all(whole, target.Switched)).Wall * time.Duration(len(s.whole.Reached))
		if !c.Exact && !s.Indivisible && forAll > affordable {
			s.pickSlow()
		}
		s.repeatKills.Store(s.repeatKills.Load() || s.start.Wall*time.Duration(len(s.whole.Differed)) < cheapRepeats)
		if c.Sparse {
			s.repeatKills.Store(true)
			for _, t := range s.tests {
				t.Stateful = true
			}
		}
		for _, i := range s.whole.Reached {
			c.mutants[i].reached = true
		}
		for _, i := range s.whole.Differed {
			c.mutants[i].diffIn(s)
		}
		for _, i := range s.whole.Changed {
			c.mutants[i].changed = true
		}
		for _, t := range s.tests {
			c.indexTest(t)
		}
	}
}

func (c *checker) indexTest(t *test) {
	s := t.suite
	inSuite := func(part func(target.Trace) []int32, i int32) bool {
		return has(part(t.inOrder), i) || has(part(s.startup), i) || t.overlaps && has(part(s.whole), i)
	}
	seen := t.alone.Union(t.inOrder)
	if t.needsOrder.Load() { // its own trace may stop short
		seen = seen.Union(s.startup)
		if t.overlaps {
			seen = seen.Union(s.whole)
		}
	}
	for _, i := range seen.Reached {
		m := c.mutants[i]
		m.reached, m.reachedBy = true, append(m.reachedBy, t)
		if !has(s.startup.Reached, i) { // every test reaches that
			t.Nondeterministic, t.Stateful = t.Nondeterministic || m.Nondeterministic, t.Stateful || m.Stateful
		}
		// Other code runs when it is alone, so it does not stand alone in the suite.
		differs := has(t.alone.Reached, i) != inSuite(reachedOf, i)
		t.Stateful = t.Stateful || differs && !(t.overlaps && has(s.whole.Reached, i))
	}
	for _, i := range seen.Changed {
		m := c.mutants[i]
		m.changed, m.changedIn = true, append(m.changedIn, t)
	}
	if t.failsRecorded.Load() && !t.slow { // whatever it would have reached next, it is cheap to run
		seen = seen.Union(target.Trace{Differed: c.linked(s)})
	}
	for _, i := range seen.Differed {
		l := c.mutants[i].diffIn(s)
		l.tests = append(l.tests, testDiff{t, has(t.alone.Differed, i), inSuite(differedOf, i)})
	}
	if len(t.split.subtests) > 0 {
		t.split.reached, t.split.differed = seen.Reached, len(seen.Differed)
	}
	t.alone, t.inOrder = target.Trace{}, target.Trace{}
	t.reachCount = len(seen.Reached)
}

// linked returns the mutants that a suite could reach.
func (c *checker) linked(s *suite) []int32 {
	var all []int32
	for _, m := range c.mutants {
		if slices.Contains(m.Suites, s.index) {
			all = append(all, int32(m.index))
		}
	}
	return all
}

func reachedOf(t target.Trace) []int32  { return t.Reached }
func differedOf(t target.Trace) []int32 { return t.Differed }

func has(sorted []int32, i int32) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

// diffIn returns the mutant's differences for the suite that is being indexed.
func (m *mutantState) diffIn(s *suite) *suiteDiff {
	if len(m.diffs) == 0 || m.diffs[len(m.diffs)-1].suite != s {
		m.diffs = append(m.diffs, suiteDiff{suite: s})
	}
	return &m.diffs[len(m.diffs)-1]
}

// settleCosts splits what was measured into the start of a process and each test's own time.
func (s *suite) settleCosts() {
	var starts []proc.Usage
	for _, t := range s.tests {
		if t.aloneUsage.Wall == 0 || t.needsOrder.Load() {
			continue
		}
		t.cost = min(t.cost, t.recordedCost) // in the suite, a parallel test's time includes its wait
		start := t.aloneUsage.Wall - t.recordedCost
		starts = append(starts, proc.Usage{Wall: start, CPU: min(t.aloneUsage.CPU, start)})
	}
	if len(starts) > 0 {
		slices.SortFunc(starts, func(a, b proc.Usage) int { return cmp.Compare(a.Wall, b.Wall) })
		s.start = starts[len(starts)/2]
	}
}

func (s *suite) pickSlow() {
	var total time.Duration
	byCost := func(a, b *test) int { return cmp.Compare(a.cost, b.cost) }
	for _, t := range slices.SortedStableFunc(slices.Values(s.tests), byCost) {
		total += t.cost
		t.slow = t.ran && (t.cost >= slowTest || total > quickTests)
	}
}
