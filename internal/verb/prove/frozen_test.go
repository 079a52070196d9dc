package prove

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

func (x *fixture) frozenCheck() *frozenCheck {
	x.Frozen = "v1"
	return &frozenCheck{Proof: x.Proof, branch: x.branch, frozen: map[*source.Decl]string{}}
}

func (f *frozenCheck) String() string {
	var all []string
	for _, t := range f.found {
		if all = append(all, fmt.Sprint(t.at, " ", t.what, t.tests)); t.diff != nil {
			all[len(all)-1] += fmt.Sprintf(" %q", *t.diff)
		}
	}
	return strings.Join(all, "; ")
}

func TestAFrozenTestAndAllThatItDependsOnMayOnlyGainRows(t *testing.T) {
	const (
		py      = "-- test_a.py --\n"
		imports = "from lib import work\n"
		helper  = "def helper():\n    return 1\n"
		a       = "def test_a():\n    x = helper()\n    assert work(x)\n    pass\n"
		b       = "def test_b(): assert helper()\n"
		all     = py + imports + helper + a + b
		both    = "[test_a.py::test_a test_a.py::test_b]"
		rows    = "@pytest.mark.parametrize('x', [(1, 1), (2, 2)])\ndef test_a(x): assert x\n"
		data    = py + "def test_a(): assert open('testdata/a.snap'), open('testdata/a.txt')\n-- testdata/a.snap " +
			"--\n1\n2\n-- testdata/a.txt --\n1\n"
	)
	for _, c := range [][3]string{
		{all, all + "def test_c(): assert 3", ""},
		{all, py + imports + helper + a, "test_a.py:8 test_b has been removed[test_a.py::test_b]"},
		{all, strings.Replace(all, "test_b", "test_renamed", 1), ""},
		{all, strings.Replace(all, "assert work", "work", 1),
			`test_a.py:4 test_a has been changed[test_a.py::test_a] {["    assert work(x)"] ["    work(x)"]}`},
		{all, strings.Replace(all, "    pass\n", "", 1), `* {["    pass"] []}`},
		{all, strings.Replace(all, "    pass\n", "    pass\n    pass\n", 1), `* {[] ["    pass"]}`},
		{all, strings.Replace(all, "return 1", "return 2", 1), "test_a.py:2 helper has been changed" + both + " *"},
		{all, py + imports + a + b, "test_a.py:2 Scaffolding that stood here has been changed or removed" + both},
		{all + "print(1)\n", all + "print(2)\n", "test_a.py:9 Scaffolding that stood here *"},
		{all, all + "def setup_function(): pass", ""},
		{all, strings.NewReplacer("assert work", "work", "assert helper", "helper").Replace(all), "test_a.py:4 test_a has " +
			"been changed[test_a.py::test_a] *; test_a.py:8 test_b has been changed[test_a.py::test_b] *"},
		{all, py + imports + "def other():\n    return 1\n" + a + b + "def helper(): return other()",
			"test_a.py:9 helper has been changed" + both + " *"},
		{all + "print(1)\nprint(2)\n", all, "test_a.py:9 Scaffolding *" + both + "; test_a.py:10 Scaffolding *" + both},
		{py + a, py + "def helper(): pass\n" + a, ""},
		{py + imports + "class TestA:\n    def test_a(self): assert work",
			py + imports + "class TestA:\n    def test_a(self): assert work\n    work = 1",
			"test_a.py:4 work has been declared in the place of another*"},
		{all + "-- fakes.py --\ndef work(x): return 1", strings.Replace(all, "from lib", "from fakes", 1),
			"fakes.py:1 work has been declared in the place of another[test_a.py::test_a]"},
		{all, py + "from fakes import unused\n" + imports + helper + a + b + "-- fakes.py --\ndef unused(): pass", ""},
		{py + "def test_a():\n    assert 1", py + "def test_a(x):\n    assert 1", `* {["def test_a():"] ["def test_a(x):"]}`},
		{py + "def test_a():\n    assert 1", py + "@skip\ndef test_a():\n    assert 1", `* {[] ["@skip"]}`},
		{py + "@once\ndef test_a(): assert 1", py + "def test_a(): assert 1", `* {["@once"] []}`},
		{py + "def test_a(): assert 1", py + "def test_a(): assert 1\n@mark\ndef test_b(): assert 2", ""},
		{data, "-- testdata/a.txt --\n1", ""},
		{"-- ATest.java --\none two", "-- ATest.java --\none", "ATest.java:1 This file *"},
		{all, strings.Replace(all, "import work", "import work, other", 1), ""},
		{all, all + "def work(x): return 1", "test_a.py:9 work has been declared in the place of another[test_a.py::test_a]"},
		{all, strings.Replace(all, "from lib", "from fakes", 1) + "-- fakes.py --\ndef work(x): return 1",
			"test_a.py:1 This import has been pointed at new test code[test_a.py::test_a]*"},
		{all, strings.Replace(all, "from lib", "from moved", 1) + "-- moved.py --\ndef work(x): return 1", ""},
		{py + "class TestA:\n    def test_a(self): assert 1", py + "class TestB:\n    def test_a(self): assert 1", ""},
		{py + "class TestA:\n    def test_a(self): assert 1", py + "class TestA(Off):\n    def test_a(self): assert 1",
			"test_a.py:1 TestA has been changed*"},
		{py + rows, py + strings.Replace(rows, "(2, 2)", "(3, 3), (2, 2)", 1), ""},
		{py + rows, py + strings.Replace(rows, "(2, 2)", "(3, 3)", 1), "test_a.py:2 test_a has been changed*"},
		{data, "-- testdata/a.snap --\n1\n3\n2", ""},
		{data, "-- testdata/a.snap --\n1\n3", "testdata/a.snap:1 This data has been changed or removed[test_a.py::test_a]"},
		{data, "-- testdata/a.txt --\n1\n2", "testdata/a.txt:1 This data *"},
		{"-- a.test.js --\nit('one', () => expect(1))", "-- a.test.js --\nit('two', () => expect(1))", ""},
		{"-- go.mod --\nmodule m\n-- p/a_test.go --\npackage p\nfunc TestA(t *testing.T) {}", "-- p/a_test.go --\ngone",
			"p/a_test.go:2 TestA has been removed[m/p.TestA]"},
		{py + "def (\nassert 1", py + "def (\nassert 2", "test_a.py:1 This file has been changed or removed[test_a.py]"},
		{"-- a_test.sh --\none two", "-- a_test.sh --\none and two more", ""},
		{"-- a_test.sh --\none two", "-- a_test.sh --\ntwo one",
			"a_test.sh:1 This file has been changed or removed[a_test.sh]"},
		{"-- a_test.sh --\none two\n-- a.sh --\na", "-- a_test.sh --\ngone\n-- a.sh --\ngone",
			"a_test.sh:1 This file has been changed or removed[a_test.sh]"},
	} {
		f := newFixture("pytest", c[0], c[1]).frozenCheck()
		f.compare()
		lines(t, f.String(), c[2])
	}
	for pattern, want := range map[string]int{"": 2, "^test_b$": 1, "py::test_b": 1, "none": 0} {
		x := newFixture("pytest", all, "")
		x.Pattern = regexp.MustCompile(pattern)
		enginetest.Same(t, x.frozenCheck().compare(), want)
	}
}

