package mutation

import (
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// newPair has two suites, each with the test A. The first mutant differs in both, and fails the one of an index.
func newPair(t *testing.T, killer int) *scriptedRun {
	s := newScriptedRun(t)
	s.tests, s.subjects, s.a.differs = s.tests[:1], s.subjects[:1], []int32{0}
	s.a.does = when(func(now observedRun) bool { return now.mutated() && now.Suite == killer }, fails)
	s.addSuite()
	return s
}

func TestEachSuiteIsAskedUntilOneKills(t *testing.T) {
	for name, change := range map[string]func(*scriptedRun){
		"quick":       asItIs,
		"slow":        func(s *scriptedRun) { s.a.cost = time.Minute },
		"in order":    func(s *scriptedRun) { s.a.Stateful = true },
		"remembering": func(s *scriptedRun) { s.subjects[0].Remembers = true },
		"unswitched":  func(s *scriptedRun) { s.subjects[0].Switched = false },
	} {
		t.Run(name, func(t *testing.T) {
			first, second := newPair(t, 0), newPair(t, 1)
			change(first)
			change(second)
			second.gives("killed q.A")
			if runs := strings.Join(first.gives("killed A").phrase, " "); strings.Contains(runs, "q:0:A") ||
				strings.Contains(runs, "q:plain:0:A") {
				t.Errorf("the second suite was asked too: %s", runs)
			}
		})
	}
}

func TestEachSuiteThatSeemsToHangGetsTheWholeTime(t *testing.T) {
	s := newPair(t, 0)
	s.a.does = when(func(now observedRun) bool { return now.mutated() && (now.hasShortLimit() || now.Suite == 1) }, spins)
	s.gives("timeout/cpu q.A").after("0:A? q:0:A? 0:A q:0:A?? q:A×2")
	s.a.does = when(observedRun.mutated, spins)
	s.gives("timeout/cpu A").after("0:A? q:0:A? 0:A?? A×2")
}

func TestARowHasTheKillersOfEverySuiteInWhichTheMutantDiffers(t *testing.T) {
	s := newPair(t, 0)
	s.Matrix, s.a.does = true, when(observedRun.mutated, fails)
	s.gives("killed A q.A")
	s.a.does = func(now observedRun) act {
		if s.a.differs = nil; now.Suite == 1 {
			return passes
		}
		s.a.differs = []int32{0}
		return when(observedRun.mutated, fails)(now)
	}
	s.gives("killed A sole").after("0:A! A 0:A!×2 A")
}

func TestASuiteThatWasSetAsideLeavesTheVerdictOpen(t *testing.T) {
	flakyFrame := func(s *scriptedRun) {
		failed := false
		s.frame = when(func(now observedRun) bool {
			first := !failed && now.Suite == 1 && now.Build == target.Switched && !now.ListSubtests
			failed = failed || first
			return first
		}, crashes)
	}
	s := newPair(t, 1)
	flakyFrame(s)
	s.gives("skipped/untrusted-test").after("0:A")
	s = newPair(t, 0)
	s.Matrix = true
	flakyFrame(s)
	s.gives("killed A").after("0:A! A 0:A!×2 A")
}

func TestAnUnrelatedSuiteLeavesAKillerSole(t *testing.T) {
	s := newPair(t, 0)
	s.Matrix, s.Optional, s.Cache = true, true, t.TempDir()
	s.a.does = func(now observedRun) act {
		if s.a.differs = nil; now.Suite == 0 {
			s.a.differs = []int32{0}
		}
		return when(observedRun.mutated, fails)(now)
	}
	s.gives("killed A sole").prepared("rec:A q:rec:A A rec:A×2 A").lists("")
	s.twice, s.subjects[0].Suites = false, []int{0}
	s.gives("killed A sole cached").lists("")
}

func TestOnlyTheSuitesOfAMutantWithNoStoredVerdictAreRecorded(t *testing.T) {
	s := newPair(t, 0)
	s.Cache = t.TempDir()
	s.gives("killed A")
	s.addMutant(1)
	s.subjects[1].Suites = []int{1}
	s.subjects[0], s.subjects[1] = s.subjects[1], s.subjects[0]
	s.a.does = func(now observedRun) act {
		if s.a.differs = []int32{1}; now.Suite == 1 {
			s.a.differs = []int32{0, 1}
		}
		return passes
	}
	s.gives("survived, killed A cached").prepared("A q:A q:rec:A×2 q:A")
	if s.gives("survived cached, killed A cached").prepared("A q:A"); len(s.heard.stages) != 1 {
		t.Errorf("stages: %q", s.heard.stages)
	}
}
