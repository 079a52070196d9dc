package gate

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// outcomeText writes what came of a run.
func outcomeText(r receipt.Receipt, err error) string {
	if err != nil {
		return fmt.Sprintf("%s: %s; error: %v", r.Outcome, r.Note, err)
	}
	return fmt.Sprintf("%s: %s", r.Outcome, r.Note)
}

const litter = " appeared while it ran; what a check leaves behind belongs in .gitignore"

func TestARunWhoseFilesChangedIsNoPass(t *testing.T) {
	a := []string{"a"}
	for fact, c := range map[string]struct {
		m          fileChanges
		outcome    receipt.Outcome
		note, want string
	}{
		"nothing moved":   {fileChanges{}, receipt.Passed, "", "passed: "},
		"nor under a red": {fileChanges{}, receipt.Failed, "red", "failed: red"},
		"a change":        {fileChanges{changed: a}, receipt.Passed, "", "void: a changed while it ran"},
		"a change comes first": {fileChanges{changed: a, added: []string{"b"}, commit: true}, receipt.Passed, "",
			"void: a changed while it ran"},
		"a commit":                   {fileChanges{commit: true}, receipt.Passed, "", "void: HEAD moved while it ran"},
		"a new file":                 {fileChanges{added: a}, receipt.Passed, "", "void: a" + litter},
		"a red stands by a new file": {fileChanges{added: a}, receipt.Failed, "red", "failed: red; and a" + litter},
		"but not by a change": {fileChanges{changed: a}, receipt.Failed, "red",
			"void: red; and a changed while it ran"},
		"nor by a commit that it binds": {fileChanges{commit: true}, receipt.Failed, "red",
			"void: red; and HEAD moved while it ran"},
	} {
		r := receipt.Receipt{Outcome: c.outcome, Note: c.note}
		if c.m.invalidate(&r); outcomeText(r, nil) != c.want {
			t.Errorf("%s: got %q, want %q", fact, outcomeText(r, nil), c.want)
		}
	}
}

func TestTwoVersionsShowWhatChangedDuringARun(t *testing.T) {
	for fact, c := range map[string]struct {
		key  string
		now  *version
		want fileChanges
	}{
		"nothing": {"", listed("1", nil, "a=1", "b=1"), fileChanges{}},
		"an edit and a new file": {"", listed("1", nil, "a=2", "b=1", "c=1"),
			fileChanges{added: []string{"c"}, changed: []string{"a"}}},
		"a new file":                   {"", listed("1", nil, "a=1", "b=1", "c=1"), fileChanges{added: []string{"c"}}},
		"a file is gone":               {"", listed("2", nil, "a=1"), fileChanges{changed: []string{"b"}}},
		"not what is no input":         {`inputs = ["a"]`, listed("2", nil, "a=1"), fileChanges{}},
		"a commit that it is bound to": {`binds = "commit"`, listed("2", nil, "a=1", "b=1"), fileChanges{commit: true}},
		"the checkout": {`binds = "commit"`, listed("1", []string{"b"}, "a=1", "b=1"),
			fileChanges{changed: []string{"what is checked out"}}},
	} {
		if got := (&gate{current: c.now}).changesDuringRun(listed("1", nil, "a=1", "b=1"),
			checkOf("x", c.key)); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: got %+v", fact, got)
		}
	}
}

func TestARunLeavesAReceiptOfWhatItSaw(t *testing.T) {
	t.Setenv("SOME_TOKEN", "hunter2")
	p := newProjectEvenIfShort(t, "", commit)
	x, c := p.executor(), checkOf("echo $SOME_TOKEN; echo 2 passed in 0.01s")
	before := time.Now().Truncate(time.Millisecond)
	same(t, outcomeText(x.runAndRecord(t.Context(), c)), "passed: ")
	after := time.Now()
	r, _ := x.store.Read(x.store.Of("c")[0])
	same(t, r.Key, x.current.key(c))
	same(t, r.Commit+"\n"+r.Tree, p.id("HEAD HEAD^{tree}"))
	same(t, r.Definition.Run, c.Run)
	same(t, *r.ExitCode, 0)
	same(t, *r.Counted, report.Counted{Passed: 2})
	if r.Started.Before(before) || r.Seconds <= 0 || r.Ended().After(after.Add(time.Millisecond)) ||
		r.Seconds != math.Round(r.Seconds*1000)/1000 {
		t.Errorf("it ran from %v for %v s, between %v and %v", r.Started, r.Seconds, before, after)
	}
	same(t, string(must(os.ReadFile(x.store.LogPath(r.Log)))), "[$SOME_TOKEN]\n2 passed in 0.01s\n")
	same(t, p.observer.output.String(), "hunter2\n2 passed in 0.01s\n")
	same(t, describe(x.report)+strings.Join(p.observer.warnings, ""), "")
}

