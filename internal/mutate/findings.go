package mutate

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/mutant"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// finish turns the verdicts into the report.
func (r *run) finish(took time.Duration) {
	rep := r.report
	rep.Problems = append(rep.Problems, r.results.Problems...)
	rep.Mutants = []report.Mutant{}
	rep.Mutation = &report.Mutation{
		Counts: map[mutant.Status]int{}, Rebuilt: r.results.Rebuilt,
		Seconds: took.Round(time.Millisecond).Seconds(), HangSeconds: r.results.Hanging.Round(time.Millisecond).Seconds(),
	}
	var detected, missed, notRun int
	for i, m := range r.mutations {
		v := r.verdict(i)
		rep.Mutants = append(rep.Mutants, report.Mutant{Mutant: m.Mutant, Verdict: v})
		rep.Mutation.Counts[v.Status]++
		switch {
		case v.Status.Detected():
			detected++
		case v.Status.Missed():
			missed++
			rep.Findings = append(rep.Findings, r.finding(m, v))
		case v.Why == mutant.NotRun:
			notRun++
		}
	}
	// A survivor says more than a line that nothing runs.
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int { return strings.Compare(a.Kind, b.Kind) })
	switch {
	case r.List:
		rep.NotChecked = append(rep.NotChecked, report.NotChecked{What: report.Count(len(r.mutations), "mutant"), Reason: "--list runs no test"})
	case notRun > 0 && rep.Incomplete:
		rep.NotChecked = append(rep.NotChecked, report.NotChecked{What: report.Count(notRun, "mutant"), Reason: "interrupted; nor have the latest kills had their control"})
	case notRun > 0:
		rep.NotChecked = append(rep.NotChecked, report.NotChecked{What: report.Count(notRun, "mutant"), Reason: "the run could not go on"})
	case len(rep.Problems) == 0 && !rep.Incomplete:
		r.score(detected, missed)
	}
	rep.Conclude()
}

func (r *run) score(detected, missed int) {
	exact := 100 * float64(detected) / float64(detected+missed)
	score := math.Floor(exact*10) / 10 // so that 100 means all
	r.report.Mutation.Score = &score
	if r.MinScore != nil && exact < *r.MinScore {
		r.report.Findings = slices.Insert(r.report.Findings, 0, report.Finding{
			ID: "low-score", Kind: "low-score", Level: report.LevelFail, Tests: []string{},
			Message: fmt.Sprintf("The tests detect %g%% of the mutants, and --min-score asks for %g%%.", score, *r.MinScore),
			Repro:   r.command(slices.Concat([]string{"--min-score", fmt.Sprint(*r.MinScore)}, r.selectionFlags(), r.Packages)...),
		})
	}
}

func (r *run) selectionFlags() []string {
	var flags []string
	if len(r.Operators) > 0 {
		flags = append(flags, "--operators", strings.Join(r.Operators, ","))
	}
	if len(r.Mutants) > 0 {
		flags = append(flags, "--mutant", strings.Join(r.Mutants, ","))
	}
	return flags
}

func (r *run) finding(m operators.Mutation, v mutant.Verdict) report.Finding {
	args := []string{"--mutant", m.ID, m.Source.Package.ImportPath}
	if len(r.Operators) > 0 { // among all operators, another may have the same change
		args = append([]string{"--operators", m.Operator}, args...)
	}
	f := report.Finding{
		ID: m.ID, Kind: string(v.Status), Level: report.LevelFail, File: m.File, Line: m.Line,
		Message: message(v), Tests: append([]string{}, v.Tests...), Repro: r.command(args...), Diff: diff(m),
	}
	if r.MinScore != nil {
		f.Level = report.LevelNote
	}
	return f
}

func (r *run) command(args ...string) string {
	words := slices.Concat([]string{"plumbline", "mutate"}, r.Flags, args)
	for i, word := range words {
		words[i] = report.ShellWord(word)
	}
	return strings.Join(words, " ")
}

func message(v mutant.Verdict) string {
	if v.Status == mutant.Uncovered {
		return "No test runs this code. Add one that does."
	}
	who := "The tests reach this"
	if len(v.Tests) > 0 {
		who = v.Tests[0][strings.LastIndexByte(v.Tests[0], '.')+1:]
		if len(v.Tests) == 1 {
			who += " reaches this"
		} else {
			who += " and " + report.Count(len(v.Tests)-1, "other") + " reach this"
		}
	}
	if v.Why == mutant.NoDistinguishingInput {
		return who + ", but never with an input on which the two differ. Add that case."
	}
	return who + ", and nothing fails with the change. Add a check or a case that would."
}

// diff returns the lines that a mutant changes, before and after.
func diff(m operators.Mutation) *report.Diff {
	source := m.Source.Source
	start, end := m.Source.Offset(m.Splice.Start), m.Source.Offset(m.Splice.End)
	first := bytes.LastIndexByte(source[:start], '\n') + 1
	last := len(source)
	if i := bytes.IndexByte(source[end:], '\n'); i >= 0 {
		last = end + i
	}
	lines := func(text string) []string {
		if strings.TrimSpace(text) == "" {
			return []string{}
		}
		return strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	}
	return &report.Diff{Before: lines(string(source[first:last])), After: lines(string(source[first:start]) + m.Splice.Text + string(source[end:last]))}
}
