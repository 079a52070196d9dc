package reach

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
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

// startsOf returns the edges from a name that are not calls. They count only if a rule names it itself:
// a package that declares an interface, or holds a function, has not called it.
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
		for selection := range typed.MethodsOf(t.Type()).Methods() {
			method := selection.Obj().(*types.Func)
			if name := (Name{from.Package, t.Name() + "." + method.Name()}); from.Covers(name) {
				for _, to := range g.targetsOf(t.Type(), method) {
					edges = append(edges, Edge{From: Node{Name: name}, To: Node{Name: to}, At: t.at, Verb: StandsFor})
				}
			}
		}
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return e.From == e.To })
}

// targetsOf returns the methods that a call of one on a value of some type can run.
func (g *Graph) targetsOf(t types.Type, method *types.Func) []Name {
	if !typed.IsAbstract(method) {
		return []Name{NameOf(method)}
	} else if !types.IsInterface(t) { // the type embeds the interface
		t = method.Signature().Recv().Type()
	}
	var candidates []types.Type
	for _, other := range g.types {
		candidates = append(candidates, other.Type())
	}
	return implementations(candidates, t, method)
}

// addHeld leads a variable to the functions that it is given.
func (b builder) addHeld(variable *ssa.Global) {
	for _, v := range b.stored[cell{variable: variable}] {
		b.addStarts(NameOf(variable.Object()), StandsFor, variable.Pos(), b.callbacks(v, nil, map[passedValue]bool{}))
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
				returned := b.callbacks(result, nil, map[passedValue]bool{})
				own := slices.DeleteFunc(returned, func(t target) bool { return !holdsLiteralOf(t, fn) })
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
		b.starts[from] = append(b.starts[from], Edge{From: Node{Name: from}, To: node, At: b.position(at), Verb: verb})
	}
}
