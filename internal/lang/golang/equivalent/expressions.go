package equivalent

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

func (t *translator) expr(e ast.Expr) *node {
	e = ast.Unparen(e)
	if value := t.info.Types[e].Value; value != nil {
		return t.identified(e, t.constant(e, value))
	}
	return t.identified(e, t.computed(e))
}

func (t *translator) computed(expression ast.Expr) *node {
	sort := t.sort(t.info.TypeOf(expression))
	switch e := expression.(type) {
	case *ast.Ident:
		switch object := t.info.Uses[e].(type) {
		case *types.Nil:
			return null()
		case *types.Var:
			return t.variable(object)
		case *types.Func:
			return op(eq.Pure, t.ofObject(object)+t.ofType(t.info.TypeOf(e)), sort)
		}
	case *ast.FuncLit:
		return t.opaque(eq.New, e, sort)
	case *ast.CompositeLit:
		return t.literal(e)
	case *ast.SelectorExpr:
		return t.selector(e, sort)
	case *ast.IndexExpr:
		return t.element(e, sort)
	case *ast.SliceExpr:
		return t.slice(e, sort)
	case *ast.StarExpr:
		return dereference(t.expr(e.X), "*", sort)
	case *ast.TypeAssertExpr:
		name := t.ofType(t.info.TypeOf(e.Type))
		if _, commaOK := t.info.TypeOf(e).(*types.Tuple); commaOK {
			return op(eq.Pure, "try"+name, sort, t.expr(e.X))
		}
		fits := op(eq.Need, "assertion"+name, "", op(eq.Pure, "is"+name, eq.Bool, arg(0)))
		return with(t.expr(e.X), seq(fits, op(eq.Pure, "as"+name, sort, arg(0))))
	case *ast.CallExpr:
		return t.call(e, sort)
	case *ast.UnaryExpr:
		return t.unary(e, sort)
	case *ast.BinaryExpr:
		return t.binary(e)
	}
	return t.opaque(eq.Call, expression, sort)
}

func null() *node { return op(eq.Const, "nil", eq.Ref) }

// constant gives an expression's value, unless it is a setting or a fact about the system: the code that such a one
// shuts off may run in another build.
func (t *translator) constant(e ast.Expr, value constant.Value) *node {
	sort, name := t.sort(t.info.TypeOf(e)), value.ExactString()
	isSetting := load.Contains(e, func(used *ast.Ident) bool {
		object := t.info.Uses[used]
		return object != nil && object.Pkg() != nil && (sort == eq.Bool || object.Pkg().Path() == "runtime")
	})
	switch whole := constant.ToInt(value); {
	case isSetting:
		return op(eq.Pure, place(e, name), sort)
	case sort == eq.Text:
		name = constant.StringVal(value)
	case whole.Kind() == constant.Int:
		name = whole.ExactString()
	}
	return op(eq.Const, name, sort)
}

func (t *translator) zero(of types.Type) *node {
	switch sort := t.sort(of); {
	case sort == eq.Ref:
		return null()
	case sort == eq.Text, sort == eq.Bool:
		return op(eq.Const, "", sort)
	case isBasic(of, types.IsNumeric):
		return op(eq.Const, "0", sort)
	default:
		return op(eq.Const, "zero", sort)
	}
}

// as translates an expression whose value is given to something of a type. That is nil for the blank name.
func (t *translator) as(e ast.Expr, to types.Type) *node {
	if e == t.zeroed {
		return t.zero(to)
	}
	return t.convert(t.expr(e), t.info.TypeOf(e), to)
}

// convert makes an interface of a value, which is then not nil even if the value is.
func (t *translator) convert(value *node, from, to types.Type) *node {
	if to == nil || types.Identical(from, to) || from == types.Typ[types.UntypedNil] && !isTypeParameter(to) ||
		isInterface(from) == isInterface(to) && !isTypeParameter(from) && !isTypeParameter(to) {
		return value
	}
	return op(eq.Pure, "from"+t.ofType(from)+t.ofType(to), t.sort(to), value)
}

func (t *translator) operands(list ...ast.Expr) (all []*node) {
	for _, e := range list {
		all = append(all, t.expr(e))
	}
	if len(list) > 0 {
		return unordered(list[0], all)
	}
	return nil
}

