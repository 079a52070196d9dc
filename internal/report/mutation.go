package report

import (
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Mutant is a mutant with its verdict.
type Mutant struct {
	mutant.Mutant
	mutant.Verdict
	mutant.Evidence
	// Accepted is the reason that the user gave for letting it survive.
	Accepted string `json:"accepted,omitempty"`
	// Suggestable is set if suggest may be able to write a test that catches it.
	Suggestable bool `json:"suggestable,omitempty"`
}

// Excused reports whether its acceptance is what keeps it out of the findings and the score.
func (m Mutant) Excused() bool {
	return m.Accepted != "" && (m.Status.Missed() || m.Why == mutant.Accepted || m.Why == mutant.Confined)
}

// Mutation sums up a mutation run.
type Mutation struct {
	Counts map[mutant.Status]int `json:"counts"`
	// Score is the percentage of mutants with a verdict that were detected.
	// A run that did not finish has none.
	Score       *float64 `json:"score"`
	Rebuilt     int      `json:"rebuilt"` // mutants that needed a build of their own
	Cached      int      `json:"cached"`
	Accepted    int      `json:"accepted"`   // missed or not run, and left out of the score
	Equivalent  int      `json:"equivalent"` // missed, and left out of the score too
	Seconds     float64  `json:"seconds"`
	HangSeconds float64  `json:"hang_seconds"` // in runs that were stopped, summed over workers
}

// A Request is what a mutation run was asked for, in the words of the command line.
type Request struct {
	Flags     []string `json:"flags"`     // those that bear on a verdict
	Selection []string `json:"selection"` // those that choose mutants, and the packages
	MinScore  *float64 `json:"min_score"`
	Matrix    bool     `json:"matrix"`
	// Narrowed is set if only some of the packages' mutants were chosen.
	Narrowed bool `json:"narrowed"`
}

// A Shard is one part of a run.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Plan identifies the mutants of all the parts, and how they are judged.
	Plan string `json:"plan"`
}

// A Test is what a command found of one test.
// For the kill matrix it is a row, whose columns are in each mutant's KilledBy.
type Test struct {
	Name      string `json:"name"`
	Status    string `json:"status"`
	Package   string `json:"package"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Kills     int    `json:"kills"`
	SoleKills int    `json:"sole_kills"`
	FailedAt  string `json:"failed_at,omitempty"` // "file:line"
	Message   string `json:"message,omitempty"`
	// Stubs names what the old code lacks, and was given stubs of.
	Stubs []string `json:"stubs,omitempty"`
	*Repeats
}

// An Acceptance is a line of the accepted file, or an ignore comment.
type Acceptance struct {
	File    string   `json:"file"` // where it is written
	Line    int      `json:"line"`
	Reason  string   `json:"reason"`
	Mutants []string `json:"mutants"` // the ids that it covers; none if they are gone
	// Partial is set if it may cover mutants that the run did not make.
	Partial bool `json:"partial,omitempty"`
	// Was is "uncovered" or "no-distinguishing-input" if its mutant differed in no test when it was accepted.
	Was string `json:"was,omitempty"`
}

// DiffOf returns the whole lines that a mutant changes, or nil if the report lacks their source.
func (r *Report) DiffOf(m mutant.Mutant) *Diff {
	source := r.Sources[m.File]
	start, end, text := m.Offset, m.Offset+len(m.Original), m.Replacement
	if m.Offset == 0 && len(m.Edits) > 0 {
		start, end, text = m.Edits[0].Start, m.Edits[0].End, m.Edits[0].Text
	}
	if source == "" || start < 0 || start > end || end > len(source) {
		return nil
	}
	head := source[strings.LastIndexByte(source[:start], '\n')+1 : start]
	tail, _, _ := strings.Cut(source[end:], "\n")
	lines := func(text string) []string {
		if strings.TrimSpace(text) == "" {
			return []string{}
		}
		return strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	}
	return &Diff{Before: lines(head + source[start:end] + tail), After: lines(head + text + tail)}
}
