package prove

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// ask adds the tests of a jury that fail for want of a hunk.
func (a *attribution) ask(ctx context.Context, p *pin, j jury) error {
	p.with = a.branch.Complete(p.with) // the last jury may have done without some
	known := len(p.with)
	h, err := a.settle(ctx, p, j)
	if err == nil && len(h.faults) == 0 && len(p.with) > known {
		// The errors of a build are only hints, so some of the hunks that they have brought in may not be needed.
		if _, err = a.shed(ctx, p, j); err == nil {
			h, err = a.answer(ctx, p, p.with, j)
		}
	}
	if err == nil && len(h.reds) > 0 && len(p.with) > 1 {
		h.reds, err = a.ownReds(ctx, p, j, h.reds)
	}
	p.by = append(p.by, h.reds...)
	return err
}

// settle takes back more hunks, or adds stubs, until a jury can run. If it never can, the answer has only faults.
func (a *attribution) settle(ctx context.Context, p *pin, j jury) (h hearing, err error) {
	for range maxMendings {
		if h, err = a.answer(ctx, p, p.with, j); err != nil || len(h.faults) == 0 {
			return h, err
		}
		if !a.widen(p, h.faults) {
			return hearing{faults: h.faults}, nil
		}
	}
	p.unknown = report.HunkNeedsTooMany
	return hearing{faults: h.faults}, nil
}

// answer is hear, but once for all pins that have the same question.
func (a *attribution) answer(ctx context.Context, p *pin, set []*branch.Hunk, j jury) (hearing, error) {
	once := sync.OnceValues(func() (hearing, error) { return a.hear(ctx, p, set, j) })
	first, _ := a.asked.LoadOrStore(a.question(set, j), once)
	h, err := first.(func() (hearing, error))()
	if len(h.denied) > 0 {
		p.unknown = report.HunkDenied.With(h.denial)
	}
	return h, err
}

// question names a jury and a set of hunks, in whatever order.
func (a *attribution) question(set []*branch.Hunk, j jury) string {
	var places []int
	for _, h := range set {
		places = append(places, slices.Index(a.branch.Hunks, h))
	}
	slices.Sort(places)
	return fmt.Sprint(j.suite.Name, j.tests, places)
}

// widen adds to a pin the hunks that some faults point to, or else its neighbours. If there are none, the pin gets no verdict.
func (a *attribution) widen(p *pin, faults []runner.Failure) (widened bool) {
	set := p.with
	if p.with = a.branch.Explain(set, faults); len(p.with) == len(set) {
		p.with = a.branch.Widen(set)
	}
	if widened = len(p.with) > len(set); !widened {
		p.unknown = report.HunkBreaksBuild.With(report.Gist(faults[0].Message))
	}
	return widened
}

// A hearing is a jury's answer: who fails, or why they cannot run.
type hearing struct {
	reds   []string
	faults []runner.Failure
	denied []string // the tests that the sandbox has stopped, which neither fail nor pass
	denial string   // why, for one of them
}

// unpassed returns the tests that are not known to pass.
func (h hearing) unpassed() []string { return slices.Concat(h.reds, h.denied) }

func (a *attribution) hear(ctx context.Context, p *pin, set []*branch.Hunk, j jury) (h hearing, err error) {
	v := a.branch.TakeBack(set)
	bridge := stub.New(v, a.branch.New, a.branch.Old)
	if !j.suite.Compiled() {
		return a.hearScripts(ctx, a.keepImports(v, set), bridge.Scripts(), j)
	}
	code, err := p.codeWithout(a, set, bridge)
	if err == nil {
		h.faults, err = a.t.Build(ctx, code, j.suite)
	}
	if err != nil {
		return h, err
	}
	if len(h.faults) > 0 {
		if a.needsHunks(set, h.faults) || !bridge.Mend(h.faults) {
			return h, nil
		}
		var faults []runner.Failure
		if code, faults, err = a.mend(ctx, bridge, j.suite); err != nil || len(faults) > 0 || len(bridge.Lost) > 0 {
			return h, err
		}
		defer code.Close()
	}
	needed := h.faults
	if h, err = a.voteOn(ctx, code, j); len(h.reds)+len(h.faults) == 0 {
		h.reds = a.needers(j, needed)
	}
	return h, err
}

