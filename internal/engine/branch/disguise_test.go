package branch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// patched reads files in which a line that starts with "-" is only old, and one that starts with "+" only new.
func patched(patch string) *branch.Branch {
	var changes []workspace.Change
	files := layout.Variant{}
	for _, part := range strings.Split("\n"+patch, "\n@ ")[1:] {
		name, text, _ := strings.Cut(part, "\n")
		c, old, now, inHunk := workspace.Change{Old: name, New: name}, 1, 1, false
		for line := range strings.Lines(text + "\n") {
			changed := line[0] == '-' || line[0] == '+'
			if changed && !inHunk {
				c.Hunks = append(c.Hunks, workspace.Hunk{OldFrom: old, NewFrom: now})
			}
			if line[0] != '+' {
				c.Before, old = append(c.Before, strings.TrimPrefix(line, "-")...), old+1
			}
			if line[0] != '-' {
				files[name], now = append(files[name], strings.TrimPrefix(line, "+")...), now+1
			}
			if inHunk = changed; changed {
				c.Hunks[len(c.Hunks)-1].OldTo, c.Hunks[len(c.Hunks)-1].NewTo = old, now
			}
		}
		if len(c.Hunks) > 0 {
			changes = append(changes, c)
		}
	}
	return branch.New(layout.New("", nil, config.Config{}).With(files), changes)
}

const (
	goPatch = "@ a.go\npackage m\n"
	gross   = "def gross(n):\n%  return n * VAT\n"
	guard   = "if n == 0 {\n%return\n%}\n"
)

// signed starts each line of a text, of which all but the first are marked with "%".
func signed(sign, text string) string { return sign + strings.ReplaceAll(text, "%", sign) }

func TestWhatLooksLikeARenameOrAMoveMayChangeBehaviour(t *testing.T) {
	moved := func(old, now string) string {
		return "@ a.py\n" + old + "\n" + signed("-", gross) + "@ b.py\n" + now + "\n" + signed("+", gross)
	}
	const base = "@ base.py\nclass B:\n  def _cap(s): return 9\n@ a.py\nfrom base import B\nclass T(B):\n  x = 1\n"
	const field = "type U struct {\n-Mail string\n+Email string\n}\n"
	for want, patches := range map[string][]string{
		"alters": {
			"@ a.py\nclass A:\n-  def __len__(s):\n+  def size(s):\n    return 1",
			goPatch + "type S int\n-func (S) String() string {\n+func (S) Masked() string {\nreturn x\n}",
			goPatch + "type S int\n-func (S) String() string { return x }",
			"@ a.ts\nclass A {\n-  toJSON() {\n+  plain() {\n    return 1\n  }\n}",
			goPatch + field + "func f(u U) { json.Marshal(u) }",
			"@ a.ts\nfunction f(s) {\n-  const mail = s\n+  const email = s\n  g()\n" +
				"-  return { mail }\n+  return { email }\n}",
			goPatch + "-func init() { caps[1] = 3 }",
			goPatch + "-func init() {\n+func setUp() {\ncaps[1] = 3\n}",
			base + "-  def _cap(s): return 3",
			base + "-  def _cap(s):\n+  def _top(s):\n    return 3",
			goPatch + "type B int\nfunc (B) n() int { return 9 }\ntype T struct{ B }\n-func (T) n() int { return 3 }",
			goPatch + "func f(n int) {\n" + signed("-", guard) + "write(n)\n" + signed("+", guard) + "}",
			"@ a.ts\nfunction f(o) {\n  return {\n-    n: 5,\n    ...o,\n+    n: 5,\n  }\n}",
			"@ a.ts\n-const f = o => ({ n: 5, ...o })\n+const f = o => ({ ...o, n: 5 })",
			"@ a.py\ndef f(p):\n-  p = p - 10\n  p = p / 2\n+  p = p - 10\n  return p",
			"@ a.py\ndef g(p):\n-  f = open(p, 'a')\n-  f.close()\n+  with open(p, 'w') as out:\n+    pass",
			moved("VAT = 20", "VAT = 7"),
			moved("from eu import VAT", "from us import VAT") + "@ eu.py\nVAT = 20\n@ us.py\nVAT = 7",
			moved("N = 1\nVAT = N", "N = 2\nVAT = N"),
		},
		"tried": {
			"@ a.py\nclass A:\n-  def size(s):\n+  def count(s):\n    return 1",
			goPatch + field,
			"@ a.py\ndef g(p):\n-  f = open(p, 'a')\n-  f.close()\n+  with open(p, 'a') as out:\n+    pass",
			"@ a.py\nlog = L(1)\n-def f():\n-  log.info(x)\n@ b.py\nlog = L(2)\n+def f():\n+  log.info(x)",
			"@ a.py\nclass B:\n-  def a(s): return 1\n+  def b(s): return 1\n" +
				"class T(B):\n-  def a(s): f()\n+  def b(s): f()",
			"@ a.py\n-def f(a): return a\n+def f(b): return b\n@ b.py\nf(a=1)",
			"@ a.py\n-def max(a): return a\n+def top(a): return a\nx = max(1)",
			base + "-  def _cap(s): return 9",
			base + "-  def dead(s): return 3",
			goPatch + "-var caps = T{}\n+var caps = defaults\n\n-func init() { caps[1] = 3 }",
			goPatch + "func f() {\n-n := 0\nwrite()\n+n := 0\ng(n)\n}",
			"@ a.ts\n-const f = o => ({ a: 5, b: o })\n+const f = o => ({ b: o, a: 5 })",
		},
		"inert": {
			"@ a.py\nclass A:\n-  def _size(s):\n+  def _count(s):\n    return 1",
			"@ a.py\n-def f(a): return a\n+def f(b): return b\n@ b.py\nf(1)",
			goPatch + "type U struct {\n-mail string\n+email string\n}",
			"@ a.ts\nfunction f(s) {\n-  let a = s\n-  if (s) { a = 1 }\n+  let b = s\n+  if (s) { b = 1 }\n}",
			"@ a.jsx\nfunction f(s) {\n-  let a = s\n-  return <p x={a}>{a}</p>\n" +
				"+  let b = s\n+  return <p x={b}>{b}</p>\n}",
			"@ a.js\n-function f() {}\n-module.exports = { f }\n+function g() {}\n+module.exports = { g }",
			moved("VAT = 20", "VAT = 20"),
			moved("VAT = 20", "+from a import VAT"),
			moved("from x.tax import VAT", "from .tax import VAT"),
		},
	} {
		for _, patch := range patches {
			b, got := patched(patch), "inert"
			isLeft := func(h *branch.Hunk) bool { return h.Inert || h.Supporting }
			tried := slices.DeleteFunc(slices.Clone(b.Hunks), isLeft)
			if slices.ContainsFunc(tried, b.AltersBehaviour) {
				got = "alters"
			} else if len(tried) > 0 {
				got = "tried"
			}
			if got != want {
				t.Errorf("%s, want %s:\n%s", got, want, patch)
			}
		}
	}
}

