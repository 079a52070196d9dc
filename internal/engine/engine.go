// Package engine is one command's run: it opens the repository, finds the suites, and runs them on the working tree
// or on variants of it, each time in a clean copy. It knows no language.
package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are those of every verb that runs tests as they are.
type Options struct {
	Dir     string
	Outputs []string // the files that the report goes to
	Jobs    int
	Tags    string
	Race    bool
	Skip    string // a pattern of tests to leave out
	// OnlyCompiled looks for no suites but those of compiled languages.
	OnlyCompiled bool
	// KeepCompiled leaves the tests of a compiled language to its own runner, also where the user's command runs them.
	KeepCompiled bool
	// Here takes the module that Dir is in, or failing that those below, in place of all the repository's.
	Here    bool
	Timeout time.Duration // what a run may take besides a multiple of its usual time
	Memory  int64         // 0 for the default
	// Flags repeats those that bear on a verdict, for the commands that findings print.
	Flags []string
	// Files has the engine take some files for those on disk.
	Files layout.Variant

	aside *aside // set for an engine of [Engine.Aside]
}

// An Engine is an open repository with its suites and its copies.
type Engine struct {
	Options
	Report   *report.Report
	Observer report.Observer
	// Workspace is the open repository. Keeper and Repo are its parts.
	Workspace *workspace.Workspace
	Keeper    *proc.Keeper // for one goroutine's use
	Repo      workspace.Repo
	Config    config.Config
	Layout    *layout.Layout
	Suites    []*lang.Suite
	Pool      *pool.Pool
	Fixtures  *pool.Fixtures
	Current   *Code // the working tree
	// Module is the one that Here asks for, or else NoModule says why there is none.
	Module   *lang.Module
	NoModule error
	// Identified waits until the report has its tree. Only an engine that is opened with Here has to.
	Identified func() error

	usersOwn    *Code // what the sandbox may learn from; it is Current, unless the engine is aside
	skip        *regexp.Regexp
	copyExtras  lang.CopyExtras
	states      lang.States
	suiteStates sync.Map // from a suite to its *suiteState
	orphans     []string // test files that no suite has
	serial      atomic.Int64
	sharing     sync.Mutex                      // held by a run that uses a service of all workers
	mu          sync.Mutex                      // over Report, for Note
	changes     map[string]workspace.Comparison // by commit
}

// RunVerb opens an engine, does a verb's work in it, and returns the concluded report.
// Its only error is a [*report.UsageError]: whatever else goes wrong is in the report.
func RunVerb(ctx context.Context, command string, o Options, observer report.Observer, work func(
	*Engine,
) error) (*report.Report, error) {
	rep := report.New(command)
	return rep.End(ctx, WithEngine(ctx, rep, o, observer, work))
}

// WithEngine is RunVerb for a verb that concludes its own report.
func WithEngine(
	ctx context.Context, rep *report.Report, o Options, observer report.Observer, work func(*Engine) error,
) error {
	e := &Engine{Options: o, Report: rep, Observer: observer, changes: map[string]workspace.Comparison{}}
	e.Report.Root = o.Dir
	defer e.close(ctx)
	if err := e.open(ctx); err != nil {
		return err
	}
	// Only mutate has work that can go on meanwhile.
	if err := e.identify(ctx, rep); err != nil {
		return err
	} else if !o.Here {
		if err := e.Identified(); err != nil {
			return err
		}
	}
	return cmp.Or(work(e), e.Identified())
}