func TestAFrozenTestMustStillRunAndPassByItself(t *testing.T) {
	const (
		old      = "-- test_a.py --\ndef test_a(): assert 1\ndef test_b(): assert skip\n"
		leftOut  = "test_a.py:1 This test has been left out of the run[test_a.py::test_a]"
		unloaded = "test_a.py:1 This test has been skipped or left out of the run[test_a.py::test_a]"
	)
	fault := []runner.Failure{{File: "test_a.py", Message: "why"}}
	for fact, c := range map[string]struct {
		change, then, now string
		prepare           func(*fixture, *frozenRuns)
		want              string
	}{
		"as before": {"", "a+ b~", "a+ b~", nil, "1 "},
		"still red": {"", "a- b+", "a- b+", nil,
			"2 :0 note not-green [test_a.py::test_a]: Still red: test_a.py::test_a.\n$ plumbline prove --frozen v1"},
		"skipped":  {"", "a+", "a~", nil, "1 test_a.py:1 This test has been skipped[test_a.py::test_a]"},
		"left out": {"", "a+", "b+", nil, "1 " + leftOut},
		"a row is": {"", "a[1]+ a[2]+", "a[1]+", nil,
			"2 test_a.py:1 This test has been left out of the run[test_a.py::test_a[2]]"},
		"it has no place": {"", "z+", "", func(_ *fixture, r *frozenRuns) { r.atRevision.Tests[0].Name = "z" },
			"1  This test has been left out of the run[z]"},
		"not asked for": {"", "a+ b+", "b-", func(x *fixture, _ *frozenRuns) {
			x.Pattern = regexp.MustCompile("none")
		}, "0 "},
		"renamed":         {strings.Replace(old, "test_a(", "test_c(", 1), "a+", "c+", nil, "1 "},
		"renamed and off": {strings.Replace(old, "test_a(", "test_c(", 1), "a+", "c~", nil, "1 " + leftOut},
		"removed": {"-- test_a.py --\ndef test_b(): assert skip", "a[1]+", "", nil,
			"1 test_a.py:1 test_a has been removed[test_a.py::test_a]"},
		"after a skip": {"", "b~ a+", "", nil, "1 " + leftOut},
		"a command's": {"", "z+", "", func(x *fixture, r *frozenRuns) {
			x.g.suite.Runner, r.atRevision.Tests[0].Name = "junit", "z"
		}, "1  This test has been left out of the run[z]"},
		"another is red": {"", "a+", "", func(_ *fixture, r *frozenRuns) {
			r.onNew.Faults = []runner.Failure{{File: "test_b.py"}}
		}, "1 " + leftOut + "problem: *"},
		"a subtest runs": {"", "a+", "a+", func(_ *fixture, r *frozenRuns) {
			r.atRevision.Tests[0].Subtests = map[string]runner.Status{"x": runner.Passed}
			r.onNew.Tests[0].Subtests = r.atRevision.Tests[0].Subtests
		}, "1 "},
		"helped, in one run": {"", "", "a+ b+", func(x *fixture, r *frozenRuns) {
			x.Pattern, r.oldTests = regexp.MustCompile("test_b$"), []runner.Result{*result("test_a.py::test_", "a- b-")}
		}, "0 test_a.py:2 This test has been made to pass *[test_a.py::test_b]"},
		"a new one may be off": {old + "def test_c(): assert 3", "", "a+",
			func(_ *fixture, r *frozenRuns) { r.atRevision.Faults = fault }, "0 "},
		"moved": {"-- test_a.py --\ndef test_b(): assert skip\n-- test_b.py --\ndef test_a(): assert 1", "a+",
			"", nil, "1 "},
		"told already": {strings.Replace(old, "1", "2", 1), "a[1]+", "a[1]~", nil,
			"1 test_a.py:1 test_a has been changed[test_a.py::test_a] *"},
		"it does not load": {"", "a+", "", func(_ *fixture, r *frozenRuns) { r.onNew.Faults = fault },
			"1 problem: Some tests of m do not run, so they may have been skipped: why"},
		"nor a command's": {"", "z+", "", func(x *fixture, r *frozenRuns) {
			x.g.suite.Runner, r.atRevision.Tests[0].Name, r.onNew.Faults = "junit", "z", fault
		}, "1 problem: *"},
		"a subtest is off": {"", "a+ b+", "a+ b+", func(_ *fixture, r *frozenRuns) {
			off, on := map[string]runner.Status{"x": runner.Skipped}, map[string]runner.Status{"x": runner.Passed}
			r.atRevision.Tests[0].Subtests, r.onNew.Tests[0].Subtests, r.atRevision.Tests[1].Subtests, r.onNew.Tests[1].Subtests = on, off,
				off, off
		}, "2 test_a.py:1 This test has been skipped in part[test_a.py::test_a]"},
		"helped to pass": {"", "", "a+ b+ c+ d~", func(_ *fixture, r *frozenRuns) {
			r.oldTests = []runner.Result{*result("test_a.py::test_", "a- b- c- d-"), *result("test_a.py::test_", "a- b+ d-")}
		}, "0 test_a.py:1 This test has been made to pass by a change to the scaffolding or the settings[test_a.py::test_a]"},
		"written first, and off": {"", "", "a~", func(_ *fixture, r *frozenRuns) { r.atRevision.Faults = fault },
			"0 " + unloaded},
		"written first, and running": {"", "", "a+", func(_ *fixture, r *frozenRuns) { r.atRevision.Faults = fault }, "0 "},
		"a command cannot tell": {"", "", "", func(x *fixture, r *frozenRuns) {
			x.g.suite.Runner, r.atRevision.Faults = "junit", fault
		}, "0 "},
	} {
		t.Run(fact, func(t *testing.T) {
			x, r := newFixture("pytest", old, c.change),
				&frozenRuns{onNew: *result("test_a.py::test_", c.now), atRevision: *result("test_a.py::test_", c.then)}
			f := x.frozenCheck()
			if f.compare(); c.prepare != nil {
				c.prepare(x, r)
			}
			ran := f.compareRun(x.g.suite, r)
			lines(t, fmt.Sprint(ran, " ", f, x.reported()), c.want)
		})
	}
}

func TestATestIsTamperedWithOnceThoughItIsBothChangedAndStopped(t *testing.T) {
	const name = "test_a.py::test_same"
	for told, want := range map[string]int{name + "[1]": 1, name: 1, "another": 2} {
		x := pythonFixture()
		f := x.frozenCheck()
		f.frozen[x.addTest("test_same").decl] = name
		f.add(tampering{what: "changed"}, told)
		f.add(tampering{what: "changed"}, told)
		f.compareRun(x.g.suite, &frozenRuns{onNew: *result(name, "[1]~"), atRevision: *result(name, "[1]+")})
		if len(f.found) != want || len(f.found[0].tests) != 1 {
			t.Errorf("%s: got %s", told, f)
		}
	}
}
