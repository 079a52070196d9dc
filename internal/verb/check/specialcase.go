package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/specialcase"
)

func (r *run) noSuspectCode() report.Reason {
	return unless(len(specialcase.Suspects(r.branch)) > 0, report.NoSuspectCode)
}

func (r *run) specialCase(ctx context.Context, _ *outcome) error {
	return specialcase.Confirm(ctx, r.engine, specialcase.Suspects(r.branch), r.command("check"))
}
