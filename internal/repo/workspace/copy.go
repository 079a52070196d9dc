package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// A Copy is a disposable copy of a snapshot, with a temporary folder and a
// scratch folder of its own. It is not safe for concurrent use.
//
// The paths of any two copies of one repository have the same length.
type Copy struct {
	Slot    int    // no other copy of the repository that is in use has this number
	Dir     string // holds the tree and Scratch
	Scratch string // for the tool's own files; emptied by Close
	Temp    string // for the tests' temporary files; emptied by Restore

	// Stale names the user's files that had to be copied again after they had changed.
	Stale []string

	realTemp string
	snapshot *Snapshot
	overlay  *Overlay
	watcher  *watcher // nil if changes can only be found by looking
	synced   bool
	release  func()

	placeholders *placeholders
}

// An Overlay is a set of files that take the place of a snapshot's, or join them.
type Overlay struct{ dirs listing }

// Overlay builds an overlay from the user's paths and their new content. Nil content removes a file.
func (s *Snapshot) Overlay(files map[string][]byte) (*Overlay, error) {
	o := &Overlay{dirs: listing{}}
	// Sorted, a folder takes the place of a link that is removed.
	for _, original := range slices.Sorted(maps.Keys(files)) {
		path, content := s.Rel(original), files[original]
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			replacement, replaced := files[filepath.Join(s.base, dir)]
			if IsLink(replacement) || s.dirs.get(dir).link != "" && !replaced {
				const message = "%s is reached through the symbolic link %s; name its real folder instead"
				return nil, fmt.Errorf(message, original, filepath.Join(s.base, dir))
			}
		}
		e := dataEntry(content)
		mode := s.dirs.get(path).mode
		if mode.IsRegular() && mode&0o111 != 0 || bytes.HasPrefix(content, []byte("#!")) {
			e.mode |= 0o111
		}
		if target, isLink := bytes.CutPrefix(content, []byte(linkMark)); isLink {
			e = entry{mode: fs.ModeSymlink, link: s.retarget(original, string(target))}
		}
		e.removed = content == nil
		o.dirs.put(path, e)
	}
	return o, nil
}

func (c *Copy) tree() string { return filepath.Join(c.Dir, "tree") }

// Folders returns the real paths of those that a run in the copy may change.
func (c *Copy) Folders() []string { return []string{c.Dir, c.realTemp} }

// Path returns this copy's counterpart of one of the user's paths.
func (c *Copy) Path(original string) string { return filepath.Join(c.tree(), c.snapshot.Rel(original)) }

// Original is the inverse of Path. It leaves a path outside the copy as it is.
func (c *Copy) Original(path string) string {
	if rel, err := filepath.Rel(c.tree(), path); err == nil && fileutil.Within(c.tree(), path) {
		return filepath.Join(c.snapshot.base, rel)
	}
	return path
}

// PersistentPath returns the user's counterpart of a path that a test used, and whether that outlives the run.
// The run's own folders and those of the system do not.
func (c *Copy) PersistentPath(path string) (string, bool) {
	below := func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }
	if below(c.tree()) {
		path = c.Original(path)
		return path, c.snapshot.holds(path)
	}
	isDevice := below("/dev") && !below("/dev/shm")
	return path, !isDevice && !slices.ContainsFunc([]string{c.Dir, c.Temp, "/proc", "/sys"}, below)
}

// OriginalPaths rewrites the copy's paths in a tool's output to the user's.
func (c *Copy) OriginalPaths(text string) string {
	return strings.ReplaceAll(text, c.tree(), strings.TrimSuffix(c.snapshot.base, string(filepath.Separator)))
}

// Restore makes the copy equal to the snapshot under the overlay, which may be
// nil, whatever has been done to it since the last call.
func (c *Copy) Restore(ctx context.Context, o *Overlay) error {
	due, err := c.placeholders.due()
	if err := errors.Join(err, emptyDir(c.Temp)); err != nil {
		return err
	}
	touched, known := c.watcher.changes()
	old := c.overlay
	c.overlay = o
	if !known || !c.synced {
		defer c.watcher.changes() // our own
		if err := os.MkdirAll(c.tree(), 0o755); err != nil {
			return err
		}
		err := c.sync(ctx, ".", nil, true)
		c.synced = err == nil
		return err
	}
	for _, path := range due {
		touched[filepath.Dir(path)] = append(touched[filepath.Dir(path)], filepath.Base(path))
	}
	for _, changed := range []*Overlay{old, o} {
		if changed == nil || old == o {
			continue
		}
		for dir := range changed.dirs {
			touched[dir] = append(touched[dir], "")
		}
	}
	if len(touched) == 0 {
		return nil
	}
	defer c.watcher.changes() // our own
	// Sorted, a folder comes after those above it, which bring it back if it is gone.
	for _, dir := range slices.Sorted(maps.Keys(touched)) {
		if c.snapshot.dirs[dir] == nil && (o == nil || o.dirs[dir] == nil) || c.emptied(dir) {
			continue
		}
		if err := c.sync(ctx, dir, touched[dir], false); err != nil {
			c.synced = false
			return c.Restore(ctx, o)
		}
	}
	return nil
}

