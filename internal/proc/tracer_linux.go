package proc

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// maxPaths bounds what is noted of one run. Past it, its files count as unseen.
const maxPaths = 20000

// A tracer records the files and servers that one run uses, and passes its system calls to the guard.
// A nil one records nothing.
type tracer struct {
	thread   *filterThread
	guard    *guard
	watch    Watch
	files    bool // it records every path
	followed []string
	readers  []Reader
	paths    map[string]bool // true if it was opened
	own      map[string]bool // the sockets that it listens on
	services map[string]bool // the servers of others that it connected to
	linked   bool            // it has made a symbolic link
}

func newTracer(thread *filterThread, spec Spec, g *guard) *tracer {
	return &tracer{
		thread: thread, guard: g, watch: max(spec.Watch, Connections), files: spec.Watch == Files, followed: spec.Followed,
		paths: map[string]bool{}, own: map[string]bool{}, services: map[string]bool{},
	}
}

func (t *tracer) pollFd() unix.PollFd {
	if t == nil {
		return readable(-1)
	}
	return readable(t.thread.listener)
}

// hasPending reports whether a call is waiting for the keeper.
func (t *tracer) hasPending() bool {
	waiting, _ := unix.Poll([]unix.PollFd{t.pollFd()}, 0)
	return waiting > 0
}

func (t *tracer) seen() Seen {
	if t == nil {
		return Seen{}
	}
	s := Seen{Watch: t.watch, Services: slices.Sorted(maps.Keys(t.services)), Readers: t.readers}
	for _, path := range slices.Sorted(maps.Keys(t.paths)) {
		if t.paths[path] {
			s.Opened = append(s.Opened, path)
		} else {
			s.Examined = append(s.Examined, path)
		}
	}
	if t.guard != nil {
		s.Forbidden = t.guard.forbidden
	}
	return s
}

// handleNext deals with one waiting call.
func (t *tracer) handleNext() {
	t.thread.next(func(c *call) bool {
		t.guard.check(c)
		switch {
		case c.arch != abi.audit:
		case c.number == unix.SYS_LISTEN:
			if socket, err := os.Readlink(c.link(int32(c.args[0]))); err == nil {
				t.claim(socket)
			}
		case c.number == unix.SYS_BIND:
			t.bind(c)
		case c.number == unix.SYS_CONNECT, c.number == unix.SYS_SENDTO, c.number == unix.SYS_SENDMSG:
			t.connect(c)
		case !t.files && len(t.followed) == 0 || !slices.Contains(pathCalls, c.number):
		case c.number == unix.SYS_SYMLINKAT:
			t.linked = true
		case c.number == unix.SYS_CHDIR:
			t.path(c, here, 0)
		default:
			t.path(c, int32(c.args[0]), 1)
		}
		return !t.guard.stopped()
	})
}

// failed reports whether a call could not be read, and then gives up the watch.
func (t *tracer) failed(err error) bool {
	t.guard.unreadable(err)
	if err != nil {
		t.watch = Unwatched
	}
	return err != nil
}

// claim records that the run listens on a socket.
func (t *tracer) claim(socket string) {
	t.own[socket] = true
	t.guard.serves(socket)
}

func (t *tracer) bind(c *call) {
	e, err := c.endpoint()
	if t.failed(err) || e.unix == "" || len(c.servers(e)) > 0 { // a name that is taken stays its owner's
		return
	}
	if !filepath.IsAbs(e.unix) || t.guard.uses(makes, e.unix, 0) {
		t.claim(e.unix)
	}
}

func (t *tracer) connect(c *call) {
	e, err := c.endpoint()
	if t.failed(err) || e == (endpoint{}) || isSystemSocket(e.unix) {
		return
	}
	others := func(socket string) bool { return !t.own[socket] && !t.guard.served(socket) }
	if slices.ContainsFunc(c.servers(e), others) && t.guard.allows(sandbox.Connect, e.String()) {
		t.services[e.String()] = true
	}
}

// path notes the name in an argument, which starts from a folder.
func (t *tracer) path(c *call, dir int32, argument int) {
	path, err := c.text(argument)
	if err != nil {
		t.watch = Unwatched
	}
	if path == "" {
		return
	}
	if path[0] != '/' {
		folder, err := os.Readlink(c.link(dir))
		if err != nil {
			return
		}
		path = folder + "/" + path
	}
	// After a symbolic link, ".." leads elsewhere than Clean thinks.
	if last := strings.LastIndex(path, "/../"); last >= 0 {
		if folder, err := filepath.EvalSymlinks(path[:last+3]); err == nil {
			path = folder + path[last+3:]
		}
	}
	path = filepath.Clean(path)
	opens := c.number == unix.SYS_OPENAT || c.number == unix.SYS_OPENAT2
	if opens && slices.Contains(t.followed, path) {
		t.readers = append(t.readers, Reader{path, c.list("cmdline"), c.list("environ")})
	}
	if !t.files {
		return
	}
	switch flags := c.args[2] & (unix.O_ACCMODE | unix.O_CREAT | unix.O_EXCL); {
	case c.number == unix.SYS_OPENAT && flags == unix.O_WRONLY|unix.O_CREAT:
		path, opens = filepath.Dir(path), false // what was in the file makes no difference to it
	case c.number == unix.SYS_RENAMEAT || c.number == unix.SYS_RENAMEAT2:
		if info, err := os.Lstat(path); err == nil && info.IsDir() { // its files could now be read under other names
			t.watch = min(t.watch, Connections)
		}
	}
	t.note(path, opens)
	if t.linked {
		t.note(sandbox.RealPath(path), opens)
	}
}

func (t *tracer) note(path string, opens bool) {
	if len(t.paths) < maxPaths {
		t.paths[path] = t.paths[path] || opens
	} else {
		t.watch = min(t.watch, Connections)
	}
}
