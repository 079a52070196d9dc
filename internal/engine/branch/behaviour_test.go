package branch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

// inFunction returns the change of a function's body.
func inFunction(file, old, now string) *branch.Branch {
	text := func(body string) string {
		if file == "a.py" {
			return "-- a.py --\ndef f(x):\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n    end()\n"
		}
		return goFile + "func f(x T) {\n" + body + "\nend()\n}\n"
	}
	return enginetest.Branch(text(old), text(now))
}

func TestOnlySomeEditsShowByTheirTextThatTheCodeDoesSomethingElse(t *testing.T) {
	for _, c := range []struct {
		file, old, now string
		alters         bool
	}{
		{"a.go", "g(x > 1)", "g(x >= 1)", true},
		{"a.go", "g(1)", "g(2)", true},
		{"a.go", "g(x)", "g(trim(x))", true},
		{"a.go", "g(a && b)", "g(a)", true},
		{"a.go", "s.ToLower(x)", "s.ToUpper(x)", true},
		{"a.go", "", "mu.Lock()", true},
		{"a.go", "", "x.done = ok", true},
		{"a.go", "g(T{A: a})", "g(T{A: a, B: b})", true},
		{"a.go", "g(T{a, b})", "g(T{A: a, B: b})", false},
		{"a.go", "g(len(x) > 0)", "g(len(x) != 0)", false},
		{"a.go", "g(len(x) < 1)", "g(len(x) == 0)", false},
		{"a.go", "g(x == false)", "g(!x)", false},
		{"a.go", "g(0644)", "g(0o644)", false},
		{"a.go", `g("bad input")`, `g("the input is bad")`, false},
		{"a.go", "", `log.Printf("%d", g(1))`, false},
		{"a.go", "if never { g() }", "", false},
		{"a.go", `s.Replace(x, a, b, -1)`, `s.ReplaceAll(x, a, b)`, false},
		{"a.py", "raise ValueError(x)", "raise TypeError(x)", true},
		{"a.py", "g(x)", "g(bytes(x))", false},
		{"a.py", "", "x = bytearray(x)", false},
		{"a.py", `g("\\d")`, `g(r"\d")`, false},
	} {
		if b := inFunction(c.file, c.old, c.now); b.AltersBehaviour(b.Hunks[0]) != c.alters {
			t.Errorf("%+v", c)
		}
	}
	b := enginetest.Branch(goFile+"func f(x int) bool { return x > 1 }\n",
		goFile+"-- b.go --\npackage m\nfunc g(n int) bool { return n > 1 }\n-- c.go --\npackage m\nfunc h() { g(2) }\n")
	enginetest.Same(t, fmt.Sprint(b.AltersBehaviour(b.Hunks[1]), b.AltersBehaviour(b.Hunks[2])), "false true")
	b = enginetest.Branch("-- a.rb --\na\n", "-- a.rb --\na\nlock()\n")
	enginetest.Same(t, b.AltersBehaviour(b.Hunks[0]), true)
}

func TestAChangeOfTypesAloneIsKnown(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"def f(self):\n  self.a: A = 1", "def f(self):\n  self.a: B | None = 1", "inert"},
		{"def f():\n  a = 1", "def f():\n  a: int = 1", "inert"},
		{"def f():\n  a: A = 1", "def f():\n  a: B = 2", ""},
		{"class C:\n  a: bytes", "class C:\n  a: bytearray", "types"},
		{"class C:\n  a: A", "class C:\n  a: B = 1", ""},
		{"class C(M[a]): pass", "class C(M[b]): pass", "types"},
		{"T = TypeVar('T', a)", "T = TypeVar('T', a, b)", "types"},
		{"import typing\nx = f(y)", "import typing\nx = typing.cast(A, f(y))", "types"},
		{"T = Optional[a]", "T = Optional[b]", "types"},
		{"rule = Optional(a)", "rule = Optional(b)", ""},
		{"import ctypes\nx = f(y)", "import ctypes\nx = ctypes.cast(A, f(y))", ""},
	} {
		h, got := enginetest.Branch("-- a.py --\n"+c.old, "-- a.py --\n"+c.now).Hunks[0], ""
		if h.Inert {
			got = "inert"
		} else if h.OnlyTypes() {
			got = "types"
		}
		if got != c.want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestAHunkIsShownWithoutItsRealignedLinesAndKeepsItsKey(t *testing.T) {
	const old, now = "g(T{\nA: a,\nB: b,\n})", "g(T{\nA:    a,\nB:    b,\nLong: c,\n})"
	b := inFunction("a.go", old, now)
	before, after := b.Hunks[0].Lines()
	enginetest.Same(t, fmt.Sprint(b.Hunks[0].Line, before, after), "6 [] [Long: c,]")

	lower := inFunction("a.go", "\n\n"+old, "\n\n"+now)
	other := inFunction("a.go", old, strings.Replace(now, "c,", "d,", 1))
	enginetest.Same(t, lower.Key(lower.Hunks[0]), b.Key(b.Hunks[0]))
	enginetest.Same(t, other.Key(other.Hunks[0]) == b.Key(b.Hunks[0]), false)
}

func TestANewVersionNumberIsKnown(t *testing.T) {
	for code, want := range map[string]bool{
		`const Version = "1.%d"`: true, `func Version() string { return "v1.2.%d-rc" }`: true,
		`const Host = "10.0.0.%d"`: false, `const minVersion = "1.%d"`: false, `func Version() int { return n + %d }`: false,
	} {
		b := enginetest.Branch(goFile+fmt.Sprintf(code, 1), goFile+fmt.Sprintf(code, 2))
		if b.Hunks[0].OnlyVersion() != want {
			t.Errorf("%s: want %t", code, want)
		}
	}
}
