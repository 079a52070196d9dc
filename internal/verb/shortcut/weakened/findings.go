package weakened

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// addFindings adds one for each edit that lets some mutants through.
func (c *comparison) addFindings(lost []report.Mutant) {
	e, b, killers := c.engine, c.branch, c.killers
	rank := map[bool]int{true: 1}
	// The first of a finding is the one that it shows.
	slices.SortStableFunc(lost, func(a, b report.Mutant) int {
		return cmp.Or(rank[c.isMinor(a.Mutant)]-rank[c.isMinor(b.Mutant)], readingCost(a)-readingCost(b))
	})
	for len(lost) > 0 {
		first := killers[lost[0].ID]
		hasOtherEdit := func(m report.Mutant) bool { return killers[m.ID].Edit != first.Edit }
		own := slices.DeleteFunc(slices.Clone(lost), hasOtherEdit)
		lost = slices.DeleteFunc(lost, func(m report.Mutant) bool { return !hasOtherEdit(m) })

		f := report.Finding{Kind: "test-weakened", Level: report.LevelFail}
		file, _ := filepath.Rel(e.Dir, e.Repo.Path(own[0].File)) // both are absolute
		args := []string{"mutate", "--mutant", own[0].ID, filepath.ToSlash(file)}
		if mutant.Subtle(own[0].Operator) {
			args = slices.Insert(args, 1, "--operators", own[0].Operator)
		}
		f.Command = e.Command(args...)
		for _, m := range own {
			if f.Mutants = append(f.Mutants, m.ID); !slices.Contains(f.Tests, killers[m.ID].Name) {
				f.Tests = append(f.Tests, killers[m.ID].Name)
			}
		}
		slices.Sort(f.Tests)
		if first.Edit != nil {
			f.File, f.Line, f.Diff = b.Excerpt(first.Edit)
		} else if first.Decl != nil {
			f.File, f.Line = first.Decl.File.Path, first.Decl.Line()
		}
		if c.isMinor(own[0].Mutant) {
			f.Level = report.LevelNote
		}
		describe(&f, first, own)
		e.Report.Add(f, "")
	}
}

// readingCost is lowest for the mutant that makes the clearest example: a short one that replaces something.
func readingCost(m report.Mutant) int {
	const removal = 40
	return len(m.Original) + cmp.Or(len(m.Replacement), removal)
}

func describe(f *report.Finding, killer prove.OldTest, lost []report.Mutant) {
	m := lost[0]
	original, replacement := report.Gist(m.Original), report.Gist(m.Replacement)
	bug := original + " becomes " + replacement
	if replacement == "" {
		bug = original + " is removed"
	}
	edit, advice := "is edited", "Put back what it checked"
	isOwnEdit := killer.Edit == nil || killer.Edit.Old != nil && killer.Edit.Old == killer.Decl
	if !killer.Runs {
		edit, advice = "is removed or turned off", "Keep it, or have another test check that"
	}
	if !isOwnEdit && killer.Runs {
		edit = "depends on what is edited here"
	} else if !isOwnEdit {
		edit = "no longer runs after this edit"
	}
	place := fmt.Sprintf("%s:%d", m.File, m.Line)
	if m.Function != "" {
		place += " in " + m.Function
	}
	now := "no test does now"
	if !m.Status.Missed() {
		now = "now passes with it"
	}
	f.Message = fmt.Sprintf("%s %s. It caught this bug, and %s: at %s, %s.",
		killer.Suite.Short(killer.Name), edit, now, place, bug)
	if !m.Status.Missed() {
		f.Message += " Another test still catches it, but may not try the same inputs."
	}
	if len(lost) > 1 {
		f.Message += " The same goes for " + report.Count(len(lost)-1, "more mutant") + "."
	}
	f.Message += " " + advice + "."
	f.Quote(original, replacement)
}
