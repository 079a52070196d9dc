package suggest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// describe puts the suggestions in the report, and as notes all that is left.
func (r *run) describe() {
	rep, mutants := r.report, byID(withHunks(r.before.Mutants, r.hunks))
	for _, c := range r.chosen {
		m := mutants[c.catches[0]]
		rep.Suggestions = append(rep.Suggestions, report.Suggestion{
			File: m.File, Line: m.Line, Call: c.Call, Got: c.Got, Mutated: c.Mutated, Mutants: c.catches,
			TestFile: c.File, Patch: c.patch,
		})
	}
	slices.SortStableFunc(rep.Suggestions, func(a, b report.Suggestion) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	rep.Patch = patchOf(r.saved, r.files)
	left := r.leftOver()
	rep.Findings = slices.Concat(rep.Findings, left, crashNotes(r.before))
	rep.Conclusion = r.conclusion(len(left))
}

// leftOver returns the findings that would still fail with the new tests, and why they have none.
func (r *run) leftOver() (notes []report.Finding) {
	note := func(f report.Finding, m report.Mutant) {
		f.Level, f.Message = report.LevelNote, f.Message+"\nNo test is suggested: "+r.whyNone(m).Text+"."
		notes = append(notes, f)
	}
	wanted := byID(r.wanted(r.after))
	for _, f := range r.after.Findings {
		if at := slices.IndexFunc(f.Mutants, func(id string) bool { return wanted[id].ID != "" }); at >= 0 {
			note(f, wanted[f.Mutants[at]])
		}
	}
	for _, h := range r.openHunks() {
		note(h.Finding, h.asMutant())
	}
	return notes
}

func (r *run) whyNone(m report.Mutant) report.Reason {
	switch reason, known := r.reasons[m.ID]; {
	case !r.offered[offerOf(m)] && m.Witness != nil:
		return report.ManyRounds
	case known:
		return reason
	case r.Mutation.Effort == 0:
		return report.SearchIsOff
	}
	return report.NoInput
}

// crashNotes returns one for each function and way to fail that the search has come across on the real code.
func crashNotes(judged *report.Report) (notes []report.Finding) {
	seen := map[string]bool{}
	for _, m := range judged.Mutants {
		crash := m.Crash
		if crash == nil {
			continue
		}
		inFunction := fmt.Sprintf("%q", []string{m.File, m.Function, crash.Got})
		if seen[inFunction] || seen[crash.Call] {
			continue
		}
		seen[inFunction], seen[crash.Call] = true, true
		f := report.Finding{
			ID: "crash-" + m.ID, Kind: "crash", Level: report.LevelNote, File: m.File, Line: cmp.Or(m.FunctionLine, m.Line),
			Message: "On the real code, " + crash.Result() + ". That may be a bug, so no test pins it.", Tests: []string{},
			Command: report.Plumbline(slices.Concat([]string{"suggest"}, judged.Request.Flags, []string{m.ID})...),
		}
		f.Quote(crash.Call, crash.Got)
		notes = append(notes, f)
	}
	return notes
}

func (r *run) conclusion(left int) string {
	scope := ""
	if r.Mutation.Since != "" {
		scope = " on the lines written since " + r.Mutation.Since[:12]
	}
	caught := 0
	now := byID(r.after.Mutants)
	for _, m := range r.before.Mutants {
		if m.Status.Missed() && now[m.ID].Status.Detected() {
			caught++
		}
	}
	rest := ""
	if left > 0 {
		rest = "; " + report.Count(left, "finding") + " left with none"
	}
	switch {
	case len(r.report.Problems) > 0 && len(r.chosen)+left == 0:
		return ""
	case len(r.chosen)+left == 0:
		return "No mutant" + scope + " needs a test"
	case len(r.chosen) == 0:
		return "No suggestion" + scope + rest
	default:
		what := report.Count(caught, "mutant")
		if pinned := len(r.hunks) - len(r.openHunks()); pinned > 0 {
			what += " and " + report.Count(pinned, "hunk")
		}
		return fmt.Sprintf("%s, for %s%s%s", report.Count(len(r.chosen), "suggestion"), what, scope, rest)
	}
}
