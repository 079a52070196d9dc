package suggest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// assemble writes the chosen drafts as the user will get them, and drops those that do not pass so.
func (r *run) assemble(ctx context.Context) error {
	return r.onWorkingTree(ctx, func(e *engine.Engine) error {
		r.observer.Stage("running " + report.Count(len(r.chosen), "new test") + " on the real code")
		known, err := r.observeMutants(ctx, e, r.chosen)
		if err != nil {
			return err
		}
		passing, err := r.siftBySuite(ctx, e, known, r.tryFinal)
		if err != nil {
			return err
		}
		r.chosen, r.files = passing.candidates, passing.files
		if err := r.confirmPins(ctx, e); err != nil {
			return err
		}
		return r.makePatches(ctx, e)
	})
}

// tryFinal runs the whole suite with some drafts in it, then their files shuffled, and then each of their tests alone.
func (r *run) tryFinal(ctx context.Context, e *engine.Engine, s *lang.Suite, drafts []*candidate) (attempt, error) {
	a, err := r.render(ctx, e, drafts, lang.Final)
	if err != nil || a.failed() {
		return a, err
	}
	code, err := e.Code(a.files)
	if err != nil {
		return a, err
	}
	defer code.Close()
	whole, err := e.Run(ctx, code, s, engine.Scenario{Limits: e.Limits(proc.Usage{}), Alone: true})
	if err != nil || !whole.Passed {
		a.suspect(code.Layout, drafts, failuresOf(whole))
		return a, err
	}
	var runs []runner.Selection
	for seed := range int64(engine.ConfirmRuns - 1) {
		shuffled := selectFiles(s, code.Layout, a.files)
		shuffled.Seed = seed + 1
		runs = append(runs, shuffled)
	}
	changed := changedTests(s, e.Layout, code.Layout, a.files, whole)
	for _, key := range slices.Sorted(maps.Keys(changed)) {
		if !r.passedAlone[key] {
			runs = append(runs, runner.Selection{Only: changed[key]})
		}
	}
	faults := make([][]runner.Failure, len(runs))
	err = e.Parallel(ctx, len(runs), func(ctx context.Context, i int) (err error) {
		faults[i], err = newFailures(ctx, e, code, s, engine.Scenario{Selection: runs[i], Limits: e.Limits(whole.Usage)})
		return err
	})
	if all := slices.Concat(faults...); len(all) > 0 {
		a.suspect(code.Layout, drafts, all)
		return a, err
	}
	for key := range changed {
		r.passedAlone[key] = true
	}
	return a, err
}

// moreShuffles is how many other orders may be tried to see an old test fail with no new one.
const moreShuffles = 10

// newFailures makes a run, and returns the failures that the user's own tests do not have in one like it.
// A red run is repeated with no other beside it, since the two may have wanted the same port or file.
func newFailures(
	ctx context.Context, e *engine.Engine, code *engine.Code, s *lang.Suite, scenario engine.Scenario,
) ([]runner.Failure, error) {
	result, err := e.Run(ctx, code, s, scenario)
	if err != nil || result.Passed {
		return nil, err
	}
	scenario.Alone = true
	old, err := e.Run(ctx, e.Current, s, scenario)
	if err != nil {
		return nil, err
	}
	culprits := old.Culprits()
	isOld := func(test runner.Test) bool { return old.Test(test.Name) != nil }
	failedBefore := func(test runner.Test) bool { return slices.Contains(culprits, test.Name) }
	isSurprise := func(t runner.Test) bool { return t.Status == runner.Failed && isOld(t) && !failedBefore(t) }
	// With more tests a seed gives another order, in which an old test may fail that needs its own.
	other := scenario
	for n := 0; n < moreShuffles && other.Seed != 0 && slices.ContainsFunc(result.Tests, isSurprise); n++ {
		other.Seed += engine.ConfirmRuns
		again, err := e.Run(ctx, e.Current, s, other)
		if err != nil {
			return nil, err
		}
		culprits = append(culprits, again.Culprits()...)
	}
	first := slices.DeleteFunc(result.Tests, failedBefore)
	if result, err = e.Run(ctx, code, s, scenario); err != nil {
		return nil, err
	}
	// A new test gets no second chance.
	result.Tests = append(slices.DeleteFunc(result.Tests, failedBefore), slices.DeleteFunc(first, isOld)...)
	return failuresOf(result), nil
}

func failuresOf(r runner.Result) []runner.Failure {
	failures := slices.Clone(r.Faults)
	for _, test := range r.Tests {
		if test.Status == runner.Failed {
			failures = append(failures, test.Failures...)
		}
	}
	return failures
}

// changedTests returns the names of the tests that each new or longer declaration makes, by its place and its text.
func changedTests(
	s *lang.Suite, before, after *layout.Layout, files layout.Variant, r runner.Result,
) map[string][]string {
	all := map[string][]string{}
	for _, test := range r.Tests {
		for file := range files {
			if named := s.FileOf(test.Name); named != "" && named != file {
				continue
			}
			d, _ := s.LocateIn(after, file, test)
			if d != nil && d.File.Path == file && !isUnchanged(before, d) {
				key := fmt.Sprint(file, "\n", d.Key(), "\n", d.Text())
				all[key] = append(all[key], test.Name)
			}
		}
	}
	return all
}

func isUnchanged(before *layout.Layout, d *source.Decl) bool {
	f := before.Source(d.File.Path)
	return f != nil && f.Lookup(d.Key()) != nil && f.Lookup(d.Key()).Text() == d.Text()
}

// makePatches gives each chosen draft the patch that adds it alone.
func (r *run) makePatches(ctx context.Context, e *engine.Engine) error {
	for _, l := range lang.All() {
		var sets [][]*candidate
		for _, c := range r.chosen {
			if c.patch == "" && lang.Of(c.File) == l {
				sets = append(sets, []*candidate{c})
			}
		}
		if len(sets) == 0 {
			continue
		}
		written, err := writeSets(ctx, e, lang.Final, sets...)
		if err != nil {
			return err
		}
		for i, set := range sets {
			set[0].patch = patchOf(r.saved, written[i])
		}
	}
	return nil
}
