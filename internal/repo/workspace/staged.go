package workspace

// This file lets a command see the files as they are staged, in place of those on disk. Ignored files stay as they are.

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// staging is what is being committed.
type staging struct {
	files   map[string][]byte // where that differs from the disk; see [Undo]
	nothing bool              // it is what HEAD holds
}

type stagedKey struct{}

// AsStaged returns a context in which every repository is opened as it is staged. Index is the file that git has named
// to a hook, or "" for the usual one.
func AsStaged(ctx context.Context, index string) context.Context {
	return context.WithValue(ctx, stagedKey{}, index)
}

// stage compares the files on disk with an index, and from then on shows the latter.
func (w *Workspace) stage(ctx context.Context, index string) error {
	if err := w.RequireGit("--staged needs git's index"); err != nil {
		return err
	}
	if index != "" && !filepath.IsAbs(index) { // git runs a hook at the root
		index = filepath.Join(w.Root, index)
	}
	// One that lies elsewhere is another repository's, whose hook has started this command.
	if real, err := filepath.EvalSymlinks(index); err == nil && fileutil.Within(w.gitDir, real) {
		w.index = real
	}
	if err := w.CheckNoMerge(ctx, w.Keeper); err != nil {
		return err
	}
	scratch, err := w.Scratch()
	if err != nil {
		return err
	}
	disk, err := w.read(ctx, w.Keeper, nil, scratch, forCopies)
	if err != nil {
		return err
	}
	x := disk.index
	if err := cmp.Or(os.Remove(x.path()), x.reset()); err != nil {
		return err
	}
	tree := x.writeTree()
	unstaged, err := disk.compare(tree, "")
	if err != nil {
		return fmt.Errorf("cannot compare the files with those that are staged: %w", err)
	} else if at := slices.IndexFunc(unstaged.Changes, func(c Change) bool { return c.Stuck }); at >= 0 {
		c := unstaged.Changes[at]
		return fmt.Errorf("%s is not as it is staged, and that version cannot be put in its place; "+
			"stage it, or put it back", cmp.Or(c.Old, c.New))
	}
	head, err := w.ask(ctx, w.Keeper, "rev-parse", "--verify", "--quiet", "HEAD^{tree}")
	w.staging = &staging{files: map[string][]byte{}, nothing: head == tree}
	Undo(w.staging.files, unstaged.Changes)
	return err
}

func (r Repo) indexFile() string { return cmp.Or(r.index, filepath.Join(r.gitDir, "index")) }

// Staged returns the files that are seen otherwise than they are on disk. Nil content stands for no file.
func (r Repo) Staged() map[string][]byte {
	if r.staging == nil {
		return nil
	}
	return r.staging.files
}

// With returns the repository with other content in some files, which may be new.
func (r Repo) With(files map[string][]byte) Repo {
	r.added = files
	return r
}

// entriesFor stores some texts as git add would. A file that is known keeps its mode.
func (x *index) entriesFor(texts map[string][]byte, known []File) (entries []File) {
	for file, text := range texts {
		f := File{Path: file, Mode: plainMode, ID: x.id(text, "hash-object", "-w", "--stdin", "--path="+file)}
		if at := slices.IndexFunc(known, func(k File) bool { return k.Path == file && k.Regular() }); at >= 0 {
			f.Mode = known[at].Mode
		}
		entries = append(entries, f)
	}
	return entries
}

// Replaced is Staged, with the files of [Repo.With] too.
func (r Repo) Replaced() map[string][]byte {
	files := map[string][]byte{}
	maps.Copy(files, r.Staged())
	maps.Copy(files, r.added)
	return files
}

// NothingStaged reports whether the repository is seen as it is staged, and that is just what HEAD holds.
func (r Repo) NothingStaged() bool { return r.staging != nil && r.staging.nothing }

// ReadFile reads a file, given from the root, as the command sees it.
func (r Repo) ReadFile(file string) ([]byte, error) {
	text, differs := r.added[file]
	if !differs {
		text, differs = r.Staged()[file]
	}
	if !differs || IsLink(text) {
		return os.ReadFile(r.Path(file))
	} else if text == nil {
		return nil, fs.ErrNotExist
	}
	return text, nil
}

// addReplaced puts the replaced files in place of those on disk.
func (s *Snapshot) addReplaced(r Repo) error {
	files := map[string][]byte{}
	for file, text := range r.Replaced() {
		files[r.Path(file)] = text
	}
	o, err := s.Overlay(files)
	if err != nil {
		return err
	}
	// A folder comes after those in it, so that it goes with the last of its files.
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(o.dirs))) {
		for name, e := range o.dirs[dir] {
			path := filepath.Join(dir, name)
			if e.removed || e.mode.IsDir() && len(s.dirs[path]) == 0 {
				delete(s.dirs[dir], name)
				delete(s.dirs, path)
			} else if !e.mode.IsDir() {
				e.modified = s.taken // an ignored build of the other version is older
				s.dirs.put(path, e)
			}
		}
	}
	return nil
}
