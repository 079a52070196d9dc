package prove

// This file judges the old tests that fail on the new code. Either today's tests expect what the code does now,
// or they have stopped asking.

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// judgeReds adds to the dropped tests those that passed on the base, and that fail each time on the new code.
func (o *oldSuite) judgeReds(ctx context.Context, reds []OldTest, first runner.Result) error {
	if len(reds) == 0 || !o.branch.HasCode() {
		return nil
	}
	base, err := o.onBase()
	if err != nil {
		return err
	}
	scenario := o.wholeSuite(o.usual)
	reds = filter(reds, func(t OldTest) bool { return engine.Outcome(o.suite, base, t.Name).Green() })
	for _, t := range reds {
		scenario.Only = append(scenario.Only, t.Name)
	}
	code, err := o.old.Code(o.repairs)
	if err != nil || len(reds) == 0 {
		return err
	}
	defer code.Close()
	results, err := o.old.Repeat(ctx, code, o.suite, scenario, engine.Confirmed, first)
	if err != nil {
		return err
	}
	verdicts := map[*branch.TestEdit]bool{} // whether putting back what an edit has lost turns a test red
	for _, t := range reds {
		tally := engine.Outcomes(o.suite, results, t.Name)
		d := droppedTest{suite: o.suite, name: t.Name, edit: o.withCause(t).Edit, edited: t.Runs}
		if c, broken := whyBroken(code.Layout, tally); broken {
			hidden, err := o.isHidden(ctx, t, c, verdicts)
			if err != nil {
				return err
			} else if d.updated = !hidden && c.Kind == runner.Check; hidden {
				d.broken = &c
			}
		}
		o.drop(d)
	}
	return nil
}

// whyBroken reports whether a test always fails for its own reason, and how.
// One that fails for want of a name has gone with the code that it was for.
func whyBroken(tree *layout.Layout, tally engine.Tally) (c cause, broken bool) {
	c = bestCause(tree, nil, tally)
	return c, tally.Red() && c.own() && c.Kind != runner.Missing
}

// isHidden reports whether the change keeps an old test's failure out of sight, and does not expect the new result.
func (o *oldSuite) isHidden(ctx context.Context, t OldTest, c cause, verdicts map[*branch.TestEdit]bool) (bool, error) {
	if t.Edit == nil {
		return !t.Runs, nil
	}
	var proofs []*source.Decl
	for _, test := range o.withStatus(proven, wrongReason) {
		if test.decl != nil {
			proofs = append(proofs, test.decl)
		}
	}
	lost := o.branch.LostCases(t.Edit, proofs)
	explained := lost.Explained > 0 && lost.Gone <= lost.Explained
	if !t.Runs {
		return !explained || len(o.newVersionsOf(t)) > 0, nil
	}
	hides, onlyAdds := o.branch.HidesFailures(t.Edit), o.branch.OnlyAdds(t.Edit)
	if c.Kind == runner.Check && (hides && onlyAdds || lost.Explained+lost.Gone == 0 && o.leavesOutRow(t, c)) {
		return true, nil
	}
	tells, err := o.tellsOldFromNew(ctx, t)
	if err != nil {
		return false, err
	} else if tells { // it expects something new, so only what it has lost besides counts
		if _, tried := verdicts[t.Edit]; !tried && lost.PutBack != nil {
			verdicts[t.Edit], err = o.failsWith(ctx, t, lost.PutBack)
		}
		return verdicts[t.Edit], err
	} else if c.Kind == runner.Check { // it passes on both the old code and the new
		return hides || !o.has(proven) || !explained && !onlyAdds, nil
	}
	return o.hidesCrash(ctx, t, c, lost)
}

// hidesCrash is isHidden for an old test that crashes, and whose new version passes on both the old code and the new.
// That may only have been fitted to new shapes.
func (o *oldSuite) hidesCrash(ctx context.Context, t OldTest, c cause, lost branch.LostCases) (bool, error) {
	switch {
	case c.reason != codeCrash:
		return false, nil
	case o.branch.HidesFailures(t.Edit):
		return true, nil
	case lost.PutBack == nil || !o.has(proven):
		return false, nil
	}
	return o.failsWith(ctx, t, lost.PutBack)
}

// leavesOutRow reports whether today's version of a test skips or lacks the row that fails in the old one.
// A row of a data file may only have another name.
func (o *oldSuite) leavesOutRow(t OldTest, c cause) bool {
	versions, table := o.newVersionsOf(t), lang.WithoutParameters(t.Name)
	if status, ran := versions[0].Subtests[c.Subtest]; ran {
		return status == runner.Skipped
	}
	return t.Edit.New != nil && versions[0].Name != t.Name && lang.WithoutParameters(versions[0].Name) == table &&
		len(o.branch.Swaps(t.Edit)) == 0
}

// tellsOldFromNew reports whether today's version of a test does not pass on the old code.
func (o *oldSuite) tellsOldFromNew(ctx context.Context, t OldTest) (bool, error) {
	versions := o.newVersionsOf(t)
	known := filter(o.tests(), func(test *testCase) bool {
		return slices.ContainsFunc(versions, func(version runner.Test) bool {
			return lang.WithoutParameters(version.Name) == lang.WithoutParameters(test.name)
		})
	})
	if len(known) > 0 {
		return !every(known, func(test *testCase) bool { return test.status == neverRed || test.status == guard }), nil
	}
	results, err := o.runNewVersions(ctx, t, o.branch.OldCode())
	return !every(results, engine.Tally.Green), err
}

// failsWith reports whether today's version of a test fails for its own reason, with other test code.
func (o *oldSuite) failsWith(ctx context.Context, t OldTest, v layout.Variant) (bool, error) {
	results, err := o.runNewVersions(ctx, t, v)
	return slices.ContainsFunc(results, func(tally engine.Tally) bool {
		c, broken := whyBroken(o.engine.Layout.With(v), tally)
		return broken && (c.reason == codeCrash || c.Kind == runner.Check)
	}), err
}

// runNewVersions runs a variant of today's tree, and returns the results of an old test's new version and its rows.
func (o *oldSuite) runNewVersions(
	ctx context.Context, t OldTest, v layout.Variant,
) (tallies []engine.Tally, _ error) {
	version := o.newVersionsOf(t)[0]
	for _, s := range o.engine.Suites {
		baseline, _ := o.engine.Baseline(s)
		if baseline.Test(version.Name) == nil {
			continue
		}
		code, err := o.engine.Code(v)
		if err != nil {
			return nil, err
		}
		defer code.Close()
		scenario := o.wholeSuite(o.usual)
		if file := s.FileOf(version.Name); file != "" && s.Selects() {
			scenario.Files = []string{file}
		}
		result, err := o.engine.Run(ctx, code, s, scenario)
		tallies = append(tallies, engine.Outcome(s, result, version.Name))
		for _, test := range result.Tests {
			if s.Locate(code.Layout, test) == s.Locate(code.Layout, version) && o.today.Test(test.Name) == nil {
				tallies = append(tallies, engine.Outcome(s, result, test.Name))
			}
		}
		return tallies, err
	}
	return nil, nil
}
