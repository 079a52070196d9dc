package mutation

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// killed has A kill the first mutant, at 5 on the clock.
func (x *checkerFixture) killed() *kill {
	x.m.kill = &kill{killer: x.a, when: 5}
	x.m.verdict, x.a.lastKill = x.m.kill.verdict(), 5
	return x.m.kill
}

func TestAKillIsTakenBackWhenItsGroundsGo(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) bool {
		x.m.others = []*test{x.b}
		void := x.voidKills()
		if len(void) > 0 &&
			(len(void) != 1 || void[0] != x.m || x.m.kill != nil || x.m.others != nil || x.m.verdict.Why != mutant.NotRun) {
			t.Errorf("%d mutants were taken back, and the first has %+v", len(void), x.m.verdict)
		}
		return len(void) == 0
	}, []fact[bool]{
		{"nothing is learnt", func(x *checkerFixture) { x.killed() }, true},
		{"another test is flaky", func(x *checkerFixture) { x.killed(); x.b.set(flaky) }, true},
		{"the killer is flaky", func(x *checkerFixture) { x.killed(); x.a.set(flaky); x.a.lastControl = 9 }, false},
		{"the suite is flaky", func(x *checkerFixture) { x.killed(); x.s.harness.set(flaky) }, false},
		{"the killer broke with no green run since", func(x *checkerFixture) {
			x.killed()
			x.a.set(broken)
			x.a.lastControl = 5
		}, false},
		{"it broke after a green run", func(x *checkerFixture) { x.killed(); x.a.set(broken); x.a.lastControl = 6 }, true},
		{"it had company", func(x *checkerFixture) { x.killed().inParallel = true }, true},
		{"it had company that the suite cannot bear", func(x *checkerFixture) {
			x.killed().inParallel = true
			x.s.alone.Store(true)
		}, false},
		{"it had none", func(x *checkerFixture) { x.killed(); x.s.alone.Store(true) }, true},
		{"kills now need a repeat", func(x *checkerFixture) { x.killed(); x.s.repeatKills.Store(true) }, false},
		{"it had one", func(x *checkerFixture) { x.killed().repeated = true; x.s.repeatKills.Store(true) }, true},
		{"it can no longer have one", func(x *checkerFixture) {
			x.killed()
			x.s.repeatKills.Store(true)
			x.a.set(broken)
			x.a.lastControl = 6
		}, true},
	})
}

func TestHowTheRunEndedDecidesTheVerdictOfAKill(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string {
		v := x.m.kill.verdict()
		return fmt.Sprintf("%s/%s by %s", v.Status, v.Why, v.KilledBy)
	}, []fact[string]{
		{"a failure", func(x *checkerFixture) { x.killed() }, "killed/ by [p.A]"},
		{"in some runs", func(x *checkerFixture) { x.killed().sometimes = true }, "killed/sometimes by [p.A]"},
		{"memory", func(x *checkerFixture) { x.killed().end = proc.OutOfMemory }, "killed/memory by [p.A]"},
		{"a loop", func(x *checkerFixture) { x.killed().end = proc.OutOfCPU }, "timeout/cpu by [p.A]"},
		{"a deadlock", func(x *checkerFixture) { x.killed().end = proc.Blocked }, "timeout/blocked by [p.A]"},
		{"a wait", func(x *checkerFixture) { x.killed().end = proc.Stalled }, "timeout/blocked by [p.A]"},
		{"before the first test", func(x *checkerFixture) { x.killed().killer = x.s.harness },
			"killed/ by [p (outside any test)]"},
		{"a name that is whole", func(x *checkerFixture) { x.killed(); x.s.Qualified = true }, "killed/ by [A]"},
	})
}

func TestAKillThatASwitchMayHaveCausedNeedsAPlainBuild(t *testing.T) {
	timed := func(cost, traced int) func(*checkerFixture) {
		return func(x *checkerFixture) {
			x.a.Nondeterministic, x.a.cost, x.a.recordedCost = true, duration(cost), duration(traced)
		}
	}
	holdFacts(t, func(x *checkerFixture) bool {
		if (&confirmation{sel: only(target.Plain, x.a), kill: x.killed()}).needsPlain() {
			t.Error("a plain build needs another")
		}
		return (&confirmation{sel: only(target.Switched, x.a), kill: x.killed()}).needsPlain()
	}, []fact[bool]{
		{"an ordinary test", unchanged, false},
		{"it failed while recording", func(x *checkerFixture) { x.a.failsRecorded.Store(true) }, true},
		{"it watches the clock, and was slowed", timed(100, 151), true},
		{"it was slowed by no more than half", timed(100, 150), false},
		{"it was quick all the same", timed(1, 100), false},
		{"it was just not", timed(1, 101), true},
		{"it does not watch the clock", func(x *checkerFixture) { timed(100, 900)(x); x.a.Nondeterministic = false }, false},
	})
}

func TestAKillIsRepeatedByItsKillerAloneOnlyWhereThatSavesTime(t *testing.T) {
	var first confirmation
	holdFacts(t, func(x *checkerFixture) bool {
		return x.newCheck(x.m).repeatsAlone(&first)
	}, prepared(func(x *checkerFixture) {
		x.differsIn(x.b, x.a)
		x.a.cost, first = 74*ms, confirmation{sel: x.s.all(quick, target.Switched), kill: x.killed()}
		first.first.Usage.Wall = 100 * ms
	}, []fact[bool]{
		{"it saves a quarter", unchanged, true},
		{"it saves less", func(x *checkerFixture) { x.a.cost = 75 * ms }, false},
		{"it ran alone already", func(x *checkerFixture) { first.sel = only(target.Switched, x.a) }, false},
		{"on a plain build", func(*checkerFixture) { first.sel.build = target.Plain }, false},
		{"a hang", func(*checkerFixture) { first.first.End = proc.OutOfCPU }, false},
		{"no shortcuts", func(x *checkerFixture) { x.Exact = true }, false},
		{"the mutant remembers", func(x *checkerFixture) { x.m.Remembers = true }, false},
		{"the killer fails alone anyway", func(x *checkerFixture) { x.a.needsOrder.Store(true) }, false},
		{"alone, it sees no difference", func(x *checkerFixture) { x.m.diffs[0].tests[1].whenAlone = false }, false},
	}))
}

