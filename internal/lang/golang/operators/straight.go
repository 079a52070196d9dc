package operators

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// goStraight is the form of bypass that calls what a short function passes its arguments on to.
func (p *pass) goStraight(call *ast.CallExpr) []change {
	decl, file := p.declaration(call)
	if decl == nil || len(decl.Body.List) > shortFunction || p.isMethodExpression(call) || p.breaks(call.Fun.Pos(), call.Fun.End()) != "" {
		return nil
	}
	wrapper := p.info.Defs[decl.Name].(*types.Func)
	inner := p.lastCall(decl)
	if inner == nil || !p.addsSomething(decl) || !p.passesOn(wrapper.Signature(), inner) {
		return nil
	}
	// With nothing to pass on and something to return, it is a getter with a fallback.
	if len(inner.Args) == 0 && wrapper.Signature().Results().Len() > 0 && !p.isError(call) {
		return nil
	}
	target := typeutil.Callee(p.info, inner)
	signature := p.info.TypeOf(inner.Fun).Underlying().(*types.Signature)
	if target == nil || target == wrapper || p.isInside(call, target) || !p.givesTheSame(call, signature) {
		return nil
	}
	root := firstName(inner.Fun)
	if root == nil || file.breaks(inner.Fun.Pos(), inner.Fun.End()) != "" {
		return nil
	}
	text, dropped := file.Text(inner.Fun), ast.Node(call.Fun)
	if receiver := wrapper.Signature().Recv(); receiver != nil && p.info.Uses[root] == receiver {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || len(p.info.Selections[method].Index()) > 1 {
			return nil
		}
		text, dropped = p.Text(method.X)+text[len(root.Name):], method.Sel
	} else if len(inner.Args) == 0 || !sameObject(p.Lookup(root.Name, call.Pos()), p.info.Uses[root]) {
		return nil
	}
	c := change{node: call, Splice: Splice{call.Fun.Pos(), call.Fun.End(), text}, probe: always}
	// The receiver may have no address here, or a type may not be inferred.
	if _, ok := p.evaluate(call, c.Splice); !ok {
		return nil
	}
	return p.keeping(c, []ast.Node{dropped}, p.Text(call))
}

// passesOn reports whether a call's arguments are just the parameters of the function around it.
func (p *pass) passesOn(outer *types.Signature, call *ast.CallExpr) bool {
	t := p.info.TypeOf(call.Fun)
	if t == nil || p.Builtin(call) != "" || outer.TypeParams().Len() > 0 {
		return false
	}
	inner, ok := t.Underlying().(*types.Signature)
	return ok && types.Identical(inner.Params(), outer.Params()) && inner.Variadic() == outer.Variadic() && call.Ellipsis.IsValid() == outer.Variadic() &&
		slices.EqualFunc(call.Args, slices.Collect(outer.Params().Variables()), func(arg ast.Expr, parameter *types.Var) bool {
			name, ok := arg.(*ast.Ident)
			return ok && p.info.Uses[name] == parameter
		})
}

// isInside reports whether n is in the declaration of a function.
func (p *pass) isInside(n ast.Node, fn types.Object) bool {
	for ; n != nil; n = p.Parent(n) {
		if decl, ok := n.(*ast.FuncDecl); ok {
			return decl.Name.Pos() == fn.Pos()
		}
	}
	return false
}

// sameObject is equality, under which two files' imports of one package are the same.
func sameObject(a, b types.Object) bool {
	first, ok := a.(*types.PkgName)
	second, ok2 := b.(*types.PkgName)
	return a == b || ok && ok2 && first.Imported() == second.Imported()
}

// firstName returns the a of a.b.c, or nil if e has another form.
func firstName(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return firstName(selector.X)
	}
	name, _ := e.(*ast.Ident)
	return name
}

// lastName returns the c of a.b.c, or nil if e has another form.
func lastName(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := e.(*ast.Ident)
	return name
}
