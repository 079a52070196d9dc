package lang_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// writtenIn returns the numbers of a file's written lines, after a change to a repository.
func writtenIn(t *testing.T, file, before, after string) []int {
	ctx := t.Context()
	w, err := workspace.Open(ctx, enginetest.Repo(t, before, after))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	c, err := w.Compare(ctx, w.Keeper, &workspace.Snapshot{}, t.TempDir(), "main")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(maps.Keys(lang.WrittenLines(layout.New(w.Root, nil, config.Config{}), c.Changes)[file]))
}

// In the new version, a line that counts as written ends in " +".
func TestOnlyWrittenLinesCount(t *testing.T) {
	const (
		check = "\tif err != nil {\n\t\treturn err\n\t}\n"
		block = "\tone(a)\n\ttwo(b)\n\tthree(c)\n"
		long  = "func long() {\n\tw()\n\tx()\n\ty()\n\tz()\n}\n"
	)
	written := func(lines string) string { return strings.ReplaceAll(lines, "\n", " +\n") }
	for name, versions := range map[string][2]string{
		"an edit":                {"a := 1\nb := 2\n", "a := 1\nb := 3 +\n"},
		"spacing":                {"x{\n\ta: 1,\n}\n", "x{\n\ta:      1,\n\tlonger: 2, +\n}\n"},
		"spacing in a string":    {"f(\"a b\")\n", "f(\"a  b\") +\n"},
		"line ends":              {"a()\nb()\n", "a()\r\nb()\r\n"},
		"wrapped in a condition": {"\ta()\n\tb()\n", "\tif ok { +\n\t\ta()\n\t\tb()\n\t} +\n"},
		"a short function moves": {"func f() { g() }\n" + long, long + "func f() { g() }\n"},
		"a block becomes a function": {
			"func f() {\n" + block + "}\n" + long,
			"func f() {\n\tg() +\n}\n" + long + "func g() { +\n" + block + "} +\n",
		},
		"a copy is new":                   {block + long, block + long + written(block)},
		"a common check is written anew":  {check + long, long + written(check)},
		"a comment is taken off":          {"package p\n/*\n" + long + "*/\n", "package p\n" + written(long)},
		"a file joins the build":          {"//go:build ignore\n\nvar a = 1\n", "var a = 1 +\n"},
		"one statement changes places":    {"\tunlock()\n" + block, block + "\tunlock() +\n"},
		"a line leaves a block in Python": {"if ok:\n  a()\n  b()\n", "if ok:\n  a()\nb() +\n"},
	} {
		file := "a.go"
		if strings.HasSuffix(name, "Python") {
			file = "a.py"
		}
		var want []int
		for i, line := range strings.Split(versions[1], "\n") {
			if strings.HasSuffix(line, " +") {
				want = append(want, i+1)
			}
		}
		head := "-- " + file + " --\n"
		got := writtenIn(t, file, head+versions[0], head+strings.ReplaceAll(versions[1], " +\n", "\n"))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got lines %v, want %v", name, got, want)
		}
	}
}

func TestAMovedFileIsNewOnlyIfItWasNoCodeOfTheProduct(t *testing.T) {
	const text = " --\npackage p\nfunc f() {}\n"
	for old, want := range map[string][]int{"b.go": nil, "a_test.go": {1, 2}, "a.txt": {1, 2}} {
		if got := writtenIn(t, "a.go", "-- "+old+text, "-- "+old+" --\ngone\n-- a.go"+text); !slices.Equal(got, want) {
			t.Errorf("from %s: got lines %v, want %v", old, got, want)
		}
	}
}

// The lines that count as written end in " +", in the new version of each file.
func TestOldCodeInANewShapeIsNotWritten(t *testing.T) {
	const before = `
-- a.go --
package p

func Sum(items []int, limit int) int {
	total := 0
	for _, it := range items {
		total += clamp(it, limit)
	}
	return total
}

func clamp(n, most int) int { return min(n, most) }

func Diff(a, b int) int { return a - b }

func Over(n, limit int) bool {
	return n > limit
}

func Call() int { return Sum(nil, 3+4) }
-- a.py --
from typing import Optional

class Box:
    def size(self, n):
        self.why: Optional[str] = n or "none"
        return f"{n} items" if n > 1 else 'one'

    def other(self):
        return send(to=self, count=1 + 2)

def wrap(x):
    a(x)
    b(x)

def leave(x):
    if x > 1:
        c(x)
        d(x)

def enter(x):
    if x:
        e(x)
    f(x)

def keyword(a):
    return g(a=a)

def draw(x):
    if x:
        one(x)
        two(x)
        three(x)

VAT = 20

def gross(n):
    tax = n * VAT
    return n + tax
-- c.py --
VAT = 7
-- a.ts --
export const twice = x => x * 2;
export function pick(list, n) {
  const found = list.filter(x => x > n);
  return found.length > 0 && found[0] !== 'a';
}
export function box(a) {
  return { a };
}
export function half(n) {
  return n / 2;
}
`
	const after = `
-- a.go --
package p

func Total(values []int, limit int) int {
	sum := 1 +
	for _, v := range values {
		sum += Limit(v, limit)
	}
	return sum
}

func Diff(y, x int) int { return x - y } +

func Over(n int) bool { +
	return n > Max +
}

func Call() int {
	return Total(
		nil,
		3+4,
	)
}
-- b.go --
package p +

func Limit(value, top int) int {
	return min(value, top)
}

func Copy(a, b int) int { return a + b } +
-- a.py --
class Box:
    def other(self):
        return send(
            to=self,
            count=1 + 2,
        )

    def size(self, count: int) -> str:
        self.why: str | None = count or "none"
        return (
            f"{count} items"
            if count > 1
            else "one"
        )

def wrap(x):
    with lock: +
        a(x)
        b(x)

def leave(x):
    if x > 2: +
        c(x)
    d(x) +

def enter(x):
    if x:
        e(x)
        f(x) +

def keyword(b):
    return g(b=b) +

def draw(x):
    if x:
        helper(x) +

VAT = 20
-- c.py --
VAT = 7

def gross(n):
    tax = n * VAT +
    return n + tax
-- b.py --
def helper(x): +
    one(x)
    two(x)
    three(x)
-- a.ts --
export const twice = (x: number): number => x * 2
export function pick<T>(list: T[], n: number) {
  const hits = list.filter((item) => item > n) as T[]
  return (
    hits.length > 0 &&
    hits[0]! !== "a"
  )
}
export function box(b) {
  return { b }; +
}
-- b.ts --
export function halve(value) {
  return value / 2;
}
`
	w, err := workspace.Open(t.Context(), enginetest.Repo(t, before, strings.ReplaceAll(after, " +\n", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	c, err := w.Compare(t.Context(), w.Keeper, &workspace.Snapshot{}, t.TempDir(), "main")
	if err != nil {
		t.Fatal(err)
	}
	written := lang.WrittenLines(layout.New(w.Root, nil, config.Config{}), c.Changes)
	for file, text := range enginetest.Files(after) {
		for i, line := range strings.Split(string(text), "\n") {
			if want := strings.HasSuffix(line, " +"); written[file][i+1] != want {
				t.Errorf("%s:%d: written is %t: %s", file, i+1, !want, line)
			}
		}
	}
}
