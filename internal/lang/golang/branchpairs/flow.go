package branchpairs

import (
	"go/ast"
	"go/token"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// An exit is a branch that leaves: the function, or else the loop or switch that is its scope.
type exit struct {
	node  ast.Node
	when  formula
	scope ast.Node
}

// loopAround returns the innermost loop around a node, or else the body.
// Outside it, the node's conditions may have had other values.
func (fn *Function) loopAround(n ast.Node) ast.Node {
	for n != ast.Node(fn.Body) && !typed.IsLoop(n) {
		n = fn.file.Parent(n)
	}
	return n
}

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

// Follows reports whether nothing in the function keeps one branch from being taken after another.
func (fn *Function) Follows(a, b *Branch) bool {
	key := [2]*Branch{a, b}
	if _, known := fn.following[key]; !known {
		fn.following[key] = fn.flowsTo(a, b) && !fn.mayRuleOut(a, b) &&
			!mayConflict(a.path, b.own) && !mayConflict(a.own, b.path) &&
			satisfiable(and(a.path, b.path)) && !fn.exitsFirst(a, b)
	}
	return fn.following[key]
}

// exitsFirst reports whether, where the conditions of both hold, an exit inside the first is always taken.
func (fn *Function) exitsFirst(a, b *Branch) bool {
	stays := always
	for _, e := range fn.exits {
		if e.node != a.Node && typed.Contains(a.Node, e.node) && typed.Contains(e.scope, b.Node) {
			stays = and(stays, not(e.when))
		}
	}
	return len(stays.parts) > 0 && !satisfiable(and(and(a.path, b.path), stays))
}

// Together reports whether three branches, of which each two can follow each other, can all be taken.
func (fn *Function) Together(a, b, c *Branch) bool {
	return satisfiable(and(and(a.path, b.path), c.path))
}
