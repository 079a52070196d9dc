// Package report defines what every command returns. Its JSON form is the
// public contract: fields may be added, but not removed or changed in meaning.
package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Schema is the version of the JSON form.
const Schema = 1

// A Verdict is a command's answer.
type Verdict string

const (
	Pass       Verdict = "pass"       // everything asked for ran, and no finding fails
	Fail       Verdict = "fail"       // some finding has level fail
	Unverified Verdict = "unverified" // it could not tell
)

// A Level says whether a finding fails the command.
type Level string

const (
	LevelFail Level = "fail"
	LevelNote Level = "note"
)

// A Report is the result of one command.
type Report struct {
	Schema      int          `json:"schema"`
	Command     string       `json:"command"`
	Tree        string       `json:"tree"`
	Verdict     Verdict      `json:"verdict"`
	Incomplete  bool         `json:"incomplete"` // the command was interrupted
	Problems    []string     `json:"problems"`   // what kept it from telling, and what to do
	Findings    []Finding    `json:"findings"`
	NotChecked  []NotChecked `json:"not_checked"`
	Mutation    *Mutation    `json:"summary,omitzero"`
	Request     *Request     `json:"request,omitzero"`
	Shard       *Shard       `json:"shard,omitzero"`
	Mutants     []Mutant     `json:"mutants,omitzero"`
	Tests       []Test       `json:"tests,omitzero"` // in a mutation run, only with a matrix
	Accepted    []Acceptance `json:"accepted,omitempty"`
	Hunks       []Hunk       `json:"hunks,omitzero"`
	Probes      []Probe      `json:"probes,omitzero"`
	Checks      []Check      `json:"checks,omitzero"`
	Faults      []Fault      `json:"faults,omitzero"`
	Stages      []Stage      `json:"stages,omitzero"`
	Reviews     []Review     `json:"reviews,omitzero"`
	Suggestions []Suggestion `json:"suggestions,omitzero"`
	// Patch adds all the suggestions, and Wrote names the files that it has been applied to.
	Patch string   `json:"patch,omitempty"`
	Wrote []string `json:"wrote,omitempty"`
	Round int      `json:"round,omitempty"` // of reviews, from 1
	Base  string   `json:"base,omitempty"`  // the commit that a change is measured from
	Seed  int64    `json:"seed,omitempty"`
	// Conclusion sums up a run that has no mutants.
	Conclusion string `json:"conclusion,omitempty"`
	// Log is the absolute path of the run's log, if one was written.
	// For show, it is that of the run which judged the mutant.
	Log string `json:"log,omitempty"`
	// Sources holds the text of each file that has mutants.
	Sources map[string]string `json:"sources,omitempty"`

	// Root is the folder that File fields are relative to.
	Root string `json:"-"`
	// NoChecks is set if one of the problems is that the gate requires no check.
	NoChecks bool `json:"-"`
	// AllConfined is set if the first problem is that confinement has left no mutant a verdict.
	AllConfined bool `json:"-"`
}

// A Finding is something to act on.
type Finding struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Level   Level    `json:"level"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Message string   `json:"message"`
	Tests   []string `json:"tests"`
	Claim   string   `json:"claim"`
	// Command shows it again. Verbs set and edit only this.
	Command Command `json:"-"`
	// Repro is Command as a shell line, for output. [Report.Conclude] writes it; a report that was read has only this.
	Repro string `json:"repro"`
	Diff  *Diff  `json:"diff,omitempty"`
	// Witness is a call that shows the difference which Diff makes.
	Witness *mutant.Witness `json:"witness,omitempty"`
	// Suggestable is set for a hunk that suggest may be able to pin. A survivor has that mark on its mutants.
	Suggestable bool `json:"suggestable,omitempty"`
	// Quotes are the parts of Message that are source text, for the formats that set those apart.
	Quotes []string `json:"quotes,omitempty"`
	// Mutants holds the ids of all that it stands for. The first is the one that Diff shows.
	Mutants []string `json:"mutants,omitempty"`
	// Merged holds the ids of the findings that check has merged into it, other than those of mutants.
	Merged []string `json:"merged,omitempty"`
	Stage  string   `json:"stage,omitempty"` // of check, that found it
	// Reviewers are those who found it, and Class is the sort of fault that the first took it for.
	Reviewers []string `json:"reviewers,omitempty"`
	Class     string   `json:"class,omitempty"`
	// Last is the last line that it is about, where that is known.
	Last int `json:"-"`
	// Reverted has, for a hunk, the files as they are without it.
	Reverted map[string][]byte `json:"-"`
}

// Quote adds those of some pieces of source text to Quotes that the message has.
func (f *Finding) Quote(pieces ...string) {
	for _, piece := range pieces {
		if piece != "" && strings.Contains(f.Message, piece) && !slices.Contains(f.Quotes, piece) {
			f.Quotes = append(f.Quotes, piece)
		}
	}
}

// A Diff shows whole lines before and after a change.
type Diff struct {
	Before []string `json:"before"`
	After  []string `json:"after"`
}

// New returns an empty report, whose lists are written as [] and not as null.
func New(command string) *Report {
	return &Report{
		Schema: Schema, Command: command, Problems: []string{}, Findings: []Finding{}, NotChecked: []NotChecked{},
	}
}

// Conclude sets the verdict from the rest of the report, and writes out the findings' commands.
func (r *Report) Conclude() {
	for i, f := range r.Findings {
		if f.Repro == "" { // one that is written may have had its secrets blanked since
			r.Findings[i].Repro = f.Command.String()
		}
	}
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == LevelFail }):
		r.Verdict = Fail
	case r.Incomplete || len(r.Problems) > 0:
		r.Verdict = Unverified
	default:
		r.Verdict = Pass
	}
}

// End concludes the report of a command whose work has returned an error, or nil.
// Only a [*UsageError] is passed on: whatever else went wrong is in the report.
func (r *Report) End(ctx context.Context, err error) (*Report, error) {
	if usage, ok := errors.AsType[*UsageError](err); ok {
		return nil, usage
	} else if ctx.Err() != nil {
		r.Incomplete = true
	} else if err != nil {
		r.Problems = append(r.Problems, err.Error())
	}
	r.Conclude()
	return r, nil
}

// A UsageError is a mistake in the command line or its surroundings. It gets
// a message and no report.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef returns a [*UsageError].
func Usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

// Count writes a number with its noun: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
