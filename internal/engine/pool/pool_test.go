package pool

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// repoWith returns a folder that holds one file.
func repoWith(t *testing.T, name, text string) workspace.Repo {
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	repo := workspace.Repo{Root: t.TempDir()}
	if err := os.WriteFile(repo.Path(name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return repo
}

func open(t *testing.T, repo workspace.Repo, contents lang.CopyExtras) *Pool {
	p, err := Open(t.Context(), repo, contents, 2)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEachCopyHoldsTheTreeWithItsRewritesAndCanBeRestored(t *testing.T) {
	repo := repoWith(t, "a", "saved")
	path := repo.Path("a")
	l := open(t, repo, lang.CopyExtras{Rewrites: map[string][]byte{path: []byte("rewritten")}})
	defer l.Close()
	damaged := errors.New("damaged")
	if err := l.With(t.Context(), func(w *target.Worker) error {
		return errors.Join(os.Remove(w.Copy.Path(path)), damaged)
	}); !errors.Is(err, damaged) {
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
	if tree, err := l.TreeID(t.Context(), l.Workers[0].Keeper); tree == "" || err != nil {
		t.Errorf("the tree is %q: %v", tree, err)
	}
}

func TestAPoolDoesNotOpenWithoutAPlaceForCopies(t *testing.T) {
	t.Setenv("PLUMBLINE_CACHE", os.DevNull)
	if l, err := Open(t.Context(), workspace.Repo{Root: t.TempDir()}, lang.CopyExtras{}, 1); l != nil || err == nil {
		t.Errorf("got %v", err)
	}
}

func TestWorkThatIsToBeAloneKeepsEveryWorkerIdle(t *testing.T) {
	l := open(t, repoWith(t, "a", ""), lang.CopyExtras{})
	defer l.Close()
	idle := func([]*target.Worker) error {
		if !l.slots.TryAcquire(1) {
			return errors.New("busy")
		}
		l.slots.Release(1)
		return nil
	}
	if err := l.Borrow(t.Context(), 1, true, idle); err == nil {
		t.Error("another worker was free")
	}
	if err := l.With(t.Context(), func(*target.Worker) error { return idle(nil) }); err != nil {
		t.Error("no other worker was free")
	}
}

func TestAReportIsNoPartOfTheTreesIdentity(t *testing.T) {
	trees := map[string]bool{}
	for _, text := range []string{"first", "second"} {
		repo := repoWith(t, "report", text)
		l := open(t, repo, lang.CopyExtras{Outputs: []string{repo.Path("report")}})
		tree, err := l.TreeID(t.Context(), l.Workers[0].Keeper)
		if l.Close(); err != nil {
			t.Fatal(err)
		}
		trees[tree] = true
	}
	if len(trees) != 1 {
		t.Errorf("got %v", trees)
	}
}

func TestAnInterruptedPoolDoesNoMoreWork(t *testing.T) {
	l, done := open(t, repoWith(t, "a", ""), lang.CopyExtras{}), 0
	defer l.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	each := Each(ctx, l, []int{1, 2}, func(context.Context, int) error { done++; return nil })
	_, opened := Open(ctx, l.Repo, lang.CopyExtras{}, 1)
	for name, err := range map[string]error{"Each": each, "Open": opened, "Restore": l.Restore(ctx)} {
		if !errors.Is(err, context.Canceled) || done > 0 {
			t.Errorf("%s: got %v, with %d done", name, err, done)
		}
	}
}

func TestAClosedPoolStartsNoProcess(t *testing.T) {
	l := open(t, repoWith(t, "a", ""), lang.CopyExtras{})
	l.Close()
	if _, err := l.Workers[0].Keeper.Run(t.Context(), proc.Spec{Path: "true"}); err == nil {
		t.Error("it ran")
	}
}

func TestWorkersShareAServiceThatIsResetUnlessEachHasItsOwn(t *testing.T) {
	l := &Pool{Workers: []*target.Worker{{Index: 0}, {Index: 1}}}
	f := NewFixtures(l,
		[]config.Suite{{Reset: "wipe"}, {Setup: "start $PLUMBLINE_WORKER", Reset: "wipe"}, {Setup: "start"}})
	for suite, want := range []bool{true, false, false} {
		if f.Shared(suite) != want || (f.servicesOf(l.Workers[0], suite) == f.servicesOf(l.Workers[1], suite)) != want {
			t.Errorf("suite %d", suite)
		}
	}
}
