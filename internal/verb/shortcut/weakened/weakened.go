// Package weakened finds the bugs that the base's tests catch and today's do not.
//
// The old tests that a change edits are run against mutants of the code that they reach (scope.go). Today's tests then
// get the mutants that those have killed, and findings.go reports the ones that they miss.
package weakened

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	return compare(ctx, e, b, old, o, mutate.Judge)
}

// A judgeFunc gives some mutants their verdicts, with the tests of an engine.
type judgeFunc func(context.Context, *engine.Engine, mutate.VerdictOptions, mutate.Focus) (*report.Report, error)

func compare(
	ctx context.Context, e *engine.Engine, b *branch.Branch, old prove.OldTests, o mutate.VerdictOptions, run judgeFunc,
) error {
	old.Edited = slices.DeleteFunc(old.Edited, func(t prove.OldTest) bool {
		if t.Suite.Language() == nil {
			e.NoteUnchecked("whether the edited tests of "+t.Suite.Name+" catch what they did", report.NoMutantsForSuite)
		}
		return t.Suite.Language() == nil
	})
	focus := focusOn(e, b, old, o.Exact)
	if len(focus.Files) == 0 {
		return nil
	}
	judge := func(
		whose string, with *engine.Engine, o mutate.VerdictOptions, focus mutate.Focus,
	) ([]report.Mutant, error) {
		judged, err := run(ctx, with, o, focus)
		for _, problem := range judged.Problems {
			problem = "The change edits tests, and " + whose + " could not judge mutants:\n" + problem
			e.Report.Problems = append(e.Report.Problems, problem)
		}
		return judged.Mutants, cmp.Or(err, ctx.Err())
	}
	e.Observer.Stage("finding the bugs that the old tests catch")
	before, err := judge("the old ones", old.Engine, skipping(o, old.Red), focus)
	if err != nil {
		return err
	}
	killers, unsampled := map[string]prove.OldTest{}, 0
	caught := mutate.Focus{Files: map[string]bool{}, Only: map[string]bool{}}
	for _, m := range before {
		at := slices.IndexFunc(old.Edited, func(t prove.OldTest) bool { return slices.Contains(m.KilledBy, t.Name) })
		if at >= 0 && m.Status.Detected() && m.Why != mutant.Sometimes {
			killers[m.ID], caught.Files[m.File], caught.Only[m.ID] = old.Edited[at], true, true
		} else if m.Why == mutant.OverBudget {
			unsampled++
		}
	}
	if more := report.Count(unsampled, "more mutant"); unsampled > 0 {
		e.NoteUnchecked("the edited tests on "+more, report.NotSampled.With(focus.Sample.Most))
	}
	var lost []report.Mutant
	if len(killers) > 0 {
		e.Observer.Stage("seeing whether today's tests catch them")
		lost, err = judge("today's", e, o, caught)
		lost = slices.DeleteFunc(lost, func(m report.Mutant) bool { return !m.Status.Missed() })
	}
	e.Report.Conclusion = fmt.Sprintf("%s: %s killed before, %d missed now",
		report.Count(len(old.Edited), "edited test"), report.Count(len(killers), "mutant"), len(lost))
	addFindings(e, b, lost, killers)
	return err
}

// skipping returns the options with some tests left out.
func skipping(o mutate.VerdictOptions, tests []string) mutate.VerdictOptions {
	var patterns []string
	for _, name := range tests {
		patterns = append(patterns, engine.SkipExactly(name))
	}
	if o.Filter.Skip != "" {
		patterns = append(patterns, o.Filter.Skip)
	}
	o.Filter.Skip = strings.Join(patterns, "|")
	return o
}
