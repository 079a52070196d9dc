package source

import "testing"

func TestEmbeddedTestsArePutIntoAnOlderVersionOfTheirFile(t *testing.T) {
	const block = "if (import.meta.vitest) {\n  it('adds', () => expect(f()).toBe(2))\n}"
	for _, c := range []struct{ file, old, now, title, want string }{
		{
			"p/calc.py", "class C:\n    def f(self):\n        return 1\n",
			"class C:\n    def f(self):\n        '''>>> C().f()'''\n        return 2\n", "p.calc.C.f",
			"class C:\n    def f(self):\n        '''>>> C().f()'''\n        return 1\n",
		},
		{"p/__init__.py", "'''Old.'''\nx = 1\n", "'''>>> x'''\nx = 2\n", "p", "'''>>> x'''\nx = 1\n"},
		{
			"calc.py", "def f(): return 1\n", "def f():\n    '>>> f()'\n    return 2\n", "calc.f",
			"def f(): \n    '>>> f()'\n    return 1\n",
		},
		{
			"calc.ts", "if (import.meta.vitest) {\n}\nlet f = 1\n", "let f = 2\n" + block, "adds",
			"\n\nlet f = 1\n\n" + block + "\n",
		},
	} {
		now := Parse(c.file, []byte(c.now))
		if _, found := now.EmbeddedTest(c.title); !found {
			t.Errorf("%s has no test %s", c.file, c.title)
		}
		if got := string(Parse(c.file, []byte(c.old)).WithEmbeddedOf(now)); got != c.want {
			t.Errorf("%s: got %q", c.file, got)
		}
	}
}
