package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/rigged"
)

func (r *run) nothingToRig() report.Reason {
	r.riggers = rigged.Suspects(r.branch)
	return unless(len(r.riggers) > 0, report.NothingToRig)
}

func (r *run) rigged(ctx context.Context, _ *outcome) error {
	return rigged.Check(ctx, r.engine, r.branch, r.riggers, r.command("check"))
}
