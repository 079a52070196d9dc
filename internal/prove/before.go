package prove

import (
	"context"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lab"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/trial"
)

// askOldTree runs the suites as they were, for a change whose own tests show no change in what the old code does.
// It makes subjects of the tests that the change turns green, and finds those that it has put out of the way.
func (p *Proof) askOldTree(ctx context.Context) error {
	before, err := p.t.Code(p.branch.OldTree())
	if err != nil {
		return err
	}
	defer before.Close()
	groups := p.wholeGroups()
	var mu sync.Mutex
	err = lab.Each(ctx, p.t.Lab, groups, func(ctx context.Context, g *group) error {
		result, err := p.t.Run(ctx, before, g.suite, trial.Request{Limits: p.t.Limits(g.usual), Alone: true})
		if err != nil {
			return err
		}
		dropped, err := p.tryDropped(ctx, g, result)
		mu.Lock()
		p.dropped = append(p.dropped, dropped...)
		if mu.Unlock(); err != nil {
			return err
		}
		return p.findMended(ctx, g, before, result)
	})
	if err == nil {
		p.groups = append(p.groups, slices.DeleteFunc(groups, func(g *group) bool { return len(g.subjects) == 0 })...)
	}
	return err
}

// wholeGroups returns a group for each suite that has run, and that has tests or had some.
func (p *Proof) wholeGroups() (groups []*group) {
	for _, s := range p.t.Suites {
		hadTests := slices.ContainsFunc(p.branch.Old.In(s.Dir), p.branch.Old.IsTest)
		if first, known := p.t.Baseline(s); known && (len(first.Tests) > 0 || hadTests) {
			groups = append(groups, &group{suite: s, files: s.Files, first: &first, usual: first.Usage, together: true})
		}
	}
	return groups
}

// findMended takes up the tests that the change leaves alone, and that fail without it for their own reason.
func (p *Proof) findMended(ctx context.Context, g *group, before *trial.Code, result runner.Result) error {
	suspects := p.suspects(g, before, result)
	if _, err := p.repeat(ctx, before, suspects, old); err != nil {
		return err
	}
	if _, err := p.repeat(ctx, p.t.Now, suspects, now); err != nil {
		return err
	}
	p.admit(suspects)
	return nil
}

// suspects returns those that failed in a run of the old tree, and passed in the first of the new.
func (p *Proof) suspects(g *group, before *trial.Code, result runner.Result) (suspects []*subject) {
	for _, test := range result.Tests {
		if test.Status == runner.Failed && trial.Outcome(g.suite, *g.first, test.Name).Green() && !slices.Contains(names(p.subjects()), test.Name) && p.reached(g.suite) {
			suspects = append(suspects, &subject{group: g, name: test.Name, decl: g.suite.Locate(before.Layout, test), side: &side{code: before}})
		}
	}
	return suspects
}

// admit makes proven subjects of the suspects that have borne that out.
func (p *Proof) admit(suspects []*subject) {
	for _, s := range suspects {
		if s.cause = p.causeOf(s, s.old, s.side.code); s.old.Red() && s.now.Green() && s.cause.own() {
			s.status, s.decl, s.subjects = proven, s.suite.Locate(p.t.Layout, *s.first.Test(s.name)), append(s.subjects, s)
		}
	}
}
