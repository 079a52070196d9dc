package proc

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// recovery is the time that a resident has to answer, once the processes of a turn have been killed under it.
const recovery = 2 * time.Second

// turnPipes are the keeper's ends of a resident's two pipes.
type turnPipes struct {
	requests, answers *os.File
	partial           []byte // of an answer
	closed            bool
}

// openTurnPipes also returns the resident's ends.
func openTurnPipes() (p *turnPipes, theirs [2]*os.File, err error) {
	p = &turnPipes{}
	if theirs[0], p.requests, err = os.Pipe(); err == nil {
		p.answers, theirs[1], err = os.Pipe()
	}
	return p, theirs, err
}

func (p *turnPipes) pollFd() unix.PollFd {
	if p == nil || p.closed {
		return readable(-1)
	}
	return readable(int(p.answers.Fd()))
}

// read takes what is there, and returns the answer once it is whole.
func (p *turnPipes) read(buffer []byte) string {
	n, err := p.answers.Read(buffer)
	p.closed = err != nil
	p.partial = append(p.partial, buffer[:n]...)
	answer, rest, whole := bytes.Cut(p.partial, []byte("\n"))
	if !whole {
		return ""
	}
	p.partial = rest
	return string(answer)
}

// startResident starts a resident in place of any other, and waits until it is ready.
func (s *supervisor) startResident(spec Spec) (_ Result, err error) {
	s.stopResident()
	if s.resident, err = s.start(spec); err != nil {
		return Result{}, err
	}
	return s.awaitAnswer(spec, nil)
}

// turn gives the resident a turn.
func (s *supervisor) turn(spec Spec) (_ Result, err error) {
	c := s.resident
	if c == nil {
		return Result{}, errors.New("there is no resident process")
	}
	guarded := c.tracer != nil && c.tracer.guard != nil
	if guarded != (spec.Sandbox != nil) {
		return Result{}, errors.New("a resident and its turns must all have a sandbox, or none")
	}
	if guarded {
		if c.tracer.guard, err = s.guard(spec.Sandbox); err != nil {
			return Result{}, err
		}
	}
	before := s.tree.descendants()
	c.started = time.Now()
	c.result = Result{Pid: c.pid}
	c.streams[0].capture = newCapture(spec)
	_, _ = c.turns.requests.Write([]byte{'\n'}) // one that is gone will not answer
	return s.awaitAnswer(spec, before)
}

// awaitAnswer watches the resident until it answers, given the processes that were there before it was asked.
func (s *supervisor) awaitAnswer(spec Spec, before []process) (Result, error) {
	c := s.resident
	c.before = total(before)
	err := s.watch(c, spec)
	c.result.Usage.Wall = time.Since(c.started)
	if end := c.result.End; end != Exited && end != Denied && err == nil && len(before) > 0 {
		err = s.recoverTurn(c, before)
	}
	if c.result.Answer == "" || !c.exited.IsZero() {
		c.result.Answer = ""
		s.stopResident()
	} else {
		// What has lost its parent is left over from the turn. The resident's own children may be there to stay.
		s.kill(c, func(p process) bool { return p.parent == os.Getpid() && p.pid != c.pid })
		s.drain(c)
	}
	result, now := c.result, total(s.tree.descendants())
	result.Usage.CPU = max(0, result.Usage.CPU+now.CPU-total(before).CPU)
	result.Held = now.Memory
	result.Stdout = c.streams[0].bytes()
	result.Seen = c.tracer.seen()
	return result, err
}

// recoverTurn kills the processes of a turn that is past a limit, and gives the resident a little time to answer.
func (s *supervisor) recoverTurn(c *child, before []process) error {
	isNew := func(p process) bool {
		return !slices.ContainsFunc(before, func(old process) bool { return old.pid == p.pid })
	}
	if !s.kill(c, isNew) {
		return nil
	}
	limit := c.result.End
	c.before = total(s.tree.descendants())
	c.before.CPU += c.result.Usage.CPU
	err := s.watch(c, Spec{Limits: Limits{CPU: recovery, Idle: recovery}})
	if c.result.End != Denied {
		c.result.End = limit
	}
	return err
}

// kill ends some of the descendants, and reports whether there were any.
func (s *supervisor) kill(c *child, which func(process) bool) (found bool) {
	for {
		living := slices.DeleteFunc(s.tree.descendants(), func(p process) bool { return p.state == 'Z' || !which(p) })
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

// stopResident ends the resident, if there is one.
func (s *supervisor) stopResident() {
	if c := s.resident; c != nil {
		s.killAll(c)
		s.drain(c)
		c.close()
		s.resident = nil
	}
}
