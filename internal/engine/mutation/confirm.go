package mutation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A kill is a failure that has been put down to a mutant, for now.
type kill struct {
	killer     *test
	end        proc.End
	when       int64
	inParallel bool // other workers were running
	repeated   bool
	controlled bool // a green control came between its two failures
	sometimes  bool
	single     bool // the killer ran by itself, and the suite has other tests
}

// holds reports whether nothing learnt since puts the kill in doubt.
func (k *kill) holds() bool {
	s := k.killer.suite
	for _, t := range []*test{k.killer, s.harness} {
		if t.trust() == flaky || t.trust() == broken && k.when >= k.killer.lastControl {
			return false
		}
	}
	return !(k.inParallel && s.alone.Load()) && (k.repeated || !s.repeatKills.Load() || !k.killer.usable())
}

func (k *kill) verdict() mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Killed, KilledBy: []string{k.killer.fullName()}}
	switch {
	case k.end == proc.OutOfCPU:
		v.Status, v.Why = mutant.Timeout, mutant.OutOfCPU
	case k.end == proc.Blocked || k.end == proc.Stalled:
		v.Status, v.Why = mutant.Timeout, mutant.Blocked
	case k.end == proc.OutOfMemory:
		v.Why = mutant.OutOfMemory
	case k.sometimes:
		v.Why = mutant.Sometimes
	}
	return v
}

// A limitKind says whether a run that is stopped has timed out, or is only a possible hang.
type limitKind int

const (
	shortLimit limitKind = iota
	fullLimit
	fullLimitAlone // with no other worker running
)

// A confirmation is a run with a mutant, and what was done to check its failure.
type confirmation struct {
	sel        selection
	generation int64
	first      target.Outcome
	kill       *kill           // nil if the first run was green, or only a possible hang
	redControl *target.Outcome // a run with no mutant that failed
	outdated   bool            // the limits were too tight for the test itself
	unrepeated bool
	crowded    bool // the runner's own timeout ended a test that the other workers could have slowed that much
}

// needsPlain reports whether the kill has to be seen on a build of the mutant's own.
func (t *confirmation) needsPlain() bool {
	return t.sel.build == target.Switched && t.kill.killer.needsPlainKill()
}

// runAndConfirm runs a selection that is known to be green without the mutant. If it
// is red with it, and that stands up, it sets q.kill.
func (mc *mutantCheck) runAndConfirm(ctx context.Context, sel selection, p limitKind) error {
	if err := mc.checkBudget(sel); err != nil {
		return err
	}
	s := sel.suite
	mc.m.rebuilt = mc.m.rebuilt || sel.build == target.Plain
	t := &confirmation{sel: sel, generation: s.generation.Load()}
	alone := p == fullLimitAlone || s.alone.Load() || len(mc.pool.Workers) == 1
	// All on one worker: a test may have damaged, or warmed, what only that one has.
	err := mc.pool.Borrow(ctx, 1, alone, func(w []*target.Worker) error { return mc.runAndRepeat(ctx, w[0], t, p, alone) })
	if err != nil {
		return err
	}
	mc.note(sel, t.first)
	switch {
	case t.first.End == proc.Stalled && p == fullLimit && !alone, t.crowded:
		return mc.runAndConfirm(ctx, sel, fullLimitAlone)
	case t.kill == nil:
		return nil
	case t.needsPlain():
		sel.build = target.Plain
		return mc.runAndConfirm(ctx, sel, fullLimit)
	case t.redControl != nil:
		return mc.handleRedControl(ctx, t.sel, *t.redControl, t.generation)
	case t.outdated:
		return mc.runAndConfirm(ctx, sel, p)
	case t.unrepeated:
		if err := mc.resolveFlakyKill(ctx, t); err != nil || t.kill == nil {
			return err
		}
	}
	killer := t.kill.killer
	if !alone && !mc.Rough && killer != s.harness && !killer.ranInParallel.Load() {
		if o, err := mc.runTwoControls(ctx, sel); err != nil {
			return err
		} else if !o.Passed {
			return mc.handleRedControl(ctx, sel, o, t.generation)
		}
	}
	mc.kill = t.kill
	mc.recordKill(t)
	return nil
}

