package receipt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAReceiptComesAfterOneFromTheFuture(t *testing.T) {
	home := t.TempDir()
	e := put(t, must(Open(home)), Passed)
	later := Receipt{Version: Version, Check: "unit", Key: strings.Repeat("a", 64), Outcome: Passed,
		Order: time.Now().Add(time.Hour).UnixNano()}
	if err := os.WriteFile(filepath.Join(e.Dir, later.name(later.encode())), later.encode(), 0o600); err != nil {
		t.Fatal(err)
	}
	put(t, must(Open(home)), Failed)
	if all := must(Open(home)).Of("unit"); len(all) != 3 || all[2].Outcome != Failed {
		t.Errorf("got %v", all)
	}
}

func TestAReceiptCountsOnceHoweverOftenItIsExported(t *testing.T) {
	home, out := t.TempDir(), t.TempDir()
	s := must(Open(home))
	e := put(t, s, Passed)
	for _, job := range []string{"a", "b/c"} {
		if err := s.Export(filepath.Join(out, job), []Entry{e}); err != nil {
			t.Fatal(err)
		}
	}
	for _, home := range []string{home, t.TempDir()} {
		if all := must(Open(home, out)).Of("unit"); len(all) != 1 {
			t.Errorf("got %v", all)
		}
	}
}

func TestAStoreListsEachChecksReceiptsOldestFirst(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	first, second, third := plant(t, other, 1), plant(t, filepath.Join(home, "receipts"), 2),
		plant(t, filepath.Join(other, "job"), 10)
	s := must(Open(home, other))
	var names []string
	for _, e := range s.Of("unit") {
		if _, ok := s.Read(e); !ok {
			t.Errorf("%s cannot be read", e.Name)
		}
		names = append(names, e.Name)
	}
	if !slices.Equal(names, []string{first, second, third}) || len(s.Of("other")) > 0 || len(s.Damaged) > 0 {
		t.Errorf("got %q, with damage %v", names, s.Damaged)
	}
}

func TestOnlyAFileThatClaimsToBeAReceiptIsDamaged(t *testing.T) {
	dir := t.TempDir()
	name := plant(t, t.TempDir(), 1)
	for _, file := range []string{"copy.receipt.json", "._" + name, name + ".tmp", "README.md"} {
		write(t, filepath.Join(dir, file), "")
	}
	s := must(Open(t.TempDir(), dir))
	if len(s.Damaged) != 1 || s.Damaged[filepath.Join(dir, "copy.receipt.json")] == nil || len(s.Of("unit")) > 0 {
		t.Errorf("got %v, with damage %v", s.Of("unit"), s.Damaged)
	}
}

func TestAFolderThatCannotBeListedIsAnError(t *testing.T) {
	home := t.TempDir()
	if _, err := Open(home, filepath.Join(home, "gone")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder of exports gave %v", err)
	}
	write(t, filepath.Join(home, "receipts"), "")
	if _, err := Open(home); err == nil {
		t.Error("a file was taken for an empty store")
	}
}

func TestAReceiptIsReadAsItWasPut(t *testing.T) {
	home, r := t.TempDir(), sample(Attested)
	r.Note, r.Version = "it starts", 0
	before := time.Now().UnixNano()
	if err := must(Open(home)).Put(r); err != nil {
		t.Fatal(err)
	}
	s := must(Open(home))
	got, ok := s.Read(s.Of("unit")[0])
	if !ok || got.Note != r.Note || got.Outcome != Attested || got.Version != 1 || got.Order < before {
		t.Errorf("got %+v, with damage %v", got, s.Damaged)
	}
	if left := must(os.ReadDir(filepath.Join(home, "drafts"))); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestAReceiptThatCannotBeReadIsListedAsDamaged(t *testing.T) {
	for name, c := range map[string]struct {
		harm func(path string) error
		want string
	}{
		"gone":      {os.Remove, "open "},
		"cut short": {func(path string) error { return os.Truncate(path, 20) }, "it is cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, plant(t, dir, 1))
			s := must(Open(t.TempDir(), dir))
			if err := c.harm(path); err != nil {
				t.Fatal(err)
			}
			if _, ok := s.Read(s.Of("unit")[0]); ok || s.Damaged[path] == nil ||
				!strings.HasPrefix(s.Damaged[path].Error(), c.want) {
				t.Errorf("read: %v, with damage %v", ok, s.Damaged)
			}
		})
	}
}

