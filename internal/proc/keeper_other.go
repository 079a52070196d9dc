//go:build !linux

package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// HasKeeperProcess reports whether a keeper is a process of its own, which can tell a hang from a busy machine and
// host a resident process. Here it is not, and time is measured on the clock. For memory, see [CapsMemory].
const HasKeeperProcess = false

// A Keeper supervises processes, one at a time.
type Keeper struct {
	staying  []*group
	enforcer *enforcer // nil until changed code is run
}

// NewKeeper returns a keeper.
func NewKeeper() (*Keeper, error) { return &Keeper{}, nil }

// Close ends the processes that a spec with Stay has left behind.
func (k *Keeper) Close() {
	for _, g := range k.staying {
		g.close()
	}
	k.staying = nil
	if k.enforcer != nil {
		k.enforcer.close()
	}
}

func (k *Keeper) run(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	if spec.Resident {
		return Result{}, errors.ErrUnsupported
	}
	if spec.Sandbox == nil || !spec.Sandbox.Changed {
		return k.launch(ctx, spec, out)
	}
	if k.enforcer == nil {
		k.enforcer = newEnforcer(k)
	}
	return k.enforcer.run(ctx, spec, out)
}

// launch runs a process within its limits, and with no sandbox.
func (k *Keeper) launch(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	if deadline := max(spec.Limits.CPU, spec.Limits.Idle); deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, deadline)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, spec.Path, spec.Args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = spec.Dir, spec.Env, 500*time.Millisecond
	stdout, stderr := newCapture(spec), newCapture(spec)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if len(spec.Input) > 0 {
		cmd.Stdin = bytes.NewReader(spec.Input)
	}
	if spec.Live {
		cmd.Stdout, cmd.WaitDelay = io.MultiWriter(stdout, out), grace
	}
	if spec.joined() {
		cmd.Stderr = cmd.Stdout
	}
	started := time.Now()
	g, err := startGroup(cmd, spec)
	if err != nil {
		return Result{}, err
	}
	memory, err := await(cmd, g, spec.Limits)
	wall, late := time.Since(started), errors.Is(ctx.Err(), context.DeadlineExceeded)
	if err == nil && spec.Stay && !memory.over && g.uncap() == nil {
		k.staying = append(k.staying, g)
	} else {
		g.close()
	}
	if err != nil {
		return Result{}, err
	}
	state := cmd.ProcessState
	result := Result{
		ExitCode: state.ExitCode(), Pid: state.Pid(), Stdout: stdout.bytes(), Stderr: stderr.bytes(),
		Usage: Usage{Wall: wall, CPU: state.UserTime() + state.SystemTime(), Memory: memory.bytes},
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		result.Signal = status.Signal()
	}
	switch {
	case memory.over:
		result.End = OutOfMemory
	case late && !state.Success():
		result.End = Stalled
	}
	return result, nil
}

// await waits for the command while it holds its group to the memory limit, and returns the group's peak.
// The error is for a command whose end is not known.
func await(cmd *exec.Cmd, g *group, limits Limits) (memoryReading, error) {
	stop := func() memoryReading { return memoryReading{} }
	if CapsMemory && limits.Memory > 0 {
		stop = watchMemory(memoryInterval, g.memory, g.kill)
	}
	err := cmd.Wait()
	peak := stop()
	if cmd.ProcessState == nil {
		return peak, err
	}
	return peak.with(g.lastMemory()), nil
}
