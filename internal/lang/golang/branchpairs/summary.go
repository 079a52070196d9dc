package branchpairs

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// uses returns the places that some code or a closure that it calls names.
// Of the receiver of one of the program's methods, it has only what that uses.
func (a *Finder) uses(fn *Function, root ast.Node) []place {
	places := fn.mentions(root)
	for call := range typed.Calls(root) {
		if literal, ok := fn.definition(call.Fun).(*ast.FuncLit); ok {
			places = append(places, fn.mentions(literal)...)
		}
		selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		method, selection := a.program.Funcs[typed.Callee(fn.file, call)], fn.file.Package.Info.Selections[selector]
		if method == nil || selection == nil || selection.Kind() != types.MethodVal {
			continue
		}
		receiver, _ := fn.placeOf(selector)
		if at := slices.Index(places, receiver); at >= 0 {
			places = slices.Delete(places, at, at+1)
			for _, p := range a.summaryOf(method).used {
				places = append(places, place{receiver.root, receiver.fields + p.fields})
			}
		}
	}
	return places
}

// maxFieldDepth bounds the places in a summary, which a recursive type could make ever longer.
const maxFieldDepth = 3

// summaryOf returns what a function does that its caller can see, and what it uses of its receiver.
func (a *Finder) summaryOf(fn *typed.Func) *effects {
	if known := a.summaries[fn]; known != nil {
		return known
	}
	a.summaries[fn] = &effects{} // for a recursive call
	summary := &effects{}
	body := &Function{file: fn.File, assignments: typed.Assignments(fn.File, fn.Body)}
	restored := body.restored(fn.Body)
	isShallow := func(p place) bool { return strings.Count(p.fields, ".") <= maxFieldDepth }
	for _, w := range a.effectsOf(body, fn.Body).writes {
		isVisible := body.isShared(fn.Body, w) && !slices.Contains(restored, w.place)
		if isVisible && isShallow(w.place) && !slices.Contains(summary.writes, w) {
			summary.writes = append(summary.writes, w)
		}
	}
	for _, p := range a.uses(&Function{file: fn.File}, fn.Body) {
		if p.root == fn.Object.Signature().Recv() && isShallow(p) && !slices.Contains(summary.used, p) {
			summary.used = append(summary.used, p)
		}
	}
	a.summaries[fn] = summary
	return summary
}

// isShared reports whether a body's write is to a global, or to what a parameter shares with the caller.
func (fn *Function) isShared(body *ast.BlockStmt, w write) bool {
	if typed.Global(w.root) {
		return true
	}
	switch w.root.Type().Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
		return w.root.(*types.Var).Kind() != types.ResultVar && !w.rebinds && !fn.clones(body, w.root)
	}
	return false
}

// clones reports whether a body always puts a copy in the place of a parameter, as in "list = slices.Clone(list)".
func (fn *Function) clones(body *ast.BlockStmt, parameter types.Object) bool {
	return slices.ContainsFunc(fn.assignments[parameter], func(a typed.Assignment) bool {
		call, ok := a.Value.(*ast.CallExpr)
		return ok && fn.file.Parent(a.Node) == ast.Node(body) &&
			strings.HasSuffix(typed.CalleeName(fn.file, call), ".Clone")
	})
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
