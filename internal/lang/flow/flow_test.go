package flow_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// alone is a language in which every import is of another package.
type alone struct{ exports bool }

func (alone) Resolve(_, _ string) (string, string)      { return "", "" }
func (alone) Submodule(_, _, _ string) (string, string) { return "", "" }
func (l alone) HasExports() bool                        { return l.exports }

// asked solves one file, and returns the values of what it gives to ask().
func asked(t *testing.T, file, text string) (*flow.Program, []flow.Value) {
	t.Helper()
	f, err := flow.Parse(&syntax.Project{}, file, file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	p := flow.Solve([]*flow.File{f}, alone{file == "a.ts"})
	call := flow.Find(f.Nodes(flow.Call), func(n *flow.Node) bool { return n.Called() == "ask" })
	return p, p.Values(call.Items[0])
}

func TestWhatAnExpressionStandsFor(t *testing.T) {
	enginetest.Needs(t, "node")
	const python = "class A:\n  def m(self): ...\nclass B(A):\n  def m(self): ...\ndef f(): ...\ndef g(): ...\n"
	const script = "class A { m() {} }\nclass B extends A { m() {} }\nfunction f() {}\nfunction g() {}\n"
	for _, c := range []struct{ python, script, want string }{
		{"ask(A().m)", "ask(new A().m)", "A.m"},
		{"def h(a: 'list[A]'): ask(a[0].m)", "(a: A[]) => ask(a[0].m)", "A.m B.m"},
		{"def h(f): ask(f)\nh(f=g)", "function h({ f }) { ask(f) }\nh({ f: g })", "g"},
		{"def same(x): return x\nsame(g)\nask(same(f))", "const same = (x) => x\nsame(g)\nask(same(f))", "f"},
		{"class C:\n  f = g\n  def m(self): ask(f)", "class C { f = g; m() { ask(f) } }", "f"},
		{"[f for f in [g]]\nask(f)", "for (const f of [g]) {}\nask(f)", "f"},
		{"def h():\n  global f\n  f = g\nask(f)", "const h = () => { f = g }\nask(f)", "f g"},
		{"class C:\n  @property\n  def p(self): return f\nask(C().p)", "ask({ get p() { return f } }.p)", "f"},
		{"import os.path as p\nask(p.join)", "import p from 'node:os'\nask(p.path.join)", "os.path.join"},
		{"x = [f]\nx = x[0].x\nx = [x, g]\nask(x[0])", "let x = [f]\nx = x[0].x\nx = [x, g]\nask(x[0])", "f g x x"},
	} {
		for file, text := range map[string]string{"a.py": python + c.python, "a.ts": script + c.script} {
			var names []string
			_, values := asked(t, file, text)
			for _, v := range values {
				if names = append(names, v.Name); v.Node != nil {
					names[len(names)-1] = cmp.Or(v.Node.Qualified(), v.Node.Label())
				}
			}
			if slices.Sort(names); strings.Join(names, " ") != c.want {
				t.Errorf("%s: got %v, want %s", text, names, c.want)
			}
		}
	}
}

func TestAMemberIsMissingOnlyIfNothingCanGiveIt(t *testing.T) {
	for class, want := range map[string]bool{
		"class A:\n  def other(self): ...":                     true,
		"class Z(abc.ABC): ...\nclass A(Z): ...":               true,
		"class A:\n  def __init__(self): self.send = print":    false,
		"class A:\n  def __getattr__(self, name): ...":         false,
		"class A(outside.Base): ...":                           false,
		"@outside.wrap\nclass A: ...":                          false,
		"class A: ...\ndef equip(a): a.send = outside.start()": false,
	} {
		if p, values := asked(t, "a.py", class+"\nask(A())"); p.Lacks(values[0], "send") != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
}
