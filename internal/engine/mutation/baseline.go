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
func (c *campaign) baseline(ctx context.Context) (problems []string, err error) {
	if err := pool.Each(ctx, c.pool, c.suites, c.sound); err != nil {
		return nil, err
	}
	if err := pool.Each(ctx, c.pool, c.suites, c.survey); err != nil {
		return nil, err
	}
	if problems := c.redProblems(); len(problems) > 0 {
		return problems, nil
	}
	if err := c.recall(ctx); err != nil {
		return nil, err
	}
	needed := map[*suite]bool{}
	for _, m := range c.subjects {
		for _, i := range m.Suites {
			needed[c.suites[i]] = needed[c.suites[i]] || !m.verdict.Cached
		}
	}
	// The suite's own order decides verdicts. A test on its own also shows
	// what it would have to set up itself, and what it reaches if it is parallel.
	var recordings []selection
	live := slices.DeleteFunc(slices.Clone(c.suites), func(s *suite) bool { return !needed[s] || !s.frame.usable() || s.unmeasured.Load() })
	for _, s := range live {
		recordings = append(recordings, s.all(whole, target.Recording))
	}
	for _, s := range live {
		for _, t := range s.tests {
			if t.ran && !s.Indivisible {
				recordings = append(recordings, only(target.Recording, t))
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
	if err := pool.Each(ctx, c.pool, slices.DeleteFunc(slices.Clone(c.suites), func(s *suite) bool { return !needed[s] }), c.bar); err != nil {
		return nil, err
	}
	for _, s := range c.suites {
		c.warnOfService(s)
	}
	if err := pool.Each(ctx, c.pool, live, c.tryQuick); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.subjects, func(m *subject) bool { return m.verdict.Cached }) {
		return nil, nil // the same tests have given verdicts before
	}
	if slices.ContainsFunc(c.suites, func(s *suite) bool { return len(s.needs()) > 0 }) {
		return nil, nil // there are tests, and the report says what they need
	}
	return c.emptyProblems(), nil
}

// sound dismisses, after one run, an optional suite that neither reaches nor reads a mutant.
func (c *campaign) sound(ctx context.Context, s *suite) error {
	if !s.Optional {
		return nil
	}
	o, err := c.runOnce(ctx, s.all(whole, target.Recording).request(target.None, c.baselineLimits()))
	if err == nil && o.Passed && len(o.Whole.Reached) == 0 && len(o.Sources) == 0 && !slices.ContainsFunc(c.subjects, func(m *subject) bool { return !m.Traced }) {
		s.frame.state.Store(int32(unrelated))
	}
	return err
}

// survey runs a suite until what is left of it is green.
func (c *campaign) survey(ctx context.Context, s *suite) error {
	for s.frame.usable() {
		sel := s.all(whole, s.frame.build())
		request := sel.request(target.None, c.baselineLimits())
		request.Survey = true
		generation := s.generation.Load()
		o, err := c.runOnce(ctx, request)
		if err != nil {
			return err
		}
		s.note(o)
		if s.surveyed = o.Passed; o.Passed {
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
		request.Survey = o.Cut // in case it is a deadlock
		plain, err := c.runOnce(ctx, request)
		if err != nil {
			return err
		}
		if !plain.Passed {
			s.noteRed(always, sel.culprits(plain), plain)
			if !plain.Cut {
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
		t.noteSubtests(o.Subtests[t.Name])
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
	if slices.Contains(plain, s.frame) {
		plain = instrumented
	}
	for _, t := range plain {
		t.state.Store(int32(red))
	}
	s.redExcerpts = append(s.redExcerpts, string(o.Output)+stoppedNote(o.End))
}

func (t *test) markPlain() {
	if t == t.suite.frame {
		t.suite.unmeasured.Store(true)
	}
	t.plain.Store(true)
}

// tryQuick makes sure that a suite's quick tests pass without the slow ones,
// and beside a copy of themselves.
func (c *campaign) tryQuick(ctx context.Context, s *suite) error {
	for s.frame.usable() && !s.unmeasured.Load() {
		sel := s.all(quick, target.Switched)
		generation := s.generation.Load()
		o, err := c.twin(ctx, sel)
		if err != nil || o.Passed {
			return err
		}
		always, _, err := c.recheck(ctx, sel, sel.request(target.None, c.generous(sel)), o, generation)
		if err != nil {
			return err
		}
		if len(always) > 0 && slices.ContainsFunc(s.tests, func(t *test) bool { return t.slow }) {
			for _, t := range s.tests {
				t.slow = false
			}
			continue
		}
		c.setAside(always, broken)
	}
	return nil
}
