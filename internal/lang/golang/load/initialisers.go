package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// OrdersInitialisers reports whether n has a say in the order in which the
// package's variables are initialised: an initialiser mentions it, directly or
// through functions, and it mentions a function or a package-level variable.
func (p *Package) OrdersInitialisers(n ast.Node) bool {
	if p.initialising == nil {
		p.initialising = p.findInitialising()
	}
	return Contains(n, func(name *ast.Ident) bool { return p.initialising[name] })
}

func (p *Package) findInitialising() map[*ast.Ident]bool {
	bodies := map[types.Object]ast.Node{}
	var todo []ast.Node
	for _, f := range slices.Concat(p.Files, p.Generated) {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				bodies[p.Info.Defs[fn.Name]] = fn
			} else {
				todo = append(todo, decl)
			}
		}
	}
	mentions := map[*ast.Ident]bool{}
	for ; len(todo) > 0; todo = todo[1:] {
		for n := range ast.Preorder(todo[0]) {
			name, _ := n.(*ast.Ident)
			switch object := p.Info.Uses[name].(type) {
			case *types.Var:
				mentions[name] = object.Kind() == types.PackageVar && object.Pkg() == p.Types
			case *types.Func:
				mentions[name] = object.Pkg() == p.Types
				if body := bodies[object.Origin()]; body != nil {
					delete(bodies, object.Origin())
					todo = append(todo, body)
				}
			}
		}
	}
	return mentions
}
