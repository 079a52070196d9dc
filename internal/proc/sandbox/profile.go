package sandbox

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// A Profile is a policy for changed code in the form that macOS's sandbox-exec takes.
//
// A profile is fixed when the run starts, and knows no hosts but "localhost" and "*". So a server counts as the run's
// own if nothing listened on its port beforehand, and allowing HOST:PORT opens that port on every other machine.
// HOST:* would open them all, and so it allows nothing unless HOST is this machine or "*".
type Profile struct {
	Policy Policy
	// Listening holds the TCP ports on which this machine had servers before the run.
	Listening []uint16
	// Tag marks the run's denials in the system's log.
	Tag string
}

// forbid makes a rule kill the process that breaks it, which would otherwise see an error and fail like a test.
const forbid = `(with send-signal SIGKILL) (with message (param "TAG"))`

// baseRules hold for every run. Of the rules that match an act, the last decides.
const baseRules = `(version 1)
(allow default)
(deny signal ` + forbid + `)
(allow signal (target self) (target same-sandbox))
; ps is setuid, and no such program starts in a sandbox. It changes nothing.
(allow process-exec (literal "/bin/ps") (with no-sandbox))
(deny file-write* ` + forbid + `)
(allow file-write*
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/random") (literal "/dev/urandom")
  (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd") (literal "/dev/dtracehelper")
  (literal "/dev/tty") (literal "/dev/ptmx") (regex #"^/dev/ttys[0-9]+$"))
; These two ignore TMPDIR: the cache of Apple's git, python3 and cc, and the shell's here-documents.
(allow file-write*
  (regex #"^/private/var/folders/[^/]+/[^/]+/T/xcrun_db[^/]*$")
  (regex #"^/private(/var)?/tmp/sh-thd[^/]*$"))
`

// networkRules leave a run the loopback, name look-ups and the system's log.
const networkRules = `(deny network-outbound (remote ip "*:*") ` + forbid + `)
(deny network-outbound (remote unix-socket) ` + forbid + `)
(allow network-outbound (remote ip "localhost:*") (remote udp "*:53"))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/syslog")))
`

// Args returns the arguments of sandbox-exec that come before the command.
// Paths are passed as parameters, so that none is read as code.
func (p Profile) Args() []string {
	w := profileWriter{params: []string{"-D", "TAG=" + p.Tag}, rules: baseRules}
	var writable []string
	for _, path := range p.Policy.Write {
		if strings.HasPrefix(path, "/") {
			filter := w.below(path)
			writable = append(writable, filter)
			w.add("(allow file-write* " + filter + ")")
		}
	}
	if !p.Policy.Provisioned {
		w.network(p, writable)
	}
	return append(w.params, "-p", w.rules)
}

// A profileWriter collects a profile's rules, and the parameters that they name.
type profileWriter struct {
	params []string
	rules  string
}

func (w *profileWriter) add(rule string) { w.rules += rule + "\n" }

// below returns the filter for a path and all that lies below it.
func (w *profileWriter) below(path string) string {
	name := fmt.Sprint("PATH_", len(w.params)/2)
	w.params = append(w.params, "-D", name+"="+path)
	return `(subpath (param "` + name + `"))`
}

// network adds the rules for connections. Sockets holds the filters for the places where the run can make its own.
func (w *profileWriter) network(p Profile, sockets []string) {
	w.rules += networkRules
	closed := slices.Compact(slices.Sorted(slices.Values(p.Listening)))
	for _, server := range p.Policy.Connect {
		if strings.HasPrefix(server, "/") {
			sockets = append(sockets, w.below(server))
			continue
		}
		host, port, ok := splitServer(server)
		if !ok {
			continue
		}
		if host == "*" || isLoopbackHost(host) {
			closed = slices.DeleteFunc(closed, func(n uint16) bool { return port == "*" || port == fmt.Sprint(n) })
		}
		if host == "*" || !isLoopbackHost(host) && port != "*" {
			w.add(`(allow network-outbound (remote ip "*:` + port + `"))`)
		}
	}
	for _, filter := range sockets {
		w.add("(allow network-outbound (remote unix-socket " + filter + "))")
	}
	for _, port := range closed {
		w.add(fmt.Sprintf(`(deny network-outbound (remote tcp "localhost:%d") %s)`, port, forbid))
	}
}

func isLoopbackHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return strings.EqualFold(host, "localhost")
}
