package prove

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// as adds a test case with a status, and for its cause a failure if there is one.
func (x *fixture) as(status, test string, failures ...runner.Failure) *testCase {
	s := x.addTest(test)
	if s.status = status; len(failures) > 0 {
		s.cause = bestCause(x.engine.Layout, s.decl, redWith(failures...))
	}
	return s
}

// found writes the findings, each with its line and without its tests or its command.
func (x *fixture) found() string {
	x.reportFindings()
	var all []string
	for _, f := range x.engine.Report.Findings {
		all = append(all, fmt.Sprintf("%d %s %s: %s", f.Line, f.Level, f.Kind, strings.ReplaceAll(f.Message, "\n", " | ")))
	}
	return strings.Join(all, "\n")
}

func assertFindings(t *testing.T, facts map[string]func(*fixture)) {
	t.Helper()
	for want, change := range facts {
		x := pythonFixture()
		change(x)
		lines(t, x.found(), want)
	}
}

func TestEachRedSaysWhatIsWrongWithIt(t *testing.T) {
	setup := func(x *fixture, test string) *testCase { return x.as(wrongReason, test, x.check("in-setup")) }
	tripped := func(x *fixture, test string) *testCase {
		s := x.stub(x.as(wrongReason, test, x.crash("in-setup")))
		s.cause.Message = "NoneType"
		return s
	}
	assertFindings(t, map[string]func(*fixture){
		"": func(x *fixture) { x.as(proven, "test_new", x.check("in-new")); x.as(guard, "test_other") },
		"3 fail behaviour-changed: test_new *\n4 fail behaviour-changed: test_other *": func(x *fixture) {
			x.Refactor = true
			x.as(red, "test_new")
			x.as(red, "test_other")
		},
		"3 note stale-guard: test_new *\n4 note stale-guard: test_other *": func(x *fixture) {
			x.as(proven, "test_new").guard, x.as(proven, "test_other").guard = "why", "why"
		},
		"3 fail not-green: Not passing on the new code: test_new and test_other. Order. | ModuleNotFoundError | If it only " +
			"needs *\n4 fail not-green: * test_fresh. | it said": func(x *fixture) {
			s := x.as(notGreen, "test_new", x.check("in-new"))
			s.orderNote, s.cause.Message = " Order.", "ModuleNotFoundError"
			x.as(notGreen, "test_other", x.check("in-new"))
			x.as(notGreen, "test_fresh", x.check("in-other"))
		},
		"3 fail flaky: test_new[1] (and 2 more rows) failed 4 of 10 runs on the new code, and 0 of 3 on the " +
			"old, so neither " +
			"result shows anything. | it said": func(x *fixture) {
			for _, row := range []string{"[1]", "[2]", "[3]"} {
				x.as(flaky, "test_new"+row, x.check("in-new")).onNew = mixedWith(x.check(""))
			}
		},
		"3 fail flaky: test_new failed 0 of 3 runs on the new code, so *": func(x *fixture) {
			x.Red = true
			x.as(flaky, "test_new")
		},
		"4 fail behaviour-changed: test_new fails on the old code, so this is more than a " +
			"refactoring. | it said": func(x *fixture) {
			x.Refactor = true
			x.as(red, "test_new", x.check("in-other"))
		},
		"3 note stale-guard: test_new is marked as a guard, but fails on the old code. *": func(x *fixture) {
			x.as(proven, "test_new").guard, x.stub(x.as(proven, "test_fresh")).guard = "why", "why"
		},
		"1 note one-proof: test_new and test_other crash at this one place of the old code, *": func(x *fixture) {
			x.as(proven, "test_new", x.crash("in-code"))
			x.as(red, "test_other", x.crash("in-code"))
			x.as(guard, "test_same", x.crash("in-code"))
			x.as(proven, "test_limit", x.check("in-new"))
			x.as(proven, "test_size", x.check("in-new"))
		},

		"12 fail wrong-reason: test_new is red on the old code, but not for its own reason: it fails in its " +
			"set-up. | it said": func(x *fixture) { setup(x, "test_new") },
		"12 fail wrong-reason: test_touched is red, but not *": func(x *fixture) { x.Red = true; setup(x, "test_touched") },
		"12 fail wrong-reason: test_touched is red on *": func(x *fixture) {
			x.Refactor = true
			setup(x, "test_touched")
		},
		"12 note wrong-reason: test_touched is red on *": func(x *fixture) { setup(x, "test_touched") },
		"12 note wrong-reason: test_other is red on *":   func(x *fixture) { setup(x, "test_other").guard = "why" },
		"12 fail shared-failure: test_touched and test_new all die here on the old code, before their own checks: each " +
			"fails in its set-up. * | it said": func(x *fixture) {
			setup(x, "test_touched")
			setup(x, "test_new")
		},
		"12 fail wrong-reason: test_new and test_other is red *": func(x *fixture) {
			setup(x, "test_new").onOld.Faulted = true
			setup(x, "test_other")
		},
		"12 fail wrong-reason: test_other and test_new is red *": func(x *fixture) {
			setup(x, "test_other").onNew.Faulted = true
			setup(x, "test_new")
		},
		"12 fail wrong-reason: test_new and test_size is red *import*\n12 fail wrong-reason: test_other is *": func(
			x *fixture,
		) {
			setup(x, "test_new").cause.reason, setup(x, "test_size").cause.reason = loadFailure, loadFailure
			setup(x, "test_other")
		},
		"12 note wrong-reason: Not proven, since their set-up needs more than a stub of fresh " +
			"gives: test_fresh.": func(x *fixture) { tripped(x, "test_fresh") },
		"12 fail wrong-reason: test_idle is red *": func(
			x *fixture,
		) {
			x.Refactor = true
			tripped(x, "test_idle")
		},
		"12 fail wrong-reason: test_size is red *": func(
			x *fixture,
		) {
			tripped(x, "test_size").cause.Message = "other"
		},
		"12 fail wrong-reason: test_limit is red *": func(
			x *fixture,
		) {
			tripped(x, "test_limit").cause.Kind = runner.Check
		},
		"12 fail wrong-reason: test_fresh is red *fake*": func(
			x *fixture,
		) {
			tripped(x, "test_fresh").cause.reason = inFake
		},
		"12 fail wrong-reason: test_fresh is red *set-up*": func(
			x *fixture,
		) {
			tripped(x, "test_fresh").ranOn = nil
		},
		"12 fail shared-failure: test_fresh and test_new *": func(
			x *fixture,
		) {
			tripped(x, "test_fresh")
			tripped(x, "test_new")
		},
		"2 note wrong-reason: test_touched could only run with old of the old code replaced by a stub, *": func(x *fixture) {
			x.stub(x.as(wrongReason, "test_touched", x.check("in-new")), "old")
		},
		"12 note wrong-reason: test_touched is red on the old code, *": func(x *fixture) {
			x.stub(setup(x, "test_touched"), "old")
		},
		"5 fail wrong-reason: test_fresh uses names that the old code lacks, *": func(x *fixture) {
			x.stub(x.as(wrongReason, "test_fresh", x.check("in-fresh")))
		},
	})
}

