package combine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
)

// uses returns the places that some code or a closure that it calls names, but of the receiver of one of the program's methods only what that uses.
func (a *Analyser) uses(fn *Function, root ast.Node) []place {
	places := fn.mentions(root)
	for n := range ast.Preorder(root) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		} else if literal, ok := fn.definition(call.Fun).(*ast.FuncLit); ok {
			places = append(places, fn.mentions(literal)...)
		}
		selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		method, selection := a.program.Funcs[checks.Callee(fn.file, call)], fn.file.Package.Info.Selections[selector]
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

// summaryOf returns what a function does that its caller can see, and what it uses of its receiver.
func (a *Analyser) summaryOf(fn *checks.Func) *effects {
	if a.summaries[fn] == nil {
		a.summaries[fn] = &effects{} // for a recursive call
		var seen effects
		body := &Function{file: fn.File, assignments: checks.Assignments(fn.File, fn.Body)}
		restored := body.restored(fn.Body)
		for _, w := range a.effectsOf(body, fn.Body).writes {
			shared := checks.Global(w.root)
			switch w.root.Type().Underlying().(type) {
			case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
				shared = shared || w.root.(*types.Var).Kind() != types.ResultVar && !w.rebinds && !body.clones(fn.Body, w.root)
			}
			if shared && strings.Count(w.fields, ".") < 4 && !slices.Contains(seen.writes, w) && !slices.Contains(restored, w.place) {
				seen.writes = append(seen.writes, w)
			}
		}
		for _, p := range a.uses(&Function{file: fn.File}, fn.Body) {
			if p.root == fn.Object.Signature().Recv() && strings.Count(p.fields, ".") < 4 && !slices.Contains(seen.used, p) {
				seen.used = append(seen.used, p)
			}
		}
		a.summaries[fn] = &seen
	}
	return a.summaries[fn]
}

// clones reports whether a body always puts a copy in the place of a parameter, as in "list = slices.Clone(list)".
func (fn *Function) clones(body *ast.BlockStmt, parameter types.Object) bool {
	return slices.ContainsFunc(fn.assignments[parameter], func(a checks.Assignment) bool {
		call, ok := a.Value.(*ast.CallExpr)
		return ok && fn.file.Parent(a.Node) == ast.Node(body) && checks.Callee(fn.file, call) != nil && checks.Callee(fn.file, call).Name() == "Clone"
	})
}

// restored returns what a body changes and always takes back in a deferred function: by an old value, a step down or a cut.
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
			if target := undone(last); target != nil && slices.Contains(changed, types.ExprString(target)) {
				p, _ := fn.placeOf(target)
				places = append(places, p)
			}
		}
	}
	return places
}

func undone(s ast.Stmt) ast.Expr {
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
