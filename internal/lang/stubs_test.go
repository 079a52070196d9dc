package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// stubsFor starts the stubs for a change to one file.
func stubsFor(file, old, now string) *stub.Set {
	b := enginetest.Branch("-- "+file+" --\n"+old, "-- "+file+" --\n"+now)
	suite := &lang.Suite{Runner: lang.Of(file).Runners()[0].Name()}
	return suite.NewStubs(b.OldCodeRenamed(), b.New, b.Old)
}

// assertCode compares two texts of a file by their tokens.
func assertCode(t *testing.T, file string, got []byte, want string) {
	t.Helper()
	if source.Key(source.Scan(file, got)) != source.Key(source.Scan(file, []byte(want))) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func added(s *stub.Set) string {
	var names []string
	for _, d := range s.Added {
		names = append(names, d.Name)
	}
	return strings.Join(names, " ")
}

func TestInterpretedCodeGetsAStubOfAllThatIsNew(t *testing.T) {
	for _, c := range []struct{ file, old, now, want, added string }{
		{"a.py", "def f(a): return 1", "def f(a, b=2): return 2\ndef g(): return 3",
			"def f(a, b=None): return 1\ndef g(): pass", "f g"},
		{"a.py", "class C:\n  x = 1", "class C:\n  x = 2\n  def m(self): return 3",
			"class C:\n  x = 1\n  def m(*args, **kwargs): pass", "m"},
		{"a.js", "function f() { return 1 }", "export function f() { return 2 }\nexport const g = () => 3",
			"function f() { return 1 }\nexport { f };\nexport const g = function () {};", "g"},
		{"a.js", "class C { a() {} }", "class C { a() {} b() { return 1 } }", "class C { b() {}; a() {} }", "b"},
	} {
		stubs := stubsFor(c.file, c.old, c.now)
		assertCode(t, c.file, stubs.Render()[c.file], c.want)
		enginetest.Same(t, added(stubs), c.added)
		enginetest.Same(t, stubs.Repair([]runner.Failure{{Message: "any"}}), false)
	}
}

func TestGoGetsOnlyTheStubsThatTheCompilerAsksFor(t *testing.T) {
	const (
		old = "package m\ntype T struct{ A int }\nfunc Cut(s string) string { return s }\n"
		now = "package m\ntype T struct{ A, B int }\nfunc Cut(s string, n int) string { return s[:n] }\n" +
			"func New() *T { return nil }\n"
	)
	for message, c := range map[string]struct{ want, added string }{
		"undefined: New":  {old + "func New() (result0_ *T) { result0_ = new(T); return }", "New"},
		"unknown field B": {strings.Replace(old, "A int", "A int; B int", 1), ""},
		"too many arguments in call to Cut": {strings.Replace(old, "Cut", "CutBefore_", 1) +
			"func Cut(s string, n int) (result0_ string) { result0_ = CutBefore_(s); return }", ""},
	} {
		stubs := stubsFor("a.go", old, now)
		assertCode(t, "a.go", stubs.Render()["a.go"], old)
		enginetest.Same(t,
			stubs.Repair([]runner.Failure{{Message: message, Stack: []runner.Frame{{File: "a_test.go"}}}}), true)
		assertCode(t, "a.go", stubs.Render()["a.go"], c.want)
		enginetest.Same(t, added(stubs), c.added)
	}
}

func TestOldGoThatNoLongerCompilesIsReplaced(t *testing.T) {
	stubs := stubsFor("a.go", "package m\nfunc F() int { return gone }", "package m\nfunc F() int { return 1 }")
	faults := []runner.Failure{{Message: "undefined: gone", Stack: []runner.Frame{{File: "a.go", Line: 2}}}}
	stubs.Render()
	enginetest.Same(t, stubs.Repair(faults), true)
	assertCode(t, "a.go", stubs.Render()["a.go"], "package m\nfunc F() (result0_ int) { return }")
	enginetest.Same(t, fmt.Sprint(stubs.Replaced, stubs.Repair(faults)), "[F] false")
}

func TestInversionsChangeResultsFirst(t *testing.T) {
	for file, c := range map[string]struct {
		text string
		want []string // a part of each
	}{
		"a.go": {"package m\nconst N = 1\nfunc F(a int) (bool, error) { if a == N { G() }; return G() }",
			[]string{"{ return true, mutantError_{};", "(1 + 1)", "if !(a == N) {", "a != N"}},
		"a.py": {"S = 'a'\ndef f(a):\n  if a: return False",
			[]string{": return True", `'a' + "x"`, "not (a)", "if a: return True"}},
		"a.js": {"const f = a => a\nfunction g(a) { if (a) h() }", []string{"=> true", "if (!(a))"}},
	} {
		tree := enginetest.Layout("-- " + file + " --\n" + c.text)
		inversions := lang.Inversions(tree.Source(file).Root.Children)
		if len(inversions) != len(c.want) {
			t.Fatalf("%s has %s", file, inversions)
		}
		for i, inversion := range inversions {
			f := tree.With(inversion.Variant).Source(file)
			if f.Broken || !strings.Contains(string(f.Text), c.want[i]) {
				t.Errorf("want %s in\n%s", c.want[i], f.Text)
			}
		}
	}
}
