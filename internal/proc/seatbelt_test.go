//go:build darwin || linux

package proc

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// The stand-ins for macOS's programs confine nothing. The file "events" beside them is the system's log, to which
// a script adds with "$REPORT" MESSAGE.
var standIns = map[string]string{
	"sandbox-exec": `export TAG="${2#TAG=}" REPORT="$here/report"
		case "$4" in *file-read-data*) exec "$REPORT" 'Sandbox: sh(1) deny(1) file-read-data /dev/zero' ;; esac
		printf '%s\n' "$@" >"$here/args"
		while [ "$1" != -- ]; do shift; done; shift; exec "$@"`,
	"report":  `printf '{"eventMessage":"%s\\n%s"}\n' "$1" "$TAG" >>"$here/events"`,
	"netstat": `echo 'tcp4 0 0 127.0.0.1.5432 *.* LISTEN'`,
	"log": `echo "Filtering the log data using $5"; : >>"$here/events"; exec <"$here/events"
		until [ -e "$here/log.stop" ]; do if read -r event; then printf '%s\n' "$event"; else sleep 0.02; fi; done`,
}

const refusingLog = `echo "log: Must be admin to run 'stream' command" >&2; exit 64`

// standInSeatbelt returns a seatbelt with the stand-ins, of which some may be replaced, and their folder.
func standInSeatbelt(t *testing.T, replaced map[string]string) (*seatbelt, string) {
	t.Helper()
	dir := t.TempDir()
	for name, script := range standIns {
		if other, ok := replaced[name]; ok {
			script = other
		}
		text := "#!/bin/sh\nPATH=/bin:/usr/bin here=${0%/*}\n" + script + "\n"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	k, err := NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(k.Close)
	s := &seatbelt{sandboxExec: dir + "/sandbox-exec", netstat: dir + "/netstat", logTool: dir + "/log", launch: k.run}
	t.Cleanup(s.close)
	return s, dir
}

func changedScript(script string) Spec {
	return Spec{Path: "/bin/sh", Args: []string{"-c", script}, Test: true, Sandbox: &sandbox.Policy{Changed: true}}
}

func expectDenials(t *testing.T, s *seatbelt, spec Spec, want ...sandbox.Access) {
	t.Helper()
	r, err := s.run(t.Context(), spec, io.Discard)
	if err != nil || !slices.Equal(r.Seen.Forbidden, want) || (r.End == Denied) != (len(want) > 0) {
		t.Errorf("%s: ended as %d with %v and %v, want %v", spec.Args[1], r.End, r.Seen.Forbidden, err, want)
	}
}

func TestTheSystemsLogShowsADenialThatARunKeepsQuietAbout(t *testing.T) {
	s, _ := standInSeatbelt(t, nil)
	const removal = `"$REPORT" 'Sandbox: rm(7) deny(1) file-write-unlink /notes';`
	deleted := sandbox.Access{Op: sandbox.Delete, Target: "/notes"}
	expectDenials(t, s, changedScript(removal+removal+"exit 1"), deleted)
	expectDenials(t, s, changedScript("exit 1"))
	expectDenials(t, s, changedScript(removal), deleted)
	expectDenials(t, s, changedScript("TAG=another-keeper-1;"+removal+"exit 1"))
	expectDenials(t, s, changedScript(`"$REPORT" 'Sandbox: nc(7) deny(1) network-outbound remote:*:5432'`),
		sandbox.Access{Op: sandbox.Connect, Target: "localhost:5432"})
}

func TestWithoutTheLogAKillStillCountsAsADenial(t *testing.T) {
	s, _ := standInSeatbelt(t, map[string]string{"log": refusingLog})
	expectDenials(t, s, changedScript("kill -s KILL $$"), sandbox.Unnamed)
	expectDenials(t, s, changedScript("exit 1"))
}

func TestARedRunIsNotTrustedIfTheLogEndsDuringIt(t *testing.T) {
	s, dir := standInSeatbelt(t, map[string]string{"report": `[ -e "$here/log.stop" ] || ` + standIns["report"]})
	expectDenials(t, s, changedScript(`: >"${REPORT%/*}/log.stop"; exit 1`), sandbox.Unnamed)
	if err := os.Remove(dir + "/log.stop"); err != nil {
		t.Fatal(err)
	}
	if expectDenials(t, s, changedScript("exit 1")); s.log == nil {
		t.Error("the log was not opened anew")
	}
}

func TestTheLogToolEndsWhenItsInputCloses(t *testing.T) {
	s, _ := standInSeatbelt(t, nil)
	expectDenials(t, s, changedScript("true"))
	s.log.stdin.Close()
	for range 2 * markTries {
		if _, ended := s.log.await(t.Context(), "none"); ended {
			return
		}
	}
	t.Error("it still runs")
}

func TestWhatLooksDenied(t *testing.T) {
	red := func(output string) Result { return Result{ExitCode: 1, Stdout: []byte(output)} }
	for name, c := range map[string]struct {
		result Result
		want   bool
	}{
		"a kill by another":      {Result{ExitCode: -1, Signal: syscall.SIGKILL}, true},
		"a shell's killed child": {Result{ExitCode: 137}, true},
		"Go's":                   {red("x_test.go:9: signal: killed"), true},
		"bash's":                 {Result{ExitCode: 2, Stderr: []byte("sh: line 1: 42 Killed: 9  rm x")}, true},
		"Python's":               {red("Command 'rm' died with <Signals.SIGKILL: 9>."), true},
		"pytest's":               {red("E  assert -9 == 0"), true},
		"a return code":          {red("CompletedProcess(args='rm', returncode=-9)"), true},
		"a refusal":              {red("link /a b: operation not permitted"), true},
		"a hang after a kill": {
			Result{End: Stalled, Signal: syscall.SIGKILL, Stdout: []byte("exit status 137")}, true,
		},
		"the keeper's own kill":   {Result{End: OutOfMemory, ExitCode: -1, Signal: syscall.SIGKILL}, false},
		"a crash":                 {Result{ExitCode: -1, Signal: syscall.SIGSEGV}, false},
		"a failing test":          {red("--- FAIL: TestSIGKILLs: x_test.go:137: got -9, exit status 1370"), false},
		"a green run's own words": {Result{Stdout: []byte("signal: killed")}, false},
	} {
		if got := looksDenied(c.result); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheProfileKnowsOfServersAndLinks(t *testing.T) {
	s, dir := standInSeatbelt(t, map[string]string{"log": refusingLog})
	target, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil || os.Symlink(target, dir+"/link") != nil {
		t.Fatal("cannot make a link", err)
	}
	spec := changedScript(`[ "$0" = "-a b" ] || exit 137`)
	spec.Args, spec.Env = append(spec.Args, "-a b"), []string{"A=1", "DYLD_LIBRARY_PATH=/lib"}
	spec.Sandbox.Connect = []string{dir + "/link"}
	expectDenials(t, s, spec)
	args, _ := os.ReadFile(dir + "/args")
	const command = "--\n/usr/bin/env\nDYLD_LIBRARY_PATH=/lib\n/bin/sh\n"
	for _, want := range []string{`"localhost:5432"`, "PATH_1=" + target, command} {
		if !strings.Contains(string(args), want) {
			t.Errorf("no %q in\n%s", want, args)
		}
	}
}

func TestNetstatsListenersAreRead(t *testing.T) {
	const listing = `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.50312        127.0.0.1.5432         ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  fe80::1%lo0.631        *.*                    LISTEN
tcp46      0      0  *.8080                 *.*                    LISTEN
tcp4       0      0  *.*                    *.*                    CLOSED
`
	if got := listeningPorts(listing); !slices.Equal(got, []uint16{5432, 631, 8080}) {
		t.Errorf("got %v", got)
	}
}

func TestTheProbeTrustsOnlyASandboxThatDoesAllItShould(t *testing.T) {
	const (
		writes  = `*../outside*`
		signals = `*URG*`
	)
	// acting returns a sandbox-exec that does something in place of the commands that match a pattern.
	acting := func(pattern, action string) string {
		return `case "$*" in ` + pattern + `) ` + action + ` ;; esac;` + standIns["sandbox-exec"]
	}
	const kill = "kill -s KILL $$"
	const refusal = `echo "sandbox-exec: sandbox_apply: Operation not permitted" >&2; exit 71`
	for want, sandboxExec := range map[string]string{
		"":                                       acting(writes+"|"+signals+"|*localhost:5432*/dev/tcp*", kill),
		"it lets a run write outside":            standIns["sandbox-exec"],
		"it lets a run have a child write":       acting("*'echo >../outside'", kill),
		"it lets a run signal another":           acting(writes, kill),
		"it lets a run reach another's server":   acting(writes+"|"+signals, kill),
		"it lets a run write outside its":        acting(writes, ": >../outside;"+kill),
		"it does not report a run that tries":    acting(writes, "exit 1"),
		"it does not let a run write its own":    kill,
		"sandbox_apply: Operation not permitted": refusal,
	} {
		s, _ := standInSeatbelt(t, map[string]string{"sandbox-exec": sandboxExec, "log": refusingLog})
		err := s.probe(t.Context())
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNoChangedCodeRunsIfTheServersCannotBeListed(t *testing.T) {
	s, dir := standInSeatbelt(t, map[string]string{"netstat": "echo no >&2; exit 1", "log": refusingLog})
	_, err := s.run(t.Context(), changedScript("true"), io.Discard)
	if _, absent := os.Stat(dir + "/args"); err == nil || absent == nil {
		t.Errorf("it ran, with the error %v", err)
	}
}
