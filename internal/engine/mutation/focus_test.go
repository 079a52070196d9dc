package mutation

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// newSampled returns a run that asks which mutants the test B kills.
func newSampled(t *testing.T, most int) *scriptedRun {
	s := newScriptedRun(t)
	s.Rank = []int{0, 1}
	s.Options.Sample = &Sample{
		Tests: map[string]bool{s.sample.Name + "." + s.b.Name: true}, Most: most, Lead: func(mutant.Mutant) int { return 0 },
	}
	return s
}

func TestASampleRunsOnlyItsOwnTests(t *testing.T) {
	s := newSampled(t, 0)
	s.a.kills(0, 1)
	s.b.kills(1)
	s.b.differs = []int32{0, 1}
	s.gives("skipped/not-run, killed B").after("0:B 1:B! B 1:B! ABC")
}

func TestASampleTakesFirstWhatTheFewestOtherTestsReach(t *testing.T) {
	s := newSampled(t, 1)
	s.a.kills(0)
	s.b.kills(0, 1)
	s.gives("skipped/budget, killed B")
}

func TestAWholeSampleSaysThatItsOwnTestsPassWhereAnotherKills(t *testing.T) {
	s := newSampled(t, 0)
	s.Options.Sample.Whole = true
	s.a.kills(0, 1)
	s.b.kills(1)
	s.b.differs = []int32{0, 1}
	s.gives("killed A, killed B")
	if v := s.results.Verdicts; !v[0].PassesOwn || v[1].PassesOwn {
		t.Errorf("got %+v", v[:2])
	}
}

func TestASampleStopsAtTheVerdictThatSettlesIt(t *testing.T) {
	s := newSampled(t, 0)
	s.Options.Sample.Whole = true
	s.Options.Sample.Settles = func(_ mutant.Mutant, v mutant.Verdict, _ mutant.Mutant) bool {
		return v.Status == mutant.Survived
	}
	s.b.differs = []int32{0, 1}
	s.gives("survived, skipped/not-run")
}
