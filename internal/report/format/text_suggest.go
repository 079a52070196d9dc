package format

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// patchHeading matches the lines at which git starts to read a patch, or gives up on a part of one.
var patchHeading = regexp.MustCompile(`^(?:diff --git |--- |\+\+\+ |@@ -)`)

// suggestions writes the body of a report of suggest. Git takes the patch from it, and passes over the rest.
func (t text) suggestions() {
	r := t.report
	if len(r.Wrote) == 0 {
		t.patch(r.Patch)
	}
	for _, s := range r.Suggestions {
		t.line(0, "%s: %s", place(t.path(s.File), s.Line), expectation(s))
	}
	if len(r.Suggestions) > 0 {
		t.line(color.FgYellow, CheckTheValues)
		t.line(0, "")
	}
	s := Select(r, t.Most)
	for _, f := range s.Failures {
		t.failure(f)
	}
	t.notes(s.Notes)
	t.problems()
	if r.Conclusion != "" {
		t.line(color.Bold, "%s.", oneLine(r.Conclusion))
	}
	if wrote := wroteLine(r, t.path); wrote != "" {
		t.line(0, "%s.", wrote)
	} else if r.Patch != "" && r.Verdict == report.Pass {
		t.line(0, "Nothing was written. To add the tests, give --write, or pipe this to %s.", t.gitApply())
	}
}

// gitApply returns the command that takes the whole patch. Git silently skips the files outside its folder.
func (t text) gitApply() string {
	outside := func(s report.Suggestion) bool { return !filepath.IsLocal(t.path(s.TestFile)) }
	if slices.ContainsFunc(t.report.Suggestions, outside) {
		return report.Command{Args: []string{"git", "-C", t.path("."), "apply"}}.String()
	}
	return "git apply"
}

// patch writes one byte for byte, unless a terminal shows it.
func (t text) patch(patch string) {
	for line := range strings.Lines(patch) {
		if !t.Terminal {
			t.WriteString(line)
		} else if line = inert(strings.TrimRight(line, "\r\n")); strings.HasPrefix(line, "+") {
			t.paint(color.FgGreen, line)
		} else {
			t.paint(0, line)
		}
	}
	if patch != "" {
		t.line(0, "")
	}
}

// suggestAdvice names the command that may write the missing tests.
func (t text) suggestAdvice() {
	if command := SuggestCommand(t.report); command != "" {
		t.line(0, SuggestAdvice)
		t.line(color.Bold, "  %s", command)
		t.line(0, "")
	}
}
