package proc

import (
	"errors"
	"os"
	"syscall"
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
	family   family
	taps     map[tapKind]*tap
	rules    sandbox.Rules
	echo     func([]byte) // passes a live process's output on
	resident *child
}

// A child is one running process.
type child struct {
	pid, pidfd int
	streams    []*stream
	started    time.Time
	exited     time.Time
	result     Result
	witness    *witness // nil if it is not watched
	line       *line    // nil unless it is resident
	before     Usage    // what it had used when its turn began
}

// A stream is an output pipe; fd is -1 once it has closed.
type stream struct {
	fd   int
	live bool
	*capture
}

func (s *supervisor) supervise(spec Spec) (Result, error) {
	if spec.Resident {
		return s.reside(spec)
	}
	c, err := s.start(spec)
	if err != nil {
		return Result{}, err
	}
	err = s.watch(c, spec)
	c.result.Usage.Wall = time.Since(c.started)
	if spec.Live && errors.Is(err, errAbandoned) {
		s.dismiss(c)
	}
	if c.exited.IsZero() {
		_ = unix.Kill(-c.pid, unix.SIGKILL)
	}
	if !spec.Stay || c.exited.IsZero() {
		s.killAll(c)
	}
	c.result.Seen = c.witness.seen()
	for _, out := range c.streams {
		for s.read(out) {
		}
		unix.Close(out.fd)
	}
	unix.Close(c.pidfd)
	c.result.Stdout = c.streams[0].bytes()
	if !spec.joined() {
		c.result.Stderr = c.streams[1].bytes()
	}
	return c.result, err
}

// dismiss asks the child's group to end, and gives it some time for that.
func (s *supervisor) dismiss(c *child) {
	_ = unix.Kill(-c.pid, unix.SIGTERM)
	for asked := time.Now(); c.reap() && time.Since(asked) < grace; {
		if c.witness.holds() {
			c.witness.hear()
		} else if !s.read(c.streams[0]) {
			time.Sleep(tick)
		}
	}
}

// inputFile returns a descriptor from which the text can be read.
func inputFile(text []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "input")
	if _, err := f.WriteAt(text, 0); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// killAll ends the keeper's descendants, and counts their usage as the child's.
func (s *supervisor) killAll(c *child) {
	for c.reap() {
		for _, p := range s.family.members() {
			_ = unix.Kill(p.pid, unix.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

func (s *supervisor) start(spec Spec) (*child, error) {
	tap, err := s.tap(spec)
	if err != nil {
		return nil, err
	}
	guard, err := s.guard(spec.Sandbox)
	if err != nil {
		return nil, err
	}
	c := &child{pidfd: -1}
	files := []uintptr{uintptr(s.null)}
	if len(spec.Input) > 0 {
		input, err := inputFile(spec.Input)
		if err != nil {
			return nil, err
		}
		defer input.Close()
		files[0] = input.Fd()
	}
	for len(files) < 3 {
		var pipe [2]int
		if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
			return nil, err
		}
		defer unix.Close(pipe[1])
		if err := unix.SetNonblock(pipe[0], true); err != nil {
			return nil, err
		}
		c.streams = append(c.streams, &stream{pipe[0], spec.Live, newCapture(spec)})
		files = append(files, uintptr(pipe[1]))
		if spec.joined() {
			files = append(files, uintptr(pipe[1]))
		}
	}
	if spec.Resident {
		line, theirs, err := openLine()
		defer theirs[0].Close()
		defer theirs[1].Close()
		if err != nil {
			return nil, err
		}
		c.line, files = line, append(files, theirs[0].Fd(), theirs[1].Fd())
	}
	attr := &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env, Files: files,
		Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, PidFD: &c.pidfd},
	}
	if tap != nil {
		c.witness = newWitness(tap, spec.Watch, guard)
		// The child's own chdir would be watched, and nobody would be there to let it go on.
		if spec.Dir != "" {
			if err := unix.Chdir(spec.Dir); err != nil {
				c.closeStreams()
				return nil, err
			}
			defer func() { _ = unix.Chdir("/") }()
		}
		attr.Dir = ""
	}
	for tries := 0; ; tries++ {
		var err error
		c.started = time.Now()
		tap.do(func() { c.pid, err = syscall.ForkExec(spec.Path, append([]string{spec.Path}, spec.Args...), attr) })
		if err == nil {
			c.result.Pid = c.pid
			return c, nil
		}
		// A binary that was just written is busy while some fork still holds it open (golang/go#22315).
		if !errors.Is(err, syscall.ETXTBSY) || tries == 100 {
			c.closeStreams()
			return nil, err
		}
		time.Sleep(time.Millisecond)
	}
}

func (c *child) closeStreams() {
	for _, out := range c.streams {
		unix.Close(out.fd)
	}
}

// watch collects output until the run is over or past a limit.
func (s *supervisor) watch(c *child, spec Spec) error {
	meter := meter{limits: spec.Limits, before: c.before, started: c.started, last: time.Now(), held: c.witness.holds}
	for {
		fds := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}, {Fd: -1, Events: unix.POLLIN}, c.witness.pollFd(), c.line.pollFd()}
		wait := max(0, tick-time.Since(meter.last)) + time.Millisecond
		if c.pidfd < 0 { // a kernel before 5.3
			wait = time.Millisecond
		} else if c.exited.IsZero() {
			fds[1].Fd = int32(c.pidfd)
		}
		for _, out := range c.streams {
			fds = append(fds, unix.PollFd{Fd: int32(out.fd), Events: unix.POLLIN})
		}
		if _, err := unix.Poll(fds, int(wait.Milliseconds())); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		if fds[0].Revents != 0 {
			return errAbandoned
		}
		if fds[2].Revents != 0 {
			if c.witness.hear(); c.witness.guard.stopped() {
				c.result.End = Denied
				return c.witness.guard.err
			}
		}
		for i, out := range c.streams {
			if fds[4+i].Revents != 0 {
				s.read(out)
			}
		}
		c.reap()
		if fds[3].Revents != 0 {
			if c.result.Answer = c.line.hear(s.buffer); c.result.Answer != "" {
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
		c.result.End = meter.read(s.family.members(), c.result.Usage.CPU)
		c.result.Usage.Memory = max(c.result.Usage.Memory, meter.peak)
		if c.result.End != Exited {
			return nil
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
		if _, _ = out.Write(s.buffer[:n]); out.live {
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
			if c.result.ExitCode = status.ExitStatus(); status.Signaled() {
				c.result.Signal = status.Signal()
			}
		}
	}
}
