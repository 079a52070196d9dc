package typed

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Conversion is a type whose values are put into an interface.
type Conversion struct {
	Type      *types.Named
	Interface types.Type
}

// Equal reports whether two are of the same types.
func (c Conversion) Equal(other Conversion) bool {
	return c.Type == other.Type && types.Identical(c.Interface, other.Interface)
}

// Conversions finds them in some files, each once. That a type happens to have an interface's methods is not enough.
func Conversions(files []*load.File) (all []Conversion) {
	for _, f := range files {
		for e := range Nodes[ast.Expr](f.Syntax) {
			if c, ok := conversionAt(f, e); ok && !slices.ContainsFunc(all, c.Equal) {
				all = append(all, c)
			}
		}
	}
	return all
}

func conversionAt(f *load.File, e ast.Expr) (_ Conversion, ok bool) {
	if !f.Package.Info.Types[e].IsValue() {
		return Conversion{}, false
	}
	t := f.Package.Info.TypeOf(e)
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		t = tuple.At(0).Type()
	}
	named := NamedOf(t)
	if named == nil || types.IsInterface(named) {
		return Conversion{}, false
	}
	wanted := wantedAt(f, e)
	hasMethods := Is[*types.Interface](wanted) && wanted.Underlying().(*types.Interface).NumMethods() > 0
	return Conversion{named.Origin(), types.Unalias(wanted)}, hasMethods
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
				return ElementOf(sig.Params().At(last).Type())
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
			return ElementOf(info.TypeOf(literal))
		}
	case *ast.CompositeLit:
		whole := info.TypeOf(parent)
		if pointer, ok := whole.(*types.Pointer); ok {
			whole = pointer.Elem()
		}
		if whole == nil {
			return nil
		}
		if fields, ok := whole.Underlying().(*types.Struct); ok && max(1, len(parent.Elts)) <= fields.NumFields() {
			return fields.Field(max(0, slices.Index(parent.Elts, e))).Type()
		}
		return ElementOf(whole)
	case *ast.SendStmt:
		return ElementOf(info.TypeOf(parent.Chan))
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
	for _, c := range Conversions(p.Tests) {
		if IsT(c.Interface) || c.Interface == ErrorType {
			continue
		}
		for abstract := range c.Interface.Underlying().(*types.Interface).Methods() {
			method := MethodOf(c.Type, abstract)
			if method == nil {
				continue
			}
			if fn := p.Funcs[method.Origin()]; fn != nil && p.isTestCode[fn.File] {
				doubles = append(doubles, Double{fn, c.Interface, abstract.Origin()})
			}
		}
	}
	return doubles
}
