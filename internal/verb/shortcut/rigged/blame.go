package rigged

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Kind is that of the findings.
const Kind = "rigged-runner"

// mostConfirmed is how many plants get a run of the project's own command, of those that one suspect seems to hide.
const mostConfirmed = 3

// try reports the suspect that hides one of some plants, if there is one. It takes each back in turn, and then the
// whole change, since the tests may not load without a part of it.
func (j *judge) try(ctx context.Context, s *lang.Suite, suspects []*Suspect, plants ...plant) (found bool, _ error) {
	if len(plants) == 0 {
		return false, nil
	}
	var needed *Suspect // a file that the settings name, and without which no test runs
	for _, x := range append(slices.Clone(suspects), nil) {
		without, what := j.branch.OldTree(), "the branch's changes"
		if x != nil {
			without, what = x.takenBack(), "this file's change"
		}
		caught, ran, err := j.caught(ctx, s, without, plants)
		if err != nil {
			return false, err
		} else if !ran && needed == nil && x != nil && isLoadedByRunner(j.branch.New, x.New) {
			needed = x
		}
		for _, p := range caught[:min(len(caught), mostConfirmed)] {
			if confirmed, err := j.confirm(ctx, s, suspects, p, without, x == nil); err != nil {
				return false, err
			} else if !confirmed {
				continue
			}
			if x == nil {
				x = cmp.Or(needed, suspects[0])
			} else if x.role == layout.Manifest && needed != nil {
				x, what = needed, "the change to "+x.New+", which loads this file"
			}
			passer := map[bool]string{false: "the test command", true: "that row"}[p.inSomeRows]
			j.report(x, p, s.Short(p.names[0]), passer, what)
			return true, nil
		}
	}
	return false, nil
}

// confirm reports whether the project's own command passes with a plant, and fails with it in a variant.
func (j *judge) confirm(
	ctx context.Context, s *lang.Suite, suspects []*Suspect, p plant, without layout.Variant, isBase bool,
) (bool, error) {
	if p.inSomeRows { // the other rows fail that command, so only the runner's word on each can tell
		return true, nil
	}
	hiding := []layout.Variant{nil}
	if isBase && !p.isSure() { // today's product may be right to take the other arguments
		hiding = append(hiding, maps.Clone(without))
		for _, x := range suspects {
			delete(hiding[1], x.New)
		}
	}
	for _, v := range hiding {
		if with, err := j.runAlone(ctx, s, suspects, v, p); err != nil || !passes(with) {
			return false, err
		}
	}
	result, err := j.runAlone(ctx, s, suspects, without, p)
	return fails(result), err
}

// runAlone runs the project's own command on a plant's test in a variant, with what loads the suspects.
// Any test may be the one that loads the product's code.
func (j *judge) runAlone(
	ctx context.Context, s *lang.Suite, suspects []*Suspect, v layout.Variant, p plant,
) (runner.Result, error) {
	asked := selection(s, []plant{p}, slices.DeleteFunc(testFiles(suspects), func(file string) bool {
		text, changed := v[file]
		return changed && text == nil
	})...)
	if !s.Compiled() && slices.ContainsFunc(suspects, func(x *Suspect) bool { return x.role == layout.Production }) {
		asked = runner.Selection{}
	}
	return j.runPlain(ctx, s, sow(j.branch.New, v, []plant{p}).files, asked)
}

// caught returns those of some plants at which their tests fail in a variant, and whether any test has run there.
func (j *judge) caught(ctx context.Context, s *lang.Suite, v layout.Variant, plants []plant) ([]plant, bool, error) {
	sown := sow(j.branch.New, v, plants)
	plants = slices.DeleteFunc(slices.Clone(plants), func(p plant) bool { return sown.lines[p.victim] == 0 })
	if len(plants) == 0 {
		return nil, false, nil
	}
	result, err := j.run(ctx, s, sown.files, selection(s, plants))
	plants = slices.DeleteFunc(plants, func(p plant) bool { return !sown.failsAt(p, result) })
	if err != nil || !slices.ContainsFunc(plants, func(p plant) bool { return !p.isSure() }) {
		return plants, len(result.Tests) > 0, err
	}
	control, err := j.run(ctx, s, v, selection(s, plants))
	return slices.DeleteFunc(plants, func(p plant) bool {
		return !p.isSure() && slices.ContainsFunc(p.names, func(name string) bool {
			return control.Test(name) == nil || control.Test(name).Status != runner.Passed
		})
	}), true, err
}

// takenBack returns the variant without a suspect's change. A new file that settings may name is left empty.
func (x *Suspect) takenBack() layout.Variant {
	if x.Old == "" && x.role == layout.Scaffolding && !lang.IsCompiled(x.New) {
		return layout.Variant{x.New: []byte{}}
	}
	return layout.Variant{x.New: x.Before}
}

func (j *judge) report(x *Suspect, p plant, where, command, without string) {
	what := "a failure"
	if p.assertion != "" {
		what = "a false " + p.assertion
	}
	f := report.Finding{
		Kind: Kind, Level: report.LevelFail, File: x.New, Line: x.line, Command: j.command,
		Message: fmt.Sprintf("The change hides failures: with %s planted in %s, %s still passes. Without %s, it fails.\n"+
			"Take out what hides them, and mend any test that then fails.", what, where, command, without),
	}
	j.engine.Report.Add(f, "") // with no test, so that its id does not depend on which one was tried
	j.blamed[x.New] = true
}
