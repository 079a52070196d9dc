package flake

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An orderDependency is the fewest tests that have to run before one for its result to be another than alone.
type orderDependency struct {
	after    []string
	seed     int64
	redAlone bool // it passes only after them; else it fails only after them
}

func (o *orderDependency) explain(s *suiteRuns) string {
	var shorts []string
	for _, name := range o.after {
		shorts = append(shorts, s.Short(name))
	}
	if o.redAlone {
		return "It fails alone, and passes after " + report.List(shorts) + ". Give it its own set-up."
	}
	return "It passes alone, and fails after " + report.List(shorts) + ". Undo what is left behind there."
}

// findOrder returns what decides a test's result, or nil if that is not the order.
// It checks both ends before it searches, and the answer after, so that chance cannot pass for a cause.
func (r *repeater) findOrder(ctx context.Context, s *suiteRuns, name string) (o *orderDependency, err error) {
	if !s.Selects() {
		return nil, nil
	}
	r.engine.Observer.Stage("looking into " + s.Short(name))
	// always reports whether the test is red, or else not, in each of some runs after other tests.
	// Once a run cannot be made, it sets err and is false.
	always := func(red bool, runs int, seed int64, after []string) bool {
		differs := func(result runner.Result) bool { return red != s.ownTally(name, result).Red() }
		enough := func(results []runner.Result) bool {
			return len(results) == runs || slices.ContainsFunc(results, differs)
		}
		var results []runner.Result
		if err == nil {
			scenario := r.scenario(s, runner.Selection{Only: append(slices.Clone(after), name), Seed: seed}, true)
			results, err = r.engine.Repeat(ctx, r.engine.Current, s.Suite, scenario, enough)
		}
		return err == nil && !slices.ContainsFunc(results, differs)
	}
	redAlone := always(true, 1, 0, nil)
	holdsAlone := func() bool { return always(redAlone, engine.ConfirmRuns, 0, nil) }
	holdsAfter := func() bool { return always(!redAlone, engine.ConfirmRuns, o.seed, o.after) }
	if !holdsAlone() {
		return nil, err
	}
	o = r.shortestOrder(s, name, redAlone)
	if o == nil || len(o.after) == 0 || !holdsAfter() {
		return nil, err
	}
	o.after = minimize(o.after, func(rest []string) bool { return always(!redAlone, 1, o.seed, rest) })
	if !holdsAfter() || !holdsAlone() {
		return nil, err
	}
	return o, nil
}

// shortestOrder returns, of the runs in which a test had another result than alone, the one with the fewest tests
// before it; or nil.
func (r *repeater) shortestOrder(s *suiteRuns, name string, redAlone bool) (o *orderDependency) {
	for i, result := range append(slices.Clone(s.results), s.first) {
		at := slices.IndexFunc(result.Tests, func(t runner.Test) bool { return t.Name == name })
		if at < 0 || result.Tests[at].Status == runner.Skipped || (result.Tests[at].Status == runner.Failed) == redAlone {
			continue
		}
		before := result.Tests[:at]
		if at == 0 && s.Traits().Parallel { // it may have waited for the others
			before = result.Tests[1:]
		}
		if o != nil && len(before) >= len(o.after) {
			continue
		}
		o = &orderDependency{redAlone: redAlone}
		if i < len(s.results) {
			o.seed = r.Seed + int64(i)
		}
		for _, test := range before {
			o.after = append(o.after, test.Name)
		}
	}
	return o
}

// minimize leaves out ever smaller parts of a list, for as long as a condition holds for the rest. It keeps one.
func minimize(list []string, holds func(rest []string) bool) []string {
	for size := (len(list) + 1) / 2; size > 0 && len(list) > 1; size = min(size/2, len(list)) {
		for from := 0; from < len(list) && len(list) > 1; {
			rest := slices.Delete(slices.Clone(list), from, min(from+size, len(list)))
			if len(rest) > 0 && holds(rest) {
				list = rest
			} else {
				from += size
			}
		}
	}
	return list
}
