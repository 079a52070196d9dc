package mutation

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

const unjudged = "skipped/not-run, skipped/not-run, skipped/not-run"

func always(does act) func(observedRun) act { return func(observedRun) act { return does } }

func instrumented(now observedRun) bool { return now.Build != target.Plain }
func recorded(now observedRun) bool     { return now.Build == target.Recording }

func TestRedTestsAreAllNamedAlsoBehindACrash(t *testing.T) {
	s := newScriptedRun(t)
	s.a.does, s.c.does = always(crashes), always(fails)
	s.gives(unjudged).prepared("A!×2 plain:A! BC!×2 plain:BC!")
	want := "The tests fail with no mutant, so a failure would prove nothing:\n  p.A\n  p.C\n      (output)\n      " +
		"(output)\nFix that first, or leave it out with:\n  --skip A,C"
	if !slices.Equal(s.results.Problems, []string{want}) {
		t.Errorf("got %q", s.results.Problems)
	}
}

func TestASuiteThatSkipsEverythingJudgesNothing(t *testing.T) {
	s := newScriptedRun(t)
	s.tests, s.a.does = s.tests[:1], always(skips)
	if s.gives(unjudged).lists("p.A: the"); len(s.results.Problems) != 1 ||
		!strings.HasPrefix(s.results.Problems[0], "No test ran") {
		t.Errorf("got %q", s.results.Problems)
	}
}

func TestQuickTestsThatMeetNoMutantAreNotRecordedAlone(t *testing.T) {
	s := newScriptedRun(t)
	s.a.cost, s.b.cost = ms, ms
	s.b.meets(passes, 0)
	s.gives("survived").prepared("ABC rec:ABC rec:B rec:C ABC")
}

func TestAnIndivisibleSuiteIsOnlyEverRunWhole(t *testing.T) {
	s := newScriptedRun(t)
	s.Indivisible = true
	s.b.kills(0)
	s.gives("killed B").prepared("ABC rec:ABC ABC").after("0:AB! ABC 0:AB! ABC")
}

func TestAnOptionalSuiteIsDismissedAfterOneRunUnlessItHasAPart(t *testing.T) {
	for name, change := range map[string]func(*scriptedRun){
		"none":     func(*scriptedRun) {},
		"reaches":  func(s *scriptedRun) { s.a.meets(passes, 0) },
		"reads":    func(s *scriptedRun) { s.a.reads = []string{"a.go"} },
		"untraced": func(s *scriptedRun) { s.subjects[0].Traced = false },
		"upset":    func(s *scriptedRun) { s.a.does = when(recorded, fails) },
	} {
		s := newScriptedRun(t)
		s.Optional, s.tests = true, s.tests[:1]
		if change(s); s.try() != nil || (len(s.turns) == 1) != (name == "none") {
			t.Errorf("%s: the runs were %s", name, s.phrase)
		}
	}
}

func TestATestThatSwitchesUpsetRunsOnPlainBuilds(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.b.does = s.subjects[:2], when(func(now observedRun) bool {
		return instrumented(now) || now.Mutant == 0
	}, fails)
	s.gives("killed B").prepared("ABC!×2 plain:ABC AC rec:AC rec:A rec:B! rec:C AC").
		after("plain:0:AB! plain:ABC plain:0:AB! plain:1:ABC plain:B").lists("p.B on the shared build: instrumentation")
}

func TestASuiteThatSwitchesUpsetRunsOnPlainBuilds(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.frame = s.subjects[:2], when(instrumented, crashes)
	s.b.kills(0)
	s.gives("killed B, survived").prepared("()!×2 plain:ABC×2").
		after("plain:0:AB! plain:ABC plain:0:AB! plain:1:ABC plain:B").
		lists("p (outside any test) on the shared build: instrumentation")
}

func TestASuiteThatRecordingUpsetsRunsOnPlainBuilds(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.frame = s.subjects[:1], when(recorded, crashes)
	s.gives("survived").prepared("ABC rec:()!×5").after("plain:0:ABC")
}

