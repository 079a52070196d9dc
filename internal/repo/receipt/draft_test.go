package receipt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestADraftTakesRoomUntilItIsDropped(t *testing.T) {
	home, r := t.TempDir(), sample(Passed)
	r.Definition.Run = strings.Repeat("long ", 10_000)
	d := must(must(Open(home)).Begin(r))
	drafts := must(os.ReadDir(filepath.Join(home, "drafts")))
	if len(drafts) != 1 || must(drafts[0].Info()).Size() < int64(len(r.encode())+16<<10) {
		t.Errorf("got %v", drafts)
	}
	d.Drop()
	if left := must(os.ReadDir(filepath.Join(home, "drafts"))); len(left) > 0 || len(must(Open(home)).Of("unit")) > 0 {
		t.Errorf("%v is left", left)
	}
	if err := d.file.Close(); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("its file was still open: %v", err)
	}
}

func TestNothingIsPutWhereThereIsNoRoom(t *testing.T) {
	for _, folder := range []string{"receipts", "drafts"} {
		home := t.TempDir()
		s := must(Open(home))
		write(t, filepath.Join(home, folder), "")
		if _, err := s.Begin(sample(Passed)); err == nil {
			t.Errorf("a draft began with a file in place of %s", folder)
		}
		if err := s.Put(sample(Passed)); err == nil || len(s.Of("unit")) > 0 {
			t.Errorf("a receipt was put with a file in place of %s", folder)
		}
	}
}

func TestADraftThatWasLeftGoesAfterAWeek(t *testing.T) {
	const week = 7 * 24 * time.Hour
	home := t.TempDir()
	ages := map[string]time.Duration{"old": week + time.Hour, "young": week - time.Hour}
	for name, age := range ages {
		path := filepath.Join(home, "drafts", name)
		write(t, path, "")
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	put(t, must(Open(home)), Passed)
	if left := must(os.ReadDir(filepath.Join(home, "drafts"))); len(left) != 1 || left[0].Name() != "young" {
		t.Errorf("%v is left", left)
	}
}

func TestOnlyARedIsKeptWhenItsTextCannotBeWritten(t *testing.T) {
	for outcome, kept := range map[Outcome]int{Passed: 0, Failed: 1} {
		home := t.TempDir()
		s := must(Open(home))
		d := must(s.Begin(sample(outcome)))
		d.file.Close()
		if err := d.Finish(sample(outcome)); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("%s: got %v", outcome, err)
		}
		if got, left := must(Open(home)).Of("unit"), must(os.ReadDir(filepath.Join(home, "drafts"))); len(got) != kept ||
			len(s.Of("unit")) != kept || len(left) > 0 {
			t.Errorf("%s: got %v, and the drafts %v", outcome, got, left)
		}
	}
}

func TestAReceiptWhoseFolderHasGoneIsNotStored(t *testing.T) {
	home := t.TempDir()
	s := must(Open(home))
	d := must(s.Begin(sample(Passed)))
	if err := os.Remove(filepath.Join(home, "receipts")); err != nil {
		t.Fatal(err)
	}
	if err := d.Finish(sample(Passed)); !errors.Is(err, fs.ErrNotExist) || len(s.Of("unit")) > 0 {
		t.Errorf("got %v, %v", s.Of("unit"), err)
	}
}
