package interpreted_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// mutantsOf runs a language's operators on one file, in a folder that it returns.
func mutantsOf(t *testing.T, name, text string, subtle ...string) (_ []mutant.Mutant, dir string) {
	program, finder, line := "node", "../js/find", "node find.cjs"
	if filepath.Ext(name) == ".py" {
		program, finder, line = "python3", "../python/find", "PYTHONPATH=. python3 -c pass"
	}
	enginetest.Needs(t, program)
	dir = t.TempDir()
	err := errors.Join(os.CopyFS(dir, os.DirFS(finder)), babel.Unpack(dir),
		os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600),
		interpreted.WriteJSON(filepath.Join(dir, "exchange"), map[string][]string{
			"files": {filepath.Join(dir, name)}, "operators": append([]string{}, subtle...),
		}))
	answer := enginetest.Sh(t, dir, "PLUMBLINE_FIND=exchange "+line+" && cat exchange")
	all, unread := interpreted.MutantsOf(name, text, answer)
	if err := errors.Join(err, unread); err != nil || len(all) == 0 {
		t.Fatal("no mutants: ", err)
	}
	return all, dir
}

var (
	mark  = regexp.MustCompile(`(?:#|//) (\w+): (.*)$`)
	kinds = map[string]string{
		"proven": "proven", "none": "", "likely": noise.Redundant, "timing": noise.Timing, "cache": noise.Caching,
		"marked": noise.Unreachable, "system": noise.Platform, "passed": noise.PassedUp, "plain": noise.PlainMatch,
		"harmless": noise.Harmless, "wording": noise.Wording, "ruled": noise.RuledOut, "unread": noise.Unread,
		"noise": noise.Timing, "guess": noise.Timing,
	}
)

// A comment says what is known of one mutant of its line, which it names by its operator or by its replacement.
func TestContextFollowsTheSource(t *testing.T) {
	for _, name := range []string{"marked.py", "marked.ts"} {
		text, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		all, _ := mutantsOf(t, name, string(text))
		for i, line := range strings.Split(string(text), "\n") {
			want := mark.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			at := slices.IndexFunc(all, func(m mutant.Mutant) bool {
				return m.Line == i+1 && (m.Replacement == want[2] || m.Operator == want[2])
			})
			if at < 0 {
				t.Errorf("%s:%d: no such mutant", name, i+1)
				continue
			}
			m := all[at]
			got := cmp.Or(m.Noise, m.Benign)
			if m.Equivalent != "" {
				got = "proven"
			}
			wrongLevel := want[1] == "noise" && m.Noise == "" || want[1] == "guess" && m.Noise != ""
			if got != kinds[want[1]] || wrongLevel || (want[1] == "proven" || want[1] == "likely") && m.Input != "" {
				t.Errorf("%s:%d: %s: got %+v", name, i+1, strings.TrimSpace(line), m.Context)
			}
		}
	}
}
