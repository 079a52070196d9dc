package lab

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/target"
)

// baseline learns how the tests behave with no mutant, on the same binaries and
// by the same path as with one. It returns what rules out a verdict, if anything.
func (c *campaign) baseline(ctx context.Context) (problems []string, err error) {
	if err := each(ctx, c.lab, c.suites, c.sound); err != nil {
		return nil, err
	}
	if err := each(ctx, c.lab, c.suites, c.survey); err != nil {
		return nil, err
	}
	if problems := c.redProblems(); len(problems) > 0 {
		return problems, nil
	}
	for _, s := range c.suites {
		c.warnOfService(s)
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
			if t.ran {
				recordings = append(recordings, only(target.Recording, t))
			}
		}
	}
	if err := each(ctx, c.lab, recordings, c.record); err != nil {
		return nil, err
	}
	c.index()
	if err := each(ctx, c.lab, live, c.tryQuick); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.subjects, func(m *subject) bool { return m.verdict.Cached }) {
		return nil, nil // the same tests have given verdicts before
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

// record traces a whole suite, or one test on its own.
func (c *campaign) record(ctx context.Context, sel selection) error {
	s := sel.suite
	if sel.scope == some && !c.Matrix && sel.tests[0].bystander() {
		return nil
	}
	for {
		request := sel.request(target.None, c.recordingLimits(s))
		generation := s.generation.Load()
		o, err := c.runOnce(ctx, request)
		if err != nil {
			return err
		}
		sel.keep(o)
		if o.Passed {
			if sel.scope == whole && len(o.Startup.Reached) == 0 && len(o.Sources) == 0 {
				s.attributed.Store(true)
			}
			return nil
		}
		explained := true
		for _, t := range sel.culprits(o) {
			if t.outran(o) {
				t.delicate.Store(true)
			}
			explained = explained && (t.plain.Load() || t.delicate.Load() || !t.usable())
		}
		complete := !o.Cut
		if !explained {
			always, again, err := c.recheck(ctx, sel, request, o, generation)
			if err != nil {
				return err
			}
			// A test that another made fail has stopped early, and its trace with it.
			complete = len(again) > 0 && !slices.ContainsFunc(again, func(o target.Outcome) bool { return o.Cut })
			for _, o := range again {
				sel.keep(o)
			}
			for _, t := range always {
				switch {
				case sel.scope == some:
					sel.tests[0].needsOrder.Store(true)
				case t == s.frame:
					t.markPlain()
				default:
					t.delicate.Store(true)
				}
			}
			explained = len(again) > 0
		}
		if complete || sel.scope == some && explained || !s.frame.usable() || s.unmeasured.Load() {
			return nil
		}
	}
}

// bystander reports whether the suite's recording has shown that the test has
// nothing to do with any mutant. When a few lines are mutated, most tests are so.
func (t *test) bystander() bool {
	return t.suite.attributed.Load() && !t.overlaps && len(t.inOrder.Reached) == 0 && !t.plain.Load() && !t.delicate.Load() && t.cost < slowTest
}

// outran reports whether a test that watches the clock failed in a recording
// that slowed it a lot. Running it again to make sure would take long.
func (t *test) outran(o target.Outcome) bool {
	return t.Unsteady && slices.ContainsFunc(o.Tests, func(r runner.Test) bool {
		return r.Name == t.Name && r.Duration > time.Second && r.Duration > 2*t.cost
	})
}

// keep adds a recording to what is known. Each field has one writer.
func (sel selection) keep(o target.Outcome) {
	s := sel.suite
	if sel.scope == some {
		t := sel.tests[0]
		t.alone, t.solo, t.sources = t.alone.Union(o.Whole), o.Usage, append(t.sources, o.Sources...)
		for _, result := range o.Tests {
			t.traced = result.Duration
		}
		return
	}
	s.whole, s.startup = s.whole.Union(o.Whole), s.startup.Union(o.Startup)
	for _, result := range o.Tests {
		t := s.byName[result.Name]
		trace, known := o.During[t.Name]
		t.inOrder, t.overlaps = t.inOrder.Union(trace), t.overlaps || !known
	}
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
