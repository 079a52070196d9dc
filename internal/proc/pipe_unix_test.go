//go:build unix

package proc

import (
	"strings"
	"testing"
	"time"
)

func startPipe(t *testing.T, script string) *Pipe {
	p, err := StartPipe(Spec{Path: "sh", Args: []string{"-c", script}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func TestAPipeAnswersEachLine(t *testing.T) {
	p := startPipe(t, `while read -r line; do echo "got $line"; done`)
	for _, request := range []string{"one", "two"} {
		if answer, err := p.Ask([]byte(request), time.Minute); err != nil || string(answer) != "got "+request+"\n" {
			t.Errorf("%s: got %q, %v", request, answer, err)
		}
	}
}

func TestAPipeThatEndsOrIsSilentGivesAnError(t *testing.T) {
	_, err := startPipe(t, "echo broken >&2").Ask(nil, time.Minute)
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("the error does not quote the tool: %v", err)
	}
	if answer, err := startPipe(t, "while read -r _; do :; done").Ask(nil, 10*time.Millisecond); err == nil {
		t.Errorf("a silent tool answered %q", answer)
	}
}
