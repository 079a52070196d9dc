package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Content lists one version of a repository's files, as git would store them.
type Content struct {
	Tree  string // git's id for it, which does not see uncommitted work in a submodule
	Files []File // sorted by path
	// Absent has the submodules that are not checked out, and the files that a sparse checkout leaves out.
	Absent []string

	git func(...string) proc.Spec // one that knows Tree

	// The rest is only for the files on disk.
	index  *index
	nested []nested
	loose  []string // the submodules that have files, and no repository
}

// A nested is a repository inside another, and checked out.
type nested struct {
	Content
	path      string
	head      string // empty before its first commit
	committed string // the tree of that
	tracked   bool   // it is a submodule
	worktree  bool   // it is a linked worktree of the outer one: other work, which is not read
	staged    bool   // only its commit counts
}

// hasWork reports whether its files differ from its commit's.
func (n nested) hasWork() bool {
	if n.worktree || n.staged || n.head == "" && len(n.Files) == 0 {
		return false
	}
	return n.Tree != n.committed || slices.ContainsFunc(n.Files, func(f File) bool { return f.Dirty })
}

// untracked returns some of the untracked repositories, as "git add" would stage them.
func (c Content) untracked(wanted func(nested) bool) (files []File) {
	for _, n := range c.nested {
		if !n.tracked && n.head != "" && wanted(n) {
			files = append(files, File{Path: n.path, Mode: nestedMode, ID: n.head})
		}
	}
	return files
}

