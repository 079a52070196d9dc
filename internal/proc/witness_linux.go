package proc

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// maxPaths bounds what is noted of one run. Past it, its files count as unseen.
const maxPaths = 20000

// A witness notes what one run's calls say. A nil one sees nothing.
type witness struct {
	tap      *tap
	watch    Watch
	paths    map[string]bool // true if it was opened
	own      map[string]bool // the sockets that it listens on, and the paths that it bound
	services map[string]bool // every address that it connected to; true if that was another's
	linked   bool            // it has made a symbolic link
	buffer   [unix.PathMax]byte
}

func newWitness(t *tap, watch Watch) *witness {
	return &witness{tap: t, watch: watch, paths: map[string]bool{}, own: map[string]bool{}, services: map[string]bool{}}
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
	s := Seen{Watch: w.watch}
	for _, path := range slices.Sorted(maps.Keys(w.paths)) {
		if w.paths[path] {
			s.Opened = append(s.Opened, path)
		} else {
			s.Examined = append(s.Examined, path)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(w.services)) {
		if w.services[address] {
			s.Services = append(s.Services, address)
		}
	}
	return s
}

func (w *witness) hear() {
	w.tap.next(func(c *call) {
		switch c.number {
		case unix.SYS_LISTEN:
			socket, _ := os.Readlink(c.descriptor())
			w.own[socket] = true
		case unix.SYS_BIND, unix.SYS_CONNECT:
			w.address(c)
		case unix.SYS_SYMLINKAT:
			w.linked = true
		case unix.SYS_CHDIR:
			here := unix.AT_FDCWD
			c.args[0], c.args[1] = uint64(here), c.args[0]
			w.path(c)
		default:
			w.path(c)
		}
	})
}

// descriptor returns the /proc link for the call's first argument.
func (c *call) descriptor() string {
	if int32(c.args[0]) == unix.AT_FDCWD {
		return c.folder()
	}
	return fmt.Sprintf("/proc/%d/fd/%d", c.thread, int32(c.args[0]))
}

func (c *call) folder() string { return fmt.Sprintf("/proc/%d/cwd", c.thread) }

// pointee returns the memory at the call's second argument, as far as it is mapped.
func (w *witness) pointee(c *call, size int) []byte {
	at, page := uintptr(c.args[1]), uintptr(os.Getpagesize())
	first := min(size, int(page-at%page))
	local := unix.Iovec{Base: &w.buffer[0]}
	local.SetLen(size)
	n, err := unix.ProcessVMReadv(int(c.thread), []unix.Iovec{local}, []unix.RemoteIovec{{Base: at, Len: first}, {Base: at + uintptr(first), Len: size - first}}, 0)
	if err != nil && !errors.Is(err, unix.ESRCH) && !errors.Is(err, unix.EFAULT) {
		w.watch = Unwatched
	}
	return w.buffer[:max(n, 0)]
}

// path notes a call that starts with a folder's descriptor and a name.
func (w *witness) path(c *call) {
	name, _, _ := bytes.Cut(w.pointee(c, len(w.buffer)), []byte{0})
	path := string(name)
	if path == "" {
		return
	}
	if path[0] != '/' {
		folder, err := os.Readlink(c.descriptor())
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
		w.note(resolved(path), opens)
	}
}

func (w *witness) note(path string, opens bool) {
	if len(w.paths) < maxPaths {
		w.paths[path] = w.paths[path] || opens
	} else {
		w.watch = min(w.watch, Connections)
	}
}

// resolved follows the symbolic links in as much of a path as exists.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func (w *witness) address(c *call) {
	raw := w.pointee(c, int(min(uint32(c.args[2]), unix.SizeofSockaddrAny)))
	if len(raw) < 3 {
		return
	}
	var host netip.Addr
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == unix.AF_UNIX:
		w.local(c, raw[2:])
		return
	case family == unix.AF_INET && len(raw) >= 8:
		host = netip.AddrFrom4([4]byte(raw[4:]))
	case family == unix.AF_INET6 && len(raw) >= 24:
		host = netip.AddrFrom16([16]byte(raw[8:])).Unmap()
	default:
		return
	}
	to := netip.AddrPortFrom(host, binary.BigEndian.Uint16(raw[2:]))
	if _, known := w.services[to.String()]; known || c.number != unix.SYS_CONNECT || !isStream(c) {
		return
	}
	sockets := listeners(c.thread, to.Port())
	own := slices.ContainsFunc(sockets, func(socket string) bool { return w.own[socket] })
	// A port of this machine that nothing listens on is no service, or not yet.
	if len(sockets) > 0 || !host.IsLoopback() && !host.IsUnspecified() {
		w.services[to.String()] = !own
	}
}

// local notes a Unix socket.
func (w *witness) local(c *call, name []byte) {
	path, _, _ := strings.Cut(string(name), "\x00")
	exists := path == ""
	if exists {
		path = "@" + strings.Trim(string(name), "\x00")
	} else {
		if folder, _ := os.Readlink(c.folder()); !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		info, err := os.Stat(path)
		exists = err == nil && info.Mode().Type() == os.ModeSocket
	}
	// The C library asks these for the names of users and hosts, and logs to them.
	system := path == "/dev/log" || strings.Contains(path, "/nscd/") || strings.Contains(path, "/run/systemd/") || strings.Contains(path, "/sss/pipes/")
	if c.number == unix.SYS_BIND {
		w.own[path] = true
	} else if exists && !system && !w.own[path] {
		w.services[path] = true
	}
}

func isStream(c *call) bool {
	var protocol [32]byte
	_, err := unix.Getxattr(c.descriptor(), "system.sockprotoname", protocol[:])
	return err != nil || bytes.Contains(protocol[:], []byte("TCP"))
}

// listeners returns the sockets that listen on a TCP port, as /proc/PID/fd names them.
func listeners(thread uint32, port uint16) []string {
	const listening = "0A"
	var sockets []string
	for _, table := range []string{"tcp", "tcp6"} {
		for fields := range rows(fmt.Sprintf("/proc/%d/net/%s", thread, table)) {
			if fields[3] != listening { // they come first
				break
			}
			if strings.HasSuffix(fields[1], fmt.Sprintf(":%04X", port)) {
				sockets = append(sockets, "socket:["+fields[9]+"]")
			}
		}
	}
	return sockets
}

// rows yields the fields of each socket in a table of /proc/net.
func rows(path string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		f, err := os.Open(path)
		if err != nil {
			return
		}
		defer f.Close()
		for lines := bufio.NewScanner(f); lines.Scan(); {
			if fields := strings.Fields(lines.Text()); len(fields) > 9 && fields[0] != "sl" && !yield(fields) {
				return
			}
		}
	}
}
