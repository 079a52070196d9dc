package proc

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// abi holds what differs between the architectures that can be watched.
var abi, canFilter = map[string]struct{ audit, fstatat uint32 }{
	"amd64": {unix.AUDIT_ARCH_X86_64, 262},
	"arm64": {unix.AUDIT_ARCH_AARCH64, 79},
}[runtime.GOARCH]

// pathCalls are those that [Files] watches. A child makes its execve while the keeper still waits for the
// fork, so that cannot be among them.
var pathCalls = []uint32{
	unix.SYS_OPENAT, unix.SYS_OPENAT2, abi.fstatat, unix.SYS_STATX, unix.SYS_READLINKAT, unix.SYS_FACCESSAT,
	unix.SYS_FACCESSAT2, unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT,
	unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT, unix.SYS_SYMLINKAT, unix.SYS_CHDIR,
}

// lastKnownCall is the highest number of a call that was known when the tables of calls were written.
const lastKnownCall = unix.SYS_FILE_SETATTR

// Instructions of a filter, and the offsets in struct seccomp_data that it can load.
const (
	load   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	equals = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	above  = unix.BPF_JMP | unix.BPF_JGT | unix.BPF_K
	anyBit = unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K
	result = unix.BPF_RET | unix.BPF_K

	numberOffset, archOffset, argsOffset = 0, 4, 16
	allBits                              = ^uint32(0)
)

var (
	pass    = unix.SockFilter{Code: result, K: unix.SECCOMP_RET_ALLOW}
	stop    = unix.SockFilter{Code: result, K: unix.SECCOMP_RET_USER_NOTIF}
	missing = unix.SockFilter{Code: result, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
)

// A program is a seccomp filter.
type program []unix.SockFilter

// on adds instructions for one call. They must end in a result. The first for a call decide.
func (p *program) on(number uint32, body ...unix.SockFilter) {
	*p = append(append(*p, unix.SockFilter{Code: equals, K: number, Jf: uint8(len(body))}), body...)
}

func loadArgument(n int) unix.SockFilter {
	return unix.SockFilter{Code: load, K: uint32(argsOffset + 8*n)}
}

// stopIf stops a call if an argument has any of some bits.
func (p *program) stopIf(number uint32, argument int, bits uint32) {
	p.on(number, loadArgument(argument), unix.SockFilter{Code: anyBit, K: bits, Jf: 1}, stop, pass)
}

// A filterKind says which calls a filter stops, besides those on sockets.
type filterKind struct {
	files   bool // those that use a path
	guarded bool // those that a sandbox may deny
}

func filterFor(kind filterKind) program {
	foreign := pass
	if kind.guarded {
		foreign = stop
	}
	p := program{
		{Code: load, K: archOffset}, {Code: equals, K: abi.audit, Jt: 1}, foreign, {Code: load, K: numberOffset},
	}
	for _, number := range []uint32{unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_CONNECT} {
		p.on(number, stop)
	}
	if kind.files {
		for _, number := range pathCalls {
			p.on(number, stop)
		}
	}
	if kind.guarded {
		p.guard()
	}
	return append(p, pass)
}

// guard adds the calls that a sandbox may deny.
func (p *program) guard() {
	for _, number := range slices.Sorted(maps.Keys(fileCalls)) {
		if first := fileCalls[number][0]; first.use == opens {
			p.stopIf(number, first.flags, unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC)
		} else {
			p.on(number, stop)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(signalCalls)) {
		// Signal 0 only asks. Go's runtime sends its own threads SIGURG all the time, and others ignore that.
		p.on(number, loadArgument(signalCalls[number]), unix.SockFilter{Code: equals, K: 0, Jt: 2},
			unix.SockFilter{Code: equals, K: uint32(unix.SIGURG), Jt: 1}, stop, pass)
	}
	for _, number := range slices.Sorted(maps.Keys(systemCalls)) {
		p.on(number, stop)
	}
	p.stopIf(unix.SYS_SENDTO, 4, allBits)
	p.stopIf(unix.SYS_SENDMSG, 2, unix.MSG_FASTOPEN)
	// What a ring does cannot be seen. Programs get by without it, and without the calls of later kernels.
	p.on(unix.SYS_IO_URING_SETUP, missing)
	*p = append(*p, unix.SockFilter{Code: above, K: lastKnownCall, Jf: 1}, missing)
}

// install puts a filter on the calling thread, and returns its listener.
func install(p program) (listener int, err error) {
	if !canFilter {
		return -1, errors.New("it needs amd64 or arm64")
	}
	// Linux 5.7 added TSYNC_ESRCH, which does nothing here but keep out kernels that cannot let a call go on.
	const needed = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW |
		unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	try := func(flags uintptr) (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]})))
		return fd, errno
	}
	// Since 5.19, a signal need not interrupt a call that is being looked at.
	flags := uintptr(needed | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	fd, errno := try(flags)
	if errno == unix.EINVAL {
		flags = needed
		fd, errno = try(flags)
	}
	if errno == unix.EACCES && unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		fd, errno = try(flags)
	}
	switch errno {
	case 0: // since 6.6, the two sides can take turns on one core
		_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
		return int(fd), nil
	case unix.EBUSY:
		return -1, errors.New("another program watches Plumbline's system calls already")
	}
	return -1, fmt.Errorf("it needs Linux 5.7 with seccomp: %w", errno)
}
