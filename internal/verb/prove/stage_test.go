package prove

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAChangeThatNoTestTellsApartMayBeARefactoring(t *testing.T) {
	for _, c := range []struct {
		kinds  string // those with a ! fail
		fix    bool
		change func(*fixture)
		want   string
	}{
		{"other! never-red! unpinned-hunk! never-red", false, nil,
			"no-proof(No test tells *) never-red(Not seen to fail on the old code: test_new.) unpinned-hunk(No " +
				"test fails when " +
				"this is taken back.) never-red() other!()"},
		{"never-red! unpinned-hunk!", false, func(x *fixture) { x.as(proven, "test_size") }, "never-red!() unpinned-hunk!()"},
		{"never-red", true, nil, "no-proof!(This is called a fix, *) never-red()"},
		{"never-red!", true, nil, "never-red!()"},
		{"unpinned-hunk!", true, nil, "unpinned-hunk!()"},
		{"not-green!", false, nil, "not-green!()"},
		{"flaky!", false, nil, "flaky!()"},
		{"wrong-reason!", false, nil, "wrong-reason!()"},
		{"shared-failure!", false, nil, "shared-failure!()"},
		{"test-dropped!", false, nil, "test-dropped!()"},
		{"", true, func(x *fixture) { x.finished = false }, ""},
		{"", false, func(x *fixture) { x.branch.Hunks = nil }, ""},
		{"", true, func(x *fixture) { x.branch.Hunks = nil }, "no-proof!(*)"},
	} {
		x, r := pythonFixture(), report.New("check")
		x.finished = true
		x.as(neverRed, "test_other")
		tests := []string{x.as(neverRed, "test_new").name}
		for kind := range strings.FieldsSeq(c.kinds) {
			kind, fails := strings.CutSuffix(kind, "!")
			r.Findings = append(r.Findings, report.Finding{
				Kind: kind, Level: map[bool]report.Level{true: report.LevelFail, false: report.LevelNote}[fails], Tests: tests,
			})
		}
		if c.change != nil {
			c.change(x)
		}
		x.SetLevels(r, c.fix)
		var got []string
		for _, f := range r.Findings {
			got = append(got,
				fmt.Sprintf("%s%s(%s)", f.Kind, map[report.Level]string{report.LevelFail: "!", "": "?"}[f.Level], f.Message))
			enginetest.Same(t, f.Command.String() == "plumbline prove", f.Kind == "no-proof")
		}
		lines(t, strings.Join(got, " "), c.want)
	}
}

func TestProofsAgainstStubsAreOnlyOfNewNames(t *testing.T) {
	x := pythonFixture()
	none := x.OnlyNewNames()
	x.stub(x.as(proven, "test_fresh"))
	stubbed := x.OnlyNewNames()
	x.as(proven, "test_new")
	enginetest.Same(t, [3]bool{none, stubbed, x.OnlyNewNames()}, [3]bool{false, true, false})
}

func TestADroppedTestIsReportedOnceAndAMovedOneNever(t *testing.T) {
	x := newFixture("pytest", `
-- test_a.py --
def test_broken(): assert 1
def test_off(): assert 2
def test_unrun(): assert 3
def test_renamed(): assert 4
def test_moved(): assert 5
def helper(): pass
-- a.test.js --
it('adds up', () => {})
-- lib.py --
def test_in_code(): pass
`, `
-- test_a.py --
def test_off(): assert 2
def test_new_name(): assert 4
-- test_b.py --
def test_moved(): assert 5
-- a.test.js --
gone
-- lib.py --
gone
`)
	x.reportDropped()
	lines(t, x.reported(), ":0 note test-dropped []: Removed or turned off: test_broken, test_unrun and adds up.",
		"$ plumbline prove --frozen 0123456789ab")
	x.engine.Report.Findings = nil
	for _, name := range []string{"test_broken[1]", "test_off", "test_renamed", "test_moved", "adds up"} {
		x.dropped = append(x.dropped, droppedTest{suite: x.g.suite, name: "test_a.py::" + name})
	}
	x.dropped[0].broken = &cause{Failure: runner.Failure{Message: "it said"}, at: runner.Frame{File: "test_a.py"}}
	x.reportDropped()
	lines(t, x.reported(), "test_a.py:0 fail test-dropped [test_a.py::test_broken[1]]: test_broken[1] is removed or "+
		"turned off, and would fail on the new code. *", "it said",
		"$ plumbline prove --frozen 0123456789ab",
		":0 note test-dropped []: Removed or turned off: test_off, adds up and test_unrun.", "*")
}

func TestNothingIsSaidOfDroppedTestsIfThereAreNone(t *testing.T) {
	x := newFixture("pytest", "-- test_a.py --\ndef test_a(): pass", "-- test_a.py --\n")
	x.reportDropped()
	lines(t, x.reported(), "* Removed or turned off: test_a.", "*")
	x.branch.Changes[0].Special, x.engine.Report.Findings = true, nil
	x.reportDropped()
	lines(t, x.reported(), "")
}
