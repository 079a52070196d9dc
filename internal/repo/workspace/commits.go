package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// fileAt returns a file as a commit has it, or nil if it has none.
func (r Repo) fileAt(ctx context.Context, k *proc.Keeper, commit, file string) ([]byte, error) {
	spec := r.git("cat-file", "--batch", "--follow-symlinks")
	spec.Input = []byte(commit + ":" + file + "\n")
	out, err := k.Output(ctx, spec)
	head, text, _ := strings.Cut(string(out), "\n")
	if err == nil && commit != "" && strings.HasSuffix(head, " missing") { // git says the same of an object that is lost
		var entry []byte
		if entry, err = k.Output(ctx, r.git("ls-tree", "--full-tree", commit, "--", file)); len(entry) > 0 {
			err = fmt.Errorf("git cannot read %s in commit %.12s; run git fsck", file, commit)
		}
	}
	if err != nil || !strings.Contains(head, " blob ") {
		return nil, err
	}
	return []byte(strings.TrimSuffix(text, "\n")), nil
}

// A Commit is one step of the history.
type Commit struct{ ID, Tree, Subject string }

// Log returns a commit and at most so many of its ancestors, each before its own.
func (r Repo) Log(ctx context.Context, k *proc.Keeper, tip string, most int) (log []Commit, err error) {
	limit := fmt.Sprint("--max-count=", most+1)
	out, err := k.Output(ctx, r.git("rev-list", "--date-order", limit, "--format=%T %s", tip, "--"))
	for lines := strings.Split(string(out), "\n"); len(lines) > 1; lines = lines[2:] {
		tree, subject, _ := strings.Cut(lines[1], " ")
		log = append(log, Commit{strings.TrimPrefix(lines[0], "commit "), tree, subject})
	}
	return log, err
}

// ChangedPaths returns the paths at which two commits differ.
func (r Repo) ChangedPaths(ctx context.Context, k *proc.Keeper, a, b string) ([]string, error) {
	return Content{Tree: b, git: r.git}.Since(ctx, k, a)
}

// Peel returns the commit that a revision or a tag names, or "" if it is none.
func (r Repo) Peel(ctx context.Context, k *proc.Keeper, object string) (string, error) {
	id, err := r.ask(ctx, k, "rev-parse", "--verify", "--quiet", "--end-of-options", object+"^{commit}")
	// Git complains of a tree or a file, and of an upstream or a reflog entry that is not there.
	if exit, ok := errors.AsType[*proc.ExitError](err); ok &&
		(strings.Contains(exit.Stderr, "expected commit type") || strings.Contains(object, "@{")) {
		return "", nil
	}
	return id, err
}

// Author returns whom git would write into a commit, or "" if it does not know.
func (r Repo) Author(ctx context.Context, k *proc.Keeper) (string, error) {
	ident, err := r.ask(ctx, k, "var", "GIT_AUTHOR_IDENT")
	if _, unknown := errors.AsType[*proc.ExitError](err); unknown {
		return "", nil
	}
	return ident[:strings.LastIndexByte(ident, '>')+1], err
}

// HookPath returns where git looks for a hook, and whether that is in the git directory or outside the working tree.
func (r Repo) HookPath(ctx context.Context, k *proc.Keeper, name string) (path string, private bool, err error) {
	out, err := k.Output(ctx, r.git("rev-parse", "--git-path", "hooks"))
	if path = filepath.Join(strings.TrimSuffix(string(out), "\n"), name); !filepath.IsAbs(path) {
		path = filepath.Join(r.Root, path)
	}
	return path, fileutil.Within(r.commonDir, path) || !fileutil.Within(r.Root, path), err
}

// Commit resolves a revision, which the user gave by what is named in flag.
func (r Repo) Commit(ctx context.Context, k *proc.Keeper, flag, revision string) (string, error) {
	id, err := r.Peel(ctx, k, revision)
	if id != "" || err != nil {
		return id, err
	}
	return r.MergeBase(ctx, k, flag, revision) // which fails, and says why
}

// Head returns the commit that is checked out, which is empty before the first.
func (r Repo) Head(ctx context.Context, k *proc.Keeper) (string, error) {
	return r.ask(ctx, k, "rev-parse", "--verify", "--quiet", "HEAD")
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

// RefNames returns the short names of the branches, also those of remotes, and of the tags.
func (r Repo) RefNames(ctx context.Context, k *proc.Keeper) ([]string, error) {
	out, err := r.ask(ctx, k, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(out), err
}
