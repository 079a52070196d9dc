package engine

import (
	"context"
	"maps"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An aside is how a second engine's files differ from the user's own.
type aside struct {
	undo layout.Variant
	risk string // why they must not run, for want of a sandbox; or ""
}

// Aside does some work in a second engine, on copies of its own, that sees other content in some files. Unlike a
// variant, those also decide which suites there are and how they start. They count as changed code, and are confined.
//
// Its problems go to this engine's report. What it leaves unchecked does not.
func (e *Engine) Aside(ctx context.Context, files layout.Variant, work func(*Engine) error) error {
	o, own := e.Options, report.New(e.Report.Command)
	o.Files, o.aside = layout.Variant{}, &aside{undo: layout.Variant{}, risk: pool.TooRisky(e.Layout, files)}
	maps.Copy(o.Files, e.Files)
	for file, text := range files {
		o.Files[file], o.aside.undo[file] = text, e.Layout.Text(file)
	}
	err := WithEngine(ctx, own, o, report.Quiet{Observer: e.Observer}, work)
	e.Report.Problems = append(e.Report.Problems, own.Problems...)
	return err
}

func (e *Engine) confineCurrent() (err error) {
	e.Current.Changed, e.Current.risk = true, func() string { return "" }
	if e.usersOwn, err = e.Code(e.aside.undo); err == nil {
		e.usersOwn.Changed = false
	}
	return err
}

// riskOf says why some changed code must not run, for want of a sandbox; or "".
func (e *Engine) riskOf(code *Code) string {
	if e.aside != nil && e.aside.risk != "" {
		return e.aside.risk
	}
	return code.risk()
}
