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

// maxDenials bounds the runs that are spent on finding which of a suite's tests are barred. Each may cost a runner's start.
const maxDenials = 24

// A denial is the error of a run with a mutant that its sandbox has ended.
type denial struct{ tried []sandbox.Access }

func (d *denial) Error() string { return sandbox.Stopped(d.tried) }

// retryDenied gives a mutant that was denied a second run, after one of the same tests with no mutant on the same worker.
// That shows the sandbox what the tests do there, such as using the worker's own database.
func (c *campaign) retryDenied(ctx context.Context, w *target.Worker, r target.Request, o target.Outcome) (_ target.Outcome, err error) {
	if proc.TellsForbidden {
		unchanged := r
		unchanged.Mutant, unchanged.Limits.CPU, unchanged.Limits.Idle = target.None, r.Limits.CPU+time.Minute, r.Limits.Idle+c.Timeout+time.Second
		if _, err := c.start(ctx, w, unchanged); err != nil {
			return o, err
		}
		if o, err = c.start(ctx, w, r); err != nil || o.End != proc.Denied {
			return o, err
		}
	}
	return o, &denial{o.Seen.Forbidden}
}

// bar sets aside the tests that need what changed code may not have, such as an outside server.
func (c *campaign) bar(ctx context.Context, s *suite) error {
	if c.pool.Sandbox == nil || proc.TellsForbidden && !s.usage.overreaches() {
		return nil
	}
	for _, t := range s.tests {
		c.barTests(t.forbidden, t)
	}
	search := barSearch{campaign: c, suite: s}
	for s.frame.usable() {
		sel := s.all(whole, s.frame.build())
		o, err := search.run(ctx, sel)
		if err != nil {
			return err
		} else if o.Passed {
			break
		}
		if o.End != proc.Denied { // they lean on a test that is barred
			if len(s.needs()) == 0 {
				break
			}
			c.barTests(s.needs(), sel.culprits(o)...)
			continue
		}
		generation := s.generation.Load()
		if err := search.among(ctx, slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return !sel.holds(t) })); err != nil {
			return err
		} else if s.generation.Load() == generation { // it takes several of them together
			c.barTests(o.Seen.Forbidden, s.frame)
		}
	}
	s.alone.Store(c.Fixtures.Shared(s.fixture) || s.crowds.Load() || len(s.usage.services()) > 0)
	return nil
}

// barTests does nothing if they need nothing.
func (c *campaign) barTests(needs []sandbox.Access, tests ...*test) {
	for _, t := range tests {
		if len(needs) > 0 && t.standing() == trusted {
			t.needs = needs
			c.setAside([]*test{t}, barred)
		}
	}
}

// A barSearch runs the unchanged tests of one suite as changed code is run.
type barSearch struct {
	*campaign
	suite   *suite
	denials int
}

func (b *barSearch) run(ctx context.Context, sel selection) (target.Outcome, error) {
	request := sel.request(target.None, b.generous(b.suite.all(whole, target.Switched)))
	request.Confined = true
	o, err := b.runOnce(ctx, request)
	if o.End == proc.Denied {
		b.denials++
	}
	return o, err
}

// among looks for the denial outside any test, and then among some tests.
func (b *barSearch) among(ctx context.Context, tests []*test) error {
	s := b.suite
	none := selection{suite: s, scope: whole, build: s.frame.build(), without: map[*test]bool{}}
	for _, t := range s.tests {
		none.without[t] = true
	}
	if o, err := b.run(ctx, none); err != nil || o.End == proc.Denied {
		b.barTests(o.Seen.Forbidden, s.frame)
		return err
	}
	for rest := slices.Collect(slices.Chunk(tests, maxBatch)); len(rest) > 0; rest = rest[1:] {
		group := rest[0]
		o, err := b.run(ctx, only(s.frame.build(), group...))
		switch {
		case err != nil:
			return err
		case o.End != proc.Denied:
		case len(group) == 1 || b.denials > maxDenials:
			b.barTests(o.Seen.Forbidden, group...)
		default:
			rest = append(rest, group[:len(group)/2], group[len(group)/2:])
		}
	}
	return nil
}

// needs returns what the suite's barred tests would need.
func (s *suite) needs() (all []sandbox.Access) {
	for _, t := range s.withFrame() {
		all = sandbox.Union(all, t.needs)
	}
	return all
}

// barredMayTell reports whether a test that is barred could notice the mutant.
func (q *inquiry) barredMayTell() bool {
	return slices.ContainsFunc(q.m.Suites, func(i int) bool {
		s := q.suites[i]
		at := slices.IndexFunc(q.m.leads, func(l lead) bool { return l.suite == s })
		return slices.ContainsFunc(s.withFrame(), func(t *test) bool {
			switch {
			case t.standing() != barred:
				return false
			case !q.m.Traced || s.unmeasured.Load() || t.plain.Load() || t.delicate.Load() || slices.Contains(t.sources, q.m.File):
				return true // its trace does not tell
			case at < 0:
				return false
			}
			seen := q.m.leads[at].sightings
			return t == s.frame || len(seen) == 0 || slices.ContainsFunc(seen, func(s sighting) bool { return s.test == t })
		})
	})
}

var onlyBarred = mutant.Verdict{
	Status: mutant.Skipped, Why: mutant.Confined, OnlyBarred: true,
	Detail: "only tests that may not run with changed code could tell",
}

func isDenial(err error) bool {
	_, denied := errors.AsType[*denial](err)
	return denied
}

// reportBarred lists the barred tests. If some mutant has no verdict without them, the run has none.
func (c *campaign) reportBarred(r *Results) {
	var all []sandbox.Access
	for _, s := range c.suites {
		all = sandbox.Union(all, s.needs())
		if s.frame.standing() == barred {
			r.NotChecked = append(r.NotChecked, report.NeedsAccess.With(sandbox.Barred(s.needs())).About("the tests of "+s.Name))
			continue
		}
		for _, t := range s.tests {
			if t.standing() == barred {
				r.NotChecked = append(r.NotChecked, report.NeedsAccess.With(sandbox.Barred(t.needs)).About(t.fullName()))
			}
		}
	}
	unjudged := slices.DeleteFunc(slices.Clone(r.Verdicts), func(v mutant.Verdict) bool { return !v.OnlyBarred })
	if len(unjudged) > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("No verdict for %s: the tests that could tell need to %s, which changed code may not do.\n%s",
			report.Count(len(unjudged), "mutant"), sandbox.Describe(all), sandbox.Advice(all)))
	}
}
