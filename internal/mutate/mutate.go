// Package mutate is the verb that breaks the code and sees which tests notice.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/golang"
	"github.com/plumbline-dev/plumbline/internal/golang/load"
	"github.com/plumbline-dev/plumbline/internal/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lab"
	"github.com/plumbline-dev/plumbline/internal/mutant"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/runner/gotest"
	"github.com/plumbline-dev/plumbline/internal/target"
	"github.com/plumbline-dev/plumbline/internal/workspace"
)

// Options are what the user asked for.
type Options struct {
	lab.Options
	Dir       string
	Packages  []string
	Operators []string // all, if empty
	Mutants   []string // ids; all, if empty
	Jobs      int
	Tags      string
	Race      bool
	Filter    gotest.Filter
	List      bool     // run nothing
	MinScore  *float64 // fail on the score, not on each survivor
	// Flags repeats, for the commands that findings print, the flags that bear on a verdict.
	Flags []string
}

// Run mutates. Its only error is a [*report.UsageError]: whatever else goes
// wrong, or a cancelled context, gives a report that says so.
func Run(ctx context.Context, o Options, observer lab.Observer) (*report.Report, error) {
	started := time.Now()
	r := &run{Options: o, observer: observer, report: report.New("mutate")}
	r.report.Root = o.Dir
	err := r.do(ctx)
	if _, ok := errors.AsType[*report.UsageError](err); ok {
		return nil, err
	}
	if broken, ok := errors.AsType[*target.BuildError](err); ok {
		err = fmt.Errorf("the code or its tests do not compile; fix that first:\n%w", broken)
	}
	if r.report.Incomplete = err != nil && ctx.Err() != nil; err != nil && !r.report.Incomplete {
		r.report.Problems = append(r.report.Problems, err.Error())
	}
	r.finish(time.Since(started))
	return r.report, nil
}

type run struct {
	Options
	observer  lab.Observer
	report    *report.Report
	mutations []operators.Mutation
	results   lab.Results
}

func (r *run) do(ctx context.Context) error {
	ops, err := operators.Select(r.Operators)
	if err != nil {
		return err
	}
	r.observer.Stage("loading packages")
	keeper, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	defer keeper.Close()
	project, err := load.Locate(ctx, keeper, r.Dir)
	if err != nil {
		return err
	}
	if r.Tags != "" {
		project.BuildArgs = append(project.BuildArgs, "-tags="+r.Tags)
	}
	if r.Race {
		project.BuildArgs = append(project.BuildArgs, "-race")
	}
	r.Filter = gotest.Filter{Run: cmp.Or(r.Filter.Run, project.Flags.Filter.Run), Skip: cmp.Or(r.Filter.Skip, project.Flags.Filter.Skip)}
	if err := r.Filter.Check(); err != nil {
		return report.Usagef("%v", err)
	}
	l, err := r.openLab(ctx, keeper, project)
	if err != nil {
		return err
	}
	defer l.Close()

	var group errgroup.Group
	group.Go(func() (err error) {
		r.report.Tree, err = l.Tree(ctx, keeper)
		return err
	})
	return cmp.Or(r.mutate(ctx, l, project, ops), group.Wait())
}

func (r *run) openLab(ctx context.Context, keeper *proc.Keeper, project *load.Project) (*lab.Lab, error) {
	outside := project.Home()
	if work := filepath.Dir(project.Env.GOWORK); project.Env.GOWORK != "" && workspace.Within(work, outside) {
		outside = work
	}
	repo, err := workspace.Find(ctx, keeper, project.Home(), outside)
	if err != nil {
		return nil, err
	}
	r.report.Root = repo.Root
	if r.List {
		r.Jobs = 1
	}
	return lab.Open(ctx, repo, lab.Contents{
		Extra: append(project.Needs, project.Dir), Skip: []string{project.Env.GOCACHE, project.Env.GOMODCACHE}, Rewrites: project.Rewrites,
	}, r.Jobs)
}

func (r *run) mutate(ctx context.Context, l *lab.Lab, project *load.Project, ops []operators.Operator) error {
	program, err := load.Load(ctx, project, l.Workers[0], l.Repo.Root, r.Packages)
	if err != nil {
		return err
	}
	t, err := golang.Find(ctx, project, program, ops)
	if err != nil {
		return err
	}
	defer t.Close()
	defer func() {
		r.report.NotChecked = append(r.report.NotChecked, slices.Concat(t.NotChecked, r.results.NotChecked, staleFiles(l))...)
	}()
	if t.Mutations, err = r.chosen(t.Mutations); err != nil {
		return err
	}
	if r.mutations = t.Mutations; len(r.mutations) == 0 {
		return errors.New("there is nothing to mutate in these packages with these operators; check the packages, --operators and --tags")
	}
	if r.List {
		return nil
	}
	r.observer.Stage("building " + report.Count(len(r.mutations), "mutant"))
	if err := t.Build(ctx, l.Snapshot, l.Workers, r.Filter); err != nil {
		return err
	}
	if strings.Contains(r.Filter.Run+r.Filter.Skip, "/") {
		r.report.NotChecked = append(r.report.NotChecked, report.NotChecked{What: "some subtests", Reason: "left out by --run or --skip"})
	}
	if !proc.Contains {
		r.report.NotChecked = append(r.report.NotChecked, report.NotChecked{What: "memory", Reason: "it is capped only on Linux"})
	}
	r.results, err = l.Mutate(ctx, t, r.Options.Options, r.observer)
	return err
}

// chosen keeps the mutants that were asked for by id.
func (r *run) chosen(all []operators.Mutation) ([]operators.Mutation, error) {
	for _, id := range r.Mutants {
		if !slices.ContainsFunc(all, func(m operators.Mutation) bool { return m.ID == id }) {
			return nil, report.Usagef("no mutant has the id %q in these packages; its line may have changed, and --list shows the ids", id)
		}
	}
	return slices.DeleteFunc(all, func(m operators.Mutation) bool { return len(r.Mutants) > 0 && !slices.Contains(r.Mutants, m.ID) }), nil
}

// staleFiles lists the files that the user changed during the run, if a copy picked the change up.
func staleFiles(l *lab.Lab) []report.NotChecked {
	var list []report.NotChecked
	for _, w := range l.Workers {
		for _, path := range w.Copy.Stale {
			rel, _ := filepath.Rel(l.Repo.Root, path)
			entry := report.NotChecked{What: filepath.ToSlash(rel), File: filepath.ToSlash(rel), Reason: "changed during the run; some tests saw the new version"}
			if !slices.Contains(list, entry) {
				list = append(list, entry)
			}
		}
	}
	return list
}

// verdict returns that of the i-th mutant, which the lab may never have seen.
func (r *run) verdict(i int) mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Skipped, Why: mutant.NotRun}
	if r.List {
		v.Why = mutant.Listed
	} else if i < len(r.results.Verdicts) {
		v = r.results.Verdicts[i]
	}
	if v.KilledBy == nil {
		v.KilledBy = []string{}
	}
	return v
}
