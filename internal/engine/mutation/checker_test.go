package mutation

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

func TestTheLikeliestTestGoesFirstAndAKnownPlaceIsTrusted(t *testing.T) {
	s := newScriptedRun(t)
	s.b.kills(0, 1)
	s.a.meets(passes, 2)
	s.gives("killed B, killed B, survived").prepared("ABC rec:ABC rec:A rec:B rec:C ABC").
		after("0:B! B 0:B! 1:B! 2:A 2:ABC ABC").lists("test order, for 2 kills: the")
	if got := strings.Join(slices.Concat(s.heard.stages, s.heard.judged),
		" "); got != "running the tests with no mutant recording what each test reaches 0/3 1/3 2/3 3/3" {
		t.Errorf("heard: %s", got)
	}
}

func TestEachNewPlaceGetsAControlAndARepeat(t *testing.T) {
	s := newScriptedRun(t)
	s.b.kills(0)
	s.b.meets(failsElsewhere, 1)
	s.gives("killed B, killed B").after("0:B! B 0:B! 1:B! B 1:B! ABC")
}

func TestGuessesComeInLargerBatchesUntilTheSuiteIsCheaper(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.subjects = 100*ms, s.subjects[:1]
	for _, name := range strings.Split("DEFGHIJKLM", "") {
		s.tests = append(s.tests, &sampleTest{cost: 700 * ms})
		s.tests[len(s.tests)-1].Name = name
	}
	for _, test := range s.tests {
		test.meets(passes, 0)
	}
	s.gives("survived").after("0:A 0:BC 0:ABCDEFGHIJKLM")
	s.c.kills(0)
	s.gives("killed C").after("0:A 0:BC! 0:C! C 0:C! ABCDEFGHIJKLM")
}

func TestASmallSuiteRunsWholeAndRepeatsEveryKill(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost, s.b.cost, s.c.cost = 40*ms, ms, ms, ms
	s.b.kills(0, 1)
	s.gives("killed B, killed B").after("0:AB! ABC 0:AB! 1:AB!×2 ABC").lists("")
}

func TestATestThatSharesStateKillsOnlyInOrder(t *testing.T) {
	s := newScriptedRun(t)
	s.c.Stateful, s.c.differs = true, []int32{0, 1}
	s.c.does = when(func(now observedRun) bool { return now.Mutant == 0 || now.Mutant == 1 && now.alone() }, fails)
	s.gives("killed C, survived").after("0:ABC! C 0:C! 1:ABC ABC").lists("")
}

func TestWhatOneTestLeavesBehindCanFailAnother(t *testing.T) {
	s := newScriptedRun(t)
	s.a.meets(passes, 0)
	s.c.does = when(observedRun.mutated, fails)
	s.gives("killed C").after("0:A 0:ABC! ABC 0:ABC! ABC")
}

func TestAMutantThatRemembersGetsWholeSuites(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects[0].Remembers, s.subjects[1].Remembers, s.a.cost = true, true, time.Minute
	s.b.kills(0)
	s.b.meets(passes, 1)
	s.gives("killed B, survived").after("0:AB! ABC 0:AB! B 1:ABC")
}

func TestExactTakesNoShortcut(t *testing.T) {
	s := newScriptedRun(t)
	s.Exact, s.a.cost = true, time.Minute
	s.b.kills(0, 1)
	s.gives("killed B, killed B").after("0:AB! ABC 0:AB! 1:AB! ABC 1:AB! ABC").lists("")
}

func TestACrashBeforeTheFirstTestIsAKill(t *testing.T) {
	s := newScriptedRun(t)
	s.a.differs, s.frame = []int32{0}, when(observedRun.mutated, crashes)
	s.gives("killed p (outside any test)").after("0:()! A 0:()! ABC")
}

func TestAHangIsPaidForOnceAndOnlyIfNoOtherTestFails(t *testing.T) {
	s := newScriptedRun(t)
	s.a.meets(spins, 0, 1)
	s.b.meets(passes, 0)
	s.c.kills(1)
	s.gives("timeout/cpu A, killed C").after("0:B 0:A? 0:A?? ABC 1:C! C 1:C! ABC")
	if s.results.Hanging == 0 {
		t.Error("no time went to hangs")
	}
}

func TestARunThatIsOnlySlowIsNoTimeout(t *testing.T) {
	s := newScriptedRun(t)
	s.a.differs, s.a.does = []int32{0}, when(observedRun.hasShortLimit, spins)
	s.gives("survived").after("0:A? 0:ABC")
}

func TestAWaitIsATimeoutOnlyWithNoOtherWorkerRunning(t *testing.T) {
	s := newScriptedRun(t)
	s.workers, s.start, s.tests, s.a.cost = 2, ms, s.tests[:1], 0
	s.a.meets(stalls, 0)
	s.gives("timeout/blocked A").after("0:A? 0:A??×2 A×2")
}

