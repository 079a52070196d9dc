package mutation

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// record traces a whole suite, or one test on its own.
func (c *checker) record(ctx context.Context, sel selection) error {
	s := sel.suite
	if sel.scope == some && !c.Matrix && sel.tests[0].unaffected() && !s.usage.needsForbidden() {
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
				s.reachKnown.Store(true)
			}
			return nil
		}
		explained := true
		for _, t := range sel.culprits(o) {
			if t.slowedByRecording(o) {
				t.failsRecorded.Store(true)
			}
			explained = explained && (t.failsInstrumented() || !t.usable())
		}
		complete := !o.EndedEarly
		if !explained {
			always, again, err := c.recheck(ctx, sel, request, o, generation)
			if err != nil {
				return err
			}
			// A test that another made fail has stopped early, and its trace with it.
			complete = len(again) > 0 && !slices.ContainsFunc(again, func(o target.Outcome) bool { return o.EndedEarly })
			for _, o := range again {
				sel.keep(o)
			}
			for _, t := range always {
				switch {
				case sel.scope == some:
					sel.tests[0].needsOrder.Store(true)
				case t == s.harness:
					t.markPlain()
				default:
					t.failsRecorded.Store(true)
				}
			}
			explained = len(again) > 0
		}
		if complete || sel.scope == some && explained || !s.runsSwitched() {
			return nil
		}
	}
}

// unaffected reports whether the suite's recording has shown that the test has
// nothing to do with any mutant. When a few lines are mutated, most tests are so.
func (t *test) unaffected() bool {
	return t.suite.reachKnown.Load() && !t.overlaps && len(t.inOrder.Reached) == 0 && !t.failsInstrumented() &&
		t.cost < slowTest
}

// slowedByRecording reports whether a test that watches the clock failed in a recording
// that slowed it a lot. Running it again to make sure would take long.
func (t *test) slowedByRecording(o target.Outcome) bool {
	return t.Nondeterministic && slices.ContainsFunc(o.Tests, func(r runner.Test) bool {
		return r.Name == t.Name && r.Duration > time.Second && r.Duration > 2*t.cost
	})
}

// keep adds a recording to what is known. Each field has one writer.
func (sel selection) keep(o target.Outcome) {
	s := sel.suite
	if sel.scope == some {
		t := sel.tests[0]
		t.alone, t.aloneUsage, t.sources = t.alone.Union(o.Whole), o.Usage, append(t.sources, o.Sources...)
		t.forbidden = o.Seen.Forbidden
		for _, result := range o.Tests {
			t.recordedCost = result.Duration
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
