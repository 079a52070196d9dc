package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	maxSameCause = 8  // things not checked for one reason
	maxKillers   = 10 // tests in a summary of the matrix

	interrupted = "Incomplete: the run was interrupted."
)

var statuses = []mutant.Status{
	mutant.Killed, mutant.Timeout, mutant.Survived, mutant.Uncovered, mutant.Skipped, mutant.Error,
}

// verdictOf is the worse of what a report says and what it holds.
func verdictOf(r *report.Report) report.Verdict {
	held := *r
	held.Conclude()
	switch {
	case r.Verdict == report.Fail || held.Verdict == report.Fail:
		return report.Fail
	case r.Verdict == report.Pass && held.Verdict == report.Pass:
		return report.Pass
	}
	return report.Unverified
}

// problemsOf returns all that kept a report from telling. A report that does
// not pass has at least one problem or failure, so it cannot look clean.
func problemsOf(r *report.Report) []string {
	problems := slices.Clone(r.Problems)
	if r.Incomplete {
		problems = append(problems, interrupted)
	}
	if v := verdictOf(r); v != report.Pass && len(problems) == 0 && !slices.ContainsFunc(r.Findings, fails) {
		problems = append(problems, fmt.Sprintf("The verdict is %s, and the report does not say why.", v))
	}
	return problems
}

func title(r *report.Report) string { return strings.TrimSpace("plumbline " + r.Command) }

// summaryOf sums up a run in one line. It is empty if nothing was judged, unless the run is a shard.
func summaryOf(r *report.Report) string {
	if len(r.Stages) > 0 {
		return stagesSummary(r)
	}
	var parts []string
	if r.Conclusion != "" {
		parts = append(parts, oneLine(r.Conclusion))
	}
	if wrote := wroteLine(r, asItIs); wrote != "" {
		return strings.Join(append(parts, wrote), ". ")
	}
	if m := r.Mutation; m != nil && r.Command != "suggest" { // its sums are from before the new tests
		var counts []string
		total, proven := 0, map[mutant.Status]int{}
		for _, one := range r.Mutants {
			if isEquivalent(one) {
				proven[one.Status]++
			}
		}
		for _, status := range statuses {
			counts = appendCount(counts, m.Counts[status]-proven[status], string(status))
			total += max(0, m.Counts[status])
		}
		counts = appendCount(counts, proven[mutant.Survived]+proven[mutant.Uncovered], string(mutant.Equivalent))
		if m.Counts[mutant.Skipped] < total || m.Accepted > 0 {
			parts = append(parts,
				fmt.Sprintf("%s in %.1f s: %s", report.Count(total, "mutant"), m.Seconds, strings.Join(counts, ", ")))
			if m.Score != nil {
				parts = append(parts, fmt.Sprintf("score %g%%", *m.Score))
			}
			parts = appendCount(parts, m.Rebuilt, "rebuilt")
			parts = appendCount(parts, m.Cached, "cached")
			parts = appendCount(parts, m.Accepted, "accepted, and left out of the score")
		}
	}
	if r.Shard != nil {
		parts = append(parts, fmt.Sprintf("shard %d/%d", r.Shard.Index, r.Shard.Count))
	}
	return strings.Join(parts, "; ")
}

func appendCount(parts []string, n int, what string) []string {
	if n <= 0 {
		return parts
	}
	return append(parts, fmt.Sprintf("%d %s", n, what))
}

// Headline is the verdict and the summary in one line.
func Headline(r *report.Report) string {
	line := fmt.Sprintf("%s: %s", title(r), verdictOf(r))
	if summary := summaryOf(r); summary != "" {
		line += "; " + summary
	}
	if ran := stagesThatRan(r); ran != "" {
		line += "; ran " + ran
	}
	return line
}

// killers returns the tests that kill something, those with most kills first.
func killers(r *report.Report) []report.Test {
	tests := slices.DeleteFunc(slices.Clone(r.Tests), func(t report.Test) bool { return t.Kills <= 0 })
	slices.SortStableFunc(tests, func(a, b report.Test) int {
		return cmp.Or(cmp.Compare(b.Kills, a.Kills), cmp.Compare(b.SoleKills, a.SoleKills))
	})
	return tests
}

// killersTable lays out the tests with most kills in columns.
func killersTable(r *report.Report) []string {
	tests := killers(r)
	if len(tests) == 0 {
		return nil
	}
	rows := []string{"Kills  Sole  Test"}
	for _, t := range tests[:min(len(tests), maxKillers)] {
		rows = append(rows, fmt.Sprintf("%5d %5d  %s", t.Kills, t.SoleKills, t.Name))
	}
	if rest := len(r.Tests) - (len(rows) - 1); rest > 0 {
		rows = append(rows, fmt.Sprintf("%13sand %s, which --json lists", "", report.Count(rest, "more test")))
	}
	return rows
}

// NotCheckedLines puts what has one reason on one line.
func NotCheckedLines(list []report.NotChecked) []string {
	var reasons, lines []string
	whats := map[string][]string{}
	for _, n := range list {
		if n.Stage != "" {
			n.Text = n.Stage + ": " + n.Text
		}
		if whats[n.Text] == nil {
			reasons = append(reasons, n.Text)
		}
		whats[n.Text] = append(whats[n.Text], n.What)
	}
	for _, reason := range reasons {
		same := whats[reason]
		if len(same) > maxSameCause {
			same = append(same[:maxSameCause-1], fmt.Sprintf("and %d more, which --json lists", len(same)-maxSameCause+1))
		}
		lines = append(lines, fmt.Sprintf("Not checked: %s (%s)", strings.Join(same, ", "), reason))
	}
	return lines
}
