package checks

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Use is a type whose values are put into an interface.
type Use struct {
	Type      *types.Named
	Interface types.Type
}

// UsesIn finds them in some files, each once. That a type happens to have an interface's methods is no use.
func UsesIn(files []*load.File) (uses []Use) {
	for _, f := range files {
		for n := range ast.Preorder(f.Syntax) {
			e, ok := n.(ast.Expr)
			if !ok || !f.Package.Info.Types[e].IsValue() {
				continue
			}
			values := []types.Type{f.Package.Info.TypeOf(e)}
			if tuple, ok := values[0].(*types.Tuple); ok && tuple.Len() > 0 {
				values[0] = tuple.At(0).Type()
			}
			named := NamedOf(values[0])
			if named == nil || types.IsInterface(named) {
				continue
			}
			if wanted := wantedAt(f, e); wanted != nil && types.IsInterface(wanted) && wanted.Underlying().(*types.Interface).NumMethods() > 0 {
				use := Use{named.Origin(), types.Unalias(wanted)}
				if !slices.ContainsFunc(uses, func(other Use) bool { return other.Type == use.Type && types.Identical(other.Interface, use.Interface) }) {
					uses = append(uses, use)
				}
			}
		}
	}
	return uses
}

// wantedAt returns the type that the place of an expression asks for, or nil. The file need not compile.
func wantedAt(f *load.File, e ast.Expr) types.Type {
	info := f.Package.Info
	switch parent := f.Parent(e).(type) {
	case *ast.CallExpr:
		at := slices.Index(parent.Args, e)
		if at < 0 || info.TypeOf(parent.Fun) == nil {
			return nil
		} else if f.Conversion(parent) {
			return info.TypeOf(parent.Fun)
		}
		if sig, ok := info.TypeOf(parent.Fun).Underlying().(*types.Signature); ok && sig.Params().Len() > 0 {
			last := sig.Params().Len() - 1
			if sig.Variadic() && at >= last {
				return elementOf(sig.Params().At(last).Type())
			}
			return sig.Params().At(min(at, last)).Type()
		}
	case *ast.AssignStmt:
		if at := slices.Index(parent.Rhs, e); at >= 0 && at < len(parent.Lhs) {
			return info.TypeOf(parent.Lhs[at])
		}
	case *ast.ValueSpec:
		if parent.Type != nil {
			return info.TypeOf(parent.Type)
		}
	case *ast.ReturnStmt:
		declared, _ := f.Func(parent)
		if declared.Results.NumFields() < len(parent.Results) {
			return nil
		}
		var results []ast.Expr
		for _, field := range declared.Results.List {
			results = append(results, slices.Repeat([]ast.Expr{field.Type}, max(1, len(field.Names)))...)
		}
		return info.TypeOf(results[slices.Index(parent.Results, e)])
	case *ast.KeyValueExpr:
		if name, ok := parent.Key.(*ast.Ident); ok && parent.Value == e {
			if field, ok := info.Uses[name].(*types.Var); ok && field.IsField() {
				return field.Type()
			}
		}
		if literal, ok := f.Parent(parent).(ast.Expr); ok && parent.Value == e {
			return elementOf(info.TypeOf(literal))
		}
	case *ast.CompositeLit:
		whole := info.TypeOf(parent)
		if pointer, ok := whole.(*types.Pointer); ok {
			whole = pointer.Elem()
		}
		if whole == nil {
			return nil
		} else if fields, ok := whole.Underlying().(*types.Struct); ok && max(1, len(parent.Elts)) <= fields.NumFields() {
			return fields.Field(max(0, slices.Index(parent.Elts, e))).Type()
		}
		return elementOf(whole)
	case *ast.SendStmt:
		return elementOf(info.TypeOf(parent.Chan))
	}
	return nil
}

func elementOf(t types.Type) types.Type {
	if t != nil {
		if holder, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			return holder.Elem()
		}
	}
	return nil
}

// MethodOf returns a type's method that has the name of another, or nil.
func MethodOf(t types.Type, like *types.Func) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, like.Pkg(), like.Name())
	method, _ := found.(*types.Func)
	return method
}

// Method returns the declaration that a type's method of some name has, or nil.
func (p *Program) Method(t *types.Named, like *types.Func) *Func {
	if method := MethodOf(t, like); method != nil {
		return p.Funcs[method.Origin()]
	}
	return nil
}

// A Double is a method that stands in for that of an interface in tests.
type Double struct {
	*Func
	Interface types.Type
	Abstract  *types.Func // the interface's method
}

// Doubles returns those that the tests put to use, in the order of their files.
func (p *Program) Doubles() (doubles []Double) {
	for _, use := range UsesIn(p.Tests) {
		if IsT(use.Interface) || use.Interface == types.Universe.Lookup("error").Type() {
			continue
		}
		for abstract := range use.Interface.Underlying().(*types.Interface).Methods() {
			if method := p.Method(use.Type, abstract); method != nil && p.testSide[method.File] {
				doubles = append(doubles, Double{method, use.Interface, abstract.Origin()})
			}
		}
	}
	return doubles
}
