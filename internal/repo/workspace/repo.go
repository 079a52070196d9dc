// Package workspace knows the user's repository: where it is, what identifies
// its content, and how to keep disposable copies of it. It writes nothing there.
//
//   - open.go is the way in for every command. git.go runs git, and commits.go and base.go ask about the history.
//   - content.go lists the files on disk, through a copy of git's index (index.go, hidden.go).
//   - compare.go compares those with a commit's, and change.go has the one model of a diff.
//   - snapshot.go lists what a copy holds, copy.go keeps a copy equal to that, and slots.go says where copies lie.
//   - staged.go shows the index in place of the disk, and deferred.go copies ignored data only when it is opened.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// A Repo is the folder that a report's paths are relative to.
type Repo struct {
	Root string // absolute, with symbolic links resolved

	// Both are empty outside git. They differ in a linked worktree.
	gitDir, commonDir string
	// refusal is what git said of a repository that it will not work in, such as another user's.
	refusal string
	// index is set if it is not the usual one, and staging if the files are seen as that has them.
	index   string
	staging *staging
	added   map[string][]byte // see [Repo.With]
}

// find returns the git repository that dir is part of. If there is none, or git
// refuses it, the root is outside, which must be dir or a folder above it.
func find(ctx context.Context, k *proc.Keeper, dir, outside string) (Repo, error) {
	out, err := k.Output(ctx, proc.Spec{Path: "git", Dir: dir, Env: gitEnviron(),
		Args: []string{"rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"}})
	exit, refused := errors.AsType[*proc.ExitError](err)
	if refused && !strings.Contains(exit.Stderr, "not a git repository (or any") {
		return Repo{Root: outside, refusal: exit.Stderr}, nil
	} else if refused || errors.Is(err, exec.ErrNotFound) {
		return Repo{Root: outside}, nil
	}
	if err != nil {
		return Repo{}, err
	}
	paths := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(paths) != 3 {
		return Repo{}, fmt.Errorf("git rev-parse in %s: unexpected answer %q", dir, out)
	}
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if paths[i], err = filepath.EvalSymlinks(path); err != nil {
			return Repo{}, err
		}
	}
	// A repository of dotfiles is no reason to copy a whole home folder.
	if home, _ := os.UserHomeDir(); paths[0] != dir && paths[0] == home {
		return Repo{Root: outside}, nil
	}
	return Repo{Root: paths[0], gitDir: paths[1], commonDir: paths[2]}, nil
}

// StoreDir returns the folder for what one run leaves for the next: in the git
// directory, or without one beside the copies.
func (r Repo) StoreDir() (string, error) {
	if r.commonDir != "" {
		return filepath.Join(r.commonDir, "plumbline"), nil
	}
	cache, err := CacheDir()
	return filepath.Join(homeOf(cache, r.Root), "store"), err
}

// Tree identifies the repository's content. In git it is the id of the tree that "git add -A" would stage
// if nothing hid an edit from it, worked out in the new folder scratch. It is a SHA-256 where no such tree
// tells the files on disk: outside git, where git cannot read them, and with uncommitted work in a nested repository.
func (r Repo) Tree(ctx context.Context, k *proc.Keeper, s *Snapshot, scratch string) (string, error) {
	if r.gitDir == "" {
		return s.hash(ctx)
	}
	c, err := r.read(ctx, k, s.outputs, scratch, forCopies)
	switch {
	case err != nil || len(c.loose) > 0:
		return s.hash(ctx) // which needs no git
	case slices.ContainsFunc(c.nested, nested.hasWork):
		return DigestOf(c.Files), nil
	}
	tree := c.index.with(c.Tree, c.untracked(func(nested) bool { return true }))
	return tree, c.index.err
}

// within returns those of the paths that lie in the repository, from its root and with forward slashes.
func (r Repo) within(paths []string) (files []string) {
	for _, path := range paths {
		if rel, err := filepath.Rel(r.Root, path); err == nil && fileutil.Within(r.Root, path) {
			files = append(files, filepath.ToSlash(rel))
		}
	}
	return files
}

// Path returns where a file of the repository lies.
func (r Repo) Path(file string) string { return filepath.Join(r.Root, filepath.FromSlash(file)) }

func (r Repo) alternates() []byte { return []byte(filepath.Join(r.commonDir, "objects") + "\n") }

// Files lists the tracked and unignored files, from the root and with forward slashes.
// Untracked ones in a tool's folder are left out.
// A folder that cannot be opened stands in the list for whatever it holds.
func (r Repo) Files(ctx context.Context, k *proc.Keeper) (files []string, err error) {
	if !r.InGit() {
		err = fs.WalkDir(os.DirFS(r.Root), ".", func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() && path != "." && (strings.HasPrefix(d.Name(), ".") || isToolFolder(r.Path(path))) {
				return fs.SkipDir
			} else if err != nil || !d.IsDir() {
				files = append(files, path)
			}
			return ctx.Err()
		})
		return files, err
	}
	spec := r.git("ls-files", "-z", "-t", "--cached")
	if spec.Env = proc.SetEnv(spec.Env, "GIT_INDEX_FILE="+r.indexFile()); r.staging == nil {
		spec.Args = append(spec.Args, "--others", "--exclude-standard")
	}
	result, err := k.Run(ctx, spec)
	if err != nil {
		return nil, err
	} else if !result.OK() {
		return nil, refusal("ls-files", result)
	}
	inToolFolder := r.inToolFolder()
	for _, line := range records(result.Stdout) {
		if tag, file, _ := strings.Cut(line, " "); tag != "?" || !inToolFolder(file) {
			files = append(files, file)
		}
	}
	files = slices.Compact(files) // one with a conflict comes once for each side
	for _, warning := range closedFolder.FindAllSubmatch(result.Stderr, -1) {
		files = append(files, string(warning[1]))
	}
	return files, nil
}

var closedFolder = regexp.MustCompile(`(?m)^warning: could not open directory '(.*)/': `)
