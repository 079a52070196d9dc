package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// DrillOptions say what to drill, and within which limits.
type DrillOptions struct {
	Options
	Names   []string // none for all
	All     bool     // a file of every folder, and not just of each at the top
	Files   []string // if there are any, just these; from the root
	Timeout time.Duration
	Memory  int64
}

// What came of a fault.
const (
	noticed = "noticed"
	missed  = "missed"
	unknown = "unknown"
)

// Drill breaks files in a copy, and reports the checks that still pass. It writes no receipt.
func Drill(ctx context.Context, o DrillOptions, observer Observer) (*report.Report, error) {
	return do(ctx, "gate drill", o.Options, func(g *gate) (err error) {
		g.report.Checks, g.report.Faults = nil, []report.Fault{}
		checks, err := g.loadChecks(ctx, o.Names...)
		if err != nil {
			return err
		}
		x, err := g.executor(ctx, observer)
		if err != nil {
			return err
		}
		for _, c := range checks {
			if err := x.drill(ctx, c, o); err != nil {
				return err
			}
		}
		var statuses []string
		for _, f := range g.report.Faults {
			statuses = append(statuses, f.Status)
		}
		g.report.Conclude()
		switch {
		case len(statuses) > 0:
			g.report.Conclusion = report.Tally("fault", statuses)
		case g.report.Verdict != report.Pass: // it says why there are none
		case len(o.Files) > 0:
			return report.Usagef("no check that is asked for covers %s, or has its canary there", report.List(o.Files))
		default:
			g.problem("There is nothing to drill. Give a [[check]] in %s a canary, or the files that it covers.", config.Name)
		}
		if len(o.Names)+len(o.Files) == 0 {
			g.listUncovered()
		}
		return nil
	})
}

func (g *gate) listUncovered() {
	for _, f := range g.current.Files {
		covers := func(c config.Check) bool { return c.Covers.Match(f.Path) }
		if source.LanguageOf(f.Path) != source.Data && f.Regular() && !slices.ContainsFunc(g.config.Checks, covers) {
			g.report.NotChecked = append(g.report.NotChecked, report.Uncovered.AboutFile(f.Path))
		}
	}
}

// A driller is one check in its copy.
type driller struct {
	*executor
	check    config.Check
	snapshot *workspace.Snapshot
	setup    runSetup
	baseline execution
	sandbox  *sandbox.Sandbox
}

// run runs the check in the copy as it stands. Only a confined run is denied anything.
func (d *driller) run(ctx context.Context, confined bool) (execution, error) {
	writable := append(d.setup.copy.Folders(), sandbox.RealPath(d.scratch))
	d.setup.sandbox = d.sandbox.Policy(confined, false, writable...)
	return d.execute(ctx, d.check, d.setup)
}

// deniedAccesses returns what the check does with no fault, and may not do with one.
func (d *driller) deniedAccesses(ctx context.Context) ([]sandbox.Access, error) {
	if d.sandbox == nil || proc.ReportsForbidden && len(d.baseline.Seen.Forbidden) == 0 {
		return nil, nil
	} else if err := d.setup.copy.Restore(ctx, nil); err != nil {
		return nil, err
	}
	e, err := d.run(ctx, true)
	return e.Seen.Forbidden, err
}

func (x *executor) drill(ctx context.Context, c config.Check, o DrillOptions) (err error) {
	if c.Canary == nil && len(c.Covers) == 0 {
		x.notChecked("whether "+c.Name+" can fail", report.NoCanary)
		return nil
	}
	x.reportUnbound(c)
	faults := x.faultsFor(c, o)
	if len(faults) == 0 {
		return nil
	}
	x.observer.Stage(c.Name + ": running it with no fault")
	d := &driller{executor: x, check: c}
	d.setup = runSetup{limits: proc.LimitsFor(proc.Usage{}, o.Timeout, o.Memory), out: io.Discard}
	if d.snapshot, d.setup.copy, err = x.copyFor(ctx, c); err != nil {
		return err
	}
	defer d.setup.copy.Close()
	if d.sandbox, err = pool.OpenSandbox(x.repo.Repo, d.setup.copy, x.config.Sandbox); err != nil {
		return err
	}
	defer d.sandbox.Close()
	defer func() { err = errors.Join(err, d.sandbox.PutBack()) }()
	var trouble string
	if d.baseline, trouble, err = d.runBaseline(ctx); err != nil {
		return err
	} else if trouble != "" {
		x.problem("%s cannot be drilled: in a copy with no fault it does not pass: %s", c.Name, trouble)
		x.notChecked("whether "+c.Name+" can fail", report.RedAnyway)
		return nil
	}
	d.setup.limits = proc.LimitsFor(d.baseline.Usage, o.Timeout, o.Memory)
	if needs, err := d.deniedAccesses(ctx); err != nil {
		return err
	} else if len(needs) > 0 {
		x.problem("%s cannot be drilled: it needs to %s, which changed code may not do.\n%s",
			c.Name, sandbox.Describe(needs), sandbox.Advice(needs))
		x.notChecked("whether "+c.Name+" can fail", report.NeedsAccess.With(sandbox.ExplainNeeds(needs)))
		return nil
	}
	return d.tryAll(ctx, faults)
}

