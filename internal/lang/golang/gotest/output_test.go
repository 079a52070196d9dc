package gotest

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestOnlyAFailureInGoodOrderIsNotCut(t *testing.T) {
	const output = "--- FAIL: (\n--- FAIL: TestA/row (0.00s)\n--- FAIL: TestQuoted (0.00s)\n"
	for _, c := range []struct {
		proc.Result
		other runner.Status
		cut   bool
	}{
		{proc.Result{ExitCode: 1}, runner.Passed, false},
		{proc.Result{ExitCode: 2}, runner.Passed, true},
		{proc.Result{ExitCode: 1}, runner.Unfinished, true},
		{proc.Result{ExitCode: 1, End: proc.OutOfMemory, Usage: proc.Usage{Wall: time.Second}}, runner.Passed, true},
	} {
		c.Stdout = []byte(output)
		r := Read(c.Result, []runner.Test{{Name: "TestA", Status: runner.Passed}, {Name: "TestB", Status: c.other}}, nil)
		want := []runner.Test{{Name: "TestA", Status: runner.Failed}, {Name: "TestB", Status: c.other}}
		if r.Passed || r.EndedEarly != c.cut || !reflect.DeepEqual(r.Tests, want) || r.End != c.End || r.Usage != c.Usage ||
			string(r.Output) != output {
			t.Errorf("%+v: got %+v", c, r)
		}
	}
}

func TestAGreenRunMayPrintAnything(t *testing.T) {
	r := Read(proc.Result{Stdout: []byte(marker + "--- FAIL: TestA (0.00s)\n")},
		[]runner.Test{{Name: "TestA", Status: runner.Passed}}, nil)
	if !r.Passed || r.EndedEarly || r.Tests[0].Status != runner.Passed || string(r.Output) != "--- FAIL: TestA (0.00s)\n" {
		t.Errorf("got %+v", r)
	}
}

func TestAPlaceIsTheFirstMessageOrCrashWithoutItsValues(t *testing.T) {
	const heading = "--- FAIL: TestA (0.00s)\n"
	for _, c := range [][2]string{
		{"log.go:1: early\n" + heading + "    a_test.go:7: got 3\n    a_test.go:9: got 4\n", "a_test.go:7: "},
		{"panic: runtime error: index out of range [3]\n\ta.go:4: \n", "panic: runtime error: index out of range "},
		{heading + strings.Repeat("\n", 2048) + "a_test.go:7: far off\n", ""},
	} {
		output, want := c[0], c[1]
		if got := place([]byte(output)); got != want {
			t.Errorf("%.60q: got %q, want %q", output, got, want)
		}
	}
}

func TestOpenedFilesFollowTheFolder(t *testing.T) {
	dir := t.TempDir()
	log := "# test log\nopen a b.txt\nstat c\nchdir sub\nopen ../d\nopen e\nopen " + dir + "/./f\n"
	want := []string{
		filepath.Join(dir, "a b.txt"), filepath.Join(dir, "d"), filepath.Join(dir, "sub", "e"), filepath.Join(dir, "f"),
	}
	if got := Opened([]byte(log), dir); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExcerptIsAFewShortLinesFromTheFirstFailure(t *testing.T) {
	full := strings.Repeat("x", 300)
	for output, want := range map[string]string{
		"noise\n--- FAIL: TestA\n\n  why\nFAIL\n": "--- FAIL: TestA\n  why",
		" one\ntwo\nthree\n":                      "one\ntwo\n...",
		full + "\n" + full + "y":                  full + "\n" + full + "...",
		full[1:] + "é":                            full[1:] + "...",
	} {
		if got := Excerpt([]byte(output), 2); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
