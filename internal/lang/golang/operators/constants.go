package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

// fits reports whether a change to a constant expression gives another value,
// and one that the compiler takes in that place. Any other change fits.
func (p *pass) fits(c change) bool {
	e, ok := c.node.(ast.Expr)
	if !ok || !p.Constant(e) {
		return true
	}
	whole := p.WholeConstant(e)
	old := p.info.Types[whole]
	value, ok := p.evaluate(whole, c.Splice)
	if !ok || value == nil {
		return false
	}
	if has(old.Type, types.IsNumeric) {
		for _, basic := range basics(old.Type) {
			if value = p.represent(value, basic); value == nil {
				return false
			}
		}
	}
	if equal(value, old.Value) {
		return false
	}
	whole, parent := p.Outer(whole)
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return parent.Y != whole || fitsRight(parent.Op, value)
	case *ast.AssignStmt:
		return fitsRight(parent.Tok, value)
	case *ast.IndexExpr, *ast.SliceExpr:
		_, ok = p.evaluate(parent.(ast.Expr), c.Splice)
	case *ast.CallExpr:
		if p.Builtin(parent) != "" || p.Conversion(parent) {
			_, ok = p.evaluate(parent, c.Splice)
		}
	case *ast.KeyValueExpr:
		return parent.Key != whole || !p.hasKey(p.Parent(parent).(*ast.CompositeLit), value)
	case *ast.CaseClause:
		return value.Kind() == constant.Bool || !p.hasCase(p.Parent(parent).(*ast.BlockStmt), value)
	}
	return ok
}

func (p *pass) hasKey(literal *ast.CompositeLit, value constant.Value) bool {
	return slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		return equal(value, p.info.Types[element.(*ast.KeyValueExpr).Key].Value)
	})
}

func (p *pass) hasCase(body *ast.BlockStmt, value constant.Value) bool {
	return slices.ContainsFunc(caseLabels(body), func(label ast.Expr) bool {
		return equal(value, p.info.Types[label].Value)
	})
}

// caseLabels returns those in the body of a switch.
func caseLabels(body *ast.BlockStmt) (labels []ast.Expr) {
	for _, clause := range body.List {
		labels = append(labels, clause.(*ast.CaseClause).List...)
	}
	return labels
}

// evaluate type-checks one expression with a splice made, and returns its value if it is constant.
func (p *pass) evaluate(e ast.Expr, s Splice) (constant.Value, bool) {
	return p.Evaluate(s.spaced(p.File).In(p.File, e), e.Pos())
}

// represent returns the value as the type would hold it, or nil if it cannot.
func (p *pass) represent(value constant.Value, t *types.Basic) constant.Value {
	switch {
	case has(t, types.IsInteger):
		if value = constant.ToInt(value); value.Kind() != constant.Int {
			return nil
		}
		bits := uint(8 * p.Package.Sizes.Sizeof(types.Default(t)))
		low := constant.MakeInt64(0)
		if !has(t, types.IsUnsigned) {
			bits--
			low = constant.Shift(constant.MakeInt64(-1), token.SHL, bits)
		}
		limit := constant.Shift(constant.MakeInt64(1), token.SHL, bits)
		if constant.Compare(value, token.LSS, low) || constant.Compare(value, token.GEQ, limit) {
			return nil
		}
	case has(t, types.IsFloat):
		if value = constant.ToFloat(value); value.Kind() == constant.Unknown {
			return nil
		}
		f, _ := constant.Float64Val(value)
		if t.Kind() == types.Float32 {
			f = float64(float32(f))
		}
		if math.IsInf(f, 0) {
			return nil
		}
		return constant.MakeFloat64(f)
	}
	return value
}

// fitsRight reports whether a constant may be the right operand of an operator.
func fitsRight(op token.Token, value constant.Value) bool {
	switch op {
	case token.QUO, token.REM, token.QUO_ASSIGN, token.REM_ASSIGN:
		return constant.Sign(value) != 0
	case token.SHL, token.SHR, token.SHL_ASSIGN, token.SHR_ASSIGN:
		return constant.ToInt(value).Kind() == constant.Int && constant.Sign(value) >= 0
	}
	return true
}

func equal(a, b constant.Value) bool {
	if b == nil || a.Kind() != b.Kind() && min(a.Kind(), b.Kind()) < constant.Int {
		return false
	}
	return constant.Compare(a, token.EQL, b)
}
