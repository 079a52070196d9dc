package change_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/change"
)

// In the new version, a line that counts as written ends in " +".
func TestOnlyWrittenLinesCount(t *testing.T) {
	const (
		check = "\tif err != nil {\n\t\treturn err\n\t}\n"
		block = "\tone(a)\n\ttwo(b)\n\tthree(c)\n"
		long  = "func long() {\n\tw()\n\tx()\n\ty()\n\tz()\n}\n"
	)
	for name, versions := range map[string][2]string{
		"an edit":                         {"a := 1\nb := 2\n", "a := 1\nb := 3 +\n"},
		"spacing":                         {"x{\n\ta: 1,\n}\n", "x{\n\ta:      1,\n\tlonger: 2, +\n}\n"},
		"spacing in a string":             {"f(\"a b\")\n", "f(\"a  b\") +\n"},
		"line ends":                       {"a()\nb()\n", "a()\r\nb()\r\n"},
		"wrapped in a condition":          {"\ta()\n\tb()\n", "\tif ok { +\n\t\ta()\n\t\tb()\n\t} +\n"},
		"a short function moves":          {"func f() { g() }\n" + long, long + "func f() { g() }\n"},
		"a block becomes a function":      {"func f() {\n" + block + "}\n" + long, "func f() {\n\tg() +\n}\n" + long + "func g() { +\n" + block + "} +\n"},
		"a copy is new":                   {block + long, block + long + strings.ReplaceAll(block, "\n", " +\n")},
		"a common check is written anew":  {check + long, long + strings.ReplaceAll(check, "\n", " +\n")},
		"a comment is taken off":          {"package p\n/*\n" + long + "*/\n", "package p\n" + strings.ReplaceAll(long, "\n", " +\n")},
		"a file joins the build":          {"//go:build ignore\n\nvar a = 1\n", "var a = 1 +\n"},
		"one statement changes places":    {"\tunlock()\n" + block, block + "\tunlock() +\n"},
		"a line leaves a block in Python": {"if ok:\n  a()\n  b()\n", "if ok:\n  a()\nb() +\n"},
	} {
		dir, files := t.TempDir(), []string{"old.go", "new.go"}
		if strings.HasSuffix(name, "Python") {
			files = []string{"old.py", "new.py"}
		}
		var want []int
		for i, line := range strings.Split(versions[1], "\n") {
			if strings.HasSuffix(line, " +") {
				want = append(want, i+1)
			}
		}
		for i, file := range files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(strings.ReplaceAll(versions[i], " +\n", "\n")), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.Command("git", "diff", "--no-index", "--histogram", "--unified=1000", files[0], files[1])
		git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		diff, _ := git.Output() // it exits with 1 for a difference
		written, err := change.Parse(diff)
		if got := slices.Sorted(maps.Keys(written[files[1]])); err != nil || len(diff) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got lines %v, want %v (%v)\n%s", name, got, want, err, diff)
		}
	}
}
