package mutation

import (
	"context"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// completeRow finds a killed mutant's other killers, if a matrix is asked for.
// It runs each suite again without the tests that have failed, until the rest
// pass. So a crash hides nothing, and a sole killer is one without which the
// suites were seen to be green.
func (q *inquiry) completeRow(ctx context.Context) error {
	if !q.Matrix {
		return nil
	}
	first := q.kill
	defer func() { q.kill = first }()
	for _, i := range q.m.Suites {
		if err := q.census(ctx, q.suites[i]); err != nil {
			return err
		}
	}
	if len(q.others) > 0 && !slices.Contains(q.others, first.killer) { // it only stood by
		first.killer = q.others[0]
	}
	q.others = slices.DeleteFunc(q.others, func(t *test) bool { return t == first.killer })
	q.mu.Lock()
	defer q.mu.Unlock()
	q.clock++
	first.when = q.clock
	for _, t := range append(q.others, first.killer) {
		t.lastKill = q.clock
	}
	return nil
}

func (q *inquiry) census(ctx context.Context, s *suite) error {
	differs, led := map[*test]bool{}, false
	for _, l := range q.m.leads {
		led = led || l.suite == s
		for _, seen := range l.sightings {
			differs[seen.test] = true
			q.open = q.open || !seen.usable()
		}
	}
	if !s.frame.usable() {
		q.open = q.open || s.frame.standing() != unrelated
		return nil
	}
	sel := selection{suite: s, scope: whole, build: target.Switched, without: map[*test]bool{}}
	untraced := s.unmeasured.Load() || !q.m.Traced
	var special []*test // those that the shared build cannot speak for
	for _, t := range s.tests {
		if t.usable() && (t.plain.Load() || slices.Contains(t.sources, q.m.File) || t.needsPlainKill() && differs[t]) {
			special, sel.without[t] = append(special, t), true
		} else if t.slow && !differs[t] && !untraced && !q.m.Remembers && !q.Exact {
			sel.without[t] = true
			t.leftOut.Store(true)
		}
	}
	if untraced || !q.m.Switched {
		sel.build = target.Plain
	}
	if led || untraced {
		if err := q.winnow(ctx, sel); err != nil {
			return err
		}
	}
	_, err := q.singly(ctx, target.Plain, special)
	return err
}

// winnow takes the tests that fail out of a selection until it is green.
func (q *inquiry) winnow(ctx context.Context, sel selection) error {
	s := sel.suite
	for {
		left := slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return !sel.holds(t) || !t.ran && !s.unmeasured.Load() })
		if len(left) == 0 {
			return nil
		}
		o, failed, err := q.poll(ctx, sel)
		switch {
		case err != nil || o.Passed:
			return err
		case slices.Contains(failed, s.frame) && sel.build != target.Plain:
			q.add(s.frame) // it breaks before the first test or after the last, whichever are run
			return nil
		case slices.Contains(failed, s.frame) || o.Cut && len(o.Unfinished()) > 1 && slices.Equal(o.Culprits(), o.Unfinished()):
			// The run does not tell which test brought it down.
			if slices.Contains(failed, s.frame) {
				failed = left
			}
			found, err := q.singly(ctx, sel.build, failed)
			if err != nil {
				return err
			}
			if q.open = q.open || len(found) == 0; len(found) > 0 {
				failed = found
			}
		default:
			q.add(failed...)
		}
		if len(failed) == 0 { // the failure did not hold up
			failed = sel.culprits(o)
		}
		before := len(sel.without)
		sel.without = maps.Clone(sel.without)
		for _, t := range failed {
			sel.without[t] = true
		}
		if len(sel.without) == before {
			q.open = true
			return nil
		}
	}
}

// poll runs a selection to its end. Of the tests that failed it returns those
// that, if there is any doubt, pass with no mutant and then fail with it again.
func (q *inquiry) poll(ctx context.Context, sel selection) (first target.Outcome, failed []*test, err error) {
	if err := q.afford(sel); err != nil {
		return first, nil, err
	}
	request := sel.request(q.m.index, q.patient(sel))
	request.FailFast = false
	err = q.with(ctx, sel.suite, func(w *target.Worker) (err error) {
		if first, err = q.run(ctx, w, request); err != nil || first.Passed {
			return err
		}
		failed = sel.culprits(first)
		if first.End == proc.Exited && !q.m.Unsteady && !q.m.Stateful && !q.m.Remembers && !q.Exact && !sel.suite.wary.Load() &&
			!slices.ContainsFunc(failed, func(t *test) bool { return t.Unsteady || t.Stateful || t.needsOrder.Load() }) {
			return nil
		}
		control, err := q.run(ctx, w, sel.request(target.None, q.generous(sel)))
		if err != nil {
			return err
		}
		if first.End == proc.OutOfCPU || first.End == proc.Blocked {
			request.Limits = q.hasty(sel) // a hang is paid for once
		}
		again, err := q.run(ctx, w, request)
		all := len(failed)
		failed = slices.DeleteFunc(failed, func(t *test) bool {
			return again.Passed || again.End == proc.Exited && !slices.Contains(sel.culprits(again), t) || !control.Passed && slices.Contains(sel.culprits(control), t)
		})
		q.open = q.open || len(failed) < all
		return err
	})
	return first, failed, err
}

// singly tries tests one by one, and returns those that kill.
func (q *inquiry) singly(ctx context.Context, build target.Build, tests []*test) (found []*test, err error) {
	for _, t := range tests {
		if t.needsOrder.Load() {
			q.open = true
			continue
		}
		q.kill = nil
		if err := q.decide(ctx, only(build, t), patient); err != nil {
			return nil, err
		}
		if q.kill != nil {
			found = append(found, t)
		}
	}
	q.add(found...)
	return found, nil
}

func (q *inquiry) add(killers ...*test) {
	for _, t := range killers {
		if !slices.Contains(q.others, t) {
			q.others = append(q.others, t)
		}
	}
}

// finalVerdict adds a mutant's other killers, as far as they are still trusted.
func (c *campaign) finalVerdict(m *subject) mutant.Verdict {
	v := m.verdict
	if m.kill == nil || !c.Matrix {
		return v
	}
	v.KilledBy = slices.Clone(v.KilledBy)
	for _, t := range m.others {
		if t.usable() {
			v.KilledBy = append(v.KilledBy, t.fullName())
		}
	}
	slices.Sort(v.KilledBy)
	v.Sole = len(m.others) == 0 && !m.open && m.kill.killer != m.kill.killer.suite.frame
	return v
}

// matrixTests lists the tests that had their say.
func (c *campaign) matrixTests() []report.Test {
	if !c.Matrix {
		return nil
	}
	tests := []report.Test{}
	for _, s := range c.suites {
		for _, t := range s.tests {
			status := "passed"
			switch {
			case !s.surveyed || !t.ran && !s.unmeasured.Load():
				continue
			case t.standing() == barred || s.frame.standing() == barred:
				status = "skipped"
			case !t.usable():
				status = "flaky"
			case t.skipped:
				status = "skipped"
			}
			tests = append(tests, report.Test{Name: t.fullName(), Status: status, Package: s.Name, File: t.File, Line: t.Line})
		}
	}
	return tests
}