func TestATestThatRecordingUpsetsKillsOnlyOnAPlainBuild(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.b.differs = s.subjects[:2], []int32{0, 1}
	s.b.does = when(func(now observedRun) bool {
		return recorded(now) || now.Mutant == 0 || now.Mutant == 1 && instrumented(now)
	}, crashes)
	s.c.meets(passes, 0)
	s.gives("killed B, survived").prepared("ABC rec:AB!×2 rec:AC rec:A rec:B! rec:C ABC").after("0:C 0:AB! plain:0:AB! " +
		"plain:ABC plain:0:AB! 1:B! plain:1:B 1:AB! plain:1:ABC ABC").lists("p.B on the shared build: instrumentation")
}

func TestATestThatReadsTheSourceSeesTheEdit(t *testing.T) {
	s := newScriptedRun(t)
	s.subjects, s.b.reads = s.subjects[:1], []string{"a.go"}
	s.b.does = when(func(now observedRun) bool { return now.mutated() && !instrumented(now) }, fails)
	s.gives("killed B").after("plain:0:AB! plain:ABC plain:0:AB! ABC").lists("p.B on the shared build: it")
}

func TestATestThatFailsByItselfRunsOnlyAfterTheOthers(t *testing.T) {
	s := newScriptedRun(t)
	s.b.does = when(observedRun.alone, fails)
	s.b.kills(0)
	s.gives("killed B").prepared("ABC rec:ABC rec:A rec:B!×2 rec:C ABC").after("0:AB! ABC 0:AB! ABC").lists("")
}

func TestNoTestIsLeftOutForBeingSlowIfAnotherNeedsIt(t *testing.T) {
	s := newScriptedRun(t)
	s.a.cost, s.b.cost, s.c.cost = time.Minute, ms, ms
	s.b.differs, s.b.does = []int32{0}, when(func(now observedRun) bool { return slices.Contains(now.Except, "A") }, fails)
	s.gives("survived").prepared("ABC rec:ABC rec:A rec:B BC!×2 ABC").after("0:B 0:ABC").lists("")
}

func TestATestThatFailsOnceInTheBaselineKillsNothing(t *testing.T) {
	for nth := 1; nth <= 4; nth++ { // the baseline, each recording, and the quick tests
		s := newScriptedRun(t)
		s.a.does = when(func(now observedRun) bool { return now.nth == nth }, fails)
		s.a.kills(0)
		s.b.kills(1)
		s.gives("skipped/untrusted-test, killed B").lists("p.A: flaky; test order, for 1 kill: the; 1 mutant: only")
	}
}

func TestASuiteThatFailsBesideItselfRunsAlone(t *testing.T) {
	s := newScriptedRun(t)
	s.workers, s.tests, s.a.does = 2, s.tests[:1], when(func(now observedRun) bool { return now.beside }, fails)
	s.a.kills(0)
	s.gives("killed A").prepared("A rec:A×2 A!×2 A A!×4 A").after("0:A! A 0:A! A").lists("p in parallel: its")
}

func TestATestThatTheRunnerLeavesOutIsNeverAskedFor(t *testing.T) {
	s := newMatrix(t)
	s.c.absent = true
	s.a.kills(0)
	s.b.kills(0)
	s.gives("killed A B").prepared("AB rec:AB rec:A rec:B AB").after("0:A! A 0:A! 0:AB! AB").lists("p.C: not")
}

func TestOnlyACrashIsRunOnAPlainBuildAsABaseline(t *testing.T) {
	for does, baseline := range map[act]bool{crashes: true, fails: false} {
		s := newScriptedRun(t)
		s.tests, s.a.does = s.tests[:1], always(does)
		if s.gives(unjudged); s.turns[2].Build != target.Plain || s.turns[2].ListSubtests != baseline {
			t.Errorf("%s: the third run was %+v", does, s.turns[2])
		}
	}
}

func TestARedTestOfTwoSuitesIsLeftOutByOneName(t *testing.T) {
	s := newScriptedRun(t)
	s.tests, s.a.does = s.tests[:1], always(fails)
	if s.addSuite(); !strings.HasSuffix(s.gives(unjudged).results.Problems[0], "  --skip A") {
		t.Errorf("got %q", s.results.Problems)
	}
}

