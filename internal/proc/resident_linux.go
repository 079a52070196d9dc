package proc

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// recovery is what a resident may use to answer, once the processes of a turn have been ended under it.
const recovery = 2 * time.Second

// A line is the keeper's end of a resident's two pipes.
type line struct {
	turns, answers *os.File
	heard          []byte
	closed         bool
}

// openLine also returns the resident's ends.
func openLine() (l *line, theirs [2]*os.File, err error) {
	l = &line{}
	if theirs[0], l.turns, err = os.Pipe(); err == nil {
		l.answers, theirs[1], err = os.Pipe()
	}
	return l, theirs, err
}

func (l *line) pollFd() unix.PollFd {
	if l == nil || l.closed {
		return unix.PollFd{Fd: -1}
	}
	return unix.PollFd{Fd: int32(l.answers.Fd()), Events: unix.POLLIN}
}

// hear reads what is there, and returns the answer once it is whole.
func (l *line) hear(buffer []byte) string {
	n, err := l.answers.Read(buffer)
	l.heard, l.closed = append(l.heard, buffer[:n]...), err != nil
	answer, rest, whole := bytes.Cut(l.heard, []byte("\n"))
	if !whole {
		return ""
	}
	l.heard = rest
	return string(answer)
}

// reside starts a resident, or with no program in the spec gives it a turn.
func (s *supervisor) reside(spec Spec) (_ Result, err error) {
	if spec.Path != "" {
		s.evict()
		if s.resident, err = s.start(spec); err != nil {
			return Result{}, err
		}
	} else if s.resident == nil {
		return Result{}, errors.New("there is no resident process")
	}
	c := s.resident
	var before []process
	if spec.Path == "" {
		if (spec.Sandbox == nil) != (c.witness == nil || c.witness.guard == nil) {
			return Result{}, errors.New("a resident and its turns must all have a sandbox, or none")
		} else if spec.Sandbox != nil {
			if c.witness.guard, err = s.guard(spec.Sandbox); err != nil {
				return Result{}, err
			}
		}
		before = s.family.members()
		c.started, c.result, c.streams[0].capture = time.Now(), Result{Pid: c.pid}, newCapture(spec)
		_, _ = c.line.turns.Write([]byte{'\n'}) // one that is gone will not answer
	}
	c.before = total(before)
	err = s.watch(c, spec)
	c.result.Usage.Wall = time.Since(c.started)
	if end := c.result.End; end != Exited && end != Denied && err == nil && len(before) > 0 {
		if s.end(c, func(p process) bool {
			return !slices.ContainsFunc(before, func(old process) bool { return old.pid == p.pid })
		}) {
			c.before = total(s.family.members())
			c.before.CPU += c.result.Usage.CPU
			err = s.watch(c, Spec{Limits: Limits{CPU: recovery, Idle: recovery}})
		}
		if c.before = total(before); c.result.End != Denied {
			c.result.End = end
		}
	}
	if c.result.Answer == "" || !c.exited.IsZero() {
		c.result.Answer = ""
		s.evict()
	} else {
		// What has lost its parent is left over from the turn. The resident's own children may be there to stay.
		s.end(c, func(p process) bool { return p.parent == os.Getpid() && p.pid != c.pid })
		for s.read(c.streams[0]) {
		}
	}
	result, now := c.result, total(s.family.members())
	result.Usage.CPU, result.Held = max(0, result.Usage.CPU+now.CPU-c.before.CPU), now.Memory
	result.Stdout, result.Seen = c.streams[0].bytes(), c.witness.seen()
	return result, err
}

// total returns what some processes have used, and hold.
func total(members []process) (sum Usage) {
	for _, p := range members {
		sum.CPU, sum.Memory = sum.CPU+p.cpu, sum.Memory+p.resident
	}
	return sum
}

// end kills the descendants that are wanted until none lives, and reports whether there were any.
func (s *supervisor) end(c *child, wanted func(process) bool) (found bool) {
	for {
		living := slices.DeleteFunc(s.family.members(), func(p process) bool { return p.state == 'Z' || !wanted(p) })
		if len(living) == 0 {
			return found
		}
		for _, p := range living {
			_ = unix.Kill(p.pid, unix.SIGKILL)
		}
		time.Sleep(time.Millisecond)
		found = true
		c.reap()
	}
}

// evict ends the resident, if there is one.
func (s *supervisor) evict() {
	c := s.resident
	if c == nil {
		return
	}
	s.killAll(c)
	for s.read(c.streams[0]) {
	}
	c.closeStreams()
	unix.Close(c.pidfd)
	c.line.turns.Close()
	c.line.answers.Close()
	s.resident = nil
}
