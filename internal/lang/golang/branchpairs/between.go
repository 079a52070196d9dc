package branchpairs

import (
	"go/ast"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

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
	}
	e := fn.simple[s]
	return !slices.ContainsFunc(e.used, x.overlaps) && slices.ContainsFunc(e.writes, func(w write) bool {
		covers := w.place == x.place || !w.indirect && w.overlaps(x.place) && len(w.fields) < len(x.fields)
		return covers && w.kind == replaces && w.part == whole && (x.indirect || !w.indirect)
	})
}

// derivedPlaces returns the place of a write, and those that some statements work out from it by plain arithmetic.
func (fn *Function) derivedPlaces(x write, between []ast.Stmt) []place {
	places := []place{x.place}
	for _, s := range between {
		if s, ok := s.(*ast.AssignStmt); ok && len(s.Lhs) == len(s.Rhs) && !x.indirect {
			for i, value := range s.Rhs {
				if p, ok := fn.placeOf(s.Lhs[i]); ok && fn.isSum(value) && overlap(fn.mentions(value), places) {
					places = append(places, p)
				}
			}
		}
	}
	return places
}
