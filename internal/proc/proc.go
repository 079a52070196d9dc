// Package proc is the only place that starts a process.
//
// A [Keeper] is the supervisor of one process at a time: it starts it, holds it to its [Limits], and ends whatever it
// leaves behind. The limits count CPU time and time spent asleep, not time on the clock, so that a busy machine does
// not look like a hang.
//
// On Linux the keeper is a second process, which adopts every orphan below it and clears up when its parent dies.
// Other systems get a process group or a job object, and a deadline on the clock; see [Contains]. On Linux:
//
//	Keeper.Run -> supervisor (starts, polls, kills) -> meter  (CPU, memory, sleep)
//	                                                -> tracer (the system calls that a seccomp filter stops)
//	                                                     -> guard (asks package sandbox whether each is allowed)
//
// On macOS a sandbox is enforced by seatbelt.go. See [Confinement].
package proc

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A Spec describes one process.
type Spec struct {
	Path string   // the program; a bare name is looked up on PATH
	Args []string // without the program's name
	Dir  string
	Env  []string // the whole environment

	Input []byte // standard input

	Limits Limits

	// Test runs the process as go test runs a test binary: standard error
	// joins standard output, the run lasts until its children have closed
	// that output too, and the middle of long output is dropped.
	Test bool

	// Keep saves the lines that hold this text when output is dropped.
	Keep string

	// Stay lets the processes that it leaves behind live until the keeper closes.
	Stay bool

	Watch Watch
	// Followed are files, by absolute path, whose readers are to be recorded. It has the cost and the limit of [Files].
	Followed []string

	// Sandbox, if set, is what the run may do. See [Confinement].
	Sandbox *sandbox.Policy

	// Live is set by [Keeper.Stream].
	Live bool
	// Resident is set by [Keeper.StartResident] and [Keeper.Turn].
	Resident bool
}

// joined reports whether standard error joins standard output, and long output loses its middle.
func (s Spec) joined() bool { return s.Test || s.Live || s.Resident }

// grace is how long a live process has to clear up, between being asked to end and being ended.
const grace = 3 * time.Second

// A Watch says what to record of a run: the servers that it connects to, or also the files that it uses.
type Watch int

const (
	Unwatched Watch = iota
	Connections
	// Files adds the paths that it uses. It is for Go programs only: in others,
	// a signal could make a watched call fail.
	Files
)

// Seen is what a watched run did.
type Seen struct {
	Watch    Watch    // what could be seen, which may be less than was asked for
	Opened   []string // absolute paths, whether or not they exist
	Examined []string // those that it used without reading them
	Services []string // addresses that it connected to, and did not listen on itself; not those that are forbidden
	// Forbidden is what its sandbox denied it or, for unchanged code, would have denied changed code.
	Forbidden []sandbox.Access
	Readers   []Reader
}

// A Reader is a process that has opened one of [Spec].Followed.
type Reader struct {
	Path      string
	Args, Env []string // with the program's name
}

// Limits bound a process together with its descendants. Zero means no bound.
type Limits struct {
	CPU    time.Duration
	Idle   time.Duration // total time with every thread asleep
	Memory int64         // resident bytes
}

// CapsMemory reports whether this system holds a run to [Limits].Memory.
const CapsMemory = runtime.GOOS == "linux" || runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// An End says why a run stopped.
type End int

const (
	Exited      End = iota // by itself
	OutOfCPU               // it used up Limits.CPU
	OutOfMemory            // it grew past Limits.Memory
	Blocked                // it sleeps past Limits.Idle, and nothing outside can wake it
	Stalled                // it ran out of time, but a busy machine or a slow peer could be why
	Denied                 // it tried something that its sandbox forbids; see Seen.Forbidden
)

// A Result is what became of a process.
type Result struct {
	End      End
	ExitCode int            // -1 if a signal ended it
	Signal   syscall.Signal // that one
	Pid      int
	Stdout   []byte
	Stderr   []byte
	Usage    Usage
	Seen     Seen
	// Timer is the longest that it was seen to sleep for a timer, if it was stopped asleep.
	Timer time.Duration
	// Answer is the line that a resident process wrote, and Held the memory that it and its children then have.
	Answer string
	Held   int64
}

// Usage is what a run cost.
type Usage struct {
	Wall   time.Duration
	CPU    time.Duration
	Memory int64 // peak resident bytes, where the system tells
}

// OK reports whether the process exited by itself with code 0.
func (r Result) OK() bool { return r.End == Exited && r.ExitCode == 0 }

// Run runs the process to its end. The error is for a process that could not
// be started or was cancelled; a keeper is of no further use after a cancel.
func (k *Keeper) Run(ctx context.Context, spec Spec) (Result, error) {
	return k.start(ctx, spec, io.Discard)
}

// Stream is Run for one of the user's own commands. All its output goes to out
// as it comes, besides what the result keeps. A cancel first asks it to end.
func (k *Keeper) Stream(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	spec.Live = true
	return k.start(ctx, spec, out)
}

func (k *Keeper) start(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	path, err := exec.LookPath(spec.Path)
	if err != nil {
		logStart(ctx, spec)(Result{}, err)
		return Result{}, err
	}
	spec.Path = path
	return k.logged(ctx, spec, out)
}

// logged makes a run, and records it in the context's log.
func (k *Keeper) logged(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	end := logStart(ctx, spec)
	result, err := k.run(ctx, spec, out)
	if ctx.Err() != nil {
		result, err = Result{}, ctx.Err()
	}
	end(result, err)
	return result, err
}

// An ExitError reports a tool that ran and failed.
type ExitError struct {
	Command string
	Stderr  string
}

func (e *ExitError) Error() string { return fmt.Sprintf("%s: %s", e.Command, e.Stderr) }

// Output runs a tool and returns its standard output, or an [*ExitError].
func (k *Keeper) Output(ctx context.Context, spec Spec) ([]byte, error) {
	result, err := k.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	if !result.OK() {
		command := strings.Join(append([]string{spec.Path}, spec.Args[:min(1, len(spec.Args))]...), " ")
		return nil, &ExitError{Command: command, Stderr: strings.TrimSpace(string(result.Stderr))}
	}
	return result.Stdout, nil
}
