package mutate

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/dangerous"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// mostCovered is how many of the mutants under one cover are run.
const mostCovered = 12

// A Cover keeps some mutants out of a report: an acceptance, an ignore comment, or an exclusion.
type Cover struct {
	File string // where it is written, as in [report.Acceptance]
	Line int
	// Code is the file that an acceptance is for, and Excluded has the lines that an exclusion is asked about.
	Code     string
	Excluded writtenlines.Lines

	// [Uncover] sets these. Count is that of all its mutants, and Judged has those that got a verdict.
	Count  int
	Judged []report.Mutant

	ids []string
}

// Uncover runs the mutants under some covers, searches for their witnesses, and stores nothing.
// They may be there because they do harm. So none runs without Plumbline's sandbox, or in code that looks dangerous.
func Uncover(ctx context.Context, e *engine.Engine, o VerdictOptions, covers []*Cover) (*report.Report, error) {
	focus := Focus{Files: map[string]bool{}, covers: covers}
	for _, c := range covers {
		if c.Code != "" {
			focus.Files[c.Code] = true
		}
		for file := range c.Excluded {
			focus.Files[file] = true
		}
	}
	r := newFocusedRun(e, o, focus)
	if mode, _ := proc.Confinement(); mode != sandbox.Enforced || len(focus.Files) == 0 {
		return r.report, nil
	}
	err := r.mutateIn(ctx, e)
	for _, c := range covers {
		c.Judged = slices.DeleteFunc(slices.Clone(r.report.Mutants), func(m report.Mutant) bool {
			return !slices.Contains(c.ids, m.ID) || !m.Status.Missed() && !m.Status.Detected()
		})
		slices.SortStableFunc(c.Judged, func(a, b report.Mutant) int { return int(standingOf(a) - standingOf(b)) })
	}
	return r.report, err
}

func (r *run) chooseCovered() {
	r.acceptances()
	risks, chosen := dangerous.Analyze(r.engine.Layout), map[string]bool{}
	for _, c := range r.focus.covers {
		at := slices.IndexFunc(r.report.Accepted, func(a report.Acceptance) bool {
			return a.File == c.File && a.Line == c.Line
		})
		for _, m := range r.found() {
			if !c.Excluded[m.File][m.Line] && (at < 0 || !slices.Contains(r.report.Accepted[at].Mutants, m.ID)) {
				continue
			}
			c.Count++
			if _, risky := risks.At(m.File, m.Line); !risky && len(c.ids) < mostCovered {
				c.ids, chosen[m.ID] = append(c.ids, m.ID), true
			}
		}
	}
	r.keep(func(m mutant.Mutant) bool { return chosen[m.ID] })
	r.take(nil)
}
