package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func loadText(t *testing.T, text string) (c Config, root string, err error) {
	root = t.TempDir()
	if err := os.WriteFile(filepath.Join(root, Name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err = Load(root)
	return c, root, err
}

func TestTheSandboxFillsInTheHomeFolderAndVariables(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	t.Setenv("PORT", "5433")
	t.Setenv("UNSET", "")
	c, root, err := loadText(t, `[sandbox]
write = ["~/models", "$UNSET/", "../data", "/a/~b"]
connect = ["localhost:${PORT}", "db:$UNSET", "[::1]:*", "~/run/s", "@bus"]`)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{
		"/home/u/models", filepath.Join(root, "..", "data"), "/a/~b",
	}; !slices.Equal(c.Sandbox.Write, want) {
		t.Errorf("write: got %q, want %q", c.Sandbox.Write, want)
	}
	if want := []string{"localhost:5433", "[::1]:*", "/home/u/run/s", "@bus"}; !slices.Equal(c.Sandbox.Connect, want) {
		t.Errorf("connect: got %q, want %q", c.Sandbox.Connect, want)
	}
}

func TestAMistakeInTheSandboxGetsItsLine(t *testing.T) {
	for _, line := range []string{
		`connect = ["localhost"]`, `connect = ["5432"]`, `connect = [":5432"]`, `connect = ["db:99999"]`,
		`connect = ["db:postgres"]`,
		`connect = ["postgres://db:5432"]`, `connect = ["run/s"]`, `connect = "db:5432"`, `write = [""]`,
		`write = ["/tmp/app-*"]`, `writes = []`,
	} {
		if _, _, err := loadText(t, "[sandbox]\n\n"+line); err == nil || !strings.HasPrefix(err.Error(), Name+":3: ") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
