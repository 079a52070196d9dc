package runner

import (
	"reflect"
	"strings"
	"testing"
)

func TestAFrameSaysAsMuchAsIsKnown(t *testing.T) {
	for want, frame := range map[string]Frame{"a.go": {File: "a.go"}, "a.go:1": {File: "a.go", Line: 1}} {
		if got := frame.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATailIsTwelveLines(t *testing.T) {
	twelve := strings.Repeat("late\n", 11) + "last"
	for output, want := range map[string]string{"early\n" + twelve + "\n\n": twelve, "only\n": "only"} {
		if got := Tail([]byte(output)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRewriteReachesEveryPathAndMessage(t *testing.T) {
	result := func(path, text string) Result {
		failures := func() []Failure {
			return []Failure{{File: path, Message: text, Stack: []Frame{{File: path}, {File: path}}}}
		}
		return Result{Faults: failures(), Tests: []Test{{File: path, Failures: failures()}, {File: path}}}
	}
	got := result("a.go", "no")
	got.Rewrite(func(path string) string { return "/" + path }, strings.ToUpper)
	if want := result("/a.go", "NO"); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
