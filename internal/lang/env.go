package lang

import (
	"context"
	"reflect"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An Env is what a language can see of the command that is running.
type Env struct {
	Dir  string // where the user stands
	Tags string
	Race bool
	Skip string // a pattern of tests to leave out

	Observer report.Observer
	Keeper   *proc.Keeper // for one goroutine's use
	Repo     workspace.Repo
	Config   config.Config
	Layout   *layout.Layout
	Suites   []*Suite
	// CopyExtras may be added to until the copies are made, which is after the suites are found.
	CopyExtras *CopyExtras
	// Host can be used from then on.
	Host
	States *States
}

// Overlay returns what a copy has to be restored with, to hold a variant of the working tree.
func (env *Env) Overlay(v layout.Variant) (*workspace.Overlay, error) {
	byPath := map[string][]byte{}
	for file, text := range v {
		byPath[env.Repo.Path(file)] = text
	}
	return env.Snapshot().Overlay(byPath)
}

// CopyExtras says what a copy holds besides the repository.
type CopyExtras struct {
	Extra    []string          // files and folders outside it
	Skip     []string          // folders inside it that no test needs a copy of
	Rewrites map[string][]byte // files that differ
	Outputs  []string          // the files that reports go to
	Sandbox  config.Sandbox    // what changed code may reach from there
}

// A Host lends a language the copies of the repository, under the command's limits and sandbox.
type Host interface {
	Workers() []*target.Worker
	Snapshot() *workspace.Snapshot
	// Scratch returns a path that nothing else has, and that is gone when the command ends.
	Scratch(name string) string
	// Parallel calls do with 0 to n-1, as many at a time as there are workers, until one fails.
	Parallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error
	// WithWorker lends a worker for runs of a suite.
	WithWorker(ctx context.Context, s *Suite, use func(*target.Worker) error) error
	// Enter readies a suite's services on a worker for one run, and returns the run's variables.
	Enter(ctx context.Context, w *target.Worker, s *Suite) (settings []string, err error)
	// Launch says where a suite runs in a worker's copy.
	Launch(w *target.Worker, s *Suite, settings []string) runner.Launch
	// Policy returns the sandbox policy for one run. It is nil on a system with no sandbox.
	Policy(w *target.Worker, s *Suite, changed bool) *sandbox.Policy
	// Limits returns those for a run, given the usual cost of one like it. That is zero if it is not known.
	Limits(usual proc.Usage) proc.Limits
	// CheckUsesCopy does some runs, and fails if they would not see a changed version of the files.
	CheckUsesCopy(files []string, runs func() error) error
	// NotChecked adds an entry to the report.
	NotChecked(report.NotChecked)
}

// States holds what the languages have learned during one command. Its zero value is empty.
type States struct{ byType sync.Map }

// State returns the command's one value of a type. It starts as the zero value.
func State[T any](env *Env) *T {
	state, _ := env.States.byType.LoadOrStore(reflect.TypeFor[T](), new(T))
	return state.(*T)
}

// A ModuleFinder is a language whose tools work on the module that the user stands in.
// Inside one, a command's arguments are that language's patterns.
type ModuleFinder interface {
	// FindModule looks for the module around Env.Dir. The repository is not known yet.
	// The error is a [*NoModuleError] if there is none.
	FindModule(ctx context.Context, env *Env) (Module, error)
	// ModuleOf returns the folder of the module that a folder of the tree is in, or "".
	ModuleOf(tree *layout.Layout, dir string) string
}

// A Module is the one that the user stands in.
type Module struct {
	Language Language
	Dir      string // its own folder
	Root     string // the folder to take for the repository's root, outside git
}

// A NoModuleError says why the user stands in no module.
type NoModuleError struct{ Cause error }

func (e *NoModuleError) Error() string { return e.Cause.Error() }
func (e *NoModuleError) Unwrap() error { return e.Cause }

// SearchPaths are the variables that list folders in which programs look for code.
var SearchPaths = []string{"PATH", "PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB", "PERL5LIB"}
