package engine

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestATallyCountsWhatEachRunShowsOfATest(t *testing.T) {
	const name = "t/test_a.py::test_a"
	run := func(status runner.Status, failure string, faults ...runner.Failure) runner.Result {
		test := runner.Test{Name: name, Status: status, Reason: "off"}
		if failure != "" {
			test.Failures = []runner.Failure{{Message: failure}}
		}
		return runner.Result{Tests: []runner.Test{test}, Faults: faults}
	}
	absent := func(faults ...runner.Failure) runner.Result { return runner.Result{Faults: faults} }
	load := func(file string) runner.Failure {
		return runner.Failure{Phase: runner.Import, File: file, Message: "load"}
	}
	teardown, passed := runner.Failure{Phase: runner.Teardown, Message: "teardown"}, run(runner.Passed, "")
	for fact, c := range map[string]struct {
		runs []runner.Result
		want string
	}{
		"passes": {[]runner.Result{passed, passed}, "green 0/2"},
		"the first red is kept": {[]runner.Result{run(runner.Failed, "one", teardown), run(runner.Failed, "two")},
			"red 2/2 one"},
		"both":                   {[]runner.Result{passed, run(runner.Failed, "one")}, "mixed 1/2 one"},
		"a pass on a retry":      {[]runner.Result{run(runner.Passed, "one")}, "green 0/1"},
		"a skip":                 {[]runner.Result{run(runner.Skipped, "", teardown)}, " 0/0 skipped: off"},
		"a fault after a pass":   {[]runner.Result{run(runner.Passed, "", load(""), teardown)}, "red 1/1 teardown faulted"},
		"a fault beside a pass":  {[]runner.Result{run(runner.Passed, "", load(""))}, "green 0/1"},
		"it is absent":           {[]runner.Result{absent()}, " 0/0"},
		"its file does not load": {[]runner.Result{absent(load("t/test_a.py"))}, "red 1/1 load faulted"},
		"its folder does not load": {[]runner.Result{absent(load("t")), absent(load(".")), absent(load(""))},
			"red 3/3 load faulted"},
		"a hidden one does not": {[]runner.Result{absent(load(".t/test_b.py"))}, " 0/0"},
		"another does not load": {[]runner.Result{absent(load("t/test_b.py"))}, " 0/0"},
	} {
		tally := Outcomes(pySuite, c.runs, name)
		got := map[bool]string{true: "green"}[tally.Green()] + map[bool]string{true: "red"}[tally.Red()] +
			map[bool]string{true: "mixed"}[tally.Mixed()] + fmt.Sprintf(" %d/%d", tally.Reds, tally.Runs)
		for _, f := range tally.Failures {
			got += " " + f.Message
		}
		if got += map[bool]string{true: " faulted"}[tally.Faulted] +
			map[bool]string{true: " skipped: " + tally.Reason}[tally.Skipped]; got != c.want {
			t.Errorf("%s: %s", fact, got)
		}
	}
	enginetest.Same(t, Outcome(goSuite, absent(load("any")), "m.TestA").Reds, 1)
}

func TestAFailuresPlaceIsItsInnermostFrameInTheRepository(t *testing.T) {
	l, stack := enginetest.Layout("-- a.go --\n-- b.go --\n"), []runner.Frame{
		{File: "/lib.go"}, {File: "b.go", Line: 2}, {File: "a.go"},
	}
	enginetest.Same(t, Place(l, runner.Failure{Stack: stack}), stack[1])
	enginetest.Same(t, Place(l, runner.Failure{Stack: stack[:1]}), runner.Frame{})
}
