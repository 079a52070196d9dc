package mutation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	// longRun is the estimate from which it is announced.
	longRun = 10 * time.Second
	// buildTime is a guess at what a mutant's own build takes.
	buildTime = time.Second
)

// ErrBudget means that the deadline came first.
var ErrBudget = errors.New("the budget ran out")

// Within returns a context that ends at the deadline, with [ErrBudget] as its
// cause. It is for the work before the first mutant, which can be dropped at any point.
func (o Options) Within(ctx context.Context) (context.Context, context.CancelFunc) {
	if o.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, o.Deadline, ErrBudget)
}

// checkBudget refuses a run unless there is time for it, and for the control that a kill would need.
func (c *checker) checkBudget(sel selection) error {
	if !c.Deadline.IsZero() && time.Until(c.Deadline) < 2*c.usual(sel).Wall {
		return ErrBudget
	}
	return nil
}

// attempt makes one run with the mutant, if there is time.
func (mc *mutantCheck) attempt(ctx context.Context, sel selection, limits proc.Limits) (target.Outcome, error) {
	if err := mc.checkBudget(sel); err != nil {
		return target.Outcome{}, err
	}
	return mc.runOnce(ctx, sel.request(mc.m.index, limits))
}

// warnOfDuration says how long the mutants will take, if that is long. It supposes
// that one in five survives, and that a kill takes half of the quick tests.
func (c *checker) warnOfDuration(pending []*mutantState) {
	const survivors = 5
	var total time.Duration
	for _, m := range pending {
		var cost, kill time.Duration
		for _, l := range m.diffs {
			s := l.suite
			share := time.Duration(len(c.pool.Workers))
			if s.alone.Load() {
				share = 1
			}
			all := c.usual(s.all(quick, target.Switched)).Wall + c.Fixtures.ResetCost(s.fixture)
			first := all
			for _, seen := range l.tests {
				if seen.slow {
					all, first = all+s.start.Wall+seen.cost, max(first, seen.cost)
				}
			}
			if kill = max(kill, (s.start.Wall+first)/2/share); s.repeatKills.Load() {
				kill *= 2
			}
			cost += all / share
		}
		if !c.Matrix {
			cost = (cost + (survivors-1)*kill) / survivors
		}
		if total += cost; len(c.newCheck(m).plainRuns()) > 0 {
			total += buildTime / time.Duration(len(c.pool.Workers))
		}
	}
	if total < longRun {
		return
	}
	text := fmt.Sprintf("an estimate: about %s for %s", total.Round(longRun/2), report.Count(len(pending), "mutant"))
	if c.Deadline.IsZero() {
		text += "; --since, --budget or --shard makes that shorter"
	} else {
		text += fmt.Sprintf(", and %s of the budget is left", max(0, time.Until(c.Deadline).Round(time.Second)))
	}
	c.observer.Warn(text)
}
