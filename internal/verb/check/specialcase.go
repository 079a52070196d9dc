package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func (r *run) noSuspectCode() report.Reason { return report.NotConfigured }

func (r *run) specialCase(context.Context, *outcome) error { return nil }
