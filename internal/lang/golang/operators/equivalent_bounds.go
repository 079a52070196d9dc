package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
)

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ,
	token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// comparison returns the comparison that e is an operand of, read as "other op e", or nils.
func (p *pass) comparison(e ast.Expr) (whole *ast.BinaryExpr, other ast.Expr, op token.Token) {
	whole, ok := p.Parent(e).(*ast.BinaryExpr)
	switch {
	case !ok || mirrored[whole.Op] == 0:
		return nil, nil, 0
	case whole.Y == e:
		return whole, whole.X, whole.Op
	}
	return whole, whole.Y, mirrored[whole.Op]
}

// findsIndex matches the library functions that give a position, or -1.
var findsIndex = regexp.MustCompile(`^(strings|bytes|slices)\.(Last)?Index(Any|Byte|Rune|Func)?$`)

// lowerBound returns the least that an integer can be, if that is known.
func (p *pass) lowerBound(e ast.Expr) (int64, bool) {
	if p.is(e, types.IsUnsigned) {
		return 0, true
	}
	if l := p.local(e); l != nil && l.value != nil && !l.changes && p.is(e, types.IsInteger) {
		return p.lowerBound(l.value)
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		switch name := p.fullName(call); {
		case p.Builtin(call) == "len", p.Builtin(call) == "cap", name == "strings.Count", name == "bytes.Count":
			return 0, true
		case findsIndex.MatchString(name):
			return -1, true
		}
	}
	return 0, false
}

// isSameComparison reports whether a change to the comparison of a length, an
// index or an unsigned number with a constant only affects values that cannot
// occur, or fixes its outcome as the condition operator does.
//
//	len(x) < 0    =>    len(x) < -1
//	len(x) > 0    =>    len(x) >= 0
func (p *pass) isSameComparison(c change, operator string) bool {
	limit := p.WholeConstant(c.node.(ast.Expr))
	if e, ok := c.node.(*ast.BinaryExpr); ok && !p.Constant(e) {
		if limit = e.Y; p.Constant(e.X) {
			limit = e.X
		}
	}
	e, other, op := p.comparison(limit)
	if e == nil || !p.Constant(limit) {
		return false
	}
	lowest, ok := p.lowerBound(other)
	before, ok2 := integer(p.info.Types[limit].Value)
	if !ok || !ok2 {
		return false
	}
	after, newOp := before, op
	switch {
	case c.node != e:
		_, after, ok = p.integers(limit, c.Splice)
	case operator == "boundary":
		newOp = boundaries[op]
	default:
		newOp = Opposites[op]
	}
	// Neither outcome can change except beside a limit.
	same, outcomes := ok, map[bool]bool{}
	for _, x := range []int64{lowest, before - 1, before, before + 1, after - 1, after, after + 1} {
		if x >= lowest {
			outcome := holds(x, newOp, after)
			same, outcomes[outcome] = same && outcome == holds(x, op, before), true
		}
	}
	return same || ok && len(outcomes) == 1 && p.isForced(e, outcomes[true]) && !p.mayHaveEffects(other)
}

func holds(x int64, op token.Token, y int64) bool {
	return constant.Compare(constant.MakeInt64(x), op, constant.MakeInt64(y))
}

// isForced reports whether the condition operator makes the mutant in which e always has this value.
func (p *pass) isForced(e ast.Expr, value bool) bool {
	switch _, parent := p.Outer(e); parent := parent.(type) {
	case *ast.IfStmt:
		return p.withCondition
	case *ast.BinaryExpr:
		isDropped := value && parent.Op == token.LAND || !value && parent.Op == token.LOR
		return p.withCondition && p.isPlainBool(parent) && isDropped
	}
	return false
}
