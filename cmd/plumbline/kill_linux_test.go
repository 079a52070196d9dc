package main

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Each check leaves a mark when it gets to its end. The second never passes, and the third never ends.
const killedChecks = `
[[check]]
name = "green"
run = 'echo >> "$MARKS/green"'
[[check]]
name = "red"
run = 'echo >> "$MARKS/red"; false'
[[check]]
name = "endless"
run = 'while [ -d "$MARKS" ]; do sleep 0.05; done; false'
`

// A lifeline is one gate run, which is killed a while after it has written so many lines.
type lifeline struct {
	text    bytes.Buffer
	lines   int
	reached chan struct{}
}

func (l *lifeline) Write(p []byte) (int, error) {
	if l.text.Write(p); l.lines >= 0 && bytes.Count(l.text.Bytes(), []byte("\n")) >= l.lines {
		l.lines = -1
		close(l.reached)
	}
	return len(p), nil
}

func TestKilledRunsLoseNoReceiptAndEarnNoFalsePass(t *testing.T) {
	endToEnd(t)
	const moments, atOnce = 100, 4
	dirs, marks := []string{t.TempDir(), filepath.Join(t.TempDir(), "linked")}, t.TempDir()
	command := func(dir string, args ...string) *exec.Cmd {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "MARKS="+marks, "GIT_CONFIG_GLOBAL="+os.DevNull, "TMPDIR="+marks)
		return cmd
	}
	setup := `printf %s "$1" > plumbline.toml && git init -q -b main && git add -A && git -c user.name=t -c ` +
		`user.email=t@example.com commit -qm first && git worktree add -q "$2"`
	if out, err := command(dirs[0], "sh", "-c", setup, "sh", killedChecks, dirs[1]).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	started := time.Now()
	if out, err := command(dirs[0], "plumbline", "gate", "run", "green").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	span := time.Since(started)
	random := rand.New(rand.NewPCG(1, 2))
	announced, cutAfter, known := map[string]int{}, map[int]int{}, map[string]bool{}
	for range moments / atOnce {
		var runs sync.WaitGroup
		var lines [atOnce]*lifeline
		for i := range lines {
			// A moment is a part of one check's time after the start of the run or of a check, so that they are spread on any
			// machine.
			l, delay := &lifeline{lines: []int{0, 1, 1, 3, 3}[random.IntN(5)], reached: make(chan struct{})},
				time.Duration(random.Float64()*float64(span))
			cmd := command(dirs[i%2], "plumbline", "gate", "run", "--again")
			lines[i], cmd.Stderr = l, l
			_, _ = l.Write(nil)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			runs.Go(func() {
				select {
				case <-l.reached:
				case <-time.After(time.Minute):
					t.Error("a run has stopped short")
				}
				time.Sleep(delay)
				if _ = cmd.Process.Kill(); cmd.Wait() == nil {
					t.Error("a killed run has exit code 0")
				}
			})
		}
		runs.Wait()
		for _, l := range lines {
			announced["green"] += strings.Count(l.text.String(), "green: passed")
			announced["red"] += strings.Count(l.text.String(), "red: no pass")
			cutAfter[strings.Count(l.text.String(), "\n")]++
		}

		store, err := receipt.Open(filepath.Join(dirs[0], ".git", "plumbline"))
		if err != nil {
			t.Fatal(err)
		}
		present := 0
		for name, outcome := range map[string]receipt.Outcome{"green": receipt.Passed, "red": receipt.Failed, "endless": ""} {
			for _, e := range store.Of(name) {
				if r, ok := store.Read(e); !ok || r.Outcome != outcome {
					t.Fatalf("%s has a receipt that is %q: %v", name, r.Outcome, store.Damaged)
				}
				known[e.Name], present = true, present+1
			}
			ended, _ := os.ReadFile(filepath.Join(marks, name))
			if n := len(store.Of(name)); n < announced[name] || n > len(ended) {
				t.Fatalf("%s has %d receipts; %d were announced, and it has ended %d times", name, n, announced[name], len(ended))
			}
		}
		if present != len(known) {
			t.Fatalf("%d of %d receipts are left", present, len(known))
		}
		var status report.Report
		out, _ := command(dirs[1], "plumbline", "gate", "status", "--json").Output()
		if err := json.Unmarshal(out, &status); err != nil || len(status.Checks) != 3 || status.Verdict != report.Fail ||
			len(status.Problems) > 0 {
			t.Fatalf("%v: %s", err, out)
		}
		for i, want := range []string{"passed", "failed", ""} {
			c := status.Checks[i]
			if len(store.Of(c.Name)) == 0 {
				want = "never-ran"
			}
			if c.Status != want {
				t.Fatalf("%s is %s, and should be %s", c.Name, c.Status, want)
			}
		}
	}
	if announced["green"] == 0 || announced["red"] == 0 || len(cutAfter) < 3 {
		t.Errorf("the kills were not spread over a run: %v", cutAfter)
	}
	t.Logf("%d receipts, of which %v were announced; kills by the lines written: %v", len(known), announced, cutAfter)
}
