package operators

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// shortFunction is the most statements that a function can have and still be a wrapper.
const shortFunction = 5

// wrapperWords are in the names of functions that run another under some protection.
const wrapperWords = "do with within retry guard guarded protect locked transaction tx atomically throttle limit"

// bypass takes a call off the protected path.
//
//	g.Do(func() error { ... })    =>    func() error { ... }()
//	s.checkedSave(x)              =>    s.save(x)
func bypass(p *pass, n ast.Node) []change {
	call, ok := n.(*ast.CallExpr)
	if !ok || p.Conversion(call) || p.Builtin(call) != "" || p.info.TypeOf(call) == nil {
		return nil
	}
	if changes := p.callArgument(call); changes != nil {
		return changes
	}
	return p.callInner(call)
}

// callArgument is the form of bypass that calls the function that a wrapper was given.
func (p *pass) callArgument(call *ast.CallExpr) []change {
	at := slices.IndexFunc(call.Args, p.isFunction)
	if at < 0 || slices.ContainsFunc(call.Args[at+1:], p.isFunction) || !p.wraps(call, at) {
		return nil
	}
	work := call.Args[at]
	signature := p.Underlying(work).(*types.Signature)
	dropped := append([]ast.Node{call.Fun}, nodes(slices.Delete(slices.Clone(call.Args), at, at+1))...)
	// A function with parameters is a callback, unless all that it wants is the caller's context.
	var context string
	if signature.Params().Len() > 0 {
		first, ok := call.Args[0].(*ast.Ident)
		t := signature.Params().At(0).Type()
		wantsContext := signature.Params().Len() == 1 && t.String() == "context.Context"
		if !ok || !wantsContext || !types.Identical(t, p.info.TypeOf(first)) {
			return nil
		}
		context, dropped = first.Name, slices.Delete(dropped, 1, 2)
	}
	if !p.hasSameResults(call, signature) {
		return nil
	}
	text, standIn := p.Text(work), p.Text(work)
	switch work := work.(type) {
	case *ast.FuncLit:
		standIn = p.Text(work.Type) + " { for {} }"
	case *ast.Ident, *ast.SelectorExpr:
		if fn, ok := p.info.Uses[lastName(work)].(*types.Func); ok && fn.Signature().TypeParams().Len() > 0 {
			return nil
		}
	default:
		return nil
	}
	c := replace(call, text+"("+context+")")
	c.shownAfter, c.probe = c.Text, always
	if before := p.lineBreaks(call.Pos(), work.Pos()); before != "" {
		text = "(" + before + text + ")"
	}
	c.Text = text + "(" + p.lineBreaks(work.End(), call.End()) + context + ")"
	var args []string
	for _, arg := range call.Args {
		args = append(args, p.Text(arg))
	}
	args[at] = standIn
	if call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	return p.keepDropped(c, dropped, p.Text(call.Fun)+"("+strings.Join(args, ", ")+")")
}

func nodes(list []ast.Expr) []ast.Node {
	all := make([]ast.Node, len(list))
	for i, e := range list {
		all[i] = e
	}
	return all
}

func (p *pass) isFunction(e ast.Expr) bool {
	_, ok := p.Underlying(e).(*types.Signature)
	return ok && !p.info.Types[e].IsNil()
}

// wraps reports whether a call runs one of its arguments, and does something besides.
func (p *pass) wraps(call *ast.CallExpr, at int) bool {
	decl, _ := p.declaration(call)
	if p.fullName(call) == "(*sync.Once).Do" { // what only computes a value can as well do so again
		work, ok := call.Args[at].(*ast.FuncLit)
		return ok && slices.ContainsFunc(work.Body.List, func(s ast.Stmt) bool {
			_, starts := s.(*ast.GoStmt)
			return starts || p.unusedCall(s) != nil
		})
	}
	if decl == nil {
		return hasWord(calledName(call), wrapperWords) && !p.isStandard(call)
	}
	parameters := p.info.Defs[decl.Name].(*types.Func).Signature().Params()
	if at >= parameters.Len() || p.isMethodExpression(call) {
		return false
	}
	isWork := func(e ast.Expr) bool {
		name, ok := e.(*ast.Ident)
		return ok && p.info.Uses[name] == parameters.At(at)
	}
	if last := p.lastCall(decl); last != nil && isWork(last.Fun) && !p.doesMoreThanLog(decl) {
		return false
	}
	return load.Contains(decl.Body, func(inner *ast.CallExpr) bool {
		return isWork(inner.Fun) || hasWord(calledName(inner), wrapperWords) && slices.ContainsFunc(inner.Args, isWork)
	})
}

func (p *pass) isMethodExpression(call *ast.CallExpr) bool {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return p.info.Selections[selector] != nil && p.info.Selections[selector].Kind() == types.MethodExpr
}

// lastCall returns the call that a function ends with, if that is all of its last statement.
func (p *pass) lastCall(decl *ast.FuncDecl) *ast.CallExpr {
	if len(decl.Body.List) == 0 {
		return nil
	}
	last := decl.Body.List[len(decl.Body.List)-1]
	if s, ok := last.(*ast.ReturnStmt); ok && len(s.Results) == 1 {
		last = &ast.ExprStmt{X: s.Results[0]}
	}
	return p.unusedCall(last)
}

// doesMoreThanLog reports whether a function does more than log before its last statement.
func (p *pass) doesMoreThanLog(decl *ast.FuncDecl) bool {
	return slices.ContainsFunc(decl.Body.List[:len(decl.Body.List)-1], func(s ast.Stmt) bool {
		call := p.unusedCall(s)
		return call == nil || !p.logs(call)
	})
}

// hasSameResults reports whether a call to a function of this type could stand in place of call.
func (p *pass) hasSameResults(call *ast.CallExpr, signature *types.Signature) bool {
	switch p.Parent(call).(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	if signature.Results().Len() == 1 {
		return types.Identical(p.info.TypeOf(call), signature.Results().At(0).Type())
	}
	return signature.Results().Len() > 1 && types.Identical(p.info.TypeOf(call), signature.Results())
}

// keepDropped returns a change to a call that drops some of its parts. If they have
// to stay in the file, it puts a form of the call, unevaluated, before its statement.
func (p *pass) keepDropped(c change, dropped []ast.Node, call string) []change {
	if !p.isNeeded(dropped...) {
		return []change{c}
	}
	s := c.node
	for s != nil && (!p.InList(s) || p.label(s) != "" || isClause(s) || isExpr(s)) {
		s = p.Parent(s)
	}
	if s == nil || strings.Contains(call, "\n") || !p.meansTheSame(c.node, s.Pos()) {
		return nil
	}
	c.extra = append(c.extra, insert(s.Pos(), "if "+p.boolean(false, s.Pos())+" { "+call+" }; "))
	return []change{c}
}

func isClause(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

func isExpr(n ast.Node) bool {
	_, ok := n.(ast.Expr)
	return ok
}
