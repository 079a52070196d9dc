package prove

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	// maxRepairs bounds the attempts to make a variant build, by more stubs or by reverting more hunks.
	maxRepairs = 12
	// aloneTime is what may be spent on running reds again by themselves, without --exact.
	aloneTime = 10 * time.Second
)

// An oldCode is the old production code under today's tests.
type oldCode struct {
	code  *engine.Code
	stubs *stub.Set // nil if it has none
}

func (p *Proof) newStubs(s *lang.Suite, v layout.Variant) *stub.Set {
	return s.NewStubs(v, p.branch.New, p.branch.Old)
}

// runOnOld runs on the old code a group's tests that pass on the new, if only sometimes.
func (p *Proof) runOnOld(ctx context.Context, g *group) error {
	tests := filter(g.tests, func(t *testCase) bool { return t.onNew.Reds < t.onNew.Runs || t.unrelated })
	if len(tests) == 0 {
		return nil
	}
	p.lookForChance(p.oldPlain.code.Layout, tests)
	if g.suite.Compiled() {
		return p.repeatOnOld(ctx, g.old, tests)
	}
	// With no compiler to ask, a test gets stubs if it names something new, or if it fails for want of a name.
	stubs := p.newStubs(g.suite, p.oldRenamed)
	code, err := p.engine.Code(p.branch.WithEmbedded(stubs.Render()))
	if err != nil {
		return err
	}
	stubbed := &oldCode{code, stubs}
	naming := filter(tests, func(t *testCase) bool {
		return len(p.stubsNamedBy(t, stubs)) > 0 || !t.isIn(p.oldPlain.code.Layout)
	})
	others := except(tests, naming)
	if err := p.repeatOnOld(ctx, stubbed, naming); err != nil {
		return err
	}
	if err := p.repeatOnOld(ctx, p.oldPlain, append(filter(naming, p.lacksName), others...)); err != nil {
		return err
	}
	// If some cannot do without stubs either, it is their failure with the stubs that is to be reported.
	return p.repeatOnOld(ctx, stubbed, filter(tests, p.lacksName))
}

// lacksName reports whether a test is red on the old code for want of a name that it uses itself.
func (p *Proof) lacksName(t *testCase) bool {
	if t.onOld.Reds == 0 {
		return false
	}
	f := t.onOld.Failures[0]
	return f.Phase == runner.Import || f.Kind == runner.Missing && t.causeOnOld().reason != codeCrash
}

// buildOld builds a compiled suite on the old code: as it was if it can, else with stubs.
func (p *Proof) buildOld(ctx context.Context, g *group) error {
	g.old = p.oldPlain
	faults, err := p.engine.Build(ctx, p.oldPlain.code, g.suite)
	if err != nil || len(faults) == 0 {
		return err
	}
	stubs := p.newStubs(g.suite, p.oldRenamed)
	if !p.branch.MayBeRenamed(faults) { // so the next build would only show the same errors
		stubs.Render()
		stubs.Repair(faults)
	}
	code, faults, err := p.buildWithStubs(ctx, stubs, g.suite)
	if len(faults) == 0 {
		g.old = &oldCode{code, stubs}
	}
	return err
}

// buildWithStubs adds stubs until a suite builds. It returns the last faults if it never does.
func (p *Proof) buildWithStubs(
	ctx context.Context, stubs *stub.Set, s *lang.Suite,
) (code *engine.Code, faults []runner.Failure, err error) {
	for range maxRepairs {
		if code, err = p.engine.Code(stubs.Render()); err != nil {
			return nil, nil, err
		}
		if faults, err = p.engine.Build(ctx, code, s); err != nil || len(faults) == 0 || !stubs.Repair(faults) {
			break
		}
	}
	return code, faults, err
}

// repeatOnOld counts some tests' runs on a version of the old code, from zero.
func (p *Proof) repeatOnOld(ctx context.Context, old *oldCode, tests []*testCase) error {
	for _, t := range tests {
		t.ranOn, t.onOld = old, engine.Tally{}
	}
	tests = filter(tests, func(t *testCase) bool { return t.isIn(old.code.Layout) })
	first, err := p.repeat(ctx, old.code, tests, onOld)
	if err != nil {
		return err
	}
	return p.retryAlone(ctx, filter(tests, func(t *testCase) bool { return p.followsFailure(t, first) }), aloneTime)
}

// followsFailure reports whether a test may be red on the old code only for what an earlier failure has left behind.
func (p *Proof) followsFailure(t *testCase, run runner.Result) bool {
	failsItself := t.onOld.Red() && !t.onOld.Faulted && t.onOld.Failures[0].Kind != runner.Hang
	if !failsItself || t.needsOthers || !t.suite.Selects() {
		return false
	}
	at := slices.IndexFunc(run.Tests, func(test runner.Test) bool { return test.Name == t.name })
	return at >= 0 && slices.ContainsFunc(run.Tests[:at], func(earlier runner.Test) bool {
		sameFile := t.suite.FileOf(earlier.Name) == t.suite.FileOf(t.name)
		return earlier.Status == runner.Failed && sameFile && t.suite.Locate(p.engine.Layout, earlier) != t.decl
	})
}

// retryAlone runs each of those by itself. Without --exact it stops once that has taken some time.
func (p *Proof) retryAlone(ctx context.Context, tests []*testCase, left time.Duration) error {
	for i, t := range tests {
		if left < 0 && !p.Exact {
			rest := report.Count(len(tests)-i, "red test")
			p.engine.NoteUnchecked("whether "+rest+" of "+t.suite.Name+" fail by themselves too", report.SlowAlone)
			break
		}
		result, err := p.engine.Run(ctx, t.ranOn.code, t.suite, p.scenario(t.group, []*testCase{t}))
		if err != nil {
			return err
		}
		left -= result.Usage.Wall
		if !t.outcome(result).Green() {
			continue
		}
		amongOthers := t.onOld
		t.onOld, t.orderNote = engine.Tally{}, " It fails there only after another test has failed."
		if _, err := p.repeat(ctx, t.ranOn.code, []*testCase{t}, onOld); err != nil {
			return err
		}
		if !t.onOld.Green() { // it is flaky, so all of its runs count
			t.onOld.Runs += amongOthers.Runs + 1
			t.onOld.Reds += amongOthers.Reds
		}
	}
	return nil
}