func TestARunThatGivesNoCountSaysSo(t *testing.T) {
	x := newProject(t, "", "").executor()
	same(t, outcomeText(x.runAndRecord(t.Context(), checkOf(`printf 'ok  \tm\t0.1s\n'`))), "passed: ")
	same(t, describe(x.report), "not checked: whether c skipped its tests: go test gave no count; with -v it does")
}

func TestARunInPlaceMustLeaveItsFilesAlone(t *testing.T) {
	for run, want := range map[string]string{
		"echo b > a.txt":             "void: a.txt changed while it ran",
		"chmod +x a.txt":             "void: a.txt changed while it ran",
		": > new; : > out/x; exit 3": "failed: exit code 3; and new" + litter,
	} {
		t.Run(run, func(t *testing.T) {
			same(t, outcomeText(newProject(t, "", "").executor().runAndRecord(t.Context(), checkOf(run))), want)
		})
	}
}

func TestACleanRunMayLitterItsCopy(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	c := checkOf("test ! -e out && mkdir out && echo built | tee new out/empty", "clean = true",
		`inputs = ["*", "out/empty"]`)
	same(t, outcomeText(x.runAndRecord(t.Context(), c)), "passed: ")
	same(t, p.sh("echo *; cat out/empty"), "a.txt out plumbline.toml")
	same(t, p.observer.output.String(), "built\n")
}

func TestACleanRunMustLeaveItsCopysFilesAlone(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	same(t, outcomeText(x.runAndRecord(t.Context(), checkOf("echo b > a.txt; rm plumbline.toml", "clean = true"))),
		"void: a.txt and plumbline.toml changed while it ran")
	same(t, p.read("a.txt"), "a\n")
	_, place, err := x.copyFor(t.Context(), checkOf("x"))
	if err != nil {
		t.Fatal(err)
	}
	defer place.Close()
	same(t, place.Slot, 0) // the run has given its copy back
}

func TestACleanRunHoldsForTheFilesThatWereCopied(t *testing.T) {
	p := newProject(t, "", "")
	x, c := p.executor(), checkOf("echo running", "clean = true")
	key := x.current.key(c)
	p.observer.onOutput = func() { p.write("a.txt", "edited meanwhile") }
	r := must(x.runAndRecord(t.Context(), c))
	same(t, outcomeText(r, nil), "passed: ")
	same(t, r.Key, key)
	same(t, x.current.key(c) == key, false)
}

func TestACleanRunOfFilesThatChangedBeforeTheCopyIsVoid(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	p.write("a.txt", "edited since the look")
	same(t, outcomeText(x.runAndRecord(t.Context(), checkOf("true", "clean = true"))), "void: a.txt changed while it ran")
}

func TestAnInterruptedRunIsVoid(t *testing.T) {
	for _, key := range []string{"clean = false", "clean = true"} {
		t.Run(key, func(t *testing.T) {
			p := newProject(t, "", "")
			x := p.executor()
			ctx, cancel := context.WithCancel(t.Context())
			p.observer.onOutput = cancel
			same(t, outcomeText(x.runAndRecord(ctx, checkOf("echo running; exec sleep 600", key))),
				"void: it was cut off; error: context canceled")
			same(t, x.store.Of("c")[0].Outcome, receipt.Void)
		})
	}
}

func TestACleanRunWithNoCopyIsVoid(t *testing.T) {
	p := newProject(t, "", "")
	x := p.executor()
	t.Setenv("PLUMBLINE_CACHE", p.path("a.txt"))
	sameLines(t, outcomeText(x.runAndRecord(t.Context(), checkOf("true", "clean = true"))),
		"void: it was cut off; error: no folder for copies: *")
}

func TestOnlyARedCountsIfTheFilesCannotBeReadAfterwards(t *testing.T) {
	for end, want := range map[string]string{
		"true": "void: its files could not be read afterwards", "false": "failed: exit code 1",
	} {
		t.Run(end, func(t *testing.T) {
			r, err := newProject(t, "", "").executor().runAndRecord(t.Context(), checkOf("echo broken > .git/index; "+end))
			same(t, outcomeText(r, nil), want)
			same(t, err != nil, true)
		})
	}
}

func TestACheckDoesNotRunWithoutRoomForItsReceipt(t *testing.T) {
	p := newProject(t, "", "mkdir .git/plumbline; : > .git/plumbline/drafts")
	r, err := p.executor().runAndRecord(t.Context(), checkOf("echo running"))
	sameLines(t, fmt.Sprint(err), "c was not run, because its receipt could not be stored: *")
	same(t, string(r.Outcome)+p.observer.output.String(), "")
}

func TestALostLogIsAWarningAndALostReceiptAnError(t *testing.T) {
	p := newProject(t, "", "")
	sameLines(t,
		outcomeText(p.executor().runAndRecord(t.Context(), checkOf("cd .git/plumbline; : > logs; rmdir receipts"))),
		"passed: ; error: the receipt of c could not be stored: *")
	sameLines(t, strings.Join(p.observer.warnings, "\n"), "c: its output was not kept: *")
}