// hearScripts runs code as it is without some hunks. If tests fail there, maybe all for one import, stubs tell which
// of them look at a new name. Otherwise any that needs it in order to run pins it.
func (a *attribution) hearScripts(ctx context.Context, bare, stubbed layout.Variant, j jury) (hearing, error) {
	h, err := a.vote(ctx, bare, j)
	if err != nil || len(h.reds)+len(h.faults) == 0 || maps.EqualFunc(bare, stubbed, bytes.Equal) {
		return h, err
	}
	withStubs, err := a.vote(ctx, stubbed, j)
	if len(withStubs.faults) > 0 {
		return h, err
	} else if both := common(h.reds, withStubs.reds); len(both) > 0 {
		h.reds = both
	}
	h.faults = nil
	return h, err
}

// keepImports returns the code without a set of hunks, but with the new imports of those that only come along
// to restore old ones. Other hunks may use them.
func (a *attribution) keepImports(v layout.Variant, set []*branch.Hunk) layout.Variant {
	tried := slices.DeleteFunc(slices.Clone(set), func(h *branch.Hunk) bool { return h.Aside })
	if len(tried) == len(set) {
		return v
	}
	return stub.New(v, a.branch.New.With(a.branch.TakeBack(tried)), a.branch.Old).Scripts()
}

// needsHunks reports whether a build fails only in production code, and taking more hunks back may mend that.
func (a *attribution) needsHunks(set []*branch.Hunk, faults []runner.Failure) bool {
	inTests := func(f runner.Failure) bool { return len(f.Stack) > 0 && a.t.Layout.RoleOf(f.Stack[0].File).Testing() }
	placed := func(f runner.Failure) bool { return len(f.Stack) > 0 }
	return !slices.ContainsFunc(faults, inTests) && slices.ContainsFunc(faults, placed) &&
		(len(a.branch.Explain(set, faults)) > len(set) || len(a.branch.Widen(set)) > len(set))
}

// codeWithout returns the Go code without some hunks. It is kept for the pin's next jury, which would build the same.
func (p *pin) codeWithout(a *attribution, set []*branch.Hunk, bridge *stub.Bridge) (code *engine.Code, err error) {
	if p.code == nil || !slices.Equal(p.without, set) {
		p.release()
		p.without = set
		p.code, err = a.t.Code(bridge.Go())
	}
	return p.code, err
}

func (p *pin) release() {
	if p.code != nil {
		p.code.Close()
	}
}

func (a *attribution) vote(ctx context.Context, v layout.Variant, j jury) (hearing, error) {
	code, err := a.t.Code(v)
	if err != nil {
		return hearing{}, err
	}
	defer code.Close()
	return a.voteOn(ctx, code, j)
}

// voteOn runs a jury twice if any of it fails, the second time with nothing beside it.
func (a *attribution) voteOn(ctx context.Context, code *engine.Code, j jury) (h hearing, err error) {
	h.reds = j.tests
	for _, alone := range []bool{false, true} {
		j.request.Alone = alone
		result, err := a.t.Run(ctx, code, j.suite, j.request)
		if err != nil {
			return h, err
		}
		first := h
		h = heard(j.suite, h.reds, result)
		if h.denied, h.denial = append(h.denied, first.denied...), cmp.Or(h.denial, first.denial); len(h.reds) == 0 || len(h.faults) > 0 {
			break
		}
	}
	return h, nil
}

// heard reads a run for some tests. Go that builds and then dies before its tests is red, and no fault.
func heard(s *lang.Suite, tests []string, result runner.Result) (h hearing) {
	for _, name := range tests {
		outcome := engine.Outcome(s, result, name)
		if outcome.Faulted && outcome.Failures[0].Phase != runner.Teardown && (!s.Compiled() || outcome.Failures[0].Phase == runner.Build) {
			h.faults = outcome.Failures
		}
		if outcome.Red() {
			h.reds = append(h.reds, name)
		} else if outcome.Denied != "" {
			h.denied, h.denial = append(h.denied, name), outcome.Denied
		}
	}
	return h
}

// needers returns the tests in which a build has errors. They pin what is missing, even if they pass against its stub.
func (a *attribution) needers(j jury, faults []runner.Failure) []string {
	return slices.DeleteFunc(slices.Clone(j.tests), func(name string) bool {
		test := j.suite.Locate(a.t.Layout, runner.Test{Name: name})
		return test == nil || !slices.ContainsFunc(faults, func(f runner.Failure) bool {
			return len(f.Stack) > 0 && slices.ContainsFunc(a.t.Layout.Closure(test), func(d *source.Decl) bool {
				return d.Holds(f.Stack[0].File, f.Stack[0].Line) || d == test && d.File.Path == f.Stack[0].File && d.File.Around(f.Stack[0].Line).Name == ""
			})
		})
	})
}
