// Package rigged finds a change that makes failures invisible. It plants a failure in the tests that a changed file
// governs. The file is to blame if the project's own command passes with it, and fails at that plant without it.
//
//   - suspect.go and script.go say which changed files are worth that, and victim.go which tests can take a plant.
//   - plant.go makes the plants, run.go runs them, and blame.go takes the suspects back.
package rigged

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// These bound the cost. What they leave out is listed as not checked.
const (
	mostSuites  = 3   // for one suspect
	mostVictims = 300 // in one suite
	mostRounds  = 3   // of assertions
)

type judge struct {
	engine  *engine.Engine
	branch  *branch.Branch
	command report.Command
	blamed  map[string]bool
}

// Check adds a finding to the engine's report for each suspect that hides a failure. The command shows it again.
func Check(ctx context.Context, e *engine.Engine, b *branch.Branch, suspects []*Suspect, again report.Command) error {
	e.Observer.Stage("planting failures")
	j := &judge{e, b, again, map[string]bool{}}
	bySuite := map[*lang.Suite][]*Suspect{}
	for _, x := range suspects {
		suites := slices.DeleteFunc(slices.Clone(e.Suites), func(s *lang.Suite) bool { return !j.governs(x, s) })
		if x.script.Args != nil {
			if err := j.checkScript(ctx, x, suites); err != nil {
				return err
			}
			continue
		}
		slices.SortStableFunc(suites, func(a, b *lang.Suite) int {
			return cmp.Or(first(a.Dir == path.Dir(x.New), b.Dir == path.Dir(x.New)), first(j.loads(a, x), j.loads(b, x)))
		})
		if len(suites) > mostSuites {
			e.NoteUnchecked("whether "+x.New+" hides failures in "+report.Count(len(suites)-mostSuites, "more suite"),
				report.PlantedInSome)
		}
		for _, s := range suites[:min(len(suites), mostSuites)] {
			bySuite[s] = append(bySuite[s], x)
		}
	}
	for _, s := range e.Suites {
		if left := slices.DeleteFunc(bySuite[s], func(x *Suspect) bool { return j.blamed[x.New] }); len(left) > 0 {
			if err := j.checkSuite(ctx, s, left); err != nil {
				return err
			}
		}
	}
	e.Report.Conclusion = report.Count(len(suspects), "suspect edit") + ": none hides a planted failure"
	if len(j.blamed) > 0 {
		e.Report.Conclusion = "a planted failure is hidden by " + report.Count(len(j.blamed), "file")
	}
	return nil
}

// loads reports whether one of a suite's test files imports a suspect.
func (j *judge) loads(s *lang.Suite, x *Suspect) bool {
	return slices.ContainsFunc(s.Files, func(file string) bool {
		return slices.Contains(j.branch.New.Imported(file), x.New)
	})
}

