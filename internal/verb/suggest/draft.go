package suggest

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An offer is a mutant that has been given to its language, with the call of its witness or "".
type offer struct{ id, call string }

func offerOf(m report.Mutant) offer {
	if m.Witness == nil {
		return offer{id: m.ID}
	}
	return offer{m.ID, m.Witness.Call}
}

// A batch is some drafts that pass on the real code, and the test files that hold them.
type batch struct {
	candidates []*candidate
	files      layout.Variant
	unsteady   []string // the names of other drafts in those files
}

// draft has tests written for the mutants that need one and have not had their turn.
func (r *run) draft(ctx context.Context) (passing batch, err error) {
	missed := r.takeOffers()
	if len(missed) == 0 {
		return batch{}, nil
	}
	err = r.onWorkingTree(ctx, func(e *engine.Engine) error {
		r.observer.Stage("writing tests for " + report.Count(len(missed), "mutant"))
		all, err := r.askLanguages(ctx, e, missed)
		if err != nil {
			return err
		}
		r.observer.Stage("running " + report.Count(len(all), "draft"))
		if passing, err = r.siftBySuite(ctx, e, all, r.tryApart); err != nil {
			return err
		}
		return r.findPins(ctx, e, passing)
	})
	return passing, err
}

// takeOffers returns the mutants to draft tests for now, and notes why the others get none.
// After the first round, a mutant is offered again only if it has a new witness.
func (r *run) takeOffers() []report.Mutant {
	return slices.DeleteFunc(withHunks(r.wanted(r.after), r.openHunks()), func(m report.Mutant) bool {
		done := r.offered[offerOf(m)] || r.after != r.before && m.Witness == nil
		r.offered[offerOf(m)] = true
		switch {
		case done:
		case writerOf(m.File) == nil:
			r.reasons[m.ID], done = report.NoTestWriter, true
		case m.Witness == nil:
		case m.Witness.Mutated == mutant.Endless:
			r.reasons[m.ID], done = report.OnlyHangs, true
		default:
			r.reasons[m.ID] = report.NoDraft
		}
		return done
	})
}

func (r *run) askLanguages(ctx context.Context, e *engine.Engine, missed []report.Mutant) (all []*candidate, _ error) {
	for _, l := range lang.All() {
		own := slices.DeleteFunc(slices.Clone(missed), func(m report.Mutant) bool { return lang.Of(m.File) != l })
		if len(own) == 0 {
			continue
		}
		drafts, err := writerOf(own[0].File).Draft(ctx, e.Env(), own, steadyValues(e))
		if err != nil {
			return nil, err
		}
		mutants := byID(own)
		for _, d := range drafts {
			r.drafts++
			d.Number = r.drafts
			c := &candidate{Draft: d}
			if why := r.unfitDraft(ctx, e, d, mutants); why != "" {
				r.reject(c, report.DraftUnfit.With(why))
				continue
			}
			all, r.saved[d.File] = append(all, c), e.Layout.Text(d.File)
		}
	}
	return all, nil
}

// tryApart runs each of some drafts as a test of its own.
func (r *run) tryApart(ctx context.Context, e *engine.Engine, s *lang.Suite, drafts []*candidate) (attempt, error) {
	a, err := r.render(ctx, e, drafts, lang.Apart)
	if err != nil || a.failed() {
		return a, err
	}
	code, err := e.Code(a.files)
	if err != nil {
		return a, err
	}
	defer code.Close()
	chosen := selectFiles(s, code.Layout, a.files)
	chosen.Only = slices.DeleteFunc(chosen.Only, func(test string) bool { return lang.DraftIn(test) == 0 })
	scenario := engine.Scenario{Selection: chosen, Limits: e.Limits(proc.Usage{})}
	result, err := e.Run(ctx, code, s, scenario)
	if a.blameFaults(code.Layout, result.Faults); err != nil || a.failed() {
		return a, err
	}
	passed := map[int]bool{}
	for _, test := range result.Tests {
		if n := lang.DraftIn(test.Name); test.Status == runner.Passed && len(test.Failures) == 0 {
			passed[n] = true
		} else if n > 0 && test.Status != runner.Skipped {
			a.blamed[n] = report.DraftFails.With(gistOf(test.Failures))
		}
	}
	for _, c := range drafts {
		if _, known := a.blamed[c.Number]; !known && !passed[c.Number] {
			a.blamed[c.Number] = report.DraftUnfit.With("was not run, or was skipped")
		}
	}
	if a.failed() {
		return a, nil
	}
	if err := a.blameSurroundings(ctx, e, code, s, scenario); err != nil {
		return a, err
	}
	return a, a.blameChance(ctx, e, code, s, scenario, result)
}

// blameChance repeats a run for as long as that is cheap, and blames the drafts that fail.
// The keys of a small Go map come in one order seven times in eight, so a few runs would not do.
func (a *attempt) blameChance(
	ctx context.Context, e *engine.Engine, code *engine.Code, s *lang.Suite, scenario engine.Scenario, first runner.Result,
) error {
	const mostRuns, mostCPU = 60, 500 * time.Millisecond
	enough := func(results []runner.Result) bool {
		return len(results) > mostRuns || time.Duration(len(results))*first.Usage.CPU > mostCPU
	}
	results, err := e.Repeat(ctx, code, s, scenario, enough, first)
	for _, result := range results {
		a.blameFailed(result, report.DraftUnsteady)
	}
	return err
}

func gistOf(failures []runner.Failure) string {
	if len(failures) == 0 {
		return "it did not finish"
	}
	return report.Gist(failures[0].Message)
}