func TestCrashesAreOneProofOnlyIfTheOldCodeHadThePlace(t *testing.T) {
	for _, change := range []func(x *fixture, a, b *testCase){
		func(x *fixture, a, _ *testCase) { x.stub(a) },
		func(x *fixture, _, _ *testCase) { x.Red = true },
		func(_ *fixture, a, b *testCase) { b.decl = a.decl },
	} {
		x := pythonFixture()
		change(x, x.as(proven, "test_fresh", x.crash("in-code")), x.as(proven, "test_new", x.crash("in-code")))
		lines(t, x.found(), "")
	}
}

func TestATestThatWasNeverRedFailsUnlessItHasAnExcuse(t *testing.T) {
	assertFindings(t, map[string]func(*fixture){
		"3 fail never-red: test_new passes on the old code too. Order. Give it a case *": func(x *fixture) {
			x.as(neverRed, "test_new").orderNote = " Order."
		},
		"1 fail never-red: test_same passes on the old code too. *": func(
			x *fixture,
		) {
			x.as(neverRed, "test_same")
		},
		"2 fail never-red: test_touched passes on the old code too. *": func(x *fixture) {
			x.as(neverRed, "test_touched").touch.Level = branch.Altered
		},
		"": func(x *fixture) {
			x.as(neverRed, "test_new[1]")
			x.as(proven, "test_new[2]")
		},
		"3 fail never-red: The new rows of test_new and test_other *": func(x *fixture) {
			x.as(neverRed, "test_new").touch.OnlyRows, x.as(neverRed, "test_other").touch.OnlyRows = true, true
		},
		"5 fail never-red: test_fresh *\n3 note never-red: The new rows of test_new and test_other *": func(x *fixture) {
			x.as(neverRed, "test_new").touch.OnlyRows, x.as(neverRed, "test_other").touch.OnlyRows = true, true
			x.as(neverRed, "test_fresh")
			x.as(proven, "test_size")
		},
		"3 fail never-red: test_new[1] passes *": func(x *fixture) {
			x.as(neverRed, "test_new[1]")
			x.as(guard, "test_new[2]")
		},
		"3 fail never-red: test_new[2] passes *": func(x *fixture) {
			x.as(neverRed, "test_new[2]")
			x.as(proven, "test_new[1]").group = &group{suite: x.g.suite}
		},
		"4 fail never-red: test_other passes *\n2 note never-red: Moved or edited with no new check, and passing on the old code too: " +
			"test_touched and test_new.": func(x *fixture) {
			x.as(neverRed, "test_touched")
			x.as(neverRed, "test_new").touch.Via, x.as(neverRed, "test_other").touch.Via, x.as(proven,
				"test_size").touch.Via = []string{"a"}, []string{"b"}, []string{"a"}
		},
		"2 note never-red: Moved or edited with no new check, and passing on the old code too: test_touched.": func(
			x *fixture,
		) {
			x.as(neverRed, "test_touched")
		},
		"3 fail never-red: test_new passes already, *": func(x *fixture) {
			x.Red, x.branch.Hunks = true, nil
			x.as(neverRed, "test_new")
		},
		"3 note never-red: The change has no production code, so nothing shows that these can fail: test_new. *": func(
			x *fixture,
		) {
			x.branch.Hunks = nil
			x.as(neverRed, "test_new")
		},
		"2 fail never-red: test_touched does not run on the old code, so it was never seen to fail. off": func(x *fixture) {
			x.Refactor, x.as(neverRed, "test_touched").onOld = true, engine.Tally{Reason: "off"}
		},
		"5 note never-red: test_fresh[1] (and 1 more row) expects just what a stub gives, but it can fail: it " +
			"does if it is 1.": func(x *fixture) {
			x.as(neverRed, "test_fresh[1]")
			x.as(neverRed, "test_fresh[2]").failsIf = "it is 1"
		},
		"3 fail never-red: test_new passes already*\n4 fail never-red: test_other passes already*": func(x *fixture) {
			x.Red = true
			x.as(neverRed, "test_new")
			x.as(neverRed, "test_other")
		},
		"3 * does not run *\n4 * does not run *": func(x *fixture) {
			x.as(neverRed, "test_new").onOld.Runs, x.as(neverRed, "test_other").onOld.Runs = 0, 0
		},
		"3 * can fail: *\n4 * can fail: *": func(x *fixture) {
			x.as(neverRed, "test_new").failsIf, x.as(neverRed, "test_other").failsIf = "a", "b"
		},
		"10 note never-red: test_limit cannot run without LIMIT and Box, which a stub has to keep as it is.": func(
			x *fixture,
		) {
			x.stub(x.as(neverRed, "test_limit"))
		},
		"11 fail never-red: test_size passes against a stub of Box that does nothing, *": func(
			x *fixture,
		) {
			x.stub(x.as(neverRed, "test_size"))
		},
		"5 fail never-red: test_fresh passes against a stub of fresh that does nothing, *": func(
			x *fixture,
		) {
			x.stub(x.as(neverRed, "test_fresh"))
		},
	})
}

