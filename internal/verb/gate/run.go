package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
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
		asked, err := g.lookFor(ctx, o.Names...)
		if err != nil {
			return err
		}
		a := accounting{asked: asked, byName: len(o.Names) > 0, spoiled: map[string]receipt.Receipt{}}
		err = g.runAll(ctx, o, a, observer)
		if ctx.Err() != nil { // what is owed is told all the same
			g.report.Incomplete, ctx = true, context.WithoutCancel(ctx)
			g.keeper.Close()
			if g.keeper, err = proc.NewKeeper(); err != nil {
				return err
			} else if err = g.lookAgain(ctx); err != nil {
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
		return g.account(ctx, a)
	})
}

// Bisect runs checks afresh for git bisect. Only this run counts: an earlier red may have been chance.
// The verdict is unverified where the run shows nothing about the commit.
func Bisect(ctx context.Context, o RunOptions, observer Observer) (*report.Report, error) {
	return do(ctx, "gate run", o.Options, func(g *gate) error {
		asked, err := g.lookFor(ctx, o.Names...)
		if err != nil {
			return err
		}
		a := accounting{asked: asked, spoiled: map[string]receipt.Receipt{}}
		o.Again = true
		if err := g.runAll(ctx, o, a, observer); err != nil {
			return err
		}
		for _, c := range asked {
			if r, spoiled := a.spoiled[c.Name]; r.Outcome == receipt.Failed {
				g.find(failed, report.LevelFail, c.Line, c.Name, c.Name+": "+r.Note+".", command("run", c.Name, "--bisect"))
			} else if spoiled || c.Manual != "" {
				g.problem("%s shows nothing about this commit: %s.", c.Name, cmp.Or(r.Note, "it is manual"))
			}
		}
		return nil
	})
}

func (g *gate) runAll(ctx context.Context, o RunOptions, a accounting, observer Observer) error {
	deferrals, err := g.deferrals(ctx)
	if err != nil {
		return err
	}
	var x *executor
	for _, c := range a.asked {
		s := g.history(c).stand(c, time.Now())
		if !s.earned() && !a.byName {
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
			r, err := x.earn(ctx, c)
			if r.ExitCode != nil && r.Outcome != receipt.Passed {
				a.spoiled[c.Name] = r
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
