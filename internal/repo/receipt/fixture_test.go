package receipt

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(outcome Outcome) Receipt {
	return Receipt{
		Version: Version, Check: "unit", Key: strings.Repeat("a", 64), Tree: strings.Repeat("b", 40), Outcome: outcome,
	}
}

func put(t *testing.T, s *Store, outcome Outcome) Entry {
	t.Helper()
	if err := s.Put(sample(outcome)); err != nil {
		t.Fatal(err)
	}
	return s.Of("unit")[len(s.Of("unit"))-1]
}

// plant writes a pass into a folder, as another machine might have, and returns its name.
func plant(t *testing.T, dir string, order int64) string {
	t.Helper()
	r := sample(Passed)
	r.Order = order
	name := r.name(r.encode())
	write(t, filepath.Join(dir, name), string(r.encode()))
	return name
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }
