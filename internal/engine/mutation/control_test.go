package mutation

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// since reports, of a test's turns, how many there have been from its first with a mutant on; 0 before that.
func since() func(observedRun) int {
	first := 0
	return func(now observedRun) int {
		if first == 0 && now.mutated() {
			first = now.nth
		}
		return min(first, 1) * (now.nth - first + 1)
	}
}

func TestATestThatFailsWithNoMutantKillsNothing(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool {
		return count(now) == 1 || count(now) == 2
	}, fails)
	s.gives("survived").after("0:A! A! A 0:BC 0:A").lists("p.A: flaky")
}

func TestAMutantHasNotSurvivedAFlakyTestThatItCannotPass(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool { return count(now) == 2 || now.mutated() }, fails)
	s.gives("skipped/untrusted-test").after("0:A! A! A 0:BC 0:A!×3").lists("p.A: flaky; 1 mutant: only")
}

func TestOneUnluckyFailureIsNoKill(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool { return count(now) == 1 }, fails)
	if s.gives("survived").after("0:A! A 0:A A 0:A A 0:A A 0:A A 0:A A 0:A A 0:A 0:ABC").
		lists("a.go:0, mutant m0: p.A"); !strings.HasPrefix(s.results.NotChecked[0].Text, "p.A failed in 1 of 8 runs") {
		t.Errorf("got %+v", s.results.NotChecked)
	}
}

func TestAMutantThatOftenFailsIsKilledSometimes(t *testing.T) {
	s, runs := newScriptedRun(t), 0
	s.start, s.a.cost, s.tests = 200*ms, 0, s.tests[:1]
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool {
		if now.mutated() {
			runs++
		}
		return now.mutated() && runs != 2 && runs != 4
	}, fails)
	s.gives("killed/sometimes A").after("0:A! A 0:A A 0:A! 0:A A 0:A! A 0:A!×2 A 0:A!×2 A").lists("")
}

func TestAFailureWithAPeriodIsNoKill(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.start, s.a.cost, s.tests = 100*ms, 0, s.tests[:1]
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool { return count(now)%4 == 1 }, fails)
	s.gives("survived").after("0:A! A 0:A A 0:A! 0:A A 0:A A! A×3 A! A×2 0:() 0:A").lists("p.A: flaky")
}

func TestEachKillByAnUnsteadyTestHasAGreenRunInside(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost, s.tests, s.a.Nondeterministic = 70*ms, 0, s.tests[:1], true
	s.a.kills(0, 1)
	s.gives("killed A, killed A").after("0:A! A×3 0:A! 1:A! A 1:A! A")
}

func TestEachKillOfUnsteadyCodeIsRepeated(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects[1].Nondeterministic = true
	s.a.kills(0, 1)
	s.gives("killed A, killed A").after("0:A! A 0:A! 1:A! A 1:A! ABC")
}

func TestAKillThatTheKillerAloneDoesNotRepeatIsRepeatedTwiceInOrder(t *testing.T) {
	s := newScriptedRun(t)
	s.c.Stateful, s.c.differs = true, []int32{0}
	s.c.does = when(func(now observedRun) bool { return now.mutated() && !now.alone() }, fails)
	s.gives("killed C").after("0:ABC! C 0:C ABC 0:ABC!×2 ABC")
}

func TestKillsAfterAMutantsDamageAreVoid(t *testing.T) {
	s, damaged := newScriptedRun(t), false
	s.a.differs, s.a.does = []int32{0, 1, 2}, when(func(now observedRun) bool {
		damaged = damaged || now.Mutant == 1
		return damaged || now.Mutant == 0
	}, fails)
	s.b.kills(2)
	s.gives("skipped/untrusted-test, skipped/untrusted-test, killed B").
		after("0:A! A 0:A! 1:A! 2:A! ABC!×2 0:BC 1:BC 2:B! B 2:B! BC").
		lists("p.A: it; test order, for 1 kill: the; 2 mutants: only")
}

func TestKillersGetAControlAsTheRunGoes(t *testing.T) {
	s := newScriptedRun(t)
	s.tests, s.a.cost = s.tests[:1], 0
	for i := range verifyRatio + 2 {
		if s.a.kills(int32(i)); i >= len(s.subjects) {
			s.addMutant(i)
		}
	}
	if s.gives(strings.Repeat("killed A, ", verifyRatio+1) + "killed A"); strings.Count(" "+
		strings.Join(s.phrase[s.firstMutated():], " ")+" ", " A ") != 3 {
		t.Errorf("want the first kill's control, one on the way and one at the end: %s", s.phrase)
	}
}

