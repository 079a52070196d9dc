package golang

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/testcount"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func countsOf(r testcount.Result) string { return fmt.Sprint(r.Counted) }

func TestARunThatIsNotCountedDoesNotGetTheShim(t *testing.T) {
	start := func(env []string) error { return errors.New(strings.Join(env, " ")) }
	if err := (&shim{os.DevNull}).wrap(lang.ShellRun{Env: []string{"A=1"}}, start); fmt.Sprint(err) != "A=1" {
		t.Errorf("got %v", err)
	}
}

func TestEachRunThroughAShimIsCountedAfresh(t *testing.T) {
	s := &shim{t.TempDir()}
	appends := func([]string) error {
		old, err := os.ReadFile(s.counts())
		return errors.Join(err, os.WriteFile(s.counts(), append(old, "binaries 1\npassed 1\n"...), 0o600))
	}
	clears := func([]string) error { return os.Remove(s.counts()) }
	for i, c := range []struct {
		run  func([]string) error
		want string
	}{{appends, "&{1 0 0}"}, {appends, "&{1 0 0}"}, {clears, "<nil>"}} {
		var counter testcount.Counter
		if err := s.wrap(lang.ShellRun{Counter: &counter}, c.run); err != nil || countsOf(counter.Result(0)) != c.want {
			t.Errorf("run %d: got %s and %v", i, countsOf(counter.Result(0)), err)
		}
	}
	err := s.wrap(lang.ShellRun{Env: []string{"PATH=other"}, Counter: &testcount.Counter{}}, func(env []string) error {
		return errors.New(strings.Join(env, " "))
	})
	if want := "PATH=" + filepath.Join(s.dir, "bin") + string(filepath.ListSeparator) + "other"; err == nil ||
		err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTheShimSeesThatAnOkPackageSkippedItsTests(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test")
	}
	module := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module m\n", "a_test.go": "package m\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Skip() }\n",
	} {
		if err := os.WriteFile(filepath.Join(module, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	k, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	s, err := newShim(t.Context(), k, os.Environ(), module, filepath.Join(t.TempDir(), "shim"))
	if err != nil {
		t.Fatal(err)
	}
	var c testcount.Counter
	err = s.wrap(lang.ShellRun{Env: os.Environ(), Counter: &c}, func(env []string) error {
		output, err := k.Output(t.Context(),
			proc.Spec{Path: "sh", Args: []string{"-c", "go test -vet=off"}, Dir: module, Env: env})
		fmt.Fprint(&c, string(output))
		return err
	})
	if r := c.Result(0); err != nil || !slices.Equal(r.Empty, []string{"go test"}) || countsOf(r) != "&{0 0 1}" {
		t.Errorf("got %s and %v", countsOf(r), err)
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
		if s, err := newShim(t.Context(), k, c.env, c.module, filepath.Join(dir, "shim")); s != nil || err != nil {
			t.Errorf("in %s: got %v and %v", c.module, s, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v was made for no shim", left)
	}
	if s, err := newShim(t.Context(), k, os.Environ(), dir, filepath.Join(os.DevNull, "shim")); s != nil || err == nil {
		t.Errorf("below a file: got %v and %v", s, err)
	}
}

func TestCountsThatCannotBeKeptAreAnError(t *testing.T) {
	ran := false
	if err := (&shim{os.DevNull}).wrap(lang.ShellRun{Counter: &testcount.Counter{}},
		func([]string) error { ran = true; return nil }); err == nil || ran {
		t.Errorf("unwritable: got %v, and it ran: %v", err, ran)
	}
	s := &shim{t.TempDir()}
	if err := s.wrap(lang.ShellRun{Counter: &testcount.Counter{}}, func([]string) error {
		_ = os.Remove(s.counts())
		return os.Mkdir(s.counts(), 0o700)
	}); err == nil {
		t.Error("unreadable counts gave no error")
	}
}
