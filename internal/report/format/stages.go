package format

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// stageRows lists the stages that started. The others are among what was not checked.
func stageRows(r *report.Report) (rows []string) {
	for _, s := range r.Stages {
		switch s.Status {
		case report.StageNotChecked:
		case report.StageRan:
			rows = append(rows, fmt.Sprintf("%-10s  %s", s.Name, cmp.Or(oneLine(s.Summary), "ran")))
		default:
			rows = append(rows, fmt.Sprintf("%-10s  %s", s.Name, strings.TrimPrefix(oneLine(s.Summary)+"; unfinished", "; ")))
		}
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

// stagesSummary sums up the findings of all stages.
func stagesSummary(r *report.Report) string {
	failures, notes := byLevel(r)
	return fmt.Sprintf("%s, %s", report.Count(len(failures), "failure"), report.Count(len(notes), "note"))
}
