package lang

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A StrictDriver is a [Driver] that can also run the project's own command with all that can fail it, such as a
// threshold on coverage, parallel workers, a linter that the runner calls, or a race detector. No verdict on a mutant
// counts those.
type StrictDriver interface {
	// Strict returns the driver for that command. A threshold holds only for a run of all files.
	//
	// A red result has faults and no tests. Two faults are the same if the first lines of their messages are.
	Strict() Driver
}

// A PartialDriver is a [StrictDriver] whose other runs may lack something that the tests need in order to pass.
type PartialDriver interface {
	StrictDriver
	// Lacks names that, and says what the user can do. It is empty if the project's command has no such thing.
	Lacks() (what, advice string)
}

// A BareDriver drives a command that has no hook in it, and goes by its exit code.
type BareDriver func(Job) (proc.Spec, error)

func (d BareDriver) Prepare(_ context.Context, j Job) (proc.Spec, []runner.Failure, error) {
	var err error
	if j.Launch, err = apart(j.Launch); err != nil {
		return proc.Spec{}, nil, err
	}
	spec, err := d(j)
	return spec, nil, err
}

func (BareDriver) Read(_ Job, p proc.Result) (runner.Result, error) {
	r := runner.NewResult(p)
	if r.Passed = p.OK(); !r.Passed {
		r.Faults = []runner.Failure{{Message: "It said:\n" + runner.Tail(p.Stdout)}}
	}
	return r, nil
}

// Whole reports whether a choice of a suite's files leaves none out. An empty one stands for all.
func (s *Suite) Whole(files []string) bool { return len(files) == 0 || len(files) >= len(s.Files) }
