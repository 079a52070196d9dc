package effects

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// listsFiles matches the calls whose results are rows that share nothing.
var listsFiles = regexp.MustCompile(`^(filepath\.Glob|os\.ReadDir)$`)

// isTable reports whether a test is plainly a loop whose subtests each see only
// their own row. Variables are those of the test files that it names, itself or through helpers.
//
//	rows := []row{...}
//	for _, r := range rows { t.Run(r.name, func(t *testing.T) { ... r ... }) }
func isTable(test load.Test, variables map[string]ast.Expr) bool {
	body := test.Decl.Body.List
	if test.Example || len(body) == 0 || len(test.Decl.Type.Params.List[0].Names) == 0 {
		return false
	}
	t := test.Decl.Type.Params.List[0].Names[0].Name
	loop, ok := body[len(body)-1].(*ast.RangeStmt)
	if !ok || loop.Tok != token.DEFINE || len(loop.Body.List) == 0 {
		return false
	}
	run, copies := loop.Body.List[len(loop.Body.List)-1], loop.Body.List[:len(loop.Body.List)-1]
	subtest := subtestOf(run, t)
	if subtest == nil || slices.ContainsFunc(copies, func(s ast.Stmt) bool { return !isCopy(s) }) {
		return false
	}
	rows, setUp := loop.X, &ast.BlockStmt{List: body[:len(body)-1]}
	if name, ok := rows.(*ast.Ident); ok {
		if rows = definition(setUp, name.Name); rows == nil {
			rows = variables[name.Name]
		}
		if mentions(subtest, map[string]bool{name.Name: true}) {
			return false
		}
		delete(variables, name.Name)
	}
	if len(variables) > 0 || !isRows(rows) || startsSubtests(setUp, t) {
		return false
	}
	shared := map[string]bool{}
	for _, s := range setUp.List {
		for _, name := range declared(s) {
			shared[name] = name != "err" && name != "_"
		}
	}
	return !mentions(rows, shared) && !mentions(subtest, shared)
}

// subtestOf returns the function in "t.Run(name, func(...) {...})", or nil.
func subtestOf(s ast.Stmt, t string) *ast.FuncLit {
	statement, ok := s.(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, ok := statement.X.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 || selected(call.Fun) != t+".Run" {
		return nil
	}
	fn, _ := call.Args[1].(*ast.FuncLit)
	return fn
}

// selected returns "a.b" for that expression, and "" for any other.
func selected(e ast.Expr) string {
	if s, ok := e.(*ast.SelectorExpr); ok {
		if x, ok := s.X.(*ast.Ident); ok {
			return x.Name + "." + s.Sel.Name
		}
	}
	return ""
}

// isCopy reports whether a statement is "row := row".
func isCopy(s ast.Stmt) bool {
	names := declared(s)
	if len(names) != 1 {
		return false
	}
	from, ok := definition(&ast.BlockStmt{List: []ast.Stmt{s}}, names[0]).(*ast.Ident)
	return ok && from.Name == names[0]
}

// declared returns the variables that a statement adds to its block.
func declared(s ast.Stmt) (names []string) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		for _, left := range s.Lhs {
			if name, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE {
				names = append(names, name.Name)
			}
		}
	case *ast.DeclStmt:
		if group := s.Decl.(*ast.GenDecl); group.Tok == token.VAR {
			for _, spec := range group.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// definition returns the value of "name := value", or nil if the block does not
// declare the name. For any other declaration, or a second mention, it is a bad expression.
func definition(block *ast.BlockStmt, name string) (value ast.Expr) {
	for _, s := range block.List {
		assign, _ := s.(*ast.AssignStmt)
		switch names := declared(s); {
		case value == nil && assign != nil && len(names) > 0 && names[0] == name:
			value = assign.Rhs[0]
		case mentions(s, map[string]bool{name: true}):
			return &ast.BadExpr{}
		}
	}
	return value
}

func isRows(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit, *ast.BasicLit:
		return true
	case *ast.CallExpr:
		return listsFiles.MatchString(selected(e.Fun))
	}
	return false
}

// startsSubtests reports whether code calls t.Run, or hands t to something that could.
func startsSubtests(root ast.Node, t string) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		name, _ := n.(*ast.Ident)
		found = found || selected(e) == t+".Run" || name != nil && name.Name == t
		return selected(e) == ""
	})
	return found
}

func mentions(root ast.Node, names map[string]bool) bool {
	return load.Contains(root, func(name *ast.Ident) bool { return names[name.Name] })
}
