package check

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/analysis"
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/gate"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

const (
	baselineStage   = "baseline"
	proveStage      = "prove"
	hunksStage      = "hunks"
	mutateStage     = "mutate"
	probeStage      = "probe"
	blindspotsStage = "blindspots"
	auditStage      = "audit"
	gateStage       = "gate"
	reviewStage     = "review"
	// These look for shortcuts, and are named for the kind that each finds.
	riggedStage      = "rigged-runner"
	specialCaseStage = "special-case"
	weakenedStage    = "test-weakened"
	silencedStage    = "silenced"
)

// stages come in the order of what they tell for their cost, so that a budget cuts the least.
var stages = []stage{
	{gateStage, (*run).noGate, nil, (*run).gate},
	{reviewStage, (*run).noReview, nil, (*run).review},
	{baselineStage, (*run).unreached, nil, (*run).baseline},
	{proveStage, (*run).unreached, (*run).unrun, (*run).prove},
	{riggedStage, (*run).nothingToRig, (*run).unbuilt, (*run).rigged},
	{auditStage, func(*run) report.Reason { return report.Reason{} }, (*run).unbuilt, (*run).audit},
	{probeStage, (*run).noProbes, (*run).red, (*run).probe},
	{specialCaseStage, (*run).noSuspectCode, (*run).red, (*run).specialCase},
	{mutateStage, (*run).noMutants, (*run).red, (*run).mutate},
	{weakenedStage, (*run).noTestEdits, (*run).unprovenOrRigged, (*run).weakened},
	{hunksStage, (*run).noCode, (*run).unproven, (*run).hunks},
	{blindspotsStage, (*run).nothingToRecord, (*run).red, (*run).blindspots},
	{silencedStage, (*run).nothingSilenced, nil, (*run).silenced},
}

// shown is the order of a report.
var shown = []string{
	baselineStage, proveStage, hunksStage, mutateStage, probeStage, blindspotsStage, auditStage, gateStage, reviewStage,
	weakenedStage, specialCaseStage, riggedStage, silencedStage,
}

func unless(applies bool, reason report.Reason) report.Reason {
	if applies {
		return report.Reason{}
	}
	return reason
}

func (r *run) changed(wanted func(file string) bool) bool {
	return slices.ContainsFunc(r.branch.Changes, func(c workspace.Change) bool {
		return c.Old != "" && wanted(c.Old) || c.New != "" && wanted(c.New)
	})
}

func isConfig(file string) bool { return file == config.Name }

// codeless is the reason for a stage that has found no code in the change.
func (r *run) codeless() report.Reason {
	if r.partlySeen {
		return report.NoCodeSeen
	}
	return report.NoCode
}

func (r *run) noGate() report.Reason {
	// A branch that removes the checks is for the gate to judge.
	return unless(!r.CodeOnly && (len(r.engine.Config.Checks)+len(r.engine.Config.Deferred) > 0 || r.changed(isConfig)),
		report.NotConfigured)
}

func (r *run) gate(ctx context.Context, o *outcome) error {
	status, err := gate.Status(ctx, gate.Options{Dir: r.Dir, Outputs: r.Outputs, Base: r.Base, From: r.From}, "")
	if err != nil {
		return err
	}
	if o.report = status; gate.Unconfigured(status) {
		if status.Problems = nil; len(status.Findings) == 0 {
			o.Status, o.Reason = report.StageNotChecked, report.NotConfigured
		}
	}
	if r.allowsUnrun(ctx) {
		for i, f := range status.Findings {
			if f.Kind == "never-ran" || f.Kind == "stale" {
				status.Findings[i].Level = report.LevelNote
			}
		}
	}
	return nil
}

// allowsUnrun reports whether a required check that has not run on these files is only a note.
// A branch cannot allow that for itself, unless it brings the first checks.
func (r *run) allowsUnrun(ctx context.Context) bool {
	if !r.engine.Config.Gate.AllowUnrun {
		return false
	}
	base, err := r.engine.Workspace.ConfigAt(ctx, r.engine.Report.Base)
	return err == nil && (base.Gate.AllowUnrun || len(base.Checks) == 0)
}

func (r *run) noReview() report.Reason {
	return unless(!r.CodeOnly && (r.engine.Config.Reviewed() || r.changed(isConfig)), report.NotConfigured)
}

func (r *run) review(ctx context.Context, o *outcome) error {
	tally, err := review.Tally(ctx, review.Options{Dir: r.Dir, Outputs: r.Outputs, Base: r.Base, From: r.From})
	if err != nil {
		return err
	}
	if o.report = tally; !r.engine.Config.Reviewed() {
		if tally.Problems = nil; len(tally.Findings) == 0 {
			o.Status, o.Reason, o.report = report.StageNotChecked, report.NotConfigured, report.New(reviewStage)
		}
	}
	return nil
}

func (r *run) unreached() report.Reason {
	return unless(r.Fix || r.branch.HasCode() || len(r.branch.TestFiles())+len(r.reached()) > 0, r.codeless())
}

func (r *run) noCode() report.Reason {
	if slices.ContainsFunc(r.branch.Hunks, func(h *branch.Hunk) bool { return h.Inert }) {
		return unless(r.branch.HasCode(), report.OnlyCosmetic)
	}
	return unless(r.branch.HasCode(), r.codeless())
}

