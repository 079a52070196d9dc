package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// merge fills the engine's report with those of the stages.
func (r *run) merge(rep *report.Report) {
	rep.Mutants, rep.Tests, rep.Hunks, rep.Probes = []report.Mutant{}, []report.Test{}, []report.Hunk{}, []report.Probe{}
	rep.Checks, rep.Reviews = []report.Check{}, []report.Review{}
	if r.proof != nil {
		r.reportReds(r.outcome(baselineStage).report, r.outcome(proveStage).report.Tests)
	}
	for _, name := range shown {
		o := cmp.Or(r.outcome(name),
			&outcome{report.Stage{Name: name, Status: report.StageNotChecked, Reason: r.unstarted()}, report.New(name)})
		rep.Stages = append(rep.Stages, o.Stage)
		add(rep, o)
	}
	if slices.ContainsFunc(rep.Stages, func(s report.Stage) bool { return s.Code == report.OverBudget.Code }) {
		rep.Problems = append(rep.Problems, "The budget of "+r.Budget.String()+" ran out before all was checked.")
	}
	if r.proof != nil {
		r.proof.SetLevels(rep, r.Fix)
		r.excuseRefactoredHunks(rep)
		r.dropDuplicates(rep)
	}
	for i := range rep.Findings {
		rep.Findings[i].Stage = cmp.Or(rep.Findings[i].Stage, proveStage)
	}
	rep.Findings = append([]report.Finding{}, rep.Findings...)
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), rank(a)-rank(b))
	})
}

// excuseRefactoredHunks is for a refactoring that draws a helper out and tests it.
// The tests hold a hunk whose mutants all die,
// though taking it back changes nothing.
func (r *run) excuseRefactoredHunks(rep *report.Report) {
	for i, f := range rep.Findings {
		if f.Kind != "unpinned-hunk" || r.Fix || !r.proof.OnlyNewNames() {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(rep.Mutants), func(m report.Mutant) bool {
			return m.File != f.File || m.Line < f.Line || m.Line > f.Last
		})
		if len(inside) > 0 &&
			!slices.ContainsFunc(inside, func(m report.Mutant) bool { return !m.Status.Detected() && m.Accepted == "" }) {
			rep.Findings[i].Level, rep.Findings[i].Message = report.LevelNote,
				"No test fails when this is taken back, but none lets a mutant of it pass. That suits a refactoring."
		}
	}
}

// unstarted says why no stage was tried.
func (r *run) unstarted() report.Reason {
	if r.nothingStaged {
		return report.NothingStaged
	} else if r.branch != nil {
		return report.NoChange
	}
	return report.ChangeUnread
}

// rank puts first what shows the code to be wrong, then tests that lie, then gaps, then what is owed.
func rank(f report.Finding) int {
	if f.Level == report.LevelNote {
		return 0 // each stage's stay together
	}
	for i, kinds := range []string{
		"not-green test-dropped review-confirmed unfixed failed hidden-bytes bypass forbidden-path weakened",
		"flaky wrong-reason shared-failure never-red no-proof probe-unmet empty",
		"survived uncovered unpinned-hunk",
	} {
		if slices.Contains(strings.Fields(kinds), f.Kind) {
			return 2*i - min(len(f.Claim), 1) // a broken promise leads its group
		}
	}
	return 10
}

func add(rep *report.Report, o *outcome) {
	part := o.report
	for _, f := range part.Findings {
		f.Stage = o.Name
		f.Repro = "" // to be written anew, since the stage may have edited the command
		rep.Findings = append(rep.Findings, f)
	}
	for _, problem := range part.Problems {
		if !slices.Contains(rep.Problems, problem) {
			rep.Problems = append(rep.Problems, problem)
		}
	}
	// A stage that counts what it left out has said all.
	if o.Status == report.StageNotChecked {
		rep.NotChecked = append(rep.NotChecked, o.Reason.About(o.Name))
	} else if o.Status == report.StagePartial &&
		!slices.ContainsFunc(part.NotChecked, func(n report.NotChecked) bool { return n.Reason == o.Reason }) {
		rep.NotChecked = append(rep.NotChecked, o.Reason.About("the rest of "+o.Name))
	}
	for _, n := range part.NotChecked {
		if at := slices.IndexFunc(rep.NotChecked, func(other report.NotChecked) bool {
			return other.What == n.What && other.Reason == n.Reason
		}); at >= 0 {
			rep.NotChecked[at].Stage = ""
		} else {
			n.Stage = o.Name
			rep.NotChecked = append(rep.NotChecked, n)
		}
	}
	rep.Tests, rep.Hunks, rep.Probes = append(rep.Tests, part.Tests...), append(rep.Hunks, part.Hunks...),
		append(rep.Probes, part.Probes...)
	rep.Checks, rep.Reviews = append(rep.Checks, part.Checks...), append(rep.Reviews, part.Reviews...)
	if part.Mutation != nil {
		rep.Mutants, rep.Mutation, rep.Request, rep.Sources, rep.Accepted = part.Mutants, part.Mutation, part.Request,
			part.Sources, part.Accepted
	}
}
