package proc

import (
	"encoding/binary"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	forever = time.Duration(math.MaxInt64)
	// monitorSleep is how long the Go runtime's monitor thread sleeps when no timer
	// is nearer. It wakes nobody. A wait for a timer is never this round.
	monitorSleep = time.Minute
)

// A meter holds one run to its limits.
type meter struct {
	limits         Limits
	before         Usage // what a resident had used before its turn
	started, last  time.Time
	idle           time.Duration
	peak           int64
	timer          time.Duration // the longest that the whole run has slept for
	waitsForKeeper func() bool   // whether a thread waits for the keeper itself
	asleep         string        // the last reading's fingerprint, if every thread slept
}

// read measures the run, and returns Exited if it may go on.
func (m *meter) read(members []process, reaped time.Duration) End {
	elapsed := min(time.Since(m.last), 2*tick) // a suspended machine is not an idle test
	m.last = time.Now()
	now := total(members)
	cpu, resident := reaped+now.CPU-m.before.CPU, now.Memory-m.before.Memory
	m.peak = max(m.peak, resident)
	switch {
	case m.limits.Memory > 0 && resident > m.limits.Memory:
		return OutOfMemory
	case m.limits.CPU > 0 && cpu > m.limits.CPU:
		return OutOfCPU
	case m.limits.Idle == 0:
		return Exited
	case time.Since(m.started) > time.Minute+20*(m.limits.CPU+m.limits.Idle):
		return Stalled // neither running nor asleep: stuck on a disk, say
	}

	threads, asleep := sleepers(members)
	if !asleep || m.waitsForKeeper() {
		m.asleep = ""
		return Exited
	}
	m.idle += elapsed
	s := readSleep(threads)
	// Threads are read one by one. Only two equal readings show that none woke another in between.
	still := s.fingerprint == m.asleep
	m.asleep = s.fingerprint
	if still && s.shortest != forever {
		m.timer = max(m.timer, s.shortest)
	}
	if m.idle <= m.limits.Idle && !(still && s.known && s.shortest > m.limits.Idle) {
		return Exited
	}
	if s.known && !wakeableFromOutside(members) {
		return Blocked
	}
	// A thread that woke while it was read is not known, so one such reading settles nothing.
	if m.idle > m.limits.Idle && (still || m.idle > m.limits.Idle+10*tick) {
		return Stalled
	}
	return Exited
}

// sleepers returns the /proc folders of all live threads, if each is asleep.
func sleepers(members []process) (threads []string, asleep bool) {
	for _, p := range members {
		for _, name := range names(p.dir() + "/task") {
			dir := p.dir() + "/task/" + name
			t, ok := readStat(dir)
			switch {
			case !ok || t.state == 'R' || t.state == 'D':
				return nil, false
			case t.state != 'Z':
				threads = append(threads, dir)
			}
		}
	}
	return threads, true
}

// A sleep describes what a set of sleeping threads waits for.
type sleep struct {
	known       bool          // each waits for a timer or for another of the set
	shortest    time.Duration // the shortest timeout that is known, from when its wait began or from now
	fingerprint string        // changes whenever a thread runs
}

func readSleep(threads []string) sleep {
	s := sleep{known: len(threads) > 0, shortest: forever}
	for _, dir := range threads {
		timeout, known := waitOf(dir)
		s.known = s.known && known
		if known {
			s.shortest = min(s.shortest, timeout)
		}
		status, _ := os.ReadFile(dir + "/status")
		_, switches, found := strings.Cut(string(status), "voluntary_ctxt_switches")
		s.known = s.known && found
		s.fingerprint += dir + switches
	}
	return s
}

// waitOf returns the timeout of the system call that a thread sleeps in.
func waitOf(thread string) (timeout time.Duration, known bool) {
	text, _ := os.ReadFile(thread + "/syscall")
	fields := strings.Fields(string(text)) // the call's number, six arguments, two pointers
	if len(fields) < 7 {
		return 0, false
	}
	field := func(n int) uint64 {
		v, _ := strconv.ParseUint(fields[n], 0, 64)
		return v
	}
	const futexWait, futexCommand = 0, 0x7f
	switch field(0) {
	case unix.SYS_FUTEX:
		if field(4) == 0 {
			return forever, true
		}
		if field(2)&futexCommand == futexWait { // the others take an absolute time
			timeout, known = readTimespec(thread, field(4))
			if timeout == monitorSleep {
				timeout = forever
			}
			return timeout, known
		}
	case unix.SYS_EPOLL_PWAIT:
		if ms := int32(field(4)); ms >= 0 {
			return time.Duration(ms) * time.Millisecond, true
		}
		return forever, true
	case unix.SYS_NANOSLEEP:
		return readTimespec(thread, field(1))
	case unix.SYS_CLOCK_NANOSLEEP:
		if field(2)&unix.TIMER_ABSTIME == 0 {
			return readTimespec(thread, field(3))
		}
		var now unix.Timespec
		end, known := readTimespec(thread, field(3))
		known = known && unix.ClockGettime(int32(field(1)), &now) == nil
		return max(0, end-time.Duration(now.Nano())), known
	case unix.SYS_WAITID, unix.SYS_WAIT4, unix.SYS_READ, unix.SYS_WRITE:
		return forever, true // on a child or a pipe; wakeableFromOutside rules out the rest
	}
	return 0, false
}

func readTimespec(thread string, address uint64) (time.Duration, bool) {
	memory, err := os.Open(thread + "/mem")
	if err != nil {
		return 0, false
	}
	defer memory.Close()
	var t unix.Timespec
	raw := make([]byte, binary.Size(t))
	if _, err := memory.ReadAt(raw, int64(address)); err != nil {
		return 0, false
	}
	if _, err := binary.Decode(raw, binary.NativeEndian, &t); err != nil {
		return 0, false
	}
	if int64(t.Sec) > math.MaxInt32-1 {
		return forever, true
	}
	return time.Duration(t.Nano()), true
}

// wakeableFromOutside reports whether a process holds a descriptor through which
// something else could wake it: a socket, a named pipe, a watch, a device.
func wakeableFromOutside(members []process) bool {
	for _, p := range members {
		for _, fd := range names(p.dir() + "/fd") {
			path := p.dir() + "/fd/" + fd
			target, _ := os.Readlink(path)
			switch target {
			case os.DevNull, "anon_inode:[eventpoll]", "anon_inode:[eventfd]", "anon_inode:[pidfd]":
				continue
			}
			if strings.HasPrefix(target, "pipe:") || strings.HasPrefix(target, "pidfd:") {
				continue
			}
			info, err := os.Stat(path)
			if err != nil || !strings.HasPrefix(target, "/") || !info.Mode().IsRegular() && !info.IsDir() {
				return true
			}
		}
	}
	return false
}
