package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var lines, told = enginetest.Lines, enginetest.Render

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// within does some work in an engine, and returns what its report says.
func within(t *testing.T, o Options, work func(*Engine)) string {
	o.Jobs, o.Timeout = max(1, o.Jobs), time.Minute
	return told(RunVerb(t.Context(), "test", o, &enginetest.Observer{}, func(tr *Engine) error { work(tr); return nil }))
}

// inRepo is within for a new repository, and for work that has nothing to tell.
func inRepo(t *testing.T, files string, work func(*Engine)) {
	t.Helper()
	lines(t, within(t, Options{Dir: enginetest.Repo(t, files, "")}, work), "pass")
}

// fared writes a result: "A+ B-(why) C~ D?", then its faults, and whether it was cut short.
func fared(r runner.Result, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var words []string
	for _, test := range r.Tests {
		word := test.Name + map[runner.Status]string{
			runner.Passed: "+", runner.Failed: "-", runner.Skipped: "~", runner.Unfinished: "?",
		}[test.Status]
		for _, f := range test.Failures {
			word += "(" + report.Gist(f.Message) + ")"
		}
		words = append(words, word)
	}
	for _, f := range r.Faults {
		words = append(words, fmt.Sprintf("%s(%s)", f.Phase, report.Gist(f.Message)))
	}
	if r.EndedEarly {
		words = append(words, fmt.Sprint("cut", r.Unstarted))
	}
	return strings.Join(words, " ")
}

func TestAnEngineEndsInAReportOnItsTree(t *testing.T) {
	root, heard := enginetest.Repo(t, "-- sub/a.txt --\na", "-- report.json --\n"), &enginetest.Observer{}
	o, scratch := Options{Dir: filepath.Join(root, "sub"), Outputs: []string{filepath.Join(root, "report.json")}, Jobs: 1,
		Skip: "Slow", Flags: []string{"--race"}}, ""
	r, err := RunVerb(t.Context(), "verb", o, heard, func(tr *Engine) error {
		lines(t, tr.Report.Tree, enginetest.Sh(t, root, "git rev-parse HEAD^{tree}"))
		tr.NoteUnchecked("x", report.Generated)
		tr.NoteUncheckedFile("sub/a.txt", report.Generated)
		tr.NoteUnchecked("x", report.Generated)
		if scratch = tr.Scratch("s"); scratch == tr.Scratch("s") || os.Mkdir(scratch, 0o700) != nil {
			t.Error(scratch, "is no new path")
		}
		return errors.New(tr.Command("verb", "a b").String())
	})
	lines(t, told(r, err), "unverified", "problem: plumbline verb 'a b' --race",
		"not checked: the tests that match Slow: left out by --skip", "not checked: x: generated",
		"not checked: sub/a.txt: generated")
	_, err = os.Stat(scratch)
	lines(t, fmt.Sprintln(r.Command, r.Root, r.NotChecked[2].File, heard.Stages, os.IsNotExist(err)),
		"verb "+root+" sub/a.txt [finding the tests] true", "")
}

func TestNoWorkIsDoneInAnEngineThatDoesNotOpen(t *testing.T) {
	root := enginetest.Repo(t, "", "-- plumbline.toml --\n[[")
	never := func(*Engine) { t.Error("it is open") }
	lines(t, within(t, Options{Dir: root}, never), "usage: plumbline.toml:1*")
	enginetest.Write(t, root, "-- plumbline.toml --\ngone")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	r, _ := RunVerb(stopped, "test", Options{Dir: root}, &enginetest.Observer{},
		func(tr *Engine) error { never(tr); return nil })
	enginetest.Same(t, r.Incomplete && r.Root == root, true)
	t.Setenv("PLUMBLINE_CACHE", os.DevNull)
	lines(t, within(t, Options{Dir: root}, never), "unverified", "problem: *")
	lines(t, within(t, Options{Dir: t.TempDir(), Here: true}, never), "usage: *")
}

