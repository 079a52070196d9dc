package suggest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// toWrite returns a run that adds to the files a and b, and makes the file sub/c.
func toWrite(t *testing.T) (r *run, path func(string) string) {
	r = &run{
		report: &report.Report{Root: t.TempDir()},
		saved:  layout.Variant{"a": []byte("a\n"), "b": []byte("b\n"), "sub/c": nil},
		files:  layout.Variant{"a": []byte("a\nnew\n"), "b": []byte("b\nnew\n"), "sub/c": []byte("new\n")},
	}
	path = func(file string) string { return filepath.Join(r.report.Root, file) }
	for _, file := range []string{"a", "b"} {
		if err := os.WriteFile(path(file), r.saved[file], 0o750); err != nil {
			t.Fatal(err)
		}
	}
	return r, path
}

func TestWriteAddsTheTestsAndKeepsTheMode(t *testing.T) {
	r, path := toWrite(t)
	if err := r.write(); err != nil || !slices.Equal(r.report.Wrote, []string{"a", "b", "sub/c"}) {
		t.Fatalf("wrote %v: %v", r.report.Wrote, err)
	}
	for file, want := range r.files {
		if got, _ := os.ReadFile(path(file)); string(got) != string(want) {
			t.Errorf("%s holds %q", file, got)
		}
	}
	if info, _ := os.Stat(path("a")); info.Mode().Perm() != 0o750 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestWriteChangesNothingIfAnyFileIsNotAsItWas(t *testing.T) {
	for name, meanwhile := range map[string]func(path func(string) string) error{
		"edited":    func(path func(string) string) error { return os.WriteFile(path("b"), []byte("mine\n"), 0o600) },
		"removed":   func(path func(string) string) error { return os.Remove(path("b")) },
		"read-only": func(path func(string) string) error { return os.Chmod(path("b"), 0o400) },
		"made": func(path func(string) string) error {
			_ = os.Mkdir(path("sub"), 0o700) // the write reports that
			return os.WriteFile(path("sub/c"), nil, 0o600)
		},
		"a link": func(path func(string) string) error {
			_ = os.Rename(path("b"), path("real")) // the link reports that
			return os.Symlink("real", path("b"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, path := toWrite(t)
			if err := meanwhile(path); err != nil {
				t.Fatal(err)
			}
			err := r.write()
			if got, _ := os.ReadFile(path("a")); err == nil || string(got) != "a\n" || len(r.report.Wrote) > 0 {
				t.Errorf("a holds %q; wrote %v; %v", got, r.report.Wrote, err)
			}
		})
	}
}
