package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The test binary is also the process under test.
var behaviours = map[string]func(){
	"spin": func() {
		for n := 0; n >= 0; n++ {
		}
	},
	"grow": func() {
		var all [][]byte
		for len(all) < 1024 {
			all = append(all, bytes.Repeat([]byte{1}, 1<<20))
			time.Sleep(time.Millisecond)
		}
	},
	"deadlock": func() {
		time.AfterFunc(time.Hour, func() {})
		select {}
	},
	"poll": func() {
		for range 60_000 {
			time.Sleep(5 * time.Millisecond)
		}
	},
	"nap": func() { time.Sleep(300 * time.Millisecond) },
	"listen": func() {
		if l, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
			_, _ = l.Accept()
		}
	},
	"flood": func() {
		for i := range 300_000 {
			if fmt.Println("line", i); i == 150_000 {
				fmt.Println("--- FAIL: TestMiddle")
			}
		}
	},
	"keep": func() { // stands for Plumbline itself
		if k, err := NewKeeper(); err == nil {
			_, _ = k.Run(context.Background(), shell(os.Args[1]))
		}
	},
}

func TestMain(m *testing.M) {
	if behave := behaviours[os.Getenv("BEHAVE")]; behave != nil {
		behave()
		os.Exit(0)
	}
	m.Run()
}

func shell(script string) Spec {
	return Spec{Path: "sh", Args: []string{"-c", script}, Env: SetEnv(os.Environ(), "BEHAVE")}
}

func behaving(how string, limits Limits) Spec {
	return Spec{Path: os.Args[0], Env: []string{"BEHAVE=" + how}, Limits: limits, Test: true}
}

func keeper(t *testing.T) *Keeper {
	k, err := NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(k.Close)
	return k
}

func run(t *testing.T, spec Spec) Result {
	t.Helper()
	result, err := keeper(t).Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAResultHoldsTheExitCodeAndBothStreams(t *testing.T) {
	r := run(t, shell("echo out; echo err >&2; exit 7"))
	if r.End != Exited || r.ExitCode != 7 || string(r.Stdout) != "out\n" || string(r.Stderr) != "err\n" || r.OK() {
		t.Errorf("got %+v", r)
	}
}

func TestAProgramThatCannotStartIsAnErrorAndNotAResult(t *testing.T) {
	k := keeper(t)
	spec := shell("true")
	spec.Dir = filepath.Join(t.TempDir(), "gone")
	if _, err := k.Run(t.Context(), spec); err == nil {
		t.Error("no error")
	}
	if r, err := k.Run(t.Context(), shell("true")); err != nil || !r.OK() {
		t.Errorf("the next run gave %+v, %v", r, err)
	}
}

// slow skips a test that waits for a limit, in the fast tier.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a limit")
	}
}

func TestLimits(t *testing.T) {
	slow(t)
	const short = 200 * time.Millisecond
	for name, c := range map[string]struct {
		spec Spec
		want End
	}{
		"a loop runs out of CPU":               {behaving("spin", Limits{CPU: short}), OutOfCPU},
		"a loop is not idle":                   {behaving("spin", Limits{CPU: 3 * short, Idle: short / 4}), OutOfCPU},
		"growth is capped":                     {behaving("grow", Limits{Memory: 100 << 20}), OutOfMemory},
		"sleep uses no CPU":                    {behaving("nap", Limits{CPU: short, Idle: 5 * time.Second}), Exited},
		"endless polling is blocked":           {behaving("poll", Limits{Idle: short}), Blocked},
		"a socket could still bring something": {behaving("listen", Limits{Idle: short}), Stalled},
	} {
		t.Run(name, func(t *testing.T) {
			if r := run(t, c.spec); r.End != c.want {
				t.Errorf("ended as %d, want %d: %s", r.End, c.want, r.Stdout)
			}
		})
	}
}

func TestAChildsCPUCounts(t *testing.T) {
	slow(t)
	spec := shell("BEHAVE=spin " + os.Args[0] + "; true")
	spec.Limits.CPU = 200 * time.Millisecond
	if r := run(t, spec); r.End != OutOfCPU {
		t.Errorf("ended as %d", r.End)
	}
}

func TestADeadlockIsSeenWithoutWaitingOutTheLimit(t *testing.T) {
	const limit = 2 * time.Minute
	if r := run(t, behaving("deadlock", Limits{Idle: limit})); r.End != Blocked || r.Usage.Wall >= limit {
		t.Errorf("ended as %d after %s", r.End, r.Usage.Wall)
	}
}

func TestAChildThatHoldsATestsOutputKeepsItRunning(t *testing.T) {
	slow(t)
	spec := shell("sleep 600 & true")
	spec.Test, spec.Limits.Idle = true, time.Second
	if r := run(t, spec); r.End != Blocked {
		t.Errorf("ended as %d", r.End)
	}
}