func TestOfParallelTestsTheOneThatDiffersIsBlamed(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string {
		return x.newCheck(x.m).pickKiller(x.s.all(whole, target.Switched),
			outcome(proc.Exited, "C passed, A running, B running")).Name
	}, []fact[string]{
		{"none differs", unchanged, "A"},
		{"the second does", func(x *checkerFixture) { x.differsIn(x.c, x.b) }, "B"},
		{"only in company", func(x *checkerFixture) { x.differsIn(x.b); x.m.diffs[0].tests[0].whenAlone = false }, "A"},
	})
}

func TestAPlaceIsTrustedOnlyAfterACleanRepeat(t *testing.T) {
	var first confirmation
	holdFacts(t, func(x *checkerFixture) bool {
		x.clock = 7
		if x.newCheck(x.m).recordKill(&first); first.kill.when != 8 || x.a.lastKill != 8 || x.s.unverifiedKills.Load() != 1 {
			t.Errorf("the kill is at %d, and its test's last at %d", first.kill.when, x.a.lastKill)
		}
		return x.a.places["here"]
	}, prepared(func(x *checkerFixture) {
		first = confirmation{sel: only(target.Switched, x.a), kill: &kill{killer: x.a, repeated: true}}
		first.first.FailureKey = "here"
	}, []fact[bool]{
		{"repeated", unchanged, true},
		{"not repeated", func(*checkerFixture) { first.kill.repeated = false }, false},
		{"trusted before", func(x *checkerFixture) {
			first.kill.repeated, first.first.FailureKey = true, "there"
			x.a.places = map[string]bool{"here": true}
		}, true},
		{"it had to be weighed", func(*checkerFixture) { first.unrepeated = true }, false},
		{"a hang has no place", func(*checkerFixture) { first.kill.end = proc.Blocked }, false},
		{"a test was set aside meanwhile", func(x *checkerFixture) { x.setAside([]*test{x.b}, flaky) }, false},
	}))
}

func TestSettingATestAsideForgetsEveryPlaceAndKeepsTheFirstReason(t *testing.T) {
	x := newScene()
	x.a.places = map[string]bool{"here": true}
	x.setAside([]*test{x.b}, flaky)
	x.setAside([]*test{x.b, x.c}, broken)
	if x.a.places != nil || !x.a.usable() || x.b.trust() != flaky || x.c.trust() != broken {
		t.Errorf("places %v; standings %d, %d and %d", x.a.places, x.a.trust(), x.b.trust(), x.c.trust())
	}
}

func TestEachKillerIsOwedTheSmallestControlThatClearsIt(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string { return spell(x.owedControls(x.s)...) }, []fact[string]{
		{"no kill", unchanged, ""},
		{"cleared since", func(x *checkerFixture) { x.a.lastKill, x.a.lastControl = 5, 5 }, ""},
		{"two quick killers", func(x *checkerFixture) { x.b.lastKill, x.c.lastKill = 1, 2 }, "quick"},
		{"one that is set aside", func(x *checkerFixture) { x.killed(); x.a.set(flaky) }, ""},
		{"a slow one", func(x *checkerFixture) { x.killed(); x.a.slow, x.b.lastKill = true, 1 }, "A, quick"},
		{"a slow one that needs the others", func(x *checkerFixture) {
			x.killed()
			x.a.slow, x.b.lastKill = true, 1
			x.a.needsOrder.Store(true)
		}, "whole"},
		{"one that switches upset", func(x *checkerFixture) { x.killed(); x.a.failsSwitched.Store(true) }, "plain A"},
		{"the frame", func(x *checkerFixture) { x.s.harness.lastKill = 1 }, "quick"},
		{"the frame of a suite that switches upset", func(x *checkerFixture) {
			x.s.harness.lastKill = 1
			x.s.harness.markPlain()
		}, "plain whole"},
	})
}

func TestOnlyAVerdictThatNeedsNoMoreControlsIsStored(t *testing.T) {
	cleared := func(x *checkerFixture) { x.killed(); x.a.lastControl = 6 }
	survived := func(x *checkerFixture) { x.m.verdict = mutant.Verdict{Status: mutant.Survived} }
	holdFacts(t, func(x *checkerFixture) bool { return x.m.final() }, []fact[bool]{
		{"not run", unchanged, false},
		{"a survivor", survived, true},
		{"from the cache", func(x *checkerFixture) { survived(x); x.m.verdict.Cached = true }, false},
		{"a survivor in doubt", func(x *checkerFixture) { survived(x); x.m.incomplete = true }, false},
		{"a kill that waits for its control", func(x *checkerFixture) { x.killed(); x.a.lastControl = 5 }, false},
		{"one that has had it", cleared, true},
		{"one with a control inside", func(x *checkerFixture) { x.killed().controlled = true }, true},
		{"in some runs only", func(x *checkerFixture) { cleared(x); x.m.kill.sometimes = true }, false},
		{"with an open row", func(x *checkerFixture) { cleared(x); x.m.incomplete = true }, false},
		{"by a flaky test", func(x *checkerFixture) { cleared(x); x.a.set(flaky) }, false},
		{"another killer waits", func(x *checkerFixture) { cleared(x); x.m.others = []*test{x.b} }, false},
	})
}
