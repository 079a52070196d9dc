package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// maxDenials is how often a suite is started again for the tests after one that was denied something.
const maxDenials = 8

// confined makes a run. If changed code is denied something that is not known to be forbidden to these tests, they
// first run unchanged on the same worker, and then get a second try. That shows the sandbox where they write.
func (e *Engine) confined(ctx context.Context, j job) (runner.Result, error) {
	if !j.buildOnly && e.isTooRisky(j) {
		e.NoteUnchecked("some tests of "+j.suite.Name, report.Risky.With(e.riskOf(j.code)))
		return runner.Result{End: proc.Denied, Denied: e.riskOf(j.code)}, nil
	}
	state := e.stateOf(j.suite)
	result, err := e.execute(ctx, j)
	if !j.code.Changed {
		for _, a := range result.Seen.Forbidden {
			state.forbidden.Store(a, true)
		}
	}
	if err != nil || result.End != proc.Denied || !proc.ReportsForbidden || state.needs(result.Seen.Forbidden) {
		return result, err
	}
	if _, done := state.rehearsed.LoadOrStore(fmt.Sprint(j.worker.Index, j.Selection), true); done {
		return result, nil
	}
	unchanged := j
	unchanged.code = e.usersOwn
	if _, err := e.confined(ctx, unchanged); err != nil {
		return result, err
	}
	return e.execute(ctx, j)
}

// isTooRisky reports whether a job has changed code that could do harm, on a system with no sandbox.
func (e *Engine) isTooRisky(j job) bool {
	return j.code.Changed && !j.Unconfined && e.riskOf(j.code) != ""
}

// needs reports whether the unchanged tests make one of some accesses too.
func (s *suiteState) needs(accesses []sandbox.Access) bool {
	return slices.ContainsFunc(accesses, func(a sandbox.Access) bool {
		_, known := s.forbidden.Load(a)
		return known
	})
}

// denialReason completes "the test has no result, because".
func (s *suiteState) denialReason(tried []sandbox.Access) report.Reason {
	if s.needs(tried) {
		return report.NeedsAccess.With(sandbox.ExplainNeeds(tried))
	}
	return report.Denied.With(sandbox.ExplainDenial(tried))
}

// settleDenials makes sure that no denial passes for a failure.
// A test that was denied something counts as skipped, and is listed.
func (e *Engine) settleDenials(s *lang.Suite, result *runner.Result) {
	denied := func(f runner.Failure) bool { return f.Kind == runner.Denied }
	for i := range result.Tests {
		test := &result.Tests[i]
		if at := slices.IndexFunc(test.Failures, denied); at >= 0 {
			reason := e.stateOf(s).denialReason(test.Failures[at].Tried)
			test.Status, test.Denied, test.Failures, test.Subtests = runner.Skipped, reason.Text, nil, nil
			e.NoteUnchecked(test.Name, reason)
		}
	}
	if at := slices.IndexFunc(result.Faults, denied); at >= 0 {
		reason := e.stateOf(s).denialReason(result.Faults[at].Tried)
		result.Denied, result.Faults = reason.Text, slices.DeleteFunc(result.Faults, denied)
		e.NoteUnchecked("some tests of "+s.Name, reason)
	}
}
