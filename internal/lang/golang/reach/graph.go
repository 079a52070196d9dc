package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A Node is a function, or a variable at the top of a package.
// A function literal has the name of the declaration that it is written in, and its own position.
type Node struct {
	Name
	Literal token.Position

	context string // for a copy that stands for the calls with certain arguments or types
}

// A Verb says how an edge leads on.
type Verb int

// The verbs.
const (
	Calls     Verb = iota
	Uses           // a variable, without calling it
	StandsFor      // what a variable holds, or the method behind an interface's or a promoted one
	Returns        // a literal of its own
)

func (v Verb) String() string { return [...]string{"calls", "uses", "stands for", "returns"}[v] }

// An Edge is a way from one function to another.
type Edge struct {
	From, To Node
	At       token.Position
	Via      *types.Func // the interface's method, if it is through one
	Verb     Verb
}

// A Graph has the calls of the user's code. Those through interfaces and function values go where values can flow,
// by variable type analysis. External code, that of other modules, is not followed: what it is given counts as called.
type Graph struct {
	Edges map[Node][]Edge

	abstract []Edge // the calls of interfaces' methods, in the program that was added last

	starts map[Name][]Edge // those that count only for a path that starts at the name
	types  []declared
	mains  map[string]bool // for each of the user's packages, whether it is a program
}

// Add takes in a program's code. It must come before the program's tests and unbuilt files are added to it.
func (g *Graph) Add(w *load.Whole) {
	g.abstract = nil
	if g.Edges == nil {
		g.Edges, g.starts, g.mains = map[Node][]Edge{}, map[Name][]Edge{}, map[string]bool{}
	}
	program, created := ssa.NewProgram(w.Fset, ssa.InstantiateGenerics), map[*types.Package]bool{}
	var compiled, uncompiled []*load.File
	for _, pkg := range w.Packages {
		g.addTypes(w.Fset, pkg.Types)
		g.mains[pkg.ImportPath] = pkg.Types.Name() == "main"
		if pkg.Unsound || slices.ContainsFunc(pkg.Files, usesC) {
			uncompiled = append(uncompiled, pkg.Files...)
			continue
		}
		var syntax []*ast.File
		for _, f := range pkg.Files {
			syntax = append(syntax, f.Syntax)
		}
		compiled = append(compiled, pkg.Files...)
		program.CreatePackage(pkg.Types, syntax, pkg.Info, true)
		created[pkg.Types] = true
	}
	var create func(imports []*types.Package)
	create = func(imports []*types.Package) {
		for _, pkg := range imports {
			if !created[pkg] {
				created[pkg] = true
				program.CreatePackage(pkg, nil, nil, true)
				create(pkg.Imports())
			}
		}
	}
	for _, pkg := range w.Packages {
		create(append(slices.Clone(pkg.Types.Imports()), pkg.Types))
	}
	program.Build()
	resolved := g.addCalls(program)
	// Nothing in the program flows to some calls, as in a library. Any of its own types may be given there.
	g.link(slices.DeleteFunc(slices.Clone(g.abstract), func(e Edge) bool { return resolved[e.At] }), compiled)
	g.AddMentions(uncompiled, compiled)
}

func usesC(f *load.File) bool {
	return slices.ContainsFunc(f.Syntax.Imports, func(s *ast.ImportSpec) bool { return typed.ImportPath(s) == "C" })
}

func (g *Graph) add(e Edge) {
	if !slices.Contains(g.Edges[e.From], e) {
		g.Edges[e.From] = append(g.Edges[e.From], e)
	}
}

// link leads calls of interfaces' methods to each implementation that is declared in some files.
func (g *Graph) link(calls []Edge, files []*load.File) {
	receivers := map[string][]types.Type{} // by the name of a method
	for _, f := range files {
		for decl := range typed.Nodes[*ast.FuncDecl](f.Syntax) {
			if method, ok := f.Package.Info.Defs[decl.Name].(*types.Func); ok && typed.Receiver(method) != nil {
				receivers[method.Name()] = append(receivers[method.Name()], typed.Receiver(method).Origin())
			}
		}
	}
	for _, e := range calls {
		for _, name := range implementations(receivers[e.Via.Name()], e.Via.Signature().Recv().Type(), e.Via) {
			e.To = Node{Name: name}
			g.add(e)
		}
	}
}

// implementations returns the methods of some types that a call of an interface's method can run.
func implementations(candidates []types.Type, face types.Type, method *types.Func) (names []Name) {
	for _, t := range candidates {
		if found := typed.MethodOf(t, method); found != nil && !typed.IsAbstract(found) && fits(t, face) {
			names = append(names, NameOf(found))
		}
	}
	return names
}

// fits reports whether a type can be put into an interface.
// If either is generic, it goes by the names of the methods, and by their numbers of parameters and results.
func fits(t, face types.Type) bool {
	if !types.IsInterface(face) {
		return false
	} else if !isGeneric(t) && !isGeneric(face) {
		return typed.Implements(t, face)
	}
	shape := func(fn *types.Func) [2]int {
		return [2]int{fn.Signature().Params().Len(), fn.Signature().Results().Len()}
	}
	for wanted := range face.Underlying().(*types.Interface).Methods() {
		if found := typed.MethodOf(t, wanted); found == nil || shape(found) != shape(wanted) {
			return false
		}
	}
	return true
}

func isGeneric(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() > named.TypeArgs().Len()
}
