package equivalent

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
)

func dereference(pointer *node, part string, sort eq.Sort) *node {
	return with(pointer, seq(op(eq.Need, "nil", "", not(compare("is", arg(0), null()))), op(eq.Read, part, sort, arg(0))))
}

func (t *translator) selector(e *ast.SelectorExpr, sort eq.Sort) *node {
	selection := t.info.Selections[e]
	if selection == nil { // of another package
		return t.computed(e.Sel)
	} else if selection.Kind() != types.FieldVal {
		return t.opaque(eq.Call, e, sort)
	}
	value, holder := t.expr(e.X), selection.Recv()
	for _, i := range selection.Index() {
		pointer, isPointer := holder.Underlying().(*types.Pointer)
		if isPointer {
			holder = pointer.Elem()
		}
		fields, ok := holder.Underlying().(*types.Struct)
		if !ok {
			return op(eq.Call, place(e.Sel, "field"), sort, value)
		}
		field := fields.Field(i)
		if holder = field.Type(); isPointer {
			value = dereference(value, "*", eq.Other)
		}
		value = op(eq.Pure, "."+field.Name(), t.sort(holder), value)
	}
	return value
}

func (t *translator) element(e *ast.IndexExpr, sort eq.Sort) *node {
	of := t.info.TypeOf(e.X)
	size, read := length(arg(0)), eq.Pure
	switch u := of.Underlying().(type) {
	case *types.Basic:
	case *types.Slice:
		read = eq.Read
	case *types.Array:
		size = number(int(u.Len()))
	case *types.Map:
		if _, cannotPanic := u.Key().Underlying().(*types.Basic); cannotPanic {
			return op(eq.Read, "lookup"+t.ofType(t.info.TypeOf(e)), sort, t.operands(e.X, e.Index)...)
		}
		return t.opaque(eq.Call, e, sort)
	default:
		return t.opaque(eq.Call, e, sort)
	}
	inRange := op(eq.Need, "index", "", both(compare(">=", arg(1), number(0)), compare("<", arg(1), size)))
	return with(append(t.operands(e.X, e.Index), seq(inRange, op(read, "element"+t.ofType(of), sort, arg(0), arg(1))))...)
}

func (t *translator) slice(e *ast.SliceExpr, sort eq.Sort) *node {
	_, isSlice := t.info.TypeOf(e.X).Underlying().(*types.Slice)
	if e.Slice3 || !isSlice && !isBasic(t.info.TypeOf(e.X), types.IsString) {
		return t.opaque(eq.Call, e, sort)
	}
	operands, low, high := []*node{t.expr(e.X)}, number(0), length(arg(0))
	if e.Low != nil {
		low, operands = arg(len(operands)), append(operands, t.expr(e.Low))
	}
	if e.High != nil {
		high, operands = arg(len(operands)), append(operands, t.expr(e.High))
	}
	fits := compare("<=", high, length(arg(0)))
	if isSlice {
		fits = op(eq.Or, "", "", fits, compare("<=", high, capacity(arg(0))))
	}
	inRange := both(both(compare(">=", low, number(0)), compare("<=", low, high)), fits)
	part := op(eq.Pure, "slice", sort, arg(0), low, high)
	hasLength := op(eq.Assume, "", "", compare("==", length(part), op(eq.Arith, "-", eq.Size, high, low)))
	isWhole := both(compare("==", low, number(0)), compare("==", high, length(arg(0))))
	value := op(eq.Choose, "", "", isWhole, arg(0), seq(hasLength, part))
	need := op(eq.Need, fmt.Sprint("slice", e.Low != nil, e.High != nil), "", inRange)
	return with(append(unordered(e, operands), seq(need, value))...)
}

func capacity(slice *node) *node { return op(eq.Pure, "cap", eq.Size, slice) }

func (t *translator) literal(e *ast.CompositeLit) *node {
	of, made := t.info.TypeOf(e), eq.Pure
	if pointer, isElided := of.Underlying().(*types.Pointer); isElided {
		of, made = pointer.Elem(), eq.New
	}
	name := "literal" + t.ofType(t.info.TypeOf(e))
	var values []*node
	switch u := of.Underlying().(type) {
	case *types.Struct:
		if len(e.Elts) == 0 && made == eq.Pure {
			return t.zero(of)
		}
		for i, element := range e.Elts {
			field := u.Field(i)
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				field, element = t.info.Uses[pair.Key.(*ast.Ident)].(*types.Var), pair.Value
			}
			name, values = name+" "+field.Name(), append(values, t.as(element, field.Type()))
		}
	case *types.Slice:
		if slices.ContainsFunc(e.Elts, func(e ast.Expr) bool { _, keyed := e.(*ast.KeyValueExpr); return keyed }) {
			return t.opaque(eq.Call, e, t.sort(t.info.TypeOf(e)))
		}
		for _, element := range e.Elts {
			values = append(values, t.as(element, u.Elem()))
		}
		made = eq.New
	default:
		if made = eq.New; len(e.Elts) > 0 {
			return t.opaque(eq.Call, e, t.sort(t.info.TypeOf(e)))
		}
	}
	return op(made, name, t.sort(t.info.TypeOf(e)), unordered(e, values)...)
}
