package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// show writes all that is known of one mutant, with nothing cut.
func (t text) show(m report.Mutant) {
	var f report.Finding
	if len(t.report.Findings) > 0 {
		f = t.report.Findings[0]
	}
	t.line(color.Bold, "%s: %s", place(t.path(m.File), m.Line), statusOf(m))
	diff := diffOf(t.report, m)
	if t.report.DiffOf(m.Mutant) == nil && f.Diff != nil && (f.ID == m.ID || slices.Index(f.Mutants, m.ID) == 0) {
		diff = f.Diff
	}
	t.diff("", diff, noLimit)
	t.claim(cmp.Or(m.Claim, f.Claim))
	t.indented(0, messageOf(f))
	t.line(0, "")

	t.field("Mutant", m.ID)
	t.field("Function", m.Function)
	t.field("Operator", m.Operator)
	t.field("Why", explain(m))
	t.field("Evidence", evidenceOf(m))
	t.field("Detail", splitLines(m.Detail)...)
	t.field("Accepted", splitLines(m.Accepted)...)
	if m.Cached {
		t.field("Cached", "the verdict is from an earlier run")
	}
	if m.Sole && len(m.KilledBy) == 1 {
		t.field("Killed by", m.KilledBy[0]+", and no other test")
	} else {
		t.field("Killed by", m.KilledBy...)
	}
	if m.Why == mutant.NoAssertion {
		t.field("Unnoticed by", m.Tests...)
	} else if m.Status == mutant.Skipped {
		t.field("Differs in", m.Tests...)
	} else {
		t.field("Reached by", m.Tests...)
	}
	t.field("Also here",
		strings.Join(slices.DeleteFunc(slices.Clone(f.Mutants), func(id string) bool { return id == m.ID }), " "))
	t.field("For a test", SuggestCommand(t.report))
	if len(t.report.Problems)+len(t.report.NotChecked) > 0 {
		t.line(0, "")
	}
}

// showFinding writes one that is no mutant's, with nothing cut.
func (t text) showFinding(f report.Finding) {
	t.line(color.Bold, "%s", strings.TrimPrefix(place(t.path(f.File), f.Line)+": "+kindOf(f), ": "))
	t.diff("", f.Diff, noLimit)
	t.claim(f.Claim)
	t.indented(0, messageOf(f))
	t.line(0, "")

	t.field("Finding", f.ID)
	t.field("Tests", f.Tests...)
	t.field("Also here", strings.Join(slices.Concat(f.Merged, f.Mutants), " "))
	t.field("To repeat", f.Repro)
	t.field("For a test", SuggestCommand(t.report))
	if len(t.report.Problems)+len(t.report.NotChecked) > 0 {
		t.line(0, "")
	}
}

// field writes a label with a column of values, or nothing if there is none.
func (t text) field(label string, values ...string) {
	label += ":"
	for _, value := range values {
		if value != "" {
			t.line(0, "  %-13s %s", label, value)
			label = ""
		}
	}
}
