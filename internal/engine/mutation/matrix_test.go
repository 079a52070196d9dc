package mutation

import (
	"slices"
	"testing"
	"time"
)

func newMatrix(t *testing.T) *scriptedRun {
	s := newScriptedRun(t)
	s.Matrix = true
	return s
}

func TestARowIsFilledUntilTheRestPass(t *testing.T) {
	s := newMatrix(t)
	s.a.meets(crashes, 0)
	s.b.kills(1)
	s.c.kills(0)
	s.gives("killed A C, killed B sole").after("0:A! A 0:A!×2 0:BC! 0:B 1:B! B 1:B! 1:ABC! 1:AC ABC").lists("")
}

func TestAHangHidesNoOtherKiller(t *testing.T) {
	s := newMatrix(t)
	s.a.meets(spins, 0)
	s.c.kills(0)
	s.gives("killed A C").after("0:A? 0:C! C 0:C! 0:A?? ABC 0:A? 0:BC! 0:B ABC")
}

func TestARoughRowRepeatsNothing(t *testing.T) {
	s := newMatrix(t)
	s.Rough, s.Sparse = true, true
	s.a.kills(0)
	s.b.meets(spins, 1)
	s.c.kills(0, 1)
	s.gives("killed A C, killed C sole").after("0:A! 0:ABC! 1:AB? 1:C! 1:AB?? 1:AC! ABC")
}

func TestAMatrixNamesTheTestThatFailsWithNoMutant(t *testing.T) {
	s := newMatrix(t)
	s.b.does = when(func(observedRun) bool { return true }, fails)
	if err := s.try(); err != nil || len(s.results.Tests) != 1 {
		t.Fatal(s.results.Tests, err)
	} else if got := s.results.Tests[0]; got.Name != "p.B" || got.Status != "failed" {
		t.Errorf("got %v", got)
	}
}

func TestAnUnsteadyTestJoinsARowOnlyIfItFailsAgain(t *testing.T) {
	s, count := newMatrix(t), since()
	s.b.Nondeterministic, s.b.does = true, when(func(now observedRun) bool { return count(now) == 1 }, fails)
	s.a.kills(0)
	s.gives("killed A").after("0:A! A 0:A! 0:ABC! ABC 0:ABC! 0:BC ABC")
}

func TestARowHasNoSlowTestThatNeverDiffers(t *testing.T) {
	s := newMatrix(t)
	s.a.cost, s.b.cost, s.c.cost = ms, time.Minute, time.Minute
	s.a.kills(0)
	s.c.kills(0)
	s.gives("killed A C").after("0:A! A 0:A! 0:AC! A C").lists("p.B: slow")
}

func TestARowAsksAReaderOfTheSourceOnAPlainBuild(t *testing.T) {
	s := newMatrix(t)
	s.subjects, s.b.reads, s.c.reads = s.subjects[:1], []string{"a.go"}, []string{"a.go"}
	s.b.does = when(func(now observedRun) bool { return now.mutated() && !instrumented(now) }, fails)
	s.a.kills(0)
	s.gives("killed A B").after("0:A! A 0:A!×2 plain:0:B! plain:B plain:0:B! plain:0:C ABC")
}

func TestACrashOfAPlainBuildIsTracedToItsTest(t *testing.T) {
	s := newMatrix(t)
	s.subjects[0].Switched = false
	s.b.meets(crashes, 0)
	s.gives("killed B sole").after("plain:0:AB! plain:ABC plain:0:AB!×2 plain:0:AC ABC")
}

func TestACrashBeforeTheFirstTestHasNoSoleKiller(t *testing.T) {
	s := newMatrix(t)
	s.a.differs, s.frame = []int32{0}, when(observedRun.mutated, crashes)
	s.gives("killed p (outside any test)").after("0:()! A 0:()!×2 ABC")
}

func TestNoKillerIsSoleBesideAFlakyTestThatDiffers(t *testing.T) {
	s := newMatrix(t)
	s.b.differs, s.b.does = []int32{0}, when(func(now observedRun) bool { return now.nth == 2 }, fails)
	s.a.kills(0, 1)
	s.gives("killed A, killed A sole")
}

// crashBeside has B crash for the first mutant in some turns, while A runs beside it. Both differ.
func (s *scriptedRun) crashBeside(holds func(observedRun) bool) {
	s.subjects, s.subjects[0].Stateful = s.subjects[:1], true
	s.a.differs, s.a.does = []int32{0}, always(lingers)
	s.b.differs, s.b.does = []int32{0}, when(func(now observedRun) bool { return now.mutated() && holds(now) }, crashes)
}

func TestATestThatOnlyStoodByIsNoKiller(t *testing.T) {
	s := newMatrix(t)
	s.crashBeside(func(observedRun) bool { return true })
	s.gives("killed B sole").after("0:AB! A 0:A ABC 0:AB!×3 ABC 0:AB! 0:A 0:B! B 0:B! 0:AC ABC")
}

func TestACrashThatNoTestHasByItselfLeavesTheRowOpen(t *testing.T) {
	s := newMatrix(t)
	s.crashBeside(func(now observedRun) bool { return !now.alone() })
	s.gives("killed A").after("0:AB! A 0:A ABC 0:AB!×3 ABC 0:AB! 0:A 0:B 0:C ABC")
}