func TestOutsideGitTheNearestProjectIsTheRoot(t *testing.T) {
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	home := must(filepath.EvalSymlinks(t.TempDir()))
	enginetest.Write(t, home, "-- py/setup.py --\n-- py/a/b/c --\n-- loose/a --\n-- work/go.work --\ngo 1.22\nuse "+
		"./m\n-- work/m/go.mod --\nmodule m\n-- work/m/a/a.go --\npackage a")
	for _, c := range []struct {
		dir  string
		here bool
		want string
	}{{"py/a/b", false, "py"}, {"loose", false, "loose"}, {"py/a", true, "py"}, {"work/m/a", false, "work/m"},
		{"work/m/a", true, "work"}} {
		lines(t, within(t, Options{Dir: filepath.Join(home, c.dir), Here: c.here}, func(tr *Engine) {
			lines(t, tr.Repo.Root, filepath.Join(home, c.want))
			enginetest.Same(t, [2]bool{tr.Module != nil, tr.NoModule != nil},
				[2]bool{c.want == "work", c.here && c.want == "py"})
		}), "pass")
	}
}

func TestEachVerbOfAnEngineHasItsOwnReportAndACleanCopy(t *testing.T) {
	inRepo(t, "-- a.txt --\na", func(tr *Engine) {
		own, part, copied := tr.Report, report.New("part"), tr.inCopies("a.txt")[0]
		own.Base = "base"
		failure := errors.Join(os.Remove(copied), tr.ReportingTo(t.Context(), part, func() error {
			tr.NoteUnchecked("x", report.Unparsed.With(must(os.ReadFile(copied))))
			return errors.New("its own")
		}))
		lines(t, fmt.Sprintln(failure, part.NotChecked, part.Root, part.Tree, part.Base, tr.Report == own),
			"its own [{x {unreadable a", "}  }] "+own.Root+" "+own.Tree+" base true", "")
	})
}

func TestAChangeIsReadFromItsBase(t *testing.T) {
	root := enginetest.Repo(t, "-- a.sh --\na", "-- a.sh --\nb")
	lines(t, within(t, Options{Dir: root}, func(tr *Engine) {
		for range 2 {
			b := must(tr.Branch(t.Context(), ""))
			lines(t, fmt.Sprint(len(b.Changes), b.Changes[0].New, tr.Report.Base),
				"1a.sh"+enginetest.Sh(t, root, "git rev-parse main"))
		}
		lines(t, tr.NoChange().Error(), "there is no change to check: the working tree is that of "+tr.Report.Base[:12]+"; *")
		stopped, stop := context.WithCancel(t.Context())
		stop()
		_, known := tr.Since(stopped, tr.Report.Base)
		_, other := tr.Since(stopped, "HEAD")
		_, none := tr.Branch(t.Context(), "none")
		lines(t, fmt.Sprintln(known, other, none), "<nil> context canceled --base *", "")
	}), "pass")
}

func TestLimitsFollowTheOptions(t *testing.T) {
	tr, usual := Engine{Options: Options{Timeout: time.Second, Memory: 7}}, proc.Usage{CPU: 1, Wall: 2}
	enginetest.Same(t, tr.Limits(usual), proc.LimitsFor(usual, time.Second, 7))
}

func TestAFileThatChangesDuringTheRunIsListedUnlessItIsHeld(t *testing.T) {
	root := enginetest.Repo(t, "-- a.txt --\na\n-- held.txt --\na", "")
	lines(t, within(t, Options{Dir: root}, func(tr *Engine) {
		err := errors.Join(tr.Pool.Restore(t.Context()), tr.CheckUsesCopy([]string{"held.txt"}, func() error { return nil }))
		enginetest.Write(t, root, "-- a.txt --\nchanged\n-- held.txt --\nchanged")
		err = errors.Join(err, os.Remove(tr.inCopies("a.txt")[0]), os.Remove(tr.inCopies("held.txt")[0]),
			tr.Pool.Restore(t.Context()))
		lines(t, fmt.Sprintf("%v %q %q", err, tr.Layout.Text("held.txt"), must(os.ReadFile(tr.inCopies("held.txt")[0]))),
			`<nil> "a\n" "a\n"`)
	}), "pass", "not checked: a.txt: changed during the run; *")
}
