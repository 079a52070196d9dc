package check

import (
	"cmp"
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/weakened"
)

func (r *run) noTestEdits() report.Reason {
	return unless(len(r.branch.TestEdits()) > 0, report.NoTestEdits)
}

func (r *run) weakened(ctx context.Context, o *outcome) error {
	o.report.Conclusion = "no old test that passes on the new code is edited"
	return r.proof.TryOldTests(ctx, func(old prove.OldTests) error {
		return weakened.Compare(ctx, r.engine, r.branch, old, r.Mutation)
	})
}

// unprovenOrRigged says why the old tests cannot be compared with today's, if that is so.
func (r *run) unprovenOrRigged() report.Reason {
	return cmp.Or(r.unproven(), unless(len(r.outcome(riggedStage).report.Findings) == 0, report.FailuresHidden))
}
