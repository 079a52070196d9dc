package prove

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAHunkThatCannotBeTriedIsListedOrIsOfNoAccount(t *testing.T) {
	const tests = "-- test_a.py --\ndef test_a(): assert 1\n"
	for _, c := range []struct {
		change  string
		prepare func(*fixture)
		want    string
	}{
		{"-- a.py --\nx = 1 # a comment", nil, ""},
		{"-- a.py --\nimport os\nx = 1", nil, ""},
		{"-- a.py --\nx = 2", func(x *fixture) { x.Refactor = true }, ""},
		{"-- a.py --\nx = 2", func(x *fixture) { x.NoHunks = true }, "not checked: which tests pin each hunk: --no-hunks"},
		{"-- a.py --\nx = 2", func(x *fixture) { x.as(notGreen, "test_a") },
			"not checked: which tests pin each hunk: some tests of the change do not pass"},
		{"-- a.py --\nx = 2", func(x *fixture) { x.engine.Suites = nil }, "not checked: a.py: no suite is known to test it"},
		{"-- a.rb --\nx = 2", nil, "not checked: a.rb: no suite is known to test it"},
		{"-- A.java --\nx = 2", nil, "not checked: A.java: no suite is known to test it"},
		{"-- a.json --\n2", nil, "not checked: a.json: it is not code, and no code names it"},
		{"-- a_plan9.go --\npackage m\nvar x = 2", nil, "not checked: a_plan9.go: not built here"},
	} {
		x := newFixture("pytest", tests+"-- a.py --\nx = 1", c.change)
		if c.prepare != nil {
			c.prepare(x)
		}
		lines(t, fmt.Sprint(x.checkHunks(t.Context()))+x.reported(), "[] <nil>"+c.want)
	}
}

func TestOnlyOtherTestsThatPassCanPinAHunk(t *testing.T) {
	const notes = "not checked: test_a.py::test_touched: it fails on the new code, so it pins nothing\nnot " +
		"checked: some " +
		"tests of m: they fail to run on the new code: why"
	for fact, c := range map[string]struct {
		change func(*fixture)
		want   string
	}{
		"the first run":        {func(*fixture) {}, "[test_a.py::test_same] false" + notes},
		"it was too slow":      {func(x *fixture) { x.g.firstRun = nil }, "[] true"},
		"it was cut short":     {func(x *fixture) { x.g.firstRun.EndedEarly = true }, "[whole] false"},
		"it was of some files": {func(x *fixture) { x.g.files = nil }, "[whole] false"},
		"Go's is of all": {func(x *fixture) {
			x.g.files, x.g.suite.Runner = nil, "go"
		}, "[test_a.py::test_same] false" + notes},
		"so is a command's": {func(x *fixture) {
			x.g.files, x.g.suite.Runner = nil, "junit"
		}, "[test_a.py::test_same] false" + notes},
		"the suite has no group": {func(x *fixture) { x.groups = nil }, "[whole] false"},
		"the whole suite is slow": {func(x *fixture) {
			x.groups = nil
			x.engine.SetBaseline(x.g.suite, runner.Result{End: proc.Stalled})
		}, "[] truenot checked: the other tests of m: " + slowReason.Text},
	} {
		x := pythonFixture()
		x.addTest("test_new")
		x.addTest("test_other")
		x.g.firstRun = result("test_a.py::test_", "new+ other- same+ touched- idle~")
		x.g.firstRun.Faults = []runner.Failure{{Phase: runner.Import, Message: "why"}}
		x.engine.SetBaseline(x.g.suite, *result("", "whole+"))
		c.change(x)
		j, err := (&hunkChecker{Proof: x.Proof}).otherTests(t.Context(), x.g.suite)
		if got := fmt.Sprint(j.tests, j.slow) + x.reported(); got != c.want || err != nil ||
			!j.slow && (j.suite != x.g.suite || j.scenario.Limits != x.engine.Limits(proc.Usage{})) {
			t.Errorf("%s: %s, %v", fact, got, err)
		}
	}
}

