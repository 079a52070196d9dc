package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// lend makes a temporary file, and lets changed code overwrite it.
func (f *fixture) lend(name, text string) string {
	path := f.write(name, text)
	f.unchanged(Replace, path)
	f.allows(true, Replace, path)
	return path
}

func (f *fixture) remove(path string) {
	if err := os.RemoveAll(path); err != nil {
		f.Fatal(err)
	}
}

// rescued removes the repository's slots, as a later command may, and returns the file in the cache that
// still holds a text, or "".
func (f *fixture) rescued(text string) (found string) {
	slots := filepath.Dir(f.settings.Slot)
	f.remove(slots)
	err := filepath.WalkDir(filepath.Dir(slots), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); string(content) == text {
			found = path
		}
		return err
	})
	if err != nil {
		f.Fatal(err)
	}
	return found
}

func (f *fixture) holds(path, want string) {
	f.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		f.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestABackupThatCannotBePutBackIsKeptAndNamed(t *testing.T) {
	f := newFixture(t, Settings{})
	blocked, other := f.lend("notes", "precious"), f.lend("other", "fine")
	f.remove(blocked)
	f.write("notes/in-the-way", "x")
	err := f.box.PutBack()
	f.open()
	if backup := f.rescued("precious"); backup == "" || err == nil || !strings.Contains(err.Error(), backup) {
		t.Errorf("the backup is at %q, and the error is %v", backup, err)
	}
	f.holds(other, "fine")
}

func TestABackupOutlivesADamagedJournal(t *testing.T) {
	f := newFixture(t, Settings{})
	f.remove(f.lend("notes", "precious"))
	if err := os.WriteFile(f.box.common.Journal, []byte("damaged\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := f.box.PutBack()
	f.open()
	backup := f.rescued("precious")
	if backup == "" || err == nil || !strings.Contains(err.Error(), filepath.Dir(backup)) {
		t.Errorf("the backup is at %q, and the error is %v", backup, err)
	}
}

func TestTheNextCommandLosesNothingThatAKilledOneHadLent(t *testing.T) {
	f := newFixture(t, Settings{})
	deleted, edited := f.lend("deleted", "first"), f.lend("edited", "second")
	f.lend("untouched", "third")
	f.remove(deleted)
	f.write("edited", "perhaps the user's")
	f.box = nil // it is never closed
	f.open()
	f.holds(deleted, "first")
	f.holds(edited, "perhaps the user's")
	if f.rescued("second") == "" || f.rescued("third") != "" {
		t.Error("only the backup of the file that has changed must be kept")
	}
}
