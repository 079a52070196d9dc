package prove

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestTheTestsToProveAreThoseThatTheChangeTouches(t *testing.T) {
	for want, c := range map[string]struct {
		whole   bool
		pattern string
	}{
		"test_a.py::test_touched=1 test_a.py::test_new[1]=3": {false, ""},
		"test_a.py::test_same=0 test_b.py::test_same=0":      {true, "same"},
	} {
		x := pythonFixture()
		x.g.whole, x.Pattern, x.g.firstRun = c.whole, regexp.MustCompile(c.pattern),
			result("test_", "a.py::test_same+ a.py::test_touched+ a.py::test_new[1]- b.py::test_same+")
		enginetest.Same(t, x.addFromRun(t.Context(), x.g), nil)
		lines(t, x.levels(), want)
	}
}

func TestGoTestsComeInTheOrderOfTheirSource(t *testing.T) {
	const head = "package m\n"
	x := newFixture("go", "-- c_test.go --\n"+head,
		"-- b_test.go --\n"+head+"func TestA(t *testing.T) {}\n-- a_test.go --\n"+head+
			"func TestC(t *testing.T) {}\n// plumbline:guard why\nfunc TestB(t *testing.T) {}\n-- c_test.go --\n"+head+
			"// plumbline:guard\nfunc TestD(t *testing.T) {}")
	x.g.files = x.g.files[:2]
	enginetest.Same(t, x.addDeclared(x.g), nil)
	lines(t, x.levels()+" "+x.g.tests[1].guard, "m.TestC=3 m.TestB=3 m.TestA=3 why")
	x.g.files = x.g.suite.Files
	lines(t, told(nil, x.addDeclared(x.g)), "usage: c_test.go:2: plumbline:guard needs a reason: *")
}

func TestOnlyAGoTestIsNarrowedToItsRowsAndOnlyIfItHasThemAll(t *testing.T) {
	x, touch := newFixture("go", "", ""), branch.Touch{Level: branch.Altered, Rows: []string{"a"}}
	for _, name := range []string{"has", "lacks", "absent", "whole", "no subtests"} {
		if x.g.whole = name == "whole"; name == "no subtests" {
			x.g.suite.Runner = "pytest"
		}
		enginetest.Same(t, x.add(x.g, name, nil, touch), nil)
	}
	enginetest.Same(t, x.add(x.g, "plain", nil, branch.Touch{Level: branch.Added}), nil)
	lines(t, fmt.Sprint(x.g.narrowed), "map[absent:[a] has:[a] lacks:[a]]")
	x.g.firstRun = &runner.Result{
		Tests: []runner.Test{{Name: "has", Subtests: map[string]runner.Status{"a": runner.Failed}}, {Name: "lacks"}},
	}
	enginetest.Same(t, x.verifySubtests(t.Context(), x.g), nil)
	lines(t, fmt.Sprint(x.scenario(x.g, x.g.tests[:1]).Selection), "{[] [has] map[has:[a]] 0 false}")
	x.engine.Timeout, x.g.usual.Wall = time.Second, time.Second
	enginetest.Same(t, x.scenario(x.g, nil).Alone && x.scenario(x.g, nil).Limits == x.engine.Limits(x.g.usual), true)
	x.g.needsOthers, x.g.files = true, []string{"f"}
	lines(t, fmt.Sprint(x.scenario(x.g, x.g.tests[:1]).Selection), "{[f] [] map[] 0 false}")
}

