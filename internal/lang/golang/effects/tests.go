package effects

import (
	"go/ast"
	"go/token"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// Test files are not type-checked, so everything here goes by names.

// readChanges marks the variables that tests set, as in "Limit = 3" or "pkg.Limit++", and
// those of the aliased ones that they name at all, since any use may change such a one.
func (f *Facts) readChanges(s *load.Suite, aliased map[string]bool) {
	for _, file := range s.Files {
		for node := range declarations(file) {
			local := localNames(node)
			for n := range ast.Preorder(node) {
				switch n := n.(type) {
				case *ast.AssignStmt:
					for _, left := range n.Lhs {
						f.markRoot(left, local)
					}
				case *ast.IncDecStmt:
					f.markRoot(n.X, local)
				case *ast.UnaryExpr:
					if n.Op == token.AND {
						f.markRoot(n.X, local)
					}
				case *ast.Ident:
					if aliased[n.Name] {
						f.markRoot(n, local)
					}
				}
			}
		}
	}
}

func (f *Facts) markRoot(e ast.Expr, local map[string]bool) {
	switch e := e.(type) {
	case *ast.Ident:
		if !local[e.Name] && e.Name != "_" {
			f.mutable[e.Name] = true
		}
	case *ast.IndexExpr:
		f.markRoot(e.X, local)
	case *ast.StarExpr:
		f.markRoot(e.X, local)
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok && !local[qualifier.Name] {
			f.mutable[e.Sel.Name] = true
		}
		f.markRoot(e.X, local)
	}
}

// localNames returns the names declared anywhere inside a declaration.
func localNames(root ast.Node) map[string]bool {
	local := map[string]bool{}
	add := func(names ...ast.Expr) {
		for _, name := range names {
			if name, ok := name.(*ast.Ident); ok {
				local[name.Name] = true
			}
		}
	}
	for n := range ast.Preorder(root) {
		var names []*ast.Ident
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				add(n.Lhs...)
			}
		case *ast.RangeStmt:
			add(n.Key, n.Value)
		case *ast.Field:
			names = n.Names
		case *ast.ValueSpec:
			if n != root {
				names = n.Names
			}
		}
		for _, name := range names {
			add(name)
		}
	}
	return local
}

// A testDecl is everything that a suite's files declare under one name.
type testDecl struct {
	target.Hints
	variable bool
	value    ast.Expr // of a variable that is declared by itself
	mentions map[string]bool
}

// readTests follows each test through the helpers that it names. A test is
// stateful if it names a stateful function, a variable that something changes,
// or one of the test files' variables that another test names too.
func (f *Facts) readTests(s *load.Suite) {
	decls := map[string]*testDecl{}
	for _, file := range s.Files {
		for node, name := range declarations(file) {
			names := []*ast.Ident{name}
			spec, variable := node.(*ast.ValueSpec)
			if variable {
				names = spec.Names
			}
			// Whoever names a type may have its methods called.
			if method, ok := node.(*ast.FuncDecl); ok && method.Recv != nil {
				for n := range ast.Preorder(method.Recv.List[0].Type) {
					if receiver, ok := n.(*ast.Ident); ok {
						names = append(names, receiver)
					}
				}
			}
			for _, name := range names {
				if decls[name.Name] == nil {
					decls[name.Name] = &testDecl{mentions: map[string]bool{}}
				}
				decls[name.Name].read(node, variable)
			}
		}
	}
	users := map[string]int{}
	named := make([]map[string]bool, len(s.Tests))
	for i, t := range s.Tests {
		named[i] = map[string]bool{}
		var follow func(name string)
		follow = func(name string) {
			if named[i][name] {
				return
			}
			named[i][name] = true
			if d := decls[name]; d != nil {
				users[name]++
				for mention := range d.mentions {
					follow(mention)
				}
			}
		}
		follow(t.Name())
	}
	for i, t := range s.Tests {
		var hints target.Hints
		variables := map[string]ast.Expr{}
		for name := range named[i] {
			hints.Stateful = hints.Stateful || f.mutable[name] || f.stateful[name]
			hints.Nondeterministic = hints.Nondeterministic || f.unsteady[name]
			if d := decls[name]; d != nil {
				hints.Stateful = hints.Stateful || d.Stateful || d.variable && users[name] > 1
				hints.Nondeterministic = hints.Nondeterministic || d.Nondeterministic
				if d.variable {
					variables[name] = d.value
				}
			}
		}
		if main := decls["TestMain"]; main != nil {
			hints.Nondeterministic = hints.Nondeterministic || main.Nondeterministic
		}
		f.tests[t.Decl] = hints
		f.tables[t.Decl] = isTable(t, variables)
	}
}

func (d *testDecl) read(node ast.Node, variable bool) {
	d.variable = d.variable || variable
	if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Names) == 1 && len(spec.Values) == 1 {
		d.value = spec.Values[0]
	}
	local := localNames(node)
	for n := range ast.Preorder(node) {
		if _, ok := n.(*ast.MapType); ok { // the order of its keys is a matter of chance
			d.Nondeterministic = true
		}
		world := worldEffects(n)
		d.Stateful = d.Stateful || world.writes
		d.Nondeterministic = d.Nondeterministic || world.Nondeterministic
		if name, ok := n.(*ast.Ident); ok && !local[name.Name] && name.Name != "_" {
			d.mentions[name.Name] = true
		}
	}
}
