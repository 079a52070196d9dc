//go:build unix && !linux

package proc

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// memoryInterval is how often a run's memory is read. Each reading starts ps, and most runs end before the first.
const memoryInterval = 200 * time.Millisecond

// A group is a process with those of its descendants that stay in its process group.
type group struct {
	cmd   *exec.Cmd
	limit int64
}

// startGroup starts the command in a group of its own. A cancel ends the group, or for a live process asks it to end.
func startGroup(cmd *exec.Cmd, spec Spec) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cancel := syscall.SIGKILL
	if spec.Live {
		cancel = syscall.SIGTERM
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, cancel) }
	return &group{cmd: cmd, limit: spec.Limits.Memory}, cmd.Start()
}

// memory reads what the group holds now.
func (g *group) memory() memoryReading { return g.reading(groupMemory(g.cmd.Process.Pid)) }

// lastMemory is for when the first process has ended. It catches a peak between two readings.
func (g *group) lastMemory() memoryReading {
	usage, ok := g.cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if !ok || runtime.GOOS != "darwin" { // there the unit is the byte
		return memoryReading{}
	}
	return g.reading(int64(usage.Maxrss))
}

func (g *group) reading(bytes int64) memoryReading {
	return memoryReading{bytes: bytes, over: g.limit > 0 && bytes > g.limit}
}

// uncap has nothing to do, since only [watchMemory] holds the group to its limit.
func (g *group) uncap() error { return nil }

// kill ends the group's processes.
func (g *group) kill() { _ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL) }

// close ends the group for good.
func (g *group) close() { g.kill() }
