package branchpairs

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// maxFieldDepth bounds the places in a summary, which a recursive type could make ever longer.
const maxFieldDepth = 3

// summaryOf returns the writes of a function that its caller can see.
func (a *Finder) summaryOf(fn *typed.Func) (summary []write) {
	if known, ok := a.summaries[fn]; ok {
		return known
	}
	a.summaries[fn] = nil // for a recursive call
	body := &Function{finder: a, file: fn.File, assignments: typed.Assignments(fn.File, fn.Body)}
	restored := body.restored(fn.Body)
	for _, w := range body.writesIn(fn.Body) {
		if w.indirect { // what lies two calls away is the callee's own business
			w.kind = collects
		}
		isVisible := isShared(w) && !slices.Contains(restored, w.place)
		if isVisible && strings.Count(w.fields, ".") <= maxFieldDepth && !slices.Contains(summary, w) {
			summary = append(summary, w)
		}
	}
	a.summaries[fn] = summary
	return summary
}

// isShared reports whether a body's write is to a global, or to what a parameter shares with the caller.
func isShared(w write) bool {
	if typed.Global(w.root) {
		return true
	}
	switch w.root.Type().Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
		return w.root.(*types.Var).Kind() != types.ResultVar && !w.rebinds
	}
	return false
}

// restored returns what a body changes and always takes back in a deferred function:
// by an old value, a decrement or a reslice.
func (fn *Function) restored(body *ast.BlockStmt) (places []place) {
	var changed []string
	for _, s := range body.List {
		switch s := s.(type) {
		case *ast.AssignStmt:
			changed = append(changed, types.ExprString(s.Lhs[0]))
		case *ast.IncDecStmt:
			changed = append(changed, types.ExprString(s.X))
		}
	}
	for _, s := range body.List {
		deferred, _ := s.(*ast.DeferStmt)
		if deferred == nil {
			continue
		}
		literal, _ := deferred.Call.Fun.(*ast.FuncLit)
		if literal == nil {
			continue
		}
		for _, last := range literal.Body.List {
			if target := restoredBy(last); target != nil && slices.Contains(changed, types.ExprString(target)) {
				p, _ := fn.placeOf(target)
				places = append(places, p)
			}
		}
	}
	return places
}

// restoredBy returns what a statement could be putting back, or nil.
func restoredBy(s ast.Stmt) ast.Expr {
	switch s := s.(type) {
	case *ast.IncDecStmt:
		return s.X
	case *ast.AssignStmt:
		switch s.Rhs[0].(type) {
		case *ast.Ident, *ast.BasicLit, *ast.SliceExpr:
			if s.Tok == token.ASSIGN {
				return s.Lhs[0]
			}
		}
	}
	return nil
}
