// Package silenced lists what a change itself adds to quiet Plumbline, with its reason and what it hides.
//
// marks.go reads the files that have acceptances and comments, and settings.go compares the two configs.
package silenced

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// Kind is that of the findings.
const Kind = "silenced"

// A Mark is one thing that quiets Plumbline.
type Mark struct {
	mutate.Cover
	what   string // completes "The change"
	reason string
	remedy string // set if it fails
	// hides reports whether it covers a finding of another stage. It may be nil.
	hides func(report.Finding) bool
	// detail tells it from others that say the same.
	detail string
}

// Find returns the marks that a change adds. It only reads.
func Find(b *branch.Branch) []*Mark {
	return slices.Concat(settings(b), acceptances(b), comments(b), headers(b), calls(b))
}

// Uncover runs the mutants that some marks hide, and returns the report of that.
func Uncover(ctx context.Context, e *engine.Engine, o mutate.VerdictOptions, marks []*Mark) (*report.Report, error) {
	var covers []*mutate.Cover
	for _, m := range marks {
		covers = append(covers, &m.Cover)
	}
	return mutate.Uncover(ctx, e, o, covers)
}

// Report adds a finding for each mark. Uncovered is the report of [Uncover], if there is one. Found has the findings
// of the other stages, before any is waived.
func Report(to *report.Report, marks []*Mark, uncovered *report.Report, found []report.Finding, again report.Command) {
	for _, m := range marks {
		f := report.Finding{Kind: Kind, Level: report.LevelNote, File: m.File, Line: m.Line, Command: again}
		lines := []string{"The change " + m.what + ". It gives no reason."}
		if m.reason != "" {
			lines[0] = fmt.Sprintf(`The change %s. Its reason: "%s"`, m.what, report.Gist(m.reason))
		}
		if hidden := m.hidden(&f, uncovered, found); hidden != "" {
			lines = append(lines, hidden)
		}
		if m.remedy != "" {
			f.Level, lines = report.LevelFail, append(lines, m.remedy)
		}
		f.Message = strings.Join(lines, "\n")
		if w := f.Witness; w != nil {
			f.Quote(w.Call, w.Got, w.Mutated)
		}
		to.Add(f, m.what+m.reason+m.detail)
	}
	to.Conclusion = report.Count(len(marks), "thing") + " that the change adds to quiet Plumbline"
}

// hidden says what a mark hides, as far as that is known, and gives a finding the best witness to it.
func (m *Mark) hidden(f *report.Finding, uncovered *report.Report, found []report.Finding) string {
	open := slices.DeleteFunc(slices.Clone(m.Judged), func(m report.Mutant) bool { return !mutate.IsOpen(m) })
	if len(open) > 0 {
		best := open[0]
		f.Diff, f.Witness = uncovered.DiffOf(best.Mutant), best.Witness
		count := report.Count(len(open), "mutant")
		if len(m.Judged) < m.Count {
			count = "at least " + count
		}
		text := fmt.Sprintf("It hides %s that no test notices, as at %s:%d", count, best.File, best.Line)
		if best.Witness == nil {
			return text + ". No input that shows it was found."
		}
		return text + ": " + best.Witness.Sentence("with the edit") + "."
	}
	if at := slices.IndexFunc(found, func(f report.Finding) bool { return m.hides != nil && m.hides(f) }); at >= 0 {
		other := found[at]
		f.Diff, f.Witness = other.Diff, other.Witness
		first, _, _ := strings.Cut(other.Message, "\n")
		return fmt.Sprintf("It hides %s in %s: %s", other.Kind, cmp.Or(other.File, "the change"), first)
	} else if len(m.Judged) < m.Count {
		return fmt.Sprintf("It covers %s, which did not all run.", report.Count(m.Count, "mutant"))
	} else if m.Count > 0 {
		return "Its mutants are caught or equivalent, so it hides none."
	}
	return ""
}
