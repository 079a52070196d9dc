package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// maxDenials is how often a suite is started again for the tests after one that was denied something.
const maxDenials = 8

// Policy returns the sandbox's for one run of a suite on a worker. It is nil if runs are not confined here.
func (t *Engine) Policy(w *target.Worker, s *Suite, changed bool) *sandbox.Policy {
	return t.Pool.Policy(w, changed, t.Fixtures.PerWorker(s.fixture))
}

// confined makes a run. If changed code is denied something that is not known to be forbidden to these tests, they
// first run unchanged on the same worker, and then get a second try. That shows the sandbox where they write.
func (t *Engine) confined(ctx context.Context, j job, r Scenario) (runner.Result, error) {
	s := j.suite
	if j.code != t.Current && !r.Unconfined && !r.buildOnly && j.code.risk() != "" {
		t.Note("some tests of "+s.Name, j.code.risk())
		return runner.Result{End: proc.Denied, Denied: j.code.risk()}, nil
	}
	result, err := t.on(ctx, j, r)
	if j.code == t.Current {
		s.noteNeeds(result.Seen.Forbidden)
	}
	if err != nil || result.End != proc.Denied || !proc.TellsForbidden || s.needs(result.Seen.Forbidden) {
		return result, err
	}
	if _, done := s.rehearsed.LoadOrStore(fmt.Sprint(j.worker.Index, r.Selection), true); done {
		return result, nil
	}
	unchanged := j
	unchanged.code = t.Current
	if _, err := t.confined(ctx, unchanged, r); err != nil {
		return result, err
	}
	return t.on(ctx, j, r)
}

func (s *Suite) noteNeeds(accesses []sandbox.Access) {
	for _, a := range accesses {
		s.forbidden.Store(a, true)
	}
}

// needs reports whether the unchanged tests make one of some accesses too.
func (s *Suite) needs(accesses []sandbox.Access) bool {
	return slices.ContainsFunc(accesses, func(a sandbox.Access) bool {
		_, known := s.forbidden.Load(a)
		return known
	})
}

// denialReason completes "the test has no result, because".
func (s *Suite) denialReason(tried []sandbox.Access) string {
	if s.needs(tried) {
		return sandbox.Barred(tried)
	}
	return "it was stopped, since with the changed code " + sandbox.Stopped(tried)
}

// settleDenials makes sure that no denial passes for a failure. A test that was denied something counts as skipped, and is listed.
func (t *Engine) settleDenials(s *Suite, result *runner.Result) {
	denied := func(f runner.Failure) bool { return f.Kind == runner.Denied }
	for i := range result.Tests {
		test := &result.Tests[i]
		if at := slices.IndexFunc(test.Failures, denied); at >= 0 {
			test.Status, test.Denied, test.Failures, test.Rows = runner.Skipped, s.denialReason(test.Failures[at].Tried), nil, nil
			t.Note(test.Name, test.Denied)
		}
	}
	if at := slices.IndexFunc(result.Faults, denied); at >= 0 {
		result.Denied, result.Faults = s.denialReason(result.Faults[at].Tried), slices.DeleteFunc(result.Faults, denied)
		t.Note("some tests of "+s.Name, result.Denied)
	}
}
