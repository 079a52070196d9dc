// Package check is the front door: it runs what applies to a change, on one engine, and gives one verdict.
//
//   - stages.go has the stages, in the order of their work, and says when each applies.
//   - reach.go picks the suites, baseline.go runs them once for all stages, and reds.go looks into their failures.
//   - unrelated.go finds the failures that have nothing to do with the change, with the help of trap.go.
//   - merge.go makes one report of theirs, and duplicates.go takes out what two of them both found.
//   - recall.go keeps the findings for show, and accept.go says what it takes to accept one.
package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/rigged"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/silenced"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/specialcase"
)

// Options are what the user asked for.
type Options struct {
	engine.Options
	Mutation mutate.VerdictOptions // the same settings, for mutants
	NoCache  bool
	Base     string
	Fix      bool // the change claims to alter what the code does
	Budget   time.Duration
	From     []string // folders of exported receipts and reviews
	// CodeOnly leaves the gate and the reviews out.
	CodeOnly bool
	// Staged says that the context shows the files as they are staged, and Committing that git is making that commit.
	Staged, Committing bool
}

// A run is one command's work.
type run struct {
	Options
	engine    *engine.Engine
	branch    *branch.Branch
	proof     *prove.Proof
	deadline  time.Time // zero without a budget
	outcomes  []*outcome
	reds      []red
	madeTraps []*trap
	// These are found when a stage is asked whether it applies.
	riggers      []*rigged.Suspect
	specialCases []*specialcase.Suspect
	marks        []*silenced.Mark
	// strictRuns holds, for some suites, the runner.Result of a first run of the project's own command.
	strictRuns sync.Map
	// unrelated names the reds that are left out, and skips has the alternatives of --skip for them.
	unrelated []report.NotChecked
	skips     []string
	// partlySeen is set if some of the change cannot be looked at. The report's problems say which.
	partlySeen bool
	// nothingStaged is set if there is nothing to hold a commit up for.
	nothingStaged bool
}

// A stage is one verb's part.
type stage struct {
	name string
	// idle returns why the stage has nothing to do for this change, or no reason.
	idle func(*run) report.Reason
	// blocked returns why it cannot be done, or no reason. Whatever is to blame has said so in the report.
	blocked func(*run) report.Reason
	work    func(*run, context.Context, *outcome) error
}

// An outcome is what came of a stage.
type outcome struct {
	report.Stage
	report *report.Report
}

// Run checks. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return (&run{Options: o}).check(ctx, observer)
}

// check starts again for as long as its baseline finds unrelated reds, and has --skip leave them out.
// So every stage does, and every command that a finding prints.
func (r *run) check(ctx context.Context, observer report.Observer) (*report.Report, error) {
	if r.Budget > 0 {
		r.deadline = time.Now().Add(r.Budget)
	}
	for asked := r.Options; ; {
		known := len(r.skips)
		rep, err := r.runStages(ctx, observer)
		if err != nil {
			return nil, err
		} else if len(r.skips) > known {
			r = &run{Options: asked.skipping(r.skips), deadline: r.deadline, unrelated: r.unrelated, skips: r.skips}
			continue
		}
		if known > 0 {
			isSkip := func(n report.NotChecked) bool { return n.Reason == report.SkipFlag && asked.Skip == "" }
			rep.NotChecked = slices.Concat(r.unrelated, slices.DeleteFunc(rep.NotChecked, isSkip))
		}
		r.merge(rep)
		rep.Conclude()
		return rep, nil
	}
}

func (r *run) runStages(ctx context.Context, observer report.Observer) (*report.Report, error) {
	o, known := r.Options, len(r.skips)
	return engine.RunVerb(ctx, "check", o.Options, observer, func(t *engine.Engine) (err error) {
		r.engine = t
		if err := t.Repo.CheckNoMerge(ctx, t.Keeper); err != nil {
			return err
		}
		if r.nothingStaged = o.Committing && t.Repo.NothingStaged(); r.nothingStaged {
			return nil
		} else if r.branch, err = t.Branch(ctx, o.Base); err != nil {
			return err
		} else if r.nothingStaged = o.Staged && len(r.branch.Changes) == 0; r.nothingStaged {
			return nil
		} else if len(r.branch.Changes) == 0 {
			return t.NoChange()
		}
		r.partlySeen = len(t.Report.Problems) > 0
		r.proof = prove.New(t, r.branch, prove.Options{
			Options: o.Options, Base: o.Base, Exact: o.Mutation.Exact, Effort: o.Mutation.Effort, MayRefactor: !o.Fix,
		})
		for _, s := range stages {
			if err := r.do(ctx, s); err != nil || len(r.skips) > known {
				return err
			}
		}
		r.reportUnjudged()
		return nil
	})
}

// reportUnjudged is for a changed submodule of the product.
// Only this repository's tests can judge it, so one must have run.
func (r *run) reportUnjudged() {
	tested := slices.ContainsFunc(r.engine.Suites, func(s *lang.Suite) bool {
		result, _ := r.engine.Baseline(s) // empty if it has not run
		return slices.ContainsFunc(result.Tests, func(t runner.Test) bool { return t.Status != runner.Skipped })
	})
	for _, c := range r.branch.Changes {
		if c.Nested && !tested && r.branch.RoleOf(c) == layout.Production {
			problem := "No test ran that could judge " + c.New + ", which has changed and is a repository of its own."
			r.engine.Report.Problems = append(r.engine.Report.Problems, problem)
		}
	}
}

// do runs a stage if it can. Its only error is a [*report.UsageError].
func (r *run) do(ctx context.Context, s stage) error {
	o := &outcome{report.Stage{Name: s.name, Status: report.StageNotChecked}, report.New(s.name)}
	r.outcomes = append(r.outcomes, o)
	// After a deadline the engine can run nothing more, so no stage may follow one that met it.
	timed, cancel := mutation.Options{Deadline: r.deadline}.Within(ctx)
	defer cancel()
	if s.name == gateStage || s.name == reviewStage { // they only read
		timed = ctx
	}
	stopped := func() report.Reason {
		if ctx.Err() != nil {
			return report.Interrupted
		} else if timed.Err() != nil {
			return report.OverBudget
		}
		return report.Reason{}
	}
	if o.Reason = cmp.Or(s.idle(r), stopped()); o.Code == "" && s.blocked != nil {
		o.Reason = s.blocked(r)
	}
	if o.Code != "" {
		return nil
	}
	if s.name == mutateStage { // it keeps the deadline itself, and stops in time to control its kills
		timed = ctx
	}
	started := time.Now()
	o.Status = report.StageRan
	err := r.engine.ReportingTo(timed, o.report, func() error { return s.work(r, timed, o) })
	o.Seconds, o.Summary = time.Since(started).Round(time.Millisecond).Seconds(), o.report.Conclusion
	switch _, usage := errors.AsType[*report.UsageError](err); {
	case (err != nil || o.report.Incomplete) && stopped().Code != "":
		o.Status, o.Reason = report.StagePartial, stopped()
	case usage:
		return err
	case err != nil:
		o.report.Problems = append(o.report.Problems, err.Error())
	}
	if len(o.report.Problems) > 0 && o.Status == report.StageRan {
		o.Status, o.Reason = report.StagePartial, report.CouldNotTell
	}
	return nil
}

func (r *run) outcome(name string) *outcome {
	for _, o := range r.outcomes {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// command returns a command that has this run's flags, and its base if the user gave one.
func (r *run) command(args ...string) report.Command {
	if r.Base != "" {
		args = append(args, "--base", r.Base)
	}
	return r.engine.Command(args...)
}
