package witness

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
)

// A table lists what inputs can use of a package.
type table struct {
	pkg       *types.Package
	tests     *testCode
	sizes     map[types.Object]bool
	funcs     []tableFunc
	indexes   map[types.Object]int
	types     []string
	variables []string
	constants map[string][]search.Constant
}

type tableFunc struct {
	search.Func
	key    string // of its declaration
	source string // the expression for it
}

func newTable(pkg *load.Package, tests *testCode) *table {
	t := &table{pkg: pkg.Types, tests: tests, indexes: map[types.Object]int{}, constants: map[string][]search.Constant{}}
	t.sizes = sizesIn(pkg)
	for _, name := range pkg.Types.Scope().Names() {
		switch object := pkg.Types.Scope().Lookup(name).(type) {
		case *types.Func:
			if arguments, ok := typeArguments(object.Type(), object.Signature().TypeParams()); ok && name != "main" {
				t.add(object, name, name+arguments, name+arguments)
			}
		case *types.TypeName:
			t.addType(object)
		case *types.Var:
			t.variables = append(t.variables, name)
		}
	}
	for _, p := range append(pkg.Types.Imports(), pkg.Types) {
		t.addConstants(p)
	}
	return t
}

func (t *table) addType(object *types.TypeName) {
	named, ok := object.Type().(*types.Named)
	if !ok || types.IsInterface(named) {
		return
	}
	arguments, ok := typeArguments(named, named.TypeParams())
	if !ok {
		return
	} else if arguments == "" && (object.Exported() || t.tests.open[object.Name()]) {
		t.types = append(t.types, object.Name())
	}
	for method := range named.Methods() {
		receiver := object.Name() + arguments
		if _, byPointer := method.Signature().Recv().Type().(*types.Pointer); byPointer {
			receiver = "(*" + receiver + ")"
		}
		if method.Name() != "_" {
			t.add(method, object.Name()+"."+method.Name(), method.Name(), receiver+"."+method.Name())
		}
	}
}

var makerName = regexp.MustCompile(`^(new|make|parse)([A-Z]|$)`)

func (t *table) add(fn *types.Func, key, name, source string) {
	results, receiver := fn.Signature().Results(), fn.Signature().Recv()
	makesPrivate := results.Len() > 0 && makerName.MatchString(name) && !isExported(results.At(0).Type())
	t.indexes[fn] = len(t.funcs)
	t.funcs = append(t.funcs, tableFunc{key: key, source: source, Func: search.Func{
		Name: name, Method: receiver != nil, Public: t.isPublic(fn), Calls: t.tests.calls[fn.Name()],
		Sizes: sizeParameters(fn, t.sizes), Texts: t.tests.texts[fn.Name()],
		Helper: fn.Exported() || makesPrivate || t.isTested(fn) && receiver != nil && !isExported(receiver.Type()),
	}})
}

// isExported takes a type with no name to be so.
func isExported(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return !ok || named.Obj().Exported()
}

// isPublic reports whether an object is a function that other packages can call by its name.
func (t *table) isPublic(object types.Object) bool {
	fn, ok := object.(*types.Func)
	return ok && fn.Exported() && (fn.Signature().Recv() == nil || isExported(fn.Signature().Recv().Type()))
}

func (t *table) isTested(object types.Object) bool { return t.tests.calls[object.Name()] > 0 }

// usualArguments are the types that a type parameter is tried with.
var usualArguments = []types.Type{
	types.Typ[types.Int], types.Typ[types.String], types.Typ[types.Float64], types.NewSlice(types.Typ[types.Int]),
	types.NewMap(types.Typ[types.Int], types.Typ[types.Int]),
}

// typeArguments returns some that a generic function or type takes, as in "[int]"; or "" if it has no parameters.
func typeArguments(generic types.Type, parameters *types.TypeParamList, chosen ...types.Type) (string, bool) {
	const most = 4
	if parameters.Len() == 0 || parameters.Len() > most {
		return "", parameters.Len() == 0
	} else if len(chosen) == parameters.Len() {
		_, err := types.Instantiate(nil, generic, chosen, true)
		var names []string
		for _, t := range chosen {
			names = append(names, t.String())
		}
		return "[" + strings.Join(names, ", ") + "]", err == nil
	}
	for _, t := range usualArguments {
		if text, ok := typeArguments(generic, parameters, append(slices.Clip(chosen), t)...); ok {
			return text, true
		}
	}
	return "", false
}

// addConstants adds a package's enumerations. A type such as time.Duration has constants, and is none.
func (t *table) addConstants(p *types.Package) {
	qualified := func(o types.Object) string {
		if o.Pkg() == t.pkg {
			return o.Name()
		}
		return o.Pkg().Name() + "." + o.Name()
	}
	members := map[string][]search.Constant{}
	for _, name := range p.Scope().Names() {
		c, ok := p.Scope().Lookup(name).(*types.Const)
		if !ok {
			continue
		}
		named, isNamed := types.Unalias(c.Type()).(*types.Named)
		l, isLiteral := literalOf(c.Val())
		if isNamed && isLiteral && named.Obj().Pkg() == p && (c.Exported() || !named.Obj().Exported()) {
			typeName := qualified(named.Obj())
			members[typeName] = append(members[typeName], search.Constant{Name: qualified(c), Literal: l})
		}
	}
	for name, all := range members {
		if len(all) > 1 && !slices.ContainsFunc(all, func(c search.Constant) bool { return c.Int >= 1000 }) {
			t.constants[name] = all
		}
	}
}

func (t *table) plan() (funcs []search.Func) {
	for _, f := range t.funcs {
		funcs = append(funcs, f.Func)
	}
	return funcs
}

// source returns the expression for a [search.Package] of a name, with the declarations that a version has.
func (t *table) source(name string, has func(key string) bool, moreVariables ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "&%s.Package{Name: %q, Funcs: %[1]s.List{\n", searchName, name)
	for _, f := range t.funcs {
		if has(f.key) {
			fmt.Fprintf(&b, "%s,\n", f.source)
		} else {
			fmt.Fprintln(&b, "nil,")
		}
	}
	fmt.Fprintf(&b, "}, Types: %s.List{\n", searchName)
	for _, name := range t.types {
		if has(name) {
			fmt.Fprintf(&b, "(*%s)(nil),\n", name)
		}
	}
	fmt.Fprintf(&b, "}, Variables: %s.ByName{\n", searchName)
	for _, name := range slices.Concat(t.variables, moreVariables) {
		if has(name) || slices.Contains(moreVariables, name) {
			fmt.Fprintf(&b, "%q: &%[1]s,\n", name)
		}
	}
	return b.String() + "}}"
}