func TestAFindingsCommandNamesItsTestsWhereThatRunsThem(t *testing.T) {
	for i, change := range []func(*fixture, *testCase){
		func(_ *fixture, s *testCase) { s.onNew.Faulted = true },
		func(_ *fixture, s *testCase) { s.decl = s.decl.Parent },
		func(_ *fixture, s *testCase) { s.decl, s.onNew.Faulted = nil, true },
		func(_ *fixture, s *testCase) { s.decl, s.onNew.Faulted = s.decl.Parent, true },
		func(_ *fixture, s *testCase) { s.needsOthers = true },
		func(_ *fixture, s *testCase) { s.name += strings.Repeat("x", 300) },
	} {
		x := pythonFixture()
		x.Base, x.Refactor = "v1", true
		change(x, x.as(notGreen, "test_new"))
		x.reportFindings()
		f := x.engine.Report.Findings[0]
		enginetest.Same(t, f.File, map[bool]string{false: "test_a.py"}[i == 2])
		lines(t, fmt.Sprint(f.Tests, f.Command.String()), fmt.Sprint(names(x.tests()), "plumbline prove --base v1 --refactor",
			map[bool]string{true: " --run '^test_new$'"}[i < 3]))
	}
}

func TestAStubIsNamedAsTheTestNamesIt(t *testing.T) {
	x := newFixture("pytest", "-- lib.py --\n", `
-- lib.py --
A, B = 1, 2
def one(): pass
def two(): pass
def three(): pass
-- test_a.py --
from lib import B, one as first, two as second, three
def test_a(): assert first(B, B)
`)
	lines(t, fmt.Sprint(x.stubNames(x.stub(x.addTest("test_a")))), "[B one]")
	x = newFixture("jest", "-- lib.js --\n", `
-- lib.js --
export const A = 1
export function one() {}
export function two() {}
-- a.test.js --
const { one: first, two: second } = require('./lib')
it('a', () => { expect(first(A)) })
it('idle', () => { A })
`)
	test := func(line int) *testCase {
		return x.stub(&testCase{decl: x.engine.Layout.Source("a.test.js").Around(line)})
	}
	lines(t, fmt.Sprint(x.stubNames(test(2)), x.stubNames(x.stub(&testCase{})), x.stubNames(&testCase{}),
		x.declarationsOnly(test(3))), "[A one] [] [] false")
}

