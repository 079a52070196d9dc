package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// parse reads text in which ´ stands for a backquote.
func parse(file, text string) *File { return Parse(file, []byte(strings.ReplaceAll(text, "´", "`"))) }

// outline writes each child as its role's initial and its name.
func outline(d *Decl) string {
	var parts []string
	for _, child := range d.Children {
		part := string("NIHTG"[child.Role]) + ":" + child.Name
		if child.Role == Import {
			part = "I:" + strings.Join(child.Modules, ",")
		} else if len(child.Children) > 0 {
			part += "{" + outline(child) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

var outlines = []struct{ file, text, want string }{
	{
		"a.go",
		"package a\nimport \"os\"\nvar (\n a = 1\n b = 2\n)\nconst (\n c = iota\n d\n)\n" +
			"func (s *S[T]) M() {}\nfunc init() {}\nfunc TestA(t *T) {}\nfunc Testify() {}",
		"I:os N:a N:b N:c N:S.M H:init T:TestA N:Testify",
	},
	{
		"a.py",
		"'''doc\ndef test_no(): pass'''\nimport a.b as c\nfrom .. import (d,\n e)\nX: int = 1\nprint(X)",
		"I:a.b I:..,..d,..e N:X H:",
	},
	{
		"a.py",
		"class TestA(B):\n  def setUp(self): pass\n  class TestB:\n    @a.b(1)\n    @c\n" +
			"    async def test_a(self):\n      def test_no(): pass\ndef test_b(): f'{a!r:>{w}} #'",
		"G:TestA{H:setUp G:TestB{T:test_a}} T:test_b",
	},
	{"a.py", "@pytest.fixture\ndef test_data(): pass\n@fixture(autouse=True)\ndef db(): pass", "N:test_data H:db"},
	{
		"a.py",
		"@pytest.mark.usefixtures('db')\ndef test_a(): pass\n@parametrize('fixture', ['fixture.json'])\n" +
			"def test_b(fixture): pass",
		"T:test_a T:test_b",
	},
	{
		"a.py",
		"A = 'a\\\n('\nB = 1 + \\\n2\ntry:\n  import c\nexcept E:\n  pass\ndef test_a(): pass",
		"N:A N:B H: T:test_a",
	},
	{"a.py", "a = 1; b = 2\nclass C: pass\nd.e([f for f in g])\nclass H:\n\t'é'\n\tdef test_é(self): 'é'",
		"N:a G:C H: G:H{T:test_é}"},
	{"a.js", "class A {\n b() {}\n catch() {}\n #c = 1\n}\n;[1].map(f)", "G:A{N:b N:catch N:c} H:["},
	{"a.jsx", "it('😀', () => <p>(´ // </p>)\nit('é', () => { if (a) /[(]'/.test(b) })", "T:😀 T:é"},
	{"a.vue", "<p>é</p>\n<script setup lang='ts'>\nimport a from 'a'\nconst b = <T>(c: T) => c\n</script>", "I:a N:b"},
	{
		"a.js",
		"import a, {b} from 'a'\nconst {c} = require('c')\nexports.d = () => 1\nfunction* e() {}\n" +
			"export * from 'f'",
		"I:a I:c N:d N:e I:f",
	},
	{
		"a.js",
		"describe.each([1])('g', (n) => {\n beforeEach(() => {})\n it.each´\n a\n ${1}´('a', () => {})\n" +
			" it.skip('b', () => {})\n test.concurrent('c', async () => {}, 50)\n it.todo('d')\n})",
		"G:g{H:beforeEach T:a T:b T:c T:d}",
	},
	{
		"a.js",
		"describe('g', {retry: 1}, function () { it('a', {timeout: 1}, () => {}); it('b', f) }, 50)",
		"G:g{T:a T:b}",
	},
	{
		"a.js",
		"it('a', () => { /[/'(]/.test(a / b) })\nit('b', () => ´${f(´}´ + '{')} \\${ (´)\nit('c', () => ´´)",
		"T:a T:b T:c",
	},
	{
		"a.jsx",
		"it('a', () => { f(<p>don't</p>, 'x') })\nit('b', () => { f(<a>https://a.example</a>) })\n" +
			"it('c', () => { return'(' })",
		"T:a T:b T:c",
	},
	{"a.jsx", "const A = () => <B c={1} d='2'>{n} items</B>\nfunction f() {} function g() {}", "N:A N:f N:g"},
	{"a.js", "for (const c of cases) {\n it.each(c)('a', () => {})\n}\ncases.forEach(c => it('b', c.run))", "T:a T:b"},
	{
		"a.js",
		"beforeEach((context) => { context.db = open() })\nafterAll(() => suite.close())",
		"H:beforeEach H:afterAll",
	},
	{
		"a.js",
		"test.describe('g', () => {\n test.beforeEach(async () => {})\n test('a', () => {})\n})\n" +
			"await describe('h', () => { it('b', f) })",
		"G:g{H:test T:a} G:h{T:b}",
	},
	{"a.js", "export default {a: 1}\nimport.meta.hot.accept()", "H:{ H:import"},
	{
		"a.ts",
		"export async function f<T extends {a: 1}>(a: T): Promise<{b: T}> {}\ntype A<T> =\n | B<T>\n | C\n" +
			"interface I {}\nit<Ctx>('a', (): void => {})",
		"N:f N:A N:I T:a",
	},
	{
		"a.ts",
		"@A()\n@b.C({})\nexport class D<T> extends E {\n @F()\n @G\n private h: Map<T, T>\n" +
			" get i() { return 1 }\n static async j<U>() {}\n}",
		"G:D{N:h N:i N:j}",
	},
}

func TestOutline(t *testing.T) {
	for _, c := range outlines {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := outline(parse(c.file, text).Root); got != c.want {
				t.Errorf("%q:\ngot  %s\nwant %s", text, got, c.want)
			}
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		file, a, b string
		want       bool
	}{
		{"a.go", "package a; func f() { g(1, `a`) }", "package a\n// f\nfunc f() {\n g(1,\n \"a\",\n )\n}\n", true},
		{"a.go", "package a", "//go:build linux\npackage a", false},
		{"a.go", "func Example() {\n// Output:\n// 1\n}", "func Example() {\n// Output:\n// 2\n}", false},
		{"a.go", "type T struct { A\nB }", "type T struct { A B }", false},
		{
			"a.py",
			"def f(a, b=1):\n  return 'a'",
			"def f(a: int, b: int = 1,) -> str:\n    '''Doc.'''\n    return \"a\"  # a", true,
		},
		{"a.py", "@route\ndef f(a: int): pass", "@route\ndef f(a: str): pass", false},
		{"a.py", "if a:\n  b\n  c", "if a:\n  b\nc", false},
		{"a.py", "a = (1,)", "a = (1)", false},
		{"a.py", "yield from (a,)", "yield from (a)", false},
		{"a.py", "a = f'{b}'", "a = '{b}'", false},
		{"a.py", "f'{a + b}' 'c'", "(f\"{a+b}c\")", true},
		{"a.py", "f'{a = }'", "f'{a=}'", false},
		{"a.py", "a = 1", "a = 1.0", false},
		{"a.py", "class A:\n  b: int", "class A:\n  b: str", false},
		{"a.py", "def f(:  # a", "def f(:  # b", false},
		{"a.js", "f(a b)", "f(a  b)", false},
		{"a.js", "´${a+b}´", "´${a + b}´", true},
		{"a.js", "a?.b", "a.b", false},
		{"a.js", "a = 1n", "a = '1'", false},
		{"a.js", "f(/a/)", "f(/a/g)", false},
		{"a.js", "// @flow\ntype T = 1\nf((a: T))", "f(a)", true},
		{"a.jsx", "f(<p>a b{/* c */}</p>)", "f(\n <p>\n a\n b\n </p>\n)", true},
		{"a.tsx", "import React from 'react'\nf(<p/>)", "f(<p/>)", false},
		{"a.ts", "function f(a) { a.b }", "import {T} from 't'\nfunction f(this: T, a?: T) { a!.b }", true},
		{"a.ts", "import {a} from 'a'\nexport {a}", "import {a} from 'b'\nexport {a}", false},
		{"a.ts", "class A { b() {} }", "abstract class A implements I { abstract c(); private b(); b() {} }", true},
		{"a.ts", "class A { constructor(b) {} }", "class A { constructor(private b) {} }", false},
		{"a.vue", "<p>a</p><script>a()</script>", "<p>b</p><script>a()</script>", false},
		{"a.vue", "<script lang=ts>let a</script>", "<script lang=ts>let a: T</script>", true},
		{"a.py", "def f(key=lambda a, b: a): pass", "def f(key=lambda a, b: b): pass", false},
		{"a.js", "f('a', [1,]);", "/* f */ f(\"a\", [1])", true},
		{"a.js", "function f() { return g() }", "function f() { return\ng() }", false},
		{"a.js", "import a from 'a'", "import a from 'b'", false},
		{"a.jsx", "f(<p>a, b</p>)", "f(<p>a,b</p>)", false},
		{"a.ts", "const f = (a) => a", "interface I {}\nconst f = <T>(a: T): T => a as T", true},
		{"a.ts", "enum E { A }", "enum E { B }", false},
		{"a.vue", "<p/><script>a() // a\n</script>", "<p/><script>a()\n</script>", true},
		{"a.js", "f({'a': 1, 2: 0x10})", "f({a: 1, '2': 16})", true},
		{"a.js", "f({a: 1})", "f({[a]: 1})", false},
		{"a.js", "class A { #a }", "class A { a }", false},
		{"a.jsx", "/** @jsx h */ f(<p/>)", "/** @jsx g */ f(<p/>)", false},
		{"a.jsx", "/** @jsx h */ f(<p/>)", "/**\n * Why.\n * @jsx  h\n */ f(<p/>)", true},
		{"a.js", "// @vitest-environment jsdom", "// @vitest-environment node", false},
		{"a.vue", "<script lang=ts>defineProps<{a: A}>()</script>", "<script lang=ts>defineProps<{a?: A}>()</script>", false},
		{
			"a.vue",
			"<script lang=ts>type A = string; interface P {a: A}; defineProps<P>()</script>",
			"<script lang=ts>type A = number; interface P {a: A}; defineProps<P>()</script>", false,
		},
		{
			"a.vue",
			"<script lang=ts>type A = 1; defineProps<{a: 'b'}>()</script>",
			"<script lang=ts>type A = 2; defineProps<{ a: \"b\"; }>()</script>", true,
		},
		{"a.ts", "class A { @b c: string }", "class A { @b c: number }", false},
		{"a.ts", "class A { @b c; d: string }", "class A { @b c; d: number }", true},
		{"a.ts", "class A { b(@c d: D) {} }", "class A { b(@c d: E) {} }", false},
		{"a.ts", "@b class A { constructor(private c: C) {} }", "@b class A { constructor(private c: D) {} }", false},
		{"a.ts", "import {C} from 'c'\nclass A { @b c: C }", "import type {C} from 'c'\nclass A { @b c: C }", false},
		{"a.sh", "a # b", "# c\na", true},
		{"a.sh", "[ $# = 1 ]", "[ $# = 2 ]", false},
		{"a.java", "a(); // b", "a( );", true},
		{"a.txt", "a # b", "a # c", false},
	} {
		if got := Same(parse(c.file, c.a), parse(c.file, c.b)); got != c.want {
			t.Errorf("%s: Same(%q, %q) = %t", c.file, c.a, c.b, got)
		}
	}
}

func TestLastDecl(t *testing.T) {
	guard := func(d *Decl) string { reason, line := d.Guard(); return fmt.Sprintf("%s@%d", reason, line) }
	rows := func(d *Decl) string {
		rows, _ := d.Table()
		return strings.ReplaceAll(strings.Join(rows, " "), "\x00", "")
	}
	signature := func(d *Decl) string { return fmt.Sprint(d.Parameters(), d.Returns()) }
	binds := func(d *Decl) string { return strings.Join(d.Binds, " ") }
	locals := func(d *Decl) string { return fmt.Sprint(d.Locals(), d.Checks()) }
	for _, c := range []struct {
		file, text string
		ask        func(*Decl) string
		want       string
	}{
		{"a.go", "package a\n// plumbline:guard: why\nfunc TestA() {}", guard, "why@2"},
		{"a.py", "def test_a():\r\n  '''plumbline:guard why'''\r\n  pass", guard, "why@2"},
		{"a.js", "/* plumbline:guard why */\ndescribe('g', () => {\n it('a', f)\n})", guard, "why@1"},
		{"a.js", "it('a', f) // plumbline:guard\n// plumbline:guarded\nit('b', f)", guard, "@0"},
		{"a.go", "package a\nfunc TestA() { for _, c := range []struct{ a int }{{1}, {2},} {} }", rows, "{1} {2}"},
		{"a.py", "@mark.parametrize('a,b', [(1, 2), (3, 4)])\ndef test_a(a, b): pass", rows, "(1,2) (3,4)"},
		{"a.js", "it.each([[1], [2]])('a', f)", rows, "[1] [2]"},
		{"a.js", "it('a', () => { let rows; want = [1, 2] })", rows, ""},
		{"a.go", "package a\nfunc f(a, b int, c ...T) error {}", signature, "[a b c] true"},
		{"a.py", "def f(a, *, b=(1, 2), **c):\n  return\n  a", signature, "[a b c] false"},
		{"a.ts", "function f(a: Map<K, Set<V>>, b = c < 1, ...d) { return }", signature, "[a b d] false"},
		{"a.js", "const f = (a) => a + 1", signature, "[a] true"},
		{"a.js", "import a, {b as c} from 'a'", binds, "a c"},
		{"a.js", "const {a: b, c = d, e: [f], ...g} = require('a')", binds, "b c f g"},
		{"a.ts", "let a: Map<K, V> = f(x, y), b = 2", binds, "a b"},
		{"a.py", "def test_a(db):\n  a, db = f()\n  assert a", locals, "[a] 1"},
		{"a.go", "package a\r\nvar a = `1\r\n2\r\n3`\r\n", (*Decl).Text, "var a = `1\r\n2\r\n3`"},
	} {
		all := slices.Collect(parse(c.file, c.text).Root.All())
		if got := c.ask(all[len(all)-1]); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestImports(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "package a\nimport (\n\"a\"\nb \"c/d\"\n)", "a c/d"},
		{"a.py", "pytest_plugins = ['a']\ndef f():\n  from .b import c", "a .b .b.c"},
		{"a.js", "import 'a'\nvi.mock('b')\nit('x', () => import('c').then(require('d')))", "a b c d"},
	} {
		if got := strings.Join(parse(c.file, c.text).Imports(), " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// checkFile calls every method, and checks what holds for any text.
func checkFile(t *testing.T, f *File) {
	t.Helper()
	f.Imports()
	f.Bound(f.Root.Span)
	for i, token := range f.Tokens {
		f.Mentions(i)
		on := f.On(token.Line, token.Line+1)
		if i < on.From || i >= on.To || f.Next(i) > len(f.Tokens) || token.End > len(f.Text) {
			t.Fatalf("%s: token %d is out of place: %+v", f.Path, i, token)
		}
	}
	for _, d := range append(slices.Collect(f.Root.All()), f.Root) {
		if p := d.Parent; p != nil && (d.From < p.From || d.From >= d.To || d.To > p.To) {
			t.Fatalf("%s: %q spans %v, and its parent %v", f.Path, d.Name, d.Span, p.Span)
		}
		if f.Lookup(d.Key()) != d {
			t.Fatalf("%s: %q is not found by its key", f.Path, d.Name)
		}
		if first, _ := d.Lines(); !d.Holds(f.Path, first) {
			t.Fatalf("%s: %q does not hold its first line", f.Path, d.Name)
		}
		f.Around(d.Line())
		f.Split(d.From, d.To)
		d.Tokens()
		d.Text()
		d.Short()
		d.Returns()
		d.Guard()
		d.Locals()
		d.Parameters()
		d.Table()
		d.Checks()
	}
	if !Same(f, Parse(f.Path, f.Text)) {
		t.Fatalf("%s differs from itself", f.Path)
	}
}

func FuzzParse(f *testing.F) {
	if testing.Short() {
		f.Skip("it parses each text as every language")
	}
	for _, c := range outlines {
		f.Add(parse(c.file, c.text).Text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range []string{"a.go", "a.py", "a.ts", "a.jsx", "a.java", "a.sh", "a.txt"} {
			file := Parse(name, text)
			checkFile(t, file)
			half := Parse(name, text[:len(text)/2])
			if checkFile(t, half); Same(file, half) != Same(half, file) {
				t.Errorf("%s: Same depends on the order", name)
			}
		}
	})
}
