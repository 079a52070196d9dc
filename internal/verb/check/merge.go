package check

import (
	"cmp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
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
		finished := func(name string) bool {
			o := r.outcome(name)
			return o != nil && (o.Status == report.StageRan || o.Code == report.NoCode.Code)
		}
		if err := r.proof.Waive(rep, finished(proveStage) && finished(hunksStage) && finished(weakenedStage) &&
			len(r.reds) == 0); err != nil {
			rep.Problems = append(rep.Problems, err.Error())
		}
		r.excuseHunks(rep)
		r.proof.SetLevels(rep, r.Fix)
		r.dropDuplicates(rep)
	}
	for i := range rep.Findings {
		rep.Findings[i].Stage = cmp.Or(rep.Findings[i].Stage, proveStage)
	}
	rep.Findings = rep.Ranked()
	recount(rep)
}

// recount has the sums of the stages agree with the findings that are left after the merge.
func recount(rep *report.Report) {
	for i, s := range rep.Stages {
		var kinds []string
		for _, f := range rep.Findings {
			if f.Stage == s.Name {
				kinds = append(kinds, f.Kind)
			}
		}
		switch {
		case s.Summary == "":
		case s.Name == hunksStage:
			rep.Stages[i].Summary = prove.HunkTally(rep)
		case s.Name == auditStage || s.Name == blindspotsStage:
			rep.Stages[i].Summary = report.Tally("finding", kinds)
		}
	}
}

// excuseHunks makes a note of an unpinned hunk that has no witness, and whose own mutants show no gap. It is logging
// or the like if some of them survive. If all die, it may be a refactoring that draws a helper out and tests it.
func (r *run) excuseHunks(rep *report.Report) {
	for i, f := range rep.Findings {
		if f.Kind != "unpinned-hunk" || f.Level == report.LevelNote || f.Witness != nil {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(rep.Mutants), func(m report.Mutant) bool {
			return m.File != f.File || m.Line < f.Line || m.Line > f.Last
		})
		someSurvive := slices.ContainsFunc(inside, func(m report.Mutant) bool { return m.Status.Missed() })
		if len(inside) > 0 && !slices.ContainsFunc(inside, mutate.MayShowGap) &&
			(someSurvive || !r.Fix && r.proof.OnlyNewNames()) {
			rep.Findings[i].Level, rep.Findings[i].Message = report.LevelNote,
				"No test fails when this is taken back, but no mutant of it shows a gap. That suits a refactoring."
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
