package workspace

import (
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

// Base returns the commit that a change is measured from: the merge base with the revision of --base,
// or if that is empty with the default branch.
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
		return "", report.Usagef("%s needs git, and %s is not in a repository", flag, r.Root)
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
	if base != "" && len(cuts) > 0 && base != tip {
		// A cut between the base and either end could hide a nearer one.
		isCut := func(id string) bool { return strings.Contains(string(cuts), id) }
		if slices.ContainsFunc(strings.Fields(git("rev-list", tip, head, "^"+base)), isCut) {
			base = ""
		}
	}
	switch {
	case failure != nil || base != "":
		return base, failure
	case tip == "" && commit("origin/"+revision) != "":
		return "", report.Usagef("%s %s: there is no such revision here; try %[1]s origin/%[2]s", flag, revision)
	case len(cuts) > 0:
		return "", report.Usagef("%s %s: %s", flag, revision, shallowAdvice)
	case tip == "":
		return "", report.Usagef("%s %s: there is no such revision; check the name, or fetch it", flag, revision)
	}
	return "", report.Usagef("%s %s: it has no commit in common with %.12s", flag, revision, head)
}

const shallowAdvice = `this is a shallow clone, and lacks that revision or the merge base with it. Fetch the history:
  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
In GitHub Actions, give actions/checkout "fetch-depth: 0"; in GitLab, set GIT_DEPTH: 0`

// A Fork is where some commit left the default branch.
type Fork struct {
	Commit string
	Branch string // the default one
	OnIt   bool   // it is checked out
}

// Fork returns where a commit left the default branch. Where that is both here
// and on the remote, the nearer counts.
func (r Repo) Fork(ctx context.Context, k *proc.Keeper, tip string) (Fork, error) {
	if !r.InGit() {
		return Fork{}, report.Usagef("there is no change to look at: %s is not in a git repository", r.Root)
	}
	var failure error
	git := r.asker(ctx, k, &failure)
	current := git("symbolic-ref", "--quiet", "--short", "HEAD")
	refs := strings.Fields(git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"))
	origin := originOf(refs)
	remote := strings.TrimPrefix(git("symbolic-ref", "--quiet", origin+"HEAD"), origin)
	_, err := os.Stat(filepath.Join(r.commonDir, "shallow"))
	shallow := err == nil
	if shallow && remote == current && remote != "main" && remote != "master" {
		remote = "" // a clone of one branch takes that for the remote's HEAD
	}
	for _, name := range []string{remote, "main", "master", git("config", "init.defaultBranch"), "trunk", "develop"} {
		var nearest string
		for _, ref := range []string{origin + name, "refs/heads/" + name} {
			if !slices.Contains(refs, ref) || nearest != "" && name == current {
				continue
			}
			base, err := r.MergeBaseOf(ctx, k, "the default branch", ref, tip)
			if err != nil {
				return Fork{}, err
			}
			if nearest == "" || git("merge-base", nearest, base) == nearest {
				nearest = base
			}
		}
		if nearest != "" || failure != nil {
			return Fork{nearest, name, name == current}, failure
		}
	}
	if shallow {
		base, err := r.MergeBaseOf(ctx, k, "the default branch", "main", tip)
		return Fork{Commit: base, Branch: "main"}, err
	}
	return Fork{}, report.Usagef("there is no default branch to compare with, such as main or origin/main; " +
		"name a revision with --base")
}

// originOf returns how the refs of the main remote start: origin's, or failing that upstream's, or the first one's.
func originOf(refs []string) string {
	for _, start := range []string{"refs/remotes/origin/", "refs/remotes/upstream/", "refs/remotes/"} {
		isBranch := func(ref string) bool { return strings.HasPrefix(ref, start) && strings.Count(ref, "/") > 2 }
		if at := slices.IndexFunc(refs, isBranch); at >= 0 {
			return strings.Join(strings.SplitAfter(refs[at], "/")[:3], "")
		}
	}
	return "refs/remotes/origin/"
}

// CheckNoMerge returns a usage error while a merge or its like is half done: the tree then holds the work of others
// too.
func (r Repo) CheckNoMerge(ctx context.Context, k *proc.Keeper) error {
	if !r.InGit() {
		return nil
	}
	if _, err := os.Stat(filepath.Join(r.gitDir, "MERGE_HEAD")); err == nil {
		return report.Usagef("a merge is in progress; commit it, or run git merge --abort")
	}
	unmerged, err := r.ask(ctx, k, "ls-files", "--unmerged")
	if _, file, found := strings.Cut(unmerged, "\t"); found {
		file, _, _ = strings.Cut(file, "\n")
		return report.Usagef("%s has an unresolved merge conflict; resolve it first", file)
	}
	return err
}
