package engine

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

var (
	goSuite   = &lang.Suite{Name: "x.org/m", Runner: "go", Dir: ".", Files: []string{"a_test.go", "gone_test.go"}}
	pySuite   = &lang.Suite{Name: "py", Runner: "pytest", Dir: ".", Files: []string{"test_a.py"}}
	viteSuite = &lang.Suite{
		Name: "js", Runner: "vitest", Dir: ".", Files: []string{"a.test.js", "b.test.js", "c.test.js"},
	}
	jestSuite  = &lang.Suite{Name: "js", Runner: "jest", Dir: ".", Files: viteSuite.Files}
	junitSuite = &lang.Suite{
		Name: "sh", Runner: "junit", Dir: ".", Files: []string{"gone_test.sh", "a.test.js", "test_a.py", "a_test.go"},
	}
)

func TestAPatternMatchesATestAsItsRunnerWould(t *testing.T) {
	for _, c := range []struct {
		suite       *lang.Suite
		test, short string
		by, notBy   []string
	}{
		{goSuite, "x.org/m.TestA", "TestA", []string{"^TestA$", "A/row", `m\.TestA`, "x.org/m.TestA"},
			[]string{"org", "B/row", "/row"}},
		{pySuite, "test_a.py::C::test_b", "C::test_b", []string{"^C::test_b$", "^test_b$", "^C test_b$", "test_a"},
			[]string{"^C$", "C/row"}},
		{viteSuite, "a.test.js > sum > adds", "sum > adds", []string{"^adds$", "^sum adds$", "^sum > adds$"},
			[]string{"^sum$"}},
		{junitSuite, "C.a::b", "C.a::b", []string{"^C"}, []string{"c"}},
	} {
		lines(t, c.suite.Short(c.test), c.short)
		for i, pattern := range slices.Concat([]string{c.suite.Pattern(c.test)}, c.by, c.notBy) {
			if c.suite.Matches(regexp.MustCompile(pattern), c.test) != (i <= len(c.by)) || !c.suite.Matches(nil, c.test) {
				t.Errorf("%q for %s", pattern, c.test)
			}
		}
	}
	enginetest.Same(t, pySuite.Pattern("a.py::t[1]", "b.py::t[1]"), `^t\[1\]$`)
	enginetest.Same(t, pySuite.Pattern("a.py::t", "a.py::u"), `^(t|u)$`)
}

func TestATestIsFoundInItsSource(t *testing.T) {
	l := enginetest.Layout(`
-- a_test.go --
package m
func helper() {}
func TestA(t *testing.T) {}
-- test_a.py --
def test_twice(): pass
class TestC:
    def test_b(self): pass
def test_twice(): pass
from other import test_twice
def test_shared(): pass
-- a.test.js --
function make() { it('made', () => {}) }
describe('sum', () => {
  it('adds up', () => {})
  it.each([1])('row %i', () => {})
})
const test_shared = 1, x = 'up'
`)
	lines(t, fmt.Sprint(slices.Collect(maps.Keys(goSuite.Declared(l))), len(pySuite.Declared(l))), "[x.org/m.TestA] 0")
	for _, c := range []struct {
		suite *lang.Suite
		test  runner.Test
		want  string
	}{
		{goSuite, runner.Test{Name: "x.org/m.TestA"}, "a_test.go:3"},
		{goSuite, runner.Test{Name: "x.org/m.helper"}, ""},
		{pySuite, runner.Test{Name: "test_a.py::TestC::test_b[a::b]"}, "test_a.py:3"},
		{pySuite, runner.Test{Name: "test_a.py::TestC::test_inherited::test_b"}, "test_a.py:2"},
		{pySuite, runner.Test{Name: "test_a.py::test_twice"}, "test_a.py:4"},
		{pySuite, runner.Test{Name: "test_none.py::test_a"}, ""},
		{viteSuite, runner.Test{Name: "a.test.js > sum > adds up"}, "a.test.js:3"},
		{viteSuite, runner.Test{Name: "a.test.js > sum > row 1", File: "a.test.js", Line: 4}, "a.test.js:4"},
		{viteSuite, runner.Test{Name: "a.test.js > sum > row 1", File: "other.js", Line: 4}, "a.test.js:2"},
		{viteSuite, runner.Test{Name: "a.test.js > sum > made", File: "a.test.js", Line: 1}, "a.test.js:2"},
		{viteSuite, runner.Test{Name: "a.test.js > sum > far", File: "a.test.js", Line: 99}, "a.test.js:2"},
		{viteSuite, runner.Test{Name: "a.test.js > sum > adds up", File: "a.test.js"}, "a.test.js:3"},
		{junitSuite, runner.Test{Name: "in a.test.js"}, "a.test.js"},
		{junitSuite, runner.Test{Name: "give up!"}, ""},
		{junitSuite, runner.Test{Name: "m.TestA"}, "a_test.go:3"},
		{junitSuite, runner.Test{Name: "sum adds up"}, "a.test.js:3"},
		{junitSuite, runner.Test{Name: "x.test_shared[1]"}, "a.test.js:6"},
		{junitSuite, runner.Test{Name: "test_a.test_shared"}, "test_a.py:6"},
		{junitSuite, runner.Test{Name: "a_test.go test_shared"}, "a_test.go"},
		{junitSuite, runner.Test{Name: "test_a.test_shared", File: "a_test.go"}, "a_test.go"},
		{junitSuite, runner.Test{Name: "nothing like that"}, ""},
		{junitSuite, runner.Test{Name: "?", File: "a_test.go"}, ""},
	} {
		got := ""
		if d := c.suite.Locate(l, c.test); d != nil && d.Parent == nil {
			got = d.File.Path
		} else if d != nil {
			got = fmt.Sprint(d.File.Path, ":", d.Line())
		}
		if got != c.want {
			t.Errorf("%s is at %q, want %q", c.test.Name, got, c.want)
		}
	}
}
