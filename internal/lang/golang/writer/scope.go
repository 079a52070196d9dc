package writer

import (
	"go/ast"
	"go/types"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A scope is one function, with what its variables are given.
type scope struct {
	*load.File
	assigned map[types.Object][]typed.Assignment
}

func newScope(f *load.File, body ast.Node) scope { return scope{f, typed.Assignments(f, body)} }

func (s scope) typeOf(e ast.Expr) types.Type { return s.Package.Info.TypeOf(e) }

// origin follows a variable back to the expression that it was last given, and says which of its values that was.
func (s scope) origin(e ast.Expr) (_ ast.Expr, index int) {
	e = ast.Unparen(e)
	var last typed.Assignment
	for _, a := range s.assigned[typed.ObjectOf(s.File, e)] {
		if a.Node.End() <= e.Pos() && a.Value != nil {
			last = a
		}
	}
	if last.Value == nil {
		return e, 0
	} else if last.Index > 0 {
		return last.Value, last.Index
	}
	return s.origin(last.Value)
}

// usesLocals reports whether some code names one of the function's variables.
func (s scope) usesLocals(n ast.Node) bool {
	return typed.Has(n, func(name *ast.Ident) bool {
		o := s.Package.Info.Uses[name]
		return len(s.assigned[o]) > 0 && !typed.Global(o)
	})
}

// isData reports whether an expression is a plain value, such as a table may hold.
func (s scope) isData(e ast.Expr) bool {
	return !s.usesLocals(e) && !typed.Has(e, func(*ast.FuncLit) bool { return true }) &&
		!typed.Has(e, func(call *ast.CallExpr) bool {
			fn := typed.Callee(s.File, call)
			return fn != nil && (fn.Pkg() == s.Package.Types || fn.Pkg() != nil && fn.Pkg().Path() == "context")
		})
}
