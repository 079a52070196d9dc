//go:build !linux

package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// The test binary is also the process under test.
var roles = map[string]func(){
	"echo": func() {
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Fprint(os.Stderr, "err")
		os.Exit(7)
	},
	"grow": func() {
		var all [][]byte
		for len(all) < 512 {
			all = append(all, bytes.Repeat([]byte{1}, 1<<20))
			time.Sleep(5 * time.Millisecond)
		}
	},
	// A daemon holds a connection to the test for as long as it lives.
	"daemon": func() {
		if conn, err := net.Dial("tcp", os.Getenv("TEST_ADDRESS")); err == nil {
			os.Stdout.Close()
			_, _ = io.Copy(io.Discard, conn)
		}
	},
	"leave": leaveDaemon,
	"hang":  func() { leaveDaemon(); time.Sleep(time.Minute) },
	"keep": func() { // stands for Plumbline itself
		if k, err := NewKeeper(); err == nil {
			_, _ = k.Run(context.Background(), playing("hang"))
		}
	},
}

func leaveDaemon() {
	cmd := commandFor("daemon")
	if connected, err := cmd.StdoutPipe(); err == nil && cmd.Start() == nil {
		_, _ = io.Copy(io.Discard, connected)
	}
}

func TestMain(m *testing.M) {
	if play := roles[os.Getenv("ROLE")]; play != nil {
		play()
		os.Exit(0)
	}
	m.Run()
}

func playing(role string) Spec {
	return Spec{Path: os.Args[0], Env: SetEnv(os.Environ(), "ROLE="+role)}
}

func commandFor(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = playing(role).Env
	return cmd
}

func runOn(t *testing.T, k *Keeper, spec Spec) Result {
	t.Helper()
	t.Cleanup(k.Close)
	result, err := k.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expectDaemon returns a function that waits for a daemon's connection.
func expectDaemon(t *testing.T) func() net.Conn {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	t.Setenv("TEST_ADDRESS", listener.Addr().String())
	return func() net.Conn {
		_ = listener.SetDeadline(time.Now().Add(time.Minute))
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}
}

func endsWithin(daemon net.Conn, wait time.Duration) bool {
	_ = daemon.SetDeadline(time.Now().Add(wait))
	_, err := daemon.Read(make([]byte, 1))
	return !os.IsTimeout(err)
}

func TestAResultHoldsTheExitCodeAndBothStreams(t *testing.T) {
	spec := playing("echo")
	spec.Input, spec.Limits.Memory = []byte("in"), 1<<30
	r := runOn(t, &Keeper{}, spec)
	if r.End != Exited || r.ExitCode != 7 || string(r.Stdout) != "in" || string(r.Stderr) != "err" {
		t.Errorf("got %+v", r)
	}
}

func TestGrowthIsCapped(t *testing.T) {
	if !CapsMemory {
		t.Skip("memory is not capped on " + runtime.GOOS)
	}
	spec := playing("grow")
	spec.Limits.Memory = 128 << 20
	if r := runOn(t, &Keeper{}, spec); r.End != OutOfMemory || r.Usage.Memory < spec.Limits.Memory/2 {
		t.Errorf("ended as %d, with a peak of %d bytes", r.End, r.Usage.Memory)
	}
}

func TestTheMachinesMemoryIsKnownWhereMemoryIsCapped(t *testing.T) {
	if got := TotalMemory(); (got > 256<<20) != CapsMemory {
		t.Errorf("got %d bytes", got)
	}
}

func TestADaemonEndsWithTheRun(t *testing.T) {
	daemon := expectDaemon(t)
	if r := runOn(t, &Keeper{}, playing("leave")); !r.OK() || !endsWithin(daemon(), 10*time.Second) {
		t.Errorf("the daemon lives, or the run failed: %+v", r)
	}
}

func TestADaemonThatMayStayEndsWithTheKeeper(t *testing.T) {
	k, connection, spec := &Keeper{}, expectDaemon(t), playing("leave")
	spec.Stay, spec.Limits.Memory = true, 1<<30
	runOn(t, k, spec)
	daemon := connection()
	if endsWithin(daemon, 300*time.Millisecond) {
		t.Fatal("it ended with the run")
	}
	if k.Close(); !endsWithin(daemon, 10*time.Second) {
		t.Error("it outlives the keeper")
	}
}

func TestADeadlineEndsEverything(t *testing.T) {
	daemon, spec := expectDaemon(t), playing("hang")
	spec.Limits.Idle = 5 * time.Second
	if r := runOn(t, &Keeper{}, spec); r.End != Stalled || !endsWithin(daemon(), 10*time.Second) {
		t.Errorf("the daemon lives, or the run did not stall: %+v", r)
	}
}

func TestNothingOutlivesAKilledPlumbline(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only a job object ends with its owner")
	}
	connection := expectDaemon(t)
	plumbline := commandFor("keep")
	if err := plumbline.Start(); err != nil {
		t.Fatal(err)
	}
	daemon := connection()
	if err := plumbline.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _ = plumbline.Wait(); !endsWithin(daemon, 10*time.Second) {
		t.Error("the daemon lives")
	}
}

func TestChangedCodeRunsOnlyWhereItCanBeConfined(t *testing.T) {
	k, spec := &Keeper{}, playing("echo")
	spec.Sandbox = &sandbox.Policy{}
	if r := runOn(t, k, spec); r.ExitCode != 7 {
		t.Errorf("unchanged code gave %+v", r)
	}
	spec.Sandbox.Changed = true
	r, err := k.Run(t.Context(), spec)
	if runtime.GOOS != "darwin" {
		if err == nil {
			t.Errorf("changed code was run: %+v", r)
		}
	} else if err := errors.Join(err, checkConfinement()); err != nil || r.End != Exited || r.ExitCode != 7 {
		t.Errorf("changed code gave %+v, %v", r, err)
	}
}
