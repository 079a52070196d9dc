package prove

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// slowSuite is how long the tests that the change leaves alone may take, without --exact.
const slowSuite = 15 * time.Second

var slowReason = report.SlowSuite.With(slowSuite)

// runOnNew finds the tests to prove, and runs them on the new code.
func (p *Proof) runOnNew(ctx context.Context) error {
	touched := p.branch.TestFiles()
	for _, file := range touched {
		if !slices.ContainsFunc(p.engine.Suites, func(s *lang.Suite) bool { return slices.Contains(s.Files, file) }) {
			p.engine.NoteUncheckedFile(file, engine.NoRunner)
			p.problem("The tests in %s did not run: %s.", file, engine.NoRunner.Text)
		}
	}
	p.engine.Observer.Stage("running the tests on the new code")
	err := p.findTests(ctx, touched, false)
	if err == nil && p.Pattern != nil && len(p.tests()) == 0 {
		err = p.findTests(ctx, nil, true)
	} else if files := p.filesUsingChangedHelpers(); err == nil && len(p.tests()) == 0 && len(files) > 0 {
		p.byRuns = true
		err = p.findTests(ctx, files, false)
	}
	if err != nil {
		return err
	}
	return pool.Each(ctx, p.engine.Pool, p.groups, p.repeatOnNew)
}

// filesUsingChangedHelpers returns the test files to which changed scaffolding could have added tests out of sight, as
// a shared helper or a table does. There are none for a runner whose tests are all declared.
func (p *Proof) filesUsingChangedHelpers() (files []string) {
	for _, s := range p.engine.Suites {
		serves := func(c workspace.Change) bool {
			sees := func(file string) bool { return slices.Contains(p.engine.Layout.Sees(file), c.New) }
			return c.New != "" && p.branch.RoleOf(c) == layout.Scaffolding && layout.Within(s.Dir, c.New) &&
				p.engine.Reaches(s, c.New) && (lang.Of(c.New) == nil || slices.ContainsFunc(s.Files, sees))
		}
		if s.Selects() && !s.Traits().StaticTests && p.branch.HasCode() && slices.ContainsFunc(p.branch.Changes, serves) {
			files = append(files, s.Files...)
		}
	}
	return files
}

// findTests makes the groups and their first runs. With all set, it takes tests that the change leaves alone too.
func (p *Proof) findTests(ctx context.Context, touched []string, all bool) error {
	if err := p.makeGroups(touched, all); err != nil {
		return err
	}
	err := p.engine.CheckUsesCopy(p.branch.CodeFiles(), func() error {
		return pool.Each(ctx, p.engine.Pool, p.groups, func(ctx context.Context, g *group) error {
			var meanwhile errgroup.Group
			if !p.Red && g.suite.Compiled() {
				meanwhile.Go(func() error { return p.buildOld(ctx, g) })
			}
			return errors.Join(p.runFirst(ctx, g), meanwhile.Wait())
		})
	})
	for _, g := range p.groups {
		if err == nil {
			err = p.addAfterFirstRun(ctx, g)
		}
	}
	return err
}

// runFirst makes a group's first run. It may be left out for being slow only if the tests are known without it.
func (p *Proof) runFirst(ctx context.Context, g *group) (err error) {
	var result runner.Result
	_, hasBaseline := p.engine.Baseline(g.suite)
	switch {
	case g.suite.Traits().StaticTests:
		g.firstRun, err = p.runIfQuick(ctx, g.suite)
		return err
	case hasBaseline || g.whole:
		result, err = p.engine.RunBaseline(ctx, g.suite)
	default:
		scenario := p.wholeSuite(proc.Usage{})
		if g.suite.Selects() {
			scenario.Files = g.files
		}
		result, err = p.engine.Run(ctx, p.engine.Current, g.suite, scenario)
	}
	g.firstRun = &result
	return err
}

// runIfQuick returns a run of a whole suite on the new code. If that is too slow, it says so and returns nil.
func (p *Proof) runIfQuick(ctx context.Context, s *lang.Suite) (_ *runner.Result, err error) {
	result, hasBaseline := p.engine.Baseline(s)
	slow := !p.Exact && max(result.Usage.CPU, result.Usage.Wall) > slowSuite
	if !hasBaseline {
		scenario := p.wholeSuite(proc.Usage{})
		if !p.Exact {
			scenario.Limits.CPU, scenario.Limits.Idle = slowSuite, slowSuite
		}
		result, err = p.engine.Once(ctx, p.engine.Current, s, scenario)
	}
	if slow || result.End != proc.Exited {
		p.engine.NoteUnchecked("the other tests of "+s.Name, slowReason)
		return nil, err
	}
	return &result, err
}

