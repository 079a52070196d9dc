package proc

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

const (
	// tick is how often a running process is measured. Most have exited before the first.
	tick = 20 * time.Millisecond
	// linger is how long go test lets a child hold a finished test's output open.
	linger = time.Minute
)

var errAbandoned = errors.New("the keeper's parent is gone")

// A supervisor runs processes inside the keeper.
type supervisor struct {
	null     int
	buffer   []byte
	tree     processTree
	threads  map[filterKind]*filterThread
	rules    sandbox.Rules
	echo     func([]byte) // passes a live process's output on
	resident *child
}

func (s *supervisor) supervise(spec Spec) (Result, error) {
	if spec.Resident && spec.Path == "" {
		return s.turn(spec)
	} else if spec.Resident {
		return s.startResident(spec)
	}
	c, err := s.start(spec)
	if err != nil {
		return Result{}, err
	}
	err = s.watch(c, spec)
	c.result.Usage.Wall = time.Since(c.started)
	if spec.Live && errors.Is(err, errAbandoned) {
		s.askToEnd(c)
	}
	if c.exited.IsZero() {
		_ = unix.Kill(-c.pid, unix.SIGKILL)
	}
	if !spec.Stay || c.exited.IsZero() {
		s.killAll(c)
	}
	c.result.Seen = c.tracer.seen()
	s.drain(c)
	c.close()
	c.result.Stdout = c.streams[0].bytes()
	if !spec.joined() {
		c.result.Stderr = c.streams[1].bytes()
	}
	return c.result, err
}

// askToEnd asks the child's group to end, and gives it some time for that.
func (s *supervisor) askToEnd(c *child) {
	_ = unix.Kill(-c.pid, unix.SIGTERM)
	for asked := time.Now(); c.reap() && time.Since(asked) < grace; {
		if c.tracer.hasPending() {
			c.tracer.handleNext()
		} else if !s.read(c.streams[0]) {
			time.Sleep(tick)
		}
	}
}

// killAll ends the keeper's descendants, and counts their usage as the child's.
func (s *supervisor) killAll(c *child) {
	for c.reap() {
		for _, p := range s.tree.descendants() {
			_ = unix.Kill(p.pid, unix.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

// watch collects output until the run is over or past a limit.
func (s *supervisor) watch(c *child, spec Spec) error {
	const parent, exit, systemCall, answer, output = 0, 1, 2, 3, 4 // the places in fds
	meter := meter{
		limits: spec.Limits, before: c.before, started: c.started, last: time.Now(), waitsForKeeper: c.tracer.hasPending,
	}
	for {
		fds := []unix.PollFd{readable(unix.Stdin), readable(-1), c.tracer.pollFd(), c.turns.pollFd()}
		wait := max(0, tick-time.Since(meter.last)) + time.Millisecond
		if c.pidfd < 0 { // a kernel before 5.3
			wait = time.Millisecond
		} else if c.exited.IsZero() {
			fds[exit] = readable(c.pidfd)
		}
		for _, out := range c.streams {
			fds = append(fds, readable(out.fd))
		}
		if _, err := unix.Poll(fds, int(wait.Milliseconds())); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		if fds[parent].Revents != 0 {
			return errAbandoned
		}
		if fds[systemCall].Revents != 0 {
			c.tracer.handleNext()
			if c.tracer.guard.stopped() {
				c.result.End = Denied
				return c.tracer.guard.err
			}
		}
		for i, out := range c.streams {
			if fds[output+i].Revents != 0 {
				s.read(out)
			}
		}
		c.reap()
		if fds[answer].Revents != 0 {
			c.result.Answer = c.turns.read(s.buffer)
			if c.result.Answer != "" {
				return nil
			}
		}
		if !c.exited.IsZero() {
			if !spec.Test || c.streams[0].fd < 0 {
				return nil
			}
			if time.Since(c.exited) > linger {
				c.result.End = Blocked
				return nil
			}
		}
		if time.Since(meter.last) < tick {
			continue
		}
		if spec.Limits == (Limits{}) {
			meter.last = time.Now()
			continue
		}
		c.result.End = meter.read(s.tree.descendants(), c.result.Usage.CPU)
		c.result.Usage.Memory = max(c.result.Usage.Memory, meter.peak)
		if c.result.End != Exited {
			c.result.Timer = meter.timer
			return nil
		}
	}
}

// readable returns the entry of a poll that waits for input. A poll passes over -1.
func readable(fd int) unix.PollFd { return unix.PollFd{Fd: int32(fd), Events: unix.POLLIN} }

// drain reads all the output that a child has written so far.
func (s *supervisor) drain(c *child) {
	for _, out := range c.streams {
		for s.read(out) {
		}
	}
}

// read takes one buffer from the stream, and reports whether there was any.
func (s *supervisor) read(out *stream) bool {
	if out.fd < 0 {
		return false
	}
	n, err := unix.Read(out.fd, s.buffer)
	if n > 0 {
		_, _ = out.Write(s.buffer[:n]) // a capture never fails
		if out.live {
			s.echo(s.buffer[:n])
		}
	} else if err == nil {
		unix.Close(out.fd)
		out.fd = -1
	}
	return n > 0
}

// reap collects the keeper's dead children, and reports whether any live.
func (c *child) reap() bool {
	for {
		var status unix.WaitStatus
		var usage unix.Rusage
		pid, err := unix.Wait4(-1, &status, unix.WNOHANG, &usage)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if pid <= 0 {
			return err == nil
		}
		c.result.Usage.CPU += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		c.result.Usage.Memory = max(c.result.Usage.Memory, int64(usage.Maxrss)<<10)
		if pid == c.pid {
			c.exited = time.Now()
			c.result.ExitCode = status.ExitStatus()
			if status.Signaled() {
				c.result.Signal = status.Signal()
			}
		}
	}
}
