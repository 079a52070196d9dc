package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A local is what its file says about a variable in a function.
type local struct {
	value    ast.Expr // that it starts with, or nil for zero
	changes  bool     // it is assigned again, or its address is taken
	returned bool     // nothing is done with it but to return it
}

// local returns nil unless e names a local variable that is declared with a value of its own, or none.
func (p *pass) local(e ast.Expr) *local {
	name, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return nil
	}
	if p.locals == nil {
		p.locals = p.findLocals()
	}
	return p.locals[p.info.Uses[name]]
}

func (p *pass) findLocals() map[types.Object]*local {
	locals := map[types.Object]*local{}
	for n := range ast.Preorder(p.Syntax) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		if v, ok := p.info.Defs[name].(*types.Var); ok && v.Kind() == types.LocalVar {
			if value, known := p.firstValue(name); known {
				locals[v] = &local{value: value, returned: true}
			}
		} else if l := locals[p.info.Uses[name]]; l != nil {
			_, isResult := p.Parent(name).(*ast.ReturnStmt)
			l.changes, l.returned = l.changes || p.mayChange(name), l.returned && isResult
		}
	}
	return locals
}

func (p *pass) firstValue(name *ast.Ident) (value ast.Expr, known bool) {
	switch s := p.Parent(name).(type) {
	case *ast.AssignStmt:
		if len(s.Lhs) == len(s.Rhs) {
			return s.Rhs[slices.Index(s.Lhs, ast.Expr(name))], true
		}
	case *ast.ValueSpec:
		if len(s.Names) == len(s.Values) {
			return s.Values[slices.Index(s.Names, name)], true
		}
		return nil, len(s.Values) == 0
	}
	return nil, false
}

func (p *pass) mayChange(name *ast.Ident) bool {
	e, parent := p.Outer(name)
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e)
	case *ast.RangeStmt:
		return parent.X != e
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.IncDecStmt, *ast.SelectorExpr: // a method may take the address
		return true
	}
	return false
}

// holdsNewValue reports whether a variable starts as something that its function makes.
func (p *pass) holdsNewValue(name *ast.Ident) bool {
	l := p.local(name)
	if l == nil {
		return false
	}
	switch value := ast.Unparen(l.value).(type) {
	case nil, *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		_, isLiteral := value.X.(*ast.CompositeLit)
		return isLiteral
	case *ast.CallExpr:
		return p.Builtin(value) == "make" || hasWord(calledName(value), "new")
	}
	return false
}
