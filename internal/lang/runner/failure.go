package runner

import (
	"fmt"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A Phase is the part of a run in which something failed.
type Phase string

const (
	Build    Phase = "build"
	Import   Phase = "import"
	Setup    Phase = "setup"
	Body     Phase = "body"
	Teardown Phase = "teardown"
)

// A Kind is a way to fail.
type Kind string

const (
	Check   Kind = "check"   // an assertion did not hold
	Crash   Kind = "crash"   // a panic, an exception or an exit
	Missing Kind = "missing" // a name does not resolve, or a call does not fit its function
	Hang    Kind = "hang"    // it ran out of time or memory
	Denied  Kind = "denied"  // its sandbox stopped it, which says nothing of the code
)

// A Failure says where and why something went wrong.
type Failure struct {
	Phase   Phase   `json:"phase"`
	Kind    Kind    `json:"kind"`
	Message string  `json:"message"`
	Stack   []Frame `json:"stack"` // innermost first; for a build, the place of the error
	// File is the test file that a fault concerns. If it is empty, all are concerned.
	File string `json:"file"`
	// Subtest is the one that it happened in, by its name below the test's.
	Subtest string `json:"row"`
	// Detached is set if it happened on a goroutine other than the test's own.
	Detached bool `json:"detached"`
	// Installed is set if the tests import an installed copy of the project, and not its source.
	Installed bool `json:"installed"`
	// Tried is what was denied.
	Tried []sandbox.Access `json:"-"`
}

// A Frame is one call in a stack.
type Frame struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
}

// String returns "file:line", or as much of it as is known.
func (f Frame) String() string {
	if f.Line < 1 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Tail returns the last lines of a process's output.
func Tail(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-12):], "\n")
}

// Rewrite passes every path in a result through one function, and every message through another.
func (r *Result) Rewrite(path, text func(string) string) {
	rewrite := func(failures []Failure) {
		for i := range failures {
			f := &failures[i]
			f.File, f.Message = path(f.File), text(f.Message)
			for j := range f.Stack {
				f.Stack[j].File = path(f.Stack[j].File)
			}
		}
	}
	rewrite(r.Faults)
	for i := range r.Files {
		r.Files[i].Path = path(r.Files[i].Path)
	}
	for i := range r.Tests {
		r.Tests[i].File = path(r.Tests[i].File)
		rewrite(r.Tests[i].Failures)
	}
}