func TestASlowTestRunsOnlyForWhatDiffersInIt(t *testing.T) {
	s := newScriptedRun(t)
	s.a.cost, s.b.cost, s.c.cost = time.Minute, ms, 2*time.Minute
	s.a.meets(passes, 0, 2)
	s.b.meets(passes, 1)
	s.c.kills(2)
	s.gives("survived, survived, killed C").prepared("ABC rec:ABC rec:A rec:B rec:C B").
		after("0:B 0:A 1:B 2:B 2:C! C 2:C! C").lists("p.A: slow; p.C: slow; test order, for 1 kill: the")
}

func TestSlowTestsRunTogetherOnceThatIsCheaper(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost, s.b.cost, s.c.cost = time.Minute, time.Second, time.Second, time.Second
	for _, test := range s.tests {
		test.meets(passes, 0)
	}
	s.gives("survived").after("0:() 0:A 0:ABC")
}

func TestASlowTestThatSharesStateKillsOnlyInOrder(t *testing.T) {
	s := newScriptedRun(t)
	s.c.Stateful, s.c.cost, s.a.cost = true, time.Minute, time.Hour
	s.c.does = when(func(now observedRun) bool { return now.Mutant == 0 || now.Mutant == 1 && now.alone() }, fails)
	s.c.differs = []int32{0, 1, 2}
	s.gives("killed C, survived, survived").after("0:() 0:C! C 0:C! 0:ABC! C 1:() 1:C! 1:ABC 2:() 2:C C")
}

func TestItRunsInOrderAtOnceIfItIsMostOfItsSuite(t *testing.T) {
	s := newScriptedRun(t)
	s.c.Stateful, s.c.Nondeterministic, s.c.cost, s.a.cost = true, true, time.Minute, 30*time.Second
	s.c.kills(0, 1)
	s.gives("killed C, killed C").after("0:() 0:C! C 0:C! 0:ABC! C 0:C! 1:() 1:ABC! C 1:C! C")
}

func TestASlowTestThatHangsByItselfIsATimeout(t *testing.T) {
	s := newScriptedRun(t)
	s.c.Stateful, s.c.cost, s.a.cost = true, time.Minute, time.Hour
	s.c.meets(spins, 0)
	s.gives("timeout/cpu C").after("0:() 0:C?? C 0:C? C")
}

// withTable makes A a slow table, with a row for each letter, in the first of which enough mutants differ.
func (s *scriptedRun) withTable(rows string) []*sampleTest {
	s.a.Table, s.a.cost, s.tests = true, 0, s.tests[:1]
	for _, name := range strings.Split(rows, "") {
		s.a.rows = append(s.a.rows, &sampleTest{cost: time.Minute})
		s.a.rows[len(s.a.rows)-1].Name = name
	}
	for i := range partsFrom {
		if s.a.rows[0].differs = append(s.a.rows[0].differs, int32(i)); i >= len(s.subjects) {
			s.addMutant(i)
		}
	}
	return s.a.rows
}

func TestOnlyTheRowsThatDifferRun(t *testing.T) {
	s := newScriptedRun(t)
	rows := s.withTable("wxyz")
	rows[0].does = when(func(now observedRun) bool { return now.Mutant > 1 }, fails)
	rows[1].meets(passes, 0, 1)
	rows[2].kills(1)
	s.gives("survived" + strings.Repeat(", killed A", partsFrom-1)).
		after("0:() rec:A-wxyz rec:A-xyz rec:A-wyz rec:A-wxz " +
			"rec:A-wxy 0:A-wyz 0:A-xyz 1:() 1:A-wxz! A-wxz 1:A-wxz! 2:() 2:A-xyz! 3:() 3:A-xyz! 4:() 4:A-xyz! 5:() 5:A-xyz! " +
			"6:() 6:A-xyz! 7:() 7:A-xyz! A").lists("some subtests of p.A: slow; test order, for 7 kills: the")
}

func TestRowsThatNeedEachOtherRunTogether(t *testing.T) {
	s := newScriptedRun(t)
	s.withTable("xy")[1].does = when(func(now observedRun) bool { return slices.Contains(now.Without.Names, "x") }, fails)
	s.gives("survived" + strings.Repeat(", survived", partsFrom-1)).
		after("0:() rec:A-xy rec:A-y rec:A-x! 0:A 1:() 1:A 2:() 2:A 3:() 3:A 4:() 4:A 5:() 5:A 6:() 6:A 7:() 7:A").lists("")
}

