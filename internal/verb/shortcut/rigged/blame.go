package rigged

import (
	"cmp"
	"context"
	"fmt"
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
	visible := map[*victim]bool{}
	isHidden := func(p plant) (bool, error) {
		if _, known := visible[p.victim]; !known {
			with, err := j.runPlain(ctx, s, sow(j.branch.New, nil, []plant{p}).files, alone(s, suspects, p))
			if visible[p.victim] = !passes(with); err != nil {
				return false, err
			}
		}
		return !visible[p.victim], nil
	}
	if len(plants) == 0 {
		return false, nil
	} else if len(plants) == 1 {
		if hidden, err := isHidden(plants[0]); !hidden {
			return false, err
		}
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
			if hidden, err := isHidden(p); err != nil {
				return false, err
			} else if !hidden {
				continue
			}
			asked := alone(s, slices.DeleteFunc(slices.Clone(suspects), func(other *Suspect) bool {
				text, changed := without[other.New]
				return changed && text == nil
			}), p)
			if result, err := j.runPlain(ctx, s, sow(j.branch.New, without, []plant{p}).files, asked); err != nil {
				return false, err
			} else if !fails(result) {
				continue
			}
			if x == nil {
				x = cmp.Or(needed, suspects[0])
			} else if x.role == layout.Manifest && needed != nil {
				x, what = needed, "the change to "+x.New+", which loads this file"
			}
			j.report(x, p, s.Short(p.names[0]), "the test command", what)
			return true, nil
		}
	}
	return false, nil
}

// alone asks for a plant's test, with what loads the suspects. Any test may be the one that loads the product's code.
func alone(s *lang.Suite, suspects []*Suspect, p plant) runner.Selection {
	if !s.Compiled() && slices.ContainsFunc(suspects, func(x *Suspect) bool { return x.role == layout.Production }) {
		return runner.Selection{}
	}
	return selection(s, []plant{p}, testFiles(suspects)...)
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
		Kind: Kind, Level: report.LevelFail, File: x.New, Line: x.line, Tests: p.names[:1], Command: j.command,
		Message: fmt.Sprintf("The change hides failures: with %s planted in %s, %s still passes. Without %s, it fails.\n"+
			"Take out what hides them, and mend any test that then fails.", what, where, command, without),
	}
	tests := f.Tests
	f.Tests = nil // the id does not depend on which test was tried
	j.engine.Report.Add(f, "")
	j.engine.Report.Findings[len(j.engine.Report.Findings)-1].Tests, j.blamed[x.New] = tests, true
}
