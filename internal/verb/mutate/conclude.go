package mutate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// The reasons of the "not checked" entries that follow from the mutants. A merge works them out anew.
const (
	acceptedPrefix = "accepted: "
	confinedPrefix = "confined: "
	refused        = "a new member does not compile, so the build holds this set and no test has to"
	illTyped       = "a mutant does not pass the runner's check of types"
	listedOnly     = "--list runs no test"
	interrupted    = "interrupted; nor have the latest kills had their control"
	stoppedEarly   = "the run could not go on"
	otherShards    = "this is one shard; plumbline report merges them, and gives the score"
	overBudget     = "the budget ran out"
)

// conclude draws the counts, the findings and the verdict from a report's
// mutants, whether one run made it or it was merged from several.
func conclude(r *report.Report) {
	summary := r.Mutation
	summary.Counts = map[mutant.Status]int{}
	var detected, missed int
	for _, m := range r.Mutants {
		summary.Counts[m.Status]++
		if m.Cached {
			summary.Cached++
		}
		switch {
		case m.Status.Detected():
			detected++
		case m.Excused():
			summary.Accepted++
		case m.Status.Missed():
			missed++
		}
	}
	r.Findings = append([]report.Finding{}, slices.Concat(survivorFindings(r), r.Findings, staleFindings(r), matrixFindings(r))...)
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int { return strings.Compare(string(a.Level), string(b.Level)) })
	r.NotChecked = append(r.NotChecked, derivedNotChecked(r)...)
	if judged(r) && (r.Shard == nil || r.Shard.Count == 1) {
		if problem := confinedProblem(r.Mutants); problem != "" {
			r.Problems = append(r.Problems, problem)
		} else if detected+missed+summary.Accepted > 0 {
			score(r, detected, missed)
		}
	}
	if r.Conclude(); r.Verdict == report.Pass && slices.ContainsFunc(r.Mutants, func(m report.Mutant) bool { return m.Why == mutant.OverBudget }) {
		r.Verdict = report.Unverified
	}
}

// judged reports whether every mutant that can be built, and may run, has its verdict.
func judged(r *report.Report) bool {
	return len(r.Problems) == 0 && !r.Incomplete && !slices.ContainsFunc(r.Mutants, func(m report.Mutant) bool {
		return m.Status == mutant.Skipped && m.Why != mutant.Refused && !keptBack(m)
	})
}

// keptBack reports whether a mutant has no verdict because it may not run, or not to its end.
func keptBack(m report.Mutant) bool { return m.Why == mutant.Confined || m.Why == mutant.Accepted }

const allConfined = "No mutant got a verdict, so nothing is known of the tests."

// confinedProblem says so if confinement has left a run nothing to go by. Accepted mutants
// count only where there is nothing else, and the user has asked for them to run.
func confinedProblem(mutants []report.Mutant) string {
	confined := func(m report.Mutant) bool { return m.Why == mutant.Confined }
	if slices.ContainsFunc(mutants, func(m report.Mutant) bool { return !confined(m) }) {
		mutants = slices.DeleteFunc(slices.Clone(mutants), report.Mutant.Excused)
	}
	at := slices.IndexFunc(mutants, confined)
	if at < 0 || slices.ContainsFunc(mutants, func(m report.Mutant) bool { return m.Status != mutant.Skipped }) {
		return ""
	}
	m := mutants[at]
	problem := fmt.Sprintf("%s Mutant %s (%s:%d) is confined: %s.", allConfined, m.ID, m.File, m.Line, m.Detail)
	if m.Accepted != "" {
		return problem
	}
	return problem + "\nSee what was not checked. To do without a mutant's verdict: plumbline accept ID --reason TEXT"
}

// derivedNotChecked returns the entries that follow from the mutants.
func derivedNotChecked(r *report.Report) (list []report.NotChecked) {
	unjudged, listed := map[mutant.Why]int{}, map[report.NotChecked]bool{}
	add := func(m report.Mutant, reason string) {
		entry := report.NotChecked{What: fmt.Sprintf("%s:%d", m.File, m.Line), File: m.File, Reason: reason}
		if !listed[entry] {
			listed[entry], list = true, append(list, entry)
		}
	}
	for _, m := range r.Mutants {
		switch unjudged[m.Why]++; {
		case m.Why == mutant.Refused && m.Operator == "add-member":
			add(m, refused)
		case m.Why == mutant.Refused:
			add(m, illTyped)
		case m.Why == mutant.Confined:
			add(m, confinedPrefix+m.Detail)
		}
		if m.Excused() {
			add(m, acceptedPrefix+m.Accepted)
		}
	}
	notRun := stoppedEarly
	if r.Incomplete {
		notRun = interrupted
	}
	for _, cause := range []struct {
		why    mutant.Why
		reason string
	}{{mutant.Listed, listedOnly}, {mutant.NotRun, notRun}, {mutant.OverBudget, overBudget}} {
		if n := unjudged[cause.why]; n > 0 {
			list = append(list, report.NotChecked{What: report.Count(n, "mutant"), Reason: cause.reason})
		}
	}
	if r.Shard != nil && r.Shard.Count > 1 {
		list = append(list, report.NotChecked{What: "the mutants of the other shards", Reason: otherShards})
	}
	return list
}

func isDerived(n report.NotChecked) bool {
	return strings.HasPrefix(n.Reason, acceptedPrefix) || strings.HasPrefix(n.Reason, confinedPrefix) ||
		slices.Contains([]string{refused, illTyped, listedOnly, interrupted, stoppedEarly, overBudget, otherShards}, n.Reason)
}

func score(r *report.Report, detected, missed int) {
	exact := 100.0
	if missed > 0 {
		exact = 100 * float64(detected) / float64(detected+missed)
	}
	score := math.Floor(exact*10) / 10 // so that 100 means all
	r.Mutation.Score = &score
	if least := r.Request.MinScore; least != nil && exact < *least {
		r.Findings = slices.Insert(r.Findings, 0, report.Finding{
			ID: "low-score", Kind: "low-score", Level: report.LevelFail, Tests: []string{},
			Message: fmt.Sprintf("The tests detect %g%% of the mutants, and --min-score asks for %g%%.", score, *least),
			Repro:   again(r, "--min-score", fmt.Sprint(*least)),
		})
	}
}

// again returns the command that repeats the run, with more flags.
func again(r *report.Report, flags ...string) string {
	return command(slices.Concat([]string{"mutate"}, r.Request.Flags, flags, r.Request.Selection))
}

func command(args []string) string { return report.Command(args...) }