func TestARowThatSeemsToHangGetsTheWholeTestsTime(t *testing.T) {
	s := newScriptedRun(t)
	s.withTable("xy")[0].does = when(func(now observedRun) bool { return now.Mutant == 0 && now.hasShortLimit() }, spins)
	s.gives("survived" + strings.Repeat(", survived", partsFrom-1)).
		after("0:() rec:A-xy rec:A-y rec:A-x 0:A-y? 0:A 1:() " +
			"1:A-y 2:() 2:A-y 3:() 3:A-y 4:() 4:A-y 5:() 5:A-y 6:() 6:A-y 7:() 7:A-y")
}

func TestAMutantWithoutASwitchIsBuiltByItself(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects[0].Switched, s.subjects[1].Traced = false, false
	s.b.kills(0)
	if s.gives("killed B, survived").after("plain:0:AB! plain:ABC plain:0:AB! plain:1:ABC ABC"); s.results.Rebuilt != 2 {
		t.Errorf("%d were rebuilt", s.results.Rebuilt)
	}
}

func TestAMutantThatDoesNotBuildIsAnErrorUnlessThatWasForeseen(t *testing.T) {
	s := newScriptedRun(t)
	s.Rebuild, s.unbuilt, s.subjects, s.subjects[0].MayNotBuild = true, true, s.subjects[:2], true
	s.gives("skipped/does-not-compile, error")
	if v := s.results.Verdicts; v[0].Detail != "refused" || v[1].Detail != "refused" || len(s.results.Problems) != 1 {
		t.Errorf("got %+v", s.results)
	}
}

func TestAMutantThatTheBudgetHasNoTimeForIsSkipped(t *testing.T) {
	s := newScriptedRun(t)
	s.Options.Deadline, s.Rank, s.a.cost = time.Now().Add(time.Hour), []int{1, 0, 0}, time.Hour
	s.a.kills(0)
	s.b.kills(1)
	s.gives("skipped/budget, killed B")
	s.Options.Deadline = time.Unix(1, 0)
	if err := s.try(); !errors.Is(err, ErrBudget) || s.verdicts() != "skipped/not-run, skipped/not-run, skipped/not-run" {
		t.Errorf("with no time at all: %v, and %s", err, s.verdicts())
	}
}

