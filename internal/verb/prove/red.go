package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
)

// red judges tests that are written before their code: each must fail now, for its own reason.
func (r *run) red(ctx context.Context) error {
	r.dropUnrun()
	for _, s := range r.subjects() {
		r.judgeRed(s)
	}
	r.findings()
	if len(r.with(red)) == 0 {
		return nil
	}
	able, err := probe.TurnedGreen(ctx, r.t)
	for _, s := range r.with(red) {
		if !slices.Contains(able, s.name) {
			r.t.Note(s.name, report.NeverGreen)
		}
	}
	return err
}

func (r *run) judgeRed(s *subject) {
	if s.now.Reds > 0 {
		s.cause = r.causeOf(s, s.now, r.t.Current)
	}
	// With no code that passes, there is no run to tell a slip in the test from a fault that it means.
	switch c := &s.cause; {
	case c.Kind != runner.Crash:
	case c.reason == checked && len(c.Stack) > 0 && !emptiness.MatchString(c.Message) && s.suite.Selects() && !throws(r.t.Layout.Source(c.at.File), c.at.Line):
		c.reason = slipped
	case c.reason == inFake && throwsAlways(r.t.Layout.Source(c.at.File), c.at.Line):
		c.reason = crashed
	}
	switch {
	case s.now.Mixed():
		s.status = flaky
	case s.now.Green() && s.guard != "":
		s.status = guard
	case s.now.Green():
		s.status = neverRed
	case s.guard != "":
		s.status = notGreen
	case s.cause.own():
		s.status = red
	default:
		s.status = wrongReason
	}
}