func TestAFloodKeepsItsEndsAndItsWantedLines(t *testing.T) {
	spec := behaving("flood", Limits{})
	spec.Keep = "--- "
	out := string(run(t, spec).Stdout)
	hasEnds := strings.HasPrefix(out, "line 0\n") && strings.HasSuffix(out, "\nline 299999\n")
	if len(out) > 5*captureBytes || !hasEnds || !strings.Contains(out, "\n--- FAIL: TestMiddle\n") {
		t.Errorf("got %d bytes, from %q to %q", len(out), out[:20], out[len(out)-20:])
	}
}

// daemon returns a script that leaves a process behind in a session of its
// own, and a function that waits for that process's id.
func daemon(t *testing.T) (script string, pid func() int) {
	file := filepath.Join(t.TempDir(), "pid")
	const start = "(setsid sh -c 'echo $$ > %s; exec sleep 600' >/dev/null 2>&1 &); "
	return fmt.Sprintf(start+"until [ -s %[1]s ]; do sleep 0.01; done", file), func() int {
		for {
			text, _ := os.ReadFile(file)
			if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
				return pid
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }

func TestADaemonEndsWithTheRun(t *testing.T) {
	script, pid := daemon(t)
	if run(t, shell(script)); alive(pid()) {
		t.Error("it lives")
	}
}

func TestCancelEndsEverything(t *testing.T) {
	script, pid := daemon(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		pid()
		cancel()
	}()
	_, err := keeper(t).Run(ctx, shell(script+"; sleep 600"))
	if !errors.Is(err, context.Canceled) || alive(pid()) {
		t.Errorf("got %v; the daemon lives: %v", err, alive(pid()))
	}
}

func TestNothingOutlivesASIGKILL(t *testing.T) {
	script, pid := daemon(t)
	parent := exec.Command(os.Args[0], script+"; sleep 600")
	parent.Env = SetEnv(os.Environ(), "BEHAVE=keep")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	orphan := pid()
	_ = parent.Process.Kill()
	_ = parent.Wait()
	for deadline := time.Now().Add(30 * time.Second); alive(orphan); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(orphan, syscall.SIGKILL)
			t.Fatal("it lives")
		}
	}
}

func TestAResidentThatCannotStartLeaksNoDescriptor(t *testing.T) {
	k, spec := keeper(t), shell("true")
	spec.Dir = filepath.Join(t.TempDir(), "gone")
	var open []int
	for range 2 {
		if _, err := k.StartResident(t.Context(), spec); err == nil {
			t.Fatal("no error")
		}
		open = append(open, len(names(process{pid: k.cmd.Process.Pid}.dir()+"/fd")))
	}
	if open[0] != open[1] {
		t.Errorf("the keeper had %d descriptors, and then %d", open[0], open[1])
	}
}

func TestAResidentOutlivesATurnThatIsPastItsLimit(t *testing.T) {
	k := keeper(t)
	const serve = `echo ready >&4; while read -r _ <&3; do sleep $nap; nap=0; echo done >&4; done`
	if ready, err := k.StartResident(t.Context(), shell("nap=600; "+serve)); err != nil || ready.Answer != "ready" {
		t.Fatalf("%+v, %v", ready, err)
	}
	for _, c := range []struct {
		limit time.Duration
		over  bool
	}{{100 * time.Millisecond, true}, {time.Minute, false}} {
		turn, err := k.Turn(t.Context(), Limits{Idle: c.limit}, nil)
		if err != nil || turn.Answer != "done" || (turn.End != Exited) != c.over {
			t.Errorf("with a limit of %s: %+v, %v", c.limit, turn, err)
		}
	}
}

func TestAProcessReadsItsInput(t *testing.T) {
	spec := shell("wc -c")
	spec.Input = make([]byte, 1<<20) // more than a pipe holds
	if r := run(t, spec); strings.TrimSpace(string(r.Stdout)) != "1048576" {
		t.Errorf("got %q", r.Stdout)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestOutputIsStreamedAndACancelLetsTheProcessClearUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen bytes.Buffer
	spec := shell("trap 'echo cleared; exit' TERM; echo begun >&2; for i in $(seq 600); do sleep 0.1; done")
	_, err := keeper(t).Stream(ctx, spec, writerFunc(func(p []byte) {
		seen.Write(p)
		cancel()
	}))
	out := seen.String()
	if !errors.Is(err, context.Canceled) || !strings.HasPrefix(out, "begun\n") || !strings.HasSuffix(out, "cleared\n") {
		t.Errorf("got %q, %v", &seen, err)
	}
}
