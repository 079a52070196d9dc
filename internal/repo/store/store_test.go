package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAValueIsThereUntilItIsDeletedOrDamaged(t *testing.T) {
	s := Cache[int]{Dir: filepath.Join(t.TempDir(), "new")}
	for _, key := range []string{"kept", "deleted", "damaged"} {
		if err := s.Put(key, 7); err != nil {
			t.Fatal(err)
		}
	}
	s.Delete("deleted")
	if err := os.WriteFile(s.path("damaged"), []byte("7}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]int{"kept": 7, "deleted": 0, "damaged": 0, "unknown": 0} {
		if got, ok := s.Get(key); got != want || ok != (want != 0) {
			t.Errorf("%s: got %d and %v", key, got, ok)
		}
	}
}

func TestTrimKeepsWhatWasUsedLatelyAndFits(t *testing.T) {
	s := Cache[int]{Dir: t.TempDir()}
	ages := map[string]time.Duration{"new": 0, "large": time.Hour, "old": 2 * keptFor, "old, but read": 2 * keptFor}
	for key, age := range ages {
		err := s.Put(key, 1)
		if err == nil && key == "large" {
			err = os.Truncate(s.path(key), keptBytes)
		}
		if err == nil {
			err = os.Chtimes(s.path(key), time.Time{}, time.Now().Add(-age))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	s.Get("old, but read")
	s.Trim()
	for key, want := range map[string]bool{"new": true, "large": false, "old": false, "old, but read": true} {
		if _, err := os.Stat(s.path(key)); (err == nil) != want {
			t.Errorf("%s: got %v", key, err)
		}
	}
}