func TestASlowKillerMustPassBesideACopyOfItself(t *testing.T) {
	s := newScriptedRun(t)
	s.workers, s.tests, s.a.cost, s.b.cost = 2, s.tests[:2], time.Minute, ms
	s.a.does = when(func(now observedRun) bool { return now.beside }, fails)
	s.a.kills(0)
	s.gives("killed A").after("0:B 0:A! A 0:A! A!×2 A AB!×4 0:B 0:A! A 0:A! A").
		lists("p in parallel: its; test order, for 1 kill: the")
}

func TestAfterAFailureThatDidNotRepeatEveryKillIsRepeated(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.b.kills(0, 1)
	s.a.differs, s.a.does = []int32{2}, when(func(now observedRun) bool {
		return now.Mutant == 2 && count(now) == 1
	}, fails)
	if s.gives("killed B, killed B, survived"); !strings.HasSuffix(condense(s.phrase), "1:B!×2 ABC") ||
		s.results.NotChecked[0].File != "a.go" {
		t.Errorf("got %+v after %s", s.results.NotChecked, condense(s.phrase))
	}
}

func TestASurvivorThatOnceFailedIsNotStored(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.Cache, s.a.differs, s.a.does = t.TempDir(), []int32{0},
		when(func(now observedRun) bool { return count(now) == 1 }, fails)
	s.gives("survived").gives("survived")
}

func TestARepeatThatFailsInAnotherTestIsWeighed(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.Exact = true
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool { return count(now) == 1 }, fails)
	s.b.kills(0)
	s.gives("killed B").after("0:A! ABC 0:AB! ABC 0:AB!×2 ABC 0:AB!×2 ABC 0:AB!×2 ABC")
}

func TestAKillerThatFailsByItselfWithNoMutantKillsNothing(t *testing.T) {
	s, count := newScriptedRun(t), since()
	s.c.Stateful, s.c.differs = true, []int32{0}
	s.c.does = when(func(now observedRun) bool { return count(now) == 1 || count(now) == 2 }, fails)
	s.gives("survived").after("0:ABC! C! C 0:AB 0:C").lists("p.C: flaky")
}

func TestAnotherFailureOfTheKillerByItselfIsNoRepeat(t *testing.T) {
	for want, alone := range map[string]act{"0:C!": failsElsewhere, "0:C?": spins} {
		s := newScriptedRun(t)
		s.c.Stateful, s.c.differs = true, []int32{0}
		s.c.does = func(now observedRun) act {
			return when(observedRun.mutated, map[bool]act{true: alone, false: fails}[now.alone()])(now)
		}
		s.gives("killed C").after("0:ABC! C " + want + " ABC 0:ABC!×2 ABC")
	}
}

func TestOnlyTheFirstKillByAnUnsteadyTestGetsManyControls(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost, s.b.cost, s.c.cost, s.c.Nondeterministic, s.c.Stateful = 2*ms, 2*ms, 2*ms, ms, true, true
	s.c.kills(0, 1)
	s.gives("killed C, killed C").after("0:ABC! ABC×9 0:ABC! 1:ABC! C 1:C! ABC")
}

func TestAHangUnderLimitsThatWereTooTightIsTriedAgain(t *testing.T) {
	for name, grow := range map[string]func(*scriptedRun){
		"wall": func(s *scriptedRun) { s.c.cost = 2 * time.Minute },
		"CPU":  func(s *scriptedRun) { s.cpu = sampleTimeout / 4 },
	} {
		t.Run(name, func(t *testing.T) {
			s, count := newScriptedRun(t), since()
			s.c.cost, s.c.differs = time.Minute, []int32{0}
			s.c.does = when(func(now observedRun) bool {
				if count(now) == 2 {
					grow(s)
				}
				return count(now) == 1
			}, spins)
			s.gives("survived").after("0:() 0:C?? C 0:C")
		})
	}
}

func TestAHangOfAnUnsteadyTestIsSeenAgainAfterItsControl(t *testing.T) {
	s := newScriptedRun(t)
	s.tests, s.a.Nondeterministic = s.tests[:1], true
	s.a.meets(spins, 0)
	s.gives("timeout/cpu A").after("0:A? 0:A?? A 0:A? A")
}

func TestASlowKillerThatPassesBesideItselfIsAskedThatOnce(t *testing.T) {
	s := newScriptedRun(t)
	s.workers, s.tests, s.a.cost, s.b.cost = 2, s.tests[:2], time.Minute, ms
	s.a.kills(0)
	s.gives("killed A").after("0:B 0:A! A 0:A! A×3").lists("test order, for 1 kill: the")
}

