package proc

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A tap is a thread of the keeper with a seccomp filter. The processes that it
// starts stop at some system calls until the keeper has looked at them
// (seccomp_unotify(2), Linux 5.5). No call is changed or refused.
type tap struct {
	listener int
	work     chan func()
}

// abi holds what differs between the architectures that can be watched.
var abi, canTap = map[string]struct{ audit, fstatat uint32 }{
	"amd64": {unix.AUDIT_ARCH_X86_64, 262},
	"arm64": {unix.AUDIT_ARCH_AARCH64, 79},
}[runtime.GOARCH]

// The watched calls. A child makes its execve while the tap still waits for it,
// so that cannot be among them.
var (
	socketCalls = []uint32{unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_CONNECT}
	pathCalls   = []uint32{
		unix.SYS_OPENAT, unix.SYS_OPENAT2, abi.fstatat, unix.SYS_STATX, unix.SYS_READLINKAT, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
		unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT, unix.SYS_FCHMODAT,
		unix.SYS_UTIMENSAT, unix.SYS_SYMLINKAT, unix.SYS_CHDIR,
	}
)

// tap returns nil if the run is not to be watched, or cannot be.
func (s *supervisor) tap(watch Watch) *tap {
	t, tried := s.taps[watch]
	if tried || watch == Unwatched || !canTap {
		return t
	}
	calls := socketCalls
	if watch == Files {
		calls = slices.Concat(calls, pathCalls)
	}
	ready := make(chan *tap)
	go func() {
		runtime.LockOSThread() // for good: the filter cannot be taken off
		listener, ok := filter(calls)
		if !ok {
			ready <- nil
			return
		}
		t := &tap{listener: listener, work: make(chan func())}
		ready <- t
		for do := range t.work {
			do()
		}
	}()
	s.taps[watch] = <-ready
	return s.taps[watch]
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

// filter installs a filter on the calling thread, and returns its listener.
func filter(calls []uint32) (listener int, ok bool) {
	const load, equals, result = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	program := []unix.SockFilter{{Code: load, K: 4}, {Code: equals, K: abi.audit, Jf: uint8(len(calls) + 1)}, {Code: load, K: 0}}
	for i, call := range calls {
		program = append(program, unix.SockFilter{Code: equals, K: call, Jt: uint8(len(calls) - i)})
	}
	program = append(program, unix.SockFilter{Code: result, K: unix.SECCOMP_RET_ALLOW}, unix.SockFilter{Code: result, K: unix.SECCOMP_RET_USER_NOTIF})
	install := func() (uintptr, unix.Errno) {
		// Linux 5.7 added TSYNC_ESRCH, which does nothing here but keep out kernels that cannot let a call go on.
		const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})))
		return fd, errno
	}
	fd, errno := install()
	if errno == unix.EACCES && unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		fd, errno = install()
	}
	if errno == 0 { // since 6.6, the two sides can take turns on one core
		_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	}
	return int(fd), errno == 0
}

// A call is struct seccomp_notif: a system call that waits for the keeper.
type call struct {
	id          uint64
	thread, _   uint32
	number, _   uint32
	instruction uint64
	args        [6]uint64
}

// next shows a waiting call to a function, and then lets it go on.
func (t *tap) next(look func(*call)) {
	var c call
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(t.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&c))); errno != 0 {
		return // a signal took it back, and it will come again
	}
	look(&c)
	answer := struct {
		id, _    uint64
		_, flags uint32
	}{id: c.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(t.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}
