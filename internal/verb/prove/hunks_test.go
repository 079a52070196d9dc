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
		prepare func(*scene)
		want    string
	}{
		{"-- a.py --\nx = 1 # a comment", nil, ""},
		{"-- a.py --\nimport os\nx = 1", nil, ""},
		{"-- a.py --\nx = 2", func(x *scene) { x.Refactor = true }, ""},
		{"-- a.py --\nx = 2", func(x *scene) { x.NoHunks = true }, "not checked: which tests pin each hunk: --no-hunks"},
		{"-- a.py --\nx = 2", func(x *scene) { x.as(notGreen, "test_a") }, "not checked: which tests pin each hunk: some tests of the change do not pass"},
		{"-- a.py --\nx = 2", func(x *scene) { x.t.Suites = nil }, "not checked: a.py: no suite is known to test it"},
		{"-- a.rb --\nx = 2", nil, "not checked: a.rb: no suite is known to test it"},
		{"-- A.java --\nx = 2", nil, "not checked: A.java: no suite is known to test it"},
		{"-- a.json --\n2", nil, "not checked: a.json: it is not code, and no code names it"},
		{"-- a_plan9.go --\npackage m\nvar x = 2", nil, "not checked: a_plan9.go: not built here"},
	} {
		x := newScene("pytest", tests+"-- a.py --\nx = 1", c.change)
		if c.prepare != nil {
			c.prepare(x)
		}
		lines(t, fmt.Sprint(x.attribute(t.Context()))+x.told(), "[] <nil>"+c.want)
	}
}

func TestOnlyOtherTestsThatPassCanPinAHunk(t *testing.T) {
	const notes = "not checked: test_a.py::test_touched: it fails on the new code, so it pins nothing\nnot checked: some tests of m: they fail to run on the new code: why"
	for fact, c := range map[string]struct {
		change func(*scene)
		want   string
	}{
		"the first run":           {func(*scene) {}, "[test_a.py::test_same] false" + notes},
		"it was too slow":         {func(x *scene) { x.g.first = nil }, "[] true"},
		"it was cut short":        {func(x *scene) { x.g.first.Cut = true }, "[whole] false"},
		"it was of some files":    {func(x *scene) { x.g.files = nil }, "[whole] false"},
		"Go's is of all":          {func(x *scene) { x.g.files, x.g.suite.Runner = nil, "go" }, "[test_a.py::test_same] false" + notes},
		"so is a command's":       {func(x *scene) { x.g.files, x.g.suite.Runner = nil, "junit" }, "[test_a.py::test_same] false" + notes},
		"the suite has no group":  {func(x *scene) { x.groups = nil }, "[whole] false"},
		"the whole suite is slow": {func(x *scene) { x.groups = nil; x.t.SetBaseline(x.g.suite, runner.Result{End: proc.Stalled}) }, "[] truenot checked: the other tests of m: " + slowReason.Text},
	} {
		x := pythonScene()
		x.subject("test_new")
		x.subject("test_other")
		x.g.first = result("test_a.py::test_", "new+ other- same+ touched- idle~")
		x.g.first.Faults = []runner.Failure{{Phase: runner.Import, Message: "why"}}
		x.t.SetBaseline(x.g.suite, *result("", "whole+"))
		c.change(x)
		j, err := (&attribution{run: &x.run}).otherTests(t.Context(), x.g.suite)
		if got := fmt.Sprint(j.tests, j.slow) + x.told(); got != c.want || err != nil || !j.slow && (j.suite != x.g.suite || j.request.Limits != x.t.Limits(proc.Usage{})) {
			t.Errorf("%s: %s, %v", fact, got, err)
		}
	}
}

