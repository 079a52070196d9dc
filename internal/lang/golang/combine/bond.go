package combine

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A Bond is how much two branches bear on each other.
type Bond int

const (
	Apart     Bond = iota
	BothAdd        // the later only adds to what the earlier changes
	Join           // what they change meets in a sum or a condition further down
	Feeds          // the later uses what the earlier changes
	BothWrite      // both change the same thing, so that their order matters
)

// BondOf also names what an earlier branch shares with a later one.
func (fn *Function) BondOf(a, b *Branch) (bond Bond, shared string) {
	between := fn.between(a, b)
	var its []write // what the later does not write too
	for _, x := range a.writes {
		if slices.ContainsFunc(between, func(s ast.Stmt) bool { return fn.erases(s, x) }) {
			continue
		} else if !slices.ContainsFunc(b.writes, func(y write) bool { return x.meets(y.place) }) {
			its = append(its, x)
		}
		for _, y := range b.writes {
			switch {
			case !x.clashes(y):
			case y.manner == replaces:
				return BothWrite, x.String()
			case y.manner < collects || fn.lastCounted[y.place] > b.Node.Pos():
				bond, shared = BothAdd, x.String()
			}
		}
	}
	for _, x := range its {
		// A text or a list that is only passed on is passed on alike with one part more.
		if slices.ContainsFunc(b.tested, x.meets) || x.manner <= adds && overlap(fn.carriers(x, between), b.used) != "" {
			return Feeds, x.String()
		}
	}
	for _, j := range fn.joins {
		if len(its) == len(a.writes) && j.Pos() > b.Node.End() && j.takes(a) && j.takes(b) {
			return Join, "`" + types.ExprString(j.BinaryExpr) + "`"
		}
	}
	return bond, shared
}

// clashes reports whether a write is sure to meet a later one, and to differ from it.
// That two branches are taken together does not make them pick the same item.
func (x write) clashes(y write) bool {
	keyed := func(w, other write) bool { return strings.HasPrefix(w.fields, other.fields+".[") }
	switch {
	case !x.meets(y.place), x.constant != "" && x.constant == y.constant && x.place == y.place:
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
	return slices.ContainsFunc(b.writes, func(w write) bool { return !w.hidden && w.manner <= adds && slices.Contains(j.operands, w.place) })
}

func (fn *Function) findJoins() {
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		e, ok := n.(*ast.BinaryExpr)
		if ok {
			if basic, _ := fn.file.Package.Info.TypeOf(e).Underlying().(*types.Basic); basic != nil && basic.Info()&types.IsString == 0 {
				fn.joins = append(fn.joins, join{e, fn.mentions(e)})
			}
		}
		return !ok
	})
}