func TestAHunkThatNoTestNeedsIsOneFindingWithThoseThatServeIt(t *testing.T) {
	for want, change := range map[string]func(x *fixture, a, b *hunkResult){
		"fail a.py, note b.py, [{a.py 2 []} {b.py 1 []}]": func(*fixture, *hunkResult, *hunkResult) {},
		"note a.py, note b.py, *": func(
			x *fixture, _, _ *hunkResult,
		) {
			x.Pattern = regexp.MustCompile("")
		},
		"fail a.py, note b.json, *": func(_ *fixture, _, b *hunkResult) { b.File = "b.json" },
		"note b.py, [{a.py 2 []} {b.py 1 []}]": func(_ *fixture, a, b *hunkResult) {
			a.reverted = append(a.reverted, b.Hunk)
		},
		"fail a.py, [{a.py 2 []} {b.py 1 []}]": func(_ *fixture, a, b *hunkResult) {
			a.reverted = append(a.reverted, b.Hunk)
			b.reverted = a.reverted
		},
		"fail a.py, [{a.py 2 []} {b.py 1 [x y]}]": func(_ *fixture, a, b *hunkResult) {
			a.reverted, b.pinnedBy = append(a.reverted, b.Hunk), []string{"y", "x", "y"}
		},
		"fail a.py, [{a.py 2 []} {b.py 1 [x]}] []": func(_ *fixture, _, b *hunkResult) {
			b.pinnedBy, b.unknown = []string{"x"}, report.HunkOnlyFlaky
		},
		"note b.py, [{b.py 1 []}] [{a.py:2 {flaky *} a.py }]": func(
			_ *fixture, a, _ *hunkResult,
		) {
			a.unknown = report.HunkOnlyFlaky
		},
		"fail a.py, [{a.py 2 []}] [{b.py:1 {flaky *} b.py }]": func(_ *fixture, a, b *hunkResult) {
			a.reverted, b.unknown = append(a.reverted, b.Hunk), report.HunkOnlyFlaky
		},
	} {
		x := newFixture("pytest", "-- a.py --\nw = 0\nx = 1\n-- b.py --\ny = 1",
			"-- a.py --\nw = 0\nx = 2\nx += 1\n-- b.py --\ny = 2")
		h, r, got := x.branch.Hunks, x.engine.Report, ""
		a, b := &hunkResult{Hunk: h[0], reverted: []*branch.Hunk{h[0]}},
			&hunkResult{Hunk: h[1], reverted: []*branch.Hunk{h[1]}, partial: true}
		change(x, a, b)
		x.reportHunks([]*hunkResult{a, b})
		for _, f := range r.Findings {
			got += fmt.Sprintf("%s %s, ", f.Level, f.File)
			lines(t, fmt.Sprintln(f.Kind, f.Line, f.Last, *f.Diff, f.Command.String(), f.Message), map[bool]string{
				true:  "unpinned-hunk 2 3 {[x = 1] [x = 2 x += 1]} plumbline prove No test fails when *\n",
				false: "unpinned-hunk 1 1 {[y = 1] [y = 2]} plumbline prove No test of the change, and no quick one, *\n"}[f.File ==
				"a.py"])
		}
		if got += fmt.Sprint(r.Hunks); a.unknown.Code+b.unknown.Code != "" {
			got += fmt.Sprint(" ", r.NotChecked)
		}
		lines(t, got, want)
		enginetest.Same(t, r.Hunks[0].PinnedBy != nil, true)
	}
}

func TestTheChangesSteadyTestsAreAskedFirstIfTheyCouldDependOnTheHunk(t *testing.T) {
	x := pythonFixture()
	x.addTest("test_other").status = flaky
	x.addTest("test_idle").onNew = redWith()
	enginetest.Same(t, len(x.ownTests("lib.py")), 0)
	x.addTest("test_new")
	sets := x.ownTests("lib.py")
	lines(t, fmt.Sprint(len(sets), sets[0].suite == x.g.suite, sets[0].tests, sets[0].scenario.Only,
		len(x.ownTests("a.go"))), "1 true [test_a.py::test_new] [test_a.py::test_new] 0")
}

func TestAHunkIsTriedIfASuiteMayTestItsLanguage(t *testing.T) {
	for _, c := range [][2]string{{"pytest", "a.py"}, {"pytest", "a.js"}, {"junit", "a.rb"}} {
		x := newFixture(c[0], oldPython, "-- "+c[1]+" --\nx = 2")
		pins := x.hunksToCheck()
		enginetest.Same(t, len(pins) == 1 && pins[0].Hunk == x.branch.Hunks[0] && x.reported() == "", true)
	}
}

func TestOtherTestsAreAskedOfEachSuiteThatCouldNeedTheHunk(t *testing.T) {
	fault := errors.New("the disk is full")
	for fact, c := range map[string]struct {
		change func(first *lang.Suite, p *hunkResult)
		err    error
		want   string
	}{
		"both":                       {func(*lang.Suite, *hunkResult) {}, nil, "m n true <nil>"},
		"a fault ends it":            {func(*lang.Suite, *hunkResult) {}, fault, "m true the disk is full"},
		"it is pinned already":       {func(_ *lang.Suite, p *hunkResult) { p.pinnedBy = []string{"a"} }, nil, "false <nil>"},
		"the first has no test file": {func(s *lang.Suite, _ *hunkResult) { s.Files = nil }, nil, "n false <nil>"},
		"a command needs none": {func(s *lang.Suite, _ *hunkResult) { s.Files, s.Runner = nil, "junit" }, nil,
			"m n true <nil>"},
		"it is in another language": {func(s *lang.Suite, _ *hunkResult) { s.Runner = "vitest" }, nil, "n false <nil>"},
	} {
		x, asked := pythonFixture(), ""
		first, p := x.g.suite, &hunkResult{Hunk: x.branch.Hunks[0]}
		x.engine.Suites = append(x.engine.Suites,
			&lang.Suite{Name: "n", Runner: first.Runner, Dir: first.Dir, Files: first.Files})
		a := &hunkChecker{Proof: x.Proof, others: map[*lang.Suite]func() (testSet, error){}}
		for _, s := range x.engine.Suites {
			a.others[s] = func() (j testSet, err error) {
				if asked += s.Name + " "; c.err != nil {
					j.tests = []string{"unasked"}
				}
				j.slow = s == first
				return j, c.err
			}
		}
		c.change(first, p)
		if err := a.checkHunk(t.Context(), p); fmt.Sprint(asked, p.partial, err) != c.want {
			t.Errorf("%s: got %s%v %v", fact, asked, p.partial, err)
		}
	}
}

func TestAHunkIsBuiltIfItsFileIsOnEitherSide(t *testing.T) {
	const on, off = "-- a.go --\npackage m\nvar x = 1", "-- a.go --\n//go:build never\npackage m\nvar x = 2"
	for _, c := range []struct {
		main, change string
		want         bool
	}{{on, off, true}, {off, on, true}, {off, off + "0", false}, {"", off, false}} {
		x := newFixture("go", c.main, c.change)
		enginetest.Same(t, x.built(x.branch.Hunks[0]), c.want)
	}
}
