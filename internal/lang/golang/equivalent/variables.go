package equivalent

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// inMemory returns the local variables that a call may read or change, or that change in part. The others are followed.
func inMemory(f *load.File, decl ast.Node) map[*types.Var]bool {
	found, captured, changed := map[*types.Var]bool{}, map[*types.Var]bool{}, map[*types.Var]bool{}
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.DeferStmt: // after a recover, the named results are returned as they were at the panic
			if fn, _ := f.Func(n); fn.Results != nil {
				for _, field := range fn.Results.List {
					for _, name := range field.Names {
						v, _ := f.Package.Info.Defs[name].(*types.Var)
						found[v] = true
					}
				}
			}
		case *ast.Ident:
			v, _ := f.Package.Info.ObjectOf(n).(*types.Var)
			if v == nil || v.IsField() {
				continue
			}
			if fn, _ := f.Func(n); fn != nil && v.Pos() < fn.Pos() {
				captured[v] = true
			}
			part, isSet, isShared := useOf(f, n)
			_, inRange := f.Parent(n).(*ast.RangeStmt) // before Go 1.22, all rounds share the variable
			changed[v] = changed[v] || isSet && (n.Pos() != v.Pos() || inRange) || v.Kind() == types.ResultVar
			found[v] = found[v] || isShared || isSet && ast.Unparen(part) != n || captured[v] && changed[v]
		}
	}
	return found
}

// useOf follows a variable out to the part of it that is used, and tells whether that is set or has its address taken.
func useOf(f *load.File, e ast.Expr) (part ast.Expr, isSet, isShared bool) {
	e, parent := f.Outer(e)
	_, isPointer := f.Underlying(e).(*types.Pointer)
	_, mayBeArray := f.Underlying(e).(*types.Array)
	mayBeArray = mayBeArray || isTypeParameter(f.Package.Info.TypeOf(e))
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		selection := f.Package.Info.Selections[parent]
		if selection == nil || isPointer {
			break
		} else if selection.Kind() == types.FieldVal {
			return useOf(f, parent)
		}
		_, isShared = selection.Obj().(*types.Func).Signature().Recv().Type().Underlying().(*types.Pointer)
	case *ast.IndexExpr:
		if parent.X == e && mayBeArray {
			return useOf(f, parent)
		}
	case *ast.SliceExpr:
		isShared = parent.X == e && mayBeArray
	case *ast.UnaryExpr:
		isShared = parent.Op == token.AND
	case *ast.AssignStmt:
		isSet = slices.Contains(parent.Lhs, e)
	case *ast.RangeStmt:
		isSet = parent.X != e
	case *ast.IncDecStmt:
		isSet = true
	}
	return e, isSet, isShared
}

// names gives one name to each type and object that a package uses.
type names struct {
	of      *load.Package
	types   typeutil.Map
	objects map[types.Object]string
	// oneLiners has the functions that only return one value.
	oneLiners map[types.Object]ast.Expr
}

func newNames(pkg *load.Package) *names {
	n := &names{of: pkg, objects: map[types.Object]string{}, oneLiners: map[types.Object]ast.Expr{}}
	for _, f := range pkg.Files {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && len(fn.Body.List) == 1 && !f.ImportsC() {
				if s, ok := fn.Body.List[0].(*ast.ReturnStmt); ok && len(s.Results) == 1 {
					n.oneLiners[pkg.Info.Defs[fn.Name]] = s.Results[0]
				}
			}
		}
	}
	return n
}

func (n *names) ofType(t types.Type) string {
	if basic, ok := t.(*types.Basic); ok {
		return " " + basic.Name()
	}
	name, known := n.types.At(t).(string)
	if !known {
		name = " type" + strconv.Itoa(n.types.Len())
		n.types.Set(t, name)
	}
	return name
}

func (n *names) ofObject(o types.Object) string {
	if n.objects[o] == "" {
		n.objects[o] = fmt.Sprintf("%s#%d", o.Name(), len(n.objects))
	}
	return n.objects[o]
}

var (
	signed   = map[int64]eq.Sort{1: "int8", 2: "int16", 4: "int32", 8: "int64"}
	unsigned = map[int64]eq.Sort{1: "uint8", 2: "uint16", 4: "uint32", 8: "uint64"}
)

func (n *names) sort(t types.Type) eq.Sort {
	if isTypeParameter(t) {
		if operators.IsOrdered(t) {
			return eq.Float
		}
		return eq.Other
	}
	switch u := types.Default(t).Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return eq.Ref
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsBoolean != 0:
			return eq.Bool
		case info&types.IsString != 0:
			return eq.Text
		case info&types.IsFloat != 0:
			return eq.Float
		case info&types.IsUnsigned != 0:
			return unsigned[n.of.Sizes.Sizeof(u)]
		case info&types.IsInteger != 0:
			return signed[n.of.Sizes.Sizeof(u)]
		case u.Kind() == types.UntypedNil, u.Kind() == types.UnsafePointer:
			return eq.Ref
		}
	}
	return eq.Other
}

func isTypeParameter(t types.Type) bool {
	_, is := types.Unalias(t).(*types.TypeParam)
	return is
}

func isInterface(t types.Type) bool { return types.IsInterface(t) && !isTypeParameter(t) }

func isBasic(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

func (t *translator) isFollowed(v *types.Var) bool {
	return v != nil && !v.IsField() && v.Kind() != types.PackageVar && !t.inMemory[v]
}

func (t *translator) variable(v *types.Var) *node {
	if i := slices.Index(t.parameters, v); i >= 0 {
		return arg(i)
	}
	name, sort := t.ofObject(v), t.sort(v.Type())
	if !t.isFollowed(v) {
		return op(eq.Read, name, sort)
	}
	if v.Pos() < t.body.Pos() {
		t.given[name] = sort
	}
	return op(eq.Var, name, sort)
}

func (t *translator) set(v *types.Var, value *node) *node {
	if t.isFollowed(v) {
		return op(eq.Set, t.ofObject(v), t.sort(v.Type()), value)
	}
	return op(eq.Call, "set "+t.ofObject(v), "", value)
}

// opaque stands for some code by the variables that it uses.
func (t *translator) opaque(o eq.Op, root ast.Node, sort eq.Sort) *node {
	whole := op(o, place(root, "code"), sort)
	for n := range ast.Preorder(root) {
		if name, ok := n.(*ast.Ident); ok {
			if v, _ := t.info.Uses[name].(*types.Var); t.isFollowed(v) && v.Pos() < root.Pos() {
				whole.Args = append(whole.Args, t.variable(v))
			}
		}
	}
	return whole
}

// place names something by the syntax that it belongs to.
func place(n ast.Node, what string) string { return what + "@" + strconv.Itoa(int(n.Pos())) }
