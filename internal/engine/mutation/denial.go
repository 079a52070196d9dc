package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// maxDenials bounds the runs that are spent on finding which of a suite's tests are denied.
// Each may cost a runner's start.
const maxDenials = 24

// A denial is the error of a run with a mutant that its sandbox has ended.
type denial struct{ tried []sandbox.Access }

func (d *denial) Error() string { return sandbox.ExplainDenial(d.tried) }

// retryDenied gives a mutant that was denied a second run, after one of the same tests with no mutant on the same
// worker.
// That shows the sandbox what the tests do there, such as using the worker's own database.
func (c *checker) retryDenied(
	ctx context.Context, w *target.Worker, r target.Request, o target.Outcome,
) (_ target.Outcome, err error) {
	if proc.ReportsForbidden {
		unchanged := r
		unchanged.Mutant = target.None
		unchanged.Limits.CPU += time.Minute
		unchanged.Limits.Idle += c.Timeout + time.Second
		if _, err := c.start(ctx, w, unchanged); err != nil {
			return o, err
		}
		if o, err = c.start(ctx, w, r); err != nil || o.End != proc.Denied {
			return o, err
		}
	}
	return o, &denial{o.Seen.Forbidden}
}

// excludeDenied sets aside the tests that need what changed code may not have, such as an outside server.
func (c *checker) excludeDenied(ctx context.Context, s *suite) error {
	if c.pool.Sandbox == nil || proc.ReportsForbidden && !s.usage.needsForbidden() {
		return nil
	}
	for _, t := range s.tests {
		c.markDenied(t.forbidden, t)
	}
	search := deniedSearch{checker: c, suite: s}
	for s.harness.usable() {
		sel := s.all(whole, s.harness.build())
		o, err := search.run(ctx, sel)
		if err != nil {
			return err
		} else if o.Passed {
			break
		}
		if o.End != proc.Denied { // they lean on a test that is denied
			if len(s.needs()) == 0 {
				break
			}
			c.markDenied(s.needs(), sel.culprits(o)...)
			continue
		}
		generation := s.generation.Load()
		if err := search.among(ctx, filter(s.tests, sel.holds)); err != nil {
			return err
		} else if s.generation.Load() == generation { // it takes several of them together
			c.markDenied(o.Seen.Forbidden, s.harness)
		}
	}
	s.alone.Store(c.Fixtures.Shared(s.fixture) || s.clashes.Load() || len(s.usage.services()) > 0)
	return nil
}

// markDenied does nothing if they need nothing.
func (c *checker) markDenied(needs []sandbox.Access, tests ...*test) {
	for _, t := range tests {
		if len(needs) > 0 && t.trust() == trusted {
			t.needs = needs
			c.setAside([]*test{t}, denied)
		}
	}
}

// A deniedSearch runs the unchanged tests of one suite as changed code is run.
type deniedSearch struct {
	*checker
	suite   *suite
	denials int
}

func (b *deniedSearch) run(ctx context.Context, sel selection) (target.Outcome, error) {
	request := sel.request(target.None, b.controlLimits(b.suite.all(whole, target.Switched)))
	request.Confined = true
	o, err := b.runOnce(ctx, request)
	if o.End == proc.Denied {
		b.denials++
	}
	return o, err
}

// among looks for the denial outside any test, and then among some tests.
func (b *deniedSearch) among(ctx context.Context, tests []*test) error {
	s := b.suite
	none := selection{suite: s, scope: whole, build: s.harness.build(), without: map[*test]bool{}}
	for _, t := range s.tests {
		none.without[t] = true
	}
	if o, err := b.run(ctx, none); err != nil || o.End == proc.Denied {
		b.markDenied(o.Seen.Forbidden, s.harness)
		return err
	}
	for rest := slices.Collect(slices.Chunk(tests, maxBatch)); len(rest) > 0; rest = rest[1:] {
		group := rest[0]
		o, err := b.run(ctx, only(s.harness.build(), group...))
		switch {
		case err != nil:
			return err
		case o.End != proc.Denied:
		case len(group) == 1 || b.denials > maxDenials:
			b.markDenied(o.Seen.Forbidden, group...)
		default:
			rest = append(rest, group[:len(group)/2], group[len(group)/2:])
		}
	}
	return nil
}

// needs returns what the suite's denied tests would need.
func (s *suite) needs() (all []sandbox.Access) {
	for _, t := range s.withHarness() {
		all = sandbox.Union(all, t.needs)
	}
	return all
}

// deniedTestMayKill reports whether a test that is denied could notice the mutant.
func (mc *mutantCheck) deniedTestMayKill() bool {
	return slices.ContainsFunc(mc.m.Suites, func(i int) bool {
		s := mc.suites[i]
		at := slices.IndexFunc(mc.m.diffs, func(l suiteDiff) bool { return l.suite == s })
		return slices.ContainsFunc(s.withHarness(), func(t *test) bool {
			switch {
			case t.trust() != denied:
				return false
			case !mc.m.Traced || s.untraced.Load() || t.failsInstrumented() || slices.Contains(t.sources, mc.m.File):
				return true // its trace does not tell
			case at < 0:
				return false
			}
			seen := mc.m.diffs[at].tests
			return t == s.harness || len(seen) == 0 || slices.ContainsFunc(seen, func(s testDiff) bool { return s.test == t })
		})
	})
}

var onlyDeniedTests = mutant.Verdict{
	Status: mutant.Skipped, Why: mutant.Confined, OnlyDenied: true,
	Detail: "only tests that may not run with changed code could tell",
}

func isDenial(err error) bool {
	_, denied := errors.AsType[*denial](err)
	return denied
}

// reportDenied lists the denied tests. If some mutant has no verdict without them, the run has none.
func (c *checker) reportDenied(r *Results) {
	var all []sandbox.Access
	for _, s := range c.suites {
		all = sandbox.Union(all, s.needs())
		if s.harness.trust() == denied {
			r.NotChecked = append(r.NotChecked,
				report.NeedsAccess.With(sandbox.ExplainNeeds(s.needs())).About("the tests of "+s.Name))
			continue
		}
		for _, t := range s.tests {
			if t.trust() == denied {
				r.NotChecked = append(r.NotChecked, report.NeedsAccess.With(sandbox.ExplainNeeds(t.needs)).About(t.fullName()))
			}
		}
	}
	unjudged := slices.DeleteFunc(slices.Clone(r.Verdicts), func(v mutant.Verdict) bool { return !v.OnlyDenied })
	if len(unjudged) > 0 {
		r.Problems = append(r.Problems,
			fmt.Sprintf("No verdict for %s: the tests that could tell need to %s, which changed code may not do.\n%s",
				report.Count(len(unjudged), "mutant"), sandbox.Describe(all), sandbox.Advice(all)))
	}
}
