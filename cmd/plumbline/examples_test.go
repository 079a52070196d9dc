package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func fromRoot(t *testing.T, file string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", file))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachExampleIsGreenAndCaught(t *testing.T) {
	endToEnd(t)
	changes, _ := filepath.Glob(fromRoot(t, "examples/*/change.diff"))
	if len(changes) == 0 {
		t.Fatal("there are no examples")
	}
	for _, change := range changes {
		name := filepath.Base(filepath.Dir(change))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			row := regexp.MustCompile("\n\\| `" + name + "` \\|.*\\| `(.*)` \\|\n").FindStringSubmatch(textOf(t,
				fromRoot(t, "examples/README.md")))
			if row == nil {
				t.Fatal("examples/README.md does not list it")
			}
			cmd := exec.Command(fromRoot(t, "examples/try"), name)
			cmd.Env = append(os.Environ(), "PLUMBLINE=plumbline", "GIT_CONFIG_GLOBAL="+os.DevNull)
			out, err := cmd.CombinedOutput()
			if err != nil || !strings.Contains(string(out), row[1]) {
				t.Fatalf("%v; want %q in:\n%s", err, row[1], out)
			}
			if name != "boundary" {
				return
			}
			readme := textOf(t, fromRoot(t, "README.md"))
			shown := regexp.MustCompile(`    \$ plumbline check\n(    .*\n)+`).FindString(readme)
			shown = regexp.QuoteMeta(regexp.MustCompile(`(?m)^    `).ReplaceAllString(shown, ""))
			if !strings.Contains(shown, "suggest --write") ||
				!regexp.MustCompile(strings.ReplaceAll(shown, "\n\\.\\.\\.\n", "\n(.*\n)+")+"$").Match(out) {
				t.Errorf("the README does not show this:\n%s", out)
			}
		})
	}
}
