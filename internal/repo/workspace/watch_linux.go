package workspace

import (
	"bytes"
	"encoding/binary"
	"iter"

	"golang.org/x/sys/unix"
)

// A watcher learns from inotify what a test changed, so that an untouched copy
// costs one system call to check. A nil watcher knows nothing.
type watcher struct {
	fd     int
	dirs   map[int32]string
	buffer []byte
}

func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watcher{fd: fd, dirs: map[int32]string{}, buffer: make([]byte, 64<<10)}
}

// watch reports changes in the folder at full as being in dir. It returns
// false if the system will not watch it.
func (w *watcher) watch(full, dir string) bool {
	if w == nil {
		return false
	}
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	id, err := unix.InotifyAddWatch(w.fd, full, events|unix.IN_ONLYDIR|unix.IN_DONT_FOLLOW)
	if err != nil {
		return false
	}
	w.dirs[int32(id)] = dir
	return true
}

// changes returns the names touched in each folder since the last call. If
// known is false, there may be more.
func (w *watcher) changes() (touched map[string][]string, known bool) {
	if w == nil {
		return nil, false
	}
	touched, known = map[string][]string{}, true
	for event, name := range w.events() {
		switch dir := w.dirs[event.Wd]; {
		case event.Mask&unix.IN_IGNORED != 0:
			delete(w.dirs, event.Wd)
		case event.Mask&unix.IN_Q_OVERFLOW != 0, name == "" && dir == ".":
			known = false
		case name != "": // a folder's own events also show in the one above
			touched[dir] = append(touched[dir], name)
		}
	}
	return touched, known
}

// events yields those that are waiting, each with its file's name. A failure to read them counts as an overflow.
func (w *watcher) events() iter.Seq2[unix.InotifyEvent, string] {
	return func(yield func(unix.InotifyEvent, string) bool) {
		for {
			n, err := unix.Read(w.fd, w.buffer)
			if err != nil {
				if err != unix.EAGAIN {
					yield(unix.InotifyEvent{Mask: unix.IN_Q_OVERFLOW}, "")
				}
				return
			}
			for rest := w.buffer[:n]; len(rest) > 0; {
				var event unix.InotifyEvent
				header, _ := binary.Decode(rest, binary.NativeEndian, &event)
				name := string(bytes.TrimRight(rest[header:header+int(event.Len)], "\x00"))
				if rest = rest[header+int(event.Len):]; !yield(event, name) {
					return
				}
			}
		}
	}
}

func (w *watcher) close() {
	if w != nil {
		// Closing waits on the kernel for some milliseconds, and nothing depends on it.
		go unix.Close(w.fd)
	}
}
