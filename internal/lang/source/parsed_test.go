package source

import (
	"slices"
	"strings"
	"testing"
)

// A hunk whose tokens are the same as before is not tried, and a test whose tokens are is not looked at.
func TestTokensDifferIfTheMeaningDoes(t *testing.T) {
	for _, c := range []struct {
		file, a, b string
		equal      bool
	}{
		{"a.py", "f('a', [b],)\nfrom c import (d,)", "f(\n\t\"a\",\n\t[b,]\n)  # b\n'doc'\nfrom c import (d)", true},
		{"a.py", `a = r'\''`, `a = r"'"`, false},
		{"a.py", "f'{a()}'", "f'{b()}'", false},
		{"a.py", "async def f(): await (a,)", "async def f(): await (a)", false},
		{"a.py", "'a'[0,]", "'a'[0]", false},
		{"a.py", "def (a,  b", "def (a, b", false},
		{"a.py", "def ('''\n''' ,", "def ('''\n''',", false},
		{"a.js", "a(); b([1,],);\n(c)()", "a()\nb([1])\n;(c)()", true},
		{"a.js", "function f() { return; }", "function f() {\n return\n}", true},
		{"a.js", "if (a) return\nb()", "if (a) return b()", false},
		{"a.js", "a;\n(b)", "a\n(b)", false},
		{"a.js", "a;(b)", "a(b)", false},
		{"a.js", "a\n++b", "a++\nb", false},
		{"a.js", "if (a);\nb()", "if (a)\nb()", false},
		{"a.js", "for (a;;) b()", "for (;a;) b()", false},
		{"a.js", "[a,,]", "[a,]", false},
		{"a.js", "[,]", "[]", false},
		{"a.js", "if (a) /b c/.test(d)", "if (a) /b  c/.test(d)", false},
		{"a.jsx", "<p>a, b</p>", "<p>a,b</p>", false},
		{"a.jsx", "<p>a // b\n</p>", "<p>a // c\n</p>", false},
		{"a.jsx", "<p>a <b/></p>", "<p>a\n<b/></p>", false},
		{"a.jsx", "<p>a b</p>", "<p>\n  a\n  b\n</p>", true},
		{"a.svelte", "<p>a, b</p>", "<p>a,b</p>", false},
	} {
		if got := Key(parse(c.file, c.a).Tokens) == Key(parse(c.file, c.b).Tokens); got != c.equal {
			t.Errorf("%s: the tokens of %q and %q are equal: %t", c.file, c.a, c.b, got)
		}
	}
}

func TestTokensKnowTheirBytesAndLines(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.py", "\ufeffé = '😀' # é\r\nif é:\r\n\tb('''é\r\né''', ü)", "é = '😀' if é : b ( '''é\r\né''' , ü )"},
		{"a.py", "# coding: latin-1\na = '\xe9'; b = 1\n\n\x0cc = f'{a}\xe9' + d", "a = '\xe9' ; b = 1 c = f'{a}\xe9' + d"},
		{"a.ts", "\ufeff#!/bin/node\r\n/* 😀 */ é(`\r\n${ü}`,\r\n\t1.5)", "é ( `\r\n${ü}` , 1.5 )"},
		{"a.vue", "<p>😀</p>\r\n<script>\r\n\té(`a`)\r\n</script> <p/>", "<p>😀</p> <script> é ( `a` ) </script> <p/>"},
	} {
		f := parse(c.file, c.text)
		var written []string
		for i, token := range f.Tokens {
			if token.Kind != Indent {
				written = append(written, f.Source(i, i+1))
			}
		}
		if got := strings.Join(written, " "); got != c.want || f.Broken {
			t.Errorf("%q: got %q, %v", c.text, got, f.Err)
		} else if last := f.Tokens[len(f.Tokens)-1]; last.Line != 4 {
			t.Errorf("%q: the last token is on line %d", c.text, last.Line)
		}
		checkFile(t, f)
	}
}

func TestAFileThatCannotBeParsedIsOneHook(t *testing.T) {
	check := func(file, text string) {
		t.Helper()
		f := parse(file, text)
		if !f.Broken || f.Err == nil || outline(f.Root) != "H:" || f.Root.Children[0].Span != f.Root.Span {
			t.Errorf("%q: broken %t, %v, with the outline %s", text, f.Broken, f.Err, outline(f.Root))
		}
		if Same(f, parse(file, text+"\n")) {
			t.Errorf("%q is the same as another text", text)
		}
		checkFile(t, f)
	}
	check("a.py", "def test_a(): pass\nprint 'a'")
	check("a.py", "a = '\xff'")
	check("a.py", "a = 1\x00")
	check("a.ts", "it('a', f)\nlet = = 1")
	check("a.js", "a = '\xff'")
	check("a.js", strings.Repeat("[", 50_000))

	t.Setenv("PATH", "")
	t.Setenv("VIRTUAL_ENV", "")
	check("a.py", "def test_a(): pass")
	check("a.js", "it('a', f)")
}

// The ids of mutants are made from these, and users have them in their acceptances.
func TestTheRoughTokensOfAFragmentStayTheSame(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.py", "if a >> 1.5:\n  f(R'\\'', (b,),)  # c", "\n0|if|a|>|>|1|.|5|:|\n1|f|(|`r '|,|(|b|,|)|)"},
		{"a.ts", "case /'/.test(`${a + '}'}`): b?.c;", "case|//'/|.|test|(|`${a + '}'}|)|:|b|?.|c"},
	} {
		var texts []string
		for _, token := range Scan(c.file, []byte(c.text)) {
			texts = append(texts, token.Text)
		}
		if !slices.Equal(texts, strings.Split(c.want, "|")) {
			t.Errorf("%q: got %q", c.text, texts)
		}
	}
}
