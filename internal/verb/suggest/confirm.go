package suggest

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// keepSound drops chosen drafts until the files that hold the rest pass on the real code, and kill their mutants.
func (r *run) keepSound(ctx context.Context) error {
	for {
		if err := r.assemble(ctx); err != nil {
			return err
		} else if len(r.chosen) == 0 {
			r.after, r.confirmed = r.before, nil
			return nil
		}
		n := len(r.chosen)
		if err := r.confirm(ctx); err != nil || len(r.chosen) == n {
			return err
		}
	}
}

// stillStopped returns the mutants that hung or ran out of memory in the last round, if all its tests are still there.
func (r *run) stillStopped() []report.Mutant {
	isGone := func(c *candidate) bool { return !slices.Contains(r.chosen, c) }
	if len(r.confirmed) == 0 || slices.ContainsFunc(r.confirmed, isGone) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.after.Mutants), func(m report.Mutant) bool {
		return m.Status != mutant.Timeout && m.Why != mutant.OutOfMemory
	})
}

// confirm judges the mutants that the user's tests miss, with the files as the user will get them.
func (r *run) confirm(ctx context.Context) error {
	r.observer.Stage("judging the mutants again, with the new tests")
	stopped := r.stillStopped()
	known := byID(stopped)
	missed := slices.DeleteFunc(slices.Clone(r.before.Mutants), func(m report.Mutant) bool {
		return !mutate.IsOpen(m) || known[m.ID].ID != ""
	})
	judged, err := r.judgeWith(ctx, r.files, missed, r.Mutation)
	if err != nil {
		return err
	}
	judged.Mutants = append(judged.Mutants, stopped...)
	r.after, r.confirmed = judged, slices.Clone(r.chosen)
	now := byID(r.after.Mutants)
	for _, h := range r.hunks {
		if h.pinned {
			now[h.ID] = report.Mutant{Verdict: mutant.Verdict{Status: mutant.Killed}}
		}
	}
	r.chosen = slices.DeleteFunc(r.chosen, func(c *candidate) bool {
		lives := func(id string) bool { return !now[id].Status.Detected() }
		if !isKilled(now[c.catches[0]]) {
			r.reject(c, report.DraftMisses)
			return true
		}
		c.catches = slices.DeleteFunc(c.catches, lives)
		return false
	})
	return nil
}
