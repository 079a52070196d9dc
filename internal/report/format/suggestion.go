package format

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// CheckTheValues goes with every list of suggestions, once.
const CheckTheValues = "These tests record what the code does today, which may be a bug. Check each expected value."

// expectation says what a suggestion pins, and what it would see with the mutant.
func expectation(s report.Suggestion) string {
	clause := "with the mutant"
	if len(s.Mutants) > 0 && strings.HasPrefix(s.Mutants[0], "unpinned-hunk-") {
		clause = "with this hunk taken back"
	}
	return mutant.Witness{Call: s.Call, Got: s.Got, Mutated: s.Mutated}.Sentence(clause)
}

// hunkLines returns the lines of a patch to one file, from the heading of its first hunk.
func hunkLines(patch string) []string {
	lines := splitLines(patch)
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@") })
	return lines[max(first, 0):]
}

// suggestionsAsNotes is for the formats that know only findings. They show each by itself, so each has the warning.
func suggestionsAsNotes(r *report.Report) (notes []report.Finding) {
	for _, s := range r.Suggestions {
		lines := []string{expectation(s) + ". That is what the code does today, so check it.", "Add to " + s.TestFile + ":"}
		for _, line := range hunkLines(s.Patch) {
			if strings.HasPrefix(line, "+") {
				lines = append(lines, line)
			}
		}
		f := report.Finding{
			Kind: "suggestion", Level: report.LevelNote, File: s.File, Line: s.Line, Message: strings.Join(lines, "\n"),
		}
		if len(s.Mutants) > 0 {
			f.ID = s.Mutants[0]
		}
		notes = append(notes, f)
	}
	return notes
}

// wroteLine names the files that suggest has added to, if any. Path rewrites a path from the root.
func wroteLine(r *report.Report, path func(string) string) string {
	if len(r.Wrote) == 0 {
		return ""
	}
	var files []string
	for _, file := range r.Wrote {
		files = append(files, path(file))
	}
	return "Wrote " + strings.Join(files, ", ")
}
