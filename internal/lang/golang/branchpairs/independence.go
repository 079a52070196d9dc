package branchpairs

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// Follows reports whether nothing in the function keeps one branch from being taken after another: control can get
// there, their conditions ask about different things, and nothing on the way ties the one to the other.
func (fn *Function) Follows(a, b *Branch) bool {
	key := [2]*Branch{a, b}
	if _, known := fn.following[key]; !known {
		fn.following[key] = fn.flowsTo(a, b) && fn.areIndependent(a, b)
	}
	return fn.following[key]
}

func (fn *Function) areIndependent(a, b *Branch) bool {
	around := fn.outermostWithout(a.Node, b.Node)
	first, second := fn.askedFor(a.Node, around), fn.askedFor(b.Node, fn.outermostWithout(b.Node, a.Node))
	for _, exit := range fn.exits {
		isOtherArm := exit != a.Node && fn.choiceOf(exit) == fn.choiceOf(a.Node)
		switch {
		case exit.End() > b.Node.Pos() || typed.Contains(exit, a.Node) || isOtherArm:
		case typed.Contains(a.Node, exit):
			first = append(first, fn.askedFor(exit, a.Node)...)
		case exit.Pos() > a.Node.Pos():
			second = append(second, fn.askedFor(exit, fn.outermostWithout(exit, a.Node))...)
		}
	}
	for _, p := range second { // a part of a result depends on all that the result does
		all := fn.assignments[p.root]
		if p.fields != "" && len(all) > 0 && all[0].Value != nil && all[0].Node.Pos() > a.Node.Pos() {
			second = append(second, fn.reads(all[0].Value)...)
		}
	}
	decides := func(w write) bool { return slices.ContainsFunc(second, w.overlaps) && !fn.shiftsInput(w) }
	// An exit above both may refuse just this combination.
	refuses := func(exit ast.Node) bool {
		asked := fn.askedFor(exit, fn.Body)
		isAsked := func(p place) bool { return slices.Contains(asked, p) }
		return exit.End() < a.Node.Pos() && slices.ContainsFunc(first, isAsked) && slices.ContainsFunc(second, isAsked)
	}
	return !overlap(first, second) && !slices.ContainsFunc(fn.writesIn(around), decides) &&
		!slices.ContainsFunc(fn.exits, refuses)
}

// choiceOf returns the switch's block, or the first "if" of the chain, that an arm is in.
func (fn *Function) choiceOf(arm ast.Node) ast.Node {
	choice := fn.file.Parent(arm)
	if _, chained := fn.file.Parent(choice).(*ast.IfStmt); chained {
		return fn.choiceOf(choice)
	}
	return choice
}

// outermostWithout returns the largest node around one that does not hold another.
func (fn *Function) outermostWithout(n, other ast.Node) ast.Node {
	for !typed.Contains(fn.file.Parent(n), other) {
		n = fn.file.Parent(n)
	}
	return n
}

// askedFor returns what the conditions read on the way down to a node, from one around it.
func (fn *Function) askedFor(n, from ast.Node) (places []place) {
	for ; n != from; n = fn.file.Parent(n) {
		for _, condition := range fn.conditions[n] {
			places = append(places, fn.reads(condition)...)
		}
	}
	return places
}

// shiftsInput reports whether a write only does arithmetic on a number that comes from outside,
// so that some other input still meets a later condition on it.
func (fn *Function) shiftsInput(w write) bool {
	if w.indirect || w.kind != adds && w.kind != scales {
		return false
	} else if kind := w.root.(*types.Var).Kind(); kind != types.LocalVar && kind != types.ResultVar {
		return true
	}
	return slices.ContainsFunc(fn.assignments[w.root], func(a typed.Assignment) bool {
		isOther := func(p place) bool { return p.root != w.root }
		return a.Value != nil && slices.ContainsFunc(fn.mentions(a.Value), isOther)
	})
}
