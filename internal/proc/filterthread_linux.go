package proc

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A filterThread is a thread of the keeper with a seccomp filter. The processes that it starts inherit the filter, and
// so stop at some system calls until the keeper has looked at them (seccomp_unotify(2), Linux 5.7). If the keeper is
// gone, those calls fail.
type filterThread struct {
	listener int
	work     chan func()
}

// threadFor returns the thread that must start a run. It is nil if the run needs no filter, or only asks to be
// watched and this system cannot do that.
func (s *supervisor) threadFor(spec Spec) (*filterThread, error) {
	kind := filterKind{files: spec.Watch == Files || len(spec.Followed) > 0, guarded: spec.Sandbox != nil}
	if t := s.threads[kind]; t != nil || spec.Watch == Unwatched && kind == (filterKind{}) {
		return t, nil
	}
	t, failure := &filterThread{work: make(chan func())}, make(chan error)
	go func() {
		runtime.LockOSThread() // for good: the filter cannot be taken off
		var err error
		t.listener, err = install(filterFor(kind))
		failure <- err
		if err != nil {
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
	s.threads[kind] = t
	return t, nil
}

// do calls a function on the thread, or on the caller's if it is nil.
func (t *filterThread) do(f func()) {
	if t == nil {
		f()
		return
	}
	done := make(chan struct{})
	t.work <- func() {
		f()
		close(done)
	}
	<-done
}

// next passes a waiting call to a function, and lets the call go on if that returns true. Otherwise the call waits
// until its process is killed.
func (t *filterThread) next(allow func(*call) bool) {
	var c call
	if t.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c)) != 0 {
		return // a signal interrupted it, and it will come again
	}
	if !allow(&c) {
		return
	}
	answer := struct {
		id, _    uint64
		_, flags uint32
	}{id: c.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for t.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) == unix.EINTR {
	}
}

func (t *filterThread) ioctl(request uintptr, data unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(t.listener), request, uintptr(data))
	return errno
}
