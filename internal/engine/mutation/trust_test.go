package mutation

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// killed has A kill the first mutant, at 5 on the clock.
func (x *scene) killed() *kill {
	x.m.kill = &kill{killer: x.a, when: 5}
	x.m.verdict, x.a.lastKill = x.m.kill.verdict(), 5
	return x.m.kill
}

func TestAKillIsTakenBackWhenItsGroundsGo(t *testing.T) {
	holdFacts(t, func(x *scene) bool {
		x.m.others = []*test{x.b}
		void := x.voidKills()
		if len(void) > 0 && (len(void) != 1 || void[0] != x.m || x.m.kill != nil || x.m.others != nil || x.m.verdict.Why != mutant.NotRun) {
			t.Errorf("%d mutants were taken back, and the first has %+v", len(void), x.m.verdict)
		}
		return len(void) == 0
	}, []fact[bool]{
		{"nothing is learnt", func(x *scene) { x.killed() }, true},
		{"another test is flaky", func(x *scene) { x.killed(); x.b.set(flaky) }, true},
		{"the killer is flaky", func(x *scene) { x.killed(); x.a.set(flaky); x.a.cleared = 9 }, false},
		{"the suite is flaky", func(x *scene) { x.killed(); x.s.frame.set(flaky) }, false},
		{"the killer broke with no green run since", func(x *scene) { x.killed(); x.a.set(broken); x.a.cleared = 5 }, false},
		{"it broke after a green run", func(x *scene) { x.killed(); x.a.set(broken); x.a.cleared = 6 }, true},
		{"it had company", func(x *scene) { x.killed().crowded = true }, true},
		{"it had company that the suite cannot bear", func(x *scene) { x.killed().crowded = true; x.s.alone.Store(true) }, false},
		{"it had none", func(x *scene) { x.killed(); x.s.alone.Store(true) }, true},
		{"kills now need a repeat", func(x *scene) { x.killed(); x.s.wary.Store(true) }, false},
		{"it had one", func(x *scene) { x.killed().repeated = true; x.s.wary.Store(true) }, true},
		{"it can no longer have one", func(x *scene) { x.killed(); x.s.wary.Store(true); x.a.set(broken); x.a.cleared = 6 }, true},
	})
}

func TestHowTheRunEndedDecidesTheVerdictOfAKill(t *testing.T) {
	holdFacts(t, func(x *scene) string {
		v := x.m.kill.verdict()
		return fmt.Sprintf("%s/%s by %s", v.Status, v.Why, v.KilledBy)
	}, []fact[string]{
		{"a failure", func(x *scene) { x.killed() }, "killed/ by [p.A]"},
		{"in some runs", func(x *scene) { x.killed().sometimes = true }, "killed/sometimes by [p.A]"},
		{"memory", func(x *scene) { x.killed().end = proc.OutOfMemory }, "killed/memory by [p.A]"},
		{"a loop", func(x *scene) { x.killed().end = proc.OutOfCPU }, "timeout/cpu by [p.A]"},
		{"a deadlock", func(x *scene) { x.killed().end = proc.Blocked }, "timeout/blocked by [p.A]"},
		{"a wait", func(x *scene) { x.killed().end = proc.Stalled }, "timeout/blocked by [p.A]"},
		{"before the first test", func(x *scene) { x.killed().killer = x.s.frame }, "killed/ by [p (outside any test)]"},
		{"a name that is whole", func(x *scene) { x.killed(); x.s.Qualified = true }, "killed/ by [A]"},
	})
}

func TestAKillThatASwitchMayHaveCausedNeedsAPlainBuild(t *testing.T) {
	timed := func(cost, traced int) func(*scene) {
		return func(x *scene) { x.a.Unsteady, x.a.cost, x.a.traced = true, duration(cost), duration(traced) }
	}
	holdFacts(t, func(x *scene) bool {
		if (&trial{sel: only(target.Plain, x.a), kill: x.killed()}).needsPlain() {
			t.Error("a plain build needs another")
		}
		return (&trial{sel: only(target.Switched, x.a), kill: x.killed()}).needsPlain()
	}, []fact[bool]{
		{"an ordinary test", unchanged, false},
		{"it failed while recording", func(x *scene) { x.a.delicate.Store(true) }, true},
		{"it watches the clock, and was slowed", timed(100, 151), true},
		{"it was slowed by no more than half", timed(100, 150), false},
		{"it was quick all the same", timed(1, 100), false},
		{"it was just not", timed(1, 101), true},
		{"it does not watch the clock", func(x *scene) { timed(100, 900)(x); x.a.Unsteady = false }, false},
	})
}

func TestAKillIsRepeatedByItsKillerAloneOnlyWhereThatSavesTime(t *testing.T) {
	var first trial
	holdFacts(t, func(x *scene) bool { return x.inquire(x.m).repeatsAlone(&first) }, prepared(func(x *scene) {
		x.differsIn(x.b, x.a)
		x.a.cost, first = 74*ms, trial{sel: x.s.all(quick, target.Switched), kill: x.killed()}
		first.first.Usage.Wall = 100 * ms
	}, []fact[bool]{
		{"it saves a quarter", unchanged, true},
		{"it saves less", func(x *scene) { x.a.cost = 75 * ms }, false},
		{"it ran alone already", func(x *scene) { first.sel = only(target.Switched, x.a) }, false},
		{"on a plain build", func(*scene) { first.sel.build = target.Plain }, false},
		{"a hang", func(*scene) { first.first.End = proc.OutOfCPU }, false},
		{"no shortcuts", func(x *scene) { x.Exact = true }, false},
		{"the mutant remembers", func(x *scene) { x.m.Remembers = true }, false},
		{"the killer fails alone anyway", func(x *scene) { x.a.needsOrder.Store(true) }, false},
		{"alone, it sees no difference", func(x *scene) { x.m.leads[0].sightings[1].byItself = false }, false},
	}))
}

