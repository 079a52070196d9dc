package format

import (
	"fmt"
	"strings"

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

func (t text) results() {
	rows := resultRows(t.report, t.path)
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
