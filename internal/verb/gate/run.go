package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// RunOptions say which checks to run.
type RunOptions struct {
	Options
	Names  []string // none for all
	Again  bool     // also those that are not owed
	Runs   int      // if not 0, so many times whether or not they are owed
	Export string   // a folder for their receipts
}

// Run runs checks in the user's tree, one at a time, and writes a receipt for each run.
func Run(ctx context.Context, o RunOptions, observer Observer) (*report.Report, error) {
	return do(ctx, "gate run", o.Options, func(g *gate) error {
		asked, err := g.loadChecks(ctx, o.Names...)
		if err != nil {
			return err
		}
		a := scope{asked: asked, byName: len(o.Names) > 0, failedRuns: map[string]receipt.Receipt{}}
		err = g.runAll(ctx, o, a, observer)
		if ctx.Err() != nil { // the report still says what is owed
			g.report.Incomplete = true
			ctx = context.WithoutCancel(ctx)
			if err = g.repo.RestartKeeper(); err != nil {
				return err
			} else if err = g.readFiles(ctx); err != nil {
				return err
			}
		} else if err != nil {
			g.problem("%v", err)
		}
		a.cutShort = err != nil || g.report.Incomplete
		if err := g.openStore(); err != nil { // with what others have written meanwhile
			return err
		}
		if o.Export != "" {
			if _, err := g.export(o.Export, asked); err != nil {
				g.problem("%v", err)
			}
		}
		return g.fillReport(ctx, a)
	})
}

// Bisect runs checks afresh for git bisect. Only this run counts: an earlier red may have been chance.
// The verdict is unverified where the run shows nothing about the commit.
func Bisect(ctx context.Context, o RunOptions, observer Observer) (*report.Report, error) {
	return do(ctx, "gate run", o.Options, func(g *gate) error {
		asked, err := g.loadChecks(ctx, o.Names...)
		if err != nil {
			return err
		}
		a := scope{asked: asked, failedRuns: map[string]receipt.Receipt{}}
		o.Again = true
		if err := g.runAll(ctx, o, a, observer); err != nil {
			return err
		}
		for _, c := range asked {
			if r, didNotPass := a.failedRuns[c.Name]; r.Outcome == receipt.Failed {
				g.addFinding(failed, report.LevelFail, c.Line, c.Name, c.Name+": "+r.Note+".", command("run", c.Name, "--bisect"))
			} else if didNotPass || c.Manual != "" {
				g.problem("%s shows nothing about this commit: %s.", c.Name, cmp.Or(r.Note, "it is manual"))
			}
		}
		return nil
	})
}

func (g *gate) runAll(ctx context.Context, o RunOptions, a scope, observer Observer) error {
	deferrals, err := g.deferrals(ctx)
	if err != nil {
		return err
	}
	var x *executor
	for _, c := range a.asked {
		s := g.history(c).status(c, time.Now())
		if !s.satisfied() && !a.byName {
			deferrals.apply(&s)
		}
		if c.Manual != "" || !s.Owed() && !o.Again && o.Runs == 0 {
			continue
		}
		if x == nil {
			if x, err = g.executor(ctx, observer); err != nil {
				return err
			}
		}
		for run, runs := 1, cmp.Or(o.Runs, *c.Runs); run <= runs; run++ {
			title := c.Name
			if runs > 1 {
				title += fmt.Sprintf(" (%d of %d)", run, runs)
			}
			observer.Warn(title + ": running " + report.Gist(strings.ReplaceAll(c.Run, "\n", " ; ")))
			r, err := x.runAndRecord(ctx, c)
			if r.ExitCode != nil && r.Outcome != receipt.Passed {
				a.failedRuns[c.Name] = r
			}
			if err != nil {
				return err
			}
			if r.Outcome != receipt.Passed {
				observer.Warn(title + ": no pass: " + r.Note)
				break
			}
			observer.Warn(fmt.Sprintf("%s: passed in %.1f s", title, r.Seconds))
		}
	}
	return nil
}
