package prove

import (
	"context"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// The statuses of a test. Those from neverRed on are kinds of finding too.
const (
	proven      = "proven"
	red         = "red"
	guard       = "guard"
	neverRed    = "never-red"
	wrongReason = "wrong-reason"
	notGreen    = "not-green"
	flaky       = "flaky"
)

// Other kinds of finding.
const (
	unpinned      = "unpinned-hunk"
	sharedFailure = "shared-failure"
	testDropped   = "test-dropped"
)

// assignStatuses runs the tests on the old code, and gives each its status.
func (p *Proof) assignStatuses(ctx context.Context) error {
	p.engine.Observer.Stage("running the tests on the old code")
	if err := pool.Each(ctx, p.engine.Pool, p.groups, p.runOnOld); err != nil {
		return err
	}
	p.dropUnrun()
	for _, t := range p.tests() {
		if t.onNew.Reds == 0 {
			t.denied = t.onOld.Denied
		}
	}
	p.dropDenied()
	p.dropBroken()
	err := pool.Each(ctx, p.engine.Pool, p.groups, func(ctx context.Context, g *group) error {
		for _, t := range g.tests {
			if err := p.assignStatus(ctx, t); err != nil {
				return err
			}
		}
		return p.judgeSubtests(ctx, g)
	})
	p.keepTests(func(t *testCase) bool {
		// Where a file has no outline, only a red shows that the change has touched one of its old tests.
		maybeUntouched := t.touch.Level == branch.TouchedUp && (t.decl == nil || t.decl.Parent == nil)
		return t.status != "" && !(t.status == neverRed && maybeUntouched)
	})
	return err
}

// dropBroken takes out the tests that are red only for a fault of their command which the base has too,
// or that may be red because their command is only guessed.
func (p *Proof) dropBroken() {
	for _, g := range p.groups {
		faulted := filter(g.tests, func(t *testCase) bool { return t.onNew.Red() && t.onNew.Faulted })
		if g.brokenBefore && len(faulted) > 0 {
			g.tests = except(g.tests, faulted)
			p.giveUp("The tests of %s do not run, with the change or without it; fix that first:\n%s",
				g.suite.Name, report.Gist(faulted[0].onNew.Failures[0].Message))
		}
		// If a test was green before, the guess is good enough for it.
		reds := filter(g.tests, func(t *testCase) bool { return t.onNew.Red() && !t.onOld.Green() })
		isOld := func(t *testCase) bool { return t.unrelated }
		if g.suite.Guessed && len(reds) > 0 && (slices.ContainsFunc(reds, isOld) || !g.sawPass()) {
			g.tests = except(g.tests, reds)
			p.giveUp("The tests of %s fail as Plumbline starts them, and it could not work out all of the project's own "+
				"command. Put its options in the runner's config, or %s:\n%s",
				g.suite.Name, lang.AddSuite, report.Gist(reds[0].onNew.Failures[0].Message))
		}
	}
}

func (g *group) sawPass() bool {
	passed := func(t runner.Test) bool { return t.Status == runner.Passed }
	return g.firstRun != nil && slices.ContainsFunc(g.firstRun.Tests, passed)
}

// dropUnrun takes out the tests that the runner skipped or never collected. They get no verdict.
func (p *Proof) dropUnrun() {
	for _, t := range p.tests() {
		switch {
		case t.onNew.Runs > 0:
		case t.onNew.Skipped:
			mustFail := slices.ContainsFunc(t.onNew.Results, func(r *runner.Test) bool { return r.MustFail })
			if t.touch.Level == branch.Added && !mustFail {
				p.problem("%s is new, but was skipped, so it proves nothing here. %s", t.short(), report.Gist(t.onNew.Reason))
			}
			p.engine.NoteUnchecked(t.name, report.Skipped)
		case !t.suite.Conventions().IsExample(t.short()):
			p.engine.NoteUnchecked(t.name, report.NotCollected)
		}
	}
	p.keepTests(func(t *testCase) bool { return t.onNew.Runs > 0 })
}

func (p *Proof) keepTests(wanted func(*testCase) bool) {
	for _, g := range p.groups {
		g.tests = filter(g.tests, wanted)
	}
}

// dropDenied takes out the tests that the sandbox has kept from a verdict.
// If one of them is needed for the proof, the change has no verdict either.
func (p *Proof) dropDenied() {
	isDenied := func(t *testCase) bool { return t.denied != "" && t.failsIf == "" }
	byReason := map[string][]string{}
	for _, t := range filter(p.tests(), isDenied) {
		if p.Refactor || p.mustBeRed(t) && !t.unrelated {
			byReason[t.denied] = append(byReason[t.denied], t.short())
		}
	}
	p.keepTests(func(t *testCase) bool { return !isDenied(t) })
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		p.giveUp("No proof for %s: %s.", report.List(byReason[reason]), reason)
	}
}

