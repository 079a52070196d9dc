package suggest

// This file finds the mutants that need a test, and judges them again when tests have been added.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

const needsFirstTest = "This project has no test, and suggest needs one to learn the runner and the style from. " +
	"Write one that calls any of the code, and run suggest again: it writes tests for the rest."

// findMissed settles which mutants are meant, and judges them.
func (r *run) findMissed(ctx context.Context) (err error) {
	m := &r.Mutation
	if m.Since != "" || len(m.Packages)+len(m.Mutants) == 0 || len(r.Hunks) > 0 {
		if m.Since, err = r.base(ctx); err != nil {
			return err
		}
	}
	if slices.Equal(m.Packages, []string{"."}) { // all in and below the folder, where Go would read one package
		m.Packages = nil
	}
	m.Below, m.AllowEmpty = m.Since == "", m.Since != ""
	hasTests := false
	err = r.forMutants(ctx, r.report, nil, func(e *engine.Engine) (err error) {
		hasTests = slices.ContainsFunc(e.Layout.Files, e.Layout.IsTest)
		if *m, err = mutate.WithWholeFindings(e, *m); err == nil {
			r.before, err = mutate.RunIn(ctx, e, *m)
		}
		return err
	})
	if err != nil {
		return err
	}
	rep, found := r.report, r.before
	r.after, rep.Base, rep.Incomplete = found, m.Since, found.Incomplete
	isIdle := func(n report.NotChecked) bool { return n.Code == report.IdleOperator.Code }
	rep.Problems = append(rep.Problems, found.Problems...)
	if !hasTests && len(found.Problems) > 0 {
		rep.Problems = append(rep.Problems, needsFirstTest)
	}
	rep.NotChecked = append(rep.NotChecked, slices.DeleteFunc(found.NotChecked, isIdle)...)
	rep.Mutants, rep.Sources, rep.Mutation, rep.Request = found.Mutants, found.Sources, found.Mutation, found.Request
	return nil
}

// base returns the commit that the change is measured from. Without --base it is "" if there is none, or if no code
// has been written since.
func (r *run) base(ctx context.Context) (commit string, err error) {
	w, err := workspace.Open(ctx, r.Mutation.Dir)
	if err != nil {
		return "", err
	}
	defer w.Close()
	if r.Mutation.Since != "" || len(r.Hunks) > 0 {
		return w.Base(ctx, w.Keeper, r.Mutation.Since)
	} else if !w.InGit() {
		return "", nil
	}
	commit, err = w.Base(ctx, w.Keeper, "")
	if _, noBranch := errors.AsType[*report.UsageError](err); noBranch {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if written, err := writesCode(ctx, w, commit); err != nil || !written {
		return "", err
	}
	return commit, nil
}

// writesCode reports whether the working tree has a line of product code that was written since a commit.
func writesCode(ctx context.Context, w *workspace.Workspace, commit string) (bool, error) {
	settings, configErr := w.Config()
	scratch, scratchErr := w.Scratch()
	if err := cmp.Or(configErr, scratchErr); err != nil {
		return false, err
	}
	compared, err := w.Compare(ctx, w.Keeper, &workspace.Snapshot{}, scratch, commit)
	if err != nil {
		return false, err
	} else if len(compared.Unseen) > 0 { // it may, and the run on the change will say what is in the way
		return true, nil
	}
	files, err := w.Files(ctx, w.Keeper)
	tree := layout.New(w.Root, files, settings).Replace(w.Replaced())
	for file, lines := range lang.WrittenLines(tree, compared.Changes) {
		if len(lines) > 0 && tree.RoleOf(file) == layout.Production {
			return true, err
		}
	}
	return false, err
}

// forMutants opens the repository with some files replaced, as mutate would; or for a change, as check would.
func (r *run) forMutants(
	ctx context.Context, rep *report.Report, files layout.Variant, work func(*engine.Engine) error,
) error {
	o := r.engineOptions()
	o.Here, o.Files = r.Mutation.Since == "" || len(r.Mutation.Packages) > 0, files
	observer := r.observer
	if files != nil {
		observer = report.Quiet{Observer: observer}
	}
	return engine.WithEngine(ctx, rep, o, observer, func(e *engine.Engine) error {
		if err := e.Identified(); err != nil {
			return err
		}
		return work(e)
	})
}

// judgeWith judges some mutants again, with other test files. If that run has a problem, it is the error too.
func (r *run) judgeWith(
	ctx context.Context, files layout.Variant, mutants []report.Mutant, o mutate.Options,
) (judged *report.Report, err error) {
	if o.Mutants = idsOf(mutants); len(mutants) == 0 {
		return report.New("mutate"), nil
	}
	own := report.New("suggest")
	err = r.forMutants(ctx, own, files, func(e *engine.Engine) (err error) {
		judged, err = mutate.RunIn(ctx, e, o)
		return err
	})
	r.report.Problems = append(r.report.Problems, own.Problems...)
	const failed = "the mutants could not be judged with the new tests"
	if err != nil {
		return nil, fmt.Errorf("%s: %v", failed, err) // even a usage error is none of the user's
	}
	// One that was there before, such as another language's missing runner, has left these mutants their verdicts.
	fresh := slices.DeleteFunc(judged.Problems, func(problem string) bool {
		return slices.Contains(r.before.Problems, problem)
	})
	if len(fresh) > 0 || judged.Incomplete {
		return judged, fmt.Errorf("%s: %s", failed, strings.Join(fresh, "\n"))
	}
	return judged, nil
}

// wanted returns the mutants of a report that need a test: those that fail a run, or that the user has named.
func (r *run) wanted(judged *report.Report) []report.Mutant {
	return slices.DeleteFunc(slices.Clone(judged.Mutants), func(m report.Mutant) bool {
		holds := func(h *hunk) bool { return h.File == m.File && h.Line <= m.Line && m.Line <= h.Last }
		asked := mutate.MayShowGap(m) && (len(r.Hunks) == 0 || slices.ContainsFunc(r.hunks, holds))
		return !mutate.IsOpen(m) || !asked && len(r.Mutation.Mutants) == 0
	})
}

// withHunks returns some mutants, and some hunks in their form.
func withHunks(mutants []report.Mutant, hunks []*hunk) []report.Mutant {
	mutants = slices.Clone(mutants)
	for _, h := range hunks {
		mutants = append(mutants, h.asMutant())
	}
	return mutants
}

func idsOf(mutants []report.Mutant) (ids []string) {
	for _, m := range mutants {
		ids = append(ids, m.ID)
	}
	return ids
}

func byID(mutants []report.Mutant) map[string]report.Mutant {
	all := map[string]report.Mutant{}
	for _, m := range mutants {
		all[m.ID] = m
	}
	return all
}
