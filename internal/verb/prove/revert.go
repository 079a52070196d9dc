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
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A revertResult says which of some tests fail without some hunks, or why they cannot run.
type revertResult struct {
	reds   []string
	faults []runner.Failure
	denied []string // the tests that the sandbox has stopped, which neither fail nor pass
	denial string   // why, for one of them
}

// notPassing returns the tests that are not known to pass.
func (r revertResult) notPassing() []string { return slices.Concat(r.reds, r.denied) }

// findPins adds the tests of a set that fail for want of a hunk.
func (c *hunkChecker) findPins(ctx context.Context, h *hunkResult, set testSet) error {
	h.reverted = c.branch.WithDependencies(h.reverted...) // the last set may have done without some
	known := len(h.reverted)
	r, err := c.runWidening(ctx, h, set)
	if err == nil && len(r.faults) == 0 && len(h.reverted) > known {
		// The errors of a build are only hints, so some of the hunks that they have brought in may not be needed.
		if _, err = c.minimize(ctx, h, set); err == nil {
			r, err = c.runWithout(ctx, h, h.reverted, set)
		}
	}
	if err == nil && len(r.reds) > 0 && len(h.reverted) > 1 {
		r.reds, err = c.ownReds(ctx, h, set, r.reds)
	}
	h.pinnedBy = append(h.pinnedBy, r.reds...)
	return err
}

// runWidening reverts more hunks until the tests can run. If they never can, the result has only faults.
func (c *hunkChecker) runWidening(ctx context.Context, h *hunkResult, set testSet) (r revertResult, err error) {
	for range maxRepairs {
		if r, err = c.runWithout(ctx, h, h.reverted, set); err != nil || len(r.faults) == 0 {
			return r, err
		}
		if !c.widen(h, r.faults) {
			return revertResult{faults: r.faults}, nil
		}
	}
	h.unknown = report.HunkNeedsTooMany
	return revertResult{faults: r.faults}, nil
}

// widen reverts more hunks with one. If there are no more, it gets no verdict.
func (c *hunkChecker) widen(h *hunkResult, faults []runner.Failure) (widened bool) {
	wider := c.wider(h.reverted, faults)
	if len(wider) == len(h.reverted) {
		h.unknown = report.HunkBreaksBuild.With(report.Gist(faults[0].Message))
		return false
	}
	h.reverted = wider
	return true
}

// wider adds to some hunks those that the faults of their build point to, or else their neighbours.
func (c *hunkChecker) wider(hunks []*branch.Hunk, faults []runner.Failure) []*branch.Hunk {
	if wider := c.branch.AddForErrors(hunks, faults); len(wider) > len(hunks) {
		return wider
	}
	return c.branch.AddNeighbours(hunks)
}

// runWithout runs some tests without some hunks, on behalf of one. Each such run is made once.
func (c *hunkChecker) runWithout(
	ctx context.Context, h *hunkResult, hunks []*branch.Hunk, set testSet,
) (revertResult, error) {
	run := sync.OnceValues(func() (revertResult, error) {
		if set.suite.Compiled() {
			return c.runCompiled(ctx, h, hunks, set)
		}
		return c.runInterpreted(ctx, hunks, set)
	})
	first, _ := c.cache.LoadOrStore(c.cacheKey(hunks, set), run)
	r, err := first.(func() (revertResult, error))()
	if len(r.denied) > 0 {
		h.unknown = report.HunkDenied.With(r.denial)
	}
	return r, err
}

// cacheKey names some tests and some hunks, in whatever order those are.
func (c *hunkChecker) cacheKey(hunks []*branch.Hunk, set testSet) string {
	var indexes []int
	for _, h := range hunks {
		indexes = append(indexes, slices.Index(c.branch.Hunks, h))
	}
	slices.Sort(indexes)
	return fmt.Sprint(set.suite.Name, set.tests, indexes)
}

// runCompiled adds stubs if the tests do not build, unless reverting more hunks may help.
func (c *hunkChecker) runCompiled(
	ctx context.Context, h *hunkResult, hunks []*branch.Hunk, set testSet,
) (_ revertResult, err error) {
	stubs := c.newStubs(set.suite, c.branch.Revert(hunks))
	if h.built == nil || !slices.Equal(h.builtWithout, hunks) {
		h.release()
		h.builtWithout = hunks
		if h.built, err = c.engine.Code(stubs.Render()); err != nil {
			return revertResult{}, err
		}
	}
	code := h.built
	faults, err := c.engine.Build(ctx, code, set.suite)
	unbuilt := revertResult{faults: faults}
	if err != nil || len(faults) > 0 && (c.needsHunks(hunks, faults) || !stubs.Repair(faults)) {
		return unbuilt, err
	}
	if len(faults) > 0 {
		stubbed, left, err := c.buildWithStubs(ctx, stubs, set.suite)
		if err != nil || len(left) > 0 || len(stubs.Replaced) > 0 {
			return unbuilt, err
		}
		defer stubbed.Close()
		code = stubbed
	}
	r, err := c.runConfirmed(ctx, code, set)
	if len(r.reds)+len(r.faults) == 0 {
		r.reds = c.testsWithErrors(set, faults)
	}
	return r, err
}

