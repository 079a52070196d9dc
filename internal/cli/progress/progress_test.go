package progress

import (
	"strings"
	"testing"
	"time"
)

func TestTheEstimateFollowsThePaceSoFar(t *testing.T) {
	if got, want := describe("running", 25, 100, 10*time.Second), "running: 25 of 100, about 30s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThereIsNoEstimateFromLessThanATenth(t *testing.T) {
	for done, want := range map[int]string{9: "running: 9 of 100", 10: "running: 10 of 100, about 1m30s left"} {
		if got := describe("running", done, 100, 10*time.Second); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func shown(width int) string {
	var out strings.Builder
	d := New(&out, width)
	d.Stage("building a great many mutants")
	d.Stage("building a great many mutants")
	d.Judged(0, 9)
	d.Close()
	return out.String()
}

func TestATerminalGetsOneLineThatFitsAndIsClearedAtTheEnd(t *testing.T) {
	got := shown(24)
	if strings.Contains(got, "\n") || !strings.HasPrefix(got, clearLine+"plumbline: building a g"+clearLine) ||
		!strings.HasSuffix(got, clearLine) {
		t.Errorf("got %q", got)
	}
}

func TestAPipeGetsPlainLinesEachOnce(t *testing.T) {
	if got, want := shown(0),
		"plumbline: building a great many mutants\nplumbline: running mutants: 0 of 9\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
