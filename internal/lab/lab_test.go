package lab

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/target"
	"github.com/plumbline-dev/plumbline/internal/workspace"
)

func TestEachCopyHoldsTheTreeWithItsRewritesAndCanBeRestored(t *testing.T) {
	s := newStudy(t)
	s.write("a", "saved")
	path := filepath.Join(s.root, "a")
	t.Setenv("PLUMBLINE_CACHE", s.slots)
	l, err := Open(t.Context(), workspace.Repo{Root: s.root}, Contents{Rewrites: map[string][]byte{path: []byte("rewritten")}}, 2)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	damaged := errors.New("damaged")
	if err := l.With(t.Context(), func(w *target.Worker) error { return errors.Join(os.Remove(w.Copy.Path(path)), damaged) }); !errors.Is(err, damaged) {
		t.Fatalf("got %v", err)
	}
	if err := l.Restore(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, w := range l.Workers {
		if text, err := os.ReadFile(w.Copy.Path(path)); string(text) != "rewritten" {
			t.Errorf("worker %d has %q: %v", w.Index, text, err)
		}
	}
	if tree, err := l.Tree(t.Context(), l.Workers[0].Keeper); tree == "" || err != nil {
		t.Errorf("the tree is %q: %v", tree, err)
	}
}

func TestALabDoesNotOpenWithoutAPlaceForCopies(t *testing.T) {
	t.Setenv("PLUMBLINE_CACHE", os.DevNull)
	if l, err := Open(t.Context(), workspace.Repo{Root: t.TempDir()}, Contents{}, 1); l != nil || err == nil {
		t.Errorf("got %v", err)
	}
}

func TestWorkThatIsToBeAloneKeepsEveryWorkerIdle(t *testing.T) {
	s := newStudy(t)
	s.workers = 2
	l := s.open()
	defer l.Close()
	idle := func([]*target.Worker) error {
		if !l.slots.TryAcquire(1) {
			return errors.New("busy")
		}
		l.slots.Release(1)
		return nil
	}
	if err := l.with(t.Context(), 1, true, idle); err == nil {
		t.Error("another worker was free")
	}
	if err := l.With(t.Context(), func(*target.Worker) error { return idle(nil) }); err != nil {
		t.Error("no other worker was free")
	}
}

func TestAReportIsNoPartOfTheTreesIdentity(t *testing.T) {
	s, trees := newStudy(t), map[string]bool{}
	t.Setenv("PLUMBLINE_CACHE", s.slots)
	for _, text := range []string{"first", "second"} {
		s.write("report", text)
		l, err := Open(t.Context(), workspace.Repo{Root: s.root}, Contents{Outputs: []string{filepath.Join(s.root, "report")}}, 1)
		if err != nil {
			t.Fatal(err)
		}
		tree, err := l.Tree(t.Context(), l.Workers[0].Keeper)
		if l.Close(); err != nil {
			t.Fatal(err)
		}
		trees[tree] = true
	}
	if len(trees) != 1 {
		t.Errorf("got %v", trees)
	}
}

func TestAnInterruptedLabDoesNoMoreWork(t *testing.T) {
	s := newStudy(t)
	s.write("a", "")
	l, done := s.stage().lab, 0
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	each := Each(ctx, l, []int{1, 2}, func(context.Context, int) error { done++; return nil })
	_, opened := Open(ctx, l.Repo, Contents{}, 1)
	for name, err := range map[string]error{"Each": each, "Open": opened, "Restore": l.Restore(ctx)} {
		if !errors.Is(err, context.Canceled) || done > 0 {
			t.Errorf("%s: got %v, with %d done", name, err, done)
		}
	}
}

func TestAClosedLabStartsNoProcess(t *testing.T) {
	l := newStudy(t).open()
	l.Close()
	if _, err := l.Workers[0].Keeper.Run(t.Context(), proc.Spec{Path: "true"}); err == nil {
		t.Error("it ran")
	}
}
