package layout

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
)

func TestTheRunnersWordOutweighsAName(t *testing.T) {
	root, files := t.TempDir(), []string{"checks.py", "fare.py", "test_live.py", "test_new.py"}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(root, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l := New(root, files, config.Config{})
	l.SetCollected(map[string]Collected{"checks.py": WholeFile, "fare.py": InSource, "test_live.py": LeftOut})
	for file, want := range map[string]Role{
		"checks.py": Test, "fare.py": Production, "test_live.py": Scaffolding, "test_new.py": Test,
	} {
		if got := l.RoleOf(file); got != want {
			t.Errorf("%s has role %d, want %d", file, got, want)
		}
	}
	if !l.With(Variant{"test_live.py": []byte("def test_a(): pass")}).IsTest("test_live.py") {
		t.Error("the earlier version of a file that has been emptied is not taken for a test")
	}
}