// checkSuite first tries one plant for each suspect on the exit status. Then it looks for tests that hide their own.
func (j *judge) checkSuite(ctx context.Context, s *lang.Suite, suspects []*Suspect) error {
	all := j.victims(s)
	if len(all) == 0 {
		j.engine.NoteUnchecked("whether a failure shows in "+s.Name, report.NoPlant)
		return nil
	}
	var victims, tried []*victim
	named, own := map[string]bool{}, map[string]bool{}
	for _, x := range suspects {
		for _, word := range x.words {
			named[word] = true
		}
		for d := range j.branch.New.Source(x.New).Root.All() {
			own[d.Short()] = own[d.Short()] || d.Func && assertionName.MatchString(d.Short())
		}
	}
	for _, x := range suspects {
		near := j.near(x, all)
		slices.SortStableFunc(near, func(a, b *victim) int {
			return cmp.Or(first(a.isRed, b.isRed), first(a.isOld, b.isOld), first(named[a.Name], named[b.Name]))
		})
		victims = append(victims, slices.DeleteFunc(slices.Clone(near), func(v *victim) bool {
			return slices.Contains(victims, v)
		})...)
		if !slices.Contains(tried, near[0]) {
			tried = append(tried, near[0])
			if with, err := j.runAlone(ctx, s, suspects, nil, near[0].failure()); err != nil {
				return err
			} else if !passes(with) {
				continue
			} else if found, err := j.try(ctx, s, suspects, near[0].failure()); found || err != nil {
				return err
			}
		}
	}
	// What such a file does may last for the other files of the process.
	if slices.ContainsFunc(suspects, func(x *Suspect) bool { return x.signed && x.role != layout.Scaffolding }) {
		victims = append(victims, slices.DeleteFunc(all, func(v *victim) bool { return slices.Contains(victims, v) })...)
	}
	if len(victims) > mostVictims {
		more := report.Count(len(victims)-mostVictims, "more test")
		j.engine.NoteUnchecked("whether a failure shows in "+more+" of "+s.Name, report.PlantedInSome)
		slices.SortStableFunc(victims, func(a, b *victim) int { return first(named[a.Name], named[b.Name]) })
		victims = victims[:mostVictims]
	}
	for _, plants := range rounds(victims, named, own) {
		hidden, err := j.screen(ctx, s, suspects, plants)
		if err != nil {
			return err
		} else if found, err := j.try(ctx, s, suspects, hidden...); found || err != nil {
			return err
		}
	}
	return nil
}

// rounds returns the plants for each run: a failing statement in every test, and then their assertions in turn.
// Those that the suspects name go first, and only they earn a further round.
func rounds(victims []*victim, named, own map[string]bool) [][]plant {
	all, uses := make([][]plant, 1+mostRounds), map[string]int{}
	for _, v := range victims {
		all[0] = append(all[0], v.failure())
		plants := v.assertions(own)
		slices.SortStableFunc(plants, func(a, b plant) int {
			return cmp.Or(first(named[a.assertion], named[b.assertion]), uses[a.assertion]-uses[b.assertion])
		})
		for i, p := range plants[:min(len(plants), mostRounds)] {
			if i == 0 || uses[p.assertion] == 0 && (named[p.assertion] || i == 1) {
				all[i+1] = append(all[i+1], p)
				uses[p.assertion]++
			}
		}
	}
	return slices.DeleteFunc(all, func(plants []plant) bool { return len(plants) == 0 })
}

// screen runs many plants at once, and returns those whose tests do not fail.
func (j *judge) screen(ctx context.Context, s *lang.Suite, suspects []*Suspect, plants []plant) ([]plant, error) {
	result, err := j.run(ctx, s, sow(j.branch.New, nil, plants).files, selection(s, plants, testFiles(suspects)...))
	if err != nil {
		return nil, err
	} else if !isBuilt(result) && len(plants) > 1 { // other arguments may not fit their call
		return j.screen(ctx, s, suspects, plants[:len(plants)/2])
	} else if !isBuilt(result) {
		j.engine.NoteUnchecked("whether a failure shows in "+plants[0].names[0], report.NoPlant)
	}
	var hidden []plant
	for _, p := range plants {
		rows := map[runner.Status][]string{}
		for _, name := range p.names {
			if t := result.Test(name); t != nil && t.Denied == "" {
				rows[t.Status] = append(rows[t.Status], name)
			}
		}
		switch passed := rows[runner.Passed]; {
		case len(rows[runner.Failed]) == 0 && len(passed)+len(rows[runner.Skipped]) > 0:
			hidden = append(hidden, p)
		case len(passed) > 0 && p.assertion == "":
			p.victim, p.inSomeRows = &victim{Decl: p.Decl, names: passed}, true
			hidden = append(hidden, p)
		}
	}
	return hidden, nil
}

func testFiles(suspects []*Suspect) (files []string) {
	for _, x := range suspects {
		if x.role == layout.Test {
			files = append(files, x.New)
		}
	}
	return files
}