func TestTestsThatDidNotLoadAreTakenAllTheSame(t *testing.T) {
	const (
		python = "-- test_a.py --\ndef test_old(): assert 1\nclass TestC:\n    def test_new(self): assert 2\n"
		old    = "-- test_a.py --\ndef test_old(): assert 1\n"
	)
	for fact, c := range map[string]struct {
		runner, change, fault string
		prepare               func(*fixture)
		want                  string
	}{
		"Python": {"pytest", python, "test_a.py", nil, "test_a.py::TestC::test_new=3"},
		"JavaScript": {"jest", "-- test_a.py --\ngone\n-- a.test.js --\ndescribe('a', () => { it('b', () => {}) })",
			".", nil, "a.test.js > a > b=3"},
		"it has run": {"pytest", python, "test_a.py", func(x *fixture) { x.addTest("TestC::test_new") },
			"test_a.py::TestC::test_new=3"},
		"another did not load": {"pytest", python, "test_b.py", nil,
			"not checked: test_a.py::TestC::test_new: the runner did not take it for a test"},
		"it was not asked for": {"pytest", python, "test_b.py", func(x *fixture) { x.Pattern = regexp.MustCompile("") }, ""},
		"it may be a group's": {"pytest", python, "test_b.py", func(x *fixture) { x.addTest("TestC") },
			"test_a.py::TestC=3"},
		"another file's group": {"pytest", python + "-- test_b.py --\n", "other", func(x *fixture) {
			x.addTest("TestC").decl = x.engine.Layout.Source("test_b.py").Root
		},
			"test_a.py::TestC=3not checked: test_a.py::TestC::test_new: the runner did not take it for a test"},
		"another test has run": {"pytest", python, "other", func(x *fixture) {
			x.addTest("test_old")
			x.addTest("none").decl = nil
		},
			"test_a.py::test_old=0 test_a.py::none=0not checked: test_a.py::TestC::test_new: the runner did not take " +
				"it for a test"},
		"no test is to be seen": {"pytest", old + "import typo", "test_a.py", nil, "test_a.py=3"},
		"but some have run": {"pytest", old + "import typo", "test_a.py", func(x *fixture) {
			x.g.firstRun.Tests = make([]runner.Test, 1)
		}, ""},
		"Go that is broken": {"go", "-- test_a.py --\ngone\n-- a_test.go --\nfunc (", ".", nil, "a_test.go=3"},
		"Go that is sound": {"go", "-- test_a.py --\ngone\n-- a_test.go --\npackage m\nfunc TestA(t *testing.T) {}", ".",
			nil, ""},
		"Go that is too slow": {"go", "-- test_a.py --\ngone\n-- a_test.go --\nfunc (", ".",
			func(x *fixture) { x.g.firstRun = nil }, ""},
		"a command's file":    {"junit", python, ".", nil, "test_a.py=3"},
		"a command":           {"junit", python, ".", func(x *fixture) { x.g.files = nil }, "m=3"},
		"a command that runs": {"junit", python, ".", func(x *fixture) { x.g.firstRun.Faults = nil }, ""},
	} {
		x := newFixture(c.runner, old, c.change)
		if x.g.firstRun = (&runner.Result{Faults: []runner.Failure{{File: c.fault}}}); c.prepare != nil {
			c.prepare(x)
		}
		taken := len(x.g.tests)
		err := x.addUnloaded(x.g)
		for _, s := range x.g.tests[taken:] {
			isTest := s.decl != nil && s.decl.Parent != nil
			enginetest.Same(t, s.group == x.g && s.placeholder != isTest && (s.decl != nil || s.name == "m"), true)
		}
		if err != nil || x.levels()+x.reported() != c.want {
			t.Errorf("%s: %s%s, %v", fact, x.levels(), x.reported(), err)
		}
	}
}

func TestOtherTestsThatFailAreTakenUp(t *testing.T) {
	x := pythonFixture()
	x.addTest("test_new")
	x.g.firstRun = result("test_a.py::test_", "new- same- touched+")
	x.addUnrelated(x.g)
	lines(t, fmt.Sprintln(x.levels(), x.g.tests[1].unrelated && x.g.tests[1].group == x.g, x.g.tests[1].decl.Name),
		"test_a.py::test_new=3 test_a.py::test_same=0 true test_same", "")
}

func TestAGuardWithNoReasonIsAnErrorWhetherOrNotItsTestRan(t *testing.T) {
	x := newFixture("pytest", "", "-- test_a.py --\n# plumbline:guard\ndef test_a(): pass")
	x.g.firstRun = result("test_a.py::test_", "a+")
	x.g.firstRun.Faults = make([]runner.Failure, 1)
	for _, err := range []error{x.addFromRun(t.Context(), x.g), x.addUnloaded(x.g), x.addAfterFirstRun(t.Context(), x.g)} {
		lines(t, told(nil, err), "usage: test_a.py:1: plumbline:guard needs a reason: *")
	}
}

func TestACommandsTestIsNewIfItsOldRunLacksIt(t *testing.T) {
	const old = "-- test_a.py --\ndef test_same(): assert 1\ndef test_grown(): assert 2\n-- test_b.py --\ndef " +
		"test_far(): assert 3\n"
	for before, want := range map[string]string{
		"it made true": "test_a.test_grown=2 a_test.sh=3 test_b.py=3",
		"exit 1":       "test_a.test_grown=2 made=3 a_test.sh=3",
	} {
		withEngine(t, enginetest.Shell+old+"-- a_test.sh --\n"+before,
			"-- test_a.py --\ndef test_same(): assert 1\ndef test_grown(): assert 2; assert 4\n-- a_test.sh --\n:",
			func(e *engine.Engine) {
				b, _ := e.Branch(t.Context(), "")
				x := &fixture{
					New(e, b, Options{}),
					&group{suite: e.Suites[0], files: b.TestFiles(),
						firstRun: result("", "test_a.test_same+ test_a.test_grown+ test_b.test_far+ made+ a_test.sh+ test_b.py+")},
				}
				x.groups, x.g.suite.Files = []*group{x.g}, append(x.g.suite.Files, "test_a.py", "test_b.py")
				enginetest.Same(t, x.addFromRun(t.Context(), x.g), nil)
				lines(t, x.levels(), want)
			})
	}
}

