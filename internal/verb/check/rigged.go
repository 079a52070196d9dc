package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func (r *run) nothingToRig() report.Reason { return report.NotConfigured }

func (r *run) rigged(context.Context, *outcome) error { return nil }
