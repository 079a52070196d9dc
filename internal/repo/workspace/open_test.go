//go:build unix

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func isUsage(err error) bool {
	_, is := errors.AsType[*report.UsageError](err)
	return is
}

func TestAWorkspaceIsOpenedAtItsRootAndClearsUp(t *testing.T) {
	f := newFixture(t, committed+"; git tag v1")
	w := must(Open(t.Context(), filepath.Join(f.root, "d")))
	if w.Root != f.root || w.RequireGit("it needs git") != nil {
		t.Errorf("got %+v", w.Repo)
	}
	if refs := must(w.RefNames(t.Context(), w.Keeper)); !slices.Equal(refs, []string{"main", "v1"}) {
		t.Errorf("got the refs %q", refs)
	}
	scratch := must(w.Scratch())
	if must(w.Scratch()) != scratch {
		t.Error("there are two scratch folders")
	}
	w.Close()
	if _, err := os.Stat(scratch); err == nil {
		t.Error("the scratch folder is still there")
	}
}

func TestOutsideGitTheRootIsTheLocatorsFallback(t *testing.T) {
	f := newFixture(t, "mkdir d")
	locate := func(*proc.Keeper) (string, string, error) { return filepath.Join(f.root, "d"), f.root, nil }
	w := must(OpenWith(t.Context(), locate))
	defer w.Close()
	if w.Root != f.root || !isUsage(w.RequireGit("it needs git")) {
		t.Errorf("got %+v", w.Repo)
	}
	lost := func(*proc.Keeper) (string, string, error) { return "", "", os.ErrNotExist }
	if _, err := OpenWith(t.Context(), lost); err != os.ErrNotExist {
		t.Errorf("got %v", err)
	}
}

func TestEachCommitHasItsOwnConfig(t *testing.T) {
	f := newFixture(t, committed+`
		echo nonsense > plumbline.toml; git add -A; git commit -qm broken
		echo review.passes = 2 > plumbline.toml; git commit -qam two; echo review.passes = 3 > plumbline.toml`)
	w := must(Open(t.Context(), f.root))
	defer w.Close()
	passesAt := func(commit string) int { return must(w.ConfigAt(t.Context(), commit)).Passes() }
	if got := []int{passesAt("HEAD~2"), passesAt("HEAD"), must(w.Config()).Passes()}; !slices.Equal(got, []int{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
	if _, err := w.ConfigAt(t.Context(), "HEAD~"); !isUsage(err) {
		t.Errorf("a broken one gave %v", err)
	}
}
