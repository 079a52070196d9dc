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

// findAllKillers finds a killed mutant's other killers, if a matrix is asked for.
// It runs each suite again without the tests that have failed, until the rest
// pass. So a crash hides nothing, and a sole killer is one without which the
// suites were seen to be green.
func (mc *mutantCheck) findAllKillers(ctx context.Context) error {
	if !mc.Matrix {
		return nil
	}
	first := mc.kill
	defer func() { mc.kill = first }()
	for _, i := range mc.m.Suites {
		if err := mc.findKillersIn(ctx, mc.suites[i]); err != nil {
			return err
		}
	}
	if len(mc.others) > 0 && !slices.Contains(mc.others, first.killer) { // it only stood by
		first.killer = mc.others[0]
	}
	mc.others = slices.DeleteFunc(mc.others, func(t *test) bool { return t == first.killer })
	mc.mu.Lock()
	defer mc.mu.Unlock()
	mc.clock++
	first.when = mc.clock
	for _, t := range append(mc.others, first.killer) {
		t.lastKill = mc.clock
	}
	return nil
}

func (mc *mutantCheck) findKillersIn(ctx context.Context, s *suite) error {
	differs, led := map[*test]bool{}, false
	for _, l := range mc.m.diffs {
		led = led || l.suite == s
		for _, seen := range l.tests {
			differs[seen.test] = true
			mc.incomplete = mc.incomplete || !seen.usable()
		}
	}
	if !s.harness.usable() {
		mc.incomplete = mc.incomplete || s.harness.trust() != unrelated
		return nil
	}
	sel := selection{suite: s, scope: whole, build: target.Switched, without: map[*test]bool{}}
	untraced := s.untraced.Load() || !mc.m.Traced
	var special []*test // those that the shared build cannot speak for
	for _, t := range s.tests {
		needsPlain := t.failsSwitched.Load() || slices.Contains(t.sources, mc.m.File) || t.needsPlainKill() && differs[t]
		if t.usable() && needsPlain {
			special, sel.without[t] = append(special, t), true
		} else if t.slow && !differs[t] && !untraced && !mc.m.Remembers && !mc.Exact {
			sel.without[t] = true
			t.leftOut.Store(true)
		}
	}
	if untraced || !mc.m.Switched {
		sel.build = target.Plain
	}
	if led || untraced {
		if err := mc.removeKillers(ctx, sel); err != nil {
			return err
		}
	}
	_, err := mc.tryOneByOne(ctx, target.Plain, special)
	return err
}

// removeKillers takes the tests that fail out of a selection until it is green.
func (mc *mutantCheck) removeKillers(ctx context.Context, sel selection) error {
	s := sel.suite
	for hangs := 0; ; {
		left := filter(s.tests, func(t *test) bool { return sel.holds(t) && (t.ran || s.untraced.Load()) })
		if len(left) == 0 {
			return nil
		}
		o, failed, err := mc.runToEnd(ctx, sel)
		switch {
		case err != nil || o.Passed:
			return err
		case mc.Rough && o.End != proc.Exited:
			if hangs++; hangs == maxPossibleHangs {
				mc.incomplete = true
				return nil
			}
		case mc.Rough && !o.EndedEarly && !slices.Contains(failed, s.harness):
			mc.add(failed...)
			return nil
		case slices.Contains(failed, s.harness) && sel.build != target.Plain:
			mc.add(s.harness) // it breaks before the first test or after the last, whichever are run
			return nil
		case slices.Contains(failed, s.harness) ||
			o.EndedEarly && len(o.Unfinished()) > 1 && slices.Equal(o.Culprits(), o.Unfinished()):
			// The run does not tell which test brought it down.
			if slices.Contains(failed, s.harness) {
				failed = left
			}
			found, err := mc.tryOneByOne(ctx, sel.build, failed)
			if err != nil {
				return err
			}
			if mc.incomplete = mc.incomplete || len(found) == 0; len(found) > 0 {
				failed = found
			}
		default:
			mc.add(failed...)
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
			mc.incomplete = true
			return nil
		}
	}
}

// runToEnd runs a selection to its end. Of the tests that failed it returns those
// that, if there is any doubt, pass with no mutant and then fail with it again.
func (mc *mutantCheck) runToEnd(ctx context.Context, sel selection) (first target.Outcome, failed []*test, err error) {
	if err := mc.checkBudget(sel); err != nil {
		return first, nil, err
	}
	request := sel.request(mc.m.index, mc.fullLimits(sel))
	request.FailFast = false
	err = mc.with(ctx, sel.suite, func(w *target.Worker) (err error) {
		if first, err = mc.run(ctx, w, request); err != nil || first.Passed {
			return err
		}
		failed = sel.culprits(first)
		doubtful := func(t *test) bool { return t.Nondeterministic || t.Stateful || t.needsOrder.Load() }
		inDoubt := mc.m.Nondeterministic || mc.m.Stateful || mc.m.Remembers || slices.ContainsFunc(failed, doubtful)
		if mc.Rough || first.End == proc.Exited && !inDoubt && !mc.Exact && !sel.suite.repeatKills.Load() {
			return nil
		}
		control, err := mc.run(ctx, w, sel.request(target.None, mc.controlLimits(sel)))
		if err != nil {
			return err
		}
		if first.End == proc.OutOfCPU || first.End == proc.Blocked {
			request.Limits = mc.shortLimits(sel) // the full timeout is waited out only once
		}
		again, err := mc.run(ctx, w, request)
		all := len(failed)
		failed = slices.DeleteFunc(failed, func(t *test) bool {
			unrepeated := again.Passed || again.End == proc.Exited && !slices.Contains(sel.culprits(again), t)
			return unrepeated || !control.Passed && slices.Contains(sel.culprits(control), t)
		})
		mc.incomplete = mc.incomplete || len(failed) < all
		return err
	})
	return first, failed, err
}

// tryOneByOne tries tests one by one, and returns those that kill.
func (mc *mutantCheck) tryOneByOne(ctx context.Context, build target.Build, tests []*test) (found []*test, err error) {
	for _, t := range tests {
		if t.needsOrder.Load() {
			mc.incomplete = true
			continue
		}
		mc.kill = nil
		if err := mc.runAndConfirm(ctx, only(build, t), fullLimit); err != nil {
			return nil, err
		}
		if mc.kill != nil {
			found = append(found, t)
		}
	}
	mc.add(found...)
	return found, nil
}

func (mc *mutantCheck) add(killers ...*test) {
	for _, t := range killers {
		if !slices.Contains(mc.others, t) {
			mc.others = append(mc.others, t)
		}
	}
}

// finalVerdict adds a mutant's other killers, as far as they are still trusted.
func (c *checker) finalVerdict(m *mutantState) mutant.Verdict {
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
	v.Sole = len(m.others) == 0 && !m.incomplete && m.kill.killer != m.kill.killer.suite.harness
	return v
}

// matrixTests lists the tests that were used, and those that fail with no mutant.
func (c *checker) matrixTests() []report.Test {
	if !c.Matrix {
		return nil
	}
	tests := []report.Test{}
	for _, s := range c.suites {
		for _, t := range s.tests {
			status := "passed"
			switch {
			case t.trust() == red:
				status = "failed"
			case !s.green || !t.ran && !s.untraced.Load():
				continue
			case t.trust() == denied || s.harness.trust() == denied:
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