// noteFaults lists the faults of first runs that no finding will show. They may have kept tests from running.
func (p *Proof) noteFaults() {
	fails := func(t *testCase) bool { return t.status == notGreen || t.status == flaky }
	for _, g := range p.groups {
		if g.firstRun != nil && !slices.ContainsFunc(g.tests, fails) {
			p.noteFault(g.suite, *g.firstRun)
		}
	}
}

func (p *Proof) noteFault(s *lang.Suite, r runner.Result) {
	if len(r.Faults) > 0 {
		p.engine.NoteUnchecked("some tests of "+s.Name, report.FailToRun.With(report.Gist(r.Faults[0].Message)))
	}
}

// repeatOnNew runs a group's tests by themselves, and again among the suite's others if the first run disagrees.
func (p *Proof) repeatOnNew(ctx context.Context, g *group) error {
	if err := p.verifySubtests(ctx, g); err != nil {
		return err
	}
	g.countFirstRun()
	apart, err := p.repeat(ctx, p.engine.Current, g.tests, onNew)
	g.setUsual(apart.Usage)
	if err != nil || !slices.ContainsFunc(g.tests, (*testCase).differsInFirstRun) {
		return err
	}
	// Either the order matters, or it was chance.
	passedApart := g.restartAmongOthers()
	_, err = p.repeat(ctx, p.engine.Current, g.tests, onNew)
	g.resolveOrder(passedApart)
	return err
}

// verifySubtests keeps a test narrowed to the subtests that are named like its changed data, if it has them all.
func (p *Proof) verifySubtests(ctx context.Context, g *group) error {
	narrowed := filter(g.tests, func(t *testCase) bool { return g.narrowed[t.name] != nil })
	if len(narrowed) == 0 {
		return nil
	}
	run := g.firstRun
	if run == nil {
		result, err := p.engine.Run(ctx, p.engine.Current, g.suite, p.scenario(g, narrowed))
		if err != nil {
			return err
		}
		run = &result
	}
	for _, t := range narrowed {
		test := run.Test(t.name)
		ran := func(subtest string) bool { return test.Subtests[subtest] != runner.Unfinished }
		if test == nil || !every(g.narrowed[t.name], ran) {
			delete(g.narrowed, t.name)
		}
	}
	return nil
}

// inFirstRun returns a test's outcome in its group's first run. One that a cut run did not get to has none.
func (t *testCase) inFirstRun() (outcome engine.Tally) {
	if t.firstRun != nil && (t.firstRun.Test(t.name) != nil || !t.firstRun.EndedEarly) {
		outcome.Add(t.suite, *t.firstRun, t.name)
	}
	return outcome
}

func (t *testCase) differsInFirstRun() bool {
	return t.onNew.Green() && t.inFirstRun().Reds > 0 || t.onNew.Red() && t.inFirstRun().Green()
}

// countFirstRun counts the first run as one of the tests' runs, if those would be the same.
func (g *group) countFirstRun() {
	hadNoOthers := g.firstRun != nil && len(g.firstRun.Tests) <= len(g.tests) && len(g.narrowed) == 0
	if hadNoOthers || !g.suite.Selects() {
		for _, t := range g.tests {
			t.onNew = t.inFirstRun()
		}
	}
}

// setUsual sets what the limits of later runs go by, given what a run of only the group's tests has used.
// That says too little where the tests are loaded at each start.
func (g *group) setUsual(apart proc.Usage) {
	g.usual = apart
	if g.firstRun != nil && (apart.Wall == 0 || !g.suite.Compiled()) {
		g.usual = g.firstRun.Usage
	}
}

// restartAmongOthers has the tests counted again, in runs of their whole files.
// For those that the first run disagrees on, it returns whether they passed apart.
func (g *group) restartAmongOthers() (passedApart map[*testCase]bool) {
	g.needsOthers, g.usual = true, g.firstRun.Usage
	passedApart = map[*testCase]bool{}
	for _, t := range g.tests {
		if t.differsInFirstRun() {
			passedApart[t] = t.onNew.Green()
		}
		t.onNew = t.inFirstRun()
	}
	return passedApart
}

// resolveOrder keeps the tests among the others only if one needs that, and marks those that fail only there.
func (g *group) resolveOrder(passedApart map[*testCase]bool) {
	g.needsOthers = false
	for t, passed := range passedApart {
		if passed && t.onNew.Red() {
			t.orderNote = " It passes without the other tests; plumbline flake finds the one that upsets it."
		} else if !passed && t.onNew.Green() {
			g.needsOthers = true
		}
	}
}