func (e *Engine) open(ctx context.Context) (err error) {
	e.Observer.Stage("finding the tests")
	e.copyExtras = lang.CopyExtras{Outputs: e.Outputs, Rewrites: map[string][]byte{}}
	e.Workspace, err = workspace.OpenWith(ctx, func(k *proc.Keeper) (dir, fallback string, err error) {
		e.Keeper = k
		if e.Here {
			err = e.findModule(ctx)
		}
		if e.Module != nil {
			return e.Module.Dir, e.Module.Root, err
		}
		return e.Dir, projectAbove(e.Dir), err
	})
	if err != nil {
		return err
	}
	e.Repo, e.Report.Root = e.Workspace.With(e.Files), e.Workspace.Root
	if e.Config, err = e.Workspace.Config(); err != nil {
		return err
	}
	e.copyExtras.Sandbox.Write = append(e.copyExtras.Sandbox.Write, e.Config.Sandbox.Write...)
	e.copyExtras.Sandbox.Connect = e.Config.Sandbox.Connect
	if e.NoModule != nil && !e.Repo.InGit() && !isProject(e.Repo.Root) { // it could be a whole home folder
		return e.NoModule
	}
	files, err := e.Repo.Files(ctx, e.Keeper)
	if err != nil {
		return err
	}
	e.Layout = layout.New(e.Repo.Root, e.withoutSkipped(files), e.Config).Replace(e.Repo.Replaced())
	if unstaged := slices.Sorted(maps.Keys(e.Repo.Staged())); len(unstaged) > 0 {
		e.NoteUnchecked(report.List(unstaged), report.NotStaged)
	}
	e.noteFiles(e.Layout.Unreadable, report.Unreadable)
	e.detect(ctx)
	if e.Pool, err = pool.Open(ctx, e.Repo, e.copyExtras, e.Jobs); err != nil {
		return err
	}
	e.Fixtures, e.Current = pool.NewFixtures(e.Pool, e.Config.Suites), &Code{Layout: e.Layout}
	if e.usersOwn = e.Current; e.aside != nil {
		if err := e.confineCurrent(); err != nil {
			return err
		}
	}
	if e.Skip != "" && !e.Here {
		e.skip, _ = regexp.Compile(e.Skip) // a runner with subtests takes some that are no one pattern
		e.NoteUnchecked("the tests that match "+e.Skip, report.SkipFlag)
	}
	return e.collect(ctx)
}

// identify starts to work the report's tree out.
func (e *Engine) identify(ctx context.Context, rep *report.Report) error {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	e.Identified = sync.OnceValue(func() (err error) {
		defer keeper.Close()
		rep.Tree, err = e.Pool.TreeID(ctx, keeper)
		return err
	})
	go e.Identified()
	return nil
}

func (e *Engine) close(ctx context.Context) {
	if e.Pool != nil {
		if err := e.Pool.Sandbox.PutBack(); err != nil {
			e.Report.Problems = append(e.Report.Problems, err.Error())
		}
		e.Report.Problems = append(e.Report.Problems, e.Fixtures.Close(ctx, e.Observer)...)
		for _, w := range e.Pool.Workers {
			for _, path := range w.Copy.Stale {
				e.NoteUncheckedFile(e.rel(path), report.ChangedDuringRun)
			}
		}
		e.Pool.Close()
	}
	if e.Workspace != nil {
		e.Workspace.Close()
	}
}

// ReportingTo has some work write to another report, so that several verbs can share the engine.
// Each finds the working tree in the copies.
func (e *Engine) ReportingTo(ctx context.Context, r *report.Report, work func() error) error {
	if err := e.Pool.Restore(ctx); err != nil {
		return err
	}
	own := e.Report
	defer func() { e.Report = own }()
	e.Report, r.Root, r.Tree, r.Base = r, own.Root, own.Tree, own.Base
	return work()
}

// NoteUnchecked lists something as not checked, once. It is safe for concurrent use.
func (e *Engine) NoteUnchecked(what string, reason report.Reason) {
	e.NotChecked(reason.About(what))
}

// NoteUncheckedFile is NoteUnchecked for a file.
func (e *Engine) NoteUncheckedFile(file string, reason report.Reason) {
	e.NotChecked(reason.AboutFile(file))
}

// Command returns a command that runs a verb again, with this run's flags.
func (e *Engine) Command(args ...string) report.Command {
	return report.Plumbline(append(args, e.Flags...)...)
}

// rel returns one of the user's paths from the root, or as it is if it lies outside.
func (e *Engine) rel(path string) string {
	if rel, err := filepath.Rel(e.Repo.Root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}
