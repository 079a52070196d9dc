// Package weakened finds the bugs that the base's tests catch and today's do not.
//
// The old tests that a change edits are run against mutants of the code that they reach (scope.go). Today's tests then
// get the mutants that those have killed (losses.go), and findings.go reports the ones that they miss.
package weakened

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// Compare adds its findings to the report of an engine that has today's tests.
func Compare(
	ctx context.Context, e *engine.Engine, b *branch.Branch, old prove.OldTests, o mutate.VerdictOptions,
) error {
	return (&comparison{engine: e, branch: b, old: old, judge: mutate.Judge}).run(ctx, o)
}

// A comparison is the work on one change.
type comparison struct {
	engine *engine.Engine
	branch *branch.Branch
	old    prove.OldTests
	judge  func(context.Context, *engine.Engine, mutate.VerdictOptions, mutate.Focus) (*report.Report, error)

	caught  []report.Mutant          // by the edited tests as they were
	killers map[string]prove.OldTest // of those, by their ids
}

func (c *comparison) run(ctx context.Context, o mutate.VerdictOptions) error {
	e := c.engine
	c.old.Edited = slices.DeleteFunc(c.old.Edited, func(t prove.OldTest) bool {
		if t.Suite.Language() == nil {
			e.NoteUnchecked("whether the edited tests of "+t.Suite.Name+" catch what they did", report.NoMutantsForSuite)
		}
		return t.Suite.Language() == nil
	})
	focus := focusOn(e, c.branch, c.old, o.Exact)
	if len(focus.Files) == 0 {
		return nil
	}
	e.Observer.Stage("finding the bugs that the old tests catch")
	withoutReds := o
	for _, name := range c.old.Red {
		withoutReds.Filter = withoutReds.Filter.Without(engine.SkipExactly(name))
	}
	before, err := c.verdicts(ctx, "the old ones", c.old.Engine, withoutReds, focus)
	if err != nil {
		return err
	}
	c.keepKillsOfEdited(before.Mutants, focus.Sample.Most)
	var lost []report.Mutant
	if len(c.caught) > 0 {
		e.Observer.Stage("seeing whether today's tests catch them")
		now, err := c.verdicts(ctx, "today's", e, o, c.focusOnCaught(focus.Sample))
		if err != nil {
			return err
		}
		lost = c.losses(now)
	}
	e.Report.Conclusion = fmt.Sprintf("%s: %s killed before, %d missed now",
		report.Count(len(c.old.Edited), "edited test"), report.Count(len(c.caught), "mutant"), len(lost))
	c.addFindings(lost)
	return nil
}

// verdicts judges some mutants with the tests of an engine. A problem of that run is one of the comparison's.
func (c *comparison) verdicts(
	ctx context.Context, whose string, with *engine.Engine, o mutate.VerdictOptions, focus mutate.Focus,
) (*report.Report, error) {
	judged, err := c.judge(ctx, with, o, focus)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	for _, problem := range judged.Problems {
		problem = "The change edits tests, and " + whose + " could not judge mutants:\n" + problem
		c.engine.Report.Problems = append(c.engine.Report.Problems, problem)
	}
	return judged, nil
}

// keepKillsOfEdited keeps the mutants that an edited test has killed, and lists those that the sample had no room for.
func (c *comparison) keepKillsOfEdited(judged []report.Mutant, most int) {
	c.killers = map[string]prove.OldTest{}
	unsampled := 0
	for _, m := range judged {
		at := slices.IndexFunc(c.old.Edited, func(t prove.OldTest) bool { return slices.Contains(m.KilledBy, t.Name) })
		if at >= 0 && m.Status.Detected() && m.Why != mutant.Sometimes {
			c.caught, c.killers[m.ID] = append(c.caught, m), c.old.Edited[at]
		} else if m.Why == mutant.OverBudget {
			unsampled++
		}
	}
	if unsampled > 0 {
		c.engine.NoteUnchecked("the edited tests on "+report.Count(unsampled, "more mutant"), report.NotSampled.With(most))
	}
}
