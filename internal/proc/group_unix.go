//go:build unix && !linux

package proc

import (
	"os/exec"
	"syscall"
)

// group gives the command a process group, and returns a function that ends it.
func group(cmd *exec.Cmd) func() {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() { _ = cmd.Cancel() }
}
