package analyzers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A branch is the body of an "if" that changes something.
type branch struct {
	choice *flow.Node
	writes []write
}

// maxBranches is how many of a function are combined. JavaScript has 31 bits for a set of them.
const maxBranches = 30

// planCombinations finds the branches of a function that change the same state, and have each been taken,
// but never in one call.
func planCombinations(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	for fn := range nodesIn(r.code, flow.Function) {
		if !r.isChosen(fn) || !canProbe(fn.File) || fn.Label() == "constructor" || readsAllVariables(fn) {
			continue
		}
		branches := r.branchesOf(fn)
		if len(branches) > maxBranches {
			branches = branches[:maxBranches]
			pass.NotChecked(report.TooManyBranches.With(maxBranches).About(placeOf(fn)))
		}
		if len(branches) < 2 {
			continue
		}
		var blocks []*flow.Node
		for _, b := range branches {
			blocks = append(blocks, b.choice.Body)
		}
		recorded := r.probeBranches(fn, blocks)
		r.afterRun(func() { reportCombination(pass, fn, branches, recorded) })
	}
	return nil
}

// branchesOf returns those of a function that change something which another changes too.
func (p *program) branchesOf(fn *flow.Node) []branch {
	var all []branch
	for choice := range fn.Body.OwnCode(flow.If) {
		if writes := p.writesOf(choice); len(writes) > 0 && choice.Enclosing(flow.Function, flow.Handler) == fn {
			all = append(all, branch{choice, writes})
		}
	}
	isPaired := map[*flow.Node]bool{}
	for i, a := range all {
		for _, b := range all[i+1:] {
			if shared, _ := sharedBy(a, b); shared != "" && areIndependent(fn, a, b) {
				isPaired[a.choice], isPaired[b.choice] = true, true
			}
		}
	}
	return slices.DeleteFunc(all, func(b branch) bool { return !isPaired[b.choice] })
}

// reportCombination reports the first of a function, since one more case often closes the other gaps too.
func reportCombination(pass *lang.Pass, fn *flow.Node, branches []branch, recorded *probe) {
	follows := func(i, j int) bool { return areIndependent(fn, branches[i], branches[j]) }
	for _, indexes := range lang.UntriedSets(maps.Keys(recorded.sets), len(branches), follows) {
		var choices []*flow.Node
		var quoted []string
		shared, links, matters := "", 0, len(indexes) == 3
		key := fn.Qualified()
		for n, i := range indexes {
			choice := branches[i].choice
			choices, key = append(choices, choice), key+": "+report.Gist(choice.Test.Source())
			quoted = append(quoted, fmt.Sprintf("`%s` (line %d)", report.Gist(choice.Test.Source()), choice.Line()))
			for _, j := range indexes[n+1:] {
				if place, conflict := sharedBy(branches[i], branches[j]); place != "" {
					shared, links, matters = place, links+1, matters || conflict
				}
			}
		}
		if links < len(indexes)-1 || !matters || !slices.ContainsFunc(spansOf(choices...), pass.Touched) {
			continue
		}
		message := lang.CombinationMessage(shortName(fn), quoted, "they change the same state", shared)
		pass.Report(diagnosticAt(choices[0], key, message, choices...))
		return
	}
}

// sharedBy returns a place that a branch and a later one both write, or "". Conflict says that their order matters.
func sharedBy(a, b branch) (place string, conflict bool) {
	for _, x := range a.writes {
		for _, y := range b.writes {
			if x.place != y.place || x.constant != "" && x.constant == y.constant || isScratch(x.place, a, b) {
				continue
			} else if place = x.place; x.conflicts(y) {
				return place, true
			}
		}
	}
	return place, false
}

// isScratch reports whether a variable has served its purpose before a later branch writes it again:
// it is handed to something between the two, or nothing reads it after them.
func isScratch(place string, a, b branch) bool {
	usedBetween, usedAfter := false, false
	for name := range a.choice.Enclosing(flow.Function).OwnCode(flow.Name) {
		if name.Name != place || !name.IsRead() {
			continue
		}
		isArgument := name.Parent.Is(flow.Call) && name.Parent.Value != name
		usedBetween = usedBetween || isArgument && name.Start > a.choice.Body.Start && name.Start < b.choice.Start
		usedAfter = usedAfter || name.Start >= b.choice.End || !name.Var.IsLocal() || name.Var.Param != nil
	}
	return !strings.Contains(place, ".") && (usedBetween || !usedAfter)
}

// areIndependent reports whether nothing in a function keeps a branch and a later one from being taken in one call.
func areIndependent(fn *flow.Node, a, b branch) bool {
	// Only what lies around one and not the other counts. If one "if" or one switch holds both, they exclude each other.
	common := flow.Find(a.choice.Ancestors(), func(at *flow.Node) bool { return at.Holds(b.choice) })
	if a.choice.Holds(b.choice) || !common.Is(flow.Block) {
		return false
	}
	var reads [2][]string
	for i, one := range []branch{a, b} {
		for at := one.choice.Body; at != common; at = at.Parent {
			if at.Is(flow.Block) && i == 0 && alwaysLeaves(at.Items[len(at.Items)-1]) {
				return false
			} else if at.Is(flow.If, flow.Switch) {
				reads[i] = slices.Concat(reads[i], placesIn(at.Test), placesIn(at.Value))
			}
		}
	}
	joins := func(other *flow.Node) bool {
		isGuard := other.Start < b.choice.Start &&
			(other.Is(flow.Assert) || slices.ContainsFunc(other.Body.Statements(), alwaysLeaves))
		return isGuard && overlap(placesIn(other.Test), reads[0]) && overlap(placesIn(other.Test), reads[1])
	}
	var written []string
	for _, w := range a.writes {
		written = append(written, w.place)
	}
	return !overlap(reads[0], reads[1]) && !overlap(written, reads[1]) &&
		!flow.Any(fn.OwnCode(flow.If, flow.Assert), joins)
}