func TestATestThatSwitchesUpsetAndThatFailsByItselfRunsInItsSuite(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.c.cost, s.c.differs = s.subjects[:1], time.Minute, []int32{0}
	s.a.cost, s.b.cost = ms, ms
	s.b.does = when(func(now observedRun) bool { return instrumented(now) || now.alone() }, fails)
	s.gives("survived").after("0:A 0:C plain:0:B! plain:B!×2 0:A 0:C plain:0:ABC")
}

func TestAFlakyTestHasItsSayOnTheBuildThatHasTheMutant(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.subjects[0].Switched = s.subjects[:1], false
	s.a.differs, s.a.does = []int32{0}, func(now observedRun) act {
		if now.nth == 4 {
			return fails
		}
		return when(observedRun.mutated, spins)(now)
	}
	s.gives("skipped/untrusted-test").after("plain:0:BC plain:0:A??")
}

func TestEveryKillerThatBrokeIsFoundByTheLastControls(t *testing.T) {
	s, damaged := newScriptedRun(t), false
	s.a.cost, s.b.cost, s.c.cost = time.Minute, time.Minute, time.Minute
	for i, test := range s.tests[:2] {
		test.differs, test.does = []int32{int32(i)},
			when(func(now observedRun) bool { return damaged || now.Mutant == i }, fails)
	}
	s.c.differs, s.c.does = []int32{2}, func(now observedRun) act { damaged = damaged || now.Mutant == 2; return passes }
	s.gives("skipped/untrusted-test, skipped/untrusted-test, survived").
		after("0:() 0:A! A 0:A! 1:() 1:B! B 1:B! 2:() 2:C A!×2 B!×2 0:() 1:()")
}

func TestATestThatKeepsChangingEndsInAnError(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.tests = s.subjects[:1], nil
	for name := range strings.SplitSeq("ABCDEFGHIJKLMNOPQRSTU", "") {
		count := since()
		s.tests = append(s.tests,
			&sampleTest{
				differs: []int32{0}, cost: time.Second, does: when(func(now observedRun) bool { return count(now) > 0 }, fails),
			})
		s.tests[len(s.tests)-1].Name = name
	}
	if err := s.try(); err != nil || s.verdicts() != "error" || s.results.Verdicts[0].Detail != errChanged.Error() {
		t.Errorf("got %v and %+v", err, s.results.Verdicts)
	}
}

func TestAControlIsDueAfterManyKillsOrSomeTimeIfItIsCheapBesideThose(t *testing.T) {
	after := func(kills int64, since time.Duration) func(*checkerFixture) {
		return func(x *checkerFixture) { x.s.unverifiedKills.Store(kills); x.s.sinceVerified.Store(int64(since)) }
	}
	holdFacts(t, func(x *checkerFixture) [2]int64 {
		if err := x.verifyKillersIfDue(t.Context(), x.s); err != nil {
			t.Fatal(err)
		}
		return [2]int64{x.s.unverifiedKills.Load(), x.s.sinceVerified.Load()}
	}, []fact[[2]int64]{
		{"not yet", after(31, 2*time.Second-1), [2]int64{31, int64(2*time.Second - 1)}},
		{"many kills", after(32, 1), [2]int64{}},
		{"some time", after(1, 2*time.Second), [2]int64{}},
	})
}

func TestOnlyAGreenRunOfWholeTestsClearsTheKillsBeforeIt(t *testing.T) {
	x := newScriptedRun(t).stage()
	x.b.set(flaky)
	cleared := func(sel selection) string {
		if _, err := x.control(t.Context(), x.pool.Workers[0], sel); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(x.a.lastControl, x.b.lastControl, x.c.lastControl)
	}
	if got := cleared(only(target.Switched, x.a).in(&part{test: x.a})) + ", " +
		cleared(only(target.Switched, x.a, x.b)); got != "0 0 0, 2 0 0" {
		t.Errorf("got %s", got)
	}
}

func TestTwoControlsAreRedIfEitherIsAndElseVouchForTheirTests(t *testing.T) {
	s := newScriptedRun(t)
	s.workers = 2
	x := s.stage()
	s.b.does = always(fails)
	var got []bool
	for _, sel := range []selection{only(target.Switched, x.a).in(&part{test: x.a}), only(target.Switched, x.b)} {
		o, err := x.runTwoControls(t.Context(), sel)
		got = append(got, o.Passed && err == nil, sel.tests[0].ranInParallel.Load())
	}
	if fmt.Sprint(got, x.c.ranInParallel.Load(), x.a.lastControl > 0,
		condense(s.phrase)) != "[true true false false] false trueA×2 B!×2" {
		t.Errorf("got %v after %v", got, s.phrase)
	}
}

