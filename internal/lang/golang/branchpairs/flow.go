package branchpairs

import (
	"go/ast"
	"go/token"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// ending returns the statement by which a list always leaves, or nil.
func (fn *Function) ending(list []ast.Stmt) ast.Stmt {
	if len(list) == 0 {
		return nil
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return last
	case *ast.ExprStmt:
		if call, ok := last.X.(*ast.CallExpr); ok && typed.Exits(fn.file, call) {
			return last
		}
	case *ast.BlockStmt:
		return fn.ending(last.List)
	case *ast.IfStmt:
		if last.Else != nil && fn.ending([]ast.Stmt{last.Else}) != nil {
			return fn.ending(last.Body.List)
		}
	case *ast.SwitchStmt:
		var first ast.Stmt
		hasDefault := false
		for _, clause := range last.Body.List {
			c := clause.(*ast.CaseClause)
			first = fn.ending(c.Body)
			hasDefault = hasDefault || c.List == nil
			if jump, ok := first.(*ast.BranchStmt); first == nil || ok && fn.target(jump) == ast.Node(last) {
				return nil
			}
		}
		if hasDefault {
			return first
		}
	}
	return nil
}

// target returns the statement that a break or a continue leaves.
func (fn *Function) target(jump *ast.BranchStmt) ast.Node {
	for n := fn.file.Parent(jump); n != nil; n = fn.file.Parent(n) {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			if jump.Label != nil && jump.Label.Name == n.Label.Name {
				return n.Stmt
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if jump.Label == nil {
				return n
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if jump.Label == nil && jump.Tok == token.BREAK {
				return n
			}
		}
	}
	return fn.Body
}

// flowsTo reports whether control can go from one branch on to a later one, with no new round of a loop.
func (fn *Function) flowsTo(a, b *Branch) bool {
	n := a.Node
	if typed.Contains(n, b.Node) {
		return false // the inner one is never taken without the outer
	}
	for ; !typed.Contains(n, b.Node); n = fn.file.Parent(n) {
		list := typed.Statements(n)
		if jump, ok := fn.ending(list).(*ast.BranchStmt); ok {
			if n = fn.target(jump); typed.Contains(n, b.Node) {
				return false
			}
		} else if fn.ending(list) != nil {
			return false
		}
	}
	switch n.(type) {
	case *ast.IfStmt:
		return false
	case *ast.BlockStmt:
		_, clauses := fn.file.Parent(n).(*ast.SwitchStmt)
		return !clauses
	}
	return true
}
