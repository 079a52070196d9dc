package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Node is a function, or a variable at the top of a package. A literal has the name of the one that it is written in, and a place of its own.
type Node struct {
	Name
	Literal token.Position

	given string // for a copy that stands for the calls with certain arguments or types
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

// A Graph has the calls of the user's code. Those through interfaces and function values go where values can flow, by
// variable type analysis. Other code is not followed: what is handed to it counts as called.
type Graph struct {
	Edges map[Node][]Edge

	abstract []Edge // the calls of interfaces' methods, of the whole that was added last

	starts map[Name][]Edge // those that count only for a path that starts at the name
	types  []declared
	mains  map[string]bool // for each of the user's packages, whether it is a program
}

// Add takes in a program's code. It must come before the program's tests and unbuilt files are added to it.
func (g *Graph) Add(w *load.Whole) {
	if g.abstract = nil; g.Edges == nil {
		g.Edges, g.starts, g.mains = map[Node][]Edge{}, map[Name][]Edge{}, map[string]bool{}
	}
	program, created := ssa.NewProgram(w.Fset, ssa.InstantiateGenerics), map[*types.Package]bool{}
	var sound, plain []*load.File
	for _, pkg := range w.Packages {
		g.addTypes(w.Fset, pkg.Types)
		g.mains[pkg.ImportPath] = pkg.Types.Name() == "main"
		if pkg.Unsound || slices.ContainsFunc(pkg.Files, usesC) {
			plain = append(plain, pkg.Files...)
			continue
		}
		var syntax []*ast.File
		for _, f := range pkg.Files {
			syntax, sound = append(syntax, f.Syntax), append(sound, f)
		}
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
	g.link(slices.DeleteFunc(slices.Clone(g.abstract), func(e Edge) bool { return resolved[e.At] }), sound)
	g.AddMentions(plain, sound)
}

func usesC(f *load.File) bool {
	return slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}

func (g *Graph) add(e Edge) {
	if !slices.Contains(g.Edges[e.From], e) {
		g.Edges[e.From] = append(g.Edges[e.From], e)
	}
}

// link leads calls of interfaces' methods to each method in the files that fits.
func (g *Graph) link(calls []Edge, files []*load.File) {
	methods := map[string][]*types.Func{}
	for _, f := range files {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				if method, ok := f.Package.Info.Defs[fn.Name].(*types.Func); ok && checks.Receiver(method) != nil {
					methods[method.Name()] = append(methods[method.Name()], method)
				}
			}
		}
	}
	for _, e := range calls {
		face, _ := e.Via.Signature().Recv().Type().Underlying().(*types.Interface)
		for _, method := range methods[e.Via.Name()] {
			if face != nil && types.Implements(types.NewPointer(checks.Receiver(method)), face) {
				e.To = Node{Name: NameOf(method)}
				g.add(e)
			}
		}
	}
}
