package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An overlap is a way in which two stages report one fact.
type overlap struct {
	first, second string // kinds. The first is kept, unless only the second fails
	same          func(r *run, a, b report.Finding) bool
}

var overlaps = []overlap{
	{"never-red wrong-reason", "dead-assertion", sameTest},
	{"wrong-reason shared-failure", "asserting-fake", sameFunction},
	{"probe-unmet review-confirmed unfixed", "survived uncovered", sameEdit},
	{"test-weakened", "survived uncovered", func(_ *run, a, b report.Finding) bool {
		return !slices.ContainsFunc(b.Mutants, func(id string) bool { return !slices.Contains(a.Mutants, id) })
	}},
	{"unpinned-hunk", "survived uncovered", func(_ *run, hunk, b report.Finding) bool {
		return hunk.File == b.File && hunk.Line <= b.Line && b.Line <= hunk.Last
	}},
}

func sameTest(r *run, a, b report.Finding) bool {
	return slices.ContainsFunc(a.Tests, func(test string) bool {
		return slices.Contains(b.Tests, test)
	}) && len(b.Tests) == 1 || sameFunction(r, a, b)
}

func sameFunction(r *run, a, b report.Finding) bool {
	if a.File != b.File || a.File == "" {
		return false
	}
	f := r.engine.Layout.Source(a.File)
	return f != nil && f.Around(a.Line) != f.Root && f.Around(a.Line) == f.Around(b.Line)
}

// sameEdit reports whether a hand-made edit, which quotes only what it replaces, is the one that a mutant's finding
// shows.
func sameEdit(_ *run, edit, m report.Finding) bool {
	if edit.Diff == nil || m.Diff == nil || edit.File != m.File {
		return false
	}
	bare := func(lines []string) string { return strings.Join(strings.Fields(strings.Join(lines, "")), "") }
	return strings.Contains(bare(m.Diff.Before), bare(edit.Diff.Before)) &&
		strings.Replace(bare(m.Diff.Before), bare(edit.Diff.Before), bare(edit.Diff.After), 1) == bare(m.Diff.After)
}

// takeIn has one finding stand for another too, and with tell repeat what that says.
func takeIn(f *report.Finding, other report.Finding, tell bool) {
	f.Claim, f.Mutants = cmp.Or(f.Claim, other.Claim), slices.Concat(f.Mutants, other.Mutants)
	if f.Merged = slices.Concat(f.Merged, other.Merged); !accepted.IsMutant(other.ID) {
		f.Merged = append(f.Merged, other.ID)
	}
	if w := other.Witness; !tell || w != nil && f.Witness != nil { // one call is enough to start from
		return
	} else if w != nil { // its edit is not the one that is shown
		other.Message = w.Sentence("with the mutant "+other.ID) + "."
	}
	f.Message += "\n" + other.Message
	f.Quote(other.Quotes...)
}

// dropDuplicates makes one finding of two that one change to the tests would settle. It takes on what the other knows.
func (r *run) dropDuplicates(rep *report.Report) {
	all, dropped, told := rep.Findings, map[int]bool{}, map[int]bool{}
	among := func(kinds string, f report.Finding) bool { return slices.Contains(strings.Fields(kinds), f.Kind) }
	for _, o := range overlaps {
		for i := range all {
			for j := 0; j < len(all) && !dropped[i] && among(o.first, all[i]); j++ {
				if dropped[j] || !among(o.second, all[j]) || !o.same(r, all[i], all[j]) {
					continue
				}
				keep, drop := i, j
				if all[i].Level == report.LevelNote && all[j].Level == report.LevelFail {
					keep, drop = j, i
				}
				dropped[drop] = true
				takeIn(&all[keep], all[drop], keep == i && !told[i])
				told[i] = told[i] || keep == i
			}
		}
	}
	rep.Findings = nil
	for i, f := range all {
		if !dropped[i] {
			rep.Findings = append(rep.Findings, f)
		}
	}
}
