package proc

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A tap is a thread of the keeper with a seccomp filter. The processes that it
// starts stop at some system calls until the keeper has looked at them
// (seccomp_unotify(2), Linux 5.7). If the keeper is gone, those calls fail.
type tap struct {
	listener int
	work     chan func()
}

// A tapKind says which calls a tap stops, besides those on sockets.
type tapKind struct {
	files   bool // those that use a path
	guarded bool // those that a sandbox may deny
}

// tap returns nil if a run needs none, or only wants watching and cannot have it.
func (s *supervisor) tap(spec Spec) (*tap, error) {
	kind := tapKind{files: spec.Watch == Files, guarded: spec.Sandbox != nil}
	if t := s.taps[kind]; t != nil || spec.Watch == Unwatched && !kind.guarded {
		return t, nil
	}
	t, failure := &tap{work: make(chan func())}, make(chan error)
	go func() {
		runtime.LockOSThread() // for good: the filter cannot be taken off
		var err error
		t.listener, err = install(filterFor(kind))
		if failure <- err; err != nil {
			return
		}
		for do := range t.work {
			do()
		}
	}()
	if err := <-failure; err != nil && kind.guarded {
		return nil, fmt.Errorf("it cannot be confined: %w", err)
	} else if err != nil {
		return nil, nil
	}
	s.taps[kind] = t
	return t, nil
}

// do calls a function on the tap's thread, or on this one if there is no tap.
func (t *tap) do(f func()) {
	if t == nil {
		f()
		return
	}
	done := make(chan struct{})
	t.work <- func() { f(); close(done) }
	<-done
}

// next shows a waiting call to a function, and lets it go on if that returns true. Otherwise it waits until its process is ended.
func (t *tap) next(allow func(*call) bool) {
	var c call
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(t.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&c))); errno != 0 {
		return // a signal took it back, and it will come again
	}
	if !allow(&c) {
		return
	}
	answer := struct {
		id, _    uint64
		_, flags uint32
	}{id: c.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(t.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}
