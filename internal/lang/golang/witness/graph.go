package witness

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// maxEntries bounds one group of them.
const maxEntries = 16

// A declaration is a function, or a package-level variable or constant.
type declaration struct {
	node        ast.Node
	key         string
	file        *load.File
	object      types.Object
	uses, users []*declaration
	outside     bool // some of it touches the world
	// open is set if it takes a lock, fills a cache, or calls what its caller hands it or a package that has no steps.
	// A search cannot see all that it does then.
	open bool
}

// A graph says which of a package's declarations mention which.
type graph struct {
	program      *load.Program
	pkg          *load.Package
	all          []*declaration
	byNode       map[ast.Node]*declaration
	outsideLines map[*load.File]map[int]bool
	harmful      map[string]bool            // by import path
	dependencies map[string]map[string]bool // by import path; see readDependency
	caches
}

// declarationsIn yields a file's functions, variables, constants and types, each with a key that names it.
func declarationsIn(f *ast.File) iter.Seq2[ast.Node, string] {
	return func(yield func(ast.Node, string) bool) {
		for _, d := range f.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && !yield(fn, operators.FuncName(fn)) {
				return
			} else if ok {
				continue
			}
			for _, spec := range d.(*ast.GenDecl).Specs {
				if names := namesOf(spec); len(names) > 0 && !yield(spec, names[0].Name) {
					return
				}
			}
		}
	}
}

func namesOf(n ast.Node) []*ast.Ident {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{n.Name}
	case *ast.ValueSpec:
		return n.Names
	case *ast.TypeSpec:
		return []*ast.Ident{n.Name}
	}
	return nil
}

func newGraph(program *load.Program, files []*load.File) *graph {
	g := &graph{
		program: program, pkg: files[0].Package, byNode: map[ast.Node]*declaration{},
		outsideLines: map[*load.File]map[int]bool{}, harmful: map[string]bool{},
		dependencies: map[string]map[string]bool{},
	}
	byObject, methods := map[types.Object]*declaration{}, map[string][]*declaration{}
	for _, f := range files {
		g.outsideLines[f] = map[int]bool{}
		for node, key := range declarationsIn(f.Syntax) {
			if _, isType := node.(*ast.TypeSpec); isType {
				continue
			}
			d := &declaration{node: node, key: key, file: f}
			for _, name := range namesOf(node) {
				d.object = g.pkg.Info.Defs[name]
				byObject[d.object] = d
			}
			if _, name, isMethod := strings.Cut(key, "."); isMethod {
				methods[name] = append(methods[name], d)
			}
			g.all, g.byNode[node] = append(g.all, d), d
		}
	}
	for _, d := range g.all {
		g.read(d, byObject, methods)
	}
	g.linkFunctionValues(byObject)
	g.caches = g.findCaches()
	for _, d := range g.all {
		g.markOutside(d)
	}
	for _, d := range g.all {
		g.followInitialiser(d)
	}
	return g
}

func (g *graph) markOutside(d *declaration) {
	for n := range ast.Preorder(d.node) {
		if g.isOutside(d.file, n) {
			d.outside, g.outsideLines[d.file][d.file.Position(n.Pos()).Line] = true, true
		} else if name, ok := n.(*ast.Ident); ok && g.fills[name] {
			d.open = true
		}
	}
}

func (g *graph) read(d *declaration, byObject map[types.Object]*declaration, methods map[string][]*declaration) {
	for n := range ast.Preorder(d.node) {
		switch n := n.(type) {
		case *ast.CallExpr:
			d.open = d.open || g.isOpenCall(d.file, n)
		case *ast.Ident:
			object := g.pkg.Info.Uses[n]
			if fn, ok := object.(*types.Func); ok {
				if object = fn.Origin(); fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
					d.link(methods[fn.Name()]...)
				}
			}
			if used := byObject[object]; used != nil {
				d.link(used)
			}
		}
	}
}

// linkFunctionValues takes a call of a field for a use of each function of its type that is kept as a
// value. The code that stores such a function often never calls it.
func (g *graph) linkFunctionValues(byObject map[types.Object]*declaration) {
	var kept typeutil.Map // of declarations, by their signature
	for _, d := range g.all {
		for n := range ast.Preorder(d.node) {
			name, _ := n.(*ast.Ident)
			fn, ok := g.pkg.Info.Uses[name].(*types.Func)
			if !ok || byObject[fn] == nil || fn.Signature().Recv() != nil {
				continue
			} else if call, ok := d.file.Parent(name).(*ast.CallExpr); !ok || call.Fun != n {
				others, _ := kept.At(fn.Type()).([]*declaration)
				kept.Set(fn.Type(), append(others, byObject[fn]))
			}
		}
	}
	for _, d := range g.all {
		for n := range ast.Preorder(d.node) {
			if call, ok := n.(*ast.CallExpr); ok {
				if v, ok := typeutil.Callee(g.pkg.Info, call).(*types.Var); ok && v.IsField() {
					callees, _ := kept.At(v.Type().Underlying()).([]*declaration)
					d.link(callees...)
				}
			}
		}
	}
}

