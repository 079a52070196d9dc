package flake

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An order is the least that has to run before a test for its result to be another than alone.
type order struct {
	culprits []string
	seed     int64
	needs    bool // it passes only after them; else it fails only after them
}

func (o *order) words(s *series) string {
	var shorts []string
	for _, name := range o.culprits {
		shorts = append(shorts, s.Short(name))
	}
	if o.needs {
		return "It fails alone, and passes after " + report.List(shorts) + ". Give it its own set-up."
	}
	return "It passes alone, and fails after " + report.List(shorts) + ". Undo what is left behind there."
}

// narrow returns what decides a test's result, or nil if that is not the order.
// It checks both ends before it searches, and the answer after, so that chance cannot pass for a cause.
func (r *run) narrow(ctx context.Context, s *series, name string) (o *order, err error) {
	if !s.Selects() {
		return nil, nil
	}
	r.t.Observer.Stage("looking into " + s.Short(name))
	// always reports whether the test is red, or else green, in each of some runs after others.
	always := func(red bool, runs int, seed int64, before []string) bool {
		for ; runs > 0 && err == nil; runs-- {
			var result runner.Result
			result, err = r.once(ctx, s, runner.Selection{Only: append(slices.Clone(before), name), Seed: seed}, true)
			if result.Faults = nil; red != engine.Outcome(s.Suite, result, name).Red() {
				return false
			}
		}
		return err == nil
	}
	o = &order{needs: always(true, 1, 0, nil)}
	if !always(o.needs, replays, 0, nil) {
		return nil, err
	}
	// Of the runs that went the other way, take the one with the fewest tests before this one.
	found := false
	for i, result := range append(slices.Clone(s.results), s.first) {
		at := slices.IndexFunc(result.Tests, func(t runner.Test) bool { return t.Name == name })
		if at < 0 || result.Tests[at].Status == runner.Skipped || (result.Tests[at].Status == runner.Failed) == o.needs {
			continue
		}
		before := result.Tests[:at]
		if s.Compiled() && at == 0 { // parallel tests start before they run
			before = result.Tests[1:]
		}
		if !found || len(before) < len(o.culprits) {
			if found, o.seed, o.culprits = true, r.Seed+int64(i), nil; i == len(s.results) {
				o.seed = 0
			}
			for _, test := range before {
				o.culprits = append(o.culprits, test.Name)
			}
		}
	}
	if len(o.culprits) == 0 || !always(!o.needs, replays, o.seed, o.culprits) {
		return nil, err
	}
	// Leave out ever smaller parts, for as long as the result holds.
	for size := (len(o.culprits) + 1) / 2; size > 0 && len(o.culprits) > 1; size = min(size/2, len(o.culprits)) {
		for from := 0; from < len(o.culprits) && len(o.culprits) > 1; {
			rest := slices.Delete(slices.Clone(o.culprits), from, min(from+size, len(o.culprits)))
			if len(rest) > 0 && always(!o.needs, 1, o.seed, rest) {
				o.culprits = rest
			} else {
				from += size
			}
		}
	}
	if !always(!o.needs, replays, o.seed, o.culprits) || !always(o.needs, replays, 0, nil) {
		return nil, err
	}
	return o, err
}
