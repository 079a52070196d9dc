package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// boundary moves the edge of a comparison.
//
//	a < b    =>    a <= b
func boundary(p *pass, n ast.Node) []change {
	changes := p.swap(n, boundaries)
	for i := range changes {
		e := n.(*ast.BinaryExpr)
		changes[i].probe = p.probeWhen(func(v []string) string { return v[0] + " == " + v[1] }, e.X, e.Y)
	}
	return changes
}

var boundaries = bothWays(token.LSS, token.LEQ, token.GTR, token.GEQ)

// Opposites maps each comparison to the one that holds when it does not.
var Opposites = bothWays(token.EQL, token.NEQ, token.LSS, token.GEQ, token.GTR, token.LEQ)

// bothWays takes operators in pairs, and maps each to the other of its pair.
func bothWays(pairs ...token.Token) map[token.Token]token.Token {
	table := map[token.Token]token.Token{}
	for pair := range slices.Chunk(pairs, 2) {
		table[pair[0]], table[pair[1]] = pair[1], pair[0]
	}
	return table
}

// negate turns a condition round.
//
//	a == b    =>    a != b
//	a < b     =>    a >= b
//	!x        =>    x
func negate(p *pass, n ast.Node) []change {
	changes := p.swap(n, Opposites)
	if not, ok := n.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		// Negating the comparison inside makes the same program.
		inner, ok := ast.Unparen(not.X).(*ast.BinaryExpr)
		if ok && Opposites[inner.Op] != 0 && !p.is(inner.X, types.IsFloat) {
			return nil
		}
		changes = []change{replace(not, p.Text(not.X))}
	}
	for i := range changes {
		changes[i].probe = always
	}
	return changes
}

// arithmetic changes one operation on numbers.
//
//	a + b    <=>    a - b
//	a * b    <=>    a / b
//	a % b     =>    a * b
func arithmetic(p *pass, n ast.Node) []change {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || !p.is(e, types.IsNumeric) || e.Op == token.MUL && p.isZero(e.Y) {
		return nil
	}
	changes := p.swap(n, map[token.Token]token.Token{
		token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL,
	})
	if len(changes) > 0 && (e.Op == token.ADD || e.Op == token.SUB) {
		changes[0].probe = p.nonZeroProbe(e.Y)
	}
	return changes
}

// bitwise changes one operation on bits.
//
//	a & b     <=>    a | b
//	a << b    <=>    a >> b
func bitwise(p *pass, n ast.Node) []change {
	return p.swap(n, bitOperators)
}

var bitOperators = bothWays(token.AND, token.OR, token.SHL, token.SHR)

// logical exchanges and for or.
//
//	a && b    <=>    a || b
func logical(p *pass, n ast.Node) []change {
	changes := p.swap(n, map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND})
	for i := range changes {
		e := n.(*ast.BinaryExpr)
		changes[i].probe = p.probeWhen(func(v []string) string { return v[0] + " != " + v[1] }, e.X, e.Y)
	}
	return changes
}

// swap changes a binary operator, with the brackets that keep its operands its own.
func (p *pass) swap(n ast.Node, table map[token.Token]token.Token) []change {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || table[e.Op] == 0 || p.info.TypeOf(e) == nil {
		return nil
	}
	op := table[e.Op]
	operand := func(x ast.Expr, tightest int) string {
		if inner, ok := x.(*ast.BinaryExpr); ok && inner.Op.Precedence() < tightest {
			return "(" + p.Text(x) + ")"
		}
		return p.Text(x)
	}
	opEnd := e.OpPos + token.Pos(len(e.Op.String()))
	text := operand(e.X, op.Precedence()) + p.Between(e.X.End(), e.OpPos) +
		Splice{e.OpPos, opEnd, op.String()}.spaced(p.File).Text +
		p.Between(opEnd, e.Y.Pos()) + operand(e.Y, op.Precedence()+1)
	c := replace(e, p.bracketed(e, text, op.Precedence()))
	c.anchor, c.op, c.probe = e.OpPos, op, p.operatorProbe(e, op)
	return []change{c}
}

// bracketed returns text, a binary expression of the given precedence, fit to stand in place of e.
func (p *pass) bracketed(e ast.Expr, text string, precedence int) string {
	switch parent := p.Parent(e).(type) {
	case *ast.BinaryExpr:
		if outer := parent.Op.Precedence(); precedence > outer || precedence == outer && parent.X == e {
			return text
		}
	case *ast.UnaryExpr, *ast.SelectorExpr, *ast.StarExpr:
	case *ast.IndexExpr:
		if parent.X != e {
			return text
		}
	default:
		return text
	}
	return "(" + text + ")"
}

func (p *pass) isZero(e ast.Expr) bool { return isZeroConstant(p.info.Types[e].Value) }

func isZeroConstant(v constant.Value) bool {
	switch {
	case v == nil:
		return false
	case v.Kind() == constant.Bool:
		return !constant.BoolVal(v)
	case v.Kind() == constant.String:
		return constant.StringVal(v) == ""
	default:
		return constant.Sign(v) == 0
	}
}
