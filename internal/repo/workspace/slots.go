package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Copies live in numbered slots, CACHE/copies/REPOSITORY/NNN, each with a lock
// beside it. The paths are stable because a compiler's cache may be keyed on them.
const (
	maxSlots     = 1000
	keptRepos    = 8
	keptFor      = 7 * 24 * time.Hour
	tempPrefix   = "plumb"
	originRecord = "origin" // holds the repository's path; its time is that of the last use
	tempRecord   = "temp"   // holds the path of a slot's temporary folder
)

// CacheDir returns the folder that holds the copies, and creates it.
func CacheDir() (string, error) {
	dir := os.Getenv("PLUMBLINE_CACHE")
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no folder for copies: %w; set PLUMBLINE_CACHE", err)
		}
		dir = filepath.Join(user, "plumbline")
	}
	dir, err := filepath.Abs(filepath.Join(dir, "copies"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("no folder for copies: %w; set PLUMBLINE_CACHE to one that you can write to", err)
	}
	return filepath.EvalSymlinks(dir)
}

func homeOf(cache, root string) string {
	return filepath.Join(cache, fmt.Sprintf("%.6x", sha256.Sum256([]byte(root))))
}

// Claim locks n free slots for copies of the snapshot, and evicts the copies
// of repositories that are gone or have not been used lately. Each copy needs
// a Restore before its first use.
func (s *Snapshot) Claim(ctx context.Context, cache string, n int) (copies []*Copy, err error) {
	all := flock.New(filepath.Join(cache, "lock"))
	if _, err := all.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", cache, err)
	}
	defer all.Close()

	home := homeOf(cache, s.root)
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(home, originRecord), []byte(s.root), 0o600); err != nil {
		return nil, err
	}
	evict(cache, home)
	for i := 0; len(copies) < n && err == nil; i++ {
		var c *Copy
		if i == maxSlots {
			err = fmt.Errorf("all %d copies in %s are in use", maxSlots, home)
		} else if c, err = s.claim(filepath.Join(home, fmt.Sprintf("%03d", i))); c != nil {
			c.Slot = i
			copies = append(copies, c)
		}
	}
	if err != nil {
		for _, c := range copies {
			c.Close()
		}
		return nil, err
	}
	return copies, nil
}

// claim returns nil if the slot is taken.
func (s *Snapshot) claim(slot string) (*Copy, error) {
	lock := flock.New(slot + ".lock")
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, err
	}
	removeTemp(slot)
	// Short, and outside any module or repository, as the tests' usual one is.
	temp, err := os.MkdirTemp("", tempPrefix)
	if err != nil {
		lock.Close()
		return nil, err
	}
	c := &Copy{
		Dir: slot, Scratch: filepath.Join(slot, "scratch"), Temp: temp,
		snapshot: s, watcher: newWatcher(), release: func() { lock.Close() },
		placeholders: &placeholders{opened: &s.opened},
	}
	c.realTemp, err = filepath.EvalSymlinks(temp)
	return c, errors.Join(
		err,
		os.Chmod(temp, 0o711), // a test may start a server as another user, and give it a folder in there
		emptyDir(c.Scratch),
		c.dropPlaceholders(),
		os.WriteFile(filepath.Join(slot, tempRecord), []byte(temp), 0o600),
	)
}

// removeTemp removes the temporary folder that a killed run left behind.
func removeTemp(slot string) {
	temp, err := os.ReadFile(filepath.Join(slot, tempRecord))
	if err == nil && strings.HasPrefix(filepath.Base(string(temp)), tempPrefix) {
		_ = removeAll(string(temp))
	}
}

// evict does what it can; whatever stays is tried again by the next run.
func evict(cache, current string) {
	type repo struct {
		home string
		used time.Time
	}
	var live []repo
	homes, _ := os.ReadDir(cache)
	for _, d := range homes {
		home := filepath.Join(cache, d.Name())
		record, err := os.Stat(filepath.Join(home, originRecord))
		if err != nil || home == current {
			continue
		}
		origin, _ := os.ReadFile(filepath.Join(home, originRecord))
		if _, err := os.Stat(string(origin)); err != nil || time.Since(record.ModTime()) > keptFor {
			removeIdle(home)
		} else {
			live = append(live, repo{home, record.ModTime()})
		}
	}
	slices.SortFunc(live, func(a, b repo) int { return b.used.Compare(a.used) })
	for _, old := range live[min(len(live), keptRepos-1):] {
		removeIdle(old.home)
	}
}

// removeIdle removes a repository's copies, unless one is in use.
func removeIdle(home string) {
	var slots []string
	children, _ := os.ReadDir(home)
	for _, d := range children {
		if slot, ok := strings.CutSuffix(filepath.Join(home, d.Name()), ".lock"); ok {
			lock := flock.New(slot + ".lock")
			free, _ := lock.TryLock()
			lock.Close() // nobody can take it while the cache's own lock is held
			if !free {
				return
			}
			slots = append(slots, slot)
		}
	}
	for _, slot := range slots {
		removeTemp(slot)
		if removeAll(slot) != nil {
			return
		}
	}
	_ = removeAll(home)
}
