package lang

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Runner is a program that runs tests, such as pytest.
type Runner interface {
	// Name is what plumbline.toml calls it.
	Name() string
	Traits() Traits
	// Identify takes the full name of one of a suite's tests apart.
	Identify(s *Suite, test string) TestID
	// NameOf returns the full name that it would give a declared test that has no parameters.
	NameOf(s *Suite, d *source.Decl) string
	// Locate returns the declaration that makes a test. That is a group or the whole file if no other is found; or nil.
	Locate(tree *layout.Layout, s *Suite, test runner.Test) *source.Decl
	// Open finds the installed runner for a suite, and adds what that needs to the contents of the copies.
	// It may give the suite a better name. If the runner is missing, the driver says so when it is used.
	Open(ctx context.Context, env *Env, s *Suite) Driver
}

// Traits are the ways in which runners differ for their callers.
type Traits struct {
	// Selects is set if it can be told which tests to run, and in which order. Otherwise it runs the user's own command.
	Selects bool
	// Lists is set if it answers [runner.Selection.List]. Otherwise its test files go by their names.
	Lists bool
	// Subtests is set if a test has subtests that can be chosen too, by what follows a slash in a pattern.
	// Such a runner applies --skip itself.
	Subtests bool
	// StaticTests is set if its tests are those that [Suite.Declared] returns, so that no run is needed to find them.
	StaticTests bool
	// Parallel is set if a test that has started may wait until later ones have run.
	Parallel bool
	// PerFile is set if it finds the tests of a file only when it gets to that file.
	PerFile bool
	// ReportsLate is set if it reports a file's tests only when all of them are over.
	ReportsLate bool
	// SlowStart is set if even a run of one test takes a good part of a second.
	SlowStart bool
}

// A TestID is the parts of a test's full name.
type TestID struct {
	File  string   // from the repository's root; empty if the name has none
	Short string   // the name without its file or package
	Path  []string // the parts of Short: the groups, and then the test's own title
}

// A Driver starts a runner for one suite, and reads what became of the run.
type Driver interface {
	// Prepare readies a worker whose copy holds the code, and returns the process to start.
	// If the code does not build it returns faults, and if there is nothing to run a process with no path.
	Prepare(ctx context.Context, j Job) (proc.Spec, []runner.Failure, error)
	// Read returns the result of that process.
	Read(j Job, p proc.Result) (runner.Result, error)
}

// A Job is the work of one process of a runner.
type Job struct {
	runner.Launch
	Code   *Code
	Worker *target.Worker
}

// ReadEvents returns what the runner's hook has reported.
func (j Job) ReadEvents() ([]runner.Event, error) {
	log, err := os.ReadFile(j.Events)
	events := runner.ParseEvents(log)
	return events, cmp.Or(err, runner.HookError(events))
}

// Code is the working tree or a variant of it.
type Code struct {
	Changed bool // it is a variant

	mu       sync.Mutex
	cleanups []func()
}

// AtClose adds a function that frees something which was built of the code.
func (c *Code) AtClose(cleanup func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cleanups = append(c.cleanups, cleanup)
}

// Close frees what has been built. No run of the code may follow.
func (c *Code) Close() {
	for _, cleanup := range c.cleanups {
		cleanup()
	}
}

// CheckSkip returns an error for a value of --skip that a runner which applies it itself would refuse.
func CheckSkip(pattern string) error {
	for _, r := range runners {
		if checker, ok := r.(interface{ CheckSkip(string) error }); ok {
			if err := checker.CheckSkip(pattern); err != nil {
				return err
			}
		}
	}
	return nil
}
