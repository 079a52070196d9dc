package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// An outcome is what check said of a scenario.
type outcome struct {
	scenario
	verdict  report.Verdict
	findings []report.Finding
	took     time.Duration
}

// tables sums up outcomes, with a table for each set and side, and in it a row for each project.
func tables(outcomes []outcome) string {
	var text strings.Builder
	for _, set := range []string{tuning, heldOut} {
		for _, side := range []string{shipped, untested} {
			var names []string
			var all []outcome
			byProject := map[string][]outcome{}
			for _, o := range outcomes {
				if name := o.project.Name; o.project.set == set && o.side == side {
					names, all, byProject[name] = append(names, name), append(all, o), append(byProject[name], o)
				}
			}
			if len(all) == 0 {
				continue
			}
			fmt.Fprintf(&text, "%s, %s:\n\n| Project | Changes | Pass | Fail | No verdict | Failing findings | "+
				"With a witness | Seconds | By kind |\n|---|---|---|---|---|---|---|---|---|\n", set, side)
			for _, name := range slices.Compact(names) {
				text.WriteString(row(name, byProject[name]))
			}
			text.WriteString(row("All", all) + "\n")
		}
	}
	return text.String()
}

func row(name string, outcomes []outcome) string {
	verdicts, kinds := map[report.Verdict]int{}, map[string]int{}
	var failing, witnessed int
	var took time.Duration
	for _, o := range outcomes {
		verdicts[o.verdict]++
		took += o.took
		for _, f := range o.findings {
			if f.Level != report.LevelFail {
				continue
			}
			failing++
			kinds[f.Kind]++
			if f.Witness != nil {
				witnessed++
			}
		}
	}
	var byKind []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		byKind = append(byKind, fmt.Sprintf("%d %s", kinds[kind], kind))
	}
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d | %.0f | %s |\n", name, len(outcomes), verdicts[report.Pass],
		verdicts[report.Fail], verdicts[report.Unverified], failing, witnessed, took.Seconds(), strings.Join(byKind, ", "))
}
