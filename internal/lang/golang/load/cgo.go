package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Mutants are edits of the user's own files, so those are type-checked, and not what cgo makes of them. go/types has
// no public setting that resolves their C names (golang/go#16623). But cgo writes a file that declares each one in Go,
// and a package "C" can be made from that:
//
//	C.square(n)    is declared as    _Cfunc_square    and checked as    C.C_Cfunc_square(n)

// cgoImports are those of the file with the declarations.
var cgoImports = []string{"runtime/cgo", "syscall"}

// cgoPrefixes are what cgo puts before a C name, by its kind. The first that is declared counts.
var cgoPrefixes = []string{
	"_Ciconst_", "_Cfconst_", "_Csconst_", "_Ctype_", "_Cvar_", "_Cfpvar_fp_", "_Cfunc_", "_Cmacro_",
}

// exported goes before a declared name in package "C", so that other packages can use it.
const exported = "C"

// cgoDeclarations returns the path of the file in which cgo declares the C names, or "". It follows the plain files.
func (p *listed) cgoDeclarations() string {
	if len(p.CompiledGoFiles) <= len(p.GoFiles) {
		return ""
	}
	return p.CompiledGoFiles[len(p.GoFiles)]
}

// declareCNames adds cgo's declarations to the package, as its first file, and fills package "C" from them.
func (c *checker) declareCNames(declarations *ast.File) {
	_ = c.Files([]*ast.File{declarations}) // the wrappers for //export name functions that are not there yet
	scope := c.pkg.Types.Scope()
	for _, name := range scope.Names() {
		c.cgo.Scope().Insert(asSeenFromGo(scope.Lookup(name), c.cgo))
	}
}

// asSeenFromGo returns the member of package "C" that stands for one of cgo's declarations.
func asSeenFromGo(declared types.Object, pkg *types.Package) types.Object {
	name, t := exported+declared.Name(), declared.Type()
	switch declared := declared.(type) {
	case *types.Const:
		return types.NewConst(token.NoPos, pkg, name, t, declared.Val())
	case *types.TypeName:
		return types.NewTypeName(token.NoPos, pkg, name, t)
	case *types.Func:
		results := declared.Signature().Results()
		if !strings.HasPrefix(declared.Name(), "_Cmacro_") || results.Len() != 1 {
			return types.NewFunc(token.NoPos, pkg, name, declared.Signature())
		}
		t = results.At(0).Type() // a macro is declared as a function that evaluates it
	case *types.Var:
		if pointer, ok := t.(*types.Pointer); ok && strings.HasPrefix(declared.Name(), "_Cvar_") {
			t = pointer.Elem() // a variable is declared as a pointer to it
		}
	}
	return types.NewVar(token.NoPos, pkg, name, t)
}

// redirectCNames gives each C.name below root, which is code of this file, its name in package "C". The function that
// it returns restores the names, and notes in info, if there is one, that they mean cgo's declarations.
func (f *File) redirectCNames(root ast.Node, info *types.Info) (restore func()) {
	written, meant := map[*ast.Ident]string{}, map[*ast.Ident]types.Object{}
	if f.ImportsC() {
		ast.PreorderStack(root, nil, func(n ast.Node, parents []ast.Node) bool {
			if e, ok := n.(*ast.SelectorExpr); ok && types.ExprString(e.X) == "C" { // cgo ignores scopes too
				if declared := f.cgoDeclaration(e, parents); declared != nil {
					written[e.Sel], meant[e.Sel] = e.Sel.Name, declared
					rename(e.Sel, exported+declared.Name())
				}
			}
			return true
		})
	}
	return func() {
		for name, text := range written {
			rename(name, text)
			if info != nil && info.Uses[name] != nil {
				info.Uses[name] = meant[name]
			}
		}
	}
}

// rename keeps the end of a name in its place, since the scope of a variable can start there.
func rename(name *ast.Ident, to string) {
	name.NamePos = name.End() - token.Pos(len(to))
	name.Name = to
}

// cgoDeclaration returns what cgo has declared for one use of C.name, or nil.
func (f *File) cgoDeclaration(e *ast.SelectorExpr, parents []ast.Node) types.Object {
	name, prefixes := e.Sel.Name, cgoPrefixes
	if name == "malloc" {
		name = "_CMalloc"
	}
	// A function has up to three declarations: for a call, for a call that also gives errno, and for its address.
	if n := len(parents); n > 0 {
		if call, ok := parents[n-1].(*ast.CallExpr); ok && call.Fun == e {
			prefixes = []string{"_Cfunc_", "_Ctype_"}
			if n > 1 && takesTwoResults(parents[n-2]) {
				prefixes = []string{"_C2func_"}
			}
		}
	}
	for _, prefix := range prefixes {
		if declared := f.Package.Types.Scope().Lookup(prefix + name); declared != nil {
			return declared
		}
	}
	return nil
}

// takesTwoResults reports whether n has the form "a, b = call()".
func takesTwoResults(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return len(n.Lhs) == 2 && len(n.Rhs) == 1
	case *ast.ValueSpec:
		return len(n.Names) == 2 && len(n.Values) == 1
	}
	return false
}

// ImportsC reports whether the file uses cgo.
func (f *File) ImportsC() bool {
	return slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
