package prove

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A hunk that cannot be taken back alone goes with companions. A test that then fails may need only a companion,
// so further runs tell whose failure it is:
//
//  1. The companions that the code builds without are put back.
//  2. The hunk is taken back by itself, with stubs of what its companions use. A test that fails again pins it.
//  3. The other companions are taken back, and the hunk stays. A test that passes now pins it.
//
// Hunks of which none builds without the others, such as the two ends of a block, are one edit. They share
// the tests that run their function.

// ownReds returns those of the tests that fail without a pin's hunks which fail for want of its own.
func (a *attribution) ownReds(ctx context.Context, p *pin, j jury, reds []string) ([]string, error) {
	alone, err := a.runAlone(ctx, p, j)
	if own := common(reds, alone.reds); err != nil || len(own) > 0 {
		return own, err
	}
	if alone.passed && !j.suite.Compiled() {
		p.with = a.branch.Least(p.Hunk)
		return nil, nil
	}
	separable, err := a.shed(ctx, p, j)
	if err != nil {
		return nil, err
	}
	together, err := a.answer(ctx, p, p.with, j)
	if reds = together.reds; err != nil || len(reds) == 0 || len(p.with) == 1 || alone.declares {
		return reds, err
	}
	switch {
	case len(separable) > 0:
		var control hearing
		if control, err = a.answer(ctx, p, separable, j); len(control.faults) > 0 {
			control.reds = reds
		}
		reds = except(reds, control.unpassed())
	case alone.passed:
		reds = nil
	case j.suite.Compiled():
		reds, err = a.callers(ctx, p, j, reds)
	}
	if len(reds) == 0 {
		var places []string
		for _, h := range except(p.with, []*branch.Hunk{p.Hunk}) {
			places = append(places, fmt.Sprintf("%s:%d", h.File, h.Line))
		}
		p.unknown = report.HunkNeedsOthers.With(report.List(places))
	}
	return reds, err
}

// callers returns those of some tests that run the Go function in which a hunk lies, or all if it lies in none.
func (a *attribution) callers(ctx context.Context, p *pin, j jury, tests []string) ([]string, error) {
	f := a.t.Layout.Source(p.File)
	if f == nil || f.Language != source.Go {
		return tests, nil
	}
	d := f.Around(p.Line)
	if !d.Func || d.Body == 0 || d != f.Around(max(p.Line, p.NewTo-1)) {
		return tests, nil
	}
	start := f.Tokens[d.Body].End
	trapped := slices.Concat(f.Text[:start], []byte(fatal[source.Go][1]+`("");`), f.Text[start:])
	h, err := a.vote(ctx, layout.Variant{p.File: trapped}, j)
	if len(h.faults) > 0 {
		return tests, err
	}
	return common(tests, h.unpassed()), err
}

// A solo is what came of taking back a hunk without its companions. It is zero if that could not run.
type solo struct {
	reds   []string
	passed bool
	// declares is set if the stubs were the hunk's own types and values, so that whatever needs their users needs it.
	declares bool
}

func (a *attribution) runAlone(ctx context.Context, p *pin, j jury) (s solo, err error) {
	least := a.branch.Least(p.Hunk)
	var h hearing
	if j.suite.Compiled() {
		h, s.declares, err = a.hearWithStubs(ctx, least, j)
	} else {
		h, err = a.answer(ctx, p, least, j)
	}
	if err != nil || len(h.faults) > 0 {
		return solo{}, err
	}
	if s.passed = len(h.unpassed()) == 0; len(h.reds) == 0 {
		return s, nil
	}
	// Old lines that miss a name fail whatever they do.
	for _, other := range except(p.with, least) {
		if !j.suite.Compiled() && slices.ContainsFunc(least, other.Restores) {
			return solo{}, nil
		}
	}
	// A declaration that comes back, such as a method that overrides another, can fail a test by itself.
	var control hearing
	if aside := slices.DeleteFunc(least, func(h *branch.Hunk) bool { return !h.Aside }); len(aside) > 0 {
		control, err = a.answer(ctx, p, aside, j)
	}
	if len(control.faults) > 0 {
		control.reds = nil
	}
	return solo{reds: except(h.reds, control.unpassed())}, err
}

// hearWithStubs runs Go without some hunks, and with stubs of what the other code then lacks.
func (a *attribution) hearWithStubs(
	ctx context.Context, set []*branch.Hunk, j jury,
) (h hearing, onlyValues bool, err error) {
	bridge := stub.New(a.branch.TakeBack(set), a.branch.New, a.branch.Old)
	code, faults, err := a.mend(ctx, bridge, j.suite)
	if err != nil {
		return h, false, err
	}
	defer code.Close()
	for _, name := range bridge.Lost {
		faults = append(faults, runner.Failure{Phase: runner.Build, Message: name + " does not compile"})
	}
	if len(faults) > 0 {
		return hearing{faults: faults}, false, nil
	}
	h, err = a.voteOn(ctx, code, j)
	isFunc := func(d *source.Decl) bool { return d.Func }
	return h, len(bridge.Added) > 0 && !slices.ContainsFunc(bridge.Added, isFunc), err
}

// shed drops from a pin the companions that it builds without. Of the others, it returns those that build without it.
func (a *attribution) shed(ctx context.Context, p *pin, j jury) (separable []*branch.Hunk, err error) {
	var parts [][]*branch.Hunk
	for _, h := range except(p.with, []*branch.Hunk{p.Hunk}) {
		part := &pin{Hunk: h, with: a.branch.Complete([]*branch.Hunk{h})}
		if slices.Contains(part.with, p.Hunk) {
			continue
		}
		settled, err := a.settle(ctx, part, j)
		if part.release(); err != nil {
			return nil, err
		}
		if len(settled.faults) == 0 && !slices.Contains(part.with, p.Hunk) {
			parts = append(parts, part.with)
		}
	}
	// One part can be needed only for the sake of another, so each that goes gives the rest another turn.
	for before := 0; before != len(p.with); {
		before, separable = len(p.with), nil
		for _, part := range parts {
			rest := a.branch.Complete(except(p.with, part))
			if len(rest) < len(p.with) {
				h, err := a.answer(ctx, p, rest, j)
				if err != nil {
					return nil, err
				} else if len(h.faults) == 0 {
					p.with = rest
				}
			}
			if len(common(part, p.with)) > 0 {
				separable = append(separable, except(part, separable)...)
			}
		}
	}
	return separable, nil
}

// except returns the members of a list that are not in another.
func except[T comparable](list, other []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return slices.Contains(other, x) })
}

// common returns the members of a list that are in another too.
func common[T comparable](list, other []T) []T { return except(list, except(list, other)) }