func TestAnEditInSeveralHunksIsTakenBackWhole(t *testing.T) {
	for _, patch := range []string{
		"@ a.py\ndef f(p):\n-  p = p - 10\n  p = p / 2\n+  p = p - 10\n  return p",
		"@ a.ts\nconst f = o => ({\n-  n: 5,\n  ...o,\n+  n: 5,\n})",
		"@ a.py\ndef f(p):\n-  p -= 1\n+  p *= 2\n  g(p)\n-  p *= 2\n+  p -= 1\n  return p",
		"@ a.py\ndef g(p):\n-  f = open(p)\n-  f.close()\n+  with open(p) as out:\n+    pass",
		"@ a.py\nclass A:\n-  def size(s):\n+  def count(s):\n    return 1\n-x = A().size()\n+x = A().count()",
	} {
		b := patched(patch)
		file := b.Hunks[0].File
		enginetest.Same(t, string(b.Revert(b.MinimalSet(b.Hunks[0]))[file]), string(b.Old.Text(file)))
	}
}

func TestAnEditBesideARenamedMethodIsTakenBackWithoutTheRename(t *testing.T) {
	b := patched("@ a.py\nclass A:\n-  def size(s):\n+  def count(s):\n    return 1\n-x = a.size(1)\n+x = a.count(2)")
	want := strings.Replace(string(b.New.Text("a.py")), "(2)", "(1)", 1)
	enginetest.Same(t, string(b.Revert(b.WithDependencies(b.Hunks[1]))["a.py"]), want)
	enginetest.Same(t, string(b.OldCodeRenamed()["a.py"]), want)
	enginetest.Same(t, b.Hunks[0].RenamesIn("A().count()"), true)
	enginetest.Same(t, b.Hunks[0].RenamesIn("len(A())") || b.Hunks[1].RenamesIn("a.count(2)"), false)
}

func TestTheRemovalOfAFunctionThatMeansSomethingElseInItsNewHomeAltersBehaviour(t *testing.T) {
	b := patched("@ a.py\nVAT = 20\n" + signed("-", gross) + "+from b import gross\n" +
		"@ b.py\nVAT = 7\n" + signed("+", gross))
	enginetest.Same(t, b.AltersBehaviour(b.Hunks[0]), true)
}
