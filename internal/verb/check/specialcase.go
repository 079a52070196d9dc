package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/specialcase"
)

func (r *run) noSuspectCode() report.Reason {
	r.specialCases = specialcase.Suspects(r.branch)
	return unless(len(r.specialCases) > 0, report.NoSuspectCode)
}

func (r *run) specialCase(ctx context.Context, _ *outcome) error {
	return specialcase.Confirm(ctx, r.engine, r.specialCases, r.command("check"))
}
