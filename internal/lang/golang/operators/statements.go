package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// assign changes the direction of a step.
//
//	x += y    <=>    x -= y
//	x++       <=>    x--
func assign(p *pass, n ast.Node) []change {
	reverse := func(tok token.Token, pos token.Pos) change {
		c := replace(n, Splice{pos, pos + 2, reversed[tok].String()}.In(p.File, n))
		c.anchor, c.op, c.probe = pos, reversed[tok], always
		return c
	}
	switch s := n.(type) {
	case *ast.IncDecStmt:
		return []change{reverse(s.Tok, s.TokPos)}
	case *ast.AssignStmt:
		if reversed[s.Tok] != 0 && p.is(s.Lhs[0], types.IsNumeric) {
			c := reverse(s.Tok, s.TokPos)
			c.probe = p.nonZeroProbe(s.Rhs[0])
			return []change{c}
		}
	}
	return nil
}

var reversed = bothWays(token.ADD_ASSIGN, token.SUB_ASSIGN, token.INC, token.DEC)

// branch changes where a loop goes on.
//
//	break    <=>    continue
func branch(p *pass, n ast.Node) []change {
	s, ok := n.(*ast.BranchStmt)
	if !ok {
		return nil
	}
	keyword := Splice{s.TokPos, s.TokPos + token.Pos(len(s.Tok.String())), "break"}
	switch {
	case s.Tok == token.BREAK && p.canContinue(s):
		keyword.Text = "continue"
	case s.Tok != token.CONTINUE || !p.stillReturns(s):
		return nil
	}
	return []change{{node: s, Splice: keyword, probe: always}}
}

// canContinue reports whether there is a loop for the statement to continue.
func (p *pass) canContinue(s *ast.BranchStmt) bool {
	for n := p.Parent(s); ; n = p.Parent(n) {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return false
		case *ast.ForStmt, *ast.RangeStmt:
			if s.Label == nil || p.label(n) == s.Label.Name {
				return true
			}
		}
	}
}

func (p *pass) label(n ast.Node) string {
	if labelled, ok := p.Parent(n).(*ast.LabeledStmt); ok {
		return labelled.Label.Name
	}
	return ""
}

// removeStatement drops a call, assignment, send, defer or go.
//
//	f(); mu.Unlock()    =>    f()
func removeStatement(p *pass, n ast.Node) []change {
	switch s := n.(type) {
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		if !ok || p.Builtin(call) == "panic" && !p.stillReturns(s) {
			return nil
		}
	case *ast.AssignStmt:
		doesNothing := !slices.ContainsFunc(s.Lhs, isNotBlank) && !slices.ContainsFunc(s.Rhs, p.callsOrReceives)
		if s.Tok == token.DEFINE || doesNothing {
			return nil
		}
	case *ast.IncDecStmt, *ast.SendStmt, *ast.DeferStmt, *ast.GoStmt:
	default:
		return nil
	}
	if !p.InList(n) {
		return nil
	}
	c := replace(n, "")
	c.probe = always
	if s, ok := n.(*ast.AssignStmt); ok {
		c.probe = p.assignmentProbe(s)
	}
	// Without its statement, a label would pass to the next one.
	if p.mustStay(n) || p.label(n) != "" {
		c.edit = &Splice{n.Pos(), n.End(), p.underIfFalse(n)}
	}
	return []change{c}
}

// underIfFalse returns a statement's source inside an if that is never taken.
func (p *pass) underIfFalse(n ast.Node) string {
	return "if " + p.boolean(false, n.Pos()) + " { " + p.Text(n) + " }"
}

func isNotBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return !ok || name.Name != "_"
}

// callsOrReceives reports whether evaluating e calls a function or receives.
func (p *pass) callsOrReceives(e ast.Expr) bool {
	return load.ReceivesOrCalls(e, func(call *ast.CallExpr) bool { return !p.Conversion(call) })
}
