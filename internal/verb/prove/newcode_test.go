package prove

import (
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestASlowGoSuiteIsLeftOutUnlessTheRunIsExact(t *testing.T) {
	const left = "not checked: the other tests of m: they take more than 15s; --exact runs them"
	for _, c := range []struct {
		runner string
		usage  proc.Usage
		exact  bool
		want   string
	}{
		{"go", proc.Usage{CPU: slowSuite, Wall: slowSuite}, false, ""}, {"go", proc.Usage{CPU: slowSuite + 1}, false, left},
		{"go", proc.Usage{Wall: slowSuite + 1}, false, left},
		{"go", proc.Usage{Wall: time.Hour}, true, ""}, {"pytest", proc.Usage{Wall: time.Hour}, false, ""},
	} {
		x := newFixture(c.runner, "", "")
		x.Exact = c.exact
		x.engine.SetBaseline(x.g.suite, runner.Result{Usage: c.usage})
		if err := x.runFirst(t.Context(), x.g); err != nil || x.reported() != c.want ||
			(x.g.firstRun == nil) != (c.want == left) {
			t.Errorf("%+v: %s, %v", c, x.reported(), err)
		}
	}
}

func TestWhatTheOldSideKeepsAsItIsNowIsListed(t *testing.T) {
	for refactor, problem := range map[bool]string{false: "",
		true: "problem: test_b has been removed from test_a.py, so nothing shows that what it checked still holds.\n"} {
		x := newFixture("pytest", "-- test_a.py --\ndef test_a(): assert 1\ndef test_b(): assert 2\ndef helper(): pass\n-- "+
			"lib.py --\ndef test_c(): pass",
			"-- test_a.py --\ndef test_a(): assert 1\n-- lib.py --\n-- link --\n-- setup.cfg --\n-- plumbline.toml --\n-- "+
				".plumbline/accepted --\n")
		x.Refactor, x.branch.Changes[2].Special = refactor, true
		x.noteUnreverted()
		lines(t, x.reported(), problem+"not checked: link: a link or a submodule, *",
			"not checked: setup.cfg: settings and dependencies are not taken back one by one")
	}
}

func TestAChangedFileThatDoesNotParseIsListedUnlessItIsCompiled(t *testing.T) {
	x := newFixture("pytest", "", "-- a.py --\ndef (\n-- b.py --\nb = 1\n-- a.go --\nfunc (")
	x.noteUnparsed()
	enginetest.Codes(t, x.engine.Report, "a.py: unreadable")
}

func TestATestFileWithNoRunnerIsNoPass(t *testing.T) {
	root := slowRepo(t, "", "-- a.test.js --\nit('a', () => {})")
	lines(t, told(proveIn(t, root, Options{})), "unverified", "problem: The tests in a.test.js did not run: "+
		engine.NoRunner.Text+".", "problem: *", "not checked: a.test.js: "+engine.NoRunner.Text)
}

func TestAFaultInAFirstRunIsListedIfNoTestAnswersForIt(t *testing.T) {
	for status, want := range map[string]string{
		proven: "not checked: some tests of m: they fail to run on the new code: it said", notGreen: "", flaky: "",
	} {
		x := pythonFixture()
		x.noteFaults()
		x.addTest("test_new").status, x.g.firstRun = status, &runner.Result{}
		x.noteFaults()
		x.g.firstRun.Faults = []runner.Failure{{Message: "it said"}}
		x.noteFaults()
		lines(t, x.reported(), want)
	}
}
