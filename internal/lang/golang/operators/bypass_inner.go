package operators

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// callInner is the form of bypass that calls what a short function passes its arguments on to.
//
//	func checkedSave(x T) { check(x); save(x) }
//	checkedSave(x)    =>    save(x)
func (p *pass) callInner(call *ast.CallExpr) []change {
	decl, file := p.declaration(call)
	if decl == nil || len(decl.Body.List) > shortFunction || p.isMethodExpression(call) || p.spansLines(call.Fun) {
		return nil
	}
	wrapper := p.info.Defs[decl.Name].(*types.Func)
	inner := p.lastCall(decl)
	if inner == nil || !p.doesMoreThanLog(decl) || !p.forwardsParameters(wrapper.Signature(), inner) {
		return nil
	}
	// With nothing to pass on and something to return, it is a getter with a fallback.
	if len(inner.Args) == 0 && wrapper.Signature().Results().Len() > 0 && !p.isError(call) {
		return nil
	}
	target := typeutil.Callee(p.info, inner)
	signature := p.Underlying(inner.Fun).(*types.Signature)
	if target == nil || target == wrapper || p.isInside(call, target) || !p.hasSameResults(call, signature) {
		return nil
	}
	root := firstName(inner.Fun)
	if root == nil || file.spansLines(inner.Fun) {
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
	return p.keepDropped(c, []ast.Node{dropped}, p.Text(call))
}

// forwardsParameters reports whether a call's arguments are just the parameters of the function around it.
func (p *pass) forwardsParameters(outer *types.Signature, call *ast.CallExpr) bool {
	inner, ok := p.Underlying(call.Fun).(*types.Signature)
	if !ok || p.Builtin(call) != "" || outer.TypeParams().Len() > 0 || !types.Identical(inner.Params(), outer.Params()) {
		return false
	}
	if inner.Variadic() != outer.Variadic() || call.Ellipsis.IsValid() != outer.Variadic() {
		return false
	}
	return slices.EqualFunc(call.Args, slices.Collect(outer.Params().Variables()), func(arg ast.Expr, v *types.Var) bool {
		name, ok := arg.(*ast.Ident)
		return ok && p.info.Uses[name] == v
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
