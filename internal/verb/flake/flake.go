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

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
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

// suiteRuns are one suite's runs.
type suiteRuns struct {
	*lang.Suite
	selection runner.Selection
	wanted    []string        // the tests to report
	first     runner.Result   // in the suite's own order
	results   []runner.Result // by seed
	alone     bool            // they are made one at a time
}

// A repeater is one command's work.
type repeater struct {
	Options
	engine *engine.Engine
}

// Run repeats tests. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.RunVerb(ctx, "flake", o.Options, observer, func(e *engine.Engine) error {
		e.Report.Tests, e.Report.Seed = []report.Test{}, o.Seed
		return (&repeater{o, e}).flake(ctx)
	})
}

func (r *repeater) flake(ctx context.Context) error {
	suites, err := r.findTests(ctx)
	if err != nil {
		return err
	}
	for _, s := range suites {
		if len(s.wanted) == 0 {
			continue
		}
		r.engine.Observer.Stage(fmt.Sprintf("running %s %d times, with seeds from %d", s.Name, r.Runs, r.Seed))
		for _, step := range []func(context.Context, *suiteRuns) error{r.repeat, r.checkClashes, r.reportTests} {
			if err := step(ctx, s); err != nil {
				return err
			}
		}
		r.reportRunFailures(s)
	}
	return r.conclude()
}

func (r *repeater) conclude() error {
	var statuses []string
	rep, fewestRuns := r.engine.Report, r.Runs
	for _, test := range rep.Tests {
		statuses = append(statuses, test.Status)
		if test.Status == stable {
			fewestRuns = min(fewestRuns, test.Runs)
		}
	}
	if !slices.ContainsFunc(statuses, func(status string) bool { return status != skipped }) {
		return errors.New("no test ran; see whether the plain runner finds any, " +
			"and check --run or --since if you gave them")
	}
	rep.Conclusion = fmt.Sprintf("%s. Seeds from %d.", report.Tally("test", statuses), r.Seed)
	if slices.Contains(statuses, stable) {
		rate := percent(Bound(fewestRuns))
		rep.Conclusion += " With " + report.Count(fewestRuns, "run") + " and no failure, " +
			"a stable test fails under " + rate + " of the time, with 95% confidence."
		r.engine.NoteUnchecked("failures rarer than "+rate+", and those that need another machine, load or date",
			report.RareFailures)
	}
	return nil
}

// findTests runs each suite once in its own order, to learn its tests and their cost.
func (r *repeater) findTests(ctx context.Context) ([]*suiteRuns, error) {
	change, err := r.change(ctx)
	if err != nil {
		return nil, err
	}
	suites := r.selectSuites(change)
	e := r.engine
	e.Observer.Stage("running the tests in their own order")
	err = pool.Each(ctx, e.Pool, suites, func(ctx context.Context, s *suiteRuns) (err error) {
		s.first, err = e.Run(ctx, e.Current, s.Suite, r.scenario(s, s.selection, false))
		return err
	})
	for _, s := range suites {
		for _, test := range s.first.Tests {
			if s.Matches(r.Pattern, test.Name) && (change == nil || mayTouch(change, s.Suite, test)) {
				s.wanted = append(s.wanted, test.Name)
			}
		}
		if r.Pattern != nil {
			s.selection.Only = s.wanted
		}
		stopsTests := func(f runner.Failure) bool { return f.Phase != runner.Teardown }
		if at := slices.IndexFunc(s.first.Faults, stopsTests); at >= 0 {
			f := s.first.Faults[at]
			problem := "Some tests of " + s.Name + " cannot run: " + withPlace(engine.Place(e.Layout, f).String(), f.Message)
			e.Report.Problems = append(e.Report.Problems, problem)
		}
		if !s.Selects() {
			e.NoteUnchecked("other orders of the tests of "+s.Name, report.FixedOrder)
		}
	}
	return suites, err
}

// mayTouch reports whether a change may have added or altered a test.
func mayTouch(change *branch.Branch, s *lang.Suite, test runner.Test) bool {
	if id := s.Identify(test.Name); change.HasEmbedded(id.File) {
		_, touch := change.TouchEmbedded(id.File, id.Path[len(id.Path)-1])
		return touch.Level > branch.Untouched
	}
	d := s.Locate(change.New, test)
	return d == nil || change.Touch(d).Level > branch.Untouched || s.Compiled() && change.Unnamed(s.Dir).Any()
}

// change returns the one since the revision of --since, or nil.
func (r *repeater) change(ctx context.Context) (b *branch.Branch, _ error) {
	if r.Since == "" {
		return nil, nil
	}
	e := r.engine
	base, err := e.Repo.MergeBase(ctx, e.Keeper, "--since", r.Since)
	if err == nil {
		b, err = e.Since(ctx, base)
	}
	if err := cmp.Or(err, e.Repo.CheckNoMerge(ctx, e.Keeper)); err != nil {
		return nil, err
	}
	e.Report.Base = base
	return b, nil
}

// selectSuites narrows each suite as far as can be done without a run. The change may be nil.
func (r *repeater) selectSuites(change *branch.Branch) (suites []*suiteRuns) {
	var touched []string
	if change != nil {
		touched = change.TestFiles()
	}
	for _, suite := range r.engine.Testable() {
		s := &suiteRuns{Suite: suite}
		for _, file := range s.Files {
			if slices.Contains(touched, file) {
				s.selection.Files = append(s.selection.Files, file)
			}
		}
		byName := r.Pattern != nil && s.Traits().StaticTests
		if byName {
			unwanted := func(name string) bool { return !s.Matches(r.Pattern, name) }
			s.selection.Only = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Declared(r.engine.Layout))), unwanted)
		}
		if (change == nil || len(s.selection.Files) > 0) && (!byName || len(s.selection.Only) > 0) {
			suites = append(suites, s)
		}
	}
	return suites
}

func (r *repeater) scenario(s *suiteRuns, selection runner.Selection, alone bool) engine.Scenario {
	return engine.Scenario{Selection: selection, Limits: r.engine.Limits(s.first.Usage), Alone: alone, Unconfined: true}
}

// runShuffled runs a suite with one of the seeds.
func (r *repeater) runShuffled(ctx context.Context, s *suiteRuns, index int, alone bool) (runner.Result, error) {
	scenario := r.scenario(s, s.selection, alone)
	scenario.Seed = r.Seed + int64(index)
	result, err := r.engine.Run(ctx, r.engine.Current, s.Suite, scenario)
	result.Output = nil // there can be thousands of runs
	return result, err
}

func (r *repeater) repeat(ctx context.Context, s *suiteRuns) error {
	s.results = make([]runner.Result, r.Runs)
	return r.engine.Parallel(ctx, r.Runs, func(ctx context.Context, i int) (err error) {
		s.results[i], err = r.runShuffled(ctx, s, i, s.alone)
		return err
	})
}

// command returns the one that repeats the runs for some tests, or for all.
func (r *repeater) command(s *suiteRuns, seed int64, runs int, tests ...string) report.Command {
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
	return r.engine.Command(args...)
}
