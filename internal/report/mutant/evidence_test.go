package mutant_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func TestAWitnessIsOneSentence(t *testing.T) {
	for want, w := range map[string]mutant.Witness{
		"Fare(12) returns 300; so, 150":            {Call: "Fare(12)", Got: "300", Mutated: "150"},
		"Bill(1).Tax is 1; so, 0":                  {Call: "Bill(1).Tax", Got: "1", Mutated: "0"},
		"f(0) raises ValueError; so, it returns 1": {Call: "f(0)", Got: "raises ValueError", Mutated: "1"},
		"f(0) returns 1; so, it never ends":        {Call: "f(0)", Got: "1", Mutated: mutant.Endless},
	} {
		if got := w.Sentence("so"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