func TestAnExportHasTheSameBytesEvenIfDamaged(t *testing.T) {
	dir, out := t.TempDir(), filepath.Join(t.TempDir(), "new", "folder")
	whole, damaged := plant(t, dir, 1), plant(t, dir, 2)
	write(t, filepath.Join(dir, damaged), "{")
	s := must(Open(t.TempDir(), dir))
	if err := s.Export(out, s.Of("unit")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{whole, damaged} {
		if got, want := read(filepath.Join(out, name)), read(filepath.Join(dir, name)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnExportFailsIfAnyReceiptCannotBeWritten(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	write(t, filepath.Join(out, plant(t, dir, 1), "in the way"), "")
	plant(t, dir, 2)
	s := must(Open(t.TempDir(), dir))
	if err := s.Export(out, s.Of("unit")); err == nil {
		t.Error("no error")
	}
}

func TestAReceiptComesRightAfterTheLatestWhenTheClockHasGoneBack(t *testing.T) {
	for name, earlier := range map[string]int{"of one": 1, "of several": 3} {
		t.Run(name, func(t *testing.T) {
			dir, order := t.TempDir(), time.Now().Add(time.Hour).UnixNano()
			for range earlier {
				order += 10
				plant(t, dir, order)
			}
			if got := put(t, must(Open(t.TempDir(), dir)), Failed).Order; got != order+1 {
				t.Errorf("got %d after %d", got, order)
			}
		})
	}
}

func TestOnlyLogsAreKeptFromOtherUsers(t *testing.T) {
	home, usual := t.TempDir(), filepath.Join(t.TempDir(), "folder", "file")
	write(t, usual, "")
	s := must(Open(home))
	e, log := put(t, s, Passed), must(s.KeepLog(nil))
	if err := s.Export(filepath.Join(home, "out"), []Entry{e}); err != nil {
		t.Fatal(err)
	}
	mode := func(path string) fs.FileMode { return must(os.Stat(path)).Mode().Perm() }
	folder := mode(filepath.Dir(usual))
	for path, want := range map[string]fs.FileMode{
		"receipts": folder, "drafts": folder, "logs": folder, "out": folder,
		"receipts/" + e.Name: 0o644, "out/" + e.Name: mode(usual), "logs/" + log: 0o600,
	} {
		if got := mode(filepath.Join(home, path)); got != want {
			t.Errorf("%s has mode %v, want %v", path, got, want)
		}
	}
}

func TestAnExportKeepsAWholeCopyOfADamagedReceipt(t *testing.T) {
	s, dir := must(Open(t.TempDir())), t.TempDir()
	if err := s.Put(Receipt{Check: "unit", Key: strings.Repeat("a", 64), Outcome: Passed}); err != nil {
		t.Fatal(err)
	}
	e := s.Of("unit")[0]
	whole := read(filepath.Join(e.Dir, e.Name))
	write(t, filepath.Join(dir, e.Name), whole)
	write(t, filepath.Join(e.Dir, e.Name), "garbled")
	if err := s.Export(dir, []Entry{e}); err != nil || read(filepath.Join(dir, e.Name)) != whole {
		t.Errorf("got %q, %v", read(filepath.Join(dir, e.Name)), err)
	}
}

func TestAReceiptThatCannotBeReadIsNotExportedEmpty(t *testing.T) {
	s, out := must(Open(t.TempDir())), t.TempDir()
	e := put(t, s, Passed)
	if err := os.Remove(filepath.Join(e.Dir, e.Name)); err != nil {
		t.Fatal(err)
	}
	if err := s.Export(out, []Entry{e}); err == nil || len(must(os.ReadDir(out))) > 0 {
		t.Errorf("it was exported, with the error %v", err)
	}
}
