package prove

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
)

// proveRed is for tests that are written before their code: each must fail now, for its own reason.
func (p *Proof) proveRed(ctx context.Context) error {
	p.dropUnrun()
	for _, t := range p.tests() {
		p.assignRedStatus(t)
	}
	for _, g := range p.groups {
		if err := p.judgeSubtests(ctx, g); err != nil {
			return err
		}
	}
	p.reportFindings()
	if !p.has(red) {
		return nil
	}
	canPass, err := probe.TurnedGreen(ctx, p.engine)
	for _, name := range except(names(p.withStatus(red)), canPass) {
		p.engine.NoteUnchecked(name, report.NeverGreen)
	}
	return err
}

func (p *Proof) assignRedStatus(t *testCase) {
	if t.onNew.Reds > 0 {
		t.cause = bestCause(p.engine.Layout, t.decl, t.onNew)
	}
	if t.cause.Kind == runner.Crash {
		t.cause.reason = p.crashReason(t)
	}
	switch {
	case t.onNew.Mixed():
		t.status = flaky
	case t.onNew.Green() && t.guard != "":
		t.status = guard
	case t.onNew.Green():
		t.status = neverRed
	case t.guard != "":
		t.status = notGreen
	case t.cause.own():
		t.status = red
	default:
		t.status = wrongReason
	}
}

// crashReason tells a mistake in the test code from a crash that it means to cause. With no code that passes, no run
// can show that, so it goes by the line and the message.
func (p *Proof) crashReason(t *testCase) reason {
	c := t.cause
	file := p.engine.Layout.Source(c.at.File)
	_, throws := lang.ThrowOn(file, c.at.Line)
	switch {
	case c.reason == ownCheck && len(c.Stack) > 0 && t.suite.Selects() && !throws && !lang.IsEmptyResult(c.Failure):
		return testCrash
	case c.reason == inFake && lang.ThrowsAlways(file, c.at.Line):
		return codeCrash
	}
	return c.reason
}
