package proc

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A child is one running process.
type child struct {
	pid, pidfd int
	streams    []*stream
	started    time.Time
	exited     time.Time
	result     Result
	tracer     *tracer    // nil if it is not watched
	turns      *turnPipes // nil unless it is resident
	before     Usage      // what it had used when its turn began
}

// A stream is an output pipe; fd is -1 once it has closed.
type stream struct {
	fd   int
	live bool
	*capture
}

// close frees the keeper's descriptors for the child.
func (c *child) close() {
	for _, out := range c.streams {
		unix.Close(out.fd)
	}
	unix.Close(c.pidfd)
	if c.turns != nil {
		c.turns.requests.Close()
		c.turns.answers.Close()
	}
}

func (s *supervisor) start(spec Spec) (_ *child, err error) {
	thread, err := s.threadFor(spec)
	if err != nil {
		return nil, err
	}
	guard, err := s.guard(spec.Sandbox)
	if err != nil {
		return nil, err
	}
	c := &child{pidfd: -1}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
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
		c.streams = append(c.streams, &stream{pipe[0], spec.Live, newCapture(spec)})
		if err := unix.SetNonblock(pipe[0], true); err != nil {
			return nil, err
		}
		files = append(files, uintptr(pipe[1]))
		if spec.joined() {
			files = append(files, uintptr(pipe[1]))
		}
	}
	if spec.Resident {
		var theirs [2]*os.File
		c.turns, theirs, err = openTurnPipes()
		defer theirs[0].Close()
		defer theirs[1].Close()
		if err != nil {
			return nil, err
		}
		files = append(files, theirs[0].Fd(), theirs[1].Fd())
	}
	if thread != nil {
		c.tracer = newTracer(thread, spec, guard)
	}
	if err := c.fork(thread, spec, files); err != nil {
		return nil, err
	}
	return c, nil
}

// fork starts the child's process from a thread, which may be nil.
func (c *child) fork(thread *filterThread, spec Spec, files []uintptr) (err error) {
	attr := &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env, Files: files,
		Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, PidFD: &c.pidfd},
	}
	// A filter would stop the child's own chdir, while the keeper waits for the fork and cannot let it go on.
	if thread != nil && spec.Dir != "" {
		if err := unix.Chdir(spec.Dir); err != nil {
			return err
		}
		defer func() { _ = unix.Chdir("/") }()
		attr.Dir = ""
	}
	for tries := 0; ; tries++ {
		c.started = time.Now()
		thread.do(func() { c.pid, err = syscall.ForkExec(spec.Path, append([]string{spec.Path}, spec.Args...), attr) })
		c.result.Pid = c.pid
		// A binary that was just written is busy while some fork still holds it open (golang/go#22315).
		if !errors.Is(err, syscall.ETXTBSY) || tries == 100 {
			return err
		}
		time.Sleep(time.Millisecond)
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
