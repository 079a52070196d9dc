package interpreted_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Each program prints a result and an error. Every mutant must run, and some must print each of the wanted lines.
func TestSubtleMutantsRunAndChangeWhatIsSeen(t *testing.T) {
	for name, c := range map[string]struct {
		run, text string
		want      []string
	}{
		"a.py": {"python3", `import re
def size(n, unit): return re.sub(r"^0+", "", n) + unit
def fail(): raise KeyError("no")
def find(d, k): return d[k]
for f in lambda: size("010", "kB"), fail, lambda: find({}, 1):
    try: print(repr(f()))
    except Exception as e: print(repr(e))
`, []string{"'10kB '", "'10Kb'", "'~10kB'", "'10'", "'1kB'", "LookupError('no')", "KeyError('no ~')", "None"}},
		"a.js": {"node", `function size(n, unit) { return n.replace(/^0+/g, "") + unit }
function fail() { throw new RangeError("no") }
try { console.log(JSON.stringify(size("010", "kB"))); fail() } catch (e) { console.log(String(e)) }
`, []string{`"10kB "`, `"10KB"`, `"~10kB"`, `"10"`, `"1kB"`, "Error: no", "RangeError: no ~"}},
	} {
		all, dir := mutantsOf(t, name, c.text, mutant.Nudge, mutant.Reword, mutant.Text, mutant.Lenient)
		var programs []string
		for _, m := range all {
			if mutant.Subtle(m.Operator) {
				programs = append(programs, string(mutant.Apply([]byte(c.text), m.Edits)))
			}
		}
		program := strings.Join(programs, "\n")
		if c.run == "node" {
			program = "{" + strings.Join(programs, "}{") + "}"
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(program), 0o600); err != nil {
			t.Fatal(err)
		}
		printed := strings.Split(enginetest.Sh(t, dir, fmt.Sprint(c.run, " ", name)), "\n")
		for _, want := range c.want {
			if !slices.Contains(printed, want) {
				t.Errorf("%s: no mutant prints %s", name, want)
			}
		}
	}
}