func TestATestThatBreaksDuringTheBaselineIsSetAside(t *testing.T) {
	s := newScriptedRun(t)
	s.a.does = when(func(now observedRun) bool { return now.nth >= 4 }, fails)
	s.gives("").prepared("ABC rec:ABC rec:A rec:B rec:C ABC!×2 BC").lists("p.A: it")
}

func TestAFlakyQuickTestLeavesTheSlowOnesSlow(t *testing.T) {
	s := newScriptedRun(t)
	s.a.cost, s.b.cost, s.c.cost = time.Minute, ms, ms
	s.b.differs, s.b.does = []int32{0}, when(func(now observedRun) bool { return now.nth == 4 }, fails)
	s.gives("survived").prepared("ABC rec:ABC rec:A rec:B BC! BC C")
}

func TestACheapFailureIsRepeatedOftenUnlessItComesAgain(t *testing.T) {
	for want, failing := range map[string][]int{"A! A×40 ()": {1}, "A! A A! A×4 ()": {1, 3}} {
		s := newScriptedRun(t)
		s.start, s.tests, s.a.cost = ms, s.tests[:1], 0
		s.a.does = when(func(now observedRun) bool { return slices.Contains(failing, now.nth) }, fails)
		if err := s.try(); err != nil || !strings.HasPrefix(condense(s.phrase), want) {
			t.Errorf("got %v after %s, want %s", err, condense(s.phrase), want)
		}
	}
}

func TestATestThatFailsOnlyInAnothersRepeatIsFlakyToo(t *testing.T) {
	s := newScriptedRun(t)
	s.start, s.a.cost, s.b.cost, s.c.cost = 300*ms, 0, 0, 0
	s.a.does = when(func(now observedRun) bool { return now.nth == 1 }, fails)
	s.b.does = when(func(now observedRun) bool { return now.nth == 2 }, fails)
	s.gives("").prepared("ABC!×2 ABC×2 C rec:C C").lists("p.A: flaky; p.B: flaky")
}

func TestAFailureThatCompanyDoesNotBringBackIsFlakiness(t *testing.T) {
	for _, nth := range []int{1, 2} { // the baseline, and a recording
		s := newScriptedRun(t)
		s.workers, s.Indivisible, s.start, s.tests, s.a.cost, s.b.cost = 2, true, 200*ms, s.tests[:2], 0, 0
		s.a.does = when(func(now observedRun) bool { return now.nth == nth }, fails)
		s.gives("").lists("p.A: flaky")
		twins := slices.DeleteFunc(slices.Clone(s.turns), func(now observedRun) bool {
			return !now.beside || len(now.Except) > 0
		})
		if len(twins) != 8 || slices.ContainsFunc(twins, func(now observedRun) bool {
			return now.Build != target.Switched || now.Limits.Idle != sampleTimeout+10*time.Second+slowdown*s.start
		}) {
			t.Errorf("failing in run %d, it was tried in company by %+v", nth, twins)
		}
	}
}

func TestATestOfTheClockThatRecordingSlowsIsNotRecordedAgain(t *testing.T) {
	s := newScriptedRun(t)
	s.tests, s.a.Nondeterministic = s.tests[:1], true
	s.a.does = func(now observedRun) act {
		if s.a.cost = 700 * ms; recorded(now) {
			s.a.cost = time.Minute
			return fails
		}
		return passes
	}
	s.gives("").prepared("A rec:A!×2 A").after("0:A 1:A 2:A").lists("p.A on the shared build: instrumentation")
}

func TestWhatARepeatedRecordingReachesCountsToo(t *testing.T) {
	s := newScriptedRun(t)
	s.Indivisible = true
	s.a.does = when(func(now observedRun) bool { return now.nth == 2 }, crashes)
	s.b.kills(0)
	s.gives("killed B").prepared("ABC rec:A! rec:ABC BC")
}