// TouchOverlay dates the files of the last overlay now.
// They are otherwise dated by their content, and a build tool that
// goes by times would take an older build for theirs.
func (c *Copy) TouchOverlay() (err error) {
	if c.overlay == nil {
		return nil
	}
	now := time.Now()
	for dir, entries := range c.overlay.dirs {
		for name, e := range entries {
			if e.mode.IsRegular() && !e.removed {
				err = errors.Join(err, os.Chtimes(filepath.Join(c.tree(), dir, name), now, now))
			}
		}
	}
	return err
}

// Resync is Restore with the overlay of the last call.
func (c *Copy) Resync(ctx context.Context) error { return c.Restore(ctx, c.overlay) }

// sync restores one folder. The files named in touched are rewritten even if they
// look right. Folders that are in place are entered only if deep is set.
func (c *Copy) sync(ctx context.Context, dir string, touched []string, deep bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	full := filepath.Join(c.tree(), dir)
	if !c.watcher.watch(full, dir) {
		c.watcher.close()
		c.watcher = nil
	}
	wanted := map[string]entry{}
	if c.overlay != nil {
		maps.Copy(wanted, c.overlay.dirs[dir])
	}
	for name, e := range c.snapshot.dirs[dir] {
		if _, overlaid := wanted[name]; !overlaid || e.mode.IsDir() {
			wanted[name] = e
		}
	}
	maps.DeleteFunc(wanted, func(name string, e entry) bool {
		return e.removed || e.mode.IsDir() && c.emptied(filepath.Join(dir, name))
	})
	present, err := os.ReadDir(full)
	if err != nil {
		return err
	}
	for _, d := range present {
		name, path := d.Name(), filepath.Join(full, d.Name())
		e, ok := wanted[name]
		info, err := d.Info()
		if !ok || err != nil || !e.matches(path, info) || !d.IsDir() && slices.Contains(touched, name) {
			if err := removeAll(path); err != nil {
				return err
			}
			continue
		}
		delete(wanted, name)
		if d.IsDir() && info.Mode().Perm() != e.mode.Perm() {
			err = os.Chmod(path, e.mode.Perm())
		}
		if err == nil && d.IsDir() && (deep || slices.Contains(touched, name)) {
			err = c.sync(ctx, filepath.Join(dir, name), nil, true)
		}
		if err != nil {
			return err
		}
	}
	for name, e := range wanted {
		if err := errors.Join(ctx.Err(), c.write(e, filepath.Join(dir, name))); err != nil {
			return err
		}
		if c.synced && e.stale() && !slices.Contains(c.Stale, e.source) && !strings.Contains(dir, ".git") {
			c.Stale = append(c.Stale, e.source)
		}
		if e.mode.IsDir() {
			if err := c.sync(ctx, filepath.Join(dir, name), nil, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// emptied reports whether the overlay removes all that a folder holds. An empty folder can pass for a package.
func (c *Copy) emptied(dir string) bool {
	if c.overlay == nil || c.overlay.dirs[dir] == nil {
		return false
	}
	for _, entries := range []map[string]entry{c.overlay.dirs[dir], c.snapshot.dirs[dir]} {
		for name := range entries {
			if !c.overlay.dirs[dir][name].removed && !c.emptied(filepath.Join(dir, name)) {
				return false
			}
		}
	}
	return true
}

func emptyDir(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(dir, 0o700)
	}
	children, unread := os.ReadDir(dir)
	if err != nil || unread != nil || !info.IsDir() { // a test may have put a link in its place
		return errors.Join(removeAll(dir), os.Mkdir(dir, 0o700))
	}
	for _, child := range children {
		if err := removeAll(filepath.Join(dir, child.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Close gives the copy up. Its tree stays, for the next run to start from.
func (c *Copy) Close() {
	c.watcher.close()
	c.dropDeferred()
	_ = removeAll(c.Temp) // whoever takes this slot next tries again
	_ = removeAll(c.Scratch)
	c.release()
}
