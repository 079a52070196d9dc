package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/rigged"
)

func (r *run) nothingToRig() report.Reason {
	return unless(len(rigged.Suspects(r.branch)) > 0, report.NothingToRig)
}

func (r *run) rigged(ctx context.Context, _ *outcome) error {
	return rigged.Check(ctx, r.engine, r.branch, rigged.Suspects(r.branch), r.command("check"))
}
