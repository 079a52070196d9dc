package format

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const maxDiffLines = 6 // on each side

func fails(f report.Finding) bool { return f.Level == report.LevelFail }

// byLevel parts the findings, and keeps their order.
func byLevel(r *report.Report) (failures, notes []report.Finding) {
	for _, f := range r.Findings {
		if fails(f) {
			failures = append(failures, f)
		} else {
			notes = append(notes, f)
		}
	}
	return failures, notes
}

func kindOf(f report.Finding) string { return cmp.Or(f.Kind, "finding") }

// place is "file:line", or as much of it as is known.
func place(file string, line int) string {
	if file == "" || line < 1 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// heading is "fare.go:4: survived".
func heading(f report.Finding) string {
	h := kindOf(f)
	if f.File != "" {
		h = place(f.File, f.Line) + ": " + h
	}
	if !fails(f) {
		h += " (note)"
	}
	return h
}

func promise(claim string) string { return `The comment promises: "` + claim + `"` }

// others counts the mutants that a finding stands for and does not show.
func others(f report.Finding) string {
	if len(f.Mutants) < 2 {
		return ""
	}
	return "and " + report.Count(len(f.Mutants)-1, "more mutant") + " here"
}

// messageOf is a finding's message, with its witness if the message lacks that.
func messageOf(f report.Finding) string {
	if w := f.Witness; w != nil && !strings.Contains(f.Message, w.Call) {
		return strings.TrimPrefix(f.Message+"\n"+w.Sentence("with the edit")+".", "\n")
	}
	return f.Message
}

// idLine gives the id of a finding about a change, unless its command does.
func idLine(r *report.Report, f report.Finding) string {
	if !isChange(r) || strings.Contains(f.Repro, f.ID) {
		return ""
	}
	return "id: " + f.ID
}

// changedPart leaves out the lines with which both sides of a diff start and end.
func changedPart(d report.Diff) *report.Diff {
	for len(d.Before) > 1 && len(d.After) > 1 {
		if b, a := len(d.Before)-1, len(d.After)-1; d.Before[b] == d.After[a] {
			d.Before, d.After = d.Before[:b], d.After[:a]
		} else if d.Before[0] == d.After[0] {
			d.Before, d.After = d.Before[1:], d.After[1:]
		} else {
			break
		}
	}
	return &d
}

// diffLines returns at most limit lines of each side, signed, without the first line's indent.
func diffLines(d *report.Diff, limit int) []string {
	if d == nil || len(d.Before)+len(d.After) == 0 {
		return nil
	}
	if max(len(d.Before), len(d.After)) > limit {
		d = changedPart(*d)
	}
	first := d.After
	if len(d.Before) > 0 {
		first = d.Before
	}
	indent := first[0][:len(first[0])-len(strings.TrimLeft(first[0], " \t"))]
	var out []string
	side := func(sign string, lines []string) {
		for i, line := range lines {
			if i == limit-1 && len(lines) > limit {
				out = append(out, fmt.Sprintf("%s  ... %d more lines", sign, len(lines)-i))
				return
			}
			out = append(out, sign+"  "+strings.TrimPrefix(line, indent))
		}
	}
	side("-", d.Before)
	side("+", d.After)
	return out
}

// details is a finding without its heading, as plain text.
func details(f report.Finding) string {
	lines := append(splitLines(messageOf(f)), diffLines(f.Diff, maxDiffLines)...)
	if f.Claim != "" {
		lines = append(lines, promise(f.Claim))
	}
	for _, line := range []string{others(f), f.Repro} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// unique keeps names apart, for readers that take two things of one name to be one.
type unique map[string]int

func (seen unique) name(name string) string {
	if seen[name]++; seen[name] > 1 {
		return seen.name(fmt.Sprintf("%s (%d)", name, seen[name]))
	}
	return name
}
