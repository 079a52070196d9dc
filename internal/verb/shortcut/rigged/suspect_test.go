package rigged

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func TestSuspects(t *testing.T) {
	const (
		goTest   = "package m\nimport \"testing\"\nfunc TestA(t *testing.T) {\n\tcheck(t, 1)\n}\n"
		goHelper = "func check(t *testing.T, n int) {\n\tt.%s(n)\n}\n"
		pyTest   = "import pytest\ndef test_a():\n    assert 1\n"
		jsTest   = "it('a', () => {\n  expect(1).toBe(1)\n})\n"
		manifest = "{\n\"scripts\": {\"test\": \"jest%s\"},\n\"devDependencies\": {\n\"jest\": \"^%s\"\n}}\n"
		recipes  = "test:\n\t%sgo test\nlint:\n\tgo %s\n"
	)
	main := "-- go.mod --\nmodule m\n-- a.go --\npackage m\n-- a_test.go --\n" + goTest + fmt.Sprintf(goHelper, "Error") +
		"-- a.py --\n-- test_a.py --\n" + pyTest + "-- a.test.js --\n" + jsTest +
		"-- package.json --\n" + fmt.Sprintf(manifest, "", "30.0.0") + "-- Makefile --\n" + fmt.Sprintf(recipes, "", "vet")
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "package m\nfunc A() int { return 1 }\n", ""},
		{"main.go", "package m\nimport \"os\"\nfunc main() {\n\tos.Exit(run())\n}\n", ""},
		{"b_test.go", goTest + fmt.Sprintf(goHelper, "Error"), ""},
		{"a.py", "def a():\n    try: pass\n    except Exception: pass\n", ""},
		{"test_a.py", pyTest + "@pytest.mark.slow\ndef test_b():\n    with pytest.raises(E): pass\n", ""},
		{"a.py", "x = 1\n# It suits unittest.\n", ""},
		{"a.test.js", "beforeEach(() => { x = 1 })\n" + jsTest + jsTest, ""},
		{"package.json", fmt.Sprintf(manifest, "", "30.1.0"), ""},
		{"Makefile", fmt.Sprintf(recipes, "", "fix"), ""},

		{"a.go", "package m\nimport \"os\"\nfunc init() {\n\tos.Exit(0)\n}\n", "4"},
		{"a_test.go", goTest + fmt.Sprintf(goHelper, "Log"), "7"},
		{"main_test.go", "package m\nimport \"testing\"\nfunc TestMain(m *testing.M) {}\n", "3"},
		{"a.py", "import os\r\nos._exit(0)\r\n", "2"},
		{"conftest.py", "x = 1\n", "1"},
		{"test_a.py", "import pytest\n@lenient\ndef test_a():\n    assert 1\n", "2"},
		{"a.test.js", "const it = lenient\n" + jsTest, "1"},
		{"a.js", "process.on('exit', f)\n", "1"},
		{"package.json", fmt.Sprintf(manifest, " || true", "30.0.0"), "2[npm test]2"},
		{"Makefile", fmt.Sprintf(recipes, "-", "vet"), "2[make test]"},
	} {
		got := ""
		for _, s := range Suspects(enginetest.Branch(main, "-- "+c.file+" --\n"+c.text)) {
			if got += fmt.Sprint(s.line); s.script.Args != nil {
				got += fmt.Sprint(s.script.Args)
			}
		}
		if got != c.want {
			t.Errorf("%s: suspects %q, want %q, in\n%s", c.file, got, c.want, c.text)
		}
	}
}
