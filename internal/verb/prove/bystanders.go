package prove

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// excuseBystanders makes notes of the findings on never-red tests that name nothing which has changed.
// Beside a proof, such a test is nearly always one more for code that was there.
func (p *Proof) excuseBystanders(r *report.Report) {
	changed := p.changedNames()
	for i, f := range r.Findings {
		if f.Kind != neverRed || f.Level != report.LevelFail {
			continue
		}
		mayAim := func(t *testCase) bool {
			if t.decl == nil || t.decl.Checks() == 0 { // one that checks nothing is no test of other code either
				return true
			}
			used := lang.NamesUsedBy(p.engine.Layout, t.decl)
			return slices.ContainsFunc(changed, func(name string) bool { return used[name] })
		}
		tests := filter(p.withSubtests(), func(t *testCase) bool { return slices.Contains(f.Tests, t.name) })
		if len(changed) > 0 && len(tests) > 0 && !slices.ContainsFunc(tests, mayAim) {
			r.Findings[i] = p.asNote(f)
		}
	}
}

// changedNames returns those by which a test could reach the changed declarations at first hand.
func (p *Proof) changedNames() (names []string) {
	for _, h := range p.branch.Hunks {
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
