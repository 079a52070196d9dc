package mutate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// surviving returns a survivor with some of the facts "witness", "tried", "benign", "noise" and "equivalent".
func surviving(facts string) report.Mutant {
	m := survived
	for fact := range strings.FieldsSeq(facts) {
		switch fact {
		case "witness":
			m.Witness = &mutant.Witness{Call: "Fare(12)", Got: "300", Mutated: "150"}
		case "tried":
			m.Tried = 500
		case "benign":
			m.Benign = "a cache"
		case "noise":
			m.Noise = "logging"
		case "equivalent":
			m.Why = mutant.Equivalent
		}
	}
	return m
}

func TestALevelFollowsTheEvidence(t *testing.T) {
	for facts, want := range map[string]string{
		"": "[fail] fail 50", "witness": "[fail] fail 50", "benign witness": "[fail] fail 50",
		"tried": "[note] pass 50", "benign": "[note] pass 50", "noise witness": "[note] pass 50",
		"equivalent": "[] pass 100",
	} {
		r := concluded(nil, killed, surviving(facts))
		var levels []report.Level
		for _, f := range r.Findings {
			levels = append(levels, f.Level)
		}
		if got := fmt.Sprint(levels, " ", outcome(r)); got != want {
			t.Errorf("%q: got %s, want %s", facts, got, want)
		}
	}
}

func TestAWitnessLeadsItsLineAndANoteStandsApart(t *testing.T) {
	r := concluded(nil, surviving("tried"), surviving(""), surviving("witness"))
	if len(r.Findings) != 2 || r.Findings[0].Witness == nil || fmt.Sprint(r.Findings[0].Mutants) != "[2 1]" {
		t.Errorf("got %+v", r.Findings)
	}
}

func TestLinesThatOneCallShowsAreOneFinding(t *testing.T) {
	first, second, other := surviving("witness"), surviving("witness"), surviving("witness")
	first.Line, second.Line, other.Line, other.Witness.Call = 1, 2, 3, "Fare(65)"
	found := places([]report.Mutant{first, second, other}, true)
	if len(found) != 2 || len(found[0].mutants) != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestTheRowsOfOneTableAreOneFinding(t *testing.T) {
	first, second := survived, survived
	first.Function, first.Line, second.Function, second.Line = "letters", 1, "letters", 2
	if found := places([]report.Mutant{first, second}, true); len(found) != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestAWitnessToAReturnedCallAsksForNoOtherResult(t *testing.T) {
	for original, want := range map[string]bool{"self.touch(key)": false, "total": true} {
		m := surviving("witness")
		m.Operator, m.Original, m.Why, m.Input = "return", original, mutant.NoDistinguishingInput, "a result"
		if message := (place{mutants: []report.Mutant{m}}).message(nil); strings.Contains(message, m.Input) != want {
			t.Errorf("%s: got %s", original, message)
		}
	}
}