// mustBeRed reports whether a test ought to fail on the old code: it has a new check or case, or the user named it.
func (p *Proof) mustBeRed(t *testCase) bool {
	named := t.touch.Level == branch.Untouched && !p.Refactor
	return (t.touch.Level >= branch.Altered || named) && (p.Red || p.branch.HasCode())
}

func (p *Proof) assignStatus(ctx context.Context, t *testCase) error {
	brokenByChange := t.onNew.Red() && t.onOld.Green() && t.orderNote == ""
	switch {
	case t.unrelated && !brokenByChange:
		p.engine.NoteUnchecked(t.name, report.OtherTestRed)
	case t.onNew.Mixed():
		t.status, t.cause = flaky, bestCause(p.engine.Layout, t.decl, t.onNew)
	case t.onNew.Red():
		t.status, t.cause = notGreen, bestCause(p.engine.Layout, t.decl, t.onNew)
	case t.embedded != nil && (t.onOld.Runs == 0 || t.onOld.Reds > 0 && !t.causeOnOld().own()):
		p.engine.NoteUnchecked(t.name, report.NotGrafted)
	case t.onOld.Mixed():
		t.status, t.cause = flaky, t.causeOnOld()
	case t.onOld.Reds > 0:
		return p.assignOldRedStatus(ctx, t)
	case t.guard != "" || p.Refactor && t.onOld.Runs > 0:
		t.status = guard
	default:
		if t.status = neverRed; len(t.onOld.Retried) > 0 {
			t.orderNote = " It fails there at first, but the runner tries it again."
		}
	}
	return nil
}

// assignOldRedStatus is for a test that always passes on the new code, and always fails on the old.
func (p *Proof) assignOldRedStatus(ctx context.Context, t *testCase) error {
	t.cause = t.causeOnOld()
	if meant, err := p.fakeThrowsOnPurpose(ctx, t); err != nil {
		return err
	} else if meant {
		t.cause.reason = codeCrash
	}
	switch {
	case p.onlyCrashesOnStub(t):
		t.status, t.cause = neverRed, cause{}
	case !t.cause.own(), p.Refactor && p.usesStubs(t), t.ranOnReplacedCode():
		t.status = wrongReason
	case p.Refactor:
		t.status = red
	default:
		t.status = proven
	}
	return nil
}

// fakeThrowsOnPurpose reports whether a test is red because a fake throws for the code under test to handle.
// That is so if the fake also throws on the new code, where the test passes.
func (p *Proof) fakeThrowsOnPurpose(ctx context.Context, t *testCase) (bool, error) {
	if t.cause.reason != inFake || t.cause.Kind != runner.Crash {
		return false, nil
	}
	if t.parent != nil && t.parent.cause.at == t.cause.at {
		return t.parent.cause.own(), nil
	}
	aborting := lang.AbortAtThrow(p.engine.Layout.Source(t.cause.at.File), t.cause.at.Line)
	if aborting == nil {
		return false, nil
	}
	result, tree, err := p.runVariant(ctx, aborting, []*testCase{t})
	outcome := t.outcome(result)
	return err == nil && outcome.Red() && bestCause(tree, t.decl, outcome).reason != loadFailure, err
}

// runVariant runs some of a group's tests once, on a variant of the new code. It also returns the variant's layout.
func (p *Proof) runVariant(
	ctx context.Context, v layout.Variant, tests []*testCase,
) (runner.Result, *layout.Layout, error) {
	code, err := p.engine.Code(v)
	if err != nil {
		return runner.Result{}, nil, err
	}
	defer code.Close()
	g := tests[0].group
	result, err := p.engine.Run(ctx, code, g.suite, p.scenario(g, tests))
	return result, code.Layout, err
}
