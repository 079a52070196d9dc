package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A result must leave room in an agent's context for its own work.
const (
	maxItems = 10 // of each list
	maxText  = 8000
)

// A result is the worst of a report. Some clients show only this, and others only the text.
type result struct {
	Verdict    report.Verdict `json:"verdict" jsonschema:"pass, fail or unverified; unverified is not a pass"`
	Summary    string         `json:"summary"`
	Problems   []string       `json:"problems" jsonschema:"what kept it from telling"`
	Findings   []finding      `json:"findings" jsonschema:"worst first"`
	NotChecked []string       `json:"not_checked"`
	LeftOut    int            `json:"left_out" jsonschema:"how many more findings there are"`
	Log        string         `json:"log,omitempty" jsonschema:"the file that has each command of the run, and its output"`
	Suggest    string         `json:"suggest,omitempty" jsonschema:"the command that may write missing tests; a tool too"`
	suggested
}

type finding struct {
	ID      string       `json:"id"`
	Kind    string       `json:"kind"`
	Level   report.Level `json:"level"`
	File    string       `json:"file" jsonschema:"from the repository's root"`
	Line    int          `json:"line"`
	Message string       `json:"message"`
	Before  string       `json:"before,omitempty"`
	After   string       `json:"after,omitempty"`
	Repro   string       `json:"repro"`

	Witness *mutant.Witness `json:"witness,omitempty" jsonschema:"a call, and its results without the edit and with it"`
}

func resultOf(r *report.Report) result {
	out := result{Verdict: r.Verdict, Summary: format.Headline(r), Problems: gists(r.Problems), Findings: []finding{},
		NotChecked: gists(format.NotCheckedLines(format.Unchecked(r))),
		Suggest:    format.SuggestCommand(r), suggested: suggestedIn(r)}
	if out.Log = r.Log; r.Command == "show" {
		out.Summary = textOf(r)
	}
	shown := format.Select(r, maxItems)
	for _, f := range slices.Concat(shown.Silenced[:min(len(shown.Silenced), maxItems)], shown.Failures, shown.Notes) {
		short := finding{
			ID: f.ID, Kind: f.Kind, Level: f.Level, File: f.File, Line: f.Line, Message: report.Gist(f.Message), Repro: f.Repro,
			Witness: f.Witness,
		}
		if f.Diff != nil {
			short.Before, short.After = report.Gist(strings.Join(f.Diff.Before, " ")),
				report.Gist(strings.Join(f.Diff.After, " "))
		}
		out.Findings = append(out.Findings, short)
	}
	out.LeftOut = len(r.Findings) - len(out.Findings)
	return out
}

func gists(lines []string) []string {
	short := []string{}
	for i, line := range lines {
		if i == maxItems {
			return append(short, fmt.Sprintf("and %d more", len(lines)-i))
		}
		short = append(short, report.Gist(strings.TrimPrefix(line, "Not checked: ")))
	}
	return short
}

// textOf is the verdict, and the text of a report with as many of its findings as fit. Paths are from the root.
func textOf(r *report.Report) string {
	write, _ := format.Named("text") // there is one
	for n := min(len(r.Findings), maxItems); ; n-- {
		var text strings.Builder
		fmt.Fprintf(&text, "Verdict: %s\n", r.Verdict)
		s := format.Select(r, n)
		if shown, all := len(s.Failures)+len(s.Notes), len(r.Findings)-len(s.Silenced); shown < all {
			fmt.Fprintf(&text, "These are the worst %d of %d findings.\n", shown, all)
		}
		_ = write(&text, r, format.Options{Dir: r.Root, Most: n}) // a builder takes all
		if text.Len() <= maxText {
			return text.String()
		} else if n <= 1 {
			whole := text.String()
			return strings.ToValidUTF8(whole[:maxText/2]+"\n[...]\n"+whole[len(whole)-maxText/2:], "")
		}
	}
}
