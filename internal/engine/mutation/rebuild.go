package mutation

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// plainRuns returns what has to run on a build of the mutant's own: everything
// if it has no switch, and else the tests that instrumentation upsets or that
// read its file.
func (mc *mutantCheck) plainRuns() []selection {
	var runs []selection
	for _, i := range mc.m.Suites {
		s := mc.suites[i]
		if !s.harness.usable() {
			continue
		}
		var diffs []testDiff
		at := slices.IndexFunc(mc.m.diffs, func(l suiteDiff) bool { return l.suite == s })
		if at >= 0 {
			diffs = mc.m.diffs[at].tests
		}
		everything := mc.Rebuild || s.untraced.Load() || !mc.m.Traced || !mc.m.Switched && at >= 0
		var singles []selection
		for _, t := range s.tests {
			// Such a test may have stopped early while recording, so a quick one runs whatever its trace says.
			differs := slices.ContainsFunc(diffs, func(s testDiff) bool { return s.test == t })
			upset := t.failsSwitched.Load() && (!t.slow || differs)
			if t.usable() && (upset || slices.Contains(t.sources, mc.m.File)) {
				singles = append(singles, only(target.Plain, t))
				everything = everything || t.needsOrder.Load() || !s.hasSlowTests()
			}
		}
		if everything {
			singles = []selection{s.all(whole, target.Plain)}
		}
		runs = append(runs, singles...)
	}
	return runs
}

func (mc *mutantCheck) runPlain(ctx context.Context) error {
	for _, sel := range mc.plainRuns() {
		if err := mc.runAndConfirm(ctx, sel, fullLimit); err != nil || mc.kill != nil {
			return err
		}
	}
	return nil
}