func TestASuiteHasAGroupIfItMayHaveTests(t *testing.T) {
	const (
		goMain = "-- go.mod --\nmodule m\n" + goCode + "var N = 1\n" + goTests + "func TestA(t *testing.T) {}\n"
		pyMain = "-- lib.py --\nn = 1\n-- test_a.py --\nimport lib\n-- test_b.py --\n"
		newGo  = "-- b_test.go --\npackage m\n"
	)
	for _, c := range []struct{ runner, main, change, flag, want string }{
		{"go", goMain, newGo + "func TestB(t *testing.T) {}", "", "[b_test.go] false m.TestB=3"},
		{"go", goMain, newGo + "func helper() {}", "", ""},
		{"go", goMain, newGo + "func (", "", "[b_test.go] false "},
		{"go", goMain, newGo, "all", "[a_test.go b_test.go] true m.TestA=0"},
		{"go", goMain, newGo + "// plumbline:guard\nfunc TestB(t *testing.T) {}", "", "usage: *"},
		{"pytest", pyMain, "-- test_b.py --\nn = 2", "", "[test_b.py] false "},
		{"pytest", pyMain, "-- lib.py --\nn = 2", "", ""},
		{"pytest", pyMain, "-- lib.py --\nn = 2", "refactor", "[test_a.py test_b.py] true "},
		{"pytest", pyMain, "-- a.json --\n2", "refactor", ""},
		{"pytest", pyMain, goCode + "var N = 2", "refactor", ""},
		{"junit", pyMain, "-- lib.py --\nn = 2", "", "[] false "},
	} {
		x, got := newFixture(c.runner, c.main, c.change), ""
		x.Refactor = c.flag == "refactor"
		if err := x.makeGroups(x.branch.TestFiles(), c.flag == "all"); err != nil {
			got = told(nil, err)
		}
		for _, g := range x.groups {
			got += fmt.Sprint(g.files, g.whole, " ", x.levels())
			enginetest.Same(t, g.suite == x.g.suite && g.narrowed != nil, true)
		}
		lines(t, got, c.want)
	}
}

func TestUnrelatedTestsAreTakenUpOnlyBesideTestsThatNobodyChose(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		"new=3 same=0": func(*fixture) {},
		"new=3":        func(x *fixture) { x.Red = true },
		"new=3 ":       func(x *fixture) { x.Pattern = regexp.MustCompile("") },
		"":             func(x *fixture) { x.g.firstRun.Tests = x.g.firstRun.Tests[1:] },
		"other=3":      func(x *fixture) { x.addTest("test_other"); x.g.firstRun, x.g.suite.Runner = nil, "go" },
	} {
		x := pythonFixture()
		x.g.firstRun = result("test_a.py::test_", "new+ same-")
		change(x)
		enginetest.Same(t, x.addAfterFirstRun(t.Context(), x.g), nil)
		lines(t, strings.ReplaceAll(x.levels(), "test_a.py::test_", ""), strings.TrimSpace(want))
	}
}

func TestOnlyACommandsTestIsReportedNewByARun(t *testing.T) {
	for _, c := range []struct {
		runner, decl, before string // the test is called a
		touched              bool
		want                 branch.TouchLevel
	}{
		{"pytest", "test_touched", "", false, branch.TouchedUp}, {"pytest", "", "", true, branch.Untouched},
		{"junit", "test_touched", "b+", true, branch.TouchedUp}, {"junit", "test_touched", "b+", false, branch.Untouched},
		{"junit", "", "", false, branch.Added}, {"junit", "", "a+", false, branch.Untouched},
		{"junit", "file", "b+", false, branch.Added}, {"junit", "file", "", false, branch.Untouched},
		{"junit", "file", "", true, branch.Added},
	} {
		x := pythonFixture()
		decl := x.addTest(c.decl).decl
		if c.decl == "" {
			decl = nil
		}
		if x.g.suite.Runner = c.runner; !c.touched {
			x.g.files = nil
		}
		if got := x.touchOf(x.g, "a", decl, *result("", c.before)).Level; got != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestATestThatTheChangeLeavesAloneInAFileThatDidNotLoadCountsOnlyInAWholeGroup(t *testing.T) {
	for whole, want := range map[bool]string{
		false: "test_a.py::test_moved=1", true: "test_a.py::test_same=0 test_a.py::test_moved=1",
	} {
		x := newFixture("pytest", "-- test_a.py --\ndef test_same(): assert 1\ndef test_moved():\n    x = 1\n    assert x",
			"-- test_a.py --\ndef test_same(): assert 1\ndef test_moved():\n    y = 1\n    assert y")
		x.g.whole, x.g.firstRun = whole, result("", "other+")
		x.g.firstRun.Faults = []runner.Failure{{File: "test_a.py"}}
		if err := x.addUnloaded(x.g); err != nil {
			t.Fatal(err)
		}
		lines(t, x.levels(), want)
	}
}
