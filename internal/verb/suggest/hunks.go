package suggest

// This file is for the hunks of a change that no test needs. Each is taken for a mutant whose edit takes it back.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// A hunk is a changed part of the branch that no test needs, with its finding.
type hunk struct {
	report.Finding
	pinned bool // by the chosen tests
}

func (h *hunk) asMutant() report.Mutant {
	m := report.Mutant{Mutant: mutant.Mutant{ID: h.ID, File: h.File, Line: h.Line}}
	m.Status, m.Witness = mutant.Survived, h.Witness
	return m
}

// runProve runs that verb on the change, with some files replaced.
// Its problems become this run's, after some words on what they may have cost.
func (r *run) runProve(ctx context.Context, files layout.Variant, noHunks bool, cost string) (*report.Report, error) {
	o := prove.Options{Options: r.testOptions(), Base: r.Mutation.Since, NoHunks: noHunks, NoTestIsFine: true}
	if o.Files = files; files == nil { // only the first run's witnesses are used
		o.Effort = r.Mutation.Effort
	}
	r.observer.Stage("running the tests on the old code")
	proof, err := prove.Run(ctx, o, report.Quiet{Observer: r.observer})
	if err == nil && len(proof.Problems) > 0 {
		r.report.Problems = append(r.report.Problems, cost+": "+strings.Join(proof.Problems, "\n"))
	}
	return proof, err
}

// findHunks is for a change. With no test of its own there is nothing to prove, but its hunks are still tried.
func (r *run) findHunks(ctx context.Context) (err error) {
	if r.Mutation.Since == "" || len(r.Mutation.Packages) > 0 || len(r.report.Problems) > 0 {
		return nil
	}
	noHunks := len(r.Mutation.Mutants) > 0 && len(r.Hunks) == 0
	if r.proof, err = r.runProve(ctx, nil, noHunks, "A hunk that needs a test may have been missed"); err != nil {
		return err
	}
	isHunk := func(f report.Finding) bool { return f.Reverted != nil }
	for _, id := range r.Hunks {
		named := func(f report.Finding) bool { return isHunk(f) && strings.HasPrefix(f.ID, id) }
		if !slices.ContainsFunc(r.proof.Findings, named) && len(r.proof.Problems) == 0 {
			return report.Usagef("no unpinned hunk of this change has the id %q; plumbline check --json lists the ids", id)
		}
	}
	for _, f := range r.proof.Findings {
		named := slices.ContainsFunc(r.Hunks, func(id string) bool { return strings.HasPrefix(f.ID, id) })
		if isHunk(f) && (named || len(r.Hunks) == 0 && f.Level == report.LevelFail) {
			r.hunks = append(r.hunks, &hunk{Finding: f})
		}
	}
	return ctx.Err()
}

// openHunks returns those that no chosen test pins.
func (r *run) openHunks() []*hunk {
	return slices.DeleteFunc(slices.Clone(r.hunks), func(h *hunk) bool { return h.pinned })
}

// redWithout returns, for each of some hunks, the tests of some files that fail without it.
func redWithout(ctx context.Context, e *engine.Engine, hunks []*hunk, files layout.Variant) ([][]string, error) {
	reds, suites := make([][]string, len(hunks)), bySuite(ctx, e, files)
	return reds, e.Parallel(ctx, len(hunks), func(ctx context.Context, i int) error {
		if len(suites) == 0 {
			return nil
		}
		changed := maps.Clone(files)
		maps.Copy(changed, hunks[i].Reverted)
		code, err := e.Code(changed)
		if err != nil {
			return err
		}
		defer code.Close()
		for _, s := range suites {
			scenario := engine.Scenario{Selection: selectFiles(s.Suite, code.Layout, s.files), Limits: e.Limits(proc.Usage{})}
			result, err := e.Run(ctx, code, s.Suite, scenario)
			if err != nil {
				return err
			}
			for _, test := range result.Tests {
				isOwn := func(f runner.Failure) bool { return f.Kind == runner.Check || f.Kind == runner.Crash }
				if test.Status == runner.Failed && slices.ContainsFunc(test.Failures, isOwn) {
					reds[i] = append(reds[i], test.Name)
				}
			}
		}
		return nil
	})
}

// findPins notes the hunks that each of some drafts needs.
func (r *run) findPins(ctx context.Context, e *engine.Engine, drafts batch) error {
	hunks := r.openHunks()
	reds, err := redWithout(ctx, e, hunks, drafts.files)
	for _, c := range drafts.candidates {
		for i, h := range hunks {
			if slices.ContainsFunc(reds[i], func(test string) bool { return lang.DraftIn(test) == c.Number }) {
				c.kills = append(c.kills, h.ID)
			}
		}
	}
	return err
}

// confirmPins finds the hunks that the chosen tests need, as the user will get them.
func (r *run) confirmPins(ctx context.Context, e *engine.Engine) error {
	reds, err := redWithout(ctx, e, r.hunks, r.files)
	for i, h := range r.hunks {
		h.pinned = len(reds[i]) > 0
	}
	return err
}
