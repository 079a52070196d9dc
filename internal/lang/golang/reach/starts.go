package reach

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
)

// A declared type is one at the top of a package of the user's.
type declared struct {
	*types.TypeName
	at token.Position
}

func (g *Graph) addTypes(fset *token.FileSet, pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		if t, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
			g.types = append(g.types, declared{t, fset.PositionFor(t.Pos(), false)})
		}
	}
}

// startsOf returns the ways on from a name that are no calls. They count only if it is named itself: a package that
// declares an interface, or holds a function, has not called it.
func (g *Graph) startsOf(from Name) (edges []Edge) {
	if from.Local == "" {
		return nil
	}
	for name, more := range g.starts {
		if from.Covers(name) {
			edges = append(edges, more...)
		}
	}
	for _, t := range g.types {
		if !NameOf(t).Covers(from) {
			continue
		}
		for selection := range MethodsOf(t.Type()).Methods() {
			method := selection.Obj().(*types.Func)
			if name := (Name{from.Package, t.Name() + "." + method.Name()}); from.Covers(name) {
				for _, behind := range g.behind(t.Type(), method) {
					edges = append(edges, Edge{From: Node{Name: name}, To: Node{Name: behind}, At: t.at, Verb: StandsFor})
				}
			}
		}
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return e.From == e.To })
}

// behind returns the methods that a call of one on a value of some type can run.
func (g *Graph) behind(t types.Type, method *types.Func) (names []Name) {
	if !isAbstract(method) {
		return []Name{NameOf(method)}
	} else if !types.IsInterface(t) {
		t = method.Signature().Recv().Type()
	}
	for _, other := range g.types {
		if found := checks.MethodOf(other.Type(), method); found != nil && !isAbstract(found) && fits(other.Type(), t) {
			names = append(names, NameOf(found))
		}
	}
	return names
}

// fits reports whether a type can be put into an interface. If either is generic, it goes by the names of the methods.
func fits(t, face types.Type) bool {
	methods := face.Underlying().(*types.Interface)
	if !isGeneric(t) && !isGeneric(face) {
		return types.Implements(types.NewPointer(t), methods)
	}
	return !slices.ContainsFunc(slices.Collect(methods.Methods()), func(m *types.Func) bool { return checks.MethodOf(t, m) == nil })
}

func isGeneric(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() > named.TypeArgs().Len()
}

// MethodsOf returns all that can be called on a variable of a type.
func MethodsOf(t types.Type) *types.MethodSet {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	return types.NewMethodSet(t)
}

func isAbstract(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type())
}

// addHeld leads a variable to the functions that it is given.
func (b builder) addHeld(variable *ssa.Global) {
	for _, v := range b.stored[cell{variable: variable}] {
		b.addStarts(NameOf(variable.Object()), StandsFor, variable.Pos(), b.handed(v, nil, map[handing]bool{}))
	}
}

// addReturned leads a function to the literals in it that it returns, as a maker of handlers does.
func (b builder) addReturned(fn *ssa.Function) {
	if fn.Parent() != nil || len(fn.AnonFuncs) == 0 {
		return
	}
	for _, block := range fn.Blocks {
		if last, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			for _, result := range last.Results {
				own := slices.DeleteFunc(b.handed(result, nil, map[handing]bool{}), func(t target) bool { return !holdsLiteralOf(t, fn) })
				b.addStarts(nodeOf(fn).Name, Returns, cmp.Or(last.Pos(), fn.Pos()), own)
			}
		}
	}
}

// holdsLiteralOf reports whether a target is a literal of a function, or is known to wrap one.
func holdsLiteralOf(t target, fn *ssa.Function) bool {
	for _, v := range t.captured {
		if closure, ok := v.Value.(*ssa.MakeClosure); ok {
			v.Value = closure.Fn
		}
		if inner, ok := v.Value.(*ssa.Function); ok && holdsLiteralOf(target{inner, v.captured}, fn) {
			return true
		}
	}
	return t.Parent() == fn
}

func (b builder) addStarts(from Name, verb Verb, at token.Pos, targets []target) {
	for _, to := range targets {
		node := b.copyFor(to, nil, nil)
		if isWrapper(to.Function) && to.Object() != nil {
			node = Node{Name: NameOf(to.Object())}
		}
		b.starts[from] = append(b.starts[from], Edge{From: Node{Name: from}, To: node, At: b.program.Fset.PositionFor(at, false), Verb: verb})
	}
}
