package workspace

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// A Snapshot lists what a copy must hold: the whole repository, ignored files
// too, since builds and tests may need them.
type Snapshot struct {
	root  string
	parts []string // the root, and what lies outside it
	skip  []string
	base  string // above every part, so that the relative paths between them hold in a copy
	dirs  listing
	taken time.Time
	// outputs are files that Plumbline writes. They are no part of the repository's identity.
	outputs []string
	opened  sync.Map // the deferred files that some copy has needed
}

// A listing maps each folder's path inside a copy to its entries. The top is ".".
type listing map[string]map[string]entry

// put adds an entry, and the folders above it.
func (l listing) put(path string, e entry) {
	dir := filepath.Dir(path)
	if l[dir] == nil {
		l[dir] = map[string]entry{}
		if dir != "." {
			l.put(dir, entry{mode: fs.ModeDir | 0o755})
		}
	}
	l[dir][filepath.Base(path)] = e
}

func (l listing) get(path string) entry { return l[filepath.Dir(path)][filepath.Base(path)] }

func newSnapshot(root string, skip []string) *Snapshot {
	return &Snapshot{
		root: root, parts: []string{root}, skip: skip, base: filepath.Dir(root), dirs: listing{}, taken: time.Now(),
	}
}

// Scan lists the repository and the extra files and folders, less those in skip.
func Scan(ctx context.Context, r Repo, extra, skip []string) (*Snapshot, error) {
	s := newSnapshot(r.Root, skip)
	for _, path := range slices.Sorted(slices.Values(extra)) {
		if s.holds(path) {
			continue
		}
		s.parts = append(s.parts, path)
		for !fileutil.Within(s.base, filepath.Dir(path)) && s.base != filepath.Dir(s.base) {
			s.base = filepath.Dir(s.base)
		}
	}
	for _, part := range s.parts {
		source, err := filepath.EvalSymlinks(part)
		if err != nil {
			continue // whatever needs it will say so
		}
		if err := s.add(ctx, source, s.Rel(part)); err != nil {
			return nil, err
		}
	}
	if r.gitDir == "" {
		return s, s.addReplaced(r)
	}
	return s, errors.Join(s.addReplaced(r), s.addGitDir(ctx, r))
}

// ScanOnly lists just some files of a git repository, given from its root.
func ScanOnly(ctx context.Context, r Repo, files []string) (*Snapshot, error) {
	s := newSnapshot(r.Root, nil)
	for _, file := range files {
		if err := s.add(ctx, r.Path(file), s.Rel(r.Path(file))); err != nil {
			return nil, err
		}
	}
	return s, s.addGitDir(ctx, r)
}

func (s *Snapshot) holds(path string) bool {
	return slices.ContainsFunc(s.parts, func(part string) bool { return fileutil.Within(part, path) })
}

// Rel returns where one of the user's paths lies inside a copy.
func (s *Snapshot) Rel(original string) string {
	rel, _ := filepath.Rel(s.base, original)
	return rel
}

// Replace gives a file other content in every copy. It must come before the
// first copy is made.
func (s *Snapshot) Replace(original string, content []byte) {
	s.dirs.put(s.Rel(original), dataEntry(content))
}

// Pin keeps a file's content in memory, so that restoring a copy does not open the user's.
// No copy may be in use meanwhile.
func (s *Snapshot) Pin(original string) {
	path := s.Rel(original)
	e := s.dirs.get(path)
	if content, err := os.ReadFile(e.source); err == nil && !e.stale() {
		e.source, e.data = "", content
		s.dirs.put(path, e)
	}
}

// IgnoreOutputs leaves the files that a report is written to out of the tree's
// identity, so that shards and later runs see the same tree.
func (s *Snapshot) IgnoreOutputs(outputs []string) { s.outputs = outputs }

func (s *Snapshot) add(ctx context.Context, source, path string) error {
	info, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	switch {
	case info.Mode().IsRegular():
		s.dirs.put(path, fileEntry(source, info))
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		s.dirs.put(path, entry{mode: fs.ModeSymlink, link: s.retarget(source, target)})
	case info.IsDir():
		if err := ctx.Err(); err != nil {
			return err
		}
		if path != "." {
			s.dirs.put(path, entry{mode: fs.ModeDir | info.Mode().Perm() | 0o700})
		}
		if s.dirs[path] == nil {
			s.dirs[path] = map[string]entry{}
		}
		children, err := os.ReadDir(source)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		for _, child := range children {
			from := filepath.Join(source, child.Name())
			// A .git file points at the user's git directory.
			if child.Name() == ".git" || isCacheFolder(child.Name()) || slices.Contains(s.skip, from) {
				continue
			}
			if err := s.add(ctx, from, filepath.Join(path, child.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// retarget makes a link that leads into the repository lead into the copy,
// and one that leads out of it lead to the same place as before.
func (s *Snapshot) retarget(link, target string) string {
	dir := filepath.Dir(link)
	full := target
	if !filepath.IsAbs(target) {
		if full = filepath.Join(dir, target); s.holds(full) {
			return target
		}
	}
	if resolved, err := filepath.EvalSymlinks(full); err == nil && !s.holds(full) && s.holds(resolved) {
		full = resolved
	}
	if rel, err := filepath.Rel(dir, full); err == nil && s.holds(full) {
		return rel
	}
	return full
}

// walk yields everything below dir, in a fixed order.
func (s *Snapshot) walk(dir string) iter.Seq2[string, entry] {
	return func(yield func(string, entry) bool) {
		for _, name := range slices.Sorted(maps.Keys(s.dirs[dir])) {
			path, e := filepath.Join(dir, name), s.dirs[dir][name]
			if name == ".git" {
				continue
			}
			if !yield(path, e) {
				return
			}
			for path, e := range s.walk(path) {
				if !yield(path, e) {
					return
				}
			}
		}
	}
}

// addGitDir gives the copy a git directory of its own, which borrows the
// original's objects. A test that commits or resets there leaves the user's
// index and branches alone.
func (s *Snapshot) addGitDir(ctx context.Context, r Repo) error {
	git := filepath.Join(s.Rel(r.Root), ".git")
	for name, from := range map[string]string{
		"HEAD": r.gitDir, "index": r.gitDir,
		"refs": r.commonDir, "reftable": r.commonDir, "packed-refs": r.commonDir,
		"shallow": r.commonDir, "info": r.commonDir,
	} {
		if err := s.add(ctx, filepath.Join(from, name), filepath.Join(git, name)); err != nil {
			return err
		}
	}
	config, _ := os.ReadFile(filepath.Join(r.commonDir, "config")) // git works without one
	var kept []byte
	for line := range strings.Lines(string(config)) {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); key != "worktree" && key != "bare" {
			kept = append(kept, line...)
		}
	}
	s.dirs.put(filepath.Join(git, "config"), dataEntry(kept))
	s.dirs.put(filepath.Join(git, "objects", "info", "alternates"), dataEntry(r.alternates()))
	return nil
}
