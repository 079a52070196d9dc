package proc

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// maxForbidden bounds what is noted of a run of unchanged code.
const maxForbidden = 100

// systemCalls change the machine as a whole, or what a path means.
var systemCalls = map[uint32]string{
	unix.SYS_MOUNT:         "mount a file system",
	unix.SYS_MOVE_MOUNT:    "mount a file system",
	unix.SYS_MOUNT_SETATTR: "change a mount",
	unix.SYS_UMOUNT2:       "unmount a file system",
	unix.SYS_PIVOT_ROOT:    "change the root file system",
	unix.SYS_SWAPON:        "turn swap on",
	unix.SYS_SWAPOFF:       "turn swap off",
	unix.SYS_REBOOT:        "restart the machine",
	unix.SYS_SETTIMEOFDAY:  "set the clock",
	unix.SYS_CLOCK_SETTIME: "set the clock",
	unix.SYS_SETHOSTNAME:   "rename the machine",
	unix.SYS_INIT_MODULE:   "load a kernel module",
	unix.SYS_FINIT_MODULE:  "load a kernel module",
	unix.SYS_DELETE_MODULE: "remove a kernel module",
}

// A guard holds one run, or one turn of a resident, to its sandbox. A nil one allows everything.
//
// It is meant for accidents. A program that sets out to escape could change a path after the guard has read it.
type guard struct {
	rules     *sandbox.Rules
	changed   bool
	forbidden []sandbox.Access
	err       error // from the journal
}

func (s *supervisor) guard(policy *sandbox.Policy) (*guard, error) {
	if policy == nil {
		return nil, nil
	}
	return &guard{rules: &s.rules, changed: policy.Changed}, s.rules.Begin(*policy)
}

// stopped reports whether the run must end at once.
func (g *guard) stopped() bool {
	return g != nil && (g.err != nil || g.changed && len(g.forbidden) > 0)
}

// allows reports whether changed code may make an access, and records it if not.
func (g *guard) allows(op sandbox.Op, target string) bool {
	if g == nil {
		return true
	}
	a := sandbox.Access{Op: op, Target: target}
	allowed, err := g.rules.Decide(a)
	g.err = cmp.Or(g.err, err)
	if !allowed && len(g.forbidden) < maxForbidden && !slices.Contains(g.forbidden, a) {
		g.forbidden = append(g.forbidden, a)
	}
	return allowed
}

// unreadable forbids a call that could not be looked at, given the error of that look. A nil error forbids nothing.
func (g *guard) unreadable(err error) {
	if err != nil {
		const what = "make a call that cannot be looked into, as a process of another user does"
		g.allows(sandbox.Other, what+" ("+err.Error()+")")
	}
}

// check decides a call, unless it is one on a socket.
func (g *guard) check(c *call) {
	if g == nil {
		return
	} else if c.arch != abi.audit {
		g.allows(sandbox.Other, "run a program that is built for another architecture")
		return
	}
	for _, o := range fileCalls[c.number] {
		if o.use == opens && c.args[o.flags]&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) == 0 {
			continue // only a watch has stopped it
		}
		path, flags, err := o.locate(c)
		g.unreadable(err)
		if !g.uses(o.use, path, flags) {
			return
		}
	}
	if _, signals := signalCalls[c.number]; signals {
		outsider, err := c.outsider()
		g.unreadable(err)
		if outsider != "" {
			g.allows(sandbox.Signal, outsider)
		}
	}
	if what, found := systemCalls[c.number]; found {
		g.allows(sandbox.Other, what)
	}
}

// uses decides what a call does with a real path, which may be "". It reports whether the run goes on.
func (g *guard) uses(u use, path string, flags uint64) bool {
	if g != nil && path != "" && !g.rules.Writable(path) {
		if op, has := effect(u, path, flags); has {
			g.allows(op, path)
		} else if u == makes {
			g.err = cmp.Or(g.err, g.rules.WouldCreate(path))
		}
	}
	return !g.stopped()
}

// serves records for the other workers that a socket is the tests' own. Two runs may meet on a fixed port.
func (g *guard) serves(socket string) {
	if g != nil {
		g.err = cmp.Or(g.err, g.rules.Serves(socket))
	}
}

func (g *guard) served(socket string) bool {
	if g == nil {
		return false
	}
	served, err := g.rules.Served(socket)
	g.err = cmp.Or(g.err, err)
	return served
}
