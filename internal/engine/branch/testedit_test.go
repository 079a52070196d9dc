package branch_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

// editsIn writes each edit as its declaration or its file, and the old tests that depend on it.
func editsIn(main, change string) string {
	var all []string
	for _, e := range enginetest.Branch(main, change).TestEdits() {
		text := branch.Path(e.Change)
		if d := cmp.Or(e.Old, e.New); d != nil {
			text = cmp.Or(d.Name, "statement")
		} else if e.OnlySelects {
			text += " selects"
		}
		for _, test := range e.Tests {
			text += " <" + test.Name
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestOnlyWhatCanLoosenAnOldPythonTestIsAnEdit(t *testing.T) {
	const (
		code   = "-- lib.py --\ndef f(x):\n    return x\n"
		head   = "-- test_a.py --\nfrom lib import f\nCASES = [1, 2]\ndef same(x):\n    assert f(x) == x\n"
		rows   = "def test_rows():\n    for x in CASES:\n        same(x)\n"
		one    = "def test_one():\n    assert f(1) == 1\n"
		config = "-- pyproject.toml --\n[project]\nversion = '1'\n[tool.pytest.ini_options]\naddopts = '-q'\n[tool.b]\nc = 1\n"
		tests  = head + rows + one
	)
	edited := func(text, old, now string) string { return strings.ReplaceAll(text, old, now) }
	for fact, c := range map[string]struct{ change, want string }{
		"a new test":         {tests + "def test_new():\n    assert f(3)\n", ""},
		"a new row":          {edited(tests, "[1, 2]", "[1, 5, 2]"), ""},
		"a check at the end": {tests + "    assert f(2) == 2\n", ""},
		"a check before it":  {edited(tests, "test_one():", "test_one():\n    assert f(2) == 2"), ""},
		"a name before it":   {edited(tests, "test_one():", "test_one():\n    assert_ = f"), "test_one <test_one"},
		"another name":       {edited(tests, "test_one", "test_single"), ""},
		"another file":       {head + rows + "-- test_b.py --\nfrom lib import f\n" + one, ""},
		"a renamed function": {edited(edited(code+tests, "f(", "g("), "import f", "import g"), ""},
		"a version":          {edited(config, "'1'", "'2'"), ""},
		"another tool":       {edited(config, "c = 1", "c = 2"), ""},
		"a new fixture":      {"-- conftest.py --\nimport pytest\n@pytest.fixture\ndef db():\n    return 1\n", ""},
		"a lost row":         {edited(tests, "[1, 2]", "[1]"), "CASES <test_rows"},
		"a helper":           {edited(tests, "== x", ">= x"), "same <test_rows"},
		"a removed test":     {head + rows, "test_one <test_one"},
		"a longer check":     {edited(tests, "== 1", "== 1 or True"), "test_one <test_one"},
		"an early return":    {edited(tests, "test_one():", "test_one():\n    return"), "test_one <test_one"},
		"a break at the end": {head + rows + "        break\n" + one, "test_rows <test_rows"},
		"a second of a name": {tests + "def test_one():\n    pass\n", "test_one <test_one"},
		"a local namesake":   {tests + "def f(x):\n    return x\n", "f <test_rows <test_one"},
		"a mark on the file": {tests + "pytestmark = skip\n", "pytestmark <test_rows <test_one"},
		"an option":          {edited(config, "-q", "-k rows"), "pyproject.toml selects"},
		"new settings":       {"-- pytest.ini --\n[pytest]\n", "pytest.ini selects"},
	} {
		if got := editsIn(code+config+tests, c.change); got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestWhatNoOutlineTiesToATestIsAnEditOfItsFile(t *testing.T) {
	const (
		spec   = "-- a_test.go --\npackage a\nvar _ = It(func() { Expect(1) })\n"
		data   = "-- testdata/rows.txt --\na\nb\n"
		script = "-- a.test.js --\nit('a', () => {})\n"
		npm    = "-- package.json --\n{\"version\": \"1\", \"scripts\": {\"test\": \"jest\"}}\n"
	)
	for change, want := range map[string]string{
		strings.Replace(spec, "Expect(1)", "", 1):                         "a_test.go",
		strings.Replace(spec, "package", "//go:build slow\n\npackage", 1): "a_test.go selects",
		"-- testdata/rows.txt --\ngone":                                   "testdata/rows.txt",
		"-- b.test.js --\nit.only('b', () => {})":                         "b.test.js selects",
		"-- b.test.js --\ntest('b', {only: true}, f)":                     "b.test.js selects",
		"-- b.test.js --\nit('b.only', () => {}) // not with it.only":     "",
		"-- lib.js --\nlist.only()":                                       "",
		"-- jest.setup.js --\njest.mock('./lib')":                         "jest.setup.js",
		strings.Replace(npm, `"1"`, `"2"`, 1):                             "",
		strings.Replace(npm, "jest", "jest a", 1):                         "package.json selects",
	} {
		if got := editsIn(spec+data+script+npm, change); got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
}

func TestALostInputIsPutBackUnlessAnotherTestHasTakenItOver(t *testing.T) {
	const main = "-- lib.py --\ndef f(x):\n    return x\n-- test_a.py --\ndef test_a():\n    assert f('a b') == 2\n"
	const edited = "-- test_a.py --\ndef test_a():\n    assert f('c') == 1\n"
	for successor, want := range map[string]string{
		"def test_b():\n    assert f('a b') == 3\n": "",
		"def test_b():\n    assert f('d') == 2\n":   "def test_a():\n    assert f('a b') == 2\n    assert f('c') == 1\n",
	} {
		b := enginetest.Branch(main, edited+"-- test_b.py --\n"+successor)
		lost := b.LostCases(b.TestEdits()[0], b.New.Source("test_b.py").Root.Children)
		enginetest.Same(t, string(lost.PutBack["test_a.py"]), want)
		enginetest.Same(t, lost.Explained == 1, want == "")
	}
}

func TestATestOfAnOptionThatIsWithdrawnHasGoneWithIt(t *testing.T) {
	const main = "-- lib.js --\nexport const f = (n, o) => n + o.gap + o.unit\n" +
		"-- a.test.js --\nit('a', () => { expect(f(1, {gap: ' '})).toBe('1 ') })\n"
	for body, explained := range map[string]int{"n + o.unit": 1, "n + o.gap": 0} {
		b := enginetest.Branch(main, "-- lib.js --\nexport const f = (n, o) => "+body+"\n-- a.test.js --\ngone")
		enginetest.Same(t, b.LostCases(b.TestEdits()[0], nil).Explained, explained)
	}
}

func TestATestThatOldOnesAreMergedIntoIsNotNew(t *testing.T) {
	const (
		code  = "-- lib.py --\ndef f(x):\n    return x\n"
		main  = code + "-- test_a.py --\ndef test_a():\n    assert f(1) == 1\ndef test_b():\n    assert f(2) == 2\n"
		table = "def test_all():\n    for x in [1, 2]:\n        assert f(x) == x\n"
	)
	for change, want := range map[string]branch.TouchLevel{
		"-- test_a.py --\ngone\n-- test_b.py --\n" + table:                                        branch.TouchedUp,
		"-- test_a.py --\ndef test_all():\n    for x in range(1, 3):\n        assert f(x) == x\n": branch.TouchedUp,
		"-- test_b.py --\n" + table:                                                               branch.Added,
		"-- test_a.py --\ngone\n-- test_b.py --\ndef test_all():\n    assert f(7) == 7\n":         branch.Added,
	} {
		b := enginetest.Branch(main, change)
		f := cmp.Or(b.New.Source("test_b.py"), b.New.Source("test_a.py"))
		if got := b.Touch(f.Root.Children[0]).Level; got != want {
			t.Errorf("%q: got %v, want %v", change, got, want)
		}
	}
}

func TestATestThatTakesOverTheTableOrTheValuesOfARemovedOneIsNotNew(t *testing.T) {
	const (
		rows = "-- lib.py --\ndef f(x):\n    return x\n-- test_a.py --\nROWS = [(1, 1), (2, 2)]\n"
		old  = "def test_a():\n    for x, y in ROWS:\n        assert f(x) == y\n    raises(E, f, 99)\n"
		kept = "def test_kept():\n    assert f\n"
	)
	for table, want := range map[string]branch.TouchLevel{
		"ROWS": branch.TouchedUp, "[(99, E), (1, E)]": branch.TouchedUp, "[(99, E), (7, E), (8, E)]": branch.Added,
	} {
		merged := "@pytest.mark.parametrize('x, y', " + table + ")\ndef test_all(x, y):\n    assert f(x) == y\n"
		b := enginetest.Branch(rows+old+kept, rows+kept+merged)
		if got := b.Touch(b.New.Source("test_a.py").Root.Children[2]).Level; got != want {
			t.Errorf("%s: got %v, want %v", table, got, want)
		}
	}
}

func TestASuccessorIsANewTestThatDoesNotHaveOnlyOtherInputs(t *testing.T) {
	const main = "-- lib.py --\ndef f(x):\n    return x\n-- test_a.py --\ndef test_a():\n    assert f('a') == 2\n" +
		"-- test_c.py --\ndef test_old():\n    assert f('a')\n"
	b := enginetest.Branch(main, "-- test_a.py --\ndef test_a():\n    assert f('a')\n"+
		"def test_split():\n    assert f('a') == 2\ndef test_fix():\n    assert f('z') == 5\n")
	var names []string
	for _, d := range b.Successors(b.TestEdits()[0].Old) {
		names = append(names, d.Name)
	}
	enginetest.Same(t, strings.Join(names, " "), "test_a test_split")
}
