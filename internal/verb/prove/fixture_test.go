package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var lines, told = enginetest.Lines, enginetest.Render

// A fixture is a run on a change that is held in memory, with one suite.
// It starts nothing, and is for what is concluded from results.
type fixture struct {
	*Proof
	g *group
}

func newFixture(runner, main, change string) *fixture {
	b, suite := enginetest.Branch(main, change), &lang.Suite{Name: "m", Runner: runner, Dir: "."}
	suite.Files = slices.DeleteFunc(slices.Clone(b.New.Files), func(file string) bool { return !b.New.IsTest(file) })
	t := &engine.Engine{Report: report.New("test"), Layout: b.New, Current: &engine.Code{Layout: b.New},
		Suites: []*lang.Suite{suite}, Observer: &enginetest.Observer{}}
	t.Report.Base = "0123456789abcdef"
	x := &fixture{New(t, b, Options{}), &group{suite: suite, files: suite.Files, narrowed: map[string][]string{}}}
	x.groups, x.oldPlain = []*group{x.g}, &oldCode{code: &engine.Code{Layout: b.New.With(b.OldCode())}}
	return x
}

// The Python of most fixtures. The change alters old and adds fresh, LIMIT and Box; each test's name says what it does
// with them.
const (
	oldPython = `
-- lib.py --
def old(): return 1
-- test_a.py --
def test_same(): assert old()
def test_touched(): assert old() > 0
`
	newPython = `
-- lib.py --
def old(): return 2 # in-code
def fresh(): return 3
LIMIT = 4
class Box:
    def size(self): return 5
-- test_a.py --
def test_same(): assert old()
def test_touched(): assert old() > 1
def test_new(): assert old() == 2 # in-new
def test_other(): assert old() != 1 # in-other
def test_fresh():
    used = fresh().a # leads-on
    fresh().b # leads-nowhere
    assert used # in-fresh
def test_idle(): fresh().a # in-idle
def test_limit(): assert LIMIT and Box()
def test_size(): assert Box().size()
def setup_db(): pass # in-setup
def fake():
    raise Error # throws
    if x: raise Error # throws-if
    x.y # in-fake
`
)

func pythonFixture() *fixture { return newFixture("pytest", oldPython, newPython) }

// addTest adds one for a test of the first file. It has passed on the new code, and on the old.
func (x *fixture) addTest(short string) *testCase {
	name := x.g.suite.Files[0] + "::" + short
	if x.g.suite.Runner == "go" {
		name = "m." + short
	}
	s := &testCase{group: x.g, name: name, decl: x.g.suite.Locate(x.engine.Layout, runner.Test{Name: name}),
		ranOn: x.oldPlain, onNew: green, onOld: green}
	s.touch, x.g.tests = x.branch.Touch(s.decl), append(x.g.tests, s)
	return s
}

// stub has a test case run against stubs of all that is new.
func (x *fixture) stub(s *testCase, replaced ...string) *testCase {
	stubs := x.newStubs(x.g.suite, x.branch.OldCodeRenamed())
	s.ranOn, stubs.Replaced = &oldCode{&engine.Code{Layout: x.engine.Layout.With(stubs.Render())}, stubs}, replaced
	return s
}

func (x *fixture) reported() string { return told(x.engine.Report, nil) }

var green = engine.Tally{Runs: 3}

func redWith(failures ...runner.Failure) engine.Tally {
	return engine.Tally{Runs: 3, Reds: 3, Failures: failures}
}

func mixedWith(f runner.Failure) engine.Tally {
	return engine.Tally{Runs: 10, Reds: 4, Failures: []runner.Failure{f}}
}

// at returns the line of a layout that ends with a mark, in a function of the mark's name.
// Any other mark is a library's function.
func at(l *layout.Layout, mark string) runner.Frame {
	for _, file := range l.Files {
		if i := slices.IndexFunc(strings.Split(string(l.Text(file)), "\n"), func(line string) bool {
			return strings.HasSuffix(line, " "+mark)
		}); i >= 0 {
			return runner.Frame{File: file, Line: i + 1, Function: mark}
		}
	}
	return runner.Frame{File: "/library", Function: mark}
}

// failure returns one in a test's body. Its stack is a list of marks, innermost first.
func failure(l *layout.Layout, kind runner.Kind, stack string) runner.Failure {
	f := runner.Failure{Phase: runner.Body, Kind: kind, Message: "it said"}
	for mark := range strings.FieldsSeq(stack) {
		f.Stack = append(f.Stack, at(l, mark))
	}
	return f
}

func (x *fixture) check(stack string) runner.Failure {
	return failure(x.engine.Layout, runner.Check, stack)
}
func (x *fixture) crash(stack string) runner.Failure {
	return failure(x.engine.Layout, runner.Crash, stack)
}

func declAt(l *layout.Layout, mark string) *source.Decl {
	frame := at(l, mark)
	return l.Source(frame.File).Around(frame.Line)
}

// result reads a run such as "a+ b- c~": a test passes, fails or is skipped. Each name gets a prefix.
func result(prefix, run string) *runner.Result {
	r := &runner.Result{}
	for word := range strings.FieldsSeq(run) {
		test := runner.Test{Name: prefix + word[:len(word)-1],
			Status: map[byte]runner.Status{'+': runner.Passed, '-': runner.Failed, '~': runner.Skipped}[word[len(word)-1]]}
		if test.Status == runner.Failed {
			test.Failures = []runner.Failure{{Phase: runner.Body, Kind: runner.Check, Message: "it said"}}
		}
		r.Tests = append(r.Tests, test)
	}
	return r
}

// levels writes each test case with how much the change does to it, from 0 to 3.
func (x *fixture) levels() string {
	var all []string
	for _, s := range x.tests() {
		all = append(all, fmt.Sprint(s.name, "=", s.touch.Level))
	}
	return strings.Join(all, " ")
}
