package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Proof is the work of [Run] in two parts, for a change that need not be a fix, in a trial that has its baseline.
type Proof struct {
	run
	judged bool
}

// New starts nothing yet. Each method writes to the trial's report of the moment.
func New(t *engine.Engine, b *branch.Branch, o Options) *Proof {
	return &Proof{run: run{Options: o, t: t, branch: b}}
}

// Tests proves the change's tests. If none is proven, it looks among the others for one that the change turns green.
func (p *Proof) Tests(ctx context.Context) error {
	defer p.conclude()
	if err := p.start(ctx); err != nil {
		return err
	}
	if err := p.judge(ctx); err != nil {
		return err
	}
	if err := p.doubt(ctx); err != nil {
		return err
	}
	defer p.findings()
	if (len(p.with(proven)) == 0 || p.OnlyNewNames()) && len(p.with(notGreen)) == 0 {
		if err := p.askOldTree(ctx); err != nil {
			return err
		}
	}
	p.reportDropped()
	p.judged = true
	return nil
}

// OnlyNewNames reports whether some tests are proven, and all of those against stubs. They show nothing of the code that was there.
func (p *Proof) OnlyNewNames() bool {
	return len(p.with(proven)) > 0 && !slices.ContainsFunc(p.with(proven), func(s *subject) bool { return len(p.stubNames(s)) == 0 })
}

// Hunks takes each hunk back, after Tests.
func (p *Proof) Hunks(ctx context.Context) error {
	pins, err := p.attribute(ctx)
	p.reportPins(pins)
	p.t.Report.Conclusion = hunkTally(p.t.Report.Hunks)
	return err
}

// Weigh sets the levels of what both parts have found. A change that is not called a fix, and that no test
// tells from the old code, may be a refactoring. Its tests need not have been red, nor its hunks be pinned.
func (p *Proof) Weigh(r *report.Report, fix bool) {
	if len(p.with(proven)) > 0 {
		return
	}
	excused := func(f report.Finding) bool { return f.Kind == neverRed || f.Kind == unpinned }
	var under []report.Finding
	for _, f := range r.Findings {
		if !excused(f) || fix {
			continue
		} else if f.Kind == unpinned {
			f.Message = "No test fails when this is taken back."
		} else if f.Level == report.LevelFail {
			var shorts []string
			for _, s := range those(p.subjects(), func(s *subject) bool { return slices.Contains(f.Tests, s.name) }) {
				shorts = append(shorts, s.short())
			}
			f.Message = "Not seen to fail on the old code: " + report.List(shorts) + "."
		}
		f.Level = report.LevelNote
		under = append(under, f)
	}
	rest := slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return excused(f) && !fix })
	r.Findings = nil
	// A finding that fails for want of a proof says it better, and a test that is not green may yet tell them apart.
	told := slices.ContainsFunc(rest, func(f report.Finding) bool {
		return f.Level == report.LevelFail && (excused(f) || slices.Contains([]string{notGreen, flaky, wrongReason, "shared-failure", testDropped}, f.Kind))
	})
	if p.judged && !p.denied && !told && (fix || p.branch.HasCode()) {
		f := report.Finding{Kind: "no-proof", Level: report.LevelNote, Command: p.again(),
			Message: "No test tells the old code from the new. That suits a refactoring; if this is a fix, --fix demands such a test."}
		if fix {
			f.Level, f.Message = report.LevelFail, "This is called a fix, but no test tells the old code from the new. Add one that fails without it."
		}
		r.Add(f, "")
	}
	r.Findings = slices.Concat(r.Findings, under, rest)
}