func TestAHunkThatNoTestNeedsIsOneFindingWithThoseThatServeIt(t *testing.T) {
	for want, change := range map[string]func(x *scene, a, b *pin){
		"fail a.py, fail b.py, [{a.py 2 []} {b.py 1 []}]":     func(*scene, *pin, *pin) {},
		"note a.py, note b.py, *":                             func(x *scene, _, _ *pin) { x.Pattern = regexp.MustCompile("") },
		"fail a.py, note b.json, *":                           func(_ *scene, _, b *pin) { b.File = "b.json" },
		"fail b.py, [{a.py 2 []} {b.py 1 []}]":                func(_ *scene, a, b *pin) { a.with = append(a.with, b.Hunk) },
		"fail a.py, [{a.py 2 []} {b.py 1 []}]":                func(_ *scene, a, b *pin) { a.with = append(a.with, b.Hunk); b.with = a.with },
		"fail a.py, [{a.py 2 []} {b.py 1 [x y]}]":             func(_ *scene, a, b *pin) { a.with, b.by = append(a.with, b.Hunk), []string{"y", "x", "y"} },
		"fail a.py, [{a.py 2 []} {b.py 1 [x]}] []":            func(_ *scene, _, b *pin) { b.by, b.unknown = []string{"x"}, report.HunkOnlyFlaky },
		"fail b.py, [{b.py 1 []}] [{a.py:2 {flaky *} a.py }]": func(_ *scene, a, _ *pin) { a.unknown = report.HunkOnlyFlaky },
		"fail a.py, [{a.py 2 []}] [{b.py:1 {flaky *} b.py }]": func(_ *scene, a, b *pin) { a.with, b.unknown = append(a.with, b.Hunk), report.HunkOnlyFlaky },
	} {
		x := newScene("pytest", "-- a.py --\nw = 0\nx = 1\n-- b.py --\ny = 1", "-- a.py --\nw = 0\nx = 2\nx += 1\n-- b.py --\ny = 2")
		h, r, got := x.branch.Hunks, x.t.Report, ""
		a, b := &pin{Hunk: h[0], with: []*branch.Hunk{h[0]}}, &pin{Hunk: h[1], with: []*branch.Hunk{h[1]}, partial: true}
		change(x, a, b)
		x.reportPins([]*pin{a, b})
		for _, f := range r.Findings {
			got += fmt.Sprintf("%s %s, ", f.Level, f.File)
			lines(t, fmt.Sprintln(f.Kind, f.Line, f.Last, *f.Diff, f.Command.String(), f.Message), map[bool]string{
				true:  "unpinned-hunk 2 3 {[x = 1] [x = 2 x += 1]} plumbline prove No test fails when *\n",
				false: "unpinned-hunk 1 1 {[y = 1] [y = 2]} plumbline prove No test of the change, and no quick one, *\n"}[f.File == "a.py"])
		}
		if got += fmt.Sprint(r.Hunks); a.unknown.Code+b.unknown.Code != "" {
			got += fmt.Sprint(" ", r.NotChecked)
		}
		lines(t, got, want)
		enginetest.Same(t, r.Hunks[0].PinnedBy != nil, true)
	}
}

func TestTheChangesSteadyTestsAreAskedFirstIfTheyCouldDependOnTheHunk(t *testing.T) {
	x := pythonScene()
	x.subject("test_other").status = flaky
	x.subject("test_idle").now = redWith()
	enginetest.Same(t, len(x.ownTests("lib.py")), 0)
	x.subject("test_new")
	juries := x.ownTests("lib.py")
	lines(t, fmt.Sprint(len(juries), juries[0].suite == x.g.suite, juries[0].tests, juries[0].request.Only, len(x.ownTests("a.go"))), "1 true [test_a.py::test_new] [test_a.py::test_new] 0")
}

func TestAHunkIsTriedIfASuiteMayTestItsLanguage(t *testing.T) {
	for _, c := range [][2]string{{"pytest", "a.py"}, {"pytest", "a.js"}, {"junit", "a.rb"}} {
		x := newScene(c[0], oldPython, "-- "+c[1]+" --\nx = 2")
		pins := x.pins()
		enginetest.Same(t, len(pins) == 1 && pins[0].Hunk == x.branch.Hunks[0] && x.told() == "", true)
	}
}

func TestOtherTestsAreAskedOfEachSuiteThatCouldNeedTheHunk(t *testing.T) {
	fault := errors.New("the disk is full")
	for fact, c := range map[string]struct {
		change func(first *lang.Suite, p *pin)
		err    error
		want   string
	}{
		"both":                       {func(*lang.Suite, *pin) {}, nil, "m n true <nil>"},
		"a fault ends it":            {func(*lang.Suite, *pin) {}, fault, "m true the disk is full"},
		"it is pinned already":       {func(_ *lang.Suite, p *pin) { p.by = []string{"a"} }, nil, "false <nil>"},
		"the first has no test file": {func(s *lang.Suite, _ *pin) { s.Files = nil }, nil, "n false <nil>"},
		"a command needs none":       {func(s *lang.Suite, _ *pin) { s.Files, s.Runner = nil, "junit" }, nil, "m n true <nil>"},
		"it is in another language":  {func(s *lang.Suite, _ *pin) { s.Runner = "vitest" }, nil, "n false <nil>"},
	} {
		x, asked := pythonScene(), ""
		first, p := x.g.suite, &pin{Hunk: x.branch.Hunks[0]}
		x.t.Suites = append(x.t.Suites, &lang.Suite{Name: "n", Runner: first.Runner, Dir: first.Dir, Files: first.Files})
		a := &attribution{run: &x.run, others: map[*lang.Suite]func() (jury, error){}}
		for _, s := range x.t.Suites {
			a.others[s] = func() (j jury, err error) {
				if asked += s.Name + " "; c.err != nil {
					j.tests = []string{"unasked"}
				}
				j.slow = s == first
				return j, c.err
			}
		}
		c.change(first, p)
		if err := a.try(t.Context(), p); fmt.Sprint(asked, p.partial, err) != c.want {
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
		x := newScene("go", c.main, c.change)
		enginetest.Same(t, x.built(x.branch.Hunks[0]), c.want)
	}
}