// runAndRepeat makes the first run, and checks a failure as far as there is reason to.
//
// The first time that a test fails at a place, it must pass with no mutant and
// fail again with it. After that the place is trusted, unless the test is
// unsteady. Then each failure gets both, since bad luck can come in a burst.
func (mc *mutantCheck) runAndRepeat(
	ctx context.Context, w *target.Worker, t *confirmation, p limitKind, alone bool,
) (err error) {
	sel, limits := t.sel, mc.fullLimits(t.sel)
	if p == shortLimit {
		limits = mc.shortLimits(sel)
	}
	t.first, err = mc.run(ctx, w, sel.request(mc.m.index, limits))
	stopped := t.first.End != proc.Exited
	if err != nil || t.first.Passed || stopped && p == shortLimit || t.first.End == proc.Stalled && !alone {
		return err
	}
	killer := mc.pickKiller(sel, t.first)
	if err := mc.letSleep(ctx, w, t, killer); err != nil || t.first.Passed {
		return err
	}
	waited, timedOut := runnersTimeout(t.first, killer)
	if t.crowded = timedOut && !alone && waited < mostCrowding*(killer.cost+suspectIdle); t.crowded {
		return nil
	}
	single := sel.scope == some && (len(sel.suite.tests) > 1 || sel.parts != nil)
	t.kill = &kill{killer: killer, end: t.first.End, inParallel: !alone, single: single, repeated: mc.Rough}
	mc.mu.Lock()
	known, firstKill, greens := killer.places[t.first.FailureKey] &&
		!stopped && !timedOut, len(killer.places) == 0, mc.greens[sel.key()]
	mc.mu.Unlock()
	if t.needsPlain() || mc.Rough ||
		known && !killer.Nondeterministic && !mc.m.Nondeterministic && !sel.suite.repeatKills.Load() && !mc.Exact {
		return nil
	}

	controls, reruns := 0, 1
	if firstKill && killer.Nondeterministic {
		controls = max(1, repeats(300*time.Millisecond, mc.usual(sel).Wall, 1, 10)-greens)
	} else if !known || killer.Nondeterministic || mc.Exact {
		controls = 1
	}
	if controls <= 1 && mc.repeatsAlone(t) {
		if err := mc.repeatAlone(ctx, w, t, controls > 0); err != nil || t.kill.repeated || t.redControl != nil {
			return err
		}
		reruns++ // or luck would have had a second chance
	}
	for range controls {
		if o, err := mc.control(ctx, w, sel); err != nil || !o.Passed {
			t.redControl = &o
			return err
		}
	}
	again := mc.fullLimits(sel)
	if stopped {
		if t.outdated = again.CPU > limits.CPU*3/2 || again.Idle > limits.Idle*3/2; t.outdated {
			return nil
		}
		if t.kill.repeated = mc.possibleHangs[sel.suite] > 0 && !killer.Nondeterministic; t.kill.repeated {
			return nil // it was seen to hang before, too
		}
		again = mc.shortLimits(sel) // the full timeout is waited out only once
	}
	t.kill.repeated, t.kill.controlled = true, controls > 0
	for range reruns {
		second, err := mc.run(ctx, w, sel.request(mc.m.index, again))
		if t.unrepeated = second.Passed || mc.pickKiller(sel, second) != killer && !stopped; err != nil || t.unrepeated {
			return err
		}
	}
	return nil
}

// letSleep gives a run that was stopped while it waited for a timer the time to wake, since it may pass then.
// A timer after which the test has failed before is that test's own deadline, and is not waited for again.
func (mc *mutantCheck) letSleep(ctx context.Context, w *target.Worker, t *confirmation, killer *test) error {
	limits, asleep := mc.fullLimits(t.sel), t.first.End == proc.Blocked || t.first.End == proc.Stalled
	limits.Idle += longSleep * mc.Timeout
	timer := t.first.Timer.Round(time.Second)
	if _, fails := killer.deadlines.Load(timer); fails || !asleep || t.first.Timer < leastPause ||
		t.first.Timer > limits.Idle {
		return nil
	}
	o, err := mc.run(ctx, w, t.sel.request(mc.m.index, limits))
	if o.Passed {
		t.first = o
	} else if o.End == proc.Exited && timer > 0 {
		killer.deadlines.Store(timer, true)
	}
	return err
}

// mostCrowding is how many times slower the other workers are taken to make a test at worst.
const mostCrowding = 20

// runnersTimeout reports whether a test has failed only at a limit on time that its runner sets, and how long it took.
// Such a limit goes by the clock, so a busy machine can pass it.
func runnersTimeout(o target.Outcome, killer *test) (waited time.Duration, timedOut bool) {
	result := o.Test(killer.Name)
	if result == nil || o.End != proc.Exited || len(result.Failures) == 0 {
		return 0, false
	}
	return result.Duration, result.Failures[0].Kind == runner.Hang
}

