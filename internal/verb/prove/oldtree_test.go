package prove

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestTheOldTreeIsAskedOfEachSuiteThatHasTestsOrHadSome(t *testing.T) {
	for _, c := range []struct {
		main  string
		first *runner.Result
		want  int
	}{{oldPython, result("", ""), 1}, {"", result("", "a+"), 1}, {"", result("", ""), 0}, {oldPython, nil, 0}} {
		x := newFixture("pytest", c.main, newPython)
		if c.first != nil {
			c.first.Usage.Wall = 9
			x.engine.SetBaseline(x.g.suite, *c.first)
		}
		groups := x.wholeGroups()
		enginetest.Same(t, len(groups), c.want)
		for _, g := range groups {
			lines(t, fmt.Sprint(g.suite.Name, g.files, g.firstRun.Usage.Wall, g.usual.Wall, g.needsOthers),
				"m[test_a.py] 9ns 9ns true")
		}
	}
}

func TestAnOldTestIsFixedIfItsOwnSteadyRedTurnsSteadyGreen(t *testing.T) {
	for fact, c := range map[string]struct {
		change func(*fixture, *testCase)
		want   string
	}{
		"fixed":           {func(*fixture, *testCase) {}, "proven in-new true"},
		"luck on the old": {func(x *fixture, s *testCase) { s.onOld = mixedWith(x.check("in-new")) }, ""},
		"luck on the new": {func(x *fixture, s *testCase) { s.onNew = mixedWith(x.check("in-new")) }, ""},
		"its set-up":      {func(x *fixture, s *testCase) { s.onOld = redWith(x.check("in-setup")) }, ""},
	} {
		x, got := pythonFixture(), ""
		x.addTest("test_new")
		x.g.firstRun = result("test_a.py::test_", "new+ same+ touched+ other- idle+")
		before := result("test_a.py::test_", "new- same- touched+ other- idle~ gone-")
		candidates := x.fixCandidates(x.g, x.oldPlain.code, *before)
		lines(t, fmt.Sprint(names(candidates), candidates[0].decl.Name), "[test_a.py::test_same]test_same")
		candidates[0].onNew, candidates[0].onOld, candidates[0].decl = green, redWith(x.check("in-new")), nil
		c.change(x, candidates[0])
		x.addFixed(candidates)
		for _, s := range x.g.tests[1:] {
			got += fmt.Sprint(s.status, " ", s.cause.at.Function, " ", s.decl.File == x.engine.Layout.Source("test_a.py"))
		}
		if x.branch.Hunks, x.g.tests = nil, nil; got != c.want || len(x.fixCandidates(x.g, x.oldPlain.code, *before)) > 0 {
			t.Errorf("%s: %s", fact, got)
		}
	}
}

func TestADroppedTestIsBrokenIfItAlwaysFailsForItsOwnReason(t *testing.T) {
	x := pythonFixture()
	x.g.firstRun = result("", "runs+ fails- off~")
	drops := droppedIn(x.g, *result("", "runs+ fails+ off+ gone+ red- skipped~"))
	enginetest.Same(t, fmt.Sprint(drops),
		fmt.Sprint([]droppedTest{{suite: x.g.suite, name: "off"}, {suite: x.g.suite, name: "gone"}}))
	for _, c := range []struct {
		failure runner.Failure
		again   string
		want    bool
	}{
		{x.check("in-new"), "off-", true}, {x.crash("in-code in-new"), "off-", true}, {x.check("in-new"), "off+", false},
		{x.check("in-setup"), "off-", false}, {failure(x.engine.Layout, runner.Missing, "in-code in-new"), "off-", false},
	} {
		first := result("", "off-")
		first.Tests[0].Failures[0] = c.failure
		tally := engine.Outcomes(x.g.suite, []runner.Result{*first, *result("", c.again)}, "off")
		if why, broken := whyBroken(x.engine.Layout, tally); broken != c.want || c.want && why.at != c.failure.Stack[0] {
			t.Errorf("%+v: %+v", c, why)
		}
	}
}
