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

// A witness notes what one run's calls say, and shows them to its guard. A nil one sees nothing.
type witness struct {
	tap      *tap
	guard    *guard
	watch    Watch
	files    bool            // its tap stops the calls that use a path
	paths    map[string]bool // true if it was opened
	own      map[string]bool // the sockets that it listens on
	services map[string]bool // the servers of others that it connected to
	linked   bool            // it has made a symbolic link
}

func newWitness(t *tap, watch Watch, g *guard) *witness {
	return &witness{
		tap: t, guard: g, watch: max(watch, Connections), files: watch == Files,
		paths: map[string]bool{}, own: map[string]bool{}, services: map[string]bool{},
	}
}

func (w *witness) pollFd() unix.PollFd {
	if w == nil {
		return unix.PollFd{Fd: -1}
	}
	return unix.PollFd{Fd: int32(w.tap.listener), Events: unix.POLLIN}
}

// holds reports whether a call is waiting to be heard.
func (w *witness) holds() bool {
	waiting, _ := unix.Poll([]unix.PollFd{w.pollFd()}, 0)
	return waiting > 0
}

func (w *witness) seen() Seen {
	if w == nil {
		return Seen{}
	}
	s := Seen{Watch: w.watch, Services: slices.Sorted(maps.Keys(w.services))}
	for _, path := range slices.Sorted(maps.Keys(w.paths)) {
		if w.paths[path] {
			s.Opened = append(s.Opened, path)
		} else {
			s.Examined = append(s.Examined, path)
		}
	}
	if w.guard != nil {
		s.Forbidden = w.guard.forbidden
	}
	return s
}

// hear deals with one waiting call.
func (w *witness) hear() {
	w.tap.next(func(c *call) bool {
		switch w.guard.look(c); {
		case c.arch != abi.audit:
		case c.number == unix.SYS_LISTEN:
			if socket, err := os.Readlink(c.link(int32(c.args[0]))); err == nil {
				w.claim(socket)
			}
		case c.number == unix.SYS_BIND:
			w.bind(c)
		case c.number == unix.SYS_CONNECT, c.number == unix.SYS_SENDTO, c.number == unix.SYS_SENDMSG:
			w.connect(c)
		case !w.files || !slices.Contains(pathCalls, c.number):
		case c.number == unix.SYS_SYMLINKAT:
			w.linked = true
		case c.number == unix.SYS_CHDIR:
			w.path(c, here, 0)
		default:
			w.path(c, int32(c.args[0]), 1)
		}
		return !w.guard.stopped()
	})
}

// failed deals with the error of a look at a call, which may be nil.
func (w *witness) failed(err error) bool {
	if w.guard.unreadable(err); err != nil {
		w.watch = Unwatched
	}
	return err != nil
}

func (w *witness) claim(socket string) {
	w.own[socket] = true
	w.guard.serves(socket)
}

func (w *witness) bind(c *call) {
	e, err := c.endpoint()
	if w.failed(err) || e.unix == "" || len(c.servers(e)) > 0 { // a name that is taken stays its owner's
		return
	}
	if !filepath.IsAbs(e.unix) || w.guard.uses(makes, e.unix, 0) {
		w.claim(e.unix)
	}
}

func (w *witness) connect(c *call) {
	e, err := c.endpoint()
	if w.failed(err) || e == (endpoint{}) || isSystemSocket(e.unix) {
		return
	}
	others := func(socket string) bool { return !w.own[socket] && !w.guard.served(socket) }
	if slices.ContainsFunc(c.servers(e), others) && w.guard.weigh(sandbox.Connect, e.String()) {
		w.services[e.String()] = true
	}
}

// path notes the name in an argument, which starts from a folder.
func (w *witness) path(c *call, dir int32, argument int) {
	path, err := c.text(argument)
	if err != nil {
		w.watch = Unwatched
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
	switch flags := c.args[2]; {
	case c.number == unix.SYS_OPENAT && flags&unix.O_ACCMODE == unix.O_WRONLY && flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT:
		path, opens = filepath.Dir(path), false // what was in the file makes no difference to it
	case c.number == unix.SYS_RENAMEAT || c.number == unix.SYS_RENAMEAT2:
		if info, err := os.Lstat(path); err == nil && info.IsDir() { // its files could now be read under other names
			w.watch = min(w.watch, Connections)
		}
	}
	if w.note(path, opens); w.linked {
		w.note(sandbox.RealPath(path), opens)
	}
}

func (w *witness) note(path string, opens bool) {
	if len(w.paths) < maxPaths {
		w.paths[path] = w.paths[path] || opens
	} else {
		w.watch = min(w.watch, Connections)
	}
}
