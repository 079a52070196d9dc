package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// stageRows lists the stages that started. The others had nothing to do, or are among what was not checked.
func stageRows(r *report.Report) (rows []string) {
	width := len("blindspots")
	for _, s := range r.Stages {
		if s.Status != report.StageNotChecked {
			width = max(width, len(s.Name))
		}
	}
	for _, s := range r.Stages {
		if s.Status == report.StageNotChecked {
			continue
		}
		summary := cmp.Or(oneLine(s.Summary), "ran")
		if s.Status != report.StageRan {
			summary = strings.TrimPrefix(oneLine(s.Summary)+"; unfinished", "; ")
		}
		shallow := func(n report.NotChecked) bool { return isShallow(n) && n.Stage == s.Name }
		if at := slices.IndexFunc(r.NotChecked, shallow); at >= 0 {
			summary += "; some code is " + oneLine(r.NotChecked[at].Text)
		}
		rows = append(rows, fmt.Sprintf("%-*s  %s", width, s.Name, summary))
	}
	return rows
}

// reviewRows lists each review.
func reviewRows(r *report.Report) (rows []string) {
	width := 0
	for _, v := range r.Reviews {
		width = min(max(width, utf8.RuneCountInString(v.Reviewer)), 30)
	}
	for _, v := range r.Reviews {
		counted := "counted"
		if !v.Counted {
			counted = "not counted"
		}
		rows = append(rows, fmt.Sprintf("%-4s  %-*s  %s", v.Verdict, width, v.Reviewer,
			strings.TrimSuffix(counted+": "+oneLine(v.Reason), ": ")))
	}
	return rows
}

// stagesThatRan names them with their sums, for the formats that have no table of them.
func stagesThatRan(r *report.Report) string {
	var parts []string
	for _, s := range r.Stages {
		if s.Status != report.StageNotChecked {
			parts = append(parts, strings.TrimSuffix(s.Name+" ("+oneLine(s.Summary)+")", " ()"))
		}
	}
	return strings.Join(parts, ", ")
}

// stagesSummary sums up the findings of all stages. Of a pass that needed no mutants, it says why.
func stagesSummary(r *report.Report) string {
	failures, notes := byLevel(r)
	line := report.Count(len(failures), "failure") + ", " + report.Count(len(notes), "note")
	for _, s := range r.Stages {
		if s.Name == "mutate" && s.Code == report.NoCode.Code && verdictOf(r) == report.Pass {
			line += "; " + oneLine(s.Text)
		}
	}
	return line
}
