package proc

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// checkConfinement tries what a keeper would need: a filter, and a look into another process.
func checkConfinement() error {
	setting, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // a kernel without Yama has none
	if scope := strings.TrimSpace(string(setting)); scope == "3" || scope == "2" && os.Geteuid() != 0 {
		return errors.New("kernel.yama.ptrace_scope keeps a process from looking into its children")
	}
	if self, _ := os.Readlink("/proc/self"); self != fmt.Sprint(os.Getpid()) {
		return errors.New("/proc is missing, or is that of another PID namespace")
	}
	own := call{thread: uint32(os.Getpid())}
	if _, err := own.read(uint64(uintptr(unsafe.Pointer(&probed))), make([]byte, 1)); err != nil {
		return fmt.Errorf("process_vm_readv is not allowed: %w", err)
	}
	failure := make(chan error)
	go tryFilter(failure)
	return <-failure
}

var probed byte

// tryFilter installs a filter on a thread that ends with the goroutine. The main thread never ends, so on that one it
// blocks the thread and starts again on another.
func tryFilter(failure chan<- error) {
	runtime.LockOSThread()
	if unix.Gettid() == os.Getpid() {
		defer runtime.UnlockOSThread()
		inner := make(chan error)
		go tryFilter(inner)
		failure <- <-inner
		return
	}
	listener, err := install(program{pass})
	if err == nil {
		unix.Close(listener)
	}
	failure <- err
}
