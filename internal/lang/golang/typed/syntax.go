package typed

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// Nodes yields the nodes of one type in a tree, in the order of the source.
func Nodes[T ast.Node](root ast.Node) iter.Seq[T] {
	return func(yield func(T) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(T); ok && !yield(n) {
				return
			}
		}
	}
}

// Calls yields the calls in a tree.
func Calls(root ast.Node) iter.Seq[*ast.CallExpr] { return Nodes[*ast.CallExpr](root) }

// Has reports whether a tree has a node of some type that passes a test.
func Has[T ast.Node](root ast.Node, test func(T) bool) bool {
	for n := range Nodes[T](root) {
		if test(n) {
			return true
		}
	}
	return false
}

// Contains reports whether a node lies within another, or is that one.
func Contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// Statements returns those of a block or a clause.
func Statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// IsLoop reports whether a node is a for statement of any form.
func IsLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// CallOf returns the call that a statement consists of, or nil.
func CallOf(s ast.Stmt) (call *ast.CallExpr) {
	if statement, ok := s.(*ast.ExprStmt); ok {
		call, _ = statement.X.(*ast.CallExpr)
	}
	return call
}

// MayLeave reports whether a statement has a return or a jump of its own function in it.
func MayLeave(s ast.Stmt) (found bool) {
	ast.Inspect(s, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			found = true
		case *ast.FuncLit:
			return false
		}
		return !found
	})
	return found
}

// Returns lists a function's own return statements, and not those of the functions inside it.
func Returns(body *ast.BlockStmt) (all []*ast.ReturnStmt) {
	ast.Inspect(body, func(n ast.Node) bool {
		if s, ok := n.(*ast.ReturnStmt); ok {
			all = append(all, s)
		}
		_, inner := n.(*ast.FuncLit)
		return !inner
	})
	return all
}

// ImportPath returns that of an import, without its quotes.
func ImportPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// Callee returns the function or method that a call names, which may be an interface's; or nil.
func Callee(f *load.File, call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(f.Package.Info, call).(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// CalleeName returns the full name of that, as in "(*sync.WaitGroup).Wait"; or "".
func CalleeName(f *load.File, call *ast.CallExpr) string {
	if callee := Callee(f, call); callee != nil {
		return callee.FullName()
	}
	return ""
}

// Dropped reports whether nothing takes any of a call's results.
func Dropped(f *load.File, call *ast.CallExpr) bool {
	switch parent := f.Parent(call).(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	case *ast.AssignStmt:
		return Discards(f, parent)
	}
	return false
}

// Discards reports whether an assignment has only blanks on its left.
func Discards(f *load.File, s *ast.AssignStmt) bool {
	return !slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return f.Text(e) != "_" })
}

// IsNil reports whether an expression is the word nil.
func IsNil(f *load.File, e ast.Expr) bool { return f.Package.Info.Types[e].IsNil() }

// ObjectOf returns what a name, or a name in another package, stands for; or nil.
func ObjectOf(f *load.File, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.Package.Info.ObjectOf(e)
	case *ast.SelectorExpr:
		if f.Package.Info.Selections[e] == nil {
			return f.Package.Info.Uses[e.Sel]
		}
	}
	return nil
}

// An Assignment gives a variable one of the values of an expression.
type Assignment struct {
	Value ast.Expr // nil where there is no such expression, as in a range or "x++"
	Index int      // which of its values
	Node  ast.Node
}

// Assignments finds those to each variable in a tree. Taking its address counts as one.
func Assignments(f *load.File, root ast.Node) map[types.Object][]Assignment {
	all := map[types.Object][]Assignment{}
	add := func(n ast.Node, targets, values []ast.Expr) {
		for i, target := range targets {
			a := Assignment{Node: n}
			if len(values) == len(targets) {
				a.Value = values[i]
			} else if len(values) == 1 {
				a.Value, a.Index = values[0], i
			}
			name, _ := target.(*ast.Ident)
			if variable := f.Package.Info.ObjectOf(name); variable != nil {
				all[variable] = append(all[variable], a)
			}
		}
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				add(n, n.Lhs, n.Rhs)
			} else {
				add(n, n.Lhs, nil)
			}
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, name := range n.Names {
				names = append(names, name)
			}
			add(n, names, n.Values)
		case *ast.RangeStmt:
			add(n, []ast.Expr{n.Key, n.Value}, nil)
		case *ast.IncDecStmt:
			add(n, []ast.Expr{n.X}, nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				add(n, []ast.Expr{n.X}, nil)
			}
		}
	}
	return all
}
