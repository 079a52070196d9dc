package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// resultRows lists each red test with its place and message, and each probe. Path rewrites a path from the root.
func resultRows(r *report.Report, path func(string) string) (rows []string) {
	for _, t := range r.Tests {
		if t.Message == "" && t.Status != "guard" || r.Command == "flake" {
			continue
		}
		row := fmt.Sprintf("%-12s %s", t.Status, t.Name)
		if len(t.Stubs) > 0 {
			row += " (against stubs of " + report.List(t.Stubs) + ")"
		}
		if rows = append(rows, row); t.Message != "" {
			rows = append(rows, "  "+strings.TrimPrefix(path(t.FailedAt)+": "+report.Gist(t.Message), ": "))
		}
	}
	for _, p := range r.Probes {
		row := fmt.Sprintf("%-8s %s", p.Status, p.Name)
		if len(p.Red) > 0 {
			row += " (red: " + report.List(p.Red) + ")"
		}
		rows = append(rows, row)
	}
	return rows
}

// checkRows lists each check. The reason of one that is owed is in its finding.
func checkRows(r *report.Report) (rows []string) {
	width := 0
	for _, c := range r.Checks {
		width = min(max(width, utf8.RuneCountInString(c.Name)), 30)
	}
	for _, c := range r.Checks {
		if c.Owed() {
			c.Reason = ""
		}
		rows = append(rows, strings.TrimSpace(fmt.Sprintf("%-9s  %-*s  %s", c.Status, width, c.Name, oneLine(c.Reason))))
	}
	return rows
}

func (t text) results() {
	rows := slices.Concat(resultRows(t.report, t.path), checkRows(t.report), reviewRows(t.report))
	if r := t.report; len(r.Stages) > 0 { // they sum up the tests, the probes and the checks
		rows = slices.Concat(stageRows(r), reviewRows(r))
	}
	for _, row := range rows {
		if strings.HasPrefix(row, " ") {
			t.line(color.Faint, "%s", row)
		} else {
			t.line(0, "%s", row)
		}
	}
	if len(rows) > 0 {
		t.line(0, "")
	}
}
