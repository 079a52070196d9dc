package gate

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/testcount"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// executor returns one for the files on disk, whose copies go into a folder of the test's.
func (p project) executor() *executor {
	p.t.Setenv("PLUMBLINE_CACHE", p.t.TempDir())
	return must(p.look("").executor(p.t.Context(), p.observer))
}

// output runs a command with a setup, and returns what it has printed.
func (p project) output(x *executor, at runSetup, run string, keys ...string) string {
	var out strings.Builder
	at.out = &out
	must(x.execute(p.t.Context(), checkOf(run, keys...), at))
	return strings.TrimSpace(out.String())
}

func TestARunIsJudgedByItsEndAndItsRunners(t *testing.T) {
	const swallowed = "failed: its exit code is 0, but pytest reported a failure; if that is meant, set " +
		"count_tests = false"
	for fact, c := range map[string]struct {
		code         int
		signal       syscall.Signal
		output, want string
	}{
		"no known runner":            {0, 0, "fine", "passed: "},
		"a test passed":              {0, 0, "1 passed, 2 skipped in 0.01s", "passed: "},
		"a plain red":                {1, 0, "", "failed: exit code 1"},
		"a red with a failed test":   {1, 0, "1 failed, 2 passed in 0.01s", "failed: exit code 1, with 1 failed test"},
		"a red after passing tests":  {2, 0, "2 passed in 0.01s", "failed: exit code 2"},
		"a swallowed failure":        {0, 0, "1 failed in 0.01s", swallowed},
		"no test":                    {0, 0, "no tests ran in 0.01s", "empty: pytest ran no test"},
		"the runner's code for that": {5, 0, "no tests ran in 0.01s", "empty: pytest ran no test"},
		"but not another code":       {4, 0, "no tests ran in 0.01s", "failed: exit code 4"},
		"nor beside another's red": {5, 0, "no tests ran in 0.01s\nTests: 2 failed, 2 total",
			"failed: exit code 5, with 2 failed tests"},
		"only skips": {0, 0, "1 skipped in 0.01s", "empty: pytest skipped every test"},
		"one empty runner out of two": {0, 0, "no tests ran in 0.01s\nTests: 1 skipped, 1 passed, 2 total",
			"empty: pytest ran no test"},
		"a hang-up":        {-1, syscall.SIGHUP, "", "void: it was killed by signal 1"},
		"an interrupt":     {-1, syscall.SIGINT, "", "void: it was killed by signal 2"},
		"a kill":           {-1, syscall.SIGKILL, "", "void: it was killed by signal 9"},
		"a request to end": {-1, syscall.SIGTERM, "", "void: it was killed by signal 15"},
		"a crash":          {-1, syscall.SIGSEGV, "", "failed: it died of signal 11 (segmentation fault)"},
	} {
		var counter testcount.Counter
		must(io.WriteString(&counter, c.output))
		outcome, note := execution{proc.Result{ExitCode: c.code, Signal: c.signal}, counter.Result(c.code)}.outcome()
		if got := string(outcome) + ": " + note; got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestACheckRunsAtTheRootWithTheUsersEnvironment(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	t.Setenv("GREETING", "hello")
	t.Setenv("GIT_DIR", "elsewhere")
	same(t, p.output(x, runSetup{}, `echo "$PWD" $GREETING $GIT_DIR; cat a.txt >&2`), p.root+" hello\na")
	same(t, p.output(x, runSetup{}, `echo "$PATH"`), os.Getenv("PATH")) // there is no shim
}

func TestTestsAreCountedUnlessTheCheckSaysNot(t *testing.T) {
	p := newProject(t, "", "")
	x, at := p.executor(), runSetup{out: p.observer}
	const run = "echo 2 passed in 0.01s"
	same(t, *must(x.execute(t.Context(), checkOf(run), at)).tests.Counted, report.Counted{Passed: 2})
	same(t, must(x.execute(t.Context(), checkOf(run, "count_tests = false"), at)).tests.Counted, nil)
	same(t, p.observer.output.String(), "2 passed in 0.01s\n2 passed in 0.01s\n")
}

func TestACheckIsHeldToItsLimits(t *testing.T) {
	x := newProject(t, "", "").executor()
	e := must(x.execute(t.Context(), checkOf("for ((i = 0; i < 1000000; i++)); do :; done"),
		runSetup{out: io.Discard, limits: proc.Limits{CPU: time.Nanosecond}}))
	same(t, e.OK(), false)
}

func TestGoIsCountedThroughAShimForTheOutermostModule(t *testing.T) {
	// With a toolchain that is not there, go gives no answer in the inner modules.
	t.Setenv("GOTOOLCHAIN", "path")
	t.Setenv("GOWORK", "off")
	p := newProject(t, "", `mkdir -p a/a m n z/z; echo 'module m' > m/go.mod; for d in a/a n z/z; do printf 'module `+
		`m\ngo 1.999\n' > $d/go.mod; done`)
	x := p.executor()
	sameLines(t, p.output(x, runSetup{}, "command -v go"), x.scratch+"/*")
	same(t, p.output(x, runSetup{}, "command -v go", "count_tests = false"), must(exec.LookPath("go")))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := x.gate.executor(ctx, p.observer)
	same(t, err, context.Canceled)
}

func TestOnlyACleanCopyLacksTheIgnoredFiles(t *testing.T) {
	t.Setenv("PLUMBLINE_ORIGIN", "")
	p := newProject(t, "", "")
	x := p.executor()
	for key, want := range map[string]string{"": "a.txt out plumbline.toml", "clean = true": "a.txt plumbline.toml"} {
		snapshot, place, err := x.copyFor(t.Context(), checkOf("x", key))
		if err != nil || snapshot == nil {
			t.Fatal(err)
		}
		same(t, p.output(x, runSetup{copy: place}, `echo "$PWD" * $PLUMBLINE_ORIGIN`), place.Path(p.root)+" "+want)
		place.Close()
	}
}

func TestPythonsImportsArePointedAtTheCopy(t *testing.T) {
	t.Setenv("PYTHONPATH", "")
	p := newProject(t, "", ": > app.py")
	x := p.executor()
	_, place, err := x.copyFor(t.Context(), checkOf("x"))
	if err != nil {
		t.Fatal(err)
	}
	defer place.Close()
	const run = `echo "$PYTHONPATH"`
	sameLines(t, p.output(x, runSetup{copy: place}, run), place.Scratch+"/*")
	same(t, p.output(x, runSetup{}, run), "")
}

func TestACopyThatCannotBeMadeIsAnError(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := x.copyFor(ctx, checkOf("x"))
	same(t, err, context.Canceled)
	t.Setenv("PLUMBLINE_CACHE", p.path("a.txt"))
	_, _, err = x.copyFor(t.Context(), checkOf("x"))
	sameLines(t, fmt.Sprint(err), "no folder for copies: *")
}
