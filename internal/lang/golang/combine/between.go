package combine

import (
	"go/ast"
	"slices"
)

// between returns, in order, the statements on every way from one branch to a later one.
func (fn *Function) between(a, b *Branch) (passed []ast.Stmt) {
	for n := b.Node; n != ast.Node(fn.Body); n = fn.file.Parent(n) {
		var list []ast.Stmt
		switch around := fn.file.Parent(n).(type) {
		case *ast.BlockStmt:
			list = around.List
		case *ast.CaseClause:
			list = around.Body
		case *ast.IfStmt:
			list = []ast.Stmt{around.Init}
		}
		passed = append(slices.DeleteFunc(slices.Clone(list), func(s ast.Stmt) bool {
			_, clause := s.(*ast.CaseClause)
			return s == nil || clause || s.Pos() < a.Node.Pos() || s.End() > n.Pos()
		}), passed...)
	}
	return passed
}

// erases reports whether a statement always wipes out what was written. What a callee writes counts only
// against another such write: it is then the callee's own bookkeeping.
func (fn *Function) erases(s ast.Stmt, x write) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return fn.erases(s, x) })
	case *ast.IfStmt:
		return fn.erases(s.Init, x) || fn.erases(s.Body, x) && fn.erases(s.Else, x)
	}
	e := fn.plain[s]
	return !slices.ContainsFunc(e.used, x.meets) && slices.ContainsFunc(e.writes, func(w write) bool {
		return (w.place == x.place || !w.hidden && w.meets(x.place) && len(w.fields) < len(x.fields)) && w.manner == replaces && w.part == whole && (x.hidden || !w.hidden)
	})
}

// carriers returns the place of a write, and those that some statements work out from it by plain arithmetic.
func (fn *Function) carriers(x write, between []ast.Stmt) []place {
	places := []place{x.place}
	for _, s := range between {
		if s, ok := s.(*ast.AssignStmt); ok && len(s.Lhs) == len(s.Rhs) && !x.hidden {
			for i, value := range s.Rhs {
				if p, ok := fn.placeOf(s.Lhs[i]); ok && fn.isSum(value) && overlap(fn.mentions(value), places) != "" {
					places = append(places, p)
				}
			}
		}
	}
	return places
}
