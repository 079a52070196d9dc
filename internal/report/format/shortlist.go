package format

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// The formats that people read give a short list for a change. Those for programs keep all.

// MaxFailures is the length of that list.
const MaxFailures = 7

// isChange reports whether a report is about a change, and not a whole project.
func isChange(r *report.Report) bool {
	switch r.Command {
	case "check", "prove":
		return true
	case "mutate":
		return r.Request != nil && slices.Contains(r.Request.Selection, "--since")
	}
	return r.Base != "" && (r.Command == "audit" || r.Command == "blindspots")
}

// A Selection is the findings of a report as a person gets them.
type Selection struct {
	Silenced []report.Finding // the notes on what the change does to quiet Plumbline, which go before all else
	Failures []report.Finding // those to show, the best first
	Rest     []report.Finding // the failures that are only counted
	Notes    []report.Finding
}

// Select chooses the failures to show. If most is not 0, they and the notes are no more than that.
func Select(r *report.Report, most int) (s Selection) {
	limit, isCheck := noLimit, r.Command == "check"
	if isChange(r) {
		r, limit = &report.Report{Findings: r.Ranked()}, MaxFailures
	}
	s.Failures, s.Notes = byLevel(r)
	if isCheck {
		s.Silenced, s.Notes = bySilence(s.Notes)
	}
	n := min(len(s.Failures), limit)
	if most > 0 {
		n = min(n, most)
		s.Notes = s.Notes[:min(len(s.Notes), most-n)]
	}
	s.Failures, s.Rest = s.Failures[:n], s.Failures[n:]
	return s
}

// bySilence parts some notes. Those of the gate and the reviews say that the change has them ask for less.
func bySilence(notes []report.Finding) (silenced, others []report.Finding) {
	for _, f := range notes {
		if slices.Contains([]string{"silenced", "weakened", "review-weakened"}, f.Kind) {
			silenced = append(silenced, f)
		} else {
			others = append(others, f)
		}
	}
	return silenced, others
}

// restLine counts the failures that are not shown, by file. Path rewrites a path from the root.
func (s Selection) restLine(path func(string) string) string {
	if len(s.Rest) == 0 {
		return ""
	}
	var files, parts []string
	counts := map[string]int{}
	for _, f := range s.Rest {
		if counts[f.File]++; counts[f.File] == 1 && f.File != "" {
			files = append(files, f.File)
		}
	}
	for _, file := range files {
		parts = append(parts, fmt.Sprintf("%d in %s", counts[file], path(file)))
	}
	line := "Not shown: " + report.Count(len(s.Rest), "more failure")
	if len(parts) > 0 && len(parts) <= 4 && counts[""] == 0 {
		line += ", " + report.List(parts)
	}
	return line + ". To see them all, add --format html=report.html or --json"
}

func asItIs(path string) string { return path }

// isShallow reports whether an entry only says that audit reads less of some languages.
func isShallow(n report.NotChecked) bool {
	return n.Stage == "audit" && n.Code == report.TextRulesOnly.Code
}

// Unchecked returns what was not checked, less what has no bearing on a change: the stages that are not configured or
// have nothing to do, and what lies outside it.
func Unchecked(r *report.Report) []report.NotChecked {
	idle := []report.Code{report.NotConfigured.Code, report.NoCode.Code, report.Unreached.Code}
	return slices.DeleteFunc(slices.Clone(r.NotChecked), func(n report.NotChecked) bool {
		return len(r.Stages) > 0 && (slices.Contains(idle, n.Code) || isShallow(n))
	})
}
