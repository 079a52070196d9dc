package workspace

// Ignored data can be far larger than a project, and most tests read none of it. A link to the user's file would let a
// test change that, and a file that copies share would let one run upset another. So a copy starts with a placeholder,
// which has the file's size and takes no room, and is filled when something opens it. See placeholder_linux.go.

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// deferredSize is that from which a file is worth a placeholder.
	deferredSize = 64 << 10
	// placeholderRecord is in a slot while its tree may have some. They are of no use to the next run.
	placeholderRecord = "placeholders"
)

// DeferIgnored has copies take the large ignored files only when they are opened. Programs and installed packages are
// copied as ever: tests use those, and they stay for the next run. It must come before the first copy is made.
func (s *Snapshot) DeferIgnored(ctx context.Context, r Repo) error {
	var large []string
	inToolFolder := r.inToolFolder()
	for _, e := range s.walk(s.Rel(r.Root)) {
		if e.source == "" || e.size < deferredSize || e.mode&0o111 != 0 {
			continue
		}
		if file := r.within([]string{e.source}); len(file) > 0 && !inToolFolder(file[0]) {
			large = append(large, file[0])
		}
	}
	if len(large) == 0 || !r.InGit() {
		return nil
	}
	k, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	defer k.Close()
	own, err := r.Files(ctx, k)
	slices.Sort(own)
	for _, file := range large {
		if _, isOwn := slices.BinarySearch(own, file); !isOwn {
			e := s.dirs.get(s.Rel(r.Path(file)))
			e.deferred = true
			s.dirs.put(s.Rel(r.Path(file)), e)
		}
	}
	return err
}

// write creates an entry at a path in the tree, or else a placeholder for it.
func (c *Copy) write(e entry, path string) error {
	if e.deferred {
		if err := os.WriteFile(filepath.Join(c.Dir, placeholderRecord), nil, 0o600); err != nil {
			return err
		} else if c.placeholders.put(e, c.tree(), path) {
			return nil
		}
	}
	return e.write(filepath.Join(c.tree(), path))
}

// dropDeferred removes the files that started as placeholders, filled or not.
func (c *Copy) dropDeferred() {
	paths := c.placeholders.close()
	slot, err := os.OpenRoot(c.Dir) // it follows no link that a test has left, and that leads out
	if err != nil {
		return
	}
	defer slot.Close()
	for _, path := range paths {
		if err := slot.Remove(filepath.Join("tree", path)); err != nil && !os.IsNotExist(err) {
			return
		}
	}
	_ = slot.Remove(placeholderRecord) // or else the next run starts the tree afresh
}

// dropPlaceholders clears up after a run that was killed. Its placeholders would pass for the files.
func (c *Copy) dropPlaceholders() error {
	record := filepath.Join(c.Dir, placeholderRecord)
	if _, err := os.Lstat(record); err != nil {
		return nil
	} else if err := removeAll(c.tree()); err != nil {
		return err
	}
	return os.Remove(record)
}
