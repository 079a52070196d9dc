package mutation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A kill is a failure that has been put down to a mutant, for now.
type kill struct {
	killer    *test
	end       proc.End
	when      int64
	crowded   bool // other workers were running
	repeated  bool
	vetted    bool // a green control came between its two failures
	sometimes bool
	single    bool // the killer ran by itself, and the suite has other tests
}

// holds reports whether nothing learnt since puts the kill in doubt.
func (k *kill) holds() bool {
	s := k.killer.suite
	for _, t := range []*test{k.killer, s.frame} {
		if t.standing() == flaky || t.standing() == broken && k.when >= k.killer.cleared {
			return false
		}
	}
	return !(k.crowded && s.alone.Load()) && (k.repeated || !s.wary.Load() || !k.killer.usable())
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

// A patience says whether a run that is stopped has timed out, or is only suspect.
type patience int

const (
	hasty patience = iota
	patient
	patientAlone // with no other worker running
)

// A trial is a run with a mutant, and what was done to check its failure.
type trial struct {
	sel        selection
	generation int64
	first      target.Outcome
	kill       *kill           // nil if the first run was green, or only suspect
	redControl *target.Outcome // a run with no mutant that failed
	outdated   bool            // the limits were too tight for the test itself
	unrepeated bool
}

// needsPlain reports whether the kill has to be seen on a build of the mutant's own.
func (t *trial) needsPlain() bool {
	return t.sel.build == target.Switched && t.kill.killer.needsPlainKill()
}

// decide runs a selection that is known to be green without the mutant. If it
// is red with it, and that stands up, it sets q.kill.
func (q *inquiry) decide(ctx context.Context, sel selection, p patience) error {
	if err := q.afford(sel); err != nil {
		return err
	}
	s := sel.suite
	q.m.rebuilt = q.m.rebuilt || sel.build == target.Plain
	t := &trial{sel: sel, generation: s.generation.Load()}
	alone := p == patientAlone || s.alone.Load() || len(q.pool.Workers) == 1
	// All on one worker: a test may have damaged, or warmed, what only that one has.
	err := q.pool.Borrow(ctx, 1, alone, func(w []*target.Worker) error { return q.try(ctx, w[0], t, p, alone) })
	if err != nil {
		return err
	}
	q.note(sel, t.first)
	switch {
	case t.first.End == proc.Stalled && p == patient && !alone:
		return q.decide(ctx, sel, patientAlone)
	case t.kill == nil:
		return nil
	case t.needsPlain():
		sel.build = target.Plain
		return q.decide(ctx, sel, patient)
	case t.redControl != nil:
		return q.examine(ctx, t.sel, *t.redControl, t.generation)
	case t.outdated:
		return q.decide(ctx, sel, p)
	case t.unrepeated:
		if err := q.weigh(ctx, t); err != nil || t.kill == nil {
			return err
		}
	}
	killer := t.kill.killer
	if !alone && killer != s.frame && !killer.twinned.Load() {
		if o, err := q.twin(ctx, sel); err != nil {
			return err
		} else if !o.Passed {
			return q.examine(ctx, sel, o, t.generation)
		}
	}
	q.kill = t.kill
	q.enter(t)
	return nil
}

// try makes the first run, and checks a failure as far as there is reason to.
//
// The first time that a test fails at a place, it must pass with no mutant and
// fail again with it. After that the place is trusted, unless the test is
// unsteady. Then each failure gets both, since bad luck can come in a burst.
func (q *inquiry) try(ctx context.Context, w *target.Worker, t *trial, p patience, alone bool) (err error) {
	sel, limits := t.sel, q.patient(t.sel)
	if p == hasty {
		limits = q.hasty(sel)
	}
	t.first, err = q.run(ctx, w, sel.request(q.m.index, limits))
	stopped := t.first.End != proc.Exited
	if err != nil || t.first.Passed || stopped && p == hasty || t.first.End == proc.Stalled && !alone {
		return err
	}
	killer := q.blame(sel, t.first)
	t.kill = &kill{killer: killer, end: t.first.End, crowded: !alone, single: sel.scope == some && (len(sel.suite.tests) > 1 || sel.parts != nil)}
	q.mu.Lock()
	known, firstKill, greens := killer.places[t.first.Place] && !stopped, len(killer.places) == 0, q.greens[sel.key()]
	q.mu.Unlock()
	if t.needsPlain() || known && !killer.Unsteady && !q.m.Unsteady && !sel.suite.wary.Load() && !q.Exact {
		return nil
	}

	controls, reruns := 0, 1
	if firstKill && killer.Unsteady {
		controls = max(1, repeats(300*time.Millisecond, q.usual(sel).Wall, 1, 10)-greens)
	} else if !known || killer.Unsteady || q.Exact {
		controls = 1
	}
	if controls <= 1 && q.repeatsAlone(t) {
		if err := q.repeatAlone(ctx, w, t, controls > 0); err != nil || t.kill.repeated || t.redControl != nil {
			return err
		}
		reruns++ // or luck would have had a second chance
	}
	for range controls {
		if o, err := q.control(ctx, w, sel); err != nil || !o.Passed {
			t.redControl = &o
			return err
		}
	}
	again := q.patient(sel)
	if stopped {
		if t.outdated = again.CPU > limits.CPU*3/2 || again.Idle > limits.Idle*3/2; t.outdated {
			return nil
		}
		if t.kill.repeated = q.suspects[sel.suite] > 0 && !killer.Unsteady; t.kill.repeated {
			return nil // it was seen to hang before, too
		}
		again = q.hasty(sel) // a hang is paid for once
	}
	t.kill.repeated, t.kill.vetted = true, controls > 0
	for range reruns {
		second, err := q.run(ctx, w, sel.request(q.m.index, again))
		if t.unrepeated = second.Passed || q.blame(sel, second) != killer && !stopped; err != nil || t.unrepeated {
			return err
		}
	}
	return nil
}

// repeatsAlone reports whether a failure in the suite's order is much cheaper to repeat with the killer by itself.
func (q *inquiry) repeatsAlone(t *trial) bool {
	killer := t.kill.killer
	if t.sel.scope == some || t.sel.build != target.Switched || t.first.End != proc.Exited || q.Exact || q.m.Remembers {
		return false
	}
	return q.usual(only(target.Switched, killer)).Wall < t.first.Usage.Wall*3/4 && slices.ContainsFunc(q.m.leads, func(l lead) bool {
		return slices.ContainsFunc(l.sightings, func(s sighting) bool { return s.test == killer && s.runsAlone() })
	})
}

// repeatAlone counts the kill as repeated if the killer fails at the same place
// by itself. Its control says nothing of the test's other kills in the suite's order.
func (q *inquiry) repeatAlone(ctx context.Context, w *target.Worker, t *trial, control bool) error {
	sel := only(target.Switched, t.kill.killer)
	if control {
		if o, err := q.run(ctx, w, sel.request(target.None, q.generous(sel))); err != nil || !o.Passed {
			t.sel, t.redControl = sel, &o
			return err
		}
	}
	second, err := q.run(ctx, w, sel.request(q.m.index, q.hasty(sel)))
	t.kill.repeated = err == nil && !second.Passed && second.End == proc.Exited && second.Place == t.first.Place
	return err
}

// blame picks the killer. When a process dies under several parallel tests, the
// likely one is that in which the mutant differs.
func (q *inquiry) blame(sel selection, o target.Outcome) *test {
	culprits := sel.culprits(o)
	for _, l := range q.m.leads {
		for _, s := range l.sightings {
			if len(culprits) > 1 && s.byItself && slices.Contains(culprits, s.test) {
				return s.test
			}
		}
	}
	return culprits[0]
}

// weigh settles a failure that did not repeat, by taking turns with and without
// the mutant. If only the mutant's runs fail, and often enough that chance is
// not a likely cause, the kill stands. After each failure the other side goes
// first, or a test that fails on every twelfth run would always pick one side.
func (q *inquiry) weigh(ctx context.Context, t *trial) error {
	const enough = 6 // of a flaky test's next six failures, all fall on the mutant's turns once in 64
	sel := t.sel
	sel.suite.wary.Store(true)
	failures, turns, most := 0, 0, repeats(5*time.Second, q.usual(sel).Wall, enough, 60)
	err := q.with(ctx, sel.suite, func(w *target.Worker) error {
		for controlFirst := true; turns < most && failures < enough; turns++ {
			if controlFirst {
				if o, err := q.control(ctx, w, sel); err != nil || !o.Passed {
					t.redControl = &o
					return err
				}
			}
			o, err := q.run(ctx, w, sel.request(q.m.index, q.patient(sel)))
			if err != nil {
				return err
			}
			if !o.Passed {
				failures++
				t.kill.killer, t.kill.end = q.blame(sel, o), o.End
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
		return q.examine(ctx, sel, *t.redControl, t.generation)
	case failures < enough:
		q.addNote(fmt.Sprintf("%s:%d, mutant %s", q.m.File, q.m.Line, q.m.ID), q.m.File,
			report.RareKill.With(t.kill.killer.fullName(), failures+1, turns+2))
		q.note(sel, target.Outcome{Result: passedRun})
		t.kill, q.open = nil, true
	}
	return nil
}

// enter puts a kill in the ledger, where it waits for its killer's next control.
func (q *inquiry) enter(t *trial) {
	k := t.kill
	k.killer.suite.killsToVet.Add(1)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.clock++
	k.when, k.killer.lastKill = q.clock, q.clock
	if k.repeated && !t.unrepeated && k.end == proc.Exited && t.generation == t.sel.suite.generation.Load() {
		if k.killer.places == nil {
			k.killer.places = map[string]bool{}
		}
		k.killer.places[t.first.Place] = true
	}
}