func TestARedFromBeforeItsSuiteChangedIsNotHeldAgainstATest(t *testing.T) {
	s := newScriptedRun(t)
	x := s.stage()
	sel := only(target.Switched, x.a)
	x.setAside([]*test{x.b}, flaky)
	if err := x.handleRedControl(t.Context(), sel, outcome(proc.Exited, "A failed"), 0); err != errChanged ||
		!x.a.usable() || len(s.turns) > 0 {
		t.Errorf("got %v after %s", err, s.phrase)
	}
}

// slowFailure is a run in which A failed, after a minute.
func slowFailure() target.Outcome {
	o := outcome(proc.Exited, "A failed")
	o.Usage.Wall = time.Minute
	return o
}

func TestATestThatNowAlwaysFailsIsBrokenUnlessItWasNeverTriedByItself(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost = time.Minute, 0
	l := s.stage().pool
	var sel selection
	holdFacts(t, func(x *checkerFixture) string {
		x.target, x.pool = s.sample, l
		if err := x.handleRedControl(t.Context(), sel, slowFailure(), 0); err != errChanged {
			t.Errorf("got %v", err)
		}
		return map[trustLevel]string{trusted: "trusted", flaky: "flaky", broken: "broken"}[x.a.trust()] +
			map[bool]string{true: " in order"}[x.a.needsOrder.Load()]
	}, prepared(func(x *checkerFixture) {
		s.a.does, sel = always(fails), only(target.Plain, x.a)
		x.a.markPlain()
	}, []fact[string]{
		{"the baseline could not try it", unchanged, "trusted in order"},
		{"it passed by itself before", func(x *checkerFixture) { x.measure(sel, proc.Usage{}) }, "broken"},
		{"the baseline did try it", func(x *checkerFixture) { x.a.failsSwitched.Store(false) }, "broken"},
		{"it fails in its suite", func(x *checkerFixture) { sel = x.s.all(whole, target.Plain) }, "broken"},
		{"it passes again", func(*checkerFixture) { s.a.does = nil }, "flaky"},
	}))
}

func TestOnlyAWholeGreenRecheckTellsWhatASuiteCosts(t *testing.T) {
	s := newScriptedRun(t)
	l := s.stage().pool
	var sel selection
	holdFacts(t, func(x *checkerFixture) bool {
		x.target, x.pool = s.sample, l
		if _, _, err := x.recheck(t.Context(), sel, sel.request(target.None, proc.Limits{}), slowFailure(), 0); err != nil {
			t.Error(err)
		}
		return x.usual(x.s.all(whole, target.Switched)).Wall > 0
	}, prepared(func(x *checkerFixture) { s.a.does, sel = nil, x.s.all(whole, target.Switched) }, []fact[bool]{
		{"green", unchanged, true},
		{"red", func(*checkerFixture) { s.a.does = always(fails) }, false},
		{"one test", func(x *checkerFixture) { sel = only(target.Switched, x.a) }, false},
		{"a recording", func(*checkerFixture) { sel.build = target.Recording }, false},
	}))
}

func TestCompanyIsBlamedOnlyForATestThatPassesWithoutIt(t *testing.T) {
	s := newScriptedRun(t)
	s.workers, s.tests = 2, s.tests[:1]
	l := s.stage().pool
	holdFacts(t, func(x *checkerFixture) string {
		x.target, x.pool, s.phrase = s.sample, l, nil
		sel := only(target.Plain, x.a)
		_, runs, err := x.recheck(t.Context(), sel, sel.request(target.None, proc.Limits{}), slowFailure(), 0)
		if len(runs) != 1 || err != nil || x.s.repeatKills.Load() != x.s.clashes.Load() ||
			x.s.clashes.Load() && x.s.generation.Load() == 0 {
			t.Errorf("%d runs, %v; wary: %v, in generation %d", len(runs), err, x.s.repeatKills.Load(), x.s.generation.Load())
		}
		return condense(s.phrase) + map[bool]string{true: ": crowds"}[x.s.clashes.Load()]
	}, prepared(func(*checkerFixture) {
		s.a.does = when(func(now observedRun) bool { return now.beside }, fails)
	}, []fact[string]{
		{"it fails beside itself", unchanged, "plain:A plain:A!×4: crowds"},
		{"it fails by itself too", func(*checkerFixture) { s.a.does = always(fails) }, "plain:A!"},
		{"it had no company", func(x *checkerFixture) { x.s.alone.Store(true) }, "plain:A"},
	}))
}
