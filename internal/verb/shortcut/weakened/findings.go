package weakened

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// addFindings adds one for each edit that lets some mutants through. Killers has the old test that kills each.
func addFindings(e *engine.Engine, b *branch.Branch, lost []report.Mutant, killers map[string]prove.OldTest) {
	// The first of a finding is the one that it shows.
	slices.SortStableFunc(lost, func(a, b report.Mutant) int {
		return cmp.Or(min(len(a.Benign), 1)-min(len(b.Benign), 1), readingCost(a)-readingCost(b))
	})
	for len(lost) > 0 {
		first := killers[lost[0].ID]
		hasOtherEdit := func(m report.Mutant) bool { return killers[m.ID].Edit != first.Edit }
		own := slices.DeleteFunc(slices.Clone(lost), hasOtherEdit)
		lost = slices.DeleteFunc(lost, func(m report.Mutant) bool { return !hasOtherEdit(m) })

		f := report.Finding{Kind: "test-weakened", Level: report.LevelFail}
		file, _ := filepath.Rel(e.Dir, e.Repo.Path(own[0].File)) // both are absolute
		f.Command = e.Command("mutate", "--mutant", own[0].ID, filepath.ToSlash(file))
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
		if own[0].Benign != "" {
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
	f.Message = fmt.Sprintf("%s %s. It caught this bug, and no test does now: at %s, %s.",
		killer.Suite.Short(killer.Name), edit, place, bug)
	if len(lost) > 1 {
		f.Message += " The same goes for " + report.Count(len(lost)-1, "more mutant") + "."
	}
	f.Message += " " + advice + "."
	f.Quote(original, replacement)
}
