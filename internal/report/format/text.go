package format

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	maxNotes       = 10 // of one kind
	maxChangeNotes = 5
	noLimit        = math.MaxInt

	logPrefix = "The run's log is in "
)

type text struct {
	*bufio.Writer
	Options
	report *report.Report
}

func writeText(w io.Writer, r *report.Report, o Options) error {
	t := text{bufio.NewWriter(w), o, r}
	if r.Command == "show" && len(r.Mutants) == 1 {
		t.show(r.Mutants[0])
		t.problems()
	} else if r.Command == "show" && len(r.Findings) == 1 {
		t.showFinding(r.Findings[0])
		t.problems()
	} else if r.Command == "suggest" {
		t.suggestions()
	} else {
		s := Select(r, o.Most)
		t.silenced(s.Silenced)
		t.listed()
		t.table(filesTable(r, t.path))
		for _, f := range s.Failures {
			t.failure(f)
		}
		if line := s.restLine(t.path); line != "" {
			t.line(color.Bold, "%s", line)
			t.line(0, "")
		}
		t.suggestAdvice()
		t.notes(s.Notes)
		t.problems()
		t.table(killersTable(r))
		t.results()
		if summary := summaryOf(r); len(r.Stages) > 0 {
			t.line(color.Bold, "%s: %s", strings.ToUpper(string(verdictOf(r))), summary)
		} else if summary != "" {
			t.line(color.Bold, "%s", summary)
		}
	}
	if r.Incomplete {
		t.line(color.FgYellow, interrupted)
	} else if r.Verdict == report.Unverified && len(r.Stages) == 0 {
		t.line(color.FgYellow, "Unverified.")
	}
	if r.Log != "" && (r.Command == "show" || r.Verdict == report.Unverified) {
		t.line(0, "%s", LogLine(r.Log, t.Dir))
	}
	t.notChecked()
	return t.Flush()
}

// LogLine names a run's log, for a reader in some folder.
func LogLine(log, dir string) string {
	if rel, err := filepath.Rel(dir, log); err == nil && filepath.IsLocal(rel) {
		log = rel
	}
	return logPrefix + log
}

// line writes one line, in which nothing from a source file or a test can steer the terminal.
func (t text) line(attribute color.Attribute, format string, args ...any) {
	line := inert(fmt.Sprintf(format, args...))
	if t.report.Command == "suggest" && patchHeading.MatchString(line) { // as in a failed test's output
		line = " " + line
	}
	t.paint(attribute, line)
}

// paint writes a line that is inert already.
func (t text) paint(attribute color.Attribute, line string) {
	if attribute != 0 && t.Color {
		paint := color.New(attribute)
		paint.EnableColor()
		line = paint.Sprint(line)
	}
	fmt.Fprintln(t, line)
}

// indented writes the lines of s, if it has any.
func (t text) indented(attribute color.Attribute, s string) {
	for _, line := range splitLines(s) {
		t.line(attribute, "  %s", line)
	}
}

func (t text) path(file string) string {
	if t.report.Root == "" || file == "" {
		return file
	}
	rel, err := filepath.Rel(t.Dir, filepath.Join(t.report.Root, filepath.FromSlash(file)))
	if err != nil {
		return file
	}
	return rel
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func brief(source string) string {
	if source = oneLine(source); source == "" {
		return "(nothing)"
	}
	return clip(source, 60)
}

func (t text) listed() {
	for _, m := range t.report.Mutants {
		if m.Why == mutant.Listed {
			t.line(0, "%s  %s:%d: %s: %s => %s", m.ID, t.path(m.File), m.Line, m.Operator, brief(m.Original),
				brief(m.Replacement))
		}
	}
}

func (t text) silenced(notes []report.Finding) {
	for _, f := range notes[:min(len(notes), maxNotes)] {
		f.File = t.path(f.File)
		t.line(color.FgYellow, "%s", heading(f))
		t.diff("  ", f.Diff, maxDiffLines)
		t.indented(0, messageOf(f))
		t.line(0, "")
	}
	if more := len(notes) - maxNotes; more > 0 {
		t.line(color.FgYellow, "and %s, which --json lists", report.Count(more, "more silenced note"))
		t.line(0, "")
	}
}

func (t text) failure(f report.Finding) {
	f.File = t.path(f.File)
	t.line(color.Bold, "%s", heading(f))
	t.diff("  ", f.Diff, maxDiffLines)
	t.claim(f.Claim)
	t.indented(0, messageOf(f))
	t.indented(color.Faint, others(f))
	t.indented(color.Faint, f.Repro)
	t.indented(color.Faint, idLine(t.report, f))
	t.line(0, "")
}

func (t text) diff(indent string, d *report.Diff, limit int) {
	for _, line := range diffLines(d, limit) {
		if line[0] == '-' {
			t.line(color.FgRed, "%s", indent+line)
		} else {
			t.line(color.FgGreen, "%s", indent+line)
		}
	}
}

func (t text) claim(claim string) {
	if claim != "" {
		t.line(0, "  %s", promise(oneLine(claim)))
	}
}

func (t text) notes(notes []report.Finding) {
	var crowded []string
	counts, most := map[string]int{}, maxNotes
	if isChange(t.report) {
		most = maxChangeNotes
	}
	for _, f := range notes {
		kind := kindOf(f)
		if counts[kind]++; counts[kind] <= most {
			f.File = t.path(f.File)
			line := strings.TrimSuffix(heading(f)+": "+strings.Join(splitLines(messageOf(f)), " "), ": ")
			if more := others(f); more != "" && f.ID == f.Mutants[0] {
				line += " (" + more + ")"
			}
			t.line(0, "%s", line)
		} else if counts[kind] == most+1 {
			crowded = append(crowded, kind)
		}
	}
	for _, kind := range crowded {
		t.line(color.Faint, "and %s, which --json lists", report.Count(counts[kind]-most, "more "+kind+" note"))
	}
	if len(notes) > 0 {
		t.line(0, "")
	}
}

func (t text) problems() {
	for _, problem := range t.report.Problems {
		for _, line := range splitLines(problem) {
			t.line(0, "%s", line)
		}
		t.line(0, "")
	}
}

// table writes some rows, of which the first is a heading.
func (t text) table(rows []string) {
	if len(rows) == 0 {
		return
	}
	t.line(color.Bold, "%s", rows[0])
	for _, row := range rows[1:] {
		t.line(0, "%s", row)
	}
	t.line(0, "")
}

func (t text) notChecked() {
	list := Unchecked(t.report)
	for i, n := range list {
		if rest, ok := strings.CutPrefix(n.What, n.File); ok {
			list[i].What = t.path(n.File) + rest
		}
	}
	for _, line := range NotCheckedLines(list) {
		t.line(0, "%s", line)
	}
}
