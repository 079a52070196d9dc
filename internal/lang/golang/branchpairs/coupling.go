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
	Meet                 // both have a part in one number or value, and neither undoes the other
	Conflict             // both change the same thing, so that their order matters
)

// CouplingOf also names what an earlier branch shares with a later one.
func (fn *Function) CouplingOf(a, b *Branch) (coupling Coupling, shared string) {
	between := fn.between(a, b)
	for _, x := range a.writes {
		overwrites := func(s ast.Stmt) bool { return fn.overwrites(s, x) }
		if fn.outlastsRounds(x, a) || fn.outlastsRounds(x, b) || slices.ContainsFunc(between, overwrites) {
			continue
		}
		for _, y := range b.writes {
			if c := x.couplingWith(y); c > coupling {
				coupling, shared = c, x.String()
			}
		}
		if coupling == Independent && fn.meetsLater(x, b) {
			coupling, shared = Meet, x.String()
		}
	}
	return coupling, shared
}

// couplingWith takes a later write. That two branches are taken together does not make them pick the same item.
func (x write) couplingWith(y write) Coupling {
	keyed := func(w, other write) bool { return strings.HasPrefix(w.fields, other.fields+".[") }
	switch {
	case !x.overlaps(y.place), x.constant != "" && x.constant == y.constant && x.place == y.place,
		y.part == listItem && x.part != listItem, x.part != whole && keyed(y, x), y.part != whole && keyed(x, y),
		y.kind == collects, x.kind == collects && y.kind != replaces:
		return Independent
	case y.kind == reworks, x.kind == collects, x.kind == adds && y.kind == adds:
		return Meet
	}
	return Conflict
}

// outlastsRounds reports whether a write is to a variable that a loop around a branch carries from round to round,
// as with a scanner's position or a running sum. One call takes such branches in any order, and for different items.
func (fn *Function) outlastsRounds(w write, b *Branch) bool {
	for n := b.Node; n != ast.Node(fn.Body); n = fn.file.Parent(n) {
		if typed.IsLoop(n) {
			return w.part == whole && (w.root.Pos() < n.Pos() || typed.Global(w.root))
		}
	}
	return false
}

// meetsLater reports whether a number that was written goes into a sum in a later branch,
// or into one further down with what that branch writes.
func (fn *Function) meetsLater(x write, b *Branch) bool {
	return !x.indirect && typed.Has(fn.Body, func(e *ast.BinaryExpr) bool {
		if e.Pos() < b.Node.Pos() || !fn.isNumber(e) {
			return false
		}
		operands := fn.mentions(e)
		isOperand := func(w write) bool { return !w.indirect && slices.Contains(operands, w.place) }
		return isOperand(x) && (typed.Contains(b.Node, e) || slices.ContainsFunc(b.writes, func(y write) bool {
			return y.place != x.place && isOperand(y)
		}))
	})
}

func (fn *Function) isNumber(e ast.Expr) bool {
	return typed.IsBasic(fn.file.Package.Info.TypeOf(e), types.IsNumeric)
}

// between returns, in order, the statements on every way from one branch to a later one.
func (fn *Function) between(a, b *Branch) (passed []ast.Stmt) {
	for n := b.Node; n != ast.Node(fn.Body); n = fn.file.Parent(n) {
		list := typed.Statements(fn.file.Parent(n))
		if choice, ok := fn.file.Parent(n).(*ast.IfStmt); ok {
			list = []ast.Stmt{choice.Init}
		}
		passed = append(slices.DeleteFunc(slices.Clone(list), func(s ast.Stmt) bool {
			_, clause := s.(*ast.CaseClause)
			return s == nil || clause || s.Pos() < a.Node.Pos() || s.End() > n.Pos()
		}), passed...)
	}
	return passed
}

// overwrites reports whether a statement always wipes out what was written. What a callee writes counts only
// against another such write: it is then the callee's own bookkeeping.
func (fn *Function) overwrites(s ast.Stmt, x write) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return fn.overwrites(s, x) })
	case *ast.IfStmt:
		return fn.overwrites(s.Init, x) || fn.overwrites(s.Body, x) && fn.overwrites(s.Else, x)
	case *ast.AssignStmt, *ast.ExprStmt:
		return slices.ContainsFunc(fn.writesIn(s), func(w write) bool {
			covers := w.place == x.place || !w.indirect && w.overlaps(x.place) && len(w.fields) < len(x.fields)
			return covers && w.kind == replaces && w.part == whole && (x.indirect || !w.indirect)
		})
	}
	return false
}
