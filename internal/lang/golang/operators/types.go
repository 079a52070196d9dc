package operators

import (
	"go/ast"
	"go/token"
	"go/types"
)

// basics returns the basic types that a value of type t can have: one, or
// several for a type parameter. It returns nil if it can have any other.
func basics(t types.Type) []*types.Basic {
	if t == nil {
		return nil
	}
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return constraintBasics(parameter.Constraint())
	}
	if basic, ok := t.Underlying().(*types.Basic); ok && basic.Kind() != types.Invalid {
		return []*types.Basic{basic}
	}
	return nil
}

// constraintBasics returns a superset of a constraint's basic types, if it allows no others.
func constraintBasics(t types.Type) []*types.Basic {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return []*types.Basic{t}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if found := constraintBasics(embedded); found != nil {
				return found
			}
		}
	case *types.Union:
		var all []*types.Basic
		for term := range t.Terms() {
			found := constraintBasics(term.Type())
			if found == nil {
				return nil
			}
			all = append(all, found...)
		}
		return all
	}
	return nil
}

// has reports whether every basic type that t can be has one of the properties.
func has(t types.Type, properties types.BasicInfo) bool {
	all := basics(t)
	for _, basic := range all {
		if basic.Info()&properties == 0 {
			return false
		}
	}
	return len(all) > 0
}

func (p *pass) is(e ast.Expr, properties types.BasicInfo) bool {
	return has(p.info.TypeOf(e), properties)
}

// isPlainBool reports whether e is a boolean in a place that takes a bool, rather than a named type.
func (p *pass) isPlainBool(e ast.Expr) bool {
	t := p.info.TypeOf(e)
	return t != nil && types.Identical(types.Default(t), types.Typ[types.Bool])
}

// isMapElement reports whether e is, or in generic code may be, an element of a map.
func (p *pass) isMapElement(e ast.Expr) bool {
	element, ok := ast.Unparen(e).(*ast.IndexExpr)
	return ok && (p.IsMap(element.X) || p.Underlying(element.X) == nil || isTypeParameter(p.info.TypeOf(element.X)))
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isPointer(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func canBeNil(t types.Type) bool {
	if t == nil || isTypeParameter(t) {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return true
	}
	return false
}

// boolean writes true or false, also where those names mean something else.
func (p *pass) boolean(value bool, pos token.Pos) string {
	name, fallback := "false", "(0 != 0)"
	if value {
		name, fallback = "true", "(0 == 0)"
	}
	if p.Predeclared(name, pos) {
		return name
	}
	return fallback
}

// zero writes the zero value of a type at a position, or returns "" if a name
// that it needs is shadowed there.
func (p *pass) zero(typeSyntax ast.Expr, pos token.Pos) string {
	t := p.info.TypeOf(typeSyntax)
	if t == nil {
		return ""
	}
	text := p.Text(typeSyntax)
	if isTypeParameter(t) {
		if p.Predeclared("new", pos) && p.meansTheSame(typeSyntax, pos) {
			return "*new(" + text + ")"
		}
		return ""
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		if p.meansTheSame(typeSyntax, pos) && !p.spansLines(typeSyntax) {
			return p.Text(ast.Unparen(typeSyntax)) + "{}"
		}
		return ""
	case *types.Basic:
		switch {
		case u.Kind() == types.Invalid:
			return ""
		case has(u, types.IsBoolean):
			return p.boolean(false, pos)
		case has(u, types.IsString):
			return `""`
		case has(u, types.IsNumeric):
			return "0"
		}
	}
	if p.Predeclared("nil", pos) {
		return "nil"
	}
	return ""
}

// meansTheSame reports whether root could be written at pos: the names that it takes from outside itself mean the same
// there.
func (p *pass) meansTheSame(root ast.Node, pos token.Pos) bool {
	for n := range ast.Preorder(root) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		if selector, ok := p.Parent(name).(*ast.SelectorExpr); ok && selector.Sel == name {
			continue
		}
		object := p.info.Uses[name]
		if object == nil || object.Parent() == nil || isDeclaredIn(object, root) { // a field has no parent
			continue
		}
		if p.Lookup(name.Name, pos) != object {
			return false
		}
	}
	return true
}

// results returns the written type of each of a function's results.
func results(fn *ast.FuncType) []ast.Expr {
	var all []ast.Expr
	if fn.Results != nil {
		for _, field := range fn.Results.List {
			for range max(1, len(field.Names)) {
				all = append(all, field.Type)
			}
		}
	}
	return all
}

func isDeclaredIn(object types.Object, n ast.Node) bool {
	return n.Pos() <= object.Pos() && object.Pos() < n.End()
}

// IsOrdered reports whether every type that t can be is a number or a string that has an order.
func IsOrdered(t types.Type) bool { return has(t, types.IsOrdered) }