func (d *declaration) link(used ...*declaration) {
	for _, other := range used {
		if other != d && !slices.Contains(d.uses, other) {
			d.uses, other.users = append(d.uses, other), append(other.users, d)
		}
	}
}

func (d *declaration) isVariable() bool {
	_, ok := d.object.(*types.Var)
	return ok
}

// followInitialiser carries what an initialiser mentions over to the variables that it sets, and to their users.
func (g *graph) followInitialiser(d *declaration) {
	if d.key == "init" {
		for _, v := range d.uses {
			if v.isVariable() {
				v.link(d.uses...)
			}
		}
	}
	if !d.isVariable() || !d.outside {
		return
	}
	for _, user := range d.users { // as of "var now = time.Now"
		for n := range ast.Preorder(user.node) {
			if name, ok := n.(*ast.Ident); ok && g.pkg.Info.Uses[name] == d.object {
				user.outside, g.outsideLines[user.file][user.file.Position(name.Pos()).Line] = true, true
			}
		}
	}
}

func (g *graph) isOpenCall(f *load.File, call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(f.Package.Info, call).(type) {
	case *types.Func:
		receiver := callee.Signature().Recv()
		isDynamic := receiver != nil && types.IsInterface(receiver.Type()) && callee.Name() != "Error"
		if pkg := callee.Pkg(); pkg != nil && pkg != g.pkg.Types {
			return isDynamic || !g.program.Standard[pkg.Path()] || strings.HasPrefix(pkg.Path()+"/", "sync/")
		}
		return isDynamic
	case *types.Var:
		return callee.Kind() != types.LocalVar
	}
	return false
}

// around returns some declarations and all that a step leads to from them, the nearest first.
func around(start []*declaration, step func(*declaration) []*declaration) []*declaration {
	all, seen := slices.Clone(start), map[*declaration]bool{}
	for _, d := range start {
		seen[d] = true
	}
	for i := 0; i < len(all); i++ {
		for _, next := range step(all[i]) {
			if !seen[next] {
				all, seen[next] = append(all, next), true
			}
		}
	}
	return all
}

func usersOf(d *declaration) []*declaration { return d.users }
func usedBy(d *declaration) []*declaration  { return d.uses }

// entries returns the groups of functions that lead to some declarations, and how many of those show all they do.
// Exported functions come first, since callers can give those any input. Unexported ones serve where tests call
// them too, and last where only the world outside leads to them.
func (g *graph) entries(changed []*declaration, t *table) (groups [][]int, sufficient int) {
	isPublic := func(d *declaration) bool { return t.isPublic(d.object) }
	below := around(changed, func(d *declaration) []*declaration {
		if isPublic(d) {
			return nil
		}
		return d.users
	})
	above := around(changed, usersOf)
	isInner := func(d *declaration) bool {
		return len(d.users) == 0 || slices.ContainsFunc(d.users, func(user *declaration) bool { return user.outside })
	}
	taken := map[*declaration]bool{}
	add := func(among []*declaration, wanted func(*declaration) bool) (isWhole bool) {
		var group []int
		for _, d := range among {
			if f, listed := t.indexes[d.object]; listed && wanted(d) && !taken[d] {
				group, taken[d] = append(group, f), true
			}
		}
		if len(group) > 0 {
			groups = append(groups, group[:min(len(group), maxEntries)])
		}
		return 0 < len(group) && len(group) <= maxEntries
	}
	isWhole := add(below, isPublic)
	if len(groups) == 0 && len(changed) == 1 && t.isTested(changed[0].object) {
		isWhole, below = add(changed, func(*declaration) bool { return true }), changed
	}
	// A caller that the search cannot run might use the result in another way.
	hides := func(d *declaration) bool { return d.outside && d.key != "init" || d.open }
	hidesUse := func(d *declaration) bool {
		return d.outside && d.key != "init" || token.IsExported(d.object.Name()) && !isPublic(d) && len(d.users) == 0
	}
	if isWhole && !slices.ContainsFunc(around(changed, usedBy), hides) && !slices.ContainsFunc(below, hidesUse) {
		sufficient = 1
	}
	add(above, isPublic)
	add(above, func(d *declaration) bool { return t.isTested(d.object) })
	add(above, isInner)
	return groups, sufficient
}

// takesLock reports whether a statement locks or unlocks. Without it, a call may end the process or never return.
func takesLock(f *load.File, statement ast.Node) bool {
	return load.Contains(statement, func(call *ast.CallExpr) bool {
		return strings.Contains(calleeName(f, call), "Mutex).")
	})
}
