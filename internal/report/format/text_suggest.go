package format

import (
	"strings"

	"github.com/fatih/color"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const checkTheValues = "These tests record what the code does today, which may be a bug. Check each expected value."

// suggestions writes the body of a report of suggest. Git takes the patch from it, and passes over the rest.
func (t text) suggestions() {
	r := t.report
	if len(r.Wrote) == 0 {
		t.patch(r.Patch)
	}
	for _, s := range r.Suggestions {
		w := mutant.Witness{Call: s.Call, Got: s.Got, Mutated: s.Mutated}
		t.line(0, "%s:%d: %s", t.path(s.File), s.Line, oneLine(w.Sentence("with the mutant")))
	}
	if len(r.Suggestions) > 0 {
		t.line(color.FgYellow, checkTheValues)
		t.line(0, "")
	}
	t.notes(r.Findings)
	t.problems()
	if r.Conclusion != "" {
		t.line(color.Bold, "%s.", oneLine(r.Conclusion))
	}
	if len(r.Wrote) > 0 {
		var files []string
		for _, file := range r.Wrote {
			files = append(files, t.path(file))
		}
		t.line(0, "Wrote %s.", strings.Join(files, ", "))
	} else if len(r.Suggestions) > 0 && r.Verdict == report.Pass {
		t.line(0, "Nothing was written. To add the tests, give --write, or pipe this to git apply.")
	}
}

// patch writes one byte for byte, unless a terminal shows it.
func (t text) patch(patch string) {
	for line := range strings.Lines(patch) {
		if !t.Terminal {
			t.WriteString(line)
		} else if line = strings.TrimRight(line, "\r\n"); strings.HasPrefix(line, "+") {
			t.line(color.FgGreen, "%s", line)
		} else {
			t.line(0, "%s", line)
		}
	}
	if patch != "" {
		t.line(0, "")
	}
}
