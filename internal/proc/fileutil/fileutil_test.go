package fileutil

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		dir, path string
		want      bool
	}{
		{"/a", "/a", true}, {"/a", "/a/b/c", true}, {"/a/", "/a/..b", true}, {"/", "/a", true}, {".", "a", true},
		{"/a", "/ab", false}, {"/a/b", "/a", false}, {"/a", "/a/../b", false}, {"/a", "a", false}, {"", "a", false},
	} {
		if got := Within(c.dir, c.path); got != c.want {
			t.Errorf("Within(%q, %q) = %v", c.dir, c.path, got)
		}
	}
}

func TestACopyKeepsContentModeAndModificationTime(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "from"), filepath.Join(t.TempDir(), "to")
	old := time.Unix(1e9, 0)
	if err := errors.Join(os.WriteFile(from, []byte("x"), 0o750), os.Chtimes(from, old, old), Copy(from, to)); err != nil {
		t.Fatal(err)
	}
	original, _ := os.Stat(from)
	copied, _ := os.Stat(to)
	text, _ := os.ReadFile(to)
	if string(text) != "x" || copied.Mode() != original.Mode() || !copied.ModTime().Equal(old) {
		t.Errorf("got %q, %v, %v", text, copied.Mode(), copied.ModTime())
	}
	if changed := ChangeTime(copied); !changed.IsZero() && !changed.After(old) {
		t.Errorf("the copy's change time is %v", changed)
	}
}
