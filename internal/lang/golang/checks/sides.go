// Package checks knows the test side of a Go program: which files are on it, what in them can fail a test, and which types are doubles.
package checks

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A Func is a declared function or method that has a body.
type Func struct {
	*ast.FuncDecl
	File   *load.File
	Object *types.Func
}

// A Program is a whole one with its tests, parted into two sides.
type Program struct {
	Code, Tests []*load.File // the tests' side has the packages that only they use
	Funcs       map[*types.Func]*Func

	testSide map[*load.File]bool
	fails    map[*Func]bool
}

var supportName = regexp.MustCompile(`(?i)test|mock|fake|stub|double|fixture`)

// New parts a program whose tests have been added.
func New(w *load.Whole) *Program {
	p := &Program{Tests: slices.Clone(w.Tests), Funcs: map[*types.Func]*Func{}, testSide: map[*load.File]bool{}}
	needed := map[string]bool{}
	for _, pkg := range slices.Backward(w.Packages) { // each comes before its imports
		var imports []string
		for _, f := range pkg.Files {
			for _, spec := range f.Syntax.Imports {
				path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
				imports = append(imports, path)
			}
		}
		// A library's own packages may have no importer but their tests, so something else must say what one is for.
		own := strings.TrimPrefix(pkg.ImportPath, pkg.Module.Path)
		if !needed[pkg.ImportPath] && pkg.Types.Name() != "main" && (supportName.MatchString(own) || own != "" && slices.ContainsFunc(imports, isTestLibrary)) {
			p.Tests = append(p.Tests, pkg.Files...)
			continue
		}
		for _, path := range imports {
			needed[path] = true
		}
		p.Code = append(p.Code, pkg.Files...)
	}
	for _, side := range [][]*load.File{p.Code, p.Tests} {
		slices.SortFunc(side, func(a, b *load.File) int { return strings.Compare(a.Rel, b.Rel) })
	}
	for _, f := range p.Tests {
		p.testSide[f] = true
	}
	for _, f := range slices.Concat(p.Code, p.Tests) {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				if object, ok := f.Package.Info.Defs[fn.Name].(*types.Func); ok {
					p.Funcs[object] = &Func{fn, f, object}
				}
			}
		}
	}
	p.findFailing()
	return p
}

func isTestLibrary(path string) bool {
	return path == "testing" || strings.Contains(path, "/gomock") || strings.Contains(path, "/testify/")
}

// Generated reports whether a comment above a file's package clause says that a program wrote it, in Go's words or in others.
func Generated(f *load.File) bool { return textfile.IsGenerated(f.Source) }

// Declares reports whether something is declared in the code, and not in its tests or in another module.
func (p *Program) Declares(o types.Object) bool {
	return slices.ContainsFunc(p.Code, func(f *load.File) bool { return f.Syntax.FileStart <= o.Pos() && o.Pos() < f.Syntax.FileEnd })
}

// In returns a file's functions, in order.
func (p *Program) In(f *load.File) (funcs []*Func) {
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if object, ok := f.Package.Info.Defs[fn.Name].(*types.Func); ok && p.Funcs[object] != nil {
				funcs = append(funcs, p.Funcs[object])
			}
		}
	}
	return funcs
}

// Callee returns the function or method that a call names, which may be an interface's; or nil.
func Callee(f *load.File, call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(f.Package.Info, call).(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// Dropped reports whether nothing takes any of a call's results.
func Dropped(f *load.File, call *ast.CallExpr) bool {
	switch parent := f.Parent(call).(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	case *ast.AssignStmt:
		return !slices.ContainsFunc(parent.Lhs, func(e ast.Expr) bool { return f.Text(e) != "_" })
	}
	return false
}

// Receiver returns the named type that a method belongs to, or nil.
func Receiver(fn *types.Func) *types.Named {
	if recv := fn.Signature().Recv(); recv != nil {
		return NamedOf(recv.Type())
	}
	return nil
}

// NamedOf returns the named type that a type is or points to, or nil.
func NamedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// Short names a function as people do: "Open", or "Store.Get".
func Short(fn *types.Func) string {
	if named := Receiver(fn); named != nil {
		return named.Obj().Name() + "." + fn.Name()
	}
	return fn.Name()
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// IsError reports whether a type's values are errors.
func IsError(t types.Type) bool {
	return t != nil && t != types.Typ[types.Invalid] && types.Implements(t, errorType)
}

// IsNil reports whether an expression is the word nil.
func IsNil(f *load.File, e ast.Expr) bool { return f.Package.Info.Types[e].IsNil() }

// ObjectOf returns what a name, or a name in another package, stands for; or nil.
func ObjectOf(f *load.File, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.Package.Info.ObjectOf(e)
	case *ast.SelectorExpr:
		if f.Package.Info.Selections[e] == nil {
			return f.Package.Info.Uses[e.Sel]
		}
	}
	return nil
}

// Global reports whether an object is declared at the top of a package.
func Global(o types.Object) bool { return o != nil && o.Pkg() != nil && o.Parent() == o.Pkg().Scope() }

// An Assignment gives a variable one of the values of an expression. Value is nil where there is no such expression, as in a range or "x++".
type Assignment struct {
	Value ast.Expr
	Index int
	Node  ast.Node
}

// Assignments finds those to each variable below a node. Taking its address counts as one.
func Assignments(f *load.File, root ast.Node) map[types.Object][]Assignment {
	all := map[types.Object][]Assignment{}
	give := func(n ast.Node, targets, values []ast.Expr) {
		for i, target := range targets {
			a := Assignment{Node: n}
			if len(values) == len(targets) {
				a.Value = values[i]
			} else if len(values) == 1 {
				a.Value, a.Index = values[0], i
			}
			if name, ok := target.(*ast.Ident); ok && f.Package.Info.ObjectOf(name) != nil {
				all[f.Package.Info.ObjectOf(name)] = append(all[f.Package.Info.ObjectOf(name)], a)
			}
		}
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				give(n, n.Lhs, n.Rhs)
			} else {
				give(n, n.Lhs, nil)
			}
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, name := range n.Names {
				names = append(names, name)
			}
			give(n, names, n.Values)
		case *ast.RangeStmt:
			give(n, []ast.Expr{n.Key, n.Value}, nil)
		case *ast.IncDecStmt:
			give(n, []ast.Expr{n.X}, nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				give(n, []ast.Expr{n.X}, nil)
			}
		}
	}
	return all
}

// Returns lists a function's own return statements, and not those of the functions inside it.
func Returns(body *ast.BlockStmt) (all []*ast.ReturnStmt) {
	ast.Inspect(body, func(n ast.Node) bool {
		if s, ok := n.(*ast.ReturnStmt); ok {
			all = append(all, s)
		}
		_, inner := n.(*ast.FuncLit)
		return !inner
	})
	return all
}
