package weakened

import (
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// spoilsEveryCall reports whether a mutant makes a result or an error wrong whatever the input. Any exact test kills
// such a mutant, so other tests that do are no stand-in for one which has stopped.
func spoilsEveryCall(m mutant.Mutant) bool {
	return m.Operator == mutant.Nudge || m.Operator == mutant.Reword
}

// focusOnCaught asks today's tests about the mutants that the old ones have killed, until each edit has a loss.
func (c *comparison) focusOnCaught(first *mutation.Sample) mutate.Focus {
	focus := mutate.Focus{Files: map[string]bool{}, Only: map[string]bool{}}
	tests, successors := map[string]bool{}, map[*source.Decl]map[string]bool{}
	for _, m := range c.caught {
		focus.Files[m.File], focus.Only[m.ID] = true, true
		t := c.killers[m.ID]
		if tests[t.Name] = true; t.Decl != nil && t.Decl.Role == source.Test && successors[t.Decl] == nil {
			successors[t.Decl] = c.namesOf(c.branch.Successors(t.Decl))
			maps.Copy(tests, successors[t.Decl])
		}
	}
	focus.Sample = &mutation.Sample{
		Tests: tests, Whole: true, Lead: first.Lead, First: first.First,
		Owns: func(m mutant.Mutant, test string) bool {
			t := c.killers[m.ID]
			return test == t.Name || successors[t.Decl][test]
		},
		Settles: func(earlier mutant.Mutant, v mutant.Verdict, later mutant.Mutant) bool {
			return c.isLoss(earlier, v) && c.killers[earlier.ID].Edit == c.killers[later.ID].Edit && !c.isMinor(earlier)
		},
	}
	return focus
}

// namesOf returns those of today's tests that some declarations make.
func (c *comparison) namesOf(decls []*source.Decl) map[string]bool {
	names := map[string]bool{}
	for _, s := range c.engine.Suites {
		baseline, _ := c.engine.Baseline(s) // empty if it has not run
		for _, test := range baseline.Tests {
			if slices.Contains(decls, s.Locate(c.engine.Layout, test)) {
				names[test.Name] = true
			}
		}
	}
	return names
}

// isLoss reports whether today's tests miss a mutant, or its killer still makes a call that it spoils, and passes.
func (c *comparison) isLoss(m mutant.Mutant, v mutant.Verdict) bool {
	t := c.killers[m.ID]
	return v.Status.Missed() || v.PassesOwn && spoilsEveryCall(m) && t.Runs && t.Decl != nil && t.Decl.Role == source.Test
}

// isMinor reports whether a mutant is seldom worth a test. The words of an error that the change itself writes are
// not, since it may have given the error a type to be known by.
func (c *comparison) isMinor(m mutant.Mutant) bool {
	writesIt := func(h *branch.Hunk) bool { return h.File == m.File && h.NewFrom <= m.Line && m.Line < h.NewTo }
	return m.Benign != "" || m.Operator == mutant.Reword && slices.ContainsFunc(c.branch.Hunks, writesIt)
}

// isIgnored reports whether a mutant is not worth a run.
func isIgnored(m mutant.Mutant) bool {
	return m.Equivalent != "" || m.Noise != "" && (m.Noise != noise.Wording || m.Operator != mutant.Reword)
}

// losses returns the mutants that today's tests have let through, and lists those that they could not be given.
func (c *comparison) losses(now *report.Report) (lost []report.Mutant) {
	if len(now.Mutants)+len(now.Problems) == 0 { // no suite is left in their language
		for _, m := range c.caught {
			lost = append(lost, report.Mutant{Mutant: m.Mutant, Verdict: mutant.Verdict{Status: mutant.Uncovered}})
		}
	}
	for _, m := range now.Mutants {
		if c.isLoss(m.Mutant, m.Verdict) {
			lost = append(lost, m)
		} else if m.Why == mutant.Confined {
			c.engine.NotChecked(report.Confined.With(m.Detail).AboutLine(m.File, m.Line))
		}
	}
	return lost
}
