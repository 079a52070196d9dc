package runlog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

func newLog(command, dir string) *Log {
	l := New(command, dir, secret.New([]string{"API_TOKEN=made-up-4f9c1"}), nil)
	l.ranTools = true // or it would ask git in the background
	return l
}

func ran(l *Log, mutant string, spec proc.Spec, result proc.Result) {
	recorder{l, mutant}.Start(spec)(result, nil)
}

func test(name string) proc.Spec { return proc.Spec{Path: name, Test: true} }

func exit(code int, output string) proc.Result {
	return proc.Result{ExitCode: code, Stdout: []byte(output)}
}

func holds(t *testing.T, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("has %q: %v, want %v, in:\n%.3000s", part, !want, want, text)
		}
	}
}

func TestALongRunKeepsWhatExplainsIt(t *testing.T) {
	l := newLog("mutate", "")
	ran(l, "", test("baseline"), exit(0, "the first words"))
	for i := range 20_000 {
		if i == 10_000 {
			ran(l, "", test("control"), exit(1, "start of a red\n"+strings.Repeat("noise\n", 1<<20)+"end of a red"))
			ran(l, "hung", test("t"), proc.Result{End: proc.OutOfCPU})
		}
		ran(l, fmt.Sprint("m", i), test("t"), exit(i%2, strings.Repeat("a line\n", 200)))
	}
	ran(l, "", test("teardown"), exit(0, "the last words"))
	text := l.text("fail")
	holds(t, text, true, "the first words", "start of a red", "end of a red", "mutant: hung", "the last words")
	holds(t, text, true, " left out]\n")
	if len(text) > 1200<<10 {
		t.Errorf("it has %d bytes", len(text))
	}
	if red, green := strings.Count(text, "exit code 1"), strings.Count(text, "exit code 0"); red <= green {
		t.Errorf("it has %d red runs, and %d green", red, green)
	}
}

func TestALogHoldsNothingPrivate(t *testing.T) {
	l := newLog("prove", "")
	ran(l, "", proc.Spec{Path: "/usr/bin/git", Args: []string{"show"}, Input: []byte("an input")},
		proc.Result{ExitCode: 1, Stdout: []byte("a file's text"), Stderr: []byte("git's complaint")})
	ran(l, "", proc.Spec{Path: "go", Args: []string{"env"}, Env: []string{"PLAIN=a setting"}}, exit(0, "go's settings"))
	ran(l, "", proc.Spec{Path: "t", Args: []string{"-k", "made-up-4f9c1"}, Test: true},
		exit(1, "made-up-4f9c1\n::error::\x1b[2J##[x]"))
	text := l.text("fail")
	holds(t, text, false, "an input", "a file's text", "a setting", "go's settings", "4f9c1", "\x1b", "\n::", "##[")
	holds(t, text, true, "git's complaint", "$ t -k [$API_TOKEN]")
}

func TestAnEntryShowsLimitsAndDenials(t *testing.T) {
	l := newLog("mutate", "")
	limits := proc.Limits{CPU: 2 * time.Second, Memory: 1 << 30}
	spec := proc.Spec{Path: "t", Dir: "/copy", Limits: limits, Sandbox: &sandbox.Policy{Changed: true}}
	seen := proc.Seen{Forbidden: []sandbox.Access{{Op: sandbox.Delete, Target: "/data"}}}
	ran(l, "3f9a1c", spec, proc.Result{End: proc.Denied, Seen: seen})
	recorder{log: l}.Start(test("stopped"))(proc.Result{}, context.Canceled)
	recorder{log: l}.Start(test("stuck"))
	holds(t, l.text("fail"), true, "mutant: 3f9a1c", "folder: /copy", "limits: 2s of CPU, 1024 MiB", "confined",
		"#1 denied by the sandbox", "it tried to delete /data", "#2 was interrupted",
		"$ stuck\n  limits: none\n  it was still running")
}

func TestACommandPushesOutOnlyItsOwnLogs(t *testing.T) {
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	dir := t.TempDir()
	save := func(command, mutant string) string {
		l := newLog(command, dir)
		ran(l, mutant, test("t"), exit(0, ""))
		_, early := l.Save(t.Context(), dir, Interrupted)
		path, err := l.Save(t.Context(), dir, "pass")
		if early != nil || err != nil {
			t.Error(early, err)
		}
		return path
	}
	judged := save("mutate", "m1")
	save("mutate", "")
	var shows sync.WaitGroup
	for range 2 * keptOfCommand {
		shows.Go(func() { save("show", "m1") })
	}
	shows.Wait()
	save("show", "m1")
	if got := newLog("show", dir).Latest(t.Context(), dir, "mutate"); got != judged {
		t.Errorf("the latest is %q, want %q", got, judged)
	}
	if files, _ := os.ReadDir(filepath.Dir(judged)); len(files) > 2+keptOfCommand {
		t.Errorf("%d logs are kept", len(files))
	}
}

func BenchmarkOneRun(b *testing.B) {
	l := newLog("mutate", "")
	spec := proc.Spec{
		Path: "/copy/a.test", Args: []string{"-test.paniconexit0", "-test.run=^(TestA|TestB)$"}, Dir: "/copy",
		Test: true, Limits: proc.Limits{CPU: time.Minute, Idle: time.Minute, Memory: 1 << 30},
	}
	result := exit(1, strings.Repeat("    a_test.go:12: got 1, want 2\n", 30))
	for b.Loop() {
		ran(l, "3f9a1c", spec, result)
	}
}

func BenchmarkAFullLog(b *testing.B) {
	l := newLog("mutate", "")
	for i := range 5000 {
		ran(l, "3f9a1c", test("/copy/a.test"), exit(i%2, strings.Repeat("    a_test.go:12: got 1, want 2\n", 30)))
	}
	for b.Loop() {
		l.text("fail")
	}
}
