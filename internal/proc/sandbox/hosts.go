package sandbox

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// CheckServer returns an error unless an entry of [Policy.Connect] is well formed.
func CheckServer(entry string) error {
	if _, _, ok := splitServer(entry); ok || isSocket(entry) {
		return nil
	}
	return errors.New(`give a host and a port, such as "localhost:5432" or "localhost:*", ` +
		`or the absolute path of a socket`)
}

// splitServer splits HOST:PORT. The port that it returns is a plain number or "*".
func splitServer(entry string) (host, port string, ok bool) {
	host, port, err := net.SplitHostPort(entry)
	if err != nil || host == "" || host != "*" && strings.ContainsAny(host, "/*@ \t") {
		return "", "", false
	}
	if port == "*" {
		return host, port, true
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return host, strconv.FormatUint(number, 10), err == nil && number > 0
}

func isSocket(entry string) bool {
	return filepath.IsAbs(entry) || strings.HasPrefix(entry, "/") || strings.HasPrefix(entry, "@")
}

// hosts holds the addresses that each name has been found to have.
type hosts map[string][]netip.Addr

// allow reports whether one of the entries stands for a server, which is a socket or an IP address with a port.
func (h *hosts) allow(entries []string, server string) bool {
	to, err := netip.ParseAddrPort(server)
	return slices.ContainsFunc(entries, func(entry string) bool {
		if err != nil || isSocket(entry) {
			return fileutil.Within(entry, server)
		}
		host, port, ok := splitServer(entry)
		return ok && (port == "*" || port == strconv.Itoa(int(to.Port()))) && h.resolvesTo(host, to.Addr())
	})
}

// resolvesTo reports whether a host's name or address stands for an address.
func (h *hosts) resolvesTo(host string, address netip.Addr) bool {
	local := func(a netip.Addr) bool {
		return a == netip.IPv6Loopback() || a == netip.AddrFrom4([4]byte{127, 0, 0, 1}) || a.IsUnspecified()
	}
	same := func(a netip.Addr) bool {
		return a.Unmap().WithZone("") == address || local(a.Unmap()) && local(address)
	}
	if host == "*" {
		return true
	} else if literal, err := netip.ParseAddr(host); err == nil {
		return same(literal)
	} else if strings.EqualFold(host, "localhost") {
		return address.IsLoopback() || address.IsUnspecified()
	}
	if !slices.ContainsFunc((*h)[host], same) { // a name may have other addresses by now
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // a name that is not found allows nothing
		if *h == nil {
			*h = hosts{}
		}
		(*h)[host] = append((*h)[host], found...)
	}
	return slices.ContainsFunc((*h)[host], same)
}
