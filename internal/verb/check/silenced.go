package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func (r *run) nothingSilenced() report.Reason { return report.NotConfigured }

func (r *run) silenced(context.Context, *outcome) error { return nil }
