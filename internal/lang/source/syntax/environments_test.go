package syntax

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestACondaPrefixInTheProjectIsAnEnvironment(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, ".venv", "conda-meta"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := Environments(root, root); !slices.Equal(got, []string{filepath.Join(root, ".venv")}) {
		t.Errorf("got %v", got)
	}
}
