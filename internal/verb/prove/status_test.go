package prove

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// A statusCase is the status that a test gets after a change to its fixture, with the line of its cause if it has one.
type statusCase struct {
	test   string
	change func(*fixture, *testCase)
	want   string
}

func assertStatuses(t *testing.T, judge func(*fixture, *testCase), facts map[string]statusCase) {
	t.Helper()
	for name, f := range facts {
		x := pythonFixture()
		s := x.addTest(f.test)
		f.change(x, s)
		judge(x, s)
		got := s.status + x.reported()
		if s.cause.reason != 0 {
			got += " " + s.cause.at.Function
		}
		if got != f.want {
			t.Errorf("%s: got %q, want %q", name, got, f.want)
		}
	}
}

func TestATestIsProvenOnlyByItsOwnSteadyRedOnTheOldCode(t *testing.T) {
	const aside = "not checked: test_a.py::test_same: it is not one of the change's tests, and is not green"
	assertStatuses(t, func(x *fixture, s *testCase) {
		enginetest.Same(t, x.assignStatus(t.Context(), s), nil)
	}, map[string]statusCase{
		"its check": {"test_new", func(x *fixture, s *testCase) { s.onOld = redWith(x.check("in-new")) },
			"proven in-new"},
		"a crash in the code": {"test_new", func(x *fixture, s *testCase) {
			s.onOld = redWith(x.crash("in-code in-new"))
		}, "proven in-code"},
		"a crash of its own": {"test_idle", func(x *fixture, s *testCase) {
			s.onOld = redWith(x.crash("in-idle"))
		}, "proven in-idle"},
		"its set-up": {"test_new", func(x *fixture, s *testCase) {
			s.onOld = redWith(x.check("in-setup"))
		}, "wrong-reason in-setup"},
		"a slip in a fake": {"test_new", func(x *fixture, s *testCase) {
			s.onOld = redWith(x.crash("in-fake in-code in-new"))
		}, "wrong-reason in-fake"},
		"a check in a fake": {"test_new", func(x *fixture, s *testCase) {
			s.onOld = redWith(x.check("throws in-code in-new"))
		}, "wrong-reason throws"},
		"green on both": {"test_new", func(*fixture, *testCase) {}, "never-red"},
		"a guard":       {"test_new", func(_ *fixture, s *testCase) { s.guard = "why" }, "guard"},
		"a guard that is red": {"test_new", func(x *fixture, s *testCase) {
			s.guard, s.onOld = "why", redWith(x.check("in-new"))
		}, "proven in-new"},
		"luck on the new": {"test_new", func(x *fixture, s *testCase) {
			s.onNew, s.onOld = mixedWith(x.check("in-code")), redWith(x.check("in-new"))
		}, "flaky in-code"},
		"luck on the old": {"test_new", func(x *fixture, s *testCase) {
			s.onOld = mixedWith(x.check("in-new"))
		}, "flaky in-new"},
		"red on the new": {"test_new", func(x *fixture, s *testCase) { s.onNew = redWith(x.check("in-new")) },
			"not-green in-new"},
		"a refactoring holds": {"test_new", func(x *fixture, s *testCase) { x.Refactor, s.onOld.Runs = true, 1 }, "guard"},
		"it did not run there": {"test_new", func(x *fixture, s *testCase) { x.Refactor, s.onOld.Runs = true, 0 },
			"never-red"},
		"it does not hold": {"test_new", func(x *fixture, s *testCase) {
			x.Refactor, s.onOld = true, redWith(x.check("in-new"))
		}, "red in-new"},

		"a stub fails its check": {"test_fresh", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.check("in-fresh"))
		}, "proven in-fresh"},
		"on the way to its check": {"test_fresh", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.crash("leads-on"))
		}, "proven leads-on"},
		"off the way to its check": {"test_fresh", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.crash("leads-nowhere"))
		}, "never-red"},
		"in the code, off the way": {"test_fresh", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.crash("in-code leads-nowhere"))
		}, "proven in-code"},
		"a check off the way": {"test_fresh", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.check("leads-nowhere"))
		}, "proven leads-nowhere"},
		"it has no check": {"test_idle", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.crash("in-code in-idle"))
		}, "never-red"},
		"a stub shows no refactoring": {"test_fresh", func(x *fixture, s *testCase) {
			x.Refactor, x.stub(s).onOld = true, redWith(x.check("in-fresh"))
		}, "wrong-reason in-fresh"},
		"an old test lost its code": {"test_touched", func(x *fixture, s *testCase) {
			x.stub(s, "old").onOld = redWith(x.check("in-new"))
		}, "wrong-reason in-new"},
		"an old test kept its code": {"test_touched", func(x *fixture, s *testCase) {
			x.stub(s).onOld = redWith(x.check("in-new"))
		}, "proven in-new"},
		"an altered one may lose some": {"test_new", func(x *fixture, s *testCase) {
			s.touch.Level, x.stub(s, "old").onOld = branch.Altered, redWith(x.check("in-new"))
		}, "proven in-new"},

		"an unrelated test is broken": {"test_same", func(x *fixture, s *testCase) {
			s.unrelated, s.onNew = true, redWith(x.check("in-new"))
		}, "not-green in-new"},
		"it is flaky": {"test_same", func(x *fixture, s *testCase) {
			s.unrelated, s.onNew = true, mixedWith(x.check(""))
		}, aside},
		"it was red": {"test_same", func(x *fixture, s *testCase) {
			s.unrelated, s.onNew, s.onOld = true, redWith(), redWith()
		}, aside},
		"it depends on order": {"test_same", func(x *fixture, s *testCase) {
			s.unrelated, s.onNew, s.orderNote = true, redWith(), "x"
		}, aside},
	})
}

