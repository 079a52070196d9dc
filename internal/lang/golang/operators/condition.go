package operators

import (
	"go/ast"
	"go/token"
)

// condition takes a decision, or part of one, away.
//
//	if c {    =>    if false {    and    if true {
//	a && b    =>    a             and    b
func condition(p *pass, n ast.Node) []change {
	switch n := n.(type) {
	case *ast.IfStmt:
		if !p.Constant(n.Cond) {
			return []change{p.force(n.Cond, false), p.force(n.Cond, true)}
		}
	case *ast.BinaryExpr:
		// With a named boolean type, the operand that is left could have another type.
		if (n.Op == token.LAND || n.Op == token.LOR) && !p.Constant(n) && p.isPlainBool(n) {
			return append(p.drop(n, n.X, n.Y), p.drop(n, n.Y, n.X)...)
		}
	}
	return nil
}

func (p *pass) force(cond ast.Expr, value bool) change {
	c := replace(cond, p.boolean(value, cond.Pos()))
	c.probe = p.probeUnless(cond, value)
	if p.mustStay(cond) {
		c.edit = &Splice{cond.Pos(), cond.End(), p.shortCircuited(cond, value)}
	}
	return c
}

func (p *pass) drop(e *ast.BinaryExpr, dropped, kept ast.Expr) []change {
	if chain, ok := dropped.(*ast.BinaryExpr); ok && chain.Op == e.Op {
		return nil // its operands go one at a time
	}
	c := replace(e, p.Text(kept))
	c.anchor, c.probe = dropped.Pos(), p.probeUnless(dropped, e.Op == token.LAND)
	if dropped == e.X {
		// Where the left operand decided, the right one now does. If that cannot
		// be evaluated on the side, it is still something to know that the left never decided.
		decided := c.probe
		decided.Rough = true
		c.probe = p.probeWhen(func(v []string) string {
			return not(e.Op == token.LAND) + v[0] + " && " + not(e.Op == token.LOR) + v[1]
		}, e.X, e.Y).skipping()
		c.probe.Else = &decided
	}
	if p.mustStay(dropped) || p.Line(e.X.End()) != p.Line(e.Y.Pos()) {
		c.edit = &Splice{dropped.Pos(), dropped.End(), "(" + p.shortCircuited(dropped, e.Op == token.LAND) + ")"}
	}
	return []change{c}
}

// shortCircuited returns an expression that mentions e, does not evaluate it, and has the given value.
func (p *pass) shortCircuited(e ast.Expr, value bool) string {
	if value {
		return p.boolean(true, e.Pos()) + " || " + p.Text(e)
	}
	if or, ok := e.(*ast.BinaryExpr); ok && or.Op == token.LOR {
		return p.boolean(false, e.Pos()) + " && (" + p.Text(e) + ")"
	}
	return p.boolean(false, e.Pos()) + " && " + p.Text(e)
}
