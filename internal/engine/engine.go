// Package trial runs a repository's tests as they are, in any language, on
// variants of its code. It finds the suites, and gives each run a clean copy.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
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
	OnlyGo  bool   // look for no other suites
	// Here is for a verb that builds Go itself: it takes the project that Dir is in, or failing that those below.
	Here    bool
	Timeout time.Duration // what a run may take besides a multiple of its usual time
	Memory  int64         // 0 for the default
	// Flags repeats those that bear on a verdict, for the commands that findings print.
	Flags []string
}

// A Engine is an open repository with its suites and its copies.
type Engine struct {
	Options
	Report   *report.Report
	Observer report.Observer
	Keeper   *proc.Keeper // for one goroutine's use
	Repo     workspace.Repo
	Config   config.Config
	Layout   *layout.Layout
	Suites   []*Suite
	Pool     *pool.Pool
	Fixtures *pool.Fixtures
	Current  *Code // the working tree
	// Project is the one that Here asks for, or else NoProject says why there is none.
	Project   *load.Project
	NoProject error
	// Identified waits until the report has its tree. Only a trial that is opened with Here has to.
	Identified func() error

	skip      *regexp.Regexp
	modules   map[string]*goDriver // by folder
	orphans   []string             // test files that no suite has
	serial    atomic.Int64
	sharing   sync.Mutex                      // held by a run that uses a service of all workers
	mu        sync.Mutex                      // over Report, for Note
	baselines sync.Map                        // from a suite to the result of all its tests on the working tree
	changes   map[string]workspace.Comparison // by commit
}

// Do opens a trial, does a verb's work in it, and returns the concluded report.
// Its only error is a [*report.UsageError]: whatever else goes wrong is in the report.
func Do(ctx context.Context, command string, o Options, observer report.Observer, work func(*Engine) error) (*report.Report, error) {
	rep := report.New(command)
	return rep.End(ctx, With(ctx, rep, o, observer, work))
}

// With is Do for a verb that concludes its own report.
func With(ctx context.Context, rep *report.Report, o Options, observer report.Observer, work func(*Engine) error) error {
	t := &Engine{Options: o, Report: rep, Observer: observer, changes: map[string]workspace.Comparison{}}
	t.Report.Root = o.Dir
	defer t.close(ctx)
	if err := t.open(ctx); err != nil {
		return err
	}
	// Only mutate has work that can go on meanwhile.
	if err := t.identify(ctx, rep); err != nil {
		return err
	} else if !o.Here {
		if err := t.Identified(); err != nil {
			return err
		}
	}
	return cmp.Or(work(t), t.Identified())
}

func (t *Engine) open(ctx context.Context) (err error) {
	t.Observer.Stage("finding the tests")
	if t.Keeper, err = proc.NewKeeper(); err != nil {
		return err
	}
	contents := pool.Contents{Outputs: t.Outputs, Rewrites: map[string][]byte{}}
	dir, outside := t.Dir, projectAbove(t.Dir)
	if t.Here {
		if dir, outside, err = t.locateHere(ctx, &contents); err != nil {
			return err
		}
	}
	if t.Repo, err = workspace.Find(ctx, t.Keeper, dir, outside); err != nil {
		return err
	}
	t.Report.Root = t.Repo.Root
	if t.Config, err = config.Load(t.Repo.Root); err != nil {
		return err
	}
	contents.Sandbox.Write = append(contents.Sandbox.Write, t.Config.Sandbox.Write...)
	contents.Sandbox.Connect = t.Config.Sandbox.Connect
	if t.NoProject != nil && !t.Repo.InGit() && !isProject(t.Repo.Root) { // it could be a whole home folder
		return t.NoProject
	}
	files, err := t.Repo.Files(ctx, t.Keeper)
	if err != nil {
		return err
	}
	t.Layout = layout.New(t.Repo.Root, files, t.Config)
	t.noteFiles(t.Layout.Unreadable, "it cannot be read")
	t.detect(ctx, &contents)
	if t.Pool, err = pool.Open(ctx, t.Repo, contents, t.Jobs); err != nil {
		return err
	}
	t.Fixtures, t.Current = pool.NewFixtures(t.Pool, t.Config.Suites), &Code{Layout: t.Layout}
	if t.Skip != "" && !t.OnlyGo {
		t.skip, _ = regexp.Compile(t.Skip) // go test takes some that are no one pattern
		t.Note("the tests that match "+t.Skip, "left out by --skip")
	}
	return nil
}

// identify starts to work the report's tree out.
func (t *Engine) identify(ctx context.Context, rep *report.Report) error {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	t.Identified = sync.OnceValue(func() (err error) {
		defer keeper.Close()
		rep.Tree, err = t.Pool.Tree(ctx, keeper)
		return err
	})
	go t.Identified()
	return nil
}

func (t *Engine) close(ctx context.Context) {
	if t.Pool != nil {
		if err := t.Pool.Sandbox.PutBack(); err != nil {
			t.Report.Problems = append(t.Report.Problems, err.Error())
		}
		t.Report.Problems = append(t.Report.Problems, t.Fixtures.Close(ctx, t.Observer)...)
		for _, w := range t.Pool.Workers {
			for _, path := range w.Copy.Stale {
				t.NoteFile(t.rel(path), "changed during the run; some tests saw the new version")
			}
		}
		t.Pool.Close()
	}
	if t.Keeper != nil {
		t.Keeper.Close()
	}
}

// Scratch returns a path that nothing else has, and that is gone when the trial is closed.
func (t *Engine) Scratch(name string) string {
	return filepath.Join(t.Pool.Workers[0].Copy.Scratch, fmt.Sprint(name, t.serial.Add(1)))
}

// Into has some work write to another report, so that several verbs can share the trial. Each finds the working tree in the copies.
func (t *Engine) Into(ctx context.Context, r *report.Report, work func() error) error {
	if err := t.Pool.Restore(ctx); err != nil {
		return err
	}
	own := t.Report
	defer func() { t.Report = own }()
	t.Report, r.Root, r.Tree, r.Base = r, own.Root, own.Tree, own.Base
	return work()
}

// Note lists something as not checked, once. It is safe for concurrent use.
func (t *Engine) Note(what, reason string) { t.note(report.NotChecked{What: what, Reason: reason}) }

// NoteFile is Note for a file.
func (t *Engine) NoteFile(file, reason string) {
	t.note(report.NotChecked{What: file, File: file, Reason: reason})
}

func (t *Engine) note(entry report.NotChecked) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.Report.NotChecked {
		if other == entry {
			return
		}
	}
	t.Report.NotChecked = append(t.Report.NotChecked, entry)
}

// Command returns a command line that runs a verb again, with this run's flags.
func (t *Engine) Command(args ...string) string {
	return report.Command(append(args, t.Flags...)...)
}

// Limits returns those for a run, given the usual cost of one like it, which may be zero if that is not known.
func (t *Engine) Limits(usual proc.Usage) proc.Limits {
	return proc.LimitsFor(usual, t.Timeout, t.Memory)
}

func (t *Engine) abs(file string) string { return filepath.Join(t.Repo.Root, filepath.FromSlash(file)) }

// rel returns one of the user's paths from the root, or as it is if it lies outside.
func (t *Engine) rel(path string) string {
	if rel, err := filepath.Rel(t.Repo.Root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}