func TestATestThatIsWrittenFirstMustFailForItsOwnReason(t *testing.T) {
	assertStatuses(t, (*fixture).assignRedStatus, map[string]statusCase{
		"its check": {"test_new", func(x *fixture, s *testCase) { s.onNew = redWith(x.check("in-new")) },
			"red in-new"},
		"a crash in the code": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("in-code in-new"))
		}, "red in-code"},
		"a slip of its own": {"test_new", func(x *fixture, s *testCase) { s.onNew = redWith(x.crash("in-new")) },
			"wrong-reason in-new"},
		"a crash with no place": {"test_new", func(x *fixture, s *testCase) { s.onNew = redWith(x.crash("")) }, "red "},
		"an empty result": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("in-new"))
			s.onNew.Failures[0].Message = "'NoneType' object"
		}, "red in-new"},
		"a command cannot tell": {"test_new", func(x *fixture, s *testCase) {
			x.g.suite.Runner, s.onNew = "junit", redWith(x.crash("in-new"))
		}, "red in-new"},
		"it throws on purpose": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("throws in-new"))
		}, "red throws"},
		"a fake does": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("throws in-code in-new"))
		}, "red throws"},
		"a fake does, sometimes": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("throws-if in-code in-new"))
		}, "wrong-reason throws-if"},
		"a fake slips": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("in-fake in-code in-new"))
		}, "wrong-reason in-fake"},
		"its set-up throws": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = redWith(x.crash("throws in-setup"))
		}, "wrong-reason throws"},
		"luck": {"test_new", func(x *fixture, s *testCase) {
			s.onNew = mixedWith(x.check("in-new"))
			s.onNew.Reds = 1
		}, "flaky in-new"},
		"it passes":      {"test_new", func(*fixture, *testCase) {}, "never-red"},
		"a guard passes": {"test_new", func(_ *fixture, s *testCase) { s.guard = "why" }, "guard"},
		"a guard fails": {"test_new", func(x *fixture, s *testCase) {
			s.guard, s.onNew = "why", redWith(x.check("in-new"))
		}, "not-green in-new"},
	})
}

