package suggest

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// prove drops chosen drafts until the files that hold the rest pass on the real code, and kill what each stands for.
func (r *run) prove(ctx context.Context) error {
	for {
		if err := r.assemble(ctx); err != nil {
			return err
		} else if len(r.chosen) == 0 {
			r.after = r.before
			return nil
		}
		n := len(r.chosen)
		if err := r.confirm(ctx); err != nil || len(r.chosen) == n {
			return err
		}
	}
}

// confirm judges all the mutants that the user's tests miss, with the files as the user will get them.
func (r *run) confirm(ctx context.Context) (err error) {
	r.observer.Stage("judging the mutants again, with the new tests")
	missed := slices.DeleteFunc(slices.Clone(r.before.Mutants), func(m report.Mutant) bool { return !mutate.IsOpen(m) })
	if r.after, err = r.judgeWith(ctx, r.files, missed, r.Mutation); err != nil {
		return err
	}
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
