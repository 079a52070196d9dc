package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// MergeBase returns the commit at which HEAD left a revision. If there is none
// to be found, the error is a [*report.UsageError] that names the flag, and says what to fetch.
func (r Repo) MergeBase(ctx context.Context, k *proc.Keeper, flag, revision string) (string, error) {
	return r.MergeBaseOf(ctx, k, flag, revision, "HEAD")
}

// Base returns the commit that a change is measured from: the merge base with the revision of --base, or if that is empty with the default branch.
func (r Repo) Base(ctx context.Context, k *proc.Keeper, revision string) (string, error) {
	if revision != "" {
		return r.MergeBase(ctx, k, "--base", revision)
	}
	fork, err := r.Fork(ctx, k, "HEAD")
	return fork.Commit, err
}

// MergeBaseOf is MergeBase for another commit than HEAD.
func (r Repo) MergeBaseOf(ctx context.Context, k *proc.Keeper, flag, revision, head string) (string, error) {
	if r.gitDir == "" {
		return "", cmp.Or(r.Refusal(), report.Usagef("%s needs git, and %s is not in a repository", flag, r.Root))
	}
	var failure error
	git := r.asker(ctx, k, &failure)
	commit := func(name string) string {
		id, err := r.Peel(ctx, k, name)
		failure = errors.Join(failure, err)
		return id
	}
	tip, base := commit(revision), ""
	if tip != "" && commit(head) != "" { // a branch may have no commit yet
		base = git("merge-base", tip, head)
	}
	cuts, _ := os.ReadFile(filepath.Join(r.commonDir, "shallow")) // there is none in a whole clone
	// A cut between the base and either end could hide a nearer one.
	if base != "" && len(cuts) > 0 && base != tip && slices.ContainsFunc(strings.Fields(git("rev-list", tip, head, "^"+base)), func(id string) bool { return strings.Contains(string(cuts), id) }) {
		base = ""
	}
	switch {
	case failure != nil || base != "":
		return base, failure
	case tip == "" && commit("origin/"+revision) != "":
		return "", report.Usagef("%s %s: there is no such revision here; try %[1]s origin/%[2]s", flag, revision)
	case len(cuts) > 0:
		return "", report.Usagef("%s %s: this is a shallow clone, and lacks that revision or the merge base with it. Fetch the history:\n"+
			"  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\n"+
			"In GitHub Actions, give actions/checkout \"fetch-depth: 0\"; in GitLab, set GIT_DEPTH: 0", flag, revision)
	case tip == "":
		return "", report.Usagef("%s %s: there is no such revision; check the name, or fetch it", flag, revision)
	}
	return "", report.Usagef("%s %s: it has no commit in common with %.12s", flag, revision, head)
}

// BranchName returns that of the branch that is checked out, or "".
func (r Repo) BranchName(ctx context.Context, k *proc.Keeper) (string, error) {
	return r.ask(ctx, k, "symbolic-ref", "--quiet", "--short", "HEAD")
}

// Contains reports whether a commit is in the history of another. It is not if git lacks either.
func (r Repo) Contains(ctx context.Context, k *proc.Keeper, tip, commit string) (bool, error) {
	result, err := k.Run(ctx, r.git("merge-base", "--is-ancestor", "--end-of-options", commit, tip))
	return err == nil && result.OK(), err
}
