package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// InGit reports whether the repository has a history.
func (r Repo) InGit() bool { return r.gitDir != "" }

func (r Repo) git(args ...string) proc.Spec {
	return proc.Spec{Path: "git", Dir: r.Root, Env: gitEnviron(), Args: args}
}

// ask returns git's answer, which is empty for "no" or "none". Git says those with exit code 1 and no complaint.
func (r Repo) ask(ctx context.Context, k *proc.Keeper, args ...string) (string, error) {
	result, err := k.Run(ctx, r.git(args...))
	if err != nil {
		return "", err
	} else if !result.OK() && (result.ExitCode != 1 || complaint.Match(result.Stderr)) {
		return "", refusal(args[0], result)
	}
	return strings.TrimSpace(string(result.Stdout)), nil
}

var complaint = regexp.MustCompile(`(?m)^(error|fatal): `)

// asker returns ask for several questions in a row. It gathers their errors in failure.
func (r Repo) asker(ctx context.Context, k *proc.Keeper, failure *error) func(args ...string) string {
	return func(args ...string) string {
		out, err := r.ask(ctx, k, args...)
		*failure = errors.Join(*failure, err)
		return out
	}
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
		outside := report.Usagef("there is no change to look at: %s is not in a git repository", r.Root)
		return Fork{}, cmp.Or(r.Refusal(), outside)
	}
	var failure error
	git := r.asker(ctx, k, &failure)
	current := git("symbolic-ref", "--quiet", "--short", "HEAD")
	refs := strings.Fields(git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"))
	origin := originOf(refs)
	remote := strings.TrimPrefix(git("symbolic-ref", "--quiet", origin+"HEAD"), origin)
	_, shallow := os.Stat(filepath.Join(r.commonDir, "shallow"))
	if shallow == nil && remote == current && remote != "main" && remote != "master" {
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
	if shallow == nil {
		base, err := r.MergeBaseOf(ctx, k, "the default branch", "main", tip)
		return Fork{Commit: base, Branch: "main"}, err
	}
	return Fork{}, report.Usagef("there is no default branch to compare with, such as main or origin/main; name a revision with --base")
}

// originOf returns how the refs of the main remote start: origin's, or failing that upstream's, or the first one's.
func originOf(refs []string) string {
	for _, start := range []string{"refs/remotes/origin/", "refs/remotes/upstream/", "refs/remotes/"} {
		if at := slices.IndexFunc(refs, func(ref string) bool { return strings.HasPrefix(ref, start) && strings.Count(ref, "/") > 2 }); at >= 0 {
			return strings.Join(strings.SplitAfter(refs[at], "/")[:3], "")
		}
	}
	return "refs/remotes/origin/"
}

// Settled returns a usage error while a merge or its like is half done: the tree then holds the work of others too.
func (r Repo) Settled(ctx context.Context, k *proc.Keeper) error {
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

// Files lists the tracked and unignored files, from the root and with forward slashes.
// A folder that cannot be opened stands in the list for whatever it holds.
func (r Repo) Files(ctx context.Context, k *proc.Keeper) (files []string, err error) {
	if !r.InGit() {
		err = fs.WalkDir(os.DirFS(r.Root), ".", func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() && path != "." && strings.HasPrefix(d.Name(), ".") {
				return fs.SkipDir
			} else if err != nil || !d.IsDir() {
				files = append(files, path)
			}
			return ctx.Err()
		})
		return files, err
	}
	result, err := k.Run(ctx, r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"))
	if err != nil {
		return nil, err
	} else if !result.OK() {
		return nil, refusal("ls-files", result)
	}
	files = records(result.Stdout)
	for _, warning := range closedFolder.FindAllSubmatch(result.Stderr, -1) {
		files = append(files, string(warning[1]))
	}
	return files, nil
}

var closedFolder = regexp.MustCompile(`(?m)^warning: could not open directory '(.*)/': `)

// refusal is the error for a git command that has failed.
func refusal(command string, result proc.Result) error {
	return &proc.ExitError{Command: "git " + command, Stderr: strings.TrimSpace(string(result.Stderr))}
}
