package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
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
		for name := range typed.Nodes[*ast.Ident](f.Syntax) {
			m, whole := Mention{Object: info.Uses[name], Pos: name.Pos()}, ast.Expr(name)
			if selector, ok := f.Parent(name).(*ast.SelectorExpr); ok && selector.Sel == name {
				if pkg, ok := typed.ObjectOf(f, selector.X).(*types.PkgName); ok {
					m.Name = Name{pkg.Imported().Path(), name.Name}
				}
				whole = selector
			}
			_, isFunc := m.Object.(*types.Func)
			if _, isVar := m.Object.(*types.Var); isFunc || isVar && typed.Global(m.Object) {
				m.Name = NameOf(m.Object)
			} else if m.Object != nil || m.Name == (Name{}) {
				continue
			}
			whole, parent := f.Outer(whole)
			call, _ := parent.(*ast.CallExpr)
			m.In = Enclosing(f, name)
			m.Called = call != nil && call.Fun == whole
			if !yield(m) {
				return
			}
		}
	}
}

// Enclosing names the declaration that a node is part of.
func Enclosing(f *load.File, n ast.Node) Name {
	name := Name{f.Package.ImportPath, "init"}
	for ; n != nil; n = f.Parent(n) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			name.Local = n.Names[0].Name
		case *ast.FuncDecl:
			name.Local = receiverPrefix(n) + n.Name.Name
		}
	}
	return name
}

// receiverPrefix returns "T." for a method of T. It goes by syntax, since the file may not compile.
func receiverPrefix(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for name := range typed.Nodes[*ast.Ident](decl.Recv.List[0].Type) {
			return name.Name + "."
		}
	}
	return ""
}