func TestTheRowsOfATableShareATestOrAName(t *testing.T) {
	x := pythonFixture()
	a, b, c := x.addTest("none[1]"), x.addTest("none[2]"), x.addTest("other")
	same := func() string { return fmt.Sprint(sameTable(a, b), sameTable(a, c)) }
	lines(t, same(), "true false")
	a.decl, b.decl, c.decl = nil, nil, nil
	lines(t, same(), "true false")
}

func TestTheReportListsEachJudgedTestAndPutsFailuresFirst(t *testing.T) {
	x := pythonFixture()
	x.conclude()
	enginetest.Same(t, x.engine.Report.Conclusion, "")
	x.stub(x.as(proven, "test_fresh", x.check("in-fresh")))
	x.as(proven, "test_new", runner.Failure{})
	x.as(guard, "test_other").decl = nil
	x.addTest("test_same")
	r := x.engine.Report
	r.Conclusion, r.Hunks = "first", []report.Hunk{{PinnedBy: []string{"a"}}, {}}
	r.Findings = []report.Finding{{Kind: "a", Level: report.LevelNote}, {Kind: "b", Level: report.LevelFail}}
	x.conclude()
	enginetest.Same(t, *r.Tests[0].Repeats, report.Repeats{Runs: 3})
	lines(t, fmt.Sprint(r.Conclusion, r.Findings[0].Kind, r.Tests),
		"first; 3 tests: 2 proven, 1 guard; 2 hunks: 1 pinned, 1 within another findingb"+
			"[{test_a.py::test_fresh proven m test_a.py 5 0 0 test_a.py:8 it said [fresh] *} {test_a.py::test_new proven "+
			"m test_a.py 3 0 0 test_a.py:3 it failed with no message [] *} "+
			"{test_a.py::test_other guard m  0 0 0   [] *}]")
}

func TestOfNamesThatAreDeclaredTogetherTheOneInUseIsGiven(t *testing.T) {
	for _, used := range []string{"LOW", "HIGH"} {
		x := newFixture("go", goCode,
			goCode+"const (\n\tLOW = iota\n\tHIGH\n)\n"+goTests+"func TestA(t *testing.T) { _ = "+used+" }")
		s := x.addTest("TestA")
		s.ranOn = &oldCode{stubs: x.newStubs(x.g.suite, x.branch.OldCodeRenamed())}
		s.ranOn.stubs.Added = slices.Repeat(
			x.engine.Layout.Source("a.go").Root.Children[len(x.engine.Layout.Source("a.go").Root.Children)-1:], 2)
		lines(t, strings.Join(x.stubNames(s), " "), used)
	}
}

func TestTestsWhoseTitlesDifferInBracketsAreNoTable(t *testing.T) {
	tree := enginetest.Layout("-- a.test.js --\nit('f [1]', () => {}) // one\nit('f [2]', () => {}) // two\n")
	one := &testCase{name: "a.test.js > f [1]", decl: declAt(tree, "one")}
	two := &testCase{name: "a.test.js > f [2]", decl: declAt(tree, "two")}
	enginetest.Same(t, sameTable(one, two), false)
}
