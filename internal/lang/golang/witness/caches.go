package witness

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// caches says which variables a run may fill, since the search puts them back. A lazy one is only set up once, and in
// the same way whoever asks first. Any other is a memo: a map of results, a pool, or the lock around one.
type caches struct {
	lazies, memos []string
	fills         map[*ast.Ident]bool   // the mentions that may change one
	setsUp        map[*declaration]bool // those that have a part in what is done once
}

var (
	doesOnce = regexp.MustCompile(`^(\(\*sync\.Once\)\.Do|sync\.Once(Func|Values?))$`)
	// keepsNothing matches the methods that leave nothing for a later call to ask for.
	keepsNothing = regexp.MustCompile(`^\(\*sync\.(Once|Pool|Mutex|RWMutex)\)\.`)
)

// findCaches needs the links between declarations.
func (g *graph) findCaches() caches {
	c := caches{fills: map[*ast.Ident]bool{}, setsUp: map[*declaration]bool{}}
	isLazy := map[*ast.Ident]bool{}
	for _, d := range g.all {
		for n := range ast.Preorder(d.node) {
			if call, ok := n.(*ast.CallExpr); ok && doesOnce.MatchString(calleeName(d.file, call)) {
				g.readOnce(d, call, c.setsUp, isLazy)
			}
		}
	}
	for _, d := range g.all {
		for n := range ast.Preorder(d.node) {
			name, _ := n.(*ast.Ident)
			v, ok := g.pkg.Info.Uses[name].(*types.Var)
			if !ok || v.Parent() != g.pkg.Types.Scope() {
				continue
			}
			lazy, inOnce := isLazy[name]
			switch change := changeBy(d.file, name); {
			case change == nil && !holdsPool(v.Type(), 3):
			case lazy && !holdsPool(v.Type(), 3):
				c.fills[name], c.lazies = true, append(c.lazies, v.Name())
			case inOnce || change == nil || d.key != "init" && fillsMemo(d, v, change):
				c.fills[name], c.memos = true, append(c.memos, v.Name())
			}
		}
	}
	c.lazies = slices.DeleteFunc(c.lazies, func(name string) bool { return slices.Contains(c.memos, name) })
	return c
}

// readOnce marks the declarations that a call of sync's runs once. It also lists the names in the call, and in a
// function that it is given by name: as lazy, unless the call takes something from its caller.
func (g *graph) readOnce(d *declaration, call *ast.CallExpr, setsUp map[*declaration]bool, lazy map[*ast.Ident]bool) {
	takes := load.Contains(call, func(name *ast.Ident) bool {
		v, ok := g.pkg.Info.Uses[name].(*types.Var)
		return ok && v.Kind() != types.PackageVar && !v.IsField() && (v.Pos() < call.Pos() || v.Pos() > call.End())
	})
	named := slices.DeleteFunc(slices.Clone(d.uses), func(used *declaration) bool {
		return !takes && !load.Contains(call, func(name *ast.Ident) bool {
			return slices.ContainsFunc(namesOf(used.node), func(own *ast.Ident) bool { return own.Name == name.Name })
		})
	})
	parts := []ast.Node{call}
	for _, used := range around(named, usedBy) {
		if setsUp[used] = true; used.key == lastName(call.Args[0]) && len(used.users) == 1 {
			parts = append(parts, used.node)
		}
	}
	setsUp[d] = true
	for _, part := range parts {
		for n := range ast.Preorder(part) {
			if name, ok := n.(*ast.Ident); ok {
				lazy[name] = !takes
			}
		}
	}
}

// fillsMemo tells a change that a function makes for itself from a setting or a count, which is meant for later calls.
// A test with one of those would depend on the others, or disturb them.
func fillsMemo(d *declaration, v *types.Var, change ast.Node) bool {
	isHelper := !d.object.Exported()
	switch change := change.(type) {
	case *ast.SelectorExpr:
		call, _ := d.file.Parent(change).(*ast.CallExpr)
		if call == nil || keepsNothing.MatchString(calleeName(d.file, call)) {
			return call != nil
		} else if _, isUnused := d.file.Parent(call).(*ast.ExprStmt); !v.Exported() && (isHelper || !isUnused) {
			return true
		}
	case *ast.AssignStmt:
		if _, isEntry := change.Lhs[0].(*ast.IndexExpr); change.Tok != token.ASSIGN || isEntry && isHelper {
			return change.Tok == token.ASSIGN && !v.Exported()
		}
	case *ast.IncDecStmt:
		return false
	}
	return !v.Exported() && load.Contains(d.node, func(name *ast.Ident) bool { // it has looked there first
		return name.Pos() < change.Pos() && d.file.Package.Info.Uses[name] == v
	})
}

// holdsPool looks so many levels into a type.
func holdsPool(t types.Type, depth int) bool {
	if depth == 0 || t.String() == "sync.Pool" {
		return t.String() == "sync.Pool"
	}
	switch t := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		return holdsPool(t.Elem(), depth-1)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return holdsPool(f.Type(), depth-1)
		})
	}
	return false
}

func calleeName(f *load.File, call *ast.CallExpr) string {
	if callee := typeutil.StaticCallee(f.Package.Info, call); callee != nil {
		return callee.FullName()
	}
	return ""
}
