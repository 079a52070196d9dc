package prove

import (
	"regexp"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// squared is a change to F that the last row of a table would notice.
const (
	identity = goCode + "func F(x int) int { return x }\n"
	squared  = goCode + "func F(x int) int { return x * x }\n"
)

func table(rows string) string {
	return goTests + "func TestF(t *testing.T) {\n\tfor _, x := range []int{" + rows +
		"} {\n\t\tif F(x) != x {\n\t\t\tt.Error(x)\n\t\t}\n\t}\n}\n"
}

func TestATestThatIsLoosenedToFitTheNewCodeFails(t *testing.T) {
	const main = enginetest.Go + identity
	r, err := staged(t, main+table("0, 1, 2"), squared+table("0, 1"))
	lines(t, outline(r, err), "fail: F=never-red a.go:2[] never-red unpinned-hunk test-dropped!")
	lines(t, r.Findings[2].Message,
		"TestF has lost a case or a check, and as it was written it fails on the new code. *", "2")
	lines(t, inGo(t, Options{Refactor: true}, identity+table("0, 1, 2"), squared+table("0, 1")),
		"fail: F=guard test-dropped!")
}

func TestARowThatWouldStillPassMayGo(t *testing.T) {
	lines(t, inGo(t, Options{Refactor: true}, identity+table("0, 1"), squared+table("0")), "pass: F=guard")
}

func TestARefactoringHasNoVerdictWithoutATestThatUsedToPass(t *testing.T) {
	refactor := func(tests string) string {
		return told(proveIn(t, slowRepo(t, oldShell+"it b '[ $a = 1 ]'", fix+oldTests+tests),
			Options{Runs: 1, Refactor: true}))
	}
	const problem = "problem: These passed on the old tree and do not run on the new, so nothing shows that what they " +
		"checked still holds: b."
	lines(t, refactor(""), "unverified 1 test: 1 guard", problem)
	lines(t, refactor("it b 'exit 77'"), "unverified 1 test: 1 guard", problem, "not checked: b: skipped")
}

func TestARefactoringIsNotHeldToItsOldTestsBesideARedOrAPattern(t *testing.T) {
	const main = oldShell + "it b true"
	lines(t,
		outline(proveIn(t, slowRepo(t, main, fix+oldTests),
			Options{Runs: 1, Refactor: true, Pattern: regexp.MustCompile("old")})), "pass: old=guard")
	lines(t,
		outline(proveIn(t, slowRepo(t, main, "-- lib.sh --\na=0\n"+oldTests), Options{Runs: 1, Refactor: true})),
		"fail: old=not-green not-green!")
}

func TestOnlyAWholeRunShowsThatATestNoLongerRuns(t *testing.T) {
	for _, c := range []struct {
		whole bool
		first *runner.Result
		want  bool
	}{{true, &runner.Result{}, true}, {false, &runner.Result{}, false}, {true, nil, false},
		{true, &runner.Result{EndedEarly: true}, false}} {
		x := pythonFixture()
		x.g.whole, x.g.firstRun = c.whole, c.first
		x.keepWholeRuns()
		if _, kept := x.engine.Baseline(x.g.suite); kept != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestATestThatARefactoringMovesMustStillRun(t *testing.T) {
	const stays, moves = "def test_stays(): assert 1\n", "def test_moves(): assert 2\n"
	for runs, want := range map[bool]string{true: "", false: "problem: * holds: test_moves."} {
		x := newFixture("pytest", "-- test_a.py --\n"+stays+moves+"def test_gone(): assert 3",
			"-- test_a.py --\n"+stays+"-- test_b.py --\n"+moves)
		x.dropped = []droppedTest{
			{suite: x.g.suite, name: "test_a.py::test_moves"}, {suite: x.g.suite, name: "test_a.py::test_gone"},
		}
		if x.addTest("test_stays"); runs {
			x.addTest("test_stays").decl = x.engine.Layout.Source("test_b.py").Root.Children[0]
		}
		x.reportUnrun()
		lines(t, x.reported(), want)
	}
}
