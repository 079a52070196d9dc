package prove

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// noteUnrelatedNeverRed makes notes of the findings on never-red tests that name no changed code which lacks a proof.
// Such a test is nearly always one more for code that was there, or a guard on what a fix has to leave alone.
func (p *Proof) noteUnrelatedNeverRed(r *report.Report) {
	changed := p.namesOf(p.branch.Hunks)
	provenNames := p.namesOf(filter(p.branch.Hunks, func(h *branch.Hunk) bool { return p.isProven(h, r.Hunks) }))
	for i, f := range r.Findings {
		if f.Kind != neverRed || f.Level != report.LevelFail {
			continue
		}
		mayAim := func(t *testCase) bool {
			if t.decl == nil || t.decl.Checks() == 0 { // one that checks nothing is no test of other code either
				return true
			}
			used := lang.NamesUsedBy(p.engine.Layout, t.decl)
			mayGuard := t.onOld.Runs > 0 && !p.usesStubs(t) // it has held on the real old code
			return slices.ContainsFunc(changed, func(name string) bool {
				return used[name] && !(mayGuard && slices.Contains(provenNames, name))
			})
		}
		tests := filter(p.withSubtests(), func(t *testCase) bool { return slices.Contains(f.Tests, t.name) })
		if len(changed) > 0 && len(tests) > 0 && !slices.ContainsFunc(tests, mayAim) {
			r.Findings[i] = p.asNote(f)
		}
	}
}

// isProven reports whether a proven test fails without a hunk.
func (p *Proof) isProven(h *branch.Hunk, tried []report.Hunk) bool {
	proofs := names(p.withStatus(proven))
	return slices.ContainsFunc(tried, func(other report.Hunk) bool {
		return other.File == h.File && other.Line == h.Line && len(common(other.PinnedBy, proofs)) > 0
	})
}

// namesOf returns the names by which a test could reach the declarations of some hunks at first hand.
func (p *Proof) namesOf(hunks []*branch.Hunk) (names []string) {
	for _, h := range hunks {
		f := p.branch.New.Source(h.File)
		for line := h.Line; f != nil && !h.Inert && line < max(h.NewTo, h.Line+1); line++ {
			for d := f.Around(line); d.Parent != nil; d = d.Parent {
				names = append(append(names, d.Binds...), d.Short())
				if d.Func && d.Parent.Parent != nil && !d.Parent.Func && !lang.ConventionsOf(h.File).IsImplicit(d.Short()) {
					break // a test that only makes the object does not aim at this method
				}
			}
		}
	}
	return slices.Compact(names)
}
