package mutate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// derived has the codes of the "not checked" entries that follow from the mutants. A merge works them out anew.
var derived = []report.Code{
	report.Accepted.Code, report.Confined.Code, report.MemberRefused.Code, report.IllTyped.Code, report.ListedOnly.Code,
	report.MutantsInterrupted.Code, report.StoppedEarly.Code, report.OverBudget.Code, report.OtherShards.Code,
}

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
		case m.Why == mutant.Equivalent:
			summary.Equivalent++
		case m.Status.Missed():
			missed++
		}
	}
	r.Findings = append([]report.Finding{},
		slices.Concat(survivorFindings(r), r.Findings, staleFindings(r), matrixFindings(r))...)
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int {
		return strings.Compare(string(a.Level), string(b.Level))
	})
	r.NotChecked = append(r.NotChecked, derivedNotChecked(r)...)
	if judged(r) && (r.Shard == nil || r.Shard.Count == 1) {
		if problem := confinedProblem(r.Mutants); problem != "" {
			r.Problems, r.AllConfined = append(r.Problems, problem), true
		} else if detected+missed+summary.Accepted+summary.Equivalent > 0 {
			score(r, detected, missed)
		}
	}
	if r.Conclude(); r.Verdict == report.Pass &&
		slices.ContainsFunc(r.Mutants, func(m report.Mutant) bool { return m.Why == mutant.OverBudget }) {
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
	add := func(m report.Mutant, reason report.Reason) {
		entry := reason.AboutLine(m.File, m.Line)
		if !listed[entry] {
			listed[entry], list = true, append(list, entry)
		}
	}
	for _, m := range r.Mutants {
		switch unjudged[m.Why]++; {
		case m.Why == mutant.Refused && m.Operator == "add-member":
			add(m, report.MemberRefused)
		case m.Why == mutant.Refused:
			add(m, report.IllTyped)
		case m.Why == mutant.Confined:
			add(m, report.Confined.With(m.Detail))
		}
		if m.Excused() {
			add(m, report.Accepted.With(m.Accepted))
		}
	}
	notRun := report.StoppedEarly
	if r.Incomplete {
		notRun = report.MutantsInterrupted
	}
	for _, cause := range []struct {
		why    mutant.Why
		reason report.Reason
	}{{mutant.Listed, report.ListedOnly}, {mutant.NotRun, notRun}, {mutant.OverBudget, report.OverBudget}} {
		if n := unjudged[cause.why]; n > 0 {
			list = append(list, cause.reason.About(report.Count(n, "mutant")))
		}
	}
	if r.Shard != nil && r.Shard.Count > 1 {
		list = append(list, report.OtherShards.About("the mutants of the other shards"))
	}
	return list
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
			Command: again(r, "--min-score", fmt.Sprint(*least)),
		})
	}
}

// again returns the command that repeats the run, with more flags.
func again(r *report.Report, flags ...string) report.Command {
	return report.Plumbline(slices.Concat([]string{"mutate"}, r.Request.Flags, flags, r.Request.Selection)...)
}
