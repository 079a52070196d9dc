package gotest_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

var record = flag.Bool("record", false, "write "+recording+" anew")

const recording = "testdata/recorded.txtar"

// samples says how each run of testdata/sample is to be read, by its -run pattern.
// A failure has the lines of the sample in its stack.
var samples = [][2]string{
	{"TestPasses", "green; TestPasses passed"},
	{"TestChecks$", `TestChecks failed, body check [14] "first", body check [15] "second"`},
	{"TestStopsLikeAHelper|TestSaysNothing",
		`TestStopsLikeAHelper failed, body check [19] "once"; TestSaysNothing failed, body check [23] ""`},
	{"TestCleansUp", `TestCleansUp failed, teardown check [25] "late"`},
	{"TestDefers", `TestDefers failed, body check [29] "first", body check [28] "deferred"`},
	{"TestRecovers", `TestRecovers failed, body check [35] ""`},
	{"TestChecksElsewhere", `TestChecksElsewhere failed, body check [43] "elsewhere" detached`},
	{"TestPanics$", `cut; TestPanics failed, body crash [49 53] "panic: boom"`},
	{"TestPanicsElsewhere", `cut; TestPanicsElsewhere failed, body crash [49 57] "panic: boom" detached`},
	{"TestPasses|TestWaitsBeside|TestPanicsInCompany|TestNeverStarts",
		`cut; TestPasses passed; TestPanicsInCompany failed, body crash [49 66] "panic: boom"`},
	{"TestDeadlocks", `cut; TestDeadlocks failed, body crash [70] "fatal error: all goroutines are asleep - deadlock!"`},
	{"TestLeaves", `cut; TestLeaves failed, body crash [72] "panic: test executed panic(nil) or runtime.Goexit"`},
	{"TestExits", `cut; TestExits failed, body crash [] "the process ended with exit code 3\npanic: only a word"`},
	{"Example", `Example_first failed, body check [] "got:\none\nwant:\ntwo"; Example_second failed, body check [] ` +
		`"got:\nthree\nwant:\nfour"`},
}

// runSample builds the sample with the hooks, and returns the events, output and exit code of each run.
func runSample(t *testing.T, goroot string) *txtar.Archive {
	dir := t.TempDir()
	must := func(out []byte, err error) string {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	modules := strings.TrimSpace(must(exec.Command("go", "env", "GOMODCACHE").Output()))
	goroot, err := gotest.Overlayable(goroot, modules, filepath.Join(dir, "go"))
	must(nil, err)
	overlay, err := gotest.WriteHooks(goroot, filepath.Join(dir, "hooks"))
	must(nil, err)
	binary := filepath.Join(dir, "sample.exe")
	build := exec.Command(filepath.Join(goroot, "bin", "go"), "test", "-c", "-vet=off", "-overlay="+overlay, "-o", binary)
	build.Args = append(build.Args, "sample_test.go")
	build.Dir = filepath.Join("testdata", "sample")
	// Outside a module, because an older Go would refuse this one.
	build.Env = append(os.Environ(), "GOROOT="+goroot, "GOTOOLCHAIN=local", "GO111MODULE=off", "CGO_ENABLED=0")
	if *record {
		build.Env = append(build.Env, "GOFLAGS=-trimpath")
	}
	must(build.CombinedOutput())
	runs := &txtar.Archive{Comment: []byte("Runs of testdata/sample, from go test -run Live -record.\n")}
	for i, sample := range samples {
		events := filepath.Join(dir, strconv.Itoa(i))
		run := exec.Command(binary, "-test.run="+sample[0])
		run.Env = append(os.Environ(), "PLUMBLINE_EVENTS="+events)
		output, _ := run.CombinedOutput() // the exit code is part of the record
		runs.Files = append(runs.Files, txtar.File{Name: sample[0], Data: []byte(must(os.ReadFile(events)))},
			txtar.File{Name: strconv.Itoa(run.ProcessState.ExitCode()), Data: output})
	}
	return runs
}

func describe(r runner.Result) string {
	var parts []string
	if r.Passed {
		parts = append(parts, "green")
	}
	if r.EndedEarly {
		parts = append(parts, "cut")
	}
	for _, test := range r.Tests {
		text := test.Name + " " + map[runner.Status]string{runner.Passed: "passed", runner.Failed: "failed"}[test.Status]
		for _, f := range test.Failures {
			lines := []int{}
			for _, frame := range f.Stack {
				if path.Base(frame.File) == "sample_test.go" {
					lines = append(lines, frame.Line)
				}
			}
			if text += fmt.Sprintf(", %s %s %v %q", f.Phase, f.Kind, lines, f.Message); f.Detached {
				text += " detached"
			}
		}
		parts = append(parts, text)
	}
	for _, f := range r.Faults {
		parts = append(parts, "fault: "+f.Message)
	}
	return strings.Join(parts, "; ")
}

func checkRuns(t *testing.T, runs *txtar.Archive) {
	t.Helper()
	for i, sample := range samples {
		events, output := runs.Files[2*i], runs.Files[2*i+1]
		code, _ := strconv.Atoi(output.Name)
		if got := describe(gotest.Collect(proc.Result{ExitCode: code, Stdout: output.Data},
			runner.ParseEvents(events.Data))); got != sample[1] {
			t.Errorf("%s:\ngot  %s\nwant %s", sample[0], got, sample[1])
		}
	}
}

func TestLiveRunsShowWhereAndWhyATestFailed(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	runs := runSample(t, strings.TrimSpace(string(goroot)))
	checkRuns(t, runs)
	if *record {
		if err := os.WriteFile(recording, txtar.Format(runs), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheHooksFitTheOldestAndTheNewestGo(t *testing.T) {
	enginetest.EachToolchain(t, func(t *testing.T, goroot string) { checkRuns(t, runSample(t, goroot)) })
}

func TestRecordedRunsShowWhereAndWhyATestFailed(t *testing.T) {
	runs, err := txtar.ParseFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	checkRuns(t, runs)
}
