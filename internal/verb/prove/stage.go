package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// New returns a proof for check, which runs [Proof.ProveTests] and [Proof.RevertHunks] after its baseline.
// The change need not be a fix. Each method writes to the engine's report of the moment.
func New(e *engine.Engine, b *branch.Branch, o Options) *Proof {
	return &Proof{Options: o, engine: e, branch: b}
}

// ProveTests proves the change's tests. If none is proven, it looks among the others for one that the change turns
// green.
func (p *Proof) ProveTests(ctx context.Context) error {
	defer p.conclude()
	for _, step := range []func(context.Context) error{p.start, p.assignStatuses, p.tryInversions} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	defer p.reportFindings()
	if (!p.has(proven) || p.OnlyNewNames()) && !p.has(notGreen) {
		if err := p.compareWithOldTree(ctx); err != nil {
			return err
		}
	}
	if len(p.branch.TestEdits()) == 0 { // otherwise TryOldTests has more to say
		p.reportDropped()
	}
	p.finished = true
	return nil
}

// OnlyNewNames reports whether some tests are proven, and all of those against stubs.
// They show nothing of the code that was there.
func (p *Proof) OnlyNewNames() bool {
	return p.has(proven) && every(p.withStatus(proven), p.usesStubs)
}

// RevertHunks reverts each hunk, after Tests.
func (p *Proof) RevertHunks(ctx context.Context) error {
	hunks, err := p.checkHunks(ctx)
	p.reportHunks(hunks)
	edits := filter(hunks, func(h *hunkResult) bool { return h.InOldCode() && !h.OnlyTypes() })
	p.editsUnneeded = len(edits) > 0 && every(edits, (*hunkResult).isUnpinned)
	p.engine.Report.Conclusion = HunkTally(p.engine.Report)
	return err
}

// SetLevels sets the levels of what both stages have found. A change that is not called a fix, and that no test
// tells from the old code, may be a refactoring. Its tests need not have been red, nor its hunks be pinned.
func (p *Proof) SetLevels(r *report.Report, fix bool) {
	// A helper that is drawn out and tested makes no fix of a refactoring.
	if p.has(proven) && !(fix && p.OnlyNewNames() && p.editsUnneeded) {
		if !fix {
			p.noteUnrelatedNeverRed(r)
		}
		return
	}
	var lowered, rest []report.Finding
	for _, f := range r.Findings {
		if !fix && (f.Kind == neverRed || f.Kind == unpinned) {
			lowered = append(lowered, p.asNote(f))
		} else {
			rest = append(rest, f)
		}
	}
	// A finding that fails for want of a proof says it better, and a test that is not green may yet be one.
	explained := slices.ContainsFunc(rest, func(f report.Finding) bool {
		kinds := []string{neverRed, unpinned, notGreen, flaky, wrongReason, sharedFailure, testDropped}
		return f.Level == report.LevelFail && slices.Contains(kinds, f.Kind)
	})
	r.Findings = nil
	if p.finished && !p.undecided && !explained && (fix || p.branch.HasCode()) {
		r.Add(p.noProof(fix), "")
	}
	r.Findings = slices.Concat(r.Findings, lowered, rest)
}

// asNote rewords a finding so that it asks for nothing.
func (p *Proof) asNote(f report.Finding) report.Finding {
	if f.Kind == unpinned {
		f.Message = "No test fails when this is taken back."
	} else if f.Level == report.LevelFail {
		var shorts []string
		for _, t := range p.withSubtests() {
			if slices.Contains(f.Tests, t.name) {
				shorts = append(shorts, t.short())
			}
		}
		f.Message = "Not seen to fail on the old code: " + report.List(shorts) + "."
	}
	f.Level = report.LevelNote
	return f
}

func (p *Proof) noProof(fix bool) report.Finding {
	f := report.Finding{Kind: "no-proof", Level: report.LevelNote, Command: p.command()}
	f.Message = "No test tells the old code from the new. That suits a refactoring; " +
		"if this is a fix, --fix demands such a test."
	if fix {
		f.Level = report.LevelFail
		f.Message = "This is called a fix, but no test tells the old code from the new. Add one that fails without it."
	}
	return f
}

// HasProof reports whether some test of a report is proven.
func HasProof(r *report.Report) bool {
	return slices.ContainsFunc(r.Tests, func(t report.Test) bool { return t.Status == proven })
}

// NeverRed returns a report's failing findings on tests that pass on the old code.
func NeverRed(r *report.Report) []report.Finding {
	return filter(r.Findings, func(f report.Finding) bool { return f.Kind == neverRed && f.Level == report.LevelFail })
}
