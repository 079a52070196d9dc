package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// instant is how long a file may be gone while it is replaced, as editors and generators do it.
const instant = 500 * time.Millisecond

// Swapped runs a function, and returns the files or folders that meanwhile were gone for a time, or had other content
// than they have at its end. One that is written again with the same bytes is not among them.
// What lasts only an instant can be missed.
func (r Repo) Swapped(files []string, during func()) (swapped []string) {
	s := &swapWatch{
		watcher: newWatcher(), repo: r,
		isDir: map[string]bool{".": true}, seen: map[string][]string{}, missing: map[string]time.Time{},
	}
	if s.watcher == nil {
		during()
		return nil
	}
	defer s.close()
	for _, file := range files {
		s.isDir[file] = false
		for dir := filepath.Dir(file); !s.isDir[dir]; dir = filepath.Dir(dir) {
			s.isDir[dir] = true
			s.enter(dir)
		}
	}
	s.enter(".")
	var over atomic.Bool
	var watching sync.WaitGroup
	watching.Go(func() {
		for readings := s.step(nil); !over.Load(); {
			readings = s.step(readings)
		}
	})
	during()
	over.Store(true)
	watching.Wait()
	for _, file := range slices.Sorted(maps.Keys(s.seen)) {
		last, _, _ := Sum(r.Path(file)) // empty if it is gone
		if slices.ContainsFunc(s.seen[file], func(digest string) bool { return digest != last }) {
			swapped = append(swapped, file)
		}
	}
	return swapped
}

// A swapWatch follows some files, by their paths from the root.
type swapWatch struct {
	*watcher
	repo    Repo
	isDir   map[string]bool      // has each file, and each folder above one
	seen    map[string][]string  // the digests that each has had
	missing map[string]time.Time // since when
}

func (s *swapWatch) enter(dir string) {
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_MOVE | unix.IN_CREATE | unix.IN_DELETE
	if id, err := unix.InotifyAddWatch(s.fd, s.repo.Path(dir), events|unix.IN_ONLYDIR); err == nil {
		s.dirs[int32(id)] = dir
	}
}

// step takes in what has happened. It returns digests that the next step must confirm.
func (s *swapWatch) step(readings map[string]string) map[string]string {
	if len(readings) == 0 {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, 10) // the read tells of any fault
	}
	complete := map[string]bool{}
	for event, name := range s.events() {
		file := filepath.Join(s.dirs[event.Wd], name)
		if _, wanted := s.isDir[file]; !wanted || name == "" {
			continue
		}
		complete[file] = event.Mask&(unix.IN_CLOSE_WRITE|unix.IN_MOVED_TO) != 0
		if event.Mask&(unix.IN_DELETE|unix.IN_MOVED_FROM) != 0 {
			s.missing[file] = time.Now()
		}
	}
	// A digest counts only if the file has not been written again since it was taken.
	for file, digest := range readings {
		if _, again := complete[file]; !again {
			s.seen[file] = append(s.seen[file], digest)
		}
	}
	for file, since := range s.missing {
		_, err := os.Lstat(s.repo.Path(file))
		if err != nil && time.Since(since) < instant {
			continue
		}
		delete(s.missing, file)
		if err != nil {
			s.seen[file] = append(s.seen[file], "gone")
		} else if s.isDir[file] {
			s.enter(file)
		}
	}
	readings = map[string]string{}
	for file, done := range complete {
		if !done {
			continue
		}
		// The next writer empties the file an instant before that shows as an event.
		digest, size, _ := Sum(s.repo.Path(file))
		if info, err := os.Stat(s.repo.Path(file)); err == nil && size > 0 && info.Size() == size {
			readings[file] = digest
		}
	}
	return readings
}