func (r *run) prove(ctx context.Context, o *outcome) error {
	err := r.proof.ProveTests(ctx)
	if err == nil && len(o.report.Tests)+len(o.report.Problems) == 0 {
		o.report.Conclusion = "the change adds or alters no test"
	}
	return err
}

func (r *run) unproven() report.Reason {
	return cmp.Or(r.red(), unless(r.outcome(proveStage).Status == report.StageRan, report.ProveUnfinished))
}

func (r *run) hunks(ctx context.Context, _ *outcome) error { return r.proof.RevertHunks(ctx) }

func (r *run) noProbes() report.Reason {
	onlyDocs := !slices.ContainsFunc(r.branch.Changes, func(c workspace.Change) bool {
		return r.branch.RoleOf(c) != layout.Docs
	})
	return cmp.Or(unless(len(r.engine.Config.Probes) > 0, report.NotConfigured), unless(!onlyDocs, r.codeless()))
}

func (r *run) probe(ctx context.Context, _ *outcome) error {
	return probe.RunIn(ctx, r.engine, probe.Options{Options: r.Options.Options})
}

// since names the base as the user did, or else by its commit.
func (r *run) since() string { return cmp.Or(r.Base, r.engine.Report.Base[:12]) }

func (r *run) audit(ctx context.Context, o *outcome) error {
	defer r.dropForeignFlags(o.report)
	return analysis.Audit.Stage(ctx, r.engine, r.since())
}

func (r *run) nothingToRecord() report.Reason {
	if analysis.CanRecord(r.engine, r.branch.Changes) {
		return report.Reason{}
	}
	return cmp.Or(r.unreached(), report.NothingToRecord.With(analysis.LanguageNames(), "such project"))
}

func (r *run) blindspots(ctx context.Context, o *outcome) error {
	defer r.dropForeignFlags(o.report)
	return analysis.Blindspots.Stage(ctx, r.engine, r.since())
}

// dropForeignFlags takes the flags that an analyzer's own command lacks out of its findings' commands.
func (r *run) dropForeignFlags(rep *report.Report) {
	foreign := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		known := name == "--tags" || name == "--skip" && rep.Command != auditStage
		return !known && slices.Contains(r.Flags, arg)
	}
	for i, f := range rep.Findings {
		rep.Findings[i].Command.Args = slices.DeleteFunc(f.Command.Args, foreign)
	}
}

func (r *run) noMutants() report.Reason {
	return cmp.Or(r.noCode(), unless(slices.ContainsFunc(r.branch.Hunks, func(h *branch.Hunk) bool {
		return !h.Inert && r.engine.Layout.Has(h.File) && lang.Of(h.File) != nil
	}), report.NothingMutable))
}

func (r *run) mutate(ctx context.Context, o *outcome) (err error) {
	options := mutate.Options{
		VerdictOptions: r.Mutation, Dir: r.Dir, Jobs: r.Jobs, NoCache: r.NoCache, Since: r.since(), AllowEmpty: true,
	}
	if !r.deadline.IsZero() {
		options.Budget = max(1, time.Until(r.deadline))
	}
	mutated, err := mutate.RunIn(ctx, r.engine, options)
	if err != nil {
		return err
	}
	o.report = mutated
	o.report.NotChecked = slices.DeleteFunc(o.report.NotChecked, func(n report.NotChecked) bool {
		// An operator that found no place in the change has left nothing out, and nor has a file that it leaves alone.
		// But a test that is not built here may be the one that kills a survivor.
		isBeside := n.File != "" && !r.changed(func(file string) bool { return layout.Within(n.File, file) })
		hasNoMutants := n.Code == report.Table.Code || n.Code == report.Generated.Code ||
			n.Code == report.NotBuilt.Code && len(mutated.Findings) == 0
		return n.Code == report.IdleOperator.Code || isBeside && hasNoMutants
	})
	// Show goes by the module that it is run in.
	for i, f := range o.report.Findings {
		finder, hasModules := lang.Of(f.File).(lang.ModuleFinder)
		if !hasModules {
			continue
		}
		module := finder.ModuleOf(r.engine.Layout, path.Dir(f.File))
		dir, err := filepath.Rel(r.Dir, r.engine.Repo.Path(module))
		if err == nil && module != finder.ModuleOf(r.engine.Layout, r.rel(r.Dir)) {
			o.report.Findings[i].Command.Dir = dir
		}
	}
	var statuses []string
	for _, m := range o.report.Mutants {
		status := string(m.Status)
		if m.Excused() {
			status = "accepted"
		} else if m.Why == mutant.Equivalent {
			status = string(m.Why)
		}
		if statuses = append(statuses, status); m.Why == mutant.OverBudget {
			o.Status, o.Reason, r.deadline = report.StagePartial, report.OverBudget, time.Now()
		}
	}
	slices.Sort(statuses)
	if o.report.Conclusion = report.Tally("mutant", statuses); len(statuses) == 0 && len(mutated.Problems) == 0 {
		o.report.Conclusion += ": the change writes no line that has one"
	}
	if o.report.Incomplete {
		o.Status, o.Reason = report.StagePartial, report.Interrupted
	}
	return nil
}

func (r *run) rel(path string) string {
	rel, _ := filepath.Rel(r.engine.Repo.Root, path) // both are absolute
	return filepath.ToSlash(rel)
}
