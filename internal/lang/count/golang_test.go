package count

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestWhatBinariesTellCountsOnlyIfNoPackageWentRoundThem(t *testing.T) {
	const (
		quiet   = "ok  \tm/a\t0.01s\n"
		verbose = "--- PASS: TestA (0.00s)\n" + quiet
		two     = "binaries 1\npassed 2\nskipped 1\n"
	)
	for _, c := range []struct{ output, told, want string }{
		{quiet, two, "ok 2 0 1"},
		{"", two, "ok 2 0 1"},
		{quiet + quiet, two + two, "ok 4 0 2"},
		{"FAIL\tm/b [build failed]\n" + quiet, two, "failing 2 0 1"},
		{quiet + quiet, two, "uncounted"},
		{quiet, two + "around\n", "uncounted"},
		{"", "binaries 1\naround\n", "uncounted"},
		{verbose + quiet, "", "uncounted"},
		{verbose, two + "around\n", "uncounted"},
		{verbose + verbose, two, "ok 2 0 0"},
	} {
		var counter Counter
		fmt.Fprint(&counter, c.output)
		if counter.told(c.told); describe(counter.Result(0)) != c.want {
			t.Errorf("%q with %q: got %s", c.output, c.told, describe(counter.Result(0)))
		}
	}
}

func TestWithoutAShimACommandJustRuns(t *testing.T) {
	var none *Shim
	if err := none.Around(nil, []string{"A=1"}, func(env []string) error { return errors.New(env[0]) }); err == nil || err.Error() != "A=1" {
		t.Errorf("got %v", err)
	}
}

func TestEachRunThroughAShimIsCountedAfresh(t *testing.T) {
	s := &Shim{t.TempDir()}
	appends := func([]string) error {
		old, err := os.ReadFile(s.counts())
		return errors.Join(err, os.WriteFile(s.counts(), append(old, "binaries 1\npassed 1\n"...), 0o600))
	}
	clears := func([]string) error { return os.Remove(s.counts()) }
	for i, c := range []struct {
		run  func([]string) error
		want string
	}{{appends, "ok 1 0 0"}, {appends, "ok 1 0 0"}, {clears, "unknown"}} {
		var counter Counter
		if err := s.Around(&counter, nil, c.run); err != nil || describe(counter.Result(0)) != c.want {
			t.Errorf("run %d: got %s and %v", i, describe(counter.Result(0)), err)
		}
	}
	err := s.Around(&Counter{}, []string{"PATH=other"}, func(env []string) error { return errors.New(strings.Join(env, " ")) })
	if want := "PATH=" + filepath.Join(s.dir, "bin") + string(filepath.ListSeparator) + "other"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTheShimSeesThatAnOkPackageSkippedItsTests(t *testing.T) {
	module := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module m\n", "a_test.go": "package m\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Skip() }\n"} {
		if err := os.WriteFile(filepath.Join(module, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	k, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	s, err := NewShim(t.Context(), k, os.Environ(), module, filepath.Join(t.TempDir(), "shim"))
	if err != nil {
		t.Fatal(err)
	}
	var c Counter
	err = s.Around(&c, os.Environ(), func(env []string) error {
		output, err := k.Output(t.Context(), proc.Spec{Path: "sh", Args: []string{"-c", "go test -vet=off"}, Dir: module, Env: env})
		fmt.Fprint(&c, string(output))
		return err
	})
	if r := c.Result(0); err != nil || !slices.Equal(r.Empty, []string{goTest}) || describe(r) != "empty 0 0 1" {
		t.Errorf("got %s and %v", describe(r), err)
	}
}

func TestThereIsNoShimWithoutAToolchainOrAPlaceForIt(t *testing.T) {
	k, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	dir := t.TempDir()
	for _, c := range []struct {
		env    []string
		module string
	}{{proc.SetEnv(os.Environ(), "GOTOOLCHAIN=no-such"), dir}, {os.Environ(), filepath.Join(dir, "absent")}} {
		if s, err := NewShim(t.Context(), k, c.env, c.module, filepath.Join(dir, "shim")); s != nil || err != nil {
			t.Errorf("in %s: got %v and %v", c.module, s, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v was made for no shim", left)
	}
	if s, err := NewShim(t.Context(), k, os.Environ(), dir, filepath.Join(os.DevNull, "shim")); s != nil || err == nil {
		t.Errorf("below a file: got %v and %v", s, err)
	}
}

func TestCountsThatCannotBeKeptAreAnError(t *testing.T) {
	ran := false
	if err := (&Shim{os.DevNull}).Around(&Counter{}, nil, func([]string) error { ran = true; return nil }); err == nil || ran {
		t.Errorf("unwritable: got %v, and it ran: %v", err, ran)
	}
	s := &Shim{t.TempDir()}
	if err := s.Around(&Counter{}, nil, func([]string) error { _ = os.Remove(s.counts()); return os.Mkdir(s.counts(), 0o700) }); err == nil {
		t.Error("unreadable counts gave no error")
	}
}
