package analyzers

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/branchpairs"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// untriedCombination finds the branches of a function that have each been taken, but never in one call.
// Package branchpairs says which could be, and whether that matters.
var untriedCombination = lang.UntriedCombination.With(planCombinations)

// A branchedFunc is a declared function or a literal, with the sets of its branches that were taken.
type branchedFunc struct {
	*branchpairs.Function
	*record.Branching
	decl *typed.Func
}

// A combination is two or three branches that no call has taken together.
type combination struct {
	fn       branchedFunc
	mask     uint64
	members  []*branchpairs.Branch
	coupling branchpairs.Coupling // the weakest that holds them together
	shared   string
}

func planCombinations(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	finder := branchpairs.NewFinder(r.program)
	for _, decl := range r.program.FuncsIn(handWritten(r.program.Code)...) {
		if !r.isChosen(decl.File) || !r.isTouched(decl) {
			continue
		}
		for _, function := range finder.Functions(decl) {
			fn := branchedFunc{Function: function, decl: decl}
			if len(fn.Branches) > record.MaxBranches {
				fn.Branches = fn.Branches[:record.MaxBranches]
				pass.NotChecked(report.TooManyBranches.With(record.MaxBranches).About(fn.place()))
			}
			if !fn.hasPair() {
				continue
			}
			var nodes []ast.Node
			for _, b := range fn.Branches {
				nodes = append(nodes, b.Node)
			}
			fn.Branching = r.plan.Branches(decl.File, fn.Body, nodes)
			r.needed[decl.File] = true
			r.afterRun(func() { fn.report(pass) })
		}
	}
	return nil
}

func (fn branchedFunc) place() string {
	return fmt.Sprintf("%s:%d", fn.decl.File.Rel, fn.decl.File.Line(fn.Body.Pos()))
}

// hasPair reports whether any two branches bear on each other, and can be taken in one call.
func (fn branchedFunc) hasPair() bool {
	for i, a := range fn.Branches {
		for _, b := range fn.Branches[i+1:] {
			if coupling, _ := fn.CouplingOf(a, b); coupling != branchpairs.Independent && fn.Follows(a, b) {
				return true
			}
		}
	}
	return false
}

// report gives only the first of the strongest, since one more case often closes the other gaps too.
// Branches that only meet seldom upset each other, so they count only where the tests have tried every pair of three.
func (fn branchedFunc) report(pass *lang.Pass) {
	if !fn.Complete() {
		pass.NotChecked(report.TooManySets.About(fn.place()))
		return
	}
	found := slices.DeleteFunc(fn.untried(), func(c combination) bool {
		matters := c.coupling == branchpairs.Conflict || c.coupling == branchpairs.Meet && len(c.members) == 3
		return !matters || !slices.ContainsFunc(c.spans(), pass.Touched)
	})
	if len(found) > 0 {
		pass.Report(slices.MinFunc(found, func(a, b combination) int {
			return cmp.Or(cmp.Compare(b.coupling, a.coupling), len(a.members)-len(b.members))
		}).diagnostic())
	}
}

// untried returns the pairs whose branches have each been taken, and the triples whose pairs have.
func (fn branchedFunc) untried() (found []combination) {
	follows := func(i, j int) bool { return fn.Follows(fn.Branches[i], fn.Branches[j]) }
	for _, indexes := range lang.UntriedSets(maps.Keys(fn.Masks), len(fn.Branches), follows) {
		found = append(found, fn.combinationOf(indexes...))
	}
	return found
}

func (fn branchedFunc) combinationOf(indexes ...int) combination {
	c := combination{fn: fn}
	for _, i := range indexes {
		c.members = append(c.members, fn.Branches[i])
		c.mask |= 1 << i
	}
	type link struct {
		coupling branchpairs.Coupling
		shared   string
	}
	var links []link
	for i, a := range c.members {
		for _, b := range c.members[i+1:] {
			coupling, shared := fn.CouplingOf(a, b)
			links = append(links, link{coupling, shared})
		}
	}
	// One link joins two branches, and the strongest two join three.
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.coupling, a.coupling) })
	c.coupling = links[len(c.members)-2].coupling
	c.shared = links[0].shared
	return c
}

func (c combination) spans() (spans []lang.Span) {
	for _, b := range c.members {
		spans = append(spans, spanOf(c.fn.decl.File, b.Node))
	}
	return spans
}

// nearest returns the recorded set that has most of the members: if it can, one whose test is known, with least else.
func (c combination) nearest() uint64 {
	hasTest := func(mask uint64) int { return min(len(c.fn.Masks[mask]), 1) }
	return slices.MinFunc(slices.Collect(maps.Keys(c.fn.Masks)), func(a, b uint64) int {
		return cmp.Or(bits.OnesCount64(b&c.mask)-bits.OnesCount64(a&c.mask), hasTest(b)-hasTest(a),
			bits.OnesCount64(a)-bits.OnesCount64(b), cmp.Compare(a, b))
	})
}

var couplingText = map[branchpairs.Coupling]string{
	branchpairs.Conflict: "they change the same state",
	branchpairs.Meet:     "what they change comes together",
}

func (c combination) diagnostic() lang.Diagnostic {
	name, nearest := c.fn.decl.Short(), c.nearest()
	d := lang.Diagnostic{File: c.fn.decl.File.Rel, Line: c.members[0].Line, Key: name, Related: c.spans()}
	var quoted, nearestLines []string
	for _, b := range c.members {
		d.Key += ": " + b.Condition
		quoted = append(quoted, fmt.Sprintf("`%s` (line %d)", report.Gist(b.Condition), b.Line))
		if nearest>>slices.Index(c.fn.Branches, b)&1 == 1 {
			nearestLines = append(nearestLines, strconv.Itoa(b.Line))
		}
	}
	noun := "line"
	if len(c.members) == 3 {
		noun = "lines"
	}
	d.Message = lang.CombinationMessage(name, quoted, couplingText[c.coupling], strings.ReplaceAll(c.shared, ".[", "["))
	if test := c.fn.Masks[nearest]; test != "" {
		d.Tests = []string{test}
		d.Message += fmt.Sprintf(" %s comes nearest (%s %s); add a case there.",
			shortName(test), noun, strings.Join(nearestLines, " and "))
	}
	return d
}