// tryAll adds what came of each fault to the report.
func (d *driller) tryAll(ctx context.Context, faults []fault) error {
	name := d.check.Name
	var doubted []int // failures that do not name the broken file could be luck
	for i, f := range faults {
		d.observer.Stage(fmt.Sprintf("%s: fault %d of %d, in %s", name, i+1, len(faults), f.file))
		status, named, err := d.try(ctx, f)
		if err != nil {
			return err
		}
		if status == noticed && !named {
			doubted = append(doubted, len(d.report.Faults))
		}
		result := report.Fault{Check: name, File: f.file, Canary: f.canary, Status: status}
		d.report.Faults = append(d.report.Faults, result)
	}
	if len(doubted) == 0 {
		return nil
	}
	d.observer.Stage(name + ": running it again with no fault")
	_, trouble, err := d.runBaseline(ctx)
	if trouble != "" {
		d.problem("%s cannot be drilled: with no fault it passed at first, and then did not: %s", name, trouble)
		for _, at := range doubted {
			d.report.Faults[at].Status = unknown
		}
	}
	return err
}

// runBaseline runs the check with no fault, and says what is wrong if it does not pass.
func (d *driller) runBaseline(ctx context.Context) (e execution, trouble string, err error) {
	if err := d.setup.copy.Restore(ctx, nil); err != nil {
		return e, "", err
	}
	if e, err = d.run(ctx, false); err != nil {
		return e, "", err
	}
	outcome, note := e.outcome()
	if e.End != proc.Exited {
		note = pastLimit
	} else if outcome == receipt.Passed {
		return e, "", nil
	}
	lines := strings.Split(strings.TrimSpace(d.setup.copy.OriginalPaths(string(e.Stdout))), "\n")
	return e, strings.TrimSpace(note + "\n" + strings.Join(lines[max(0, len(lines)-10):], "\n")), nil
}

const pastLimit = "it was stopped at its limit of time or memory, which --timeout and --memory raise"

// try runs the check with a fault. Only its exit code counts: that is all that another caller would see.
func (d *driller) try(ctx context.Context, f fault) (status string, named bool, err error) {
	if f.canary { // any other fault is a syntax error, or a line for a linter
		tree := layout.New(d.repo.Root, workspace.Paths(d.current.Files), d.config)
		if why := pool.TooRisky(tree, layout.Variant{f.file: f.text}); why != "" {
			d.problem("The canary of %s was not tried: %s.", d.check.Name, why)
			return unknown, false, nil
		}
	}
	original := d.repo.Path(f.file)
	overlay, err := d.snapshot.Overlay(map[string][]byte{original: f.text})
	if err != nil {
		d.problem("%s cannot be drilled: %v", d.check.Name, err)
		return unknown, false, nil
	}
	if err := d.setup.copy.Restore(ctx, overlay); err != nil {
		return "", false, err
	} else if err := d.setup.copy.TouchOverlay(); err != nil {
		return "", false, err
	}
	var e execution
	opened, known := workspace.Opened([]string{original}, func() { e, err = d.run(ctx, true) })
	switch outcome, note := e.outcome(); {
	case err != nil:
		return "", false, err
	case e.End == proc.Denied:
		d.problem("%s gave no answer with a fault in %s: it tried to %s, and was stopped.\n%s",
			d.check.Name, f.file, sandbox.Describe(e.Seen.Forbidden), sandbox.Advice(e.Seen.Forbidden))
	case e.End != proc.Exited:
		d.problem("%s gave no answer with a fault in %s: %s.", d.check.Name, f.file, pastLimit)
	case outcome == receipt.Void:
		d.problem("%s gave no answer with a fault in %s: %s.", d.check.Name, f.file, note)
	case e.ExitCode != 0:
		name := []byte(path.Base(f.file))
		return noticed, bytes.Count(e.Stdout, name) > bytes.Count(d.baseline.Stdout, name), nil
	case len(opened) > 0:
		d.problem("%s cannot be drilled: it reads %s from your own tree, not from the copy that it runs in.\n"+
			"Look for the absolute path %s in its command, a link or a variable.",
			d.check.Name, f.file, d.repo.Root)
	default:
		if !known {
			d.notChecked("whether "+d.check.Name+" reads "+f.file+" from your own tree", report.ReadsUnseen)
		}
		d.reportMissed(f, e)
		return missed, false, nil
	}
	return unknown, false, nil
}

func (d *driller) reportMissed(f fault, e execution) {
	name := d.check.Name
	finding := report.Finding{
		Kind: ungoverned, Level: report.LevelFail, File: f.file, Line: f.line, Diff: f.diff,
		Command: command("drill", name, "--file", f.file),
	}
	if f.canary {
		finding.Kind = disarmed
		finding.Message = name + " still exits with 0 with its canary's edit made, so it no longer guards this. " +
			"Mend the check."
	} else {
		finding.Message = name + " says that it covers this file, and still exits with 0 with a fault in it. " +
			"Make the check look at it, or narrow its covers."
		if f.others > 0 {
			finding.Message += fmt.Sprintf("\nThe file stands for %s in %s.", report.Count(f.others, "other"), f.group)
		}
	}
	if len(e.tests.Failing) > 0 {
		finding.Message += "\n" + report.List(e.tests.Failing) + " does report a failure, and the command swallows it."
	}
	d.report.Add(finding, name)
}

// reportUnbound reports the files that a check is to guard, but whose change would not make it run.
func (g *gate) reportUnbound(c config.Check) {
	bound := g.current.binding(c.Inputs).files
	files := slices.DeleteFunc(workspace.Paths(g.current.Files), func(file string) bool {
		return contains(bound, file) || !c.Covers.Match(file) && (c.Canary == nil || c.Canary.File != file)
	})
	if len(files) > 0 {
		g.report.Add(report.Finding{
			Kind: ungoverned, Level: report.LevelFail, File: files[0], Line: 1, Command: command("drill", c.Name),
			Message: c.Name + " is to guard files that are not among its inputs, so its receipt outlives a fault in them: " +
				report.List(files) + ". Add them to inputs.",
		}, c.Name+" inputs")
	}
}

const (
	disarmed   = "disarmed"
	ungoverned = "ungoverned"
)