func (h *hunkResult) release() {
	if h.built != nil {
		h.built.Close()
	}
}

// needsHunks reports whether a build fails only in production code, and reverting more hunks may repair that.
func (c *hunkChecker) needsHunks(hunks []*branch.Hunk, faults []runner.Failure) bool {
	placed := filter(faults, func(f runner.Failure) bool { return len(f.Stack) > 0 })
	inCode := func(f runner.Failure) bool { return !c.engine.Layout.RoleOf(f.Stack[0].File).Testing() }
	return len(placed) > 0 && every(placed, inCode) && len(c.wider(hunks, faults)) > len(hunks)
}

// testsWithErrors returns those in which a build has errors, or in whose helpers or imports it has.
// They pin what is missing, even if they pass against its stub.
func (c *hunkChecker) testsWithErrors(set testSet, faults []runner.Failure) []string {
	tree := c.engine.Layout
	return filter(set.tests, func(name string) bool {
		test := set.suite.Locate(tree, runner.Test{Name: name})
		return test != nil && slices.ContainsFunc(faults, func(f runner.Failure) bool {
			if len(f.Stack) == 0 {
				return false
			}
			at := f.Stack[0]
			inImports := at.File == test.File.Path && test.File.Around(at.Line).Name == ""
			holds := func(d *source.Decl) bool { return d.Holds(at.File, at.Line) }
			return inImports || slices.ContainsFunc(tree.Closure(test), holds)
		})
	})
}

// runInterpreted runs the code as it is without some hunks. If tests fail there, maybe all for one import, stubs tell
// which of them look at a new name. If none does, any that needs it in order to run pins it.
func (c *hunkChecker) runInterpreted(ctx context.Context, hunks []*branch.Hunk, set testSet) (revertResult, error) {
	bare := c.branch.Revert(hunks)
	stubbed := c.newStubs(set.suite, bare).Render()
	// Supporting hunks only come along to restore old imports. Their new ones stay, since other hunks may use them.
	if tried := filter(hunks, func(h *branch.Hunk) bool { return !h.Supporting }); len(tried) < len(hunks) {
		bare = set.suite.NewStubs(bare, c.branch.New.With(c.branch.Revert(tried)), c.branch.Old).Render()
	}
	r, err := c.runVariantConfirmed(ctx, bare, set)
	if err != nil || len(r.reds)+len(r.faults) == 0 || maps.EqualFunc(bare, stubbed, bytes.Equal) {
		return r, err
	}
	withStubs, err := c.runVariantConfirmed(ctx, stubbed, set)
	if len(withStubs.faults) > 0 {
		return r, err
	}
	if both := common(r.reds, withStubs.reds); len(both) > 0 {
		r.reds = both
	}
	r.faults = nil
	return r, err
}

func (c *hunkChecker) runVariantConfirmed(ctx context.Context, v layout.Variant, set testSet) (revertResult, error) {
	code, err := c.engine.Code(c.branch.WithEmbedded(v))
	if err != nil {
		return revertResult{}, err
	}
	defer code.Close()
	return c.runConfirmed(ctx, code, set)
}

// runConfirmed counts a test as red only if it fails again, with no other run beside it.
func (c *hunkChecker) runConfirmed(ctx context.Context, code *engine.Code, set testSet) (r revertResult, _ error) {
	r.reds = set.tests
	for _, alone := range []bool{false, true} {
		set.scenario.Alone = alone
		result, err := c.engine.Run(ctx, code, set.suite, set.scenario)
		if err != nil {
			return r, err
		}
		earlier := r
		r = readResult(set.suite, earlier.reds, result)
		// An embedded test that goes with the code that it documents cannot run without that.
		r.reds = append(r.reds, filter(except(earlier.reds, r.reds), func(name string) bool {
			file := set.suite.FileOf(name)
			if code.Layout.Collected(file) != layout.InSource || result.Test(name) != nil {
				return false
			}
			_, stays := code.Layout.Source(file).EmbeddedTest(titleOf(set.suite, name))
			return !stays
		})...)
		r.denied, r.denial = append(r.denied, earlier.denied...), cmp.Or(r.denial, earlier.denial)
		if len(r.reds) == 0 || len(r.faults) > 0 {
			break
		}
	}
	return r, nil
}

// readResult reads a run for some tests. Compiled code that builds and then dies before its tests is red, and no fault.
func readResult(s *lang.Suite, tests []string, result runner.Result) (r revertResult) {
	for _, name := range tests {
		outcome := engine.Outcome(s, result, name)
		if outcome.Faulted {
			if phase := outcome.Failures[0].Phase; phase == runner.Build || phase != runner.Teardown && !s.Compiled() {
				r.faults = outcome.Failures
			}
		}
		if outcome.Red() {
			r.reds = append(r.reds, name)
		} else if outcome.Denied != "" {
			r.denied, r.denial = append(r.denied, name), outcome.Denied
		}
	}
	return r
}
