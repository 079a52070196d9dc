package prove

import (
	"context"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// compareWithOldTree runs the suites as they were, for a change whose own tests show no change in the old code.
// It adds the tests that the change turns green, and names those that no longer run.
func (p *Proof) compareWithOldTree(ctx context.Context) error {
	oldTree, err := p.engine.Code(p.branch.OldTree())
	if err != nil {
		return err
	}
	defer oldTree.Close()
	groups := p.wholeGroups()
	var mu sync.Mutex
	err = pool.Each(ctx, p.engine.Pool, groups, func(ctx context.Context, g *group) error {
		oldRun, err := p.engine.Run(ctx, oldTree, g.suite, p.wholeSuite(g.usual))
		if err != nil {
			return err
		}
		mu.Lock()
		p.dropped = append(p.dropped, droppedIn(g, oldRun)...)
		mu.Unlock()
		return p.findFixed(ctx, g, oldTree, oldRun)
	})
	if err == nil {
		p.groups = append(p.groups, filter(groups, func(g *group) bool { return len(g.tests) > 0 })...)
	}
	return err
}

// checkOldTests gives a refactoring no pass unless the tests that used to pass still run, and would pass as they were.
func (p *Proof) checkOldTests(ctx context.Context) error {
	p.keepWholeRuns()
	err := p.compareWithOldTree(ctx)
	if err == nil && len(p.branch.TestEdits()) > 0 {
		err = p.runOldTests(ctx, nil)
	}
	p.reportUnrun()
	return err
}

// keepWholeRuns makes baselines of the first runs that had every test of their suite.
func (p *Proof) keepWholeRuns() {
	for _, g := range p.groups {
		if g.whole && g.firstRun != nil && !g.firstRun.EndedEarly {
			p.engine.SetBaseline(g.suite, *g.firstRun)
		}
	}
}

// wholeGroups returns a group for each suite that has a baseline, and that has tests or had some.
func (p *Proof) wholeGroups() (groups []*group) {
	for _, s := range p.engine.Suites {
		hadTests := slices.ContainsFunc(p.branch.Old.In(s.Dir), p.branch.Old.IsTest)
		if first, known := p.engine.Baseline(s); known && (len(first.Tests) > 0 || hadTests) {
			groups = append(groups, &group{suite: s, files: s.Files, firstRun: &first, usual: first.Usage, needsOthers: true})
		}
	}
	return groups
}

// findFixed adds the tests that the change leaves alone, and that fail without it for their own reason.
func (p *Proof) findFixed(ctx context.Context, g *group, oldTree *engine.Code, oldRun runner.Result) error {
	candidates := p.fixCandidates(g, oldTree, oldRun)
	p.lookForChance(oldTree.Layout, candidates)
	if _, err := p.repeat(ctx, oldTree, candidates, onOld); err != nil {
		return err
	}
	if _, err := p.repeat(ctx, p.engine.Current, candidates, onNew); err != nil {
		return err
	}
	p.addFixed(candidates)
	return nil
}

// fixCandidates returns the tests that failed in a run of the old tree, and passed in the first of the new.
func (p *Proof) fixCandidates(g *group, oldTree *engine.Code, oldRun runner.Result) (candidates []*testCase) {
	known := names(p.tests())
	for _, test := range oldRun.Tests {
		turnedGreen := test.Status == runner.Failed && engine.Outcome(g.suite, *g.firstRun, test.Name).Green()
		// An embedded test that the change edits is another test on each side.
		if turnedGreen && !slices.Contains(known, test.Name) && !p.editsEmbedded(g.suite, test.Name) && p.reaches(g.suite) {
			decl := g.suite.Locate(oldTree.Layout, test)
			candidates = append(candidates, &testCase{group: g, name: test.Name, decl: decl, ranOn: &oldCode{code: oldTree}})
		}
	}
	return candidates
}

// addFixed adds, as proven, the candidates whose further runs have confirmed that.
func (p *Proof) addFixed(candidates []*testCase) {
	for _, t := range candidates {
		t.cause = t.causeOnOld()
		if t.onOld.Red() && t.onNew.Green() && t.cause.own() {
			t.status = proven
			t.decl = t.suite.Locate(p.engine.Layout, *t.firstRun.Test(t.name))
			t.group.tests = append(t.group.tests, t)
		}
	}
}
