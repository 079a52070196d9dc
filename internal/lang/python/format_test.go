package python_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// standIns are for the tools. One puts spaces around "=", and the other objects to each line with "wrong".
var standIns = map[string]string{
	"black": `shift; for f; do text=$(sed 's/=/ = /' "$f"); echo "$text" >"$f"; done`,
	"mypy":  `for f; do case $f in /*) grep -n wrong "$f" | sed "s/:.*/: error: no/; s/^/${f##*/}:/";; esac; done`,
}

func TestOnlyTheToolsThatAProjectSetsUpAreRun(t *testing.T) {
	bin := t.TempDir()
	for name, script := range standIns {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	const test = "def test_a():\n    pass\n"
	for _, c := range []struct{ settings, formatted, faults string }{
		{"[tool.black]\n[tool.mypy]\n", "x = 1\n", "test_a.py:3 "},
		{"[project]\n", "x=1\n", ""},
	} {
		archive := "-- pyproject.toml --\n" + c.settings + "-- test_a.py --\n" + test + "-- test_b.py --\n# wrong\n" + test
		withEngine(t, archive, func(e *engine.Engine) {
			writer := lang.Of("a.py").(lang.TestWriter)
			versions := []layout.Variant{{"test_a.py": []byte("y=2\n")}, {"test_a.py": []byte("x=1\n")}}
			if err := writer.Format(t.Context(), e.Env(), versions); err != nil {
				t.Fatal(err)
			}
			enginetest.Same(t, string(versions[1]["test_a.py"]), c.formatted)

			written := layout.Variant{"test_a.py": []byte(test + "wrong\n"), "test_b.py": []byte("# wrong\n" + test + "wrong\n")}
			faults, err := writer.Check(t.Context(), e.Env(), written)
			if err != nil {
				t.Fatal(err)
			}
			places := ""
			for _, f := range faults {
				places += fmt.Sprintf("%s:%d ", f.Stack[0].File, f.Stack[0].Line)
			}
			enginetest.Same(t, places, c.faults)
		})
	}
}
