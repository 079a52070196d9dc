package prove

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestTheOldTreeIsAskedOfEachSuiteThatHasTestsOrHadSome(t *testing.T) {
	for _, c := range []struct {
		main  string
		first *runner.Result
		want  int
	}{{oldPython, result("", ""), 1}, {"", result("", "a+"), 1}, {"", result("", ""), 0}, {oldPython, nil, 0}} {
		x := newScene("pytest", c.main, newPython)
		if c.first != nil {
			c.first.Usage.Wall = 9
			x.t.SetBaseline(x.g.suite, *c.first)
		}
		groups := x.wholeGroups()
		enginetest.Same(t, len(groups), c.want)
		for _, g := range groups {
			lines(t, fmt.Sprint(g.suite.Name, g.files, g.first.Usage.Wall, g.usual.Wall, g.together), "m[test_a.py] 9ns 9ns true")
		}
	}
}

func TestAnOldTestIsMendedIfItsOwnSteadyRedTurnsSteadyGreen(t *testing.T) {
	for fact, c := range map[string]struct {
		change func(*scene, *subject)
		want   string
	}{
		"mended":          {func(*scene, *subject) {}, "proven in-new true"},
		"luck on the old": {func(x *scene, s *subject) { s.old = mixedWith(x.check("in-new")) }, ""},
		"luck on the new": {func(x *scene, s *subject) { s.now = mixedWith(x.check("in-new")) }, ""},
		"its set-up":      {func(x *scene, s *subject) { s.old = redWith(x.check("in-setup")) }, ""},
	} {
		x, got := pythonScene(), ""
		x.subject("test_new")
		x.g.first = result("test_a.py::test_", "new+ same+ touched+ other- idle+")
		before := result("test_a.py::test_", "new- same- touched+ other- idle~ gone-")
		suspects := x.suspects(x.g, x.plain.code, *before)
		lines(t, fmt.Sprint(names(suspects), suspects[0].decl.Name), "[test_a.py::test_same]test_same")
		suspects[0].now, suspects[0].old, suspects[0].decl = green, redWith(x.check("in-new")), nil
		c.change(x, suspects[0])
		x.admit(suspects)
		for _, s := range x.g.subjects[1:] {
			got += fmt.Sprint(s.status, " ", s.cause.at.Function, " ", s.decl.File == x.t.Layout.Source("test_a.py"))
		}
		if x.branch.Hunks, x.g.subjects = nil, nil; got != c.want || len(x.suspects(x.g, x.plain.code, *before)) > 0 {
			t.Errorf("%s: %s", fact, got)
		}
	}
}

func TestADropIsBrokenIfItAlwaysFailsForItsOwnReason(t *testing.T) {
	x := pythonScene()
	x.g.first = result("", "runs+ fails- off~")
	drops := dropsOf(x.g, *result("", "runs+ fails+ off+ gone+ red- skipped~"))
	enginetest.Same(t, fmt.Sprint(drops), fmt.Sprint([]drop{{suite: x.g.suite, name: "off"}, {suite: x.g.suite, name: "gone"}}))
	for _, c := range []struct {
		failure runner.Failure
		again   string
		want    bool
	}{
		{x.check("in-new"), "off-", true}, {x.crash("in-code in-new"), "off-", true}, {x.check("in-new"), "off+", false}, {x.check("in-setup"), "off-", false}, {failure(x.t.Layout, runner.Missing, "in-code in-new"), "off-", false},
	} {
		d, first := drops[0], result("", "off-")
		first.Tests[0].Failures[0] = c.failure
		if d.blame(x.t.Layout, []runner.Result{*first, *result("", c.again)}); (d.broken != nil) != c.want || c.want && d.broken.at != c.failure.Stack[0] {
			t.Errorf("%+v: %+v", c, d.broken)
		}
	}
}
