package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Mention is a use of a function, or of a variable at the top of a package.
type Mention struct {
	Name
	Object types.Object // nil if its package cannot be built here
	In     Name         // the declaration that has it
	Pos    token.Pos
	Called bool
}

// Mentions yields those of a file, in order.
func Mentions(f *load.File) iter.Seq[Mention] {
	info := f.Package.Info
	return func(yield func(Mention) bool) {
		for n := range ast.Preorder(f.Syntax) {
			name, ok := n.(*ast.Ident)
			if !ok {
				continue
			}
			m, whole := Mention{Object: info.Uses[name], Pos: name.Pos()}, ast.Expr(name)
			if selector, ok := f.Parent(name).(*ast.SelectorExpr); ok && selector.Sel == name {
				if pkg, ok := checks.ObjectOf(f, selector.X).(*types.PkgName); ok {
					m.Name = Name{pkg.Imported().Path(), name.Name}
				}
				whole = selector
			}
			_, isFunc := m.Object.(*types.Func)
			if _, isVar := m.Object.(*types.Var); isFunc || isVar && checks.Global(m.Object) {
				m.Name = NameOf(m.Object)
			} else if m.Object != nil || m.Name == (Name{}) {
				continue
			}
			whole, parent := f.Outer(whole)
			call, _ := parent.(*ast.CallExpr)
			if m.In, m.Called = Around(f, name), call != nil && call.Fun == whole; !yield(m) {
				return
			}
		}
	}
}

// Around names the declaration that a node is part of.
func Around(f *load.File, n ast.Node) Name {
	around := Name{f.Package.ImportPath, "init"}
	for ; n != nil; n = f.Parent(n) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			around.Local = n.Names[0].Name
		case *ast.FuncDecl:
			if around.Local = n.Name.Name; n.Recv != nil && len(n.Recv.List) > 0 {
				for part := range ast.Preorder(n.Recv.List[0].Type) {
					if name, ok := part.(*ast.Ident); ok {
						around.Local = name.Name + "." + around.Local
						break
					}
				}
			}
		}
	}
	return around
}