// unordered allows for the compiler to read memory, or to panic, only after a call that is written further on.
func unordered(in ast.Node, operands []*node) []*node {
	for i, operand := range operands {
		calls := func(later *node) bool { return later.Has(eq.Call) }
		if slices.ContainsFunc(operands[i+1:], calls) && operand.Has(eq.Read, eq.Need) {
			operands[i] = seq(op(eq.Call, place(in, "unordered"), ""), operand)
		}
	}
	return operands
}

func (t *translator) unary(e *ast.UnaryExpr, sort eq.Sort) *node {
	_, isLiteral := ast.Unparen(e.X).(*ast.CompositeLit)
	switch {
	case e.Op == token.NOT:
		return not(t.expr(e.X))
	case e.Op == token.AND && isLiteral:
		return op(eq.New, "&"+t.ofType(t.info.TypeOf(e)), sort, t.expr(e.X))
	case e.Op == token.AND, e.Op == token.ARROW:
		return t.opaque(eq.Call, e, sort)
	case e.Op == token.SUB && isBasic(t.info.TypeOf(e), types.IsInteger):
		return op(eq.Arith, "-", sort, t.expr(e.X))
	}
	return op(eq.Pure, e.Op.String()+t.ofType(t.info.TypeOf(e)), sort, t.expr(e.X))
}

func (t *translator) binary(e *ast.BinaryExpr) *node {
	x, y := t.info.TypeOf(e.X), t.info.TypeOf(e.Y)
	switch operator := t.operator(e, e.Op); {
	case operator == token.LAND:
		return both(t.expr(e.X), t.expr(e.Y))
	case operator == token.LOR:
		return op(eq.Or, "", "", t.expr(e.X), t.expr(e.Y))
	case operator.Precedence() == token.EQL.Precedence():
		sides := t.operands(e.X, e.Y)
		return t.comparison(operator, x, y, sides[0], sides[1])
	default:
		sides := t.operands(e.X, e.Y)
		return t.arithmetic(operator, t.info.TypeOf(e), y, sides[0], sides[1])
	}
}

func (t *translator) arithmetic(operator token.Token, result, right types.Type, a, b *node) *node {
	sort, name := t.sort(result), operator.String()+t.ofType(result)+t.ofType(right)
	value := op(eq.Pure, name, sort, arg(0), arg(1))
	switch {
	case (operator == token.ADD || operator == token.SUB) && isBasic(result, types.IsInteger):
		return op(eq.Arith, operator.String(), sort, a, b)
	case (operator == token.QUO || operator == token.REM) && isTypeParameter(result):
		value.Op = eq.Call // it panics for some types only
	case (operator == token.QUO || operator == token.REM) && !isBasic(result, types.IsFloat|types.IsComplex):
		value = seq(op(eq.Need, "divisor", "", compare("!=", arg(1), number(0))), value)
	case operator == token.SHL || operator == token.SHR:
		value = seq(op(eq.Need, "shift", "", compare(">=", arg(1), number(0))), value)
	}
	return with(a, b, value)
}

func (t *translator) comparison(operator token.Token, x, y types.Type, a, b *node) *node {
	sort, nilType := t.sort(x), types.Typ[types.UntypedNil]
	hasInterface := types.IsInterface(x) || types.IsInterface(y)
	var equal *node
	switch {
	case sort == t.sort(y) && sort != eq.Ref && sort != eq.Other:
		return compare(operator.String(), a, b)
	case operator != token.EQL && operator != token.NEQ:
		return op(eq.Pure, operator.String(), eq.Bool, a, b)
	case x == nilType || y == nilType || sort == eq.Ref && !hasInterface:
		equal = compare("is", a, b)
	default: // the values inside may be of a type that cannot be compared
		name := t.ofType(x) + t.ofType(y)
		comparable := op(eq.Need, "comparison", "", op(eq.Pure, "comparable"+name, eq.Bool, arg(0), arg(1)))
		equal = with(a, b, seq(comparable, op(eq.Pure, "=="+name, eq.Bool, arg(0), arg(1))))
	}
	if operator == token.NEQ {
		return not(equal)
	}
	return equal
}
