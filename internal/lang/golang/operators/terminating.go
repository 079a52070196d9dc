package operators

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// stillReturns reports whether the function around a statement would still end
// in a terminating statement, as the language defines one, if that statement
// were a break in place of a continue, or nothing in place of a panic.
func (p *pass) stillReturns(changed ast.Stmt) bool {
	fn, body := p.Func(changed)
	return fn.Results.NumFields() == 0 || termination{p, changed}.terminates(body)
}

// A termination finds terminating statements in a function, as it would be with one statement changed.
type termination struct {
	*pass
	changed ast.Stmt
}

func (e termination) terminates(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok == token.GOTO || s.Tok == token.FALLTHROUGH
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && s != e.changed && e.Builtin(call) == "panic"
	case *ast.LabeledStmt:
		return e.terminates(s.Stmt)
	case *ast.BlockStmt:
		return e.listTerminates(s.List)
	case *ast.IfStmt:
		return s.Else != nil && e.terminates(s.Body) && e.terminates(s.Else)
	case *ast.ForStmt:
		return s.Cond == nil && !e.hasBreak(s)
	case *ast.SwitchStmt:
		return e.clausesTerminate(s, s.Body)
	case *ast.TypeSwitchStmt:
		return e.clausesTerminate(s, s.Body)
	case *ast.SelectStmt:
		return e.clausesTerminate(s, s.Body)
	}
	return false
}

func (e termination) listTerminates(list []ast.Stmt) bool {
	for _, s := range slices.Backward(list) {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			return e.terminates(s)
		}
	}
	return false
}

func (e termination) clausesTerminate(s ast.Stmt, body *ast.BlockStmt) bool {
	_, exhaustive := s.(*ast.SelectStmt)
	for _, clause := range body.List {
		var list []ast.Stmt
		switch clause := clause.(type) {
		case *ast.CaseClause:
			list, exhaustive = clause.Body, exhaustive || clause.List == nil
		case *ast.CommClause:
			list = clause.Body
		}
		if !e.listTerminates(list) {
			return false
		}
	}
	return exhaustive && !e.hasBreak(s)
}

// hasBreak reports whether some break leaves the statement.
func (e termination) hasBreak(s ast.Stmt) bool {
	return load.Contains(s, func(b *ast.BranchStmt) bool {
		return (b.Tok == token.BREAK || b == e.changed) && e.breakTarget(b) == s
	})
}

// breakTarget returns the statement that b would leave as a break.
func (e termination) breakTarget(b *ast.BranchStmt) ast.Node {
	for n := e.Parent(b); n != nil; n = e.Parent(n) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if b.Label == nil || e.label(n) == b.Label.Name {
				return n
			}
		}
	}
	return nil
}
