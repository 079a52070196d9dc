package proc

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"iter"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// An endpoint is what a call binds or connects to. It is zero for anything but TCP and Unix sockets.
type endpoint struct {
	tcp  netip.AddrPort
	unix string // a real path, or @NAME
}

func (e endpoint) String() string {
	if e.unix != "" {
		return e.unix
	}
	return e.tcp.String()
}

// endpoint reads the address of a bind, a connect or a send.
func (c *call) endpoint() (e endpoint, err error) {
	address, size := c.args[1], c.args[2]
	switch c.number {
	case unix.SYS_SENDTO:
		address, size = c.args[4], c.args[5]
	case unix.SYS_SENDMSG:
		header, err := c.read(c.args[1], make([]byte, 12))
		if len(header) < 12 {
			return e, err
		}
		address, size = binary.NativeEndian.Uint64(header), uint64(binary.NativeEndian.Uint32(header[8:]))
	}
	raw, err := c.read(address, make([]byte, min(uint32(size), unix.SizeofSockaddrAny)))
	if len(raw) < 3 {
		return e, err
	}
	var host netip.Addr
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == unix.AF_UNIX && raw[2] == 0:
		e.unix = "@" + strings.Trim(string(raw[2:]), "\x00")
	case family == unix.AF_UNIX:
		name, _, _ := strings.Cut(string(raw[2:]), "\x00")
		e.unix, err = c.resolve(here, name, c.number != unix.SYS_BIND)
	case family == unix.AF_INET && len(raw) >= 8:
		host = netip.AddrFrom4([4]byte(raw[4:]))
	case family == unix.AF_INET6 && len(raw) >= 24:
		host = netip.AddrFrom16([16]byte(raw[8:])).Unmap()
	}
	if host.IsValid() && c.isStream() {
		e.tcp = netip.AddrPortFrom(host, binary.BigEndian.Uint16(raw[2:]))
	}
	return e, err
}

func (c *call) isStream() bool {
	var protocol [32]byte
	_, err := unix.Getxattr(c.link(int32(c.args[0])), "system.sockprotoname", protocol[:])
	return err != nil || bytes.Contains(protocol[:], []byte("TCP"))
}

// servers names the sockets that could take a connection to an endpoint: as /proc/PID/fd does for TCP, and else by the
// endpoint itself. There are none if it is on this machine and nothing listens there.
func (c *call) servers(e endpoint) []string {
	switch host := e.tcp.Addr(); {
	case strings.HasPrefix(e.unix, "@"):
		listed := strings.ReplaceAll(e.unix, "\x00", "@")
		for fields := range rows(fmt.Sprintf("/proc/%d/net/unix", c.thread)) {
			if len(fields) > 7 && strings.TrimRight(strings.Join(fields[7:], " "), "@") == listed {
				return []string{e.unix}
			}
		}
		return nil
	case e.unix != "":
		if info, err := os.Lstat(e.unix); err != nil || info.Mode().Type() != os.ModeSocket {
			return nil
		}
	case host.IsLoopback() || host.IsUnspecified():
		return c.listeners(e.tcp)
	case isOwnAddress(host):
		if sockets := c.listeners(e.tcp); len(sockets) > 0 { // without one, the port may lead to a container
			return sockets
		}
	}
	return []string{e.String()}
}

func isOwnAddress(host netip.Addr) bool {
	all, _ := net.InterfaceAddrs() // an address that is not known to be this machine's is another's
	return slices.ContainsFunc(all, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr().Unmap() == host
	})
}

// listeners returns the sockets that listen on an address of this machine. One for IPv6 takes IPv4 too, unless
// another does.
func (c *call) listeners(to netip.AddrPort) (sockets []string) {
	const listening = "0A"
	tables := []string{"tcp", "tcp6"}
	if to.Addr().Is6() {
		tables = tables[1:]
	}
	for _, table := range tables {
		for fields := range rows(fmt.Sprintf("/proc/%d/net/%s", c.thread, table)) {
			if len(fields) < 10 || fields[3] != listening { // they come first
				break
			}
			on := parseListed(fields[1])
			sameHost := on.Addr() == to.Addr() || on.Addr().IsUnspecified() || to.Addr().IsUnspecified()
			if sameHost && on.Port() == to.Port() {
				sockets = append(sockets, "socket:["+fields[9]+"]")
			}
		}
		if len(sockets) > 0 {
			break
		}
	}
	return sockets
}

// parseListed reads an address of /proc/net/tcp, whose words are in this machine's order.
func parseListed(text string) netip.AddrPort {
	words, port, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(words)
	for word := range slices.Chunk(raw[:len(raw)/4*4], 4) {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	host, _ := netip.AddrFromSlice(raw)
	number, _ := strconv.ParseUint(port, 16, 16)
	return netip.AddrPortFrom(host.Unmap(), uint16(number))
}

// rows yields the fields of each socket in a table of /proc/net.
func rows(path string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		f, err := os.Open(path)
		if err != nil {
			return
		}
		defer f.Close()
		lines := bufio.NewScanner(f)
		lines.Scan() // the heading
		for lines.Scan() && yield(strings.Fields(lines.Text())) {
		}
	}
}

// isSystemSocket reports whether the C library asks a socket for the names of users and hosts, or logs to it.
func isSystemSocket(path string) bool {
	return path == "/dev/log" || slices.ContainsFunc([]string{
		"/run/nscd/", "/run/nslcd/", "/run/systemd/resolve/", "/run/systemd/userdb/", "/run/systemd/journal/",
		"/run/avahi-daemon/", "/var/lib/sss/pipes/",
	}, func(dir string) bool { return strings.HasPrefix(path, dir) || strings.HasPrefix(path, "/var"+dir) })
}
