// Package flake is the verb that repeats tests in fresh processes and shuffled
// orders, and says what the passes show and why the failures happen.
package flake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are what the user asked for.
type Options struct {
	engine.Options
	Runs    int
	Seed    int64          // of the first run; each later one has the next
	Pattern *regexp.Regexp // nil for all tests
	Since   string
}

// A series is one suite's runs.
type series struct {
	*lang.Suite
	selection runner.Selection
	wanted    []string // the tests to report
	first     runner.Result
	results   []runner.Result // by seed
	alone     bool
}

type run struct {
	Options
	t *engine.Engine
}

// Run repeats tests. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.Do(ctx, "flake", o.Options, observer, func(t *engine.Engine) error {
		t.Report.Tests, t.Report.Seed = []report.Test{}, o.Seed
		return (&run{o, t}).flake(ctx)
	})
}

func (r *run) flake(ctx context.Context) error {
	all, err := r.choose(ctx)
	if err != nil {
		return err
	}
	for _, s := range all {
		if len(s.wanted) == 0 {
			continue
		}
		r.t.Observer.Stage(fmt.Sprintf("running %s %d times, with seeds from %d", s.Name, r.Runs, r.Seed))
		if err := r.repeat(ctx, s); err != nil {
			return err
		}
		if err := r.judge(ctx, s); err != nil {
			return err
		}
	}
	var statuses []string
	least := r.Runs
	for _, test := range r.t.Report.Tests {
		if statuses = append(statuses, test.Status); test.Status == stable {
			least = min(least, test.Runs)
		}
	}
	if !slices.ContainsFunc(statuses, func(status string) bool { return status != skipped }) {
		return errors.New("no test ran; see whether the plain runner finds any, and check --run or --since if you gave them")
	}
	r.t.Report.Conclusion = fmt.Sprintf("%s. Seeds from %d.", report.Tally("test", statuses), r.Seed)
	if slices.Contains(statuses, stable) {
		r.t.Report.Conclusion += fmt.Sprintf(" With %s and no failure, a stable test fails under %s of the time, with 95%% confidence.", report.Count(least, "run"), percent(Bound(least)))
		r.t.Note("failures rarer than "+percent(Bound(least))+", and those that need another machine, load or date", report.RareFailures)
	}
	return nil
}

// choose runs each suite once in its own order, to learn its tests and their cost.
func (r *run) choose(ctx context.Context) (all []*series, err error) {
	var b *branch.Branch
	var touched []string
	if r.Since != "" {
		base, err := r.t.Repo.MergeBase(ctx, r.t.Keeper, "--since", r.Since)
		if err == nil {
			b, err = r.t.Since(ctx, base)
		}
		if err := cmp.Or(err, r.t.Repo.Settled(ctx, r.t.Keeper)); err != nil {
			return nil, err
		}
		touched, r.t.Report.Base = b.TestFiles(), base
	}
	for _, suite := range r.t.Testable() {
		s := &series{Suite: suite}
		if b != nil {
			s.selection.Files = slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return !slices.Contains(touched, file) })
		}
		if r.Pattern != nil && s.Compiled() {
			s.selection.Only = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Declared(r.t.Layout))), func(name string) bool { return !s.Matches(r.Pattern, name) })
		}
		if (b == nil || len(s.selection.Files) > 0) && (r.Pattern == nil || !s.Compiled() || len(s.selection.Only) > 0) {
			all = append(all, s)
		}
	}
	r.t.Observer.Stage("running the tests in their own order")
	err = pool.Each(ctx, r.t.Pool, all, func(ctx context.Context, s *series) (err error) {
		s.first, err = r.t.Run(ctx, r.t.Current, s.Suite, engine.Scenario{Selection: s.selection, Limits: r.t.Limits(proc.Usage{}), Unconfined: true})
		return err
	})
	for _, s := range all {
		for _, test := range s.first.Tests {
			d := s.Locate(r.t.Layout, test)
			if s.Matches(r.Pattern, test.Name) && (b == nil || d == nil || b.Touch(d).Level > branch.Untouched) {
				s.wanted = append(s.wanted, test.Name)
			}
		}
		if r.Pattern != nil {
			s.selection.Only = s.wanted
		}
		if at := slices.IndexFunc(s.first.Faults, func(f runner.Failure) bool { return f.Phase != runner.Teardown }); at >= 0 {
			f := s.first.Faults[at]
			r.t.Report.Problems = append(r.t.Report.Problems, strings.Replace(fmt.Sprintf("Some tests of %s cannot run: %s: %s", s.Name, engine.Place(r.t.Layout, f), f.Message), ": : ", ": ", 1))
		}
		if !s.Selects() {
			r.t.Note("other orders of the tests of "+s.Name, report.FixedOrder)
		}
	}
	return all, err
}

func (r *run) once(ctx context.Context, s *series, selection runner.Selection, alone bool) (runner.Result, error) {
	return r.t.Run(ctx, r.t.Current, s.Suite, engine.Scenario{Selection: selection, Limits: r.t.Limits(s.first.Usage), Alone: alone, Unconfined: true})
}

func (r *run) repeat(ctx context.Context, s *series) error {
	s.results = make([]runner.Result, r.Runs)
	indexes := make([]int, r.Runs)
	for i := range indexes {
		indexes[i] = i
	}
	return pool.Each(ctx, r.t.Pool, indexes, func(ctx context.Context, i int) (err error) {
		selection := s.selection
		selection.Seed = r.Seed + int64(i)
		s.results[i], err = r.once(ctx, s, selection, s.alone)
		s.results[i].Output = nil
		return err
	})
}

// again returns the command that repeats the run for some tests, or for all.
func (r *run) again(s *series, seed int64, runs int, tests ...string) report.Command {
	args := []string{"flake", "--seed", strconv.FormatInt(seed, 10), "--runs", strconv.Itoa(runs)}
	switch {
	case len(tests) > 0:
		args = append(args, "--run", s.Pattern(tests...))
	case r.Pattern != nil:
		args = append(args, "--run", r.Pattern.String())
	}
	if r.Since != "" && len(tests) == 0 {
		args = append(args, "--since", r.Since)
	}
	return r.t.Command(args...)
}
