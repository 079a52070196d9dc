package gotest_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/runner/gotest"
)

const (
	started  = `{"event":"plan","test":"TestA"}` + "\n" + `{"event":"start","test":"TestA","phase":"body"}` + "\n"
	panicked = "panic: no [recovered]\n\ngoroutine 7 [running]:\npanic({0x1, 0x2})\n\t/go/panic.go:1 +0x1\nexample.com/a.(*T).F(...)\n\t/a/a.go:3\n"
)

func FuzzARunIsGreenOnlyIfItsProcessIs(f *testing.F) {
	f.Add(started, panicked, 2)
	f.Add(started+`{"event":"end","test":"TestA","status":"passed"}`+"\n"+`{"event":"done"}`, "PASS\n", 1)
	f.Add(`{"event":"end","test":"Example","status":"failed"}`+"\n"+`{"event":"done"}`, "--- FAIL: Example (", 0)
	f.Fuzz(func(t *testing.T, log, output string, code int) {
		r := gotest.Collect(proc.Result{ExitCode: code, Stdout: []byte(output)}, runner.ParseEvents([]byte(log)))
		told := len(r.Faults) > 0 || len(r.Culprits()) > 0
		if r.Passed && (code != 0 || told) || !r.Passed && !told {
			t.Errorf("exit code %d gave %+v", code, r)
		}
		if len(gotest.BuildFaults(output, "/a")) == 0 {
			t.Error("a failed build has no fault")
		}
	})
}