// repeatsAlone reports whether a failure in the suite's order is much cheaper to repeat with the killer by itself.
func (mc *mutantCheck) repeatsAlone(t *confirmation) bool {
	killer := t.kill.killer
	if t.sel.scope == some || t.sel.build != target.Switched || t.first.End != proc.Exited || mc.Exact || mc.m.Remembers {
		return false
	}
	cheaper := mc.usual(only(target.Switched, killer)).Wall < t.first.Usage.Wall*3/4
	return cheaper && slices.ContainsFunc(mc.m.diffs, func(l suiteDiff) bool {
		return slices.ContainsFunc(l.tests, func(s testDiff) bool { return s.test == killer && s.runsAlone() })
	})
}

// repeatAlone counts the kill as repeated if the killer fails at the same place
// by itself. Its control says nothing of the test's other kills in the suite's order.
func (mc *mutantCheck) repeatAlone(ctx context.Context, w *target.Worker, t *confirmation, control bool) error {
	sel := only(target.Switched, t.kill.killer)
	if control {
		if o, err := mc.run(ctx, w, sel.request(target.None, mc.controlLimits(sel))); err != nil || !o.Passed {
			t.sel, t.redControl = sel, &o
			return err
		}
	}
	second, err := mc.run(ctx, w, sel.request(mc.m.index, mc.shortLimits(sel)))
	t.kill.repeated = err == nil && !second.Passed && second.End == proc.Exited && second.FailureKey == t.first.FailureKey
	return err
}

// pickKiller picks the killer. When a process dies under several parallel tests, the
// likely one is that in which the mutant differs.
func (mc *mutantCheck) pickKiller(sel selection, o target.Outcome) *test {
	culprits := sel.culprits(o)
	for _, l := range mc.m.diffs {
		for _, s := range l.tests {
			if len(culprits) > 1 && s.whenAlone && slices.Contains(culprits, s.test) {
				return s.test
			}
		}
	}
	return culprits[0]
}

// resolveFlakyKill settles a failure that did not repeat, by taking turns with and without
// the mutant. If only the mutant's runs fail, and often enough that chance is
// not a likely cause, the kill stands. After each failure the other side goes
// first, or a test that fails on every twelfth run would always pick one side.
func (mc *mutantCheck) resolveFlakyKill(ctx context.Context, t *confirmation) error {
	const enough = 6 // of a flaky test's next six failures, all fall on the mutant's turns once in 64
	sel := t.sel
	sel.suite.repeatKills.Store(true)
	failures, turns, most := 0, 0, repeats(5*time.Second, mc.usual(sel).Wall, enough, 60)
	err := mc.with(ctx, sel.suite, func(w *target.Worker) error {
		for controlFirst := true; turns < most && failures < enough; turns++ {
			if controlFirst {
				if o, err := mc.control(ctx, w, sel); err != nil || !o.Passed {
					t.redControl = &o
					return err
				}
			}
			o, err := mc.run(ctx, w, sel.request(mc.m.index, mc.fullLimits(sel)))
			if err != nil {
				return err
			}
			if !o.Passed {
				failures++
				t.kill.killer, t.kill.end = mc.pickKiller(sel, o), o.End
			}
			t.kill.sometimes = t.kill.sometimes || o.Passed
			controlFirst = o.Passed || failures%2 == 0
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case t.redControl != nil:
		return mc.handleRedControl(ctx, sel, *t.redControl, t.generation)
	case failures < enough:
		mc.addNote(fmt.Sprintf("%s:%d, mutant %s", mc.m.File, mc.m.Line, mc.m.ID), mc.m.File,
			report.RareKill.With(t.kill.killer.fullName(), failures+1, turns+2))
		mc.note(sel, target.Outcome{Result: passedRun})
		t.kill, mc.incomplete = nil, true
	}
	return nil
}

// recordKill notes a kill, which then waits for its killer's next control.
func (mc *mutantCheck) recordKill(t *confirmation) {
	k := t.kill
	k.killer.suite.unverifiedKills.Add(1)
	mc.mu.Lock()
	defer mc.mu.Unlock()
	mc.clock++
	k.when, k.killer.lastKill = mc.clock, mc.clock
	if k.repeated && !t.unrepeated && k.end == proc.Exited && t.generation == t.sel.suite.generation.Load() {
		if k.killer.places == nil {
			k.killer.places = map[string]bool{}
		}
		k.killer.places[t.first.FailureKey] = true
	}
}