// Since returns the paths that differ from those of a commit or a tree. It gives none for one that git does not have.
func (c Content) Since(ctx context.Context, k *proc.Keeper, id string) ([]string, error) {
	out, err := k.Output(ctx, c.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none",
		"--end-of-options", id, c.Tree, "--"))
	if err != nil {
		if known, failure := k.Run(ctx, c.git("cat-file", "-e", "--end-of-options", id)); !known.OK() {
			return nil, failure
		}
		return nil, err
	}
	paths := records(out)
	for _, f := range c.Files {
		if f.Dirty && !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

// ContentAt lists a commit's files.
func (r Repo) ContentAt(ctx context.Context, k *proc.Keeper, commit string) (Content, error) {
	tree, err := k.Output(ctx, r.git("rev-parse", "--verify", commit+"^{tree}"))
	if err != nil {
		return Content{}, err
	}
	c := Content{Tree: strings.TrimSpace(string(tree)), git: r.git}
	out, err := k.Output(ctx, r.git("ls-tree", "-r", "-z", "--full-tree", c.Tree))
	lines := records(out)
	c.Files = make([]File, 0, len(lines))
	for _, line := range lines {
		head, path, _ := strings.Cut(line, "\t") // a mode, a type and an id
		c.Files = append(c.Files, File{Path: path, Mode: head[:6], ID: head[strings.LastIndexByte(head, ' ')+1:]})
	}
	return c, err
}

// Content lists the tracked files and the untracked, unignored ones, as they are on disk. Changes to the outputs are
// left out. It fails where git cannot read a file, and trusts no mark, setting or filter that hides an edit.
// It works in a new folder in scratch, which [Content.Since] needs too.
func (r Repo) Content(ctx context.Context, k *proc.Keeper, outputs []string, scratch string) (Content, error) {
	c, err := r.read(ctx, k, outputs, scratch, forReceipts)
	c.dropIndexes()
	return c, err
}

// dropIndexes saves room: the gate reads the files again after each run.
func (c Content) dropIndexes() {
	if c.index != nil {
		_ = os.Remove(c.index.path()) // it goes with the scratch folder anyway
	}
	for _, n := range c.nested {
		n.dropIndexes()
	}
}

// A purpose is what a content is read for.
type purpose int

const (
	forReceipts purpose = iota // only the ids are needed
	forCopies                  // the texts are kept too, so that git can compare them
)

// read is the one place that finds out what is on disk.
func (r Repo) read(ctx context.Context, k *proc.Keeper, outputs []string, scratch string, p purpose) (Content, error) {
	x, err := r.copyIndex(ctx, k, scratch)
	if err != nil {
		return Content{}, err
	}
	skipped := r.within(outputs)
	x.keepTexts = p != forReceipts || len(x.filters) > 0
	x.skips = func(file string) bool { return slices.Contains(skipped, file) || p == forCopies && inCacheFolder(file) }
	c := Content{git: x.git, index: x}
	var untracked []string
	if r.staging == nil {
		c.Files, untracked, c.Absent = x.takeDisk(p)
	} else {
		files, marks := x.list()
		c.Files = files
		c.Absent, _ = x.splitMarks(marks)
	}
	if len(r.added) > 0 {
		x.set(x.entriesFor(r.added, c.Files))
		c.Files, _ = x.list()
	}
	c.Tree = x.writeTree()
	if x.err != nil {
		return Content{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot tell what the files in %s hold: %w", r.Root, x.err))
	}
	err = r.readNested(ctx, k, &c, untracked, outputs, p)
	slices.Sort(c.Absent)
	c.Absent = slices.Compact(c.Absent)
	return c, err
}

// takeDisk makes the index hold the files on disk. It also returns the untracked repositories, and what a sparse
// checkout leaves out.
func (x *index) takeDisk(p purpose) (files []File, untracked, absent []string) {
	untracked = x.addAll()
	files, marks := x.list()
	if absent, marks = x.splitMarks(marks); len(marks) > 0 {
		x.unmark(marks)
		untracked = x.addAll()
		files, _ = x.list()
	}
	if p != forReceipts { // which must be quick in a large tree
		if backdated := x.backdated(files); len(backdated) > 0 {
			x.set(backdated) // so git forgets their times, and reads them
			untracked = x.addAll()
			files, _ = x.list()
		}
	}
	if hidden := x.hiddenEdits(files, absent); len(hidden) > 0 {
		x.set(hidden)
		files, _ = x.list()
	}
	return files, untracked, absent
}

// Absent returns what this working tree would leave out of a commit's content.
func (r Repo) Absent(ctx context.Context, k *proc.Keeper, of Content, scratch string) ([]string, error) {
	_, notSparse := os.Stat(filepath.Join(r.gitDir, "info", "sparse-checkout"))
	if notSparse != nil && !slices.ContainsFunc(of.Files, File.Nested) {
		return nil, nil
	}
	now, err := r.Content(ctx, k, nil, scratch)
	return now.Absent, err
}

// readNested lists the files of the submodules, and of the untracked repositories.
func (r Repo) readNested(
	ctx context.Context, k *proc.Keeper, c *Content, untracked, outputs []string, p purpose,
) error {
	for _, dir := range untracked {
		c.Files = append(c.Files, File{Path: dir, Mode: nestedMode})
	}
	for i := range c.Files {
		f := &c.Files[i]
		if !f.Nested() {
			continue
		}
		if _, err := os.Lstat(filepath.Join(r.Path(f.Path), ".git")); errors.Is(err, fs.ErrNotExist) {
			c.Absent = append(c.Absent, f.Path)
			if holdsFiles(r.Path(f.Path)) {
				c.loose = append(c.loose, f.Path)
			}
			continue
		}
		inner, err := find(ctx, k, r.Path(f.Path), "")
		if err != nil || inner.Root != r.Path(f.Path) {
			message := strings.TrimSpace("git cannot read the repository in " + f.Path + "\n" + inner.refusal)
			return errors.Join(err, errors.New(message))
		}
		n := nested{path: f.Path, tracked: f.ID != "", worktree: inner.commonDir == r.commonDir && f.ID == ""}
		n.staged = r.staging != nil
		if n.head, err = inner.Head(ctx, k); err != nil {
			return err
		} else if n.worktree {
			c.nested = append(c.nested, n)
			f.Path = "" // so it is dropped below
			continue
		}
		if n.Content, err = inner.read(ctx, k, outputs, c.index.dir, p); err != nil {
			return err
		}
		if n.committed, err = inner.ask(ctx, k, "rev-parse", "--verify", "--quiet", "HEAD^{tree}"); err != nil {
			return err
		}
		for _, path := range n.Absent {
			c.Absent = append(c.Absent, f.Path+"/"+path)
		}
		for _, path := range n.loose {
			c.loose = append(c.loose, f.Path+"/"+path)
		}
		f.Inner = below(f.Path, n.Files)
		f.Dirty = !n.tracked || n.head == "" || n.hasWork()
		c.nested = append(c.nested, n)
	}
	if len(untracked) > 0 {
		c.Files = slices.DeleteFunc(c.Files, func(f File) bool { return f.Path == "" })
		slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	return nil
}

// holdsFiles reports whether a folder may have anything in it but the likes of .DS_Store.
func holdsFiles(dir string) bool {
	children, err := os.ReadDir(dir)
	return err != nil && !errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(children, func(child fs.DirEntry) bool {
		return !strings.HasPrefix(child.Name(), ".") && !isCacheFolder(child.Name())
	})
}
