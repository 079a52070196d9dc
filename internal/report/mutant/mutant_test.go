package mutant

import (
	"slices"
	"testing"
)

func TestEditsApplyInAnyOrder(t *testing.T) {
	edits := []Edit{{Start: 4, End: 5, Text: "0"}, {Start: 0, End: 1, Text: "x"}, {Start: 4, End: 4, Text: "-"},
		{Start: 2, End: 3, Text: "<="}}
	for range 2 {
		if got := string(Apply([]byte("a < b;"), edits)); got != "x <= -0;" {
			t.Errorf("%+v gave %s", edits, got)
		}
		slices.Reverse(edits)
	}
}

// Users commit ids, in their acceptances.
func TestIDsStayWhatTheyWere(t *testing.T) {
	seen := IDs{}
	got := []string{seen.Next("a.go", "boundary"), seen.Next("a.go", "boundary"), seen.Next("a.goboundary")}
	if want := []string{"91bc564f57b1", "b241aef6803c", "d90c69b9b03b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMutantWithoutAVerdictIsNeitherDetectedNorMissed(t *testing.T) {
	for status, want := range map[Status][2]bool{Killed: {true, false}, Timeout: {true, false}, Survived: {false, true},
		Uncovered: {false, true}, Skipped: {}, Error: {}} {
		if got := [2]bool{status.Detected(), status.Missed()}; got != want {
			t.Errorf("%s: got %v", status, got)
		}
	}
}
