package proc

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

const (
	// memoryInterval is how often a run's memory is read.
	memoryInterval = 20 * time.Millisecond
	// endingTime bounds the wait for killed processes to be gone. Until then their files cannot be deleted.
	endingTime = 5 * time.Second
)

// resumeProcess lets a suspended process run. ResumeThread would need the thread's handle, which os/exec closes.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// A group is a process with all its descendants, in a job.
type group struct{ *job }

// startGroup starts the command in a job of its own. A cancel ends the job.
func startGroup(cmd *exec.Cmd, spec Spec) (*group, error) {
	j, err := newJob(spec.Limits.Memory)
	if err != nil {
		return nil, fmt.Errorf("making a job object for %s: %w", spec.Path, err)
	}
	g := &group{j}
	// It joins the job before its first instruction, so that it can start no child outside.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
	cmd.Cancel = func() error {
		g.kill()
		_ = cmd.Process.Kill() // in case it has not joined yet
		return nil
	}
	if err := cmd.Start(); err != nil {
		g.close()
		return nil, err
	}
	var joining error
	err = cmd.Process.WithHandle(func(process uintptr) { joining = g.join(windows.Handle(process)) })
	if err := errors.Join(err, joining); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it can only say that it was killed
		g.close()
		return nil, fmt.Errorf("putting %s in a job object: %w", spec.Path, err)
	}
	return g, nil
}

// join puts a suspended process in the job, and lets it run.
func (g *group) join(process windows.Handle) error {
	if err := errors.Join(resumeProcess.Find(), windows.AssignProcessToJobObject(g.handle, process)); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); uint32(status) != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// memory reads the most that the group has held. Windows refuses memory past the limit but ends nothing,
// and a process that is refused may well exit like a failing test.
func (g *group) memory() memoryReading {
	return memoryReading{bytes: g.peak(), over: g.refusedMemory()}
}

// lastMemory is for when the first process has ended.
func (g *group) lastMemory() memoryReading { return g.memory() }

// uncap frees the processes that stay from the run's memory limit.
func (g *group) uncap() error { return g.limit(0) }

// kill ends the group's processes.
func (g *group) kill() { _ = windows.TerminateJobObject(g.handle, 1) }

// close ends the group for good, and waits until its processes are gone.
func (g *group) close() {
	g.kill()
	for killed := time.Now(); g.running() > 0 && time.Since(killed) < endingTime; {
		time.Sleep(time.Millisecond)
	}
	g.release()
}