func TestATestThatCannotRunByItselfLeavesTheRowOpen(t *testing.T) {
	s := newMatrix(t)
	s.crashBeside(func(observedRun) bool { return true })
	s.a.does = func(now observedRun) act { return map[bool]act{true: fails, false: lingers}[now.alone()] }
	s.gives("killed B").after("0:AB! ABC 0:AB!×2 ABC 0:AB! 0:B! B 0:B! 0:AC ABC")
}

func TestAPlainBuildThatNamesNoTestIsTriedTestByTest(t *testing.T) {
	s := newMatrix(t)
	s.subjects[0].Switched, s.a.differs = false, []int32{0}
	s.frame = when(func(now observedRun) bool {
		return now.mutated() && !slices.Contains(now.Except, "B") && (!now.alone() || now.Only[0] == "B")
	}, crashes)
	s.gives("killed B sole").after("plain:0:()! plain:ABC plain:0:()!×2 plain:0:A plain:0:()! plain:B plain:0:()! " +
		"plain:0:C plain:0:AC ABC")
}

func TestACrashAtTheStartJoinsTheRowOfAnotherKiller(t *testing.T) {
	s := newMatrix(t)
	s.a.kills(0)
	s.frame = when(func(now observedRun) bool { return now.mutated() && !now.alone() }, crashes)
	s.gives("killed p (outside any test)")
}

func TestARowHasTheSlowTestsWhereATraceCannotRuleThemOut(t *testing.T) {
	for name, change := range map[string]func(*scriptedRun){
		"untraced":    func(s *scriptedRun) { s.subjects[0].Traced = false },
		"unmeasured":  func(s *scriptedRun) { s.frame = when(recorded, crashes) },
		"remembering": func(s *scriptedRun) { s.subjects[0].Remembers = true },
	} {
		t.Run(name, func(t *testing.T) {
			s := newMatrix(t)
			s.subjects, s.c.cost = s.subjects[:1], time.Minute
			s.a.kills(0)
			s.c.does = when(func(now observedRun) bool {
				return now.mutated() && (name == "remembering") == instrumented(now)
			}, fails)
			change(s)
			s.gives("killed A C")
		})
	}
}

func TestAnUntracedMutantGetsARowThoughItWasNeverSeenToDiffer(t *testing.T) {
	s := newMatrix(t)
	s.subjects, s.subjects[0].Traced = s.subjects[:1], false
	s.a.does, s.c.does = when(observedRun.mutated, fails), when(observedRun.mutated, fails)
	s.gives("killed A C").after("plain:0:A! plain:ABC plain:0:A! plain:0:ABC! plain:ABC plain:0:ABC! plain:0:B ABC")
}

func TestARowAsksATestThatInstrumentationUpsetsOnAPlainBuild(t *testing.T) {
	for name, upset := range map[string]func(observedRun) bool{"switches": instrumented, "recording": recorded} {
		t.Run(name, func(t *testing.T) {
			s := newMatrix(t)
			s.subjects, s.b.differs = s.subjects[:1], []int32{0}
			s.a.kills(0)
			s.b.does = when(func(now observedRun) bool {
				return upset(now) && !now.alone() || now.mutated() && !instrumented(now)
			}, fails)
			s.gives("killed A B")
		})
	}
}

func TestAFailureThatIsInDoubtMustComeAgainToJoinARow(t *testing.T) {
	for name, doubt := range map[string]func(*scriptedRun){
		"unsteady code":     func(s *scriptedRun) { s.subjects[0].Nondeterministic = true },
		"shared state":      func(s *scriptedRun) { s.subjects[0].Stateful = true },
		"a memory":          func(s *scriptedRun) { s.subjects[0].Remembers = true },
		"no shortcuts":      func(s *scriptedRun) { s.Exact = true },
		"a wary suite":      func(s *scriptedRun) { s.start = ms },
		"a test with state": func(s *scriptedRun) { s.c.Stateful = true },
	} {
		t.Run(name, func(t *testing.T) {
			s, polled := newMatrix(t), false
			s.a.kills(0)
			s.c.does = when(func(now observedRun) bool {
				first := now.mutated() && !now.FailFast && !polled
				polled = polled || first
				return first
			}, fails)
			doubt(s)
			s.gives("killed A")
		})
	}
}

func TestAFailureThatComesAgainJoinsARowUnlessItsControlFailsToo(t *testing.T) {
	s := newMatrix(t)
	s.c.Nondeterministic = true
	s.a.kills(0)
	s.c.kills(0)
	s.gives("killed A C").after("0:A! A 0:A! 0:ABC! ABC 0:ABC! 0:B ABC")

	s, count := newMatrix(t), since()
	s.c.Nondeterministic = true
	s.a.kills(0)
	s.b.does = when(func(now observedRun) bool { return now.mutated() }, fails)
	s.c.does = when(func(now observedRun) bool { return slices.Contains([]int{1, 2, 3}, count(now)) }, fails)
	s.gives("killed A B").after("0:A! A 0:A! 0:ABC! ABC! 0:ABC! 0:C ABC")
}

func TestARunThatIsRedOnlyOnceAddsNothingToARow(t *testing.T) {
	s, count := newMatrix(t), since()
	s.b.Nondeterministic, s.b.does = true, when(func(now observedRun) bool { return count(now) == 1 }, fails)
	s.a.differs, s.a.does = []int32{0}, when(func(now observedRun) bool { return now.mutated() && now.alone() }, fails)
	s.gives("killed A").after("0:A! A 0:A! 0:ABC! ABC 0:ABC 0:AC ABC")
}