func TestOfParallelTestsTheOneThatDiffersIsBlamed(t *testing.T) {
	holdFacts(t, func(x *scene) string {
		return x.inquire(x.m).blame(x.s.all(whole, target.Switched), outcome(proc.Exited, "C passed, A running, B running")).Name
	}, []fact[string]{
		{"none differs", unchanged, "A"},
		{"the second does", func(x *scene) { x.differsIn(x.c, x.b) }, "B"},
		{"only in company", func(x *scene) { x.differsIn(x.b); x.m.leads[0].sightings[0].byItself = false }, "A"},
	})
}

func TestAPlaceIsTrustedOnlyAfterACleanRepeat(t *testing.T) {
	var first trial
	holdFacts(t, func(x *scene) bool {
		x.clock = 7
		if x.inquire(x.m).enter(&first); first.kill.when != 8 || x.a.lastKill != 8 || x.s.killsToVet.Load() != 1 {
			t.Errorf("the kill is at %d, and its test's last at %d", first.kill.when, x.a.lastKill)
		}
		return x.a.places["here"]
	}, prepared(func(x *scene) {
		first = trial{sel: only(target.Switched, x.a), kill: &kill{killer: x.a, repeated: true}}
		first.first.Place = "here"
	}, []fact[bool]{
		{"repeated", unchanged, true},
		{"not repeated", func(*scene) { first.kill.repeated = false }, false},
		{"trusted before", func(x *scene) {
			first.kill.repeated, first.first.Place = true, "there"
			x.a.places = map[string]bool{"here": true}
		}, true},
		{"it had to be weighed", func(*scene) { first.unrepeated = true }, false},
		{"a hang has no place", func(*scene) { first.kill.end = proc.Blocked }, false},
		{"a test was set aside meanwhile", func(x *scene) { x.setAside([]*test{x.b}, flaky) }, false},
	}))
}

func TestSettingATestAsideForgetsEveryPlaceAndKeepsTheFirstReason(t *testing.T) {
	x := newScene()
	x.a.places = map[string]bool{"here": true}
	x.setAside([]*test{x.b}, flaky)
	x.setAside([]*test{x.b, x.c}, broken)
	if x.a.places != nil || !x.a.usable() || x.b.standing() != flaky || x.c.standing() != broken {
		t.Errorf("places %v; standings %d, %d and %d", x.a.places, x.a.standing(), x.b.standing(), x.c.standing())
	}
}

func TestEachKillerIsOwedTheSmallestControlThatClearsIt(t *testing.T) {
	holdFacts(t, func(x *scene) string { return spell(x.owedControls(x.s)...) }, []fact[string]{
		{"no kill", unchanged, ""},
		{"cleared since", func(x *scene) { x.a.lastKill, x.a.cleared = 5, 5 }, ""},
		{"two quick killers", func(x *scene) { x.b.lastKill, x.c.lastKill = 1, 2 }, "quick"},
		{"one that is set aside", func(x *scene) { x.killed(); x.a.set(flaky) }, ""},
		{"a slow one", func(x *scene) { x.killed(); x.a.slow, x.b.lastKill = true, 1 }, "A, quick"},
		{"a slow one that needs the others", func(x *scene) { x.killed(); x.a.slow, x.b.lastKill = true, 1; x.a.needsOrder.Store(true) }, "whole"},
		{"one that switches upset", func(x *scene) { x.killed(); x.a.plain.Store(true) }, "plain A"},
		{"the frame", func(x *scene) { x.s.frame.lastKill = 1 }, "quick"},
		{"the frame of a suite that switches upset", func(x *scene) { x.s.frame.lastKill = 1; x.s.frame.markPlain() }, "plain whole"},
	})
}

func TestOnlyAVerdictThatNeedsNoMoreControlsIsStored(t *testing.T) {
	cleared := func(x *scene) { x.killed(); x.a.cleared = 6 }
	survived := func(x *scene) { x.m.verdict = mutant.Verdict{Status: mutant.Survived} }
	holdFacts(t, func(x *scene) bool { return x.m.final() }, []fact[bool]{
		{"not run", unchanged, false},
		{"a survivor", survived, true},
		{"from the cache", func(x *scene) { survived(x); x.m.verdict.Cached = true }, false},
		{"a survivor in doubt", func(x *scene) { survived(x); x.m.open = true }, false},
		{"a kill that waits for its control", func(x *scene) { x.killed(); x.a.cleared = 5 }, false},
		{"one that has had it", cleared, true},
		{"one with a control inside", func(x *scene) { x.killed().vetted = true }, true},
		{"in some runs only", func(x *scene) { cleared(x); x.m.kill.sometimes = true }, false},
		{"with an open row", func(x *scene) { cleared(x); x.m.open = true }, false},
		{"by a flaky test", func(x *scene) { cleared(x); x.a.set(flaky) }, false},
		{"another killer waits", func(x *scene) { cleared(x); x.m.others = []*test{x.b} }, false},
	})
}
