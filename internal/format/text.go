package format

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/mutant"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	maxDiffLines = 6
	maxSameCause = 8 // things not checked for one reason
)

type text struct {
	*bufio.Writer
	Options
	report *report.Report
}

func writeText(w io.Writer, r *report.Report, o Options) error {
	t := text{bufio.NewWriter(w), o, r}
	for _, m := range r.Mutants {
		if m.Why == mutant.Listed {
			t.line(0, "%s  %s:%d: %s: %s => %s", m.ID, t.path(m.File), m.Line, m.Operator, brief(m.Original), brief(m.Replacement))
		}
	}
	for _, level := range []report.Level{report.LevelFail, report.LevelNote} {
		for _, f := range r.Findings {
			if f.Level == level {
				t.finding(f)
			}
		}
	}
	for _, problem := range r.Problems {
		for line := range strings.Lines(problem) {
			t.line(0, "%s", strings.TrimRight(line, "\r\n"))
		}
		t.line(0, "")
	}
	t.summary()
	t.notChecked()
	return t.Flush()
}

// line writes one line, in which nothing from a source file or a test can steer the terminal.
func (t text) line(attribute color.Attribute, format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	if attribute == 0 || !t.Color {
		fmt.Fprintln(t, line.String())
		return
	}
	paint := color.New(attribute)
	paint.EnableColor()
	fmt.Fprintln(t, paint.Sprint(line.String()))
}

func (t text) path(file string) string {
	rel, err := filepath.Rel(t.Dir, filepath.Join(t.report.Root, filepath.FromSlash(file)))
	if err != nil {
		return file
	}
	return rel
}

func brief(source string) string {
	const width = 60
	words := []rune(strings.Join(strings.Fields(source), " "))
	switch {
	case len(words) == 0:
		return "(nothing)"
	case len(words) > width:
		return string(words[:width-3]) + "..."
	}
	return string(words)
}

func (t text) finding(f report.Finding) {
	heading := f.Kind
	if f.File != "" {
		heading = fmt.Sprintf("%s:%d: %s", t.path(f.File), f.Line, f.Kind)
	}
	if f.Level == report.LevelNote {
		heading += " (note)"
	}
	t.line(color.Bold, "%s", heading)
	if f.Diff != nil && len(f.Diff.Before) > 0 {
		first := f.Diff.Before[0]
		indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
		t.diffLines(color.FgRed, "-", f.Diff.Before, indent)
		t.diffLines(color.FgGreen, "+", f.Diff.After, indent)
	}
	t.line(0, "  %s", f.Message)
	t.line(color.Faint, "  %s", f.Repro)
	t.line(0, "")
}

func (t text) diffLines(attribute color.Attribute, sign string, lines []string, indent string) {
	for i, line := range lines {
		if i == maxDiffLines-1 && len(lines) > maxDiffLines {
			t.line(attribute, "  %s  ... %d more lines", sign, len(lines)-i)
			return
		}
		t.line(attribute, "  %s  %s", sign, strings.TrimPrefix(line, indent))
	}
}

func (t text) summary() {
	r := t.report
	if m := r.Mutation; m != nil && m.Counts[mutant.Skipped] < len(r.Mutants) {
		var parts []string
		for _, status := range []mutant.Status{mutant.Killed, mutant.Timeout, mutant.Survived, mutant.Uncovered, mutant.Skipped, mutant.Error} {
			if n := m.Counts[status]; n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, status))
			}
		}
		line := fmt.Sprintf("%s in %.1f s: %s", report.Count(len(r.Mutants), "mutant"), m.Seconds, strings.Join(parts, ", "))
		if m.Score != nil {
			line += fmt.Sprintf("; score %g%%", *m.Score)
		}
		if m.Rebuilt > 0 {
			line += fmt.Sprintf("; %d rebuilt", m.Rebuilt)
		}
		t.line(color.Bold, "%s", line)
	}
	if r.Incomplete {
		t.line(color.FgYellow, "Incomplete: the run was interrupted.")
	} else if r.Verdict == report.Unverified {
		t.line(color.FgYellow, "Unverified.")
	}
}

// notChecked lists what has one reason on one line.
func (t text) notChecked() {
	var reasons []string
	whats := map[string][]string{}
	for _, n := range t.report.NotChecked {
		if !slices.Contains(reasons, n.Reason) {
			reasons = append(reasons, n.Reason)
		}
		if rest, ok := strings.CutPrefix(n.What, n.File); ok && n.File != "" {
			n.What = t.path(n.File) + rest
		}
		whats[n.Reason] = append(whats[n.Reason], n.What)
	}
	for _, reason := range reasons {
		list := whats[reason]
		if len(list) > maxSameCause {
			list = append(list[:maxSameCause-1:maxSameCause-1], fmt.Sprintf("and %d more, which --json lists", len(list)-maxSameCause+1))
		}
		t.line(0, "Not checked: %s (%s)", strings.Join(list, ", "), reason)
	}
}
