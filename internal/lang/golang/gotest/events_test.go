package gotest_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	started  = `{"event":"plan","test":"TestA"}` + "\n" + `{"event":"start","test":"TestA","phase":"body"}` + "\n"
	panicked = "panic: no [recovered]\n\ngoroutine 7 [running]:\npanic({0x1, 0x2})\n\t/go/panic.go:1 " +
		"+0x1\nexample.com/a.(*T).F(...)\n\t/a/a.go:3\n"
)

func FuzzARunIsGreenOnlyIfItsProcessIs(f *testing.F) {
	f.Add(started, panicked, 2)
	f.Add(started+`{"event":"end","test":"TestA","status":"passed"}`+"\n"+`{"event":"done"}`, "PASS\n", 1)
	f.Add(`{"event":"end","test":"Example","status":"failed"}`+"\n"+`{"event":"done"}`, "--- FAIL: Example (", 0)
	f.Fuzz(func(t *testing.T, log, output string, code int) {
		r := gotest.Collect(proc.Result{ExitCode: code, Stdout: []byte(output)}, runner.ParseEvents([]byte(log)))
		blamed := len(r.Faults) > 0 || len(r.Culprits()) > 0
		if r.Passed && (code != 0 || blamed) || !r.Passed && !blamed {
			t.Errorf("exit code %d gave %+v", code, r)
		}
		if len(gotest.BuildFaults(output, "/a")) == 0 {
			t.Error("a failed build has no fault")
		}
	})
}

func TestEachBuildErrorIsAFaultAtItsPlace(t *testing.T) {
	dir := t.TempDir()
	fault := func(file string, line int, message string) runner.Failure {
		return runner.Failure{Phase: runner.Build, Kind: runner.Missing, Message: message,
			Stack: []runner.Frame{{File: filepath.Join(dir, file), Line: line}}}
	}
	for output, want := range map[string][]runner.Failure{
		"# m\n./a.go:3:9: too few\n\thave ()\n" + filepath.Join(dir, "b.go") +
			":12: undefined: F\n": {fault("a.go", 3, "too few\n\thave ()"), fault("b.go", 12, "undefined: F")},
		"link: out of space\n": {{Phase: runner.Build, Kind: runner.Crash, Message: "link: out of space"}},
	} {
		if got := gotest.BuildFaults(output, dir); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestAMocksUnmetCallIsTheTestsOwnCheck(t *testing.T) {
	for function, want := range map[string]runner.Phase{
		"go.uber.org/mock/gomock.(*Controller).finish":                runner.Body,
		"github.com/stretchr/testify/mock.(*Mock).AssertExpectations": runner.Body,
		"example.com/m.TestA.func1":                                   runner.Teardown,
	} {
		stack := []runner.Frame{{Function: function}, {Function: "testing.(*common).runCleanup"}}
		r := gotest.Collect(proc.Result{ExitCode: 1},
			[]runner.Event{{Event: "fail", Test: "TestA", Failure: runner.Failure{Stack: stack}}})
		if got := r.Tests[0].Failures[0].Phase; got != want {
			t.Errorf("%s: got %s", function, got)
		}
	}
}

func TestACrashIsPlacedInTheGoroutineThatHadIt(t *testing.T) {
	const (
		main     = "\ngoroutine 1 [chan receive]:\ntesting.(*T).Run(0x1)\n\t/go/testing.go:9 +0x1\n"
		deferred = "\ngoroutine 7 [running]:\nexample.com/a.deferred()\n\t/a/a.go:9\n" +
			"panic({0x1})\n\t/go/panic.go:1\npanicky.F()\n\t/a/p.go:2\n"
		blocked = "\ngoroutine 7 [chan receive]:\nexample.com/a.TestA(0x1)\n\t/a/a_test.go:5 +0x1\n"
	)
	for output, want := range map[string]string{
		panicked + blocked:       "[/a/a.go:3]",
		"panic: no\n" + deferred: "[/a/p.go:2]",
		"fatal error: all goroutines are asleep - deadlock!\n" + main + blocked: "[/a/a_test.go:5]",
		"fatal error: concurrent map writes\n" + main + blocked:                 "[/go/testing.go:9]",
	} {
		r := gotest.Collect(proc.Result{ExitCode: 2, Stdout: []byte(output)}, runner.ParseEvents([]byte(started)))
		if got := fmt.Sprint(r.Tests[0].Failures[0].Stack); got != want {
			t.Errorf("%q: got %s, want %s", output, got, want)
		}
	}
}

func TestAPanicInTheOutputIsNoCrashUnlessTheProcessEndedOfIt(t *testing.T) {
	for _, p := range []proc.Result{{ExitCode: 2, End: proc.OutOfCPU, Stdout: []byte(panicked)},
		{ExitCode: 1, Stdout: []byte(panicked)}, {ExitCode: 2}} {
		if f := gotest.Collect(p, runner.ParseEvents([]byte(started))).Tests[0].Failures[0]; f.Message !=
			runner.Ending(p).Message {
			t.Errorf("%+v: got %+v", p, f)
		}
	}
}

func TestAFailureWithNoWordsIsDroppedOnlyRightAfterAnotherOfItsTest(t *testing.T) {
	fail := func(test, message string) runner.Event {
		return runner.Event{Event: "fail", Test: test, Failure: runner.Failure{Message: message}}
	}
	for i, c := range []struct {
		events []runner.Event
		want   int
	}{
		{[]runner.Event{fail("TestA", "no"), fail("TestA", "")}, 1},
		{[]runner.Event{fail("TestA", "no"), fail("TestA", "nor")}, 2},
		{[]runner.Event{fail("TestB", "no"), fail("TestA", "")}, 1},
		{[]runner.Event{{Event: "start", Test: "TestA"}, fail("TestA", "")}, 1},
	} {
		events := append(c.events, runner.Event{Event: "end", Test: "TestA", Status: "passed"}) // an end that adds no failure
		if got := gotest.Collect(proc.Result{ExitCode: 1}, events).Test("TestA"); len(got.Failures) != c.want {
			t.Errorf("%d: got %+v", i, got)
		}
	}
}

func TestAPanicLeavesTheTestsBesideItUnstarted(t *testing.T) {
	events := append(runner.ParseEvents([]byte(started)),
		runner.Event{Event: "plan", Test: "TestB"}, runner.Event{Event: "start", Test: "TestB"},
		runner.Event{Event: "fail", Failure: runner.Failure{Message: "outside"}},
		runner.Event{Event: "fail", Test: "TestA", Failure: runner.Failure{
			Stack: []runner.Frame{{Function: "testing.tRunner.func1"}, {Function: "runtime.gopanic"}},
		}})
	r := gotest.Collect(proc.Result{ExitCode: 2, Stdout: []byte(panicked)}, events)
	if got := fmt.Sprint(r.Culprits(), r.Unstarted, len(r.Faults)); got != "[TestA] [TestB] 1" {
		t.Errorf("got %s", got)
	}
}

func TestATestThatFailsInOneOfItsRunsHasFailed(t *testing.T) {
	end := func(status string) runner.Event { return runner.Event{Event: "end", Test: "TestA", Status: status} }
	r := gotest.Collect(proc.Result{ExitCode: 1}, []runner.Event{end("failed"), end("passed"), {Event: "done"}})
	if r.Test("TestA").Status != runner.Failed || len(r.Faults) > 0 {
		t.Errorf("got %+v", r)
	}
}
