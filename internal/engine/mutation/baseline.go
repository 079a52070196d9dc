package mutation

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// baseline learns how the tests behave with no mutant, on the same binaries and
// by the same path as with one. It returns what rules out a verdict, if anything.
func (c *checker) baseline(ctx context.Context) (problems []string, err error) {
	if err := pool.Each(ctx, c.pool, c.suites, c.dropIfUnrelated); err != nil {
		return nil, err
	}
	if err := pool.Each(ctx, c.pool, c.suites, c.runUntilGreen); err != nil {
		return nil, err
	}
	if problems := c.redProblems(); len(problems) > 0 {
		return problems, nil
	}
	if err := c.loadCached(ctx); err != nil {
		return nil, err
	}
	needed := map[*suite]bool{}
	for _, m := range c.mutants {
		for _, i := range m.Suites {
			needed[c.suites[i]] = needed[c.suites[i]] || !m.verdict.Cached
		}
	}
	// The suite's own order decides verdicts. A test on its own also shows
	// what it would have to set up itself, and what it reaches if it is parallel.
	var recordings []selection
	wanted := filter(c.suites, func(s *suite) bool { return needed[s] })
	live := filter(wanted, (*suite).runsSwitched)
	for _, s := range live {
		recordings = append(recordings, s.all(whole, target.Recording))
	}
	for _, s := range live {
		for _, t := range s.tests {
			if t.ran && !s.Indivisible && c.Sample.recordsAlone(t) {
				recordings = append(recordings, only(target.Recording, t))
			} else if t.ran && c.Sample != nil && c.Sample.Whole {
				t.needsOrder.Store(true)
			}
		}
	}
	if len(live) > 0 {
		c.observer.Stage("recording what each test reaches")
	}
	if err := pool.Each(ctx, c.pool, recordings, c.record); err != nil {
		return nil, err
	}
	c.index()
	if err := pool.Each(ctx, c.pool, wanted, c.excludeDenied); err != nil {
		return nil, err
	}
	for _, s := range c.suites {
		c.warnOfService(s)
	}
	if err := pool.Each(ctx, c.pool, live, c.checkQuickTests); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.mutants, func(m *mutantState) bool { return m.verdict.Cached }) {
		return nil, nil // the same tests have given verdicts before
	}
	if slices.ContainsFunc(c.suites, func(s *suite) bool { return len(s.needs()) > 0 }) {
		return nil, nil // there are tests, and the report says what they need
	}
	return c.emptyProblems(), nil
}

// dropIfUnrelated dismisses, after one run, an optional suite that neither reaches nor reads a mutant.
func (c *checker) dropIfUnrelated(ctx context.Context, s *suite) error {
	if !s.Optional {
		return nil
	}
	o, err := c.runOnce(ctx, s.all(whole, target.Recording).request(target.None, c.baselineLimits()))
	someUntraced := slices.ContainsFunc(c.mutants, func(m *mutantState) bool { return !m.Traced })
	if err == nil && o.Passed && len(o.Whole.Reached) == 0 && len(o.Sources) == 0 && !someUntraced {
		s.harness.state.Store(int32(unrelated))
	}
	return err
}

// runUntilGreen runs a suite until what is left of it is green.
func (c *checker) runUntilGreen(ctx context.Context, s *suite) error {
	for s.harness.usable() {
		sel := s.all(whole, s.harness.build())
		request := sel.request(target.None, c.baselineLimits())
		request.ListSubtests = true
		generation := s.generation.Load()
		o, err := c.runOnce(ctx, request)
		if err != nil {
			return err
		}
		s.note(o)
		if o.Passed && s.MayReorder && sel.build != target.Plain {
			plain, err := c.runOnce(ctx, s.all(whole, target.Plain).request(target.None, c.baselineLimits()))
			if err != nil {
				return err
			} else if !plain.Passed {
				s.harness.markPlain()
				continue
			}
		}
		if s.green = o.Passed; o.Passed {
			c.measure(s.all(whole, target.Switched), o.Usage)
			return nil
		}
		always, _, err := c.recheck(ctx, sel, request, o, generation)
		if err != nil {
			return err
		}
		if len(always) == 0 {
			continue
		}
		// Is it the user's code that is red, or only the instrumented form?
		sel.build = target.Plain
		request = sel.request(target.None, c.baselineLimits())
		request.ListSubtests = o.EndedEarly // in case it is a deadlock
		plain, err := c.runOnce(ctx, request)
		if err != nil {
			return err
		}
		if !plain.Passed {
			s.noteRed(always, sel.culprits(plain), plain)
			if !plain.EndedEarly {
				return nil
			}
			continue // a crash hides the tests after it
		}
		for _, t := range always {
			t.markPlain()
		}
	}
	return nil
}

func (s *suite) note(o target.Outcome) {
	for _, result := range o.Tests {
		t := s.byName[result.Name]
		t.ran, t.skipped, t.cost = true, result.Status == runner.Skipped, result.Duration
		t.noteSubtests(o.SubtestsOf[t.Name])
	}
	for _, name := range o.Skips {
		if !slices.Contains(s.skips, name) {
			s.skips = append(s.skips, name)
		}
	}
}

// noteRed marks the tests that fail on the user's own code. A plain run does
// not say which test crashed it, but the instrumented one did.
func (s *suite) noteRed(instrumented, plain []*test, o target.Outcome) {
	if slices.Contains(plain, s.harness) {
		plain = instrumented
	}
	for _, t := range plain {
		t.state.Store(int32(red))
	}
	s.redExcerpts = append(s.redExcerpts, string(o.Output)+stoppedNote(o.End))
}

func (t *test) markPlain() {
	if t == t.suite.harness {
		t.suite.untraced.Store(true)
	}
	t.failsSwitched.Store(true)
}

// checkQuickTests makes sure that a suite's quick tests pass without the slow ones,
// and beside a copy of themselves.
func (c *checker) checkQuickTests(ctx context.Context, s *suite) error {
	for s.runsSwitched() {
		sel := s.all(quick, target.Switched)
		generation := s.generation.Load()
		o, err := c.runTwoControls(ctx, sel)
		if err != nil || o.Passed {
			return err
		}
		always, _, err := c.recheck(ctx, sel, sel.request(target.None, c.controlLimits(sel)), o, generation)
		if err != nil {
			return err
		}
		if len(always) > 0 && s.hasSlowTests() {
			for _, t := range s.tests {
				t.slow = false
			}
			continue
		}
		c.setAside(always, broken)
	}
	return nil
}