func TestATestThatDidNotRunGetsNoVerdict(t *testing.T) {
	x, skipped := pythonFixture(), engine.Tally{Skipped: true, Reason: "off"}
	x.addTest("test_new").onNew, x.addTest("test_touched").onNew, x.addTest("test_other").onNew = skipped, skipped,
		engine.Tally{}
	x.addTest("test_fresh").onNew = engine.Tally{Runs: 1, Skipped: true}
	x.dropUnrun()
	lines(t, x.levels()+"\n"+x.reported(), "test_a.py::test_fresh=3",
		"problem: test_new is new, but was skipped, so it proves nothing here. off",
		"not checked: test_a.py::test_new: skipped", "not checked: test_a.py::test_touched: skipped",
		"not checked: test_a.py::test_other: the runner did not take it up; it may need --tags")
}

func TestAnExampleThatDidNotRunIsNotListed(t *testing.T) {
	x := newFixture("go", "", goTests+"func ExampleA() {}\nfunc TestA(t *testing.T) {}")
	x.addTest("ExampleA").onNew, x.addTest("TestA").onNew = engine.Tally{}, engine.Tally{}
	x.dropUnrun()
	enginetest.Same(t, len(x.tests()), 0)
	enginetest.Codes(t, x.engine.Report, "m.TestA: not-collected")
}

func TestALineLeadsToACheckThroughItsVariables(t *testing.T) {
	l := enginetest.Layout(`
-- a_test.go --
package m
func TestA(t *testing.T) { // test
	a := one() // first
	b := two(a)
	c := three(t.Name()) // apart
	print(c)
	if b != 1 { // condition
		t.Error()
	}
	tt := five() // short
	iffy := six() // word
	_ = iffy
	d := four(tt)
	assert.True(t, d)
	d.Close() // later
}
func ExampleA() {
	one() // example
}
func helper() {
	one() // helper
}
`)
	for _, c := range []struct {
		test, line string
		want       bool
	}{{"test", "first", true}, {"test", "condition", true}, {"test", "later", true}, {"test", "apart", false},
		{"test", "short", true}, {"test", "word", false}, {"test", "helper", true}, {"helper", "helper", true},
		{"example", "example", true}} {
		if leadsToCheck(declAt(l, c.test), at(l, c.line)) != c.want {
			t.Errorf("%+v", c)
		}
	}
	enginetest.Same(t, leadsToCheck(nil, runner.Frame{}), true)
}

func TestATestHasACheckUnlessItIsSeenToHaveNone(t *testing.T) {
	x := newFixture("pytest", "", `
-- test_a.py --
from x import assert_that
def verify(): assert 1
def test_helped(): verify()
def test_idle(): pass
class TestC:
    def test_other(self): assert 1
    def test_idle(self): pass
-- a_test.go --
package m
func ExampleA() {} // example
`)
	x.g.suite.Files = []string{"test_a.py"}
	for test, want := range map[string]bool{
		"test_helped": true, "test_idle": false, "TestC::test_idle": false, "TestC": true,
	} {
		if x.hasCheck(x.addTest(test)) != want {
			t.Error(test)
		}
	}
	enginetest.Same(t, x.hasCheck(&testCase{}) && x.hasCheck(&testCase{decl: declAt(x.engine.Layout, "example")}), true)
}

func TestAStubIsNotUsedByATestOfItsNamesake(t *testing.T) {
	x := newFixture("pytest", "-- a.py --\ndef f(): return 1\n-- b.py --\nX = 1\n", `
-- a.py --
def f(): return 2
-- b.py --
X = 1
def f(): return 9
-- test_a.py --
import a, b
def test_old(): assert a.f() == 2
def test_both(): assert a.f() < b.f()
`)
	for name, want := range map[string]bool{"test_old": false, "test_both": true} {
		if got := x.usesStubs(x.stub(x.addTest(name))); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
