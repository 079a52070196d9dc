package prove

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// ownReds is for a hunk that cannot be reverted alone, and goes with its dependencies. A test that then fails may
// need only one of those, so further runs tell which of the reds are for want of the hunk itself:
//
//  1. The hunk is reverted by itself, with stubs of what its dependencies use. A test that fails again pins it.
//  2. The dependencies that the code builds without are put back.
//  3. The other dependencies are reverted, and the hunk stays. A test that passes now pins it.
//
// Hunks of which none builds without the others, such as the two ends of a block, are one edit. They share
// the tests that run their function.
func (c *hunkChecker) ownReds(ctx context.Context, h *hunkResult, set testSet, reds []string) ([]string, error) {
	alone, err := c.runAlone(ctx, h, set)
	if own := common(reds, alone.reds); err != nil || len(own) > 0 {
		return own, err
	}
	if alone.passed && !set.suite.Compiled() {
		h.reverted = c.branch.MinimalSet(h.Hunk)
		return nil, nil
	}
	separable, err := c.minimize(ctx, h, set)
	if err != nil {
		return nil, err
	}
	together, err := c.runWithout(ctx, h, h.reverted, set)
	reds = together.reds
	if err != nil || len(reds) == 0 || len(h.reverted) == 1 || alone.onlyDeclares {
		return reds, err
	}
	switch {
	case len(separable) > 0:
		var control revertResult
		control, err = c.runWithout(ctx, h, separable, set)
		reds = except(reds, control.notPassing())
		if len(control.faults) > 0 {
			reds = nil
		}
	case alone.passed:
		reds = nil
	case set.suite.Compiled():
		reds, err = c.callers(ctx, h, set, reds)
	}
	if len(reds) == 0 {
		var places []string
		for _, other := range h.dependencies() {
			places = append(places, fmt.Sprintf("%s:%d", other.File, other.Line))
		}
		h.unknown = report.HunkNeedsOthers.With(report.List(places))
	}
	return reds, err
}

func (h *hunkResult) dependencies() []*branch.Hunk { return except(h.reverted, []*branch.Hunk{h.Hunk}) }

// callers returns those of some tests that run the function in which a hunk lies, or all if that cannot be told.
func (c *hunkChecker) callers(ctx context.Context, h *hunkResult, set testSet, tests []string) ([]string, error) {
	f := c.engine.Layout.Source(h.File)
	if f == nil || f.Around(h.Line) != f.Around(max(h.Line, h.NewTo-1)) {
		return tests, nil
	}
	aborting := lang.AbortAtEntry(f.Around(h.Line))
	if aborting == nil {
		return tests, nil
	}
	r, err := c.runVariantConfirmed(ctx, aborting, set)
	if len(r.faults) > 0 {
		return tests, err
	}
	return common(tests, r.notPassing()), err
}

// An aloneResult is what came of reverting a hunk without its dependencies. It is zero if that could not run.
type aloneResult struct {
	reds   []string
	passed bool
	// onlyDeclares is set if the stubs were the hunk's own types and values, so whatever needs their users needs it.
	onlyDeclares bool
}

func (c *hunkChecker) runAlone(ctx context.Context, h *hunkResult, set testSet) (alone aloneResult, err error) {
	minimal := c.branch.MinimalSet(h.Hunk)
	var r revertResult
	if set.suite.Compiled() {
		r, alone.onlyDeclares, err = c.runWithStubs(ctx, minimal, set)
	} else {
		r, err = c.runWithout(ctx, h, minimal, set)
	}
	if err != nil || len(r.faults) > 0 {
		return aloneResult{}, err
	}
	if len(r.reds) == 0 {
		alone.passed = len(r.denied) == 0
		return alone, nil
	}
	// Old lines that miss a name fail whatever they do.
	restoresName := func(other *branch.Hunk) bool { return slices.ContainsFunc(minimal, other.Restores) }
	if !set.suite.Compiled() && slices.ContainsFunc(except(h.reverted, minimal), restoresName) {
		return aloneResult{}, nil
	}
	// A declaration that comes back, such as a method that overrides another, can fail a test by itself.
	var control revertResult
	if supporting := filter(minimal, func(h *branch.Hunk) bool { return h.Supporting }); len(supporting) > 0 {
		control, err = c.runWithout(ctx, h, supporting, set)
	}
	if len(control.faults) > 0 {
		control.reds = nil
	}
	return aloneResult{reds: except(r.reds, control.notPassing())}, err
}

// runWithStubs runs compiled code without some hunks, and with stubs of what the other code then lacks.
func (c *hunkChecker) runWithStubs(
	ctx context.Context, hunks []*branch.Hunk, set testSet,
) (r revertResult, onlyValues bool, err error) {
	stubs := c.newStubs(set.suite, c.branch.Revert(hunks))
	code, faults, err := c.buildWithStubs(ctx, stubs, set.suite)
	if err != nil {
		return r, false, err
	}
	defer code.Close()
	for _, name := range stubs.Replaced {
		faults = append(faults, runner.Failure{Phase: runner.Build, Message: name + " does not compile"})
	}
	if len(faults) > 0 {
		return revertResult{faults: faults}, false, nil
	}
	r, err = c.runConfirmed(ctx, code, set)
	return r, len(stubs.Added) > 0 && every(stubs.Added, func(d *source.Decl) bool { return !d.Func }), err
}

// minimize puts back the dependencies that the code builds without reverting.
// Of the others, it returns those that can be reverted while the hunk stays.
func (c *hunkChecker) minimize(ctx context.Context, h *hunkResult, set testSet) (separable []*branch.Hunk, err error) {
	parts, err := c.separableParts(ctx, h, set)
	if err != nil {
		return nil, err
	}
	// One part can be needed only for the sake of another, so the rest are tried again after each that goes.
	for before := 0; before != len(h.reverted); {
		before, separable = len(h.reverted), nil
		for _, part := range parts {
			if rest := c.branch.WithDependencies(except(h.reverted, part)...); len(rest) < len(h.reverted) {
				r, err := c.runWithout(ctx, h, rest, set)
				if err != nil {
					return nil, err
				} else if len(r.faults) == 0 {
					h.reverted = rest
				}
			}
			if len(common(part, h.reverted)) > 0 {
				separable = append(separable, except(part, separable)...)
			}
		}
	}
	return separable, nil
}

// separableParts returns each dependency that can be reverted while the hunk stays, with those that it needs in turn.
func (c *hunkChecker) separableParts(ctx context.Context, h *hunkResult, set testSet) ([][]*branch.Hunk, error) {
	var parts [][]*branch.Hunk
	for _, dependency := range h.dependencies() {
		part := &hunkResult{Hunk: dependency, reverted: c.branch.WithDependencies(dependency)}
		if slices.Contains(part.reverted, h.Hunk) {
			continue
		}
		r, err := c.runWidening(ctx, part, set)
		part.release()
		if err != nil {
			return nil, err
		}
		if len(r.faults) == 0 && !slices.Contains(part.reverted, h.Hunk) {
			parts = append(parts, part.reverted)
		}
	}
	return parts, nil
}
