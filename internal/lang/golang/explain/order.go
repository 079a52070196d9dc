package explain

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

var sorts = regexp.MustCompile(`^slices\.(Sort|Sorted|IsSorted|BinarySearch|Min|Max)(Stable)?Func$`)

// keepsOrder reports whether a mutant changes the result of a comparator, and not its sign.
func (s noiseFinder) keepsOrder(m operators.Mutation) bool {
	e, _ := m.Node.(ast.Expr)
	if e == nil || m.Operator != "constant" || !s.IsBasic(e, types.IsInteger) || !s.isOrder(e) {
		return false
	}
	is, _ := s.Evaluate(m.Replacement, e.Pos())
	return is != nil && constant.Sign(is) == constant.Sign(s.Package.Info.Types[e].Value)
}

// isOrder reports whether a number is the result of a function that is given to a sort, where only its sign counts.
func (s noiseFinder) isOrder(e ast.Expr) bool {
	at := s.Parent(e)
	if _, hasSign := at.(*ast.UnaryExpr); hasSign {
		at = s.Parent(at)
	}
	if _, isResult := at.(*ast.ReturnStmt); !isResult {
		return false
	}
	for ; at != nil; at = s.Parent(at) {
		switch fn := at.(type) {
		case *ast.FuncLit:
			call, _ := s.Parent(fn).(*ast.CallExpr)
			return call != nil && s.calls(call, sorts)
		case *ast.FuncDecl:
			return slices.ContainsFunc(s.Package.Files, func(f *load.File) bool {
				return load.Contains(f.Syntax, func(call *ast.CallExpr) bool {
					return len(call.Args) > 0 && f.Package.Info.Uses[lastName(call.Args[len(call.Args)-1])] ==
						s.Package.Info.Defs[fn.Name] && noiseFinder{s.Explainer, f, nil}.calls(call, sorts)
				})
			})
		}
	}
	return false
}

// calls reports whether the full name of what is called matches.
func (s noiseFinder) calls(call *ast.CallExpr, name *regexp.Regexp) bool {
	names, _ := calleeNames(s.File, call)
	return len(names) > 0 && name.MatchString(names[0])
}

// lastName returns the b of "b" or "a.b", or nil.
func lastName(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := e.(*ast.Ident)
	return name
}
