package prove

import (
	"context"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// askOldTree runs the suites as they were, for a change whose own tests show no change in what the old code does.
// It makes subjects of the tests that the change turns green, and finds those that it has put out of the way.
func (r *run) askOldTree(ctx context.Context) error {
	before, err := r.t.Code(r.branch.OldTree())
	if err != nil {
		return err
	}
	defer before.Close()
	groups := r.wholeGroups()
	var mu sync.Mutex
	err = pool.Each(ctx, r.t.Pool, groups, func(ctx context.Context, g *group) error {
		result, err := r.t.Run(ctx, before, g.suite, engine.Scenario{Limits: r.t.Limits(g.usual), Alone: true})
		if err != nil {
			return err
		}
		dropped, err := r.tryDropped(ctx, g, result)
		mu.Lock()
		r.dropped = append(r.dropped, dropped...)
		if result.Denied != "" && len(r.branch.OldTests()) > 0 {
			r.t.Report.Problems = append(r.t.Report.Problems, "The change edits tests, and some of "+g.suite.Name+" could not be tried as they were: "+result.Denied+".")
		}
		if mu.Unlock(); err != nil {
			return err
		}
		return r.findMended(ctx, g, before, result)
	})
	if err == nil {
		r.groups = append(r.groups, slices.DeleteFunc(groups, func(g *group) bool { return len(g.subjects) == 0 })...)
	}
	return err
}

// holdToOldTests gives a refactoring no pass unless the tests that used to pass still run, and would pass as they were.
func (r *run) holdToOldTests(ctx context.Context) error {
	r.keepWholeRuns()
	err := r.askOldTree(ctx)
	r.reportUnrun()
	return err
}

// keepWholeRuns makes baselines of the first runs that had every test of their suite.
func (r *run) keepWholeRuns() {
	for _, g := range r.groups {
		if g.whole && g.first != nil && !g.first.Cut {
			r.t.SetBaseline(g.suite, *g.first)
		}
	}
}

// wholeGroups returns a group for each suite that has run, and that has tests or had some.
func (r *run) wholeGroups() (groups []*group) {
	for _, s := range r.t.Suites {
		hadTests := slices.ContainsFunc(r.branch.Old.In(s.Dir), r.branch.Old.IsTest)
		if first, known := r.t.Baseline(s); known && (len(first.Tests) > 0 || hadTests) {
			groups = append(groups, &group{suite: s, files: s.Files, first: &first, usual: first.Usage, together: true})
		}
	}
	return groups
}

// findMended takes up the tests that the change leaves alone, and that fail without it for their own reason.
func (r *run) findMended(ctx context.Context, g *group, before *engine.Code, result runner.Result) error {
	suspects := r.suspects(g, before, result)
	if _, err := r.repeat(ctx, before, suspects, old); err != nil {
		return err
	}
	if _, err := r.repeat(ctx, r.t.Current, suspects, now); err != nil {
		return err
	}
	r.admit(suspects)
	return nil
}

// suspects returns those that failed in a run of the old tree, and passed in the first of the new.
func (r *run) suspects(g *group, before *engine.Code, result runner.Result) (suspects []*subject) {
	for _, test := range result.Tests {
		if test.Status == runner.Failed && engine.Outcome(g.suite, *g.first, test.Name).Green() && !slices.Contains(names(r.subjects()), test.Name) && r.reached(g.suite) {
			suspects = append(suspects, &subject{group: g, name: test.Name, decl: g.suite.Locate(before.Layout, test), side: &side{code: before}})
		}
	}
	return suspects
}

// admit makes proven subjects of the suspects that have borne that out.
func (r *run) admit(suspects []*subject) {
	for _, s := range suspects {
		if s.cause = r.causeOf(s, s.old, s.side.code); s.old.Red() && s.now.Green() && s.cause.own() {
			s.status, s.decl, s.subjects = proven, s.suite.Locate(r.t.Layout, *s.first.Test(s.name)), append(s.subjects, s)
		}
	}
}
