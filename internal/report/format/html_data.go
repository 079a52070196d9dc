package format

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	maxPageDiffLines = 30 // on each side
	maxPageDiffWidth = 1000
)

// A page is what the HTML report's script reads. Tests are named by their place in Tests.
type page struct {
	Tree       string              `json:"tree"`
	Problems   []string            `json:"problems,omitempty"`
	Findings   []pageFinding       `json:"findings,omitempty"`
	NotChecked []report.NotChecked `json:"notChecked,omitempty"`
	Mutants    []pageMutant        `json:"mutants,omitempty"`
	Sources    map[string]string   `json:"sources,omitempty"`
	Tests      []report.Test       `json:"tests,omitempty"`
	// Suggestions is nil unless the report is of suggest.
	Suggestions []pageSuggestion `json:"suggestions,omitzero"`
	Advice      string           `json:"advice,omitempty"`
	Command     string           `json:"command,omitempty"` // that the advice leads up to
	// Rows is how many of Tests the report lists itself. It is nil if there is no such list.
	Rows *int `json:"rows,omitempty"`
}

type pageFinding struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Fails   bool     `json:"fails"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Message string   `json:"message"`
	Claim   string   `json:"claim,omitempty"`
	Repro   string   `json:"repro,omitempty"`
	Diff    []string `json:"diff,omitempty"`
	Tests   []int    `json:"tests,omitempty"`
	Mutants []string `json:"mutants,omitempty"`
}

type pageMutant struct {
	ID       string        `json:"id"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Function string        `json:"function"`
	Operator string        `json:"operator"`
	Status   mutant.Status `json:"status"`
	Why      string        `json:"why"`
	Evidence string        `json:"evidence,omitempty"`
	Detail   string        `json:"detail,omitempty"`
	Claim    string        `json:"claim,omitempty"`
	Accepted string        `json:"accepted,omitempty"`
	Diff     []string      `json:"diff,omitempty"`
	KilledBy []int         `json:"killedBy,omitempty"`
	Tests    []int         `json:"tests,omitempty"`
	Sole     bool          `json:"sole,omitempty"`
	Cached   bool          `json:"cached,omitempty"`
}

type pageSuggestion struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Mutants  []string `json:"mutants,omitempty"`
	TestFile string   `json:"testFile"`
	Hunks    []string `json:"hunks,omitempty"`
}

func newPage(r *report.Report) page {
	p := page{Tree: r.Tree, Problems: problemsOf(r), NotChecked: r.NotChecked, Sources: r.Sources}
	tests := newTestIndex(r)
	if r.Tests != nil {
		p.Rows = new(len(tests.list))
	}
	failures, notes := byLevel(r)
	silenced, notes := bySilence(notes)
	for _, f := range slices.Concat(silenced, failures, notes) {
		p.Findings = append(p.Findings, pageFinding{
			ID: f.ID, Kind: kindOf(f), Fails: fails(f), File: f.File, Line: f.Line, Message: messageOf(f), Claim: f.Claim,
			Repro: f.Repro, Diff: pageDiff(f.Diff), Tests: tests.numbers(f.Tests), Mutants: f.Mutants,
		})
	}
	for _, m := range r.Mutants {
		why := explain(m)
		if m.Status == mutant.Killed && m.Why == "" {
			why = "" // the list of killers says it
		}
		p.Mutants = append(p.Mutants, pageMutant{
			ID: m.ID, File: m.File, Line: m.Line, Function: m.Function, Operator: m.Operator, Status: statusOf(m),
			Why: why, Detail: m.Detail, Claim: m.Claim, Accepted: m.Accepted, Diff: pageDiff(diffOf(r, m)),
			KilledBy: tests.numbers(m.KilledBy), Tests: tests.numbers(m.Tests), Sole: m.Sole && len(m.KilledBy) == 1,
			Cached: m.Cached, Evidence: evidenceOf(m),
		})
	}
	p.Tests = tests.list
	p.addSuggestions(r)
	return p
}

func (p *page) addSuggestions(r *report.Report) {
	if r.Command == "suggest" {
		p.Suggestions = []pageSuggestion{}
	}
	for _, s := range r.Suggestions {
		p.Suggestions = append(p.Suggestions, pageSuggestion{
			File: s.File, Line: s.Line, Message: expectation(s), Mutants: s.Mutants, TestFile: s.TestFile,
			Hunks: hunkLines(s.Patch),
		})
	}
	switch command := SuggestCommand(r); {
	case command != "":
		p.Advice, p.Command = SuggestAdvice, command
	case len(r.Suggestions) > 0 && len(r.Wrote) == 0:
		p.Advice, p.Command = CheckTheValues+" To add them:", suggestFor(r)+" --write"
	case len(r.Suggestions) > 0:
		p.Advice = CheckTheValues
	}
}

func pageDiff(d *report.Diff) []string {
	lines := diffLines(d, maxPageDiffLines)
	for i, line := range lines {
		lines[i] = clip(line, maxPageDiffWidth)
	}
	return lines
}
