package branchpairs

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A Coupling is how much an earlier branch affects a later one, weakest first.
type Coupling int

const (
	Independent Coupling = iota
	BothAdd              // the later only adds to what the earlier changes
	Join                 // what they change meets in a sum or a condition further down
	Feeds                // the later uses what the earlier changes
	BothWrite            // both change the same thing, so that their order matters
)

// CouplingOf also names what an earlier branch shares with a later one.
func (fn *Function) CouplingOf(a, b *Branch) (coupling Coupling, shared string) {
	between := fn.between(a, b)
	var onlyEarlier []write // what the later does not write too
	for _, x := range a.writes {
		if slices.ContainsFunc(between, func(s ast.Stmt) bool { return fn.overwrites(s, x) }) {
			continue
		} else if !slices.ContainsFunc(b.writes, func(y write) bool { return x.overlaps(y.place) }) {
			onlyEarlier = append(onlyEarlier, x)
		}
		for _, y := range b.writes {
			switch {
			case !x.conflicts(y):
			case y.kind == replaces:
				return BothWrite, x.String()
			case y.kind < collects || fn.lastCounted[y.place] > b.Node.Pos():
				coupling, shared = BothAdd, x.String()
			}
		}
	}
	for _, x := range onlyEarlier {
		// A text or a list that is only passed on is passed on alike with one part more.
		isUsed := x.kind <= adds && overlap(fn.derivedPlaces(x, between), b.used)
		if isUsed || slices.ContainsFunc(b.tested, x.overlaps) {
			return Feeds, x.String()
		}
	}
	for _, j := range fn.joins {
		if len(onlyEarlier) == len(a.writes) && j.Pos() > b.Node.End() && j.takes(a) && j.takes(b) {
			return Join, "`" + types.ExprString(j.BinaryExpr) + "`"
		}
	}
	return coupling, shared
}

// conflicts reports whether a write is sure to overlap a later one, and to differ from it.
// That two branches are taken together does not make them pick the same item.
func (x write) conflicts(y write) bool {
	keyed := func(w, other write) bool { return strings.HasPrefix(w.fields, other.fields+".[") }
	switch {
	case !x.overlaps(y.place), x.constant != "" && x.constant == y.constant && x.place == y.place:
		return false
	case y.part == listItem && x.part != listItem:
		return false
	}
	return !(x.part != whole && keyed(y, x) || y.part != whole && keyed(x, y))
}

// A join is an expression that works out one number or truth from several places.
type join struct {
	*ast.BinaryExpr
	operands []place
}

func (j join) takes(b *Branch) bool {
	return slices.ContainsFunc(b.writes, func(w write) bool {
		return !w.indirect && w.kind <= adds && slices.Contains(j.operands, w.place)
	})
}

func (fn *Function) findJoins() {
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		e, ok := n.(*ast.BinaryExpr)
		if ok {
			if typed.Is[*types.Basic](fn.file.Package.Info.TypeOf(e)) && !fn.isText(e) {
				fn.joins = append(fn.joins, join{e, fn.mentions(e)})
			}
		}
		return !ok
	})
}