func TestAnInterruptedRunKeepsWhatWasKnown(t *testing.T) {
	s := newScriptedRun(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.a.kills(0, 1, 2)
	s.frame = func(now observedRun) act {
		if now.Mutant == 1 {
			cancel()
		}
		return passes
	}
	l := s.open()
	defer l.Close()
	s.Options.Fixtures = pool.NewFixtures(l, nil)
	var err error
	if s.results, err = Judge(ctx, l, s.sample, s.Options, &recordingObserver{}); !errors.Is(err, context.Canceled) ||
		s.verdicts() != "killed A, skipped/not-run, skipped/not-run" {
		t.Errorf("got %v, and %s", err, s.verdicts())
	}
}

func TestARebuildRunsNoSwitch(t *testing.T) {
	s := newScriptedRun(t)
	s.Rebuild, s.subjects = true, s.subjects[:1]
	s.a.meets(passes, 0)
	s.gives("survived").after("plain:0:ABC")
}

func TestASlowTestThatFailsByItselfRunsWithItsSuite(t *testing.T) {
	s := newScriptedRun(t)
	s.c.cost, s.a.cost, s.c.differs, s.c.does = time.Minute, time.Hour, []int32{0}, when(observedRun.alone, fails)
	s.gives("survived").after("0:() 0:ABC")
}

func TestAfterAFewSeemingHangsTheTimeoutIsPaid(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.subjects[0].Stateful = s.subjects[:1], true
	for _, name := range strings.Split("DEF", "") {
		s.tests = append(s.tests, &sampleTest{Test: target.Test{Name: name}, cost: 700 * ms})
	}
	for _, test := range s.tests {
		test.meets(spins, 0)
	}
	s.gives("timeout/cpu A").after("0:A? 0:B? 0:C? 0:D? 0:A?? ABCDEF×2")
}

func TestOnlyQuickTestsThatRunByThemselvesAreTriedPastAHang(t *testing.T) {
	s := newScriptedRun(t)
	s.a.cost, s.b.cost, s.c.cost = ms, ms, time.Minute
	s.a.meets(spins, 0)
	s.b.differs, s.b.does = []int32{0}, when(observedRun.alone, fails)
	s.c.kills(0)
	s.gives("timeout/cpu A").after("0:A? 0:A?? AB×2")

	s = newScriptedRun(t)
	s.Exact = true
	s.a.meets(spins, 0)
	s.b.kills(0)
	s.gives("timeout/cpu A").after("0:A? 0:A?? ABC×2")
}

func TestAFailureOfABatchIsTriedAgainInOneTest(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.subjects[0].Stateful = s.subjects[:1], true
	s.a.meets(spins, 0)
	s.b.meets(passes, 0)
	s.c.meets(passes, 0)
	s.frame = when(func(now observedRun) bool { return now.mutated() && len(now.Only) == 2 }, crashes)
	s.gives("timeout/cpu A").after("0:A? 0:()! 0:B 0:C 0:A?? ABC×2")
}

func TestATableRunsWholeUnlessItsPartsAreSoundAndWorthIt(t *testing.T) {
	for want, change := range map[string]func(*scriptedRun){
		"0:() 0:A":               func(s *scriptedRun) { s.a.rows[0].differs = s.a.rows[0].differs[:partsFrom-1] },
		"0:() 0:A ":              func(s *scriptedRun) { s.a.rows = s.a.rows[:1] },
		"0:() 0:A 1:":            func(s *scriptedRun) { s.a.Stateful = true },
		"0:() rec:A-xy 0:A 1:()": func(s *scriptedRun) { s.a.cost = time.Hour },
		"0:() rec:A-xy rec:A-y rec:A-x 0:A 1:()": func(s *scriptedRun) {
			s.a.rows[0].does = func(now observedRun) act {
				if len(now.Without.Names) > 0 { // by itself it reaches less
					s.a.rows[0].differs = s.a.rows[0].differs[:1]
				}
				return passes
			}
		},
	} {
		s := newScriptedRun(t)
		s.withTable("xy")
		if change(s); s.try() != nil || !strings.HasPrefix(condense(s.phrase[s.firstMutated():]), want) {
			t.Errorf("got %s, want %s", condense(s.phrase[s.firstMutated():]), want)
		}
	}
}

func TestRowsRunInLargerBatchesAndTheKillersGoFirst(t *testing.T) {
	s := newScriptedRun(t)
	rows := s.withTable("uvwxyz")
	for _, row := range rows[1:] {
		row.differs = rows[0].differs
	}
	rows[4].does = when(observedRun.mutated, fails)
	s.gives("killed A" + strings.Repeat(", killed A", partsFrom-1)).after("0:() rec:A-uvwxyz rec:A-vwxyz rec:A-uwxyz " +
		"rec:A-uvxyz rec:A-uvwyz rec:A-uvwxz rec:A-uvwxy 0:A-vwxyz 0:A-uxyz 0:A-uvw! A-uvw 0:A-uvw! " +
		"1:() 1:A-uvwxz! 2:() 2:A-uvwxz! 3:() 3:A-uvwxz! 4:() 4:A-uvwxz! 5:() 5:A-uvwxz! 6:() 6:A-uvwxz! 7:() 7:A-uvwxz! A")
}

func TestABudgetsMutantsAreJudgedByRankAfterAnEstimate(t *testing.T) {
	s := newScriptedRun(t)
	s.Options.Deadline, s.Rank, s.start = time.Now().Add(time.Hour), []int{1, 0, 2}, time.Minute
	s.a.kills(0, 1)
	if s.gives("killed A, killed A"); s.turns[s.firstMutated()].Mutant != 1 || len(s.heard.warned) != 1 ||
		!strings.Contains(s.heard.warned[0], " for 2 mutants") {
		t.Errorf("heard %q, and ran %s", s.heard.warned, s.phrase)
	}
}

func TestATableThatMayFailForItsSwitchesIsNotDivided(t *testing.T) {
	s := newScriptedRun(t)
	x := s.stage()
	x.a.split.subtests, x.a.split.differed = []string{"x", "y"}, partsFrom
	x.a.failsRecorded.Store(true)
	if parts, err := x.newCheck(x.m).differingParts(t.Context(), testDiff{x.a, true, true}); parts != nil || err != nil ||
		len(s.turns) > 0 {
		t.Errorf("got %v, %v after %s", parts, err, s.phrase)
	}
}

func TestOfRowsThatAreAsLikelyToKillTheCheaperGoesFirst(t *testing.T) {
	x, differs := newScene(), target.Trace{Differed: []int32{0}}
	dear, cheap := &part{test: x.a, trace: differs, usage: usageOf(9, 0)},
		&part{test: x.a, trace: differs, usage: usageOf(1, 0)}
	d := &x.a.split
	d.subtests, d.differed = []string{"x", "y"}, partsFrom
	d.once.Do(func() { d.parts = []*part{dear, cheap} })
	if parts, err := x.newCheck(x.m).differingParts(t.Context(),
		testDiff{x.a, true, true}); !slices.Equal(parts, []*part{cheap, dear}) || err != nil {
		t.Errorf("got %v, %v", parts, err)
	}
}
