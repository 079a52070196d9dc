package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// eventWords are in the names of functions that announce something each time that it happens.
const eventWords = "log audit emit notify send publish broadcast dispatch record report observe track " +
	"inc incr increment enqueue push touch refresh renew invalidate flush save persist release alert warn"

// once makes a call happen only the first time in a process.
//
//	notify(e)    =>    if firstTime { notify(e) }
func once(p *pass, n ast.Node) []change {
	call := p.unusedCall(n)
	if call == nil || !p.InList(n) || !p.mattersEachTime(call) || p.runsOnce(n) {
		return nil
	}
	if p.Package.Types.Scope().Lookup("uint32") != nil { // the edit needs the usual one
		return nil
	}
	c := replace(n, "")
	called := p.freshName("mutant_called")
	atomic := p.importName(&c, "sync/atomic", n.Pos())
	c.Text = "if " + atomic + ".SwapUint32(&" + called + ", 1) == 0 { " + p.Text(n) + " }"
	c.shownAfter = "if firstTime { " + p.Text(n) + " }"
	c.extra = append(c.extra, p.declare(n.Pos(), "var "+called+" uint32"))
	c.remembers = true
	return []change{c}
}

// mattersEachTime reports whether a call is to a hook, announces an event, or adds to something.
func (p *pass) mattersEachTime(call *ast.CallExpr) bool {
	name := calledName(call)
	if name == "" || p.Builtin(call) != "" || p.isStandard(call) || p.actsOnNewValue(call) ||
		hasWord(name, protocolWords+" "+setUpWords+" register print printf println") {
		return false
	}
	if hook, ok := typeutil.Callee(p.info, call).(*types.Var); ok {
		return hook.Kind() != types.LocalVar || p.local(call.Fun) == nil // not a helper declared on the spot
	}
	if hasWord(name, eventWords) {
		return true
	}
	decl, file := p.declaration(call)
	return decl != nil && slices.ContainsFunc(decl.Body.List, file.accumulates)
}

// accumulates reports whether a statement adds to something that outlives its function.
func (p *pass) accumulates(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.SendStmt:
		return true
	case *ast.IncDecStmt:
		return p.outlives(s.X)
	case *ast.AssignStmt:
		call, ok := s.Rhs[0].(*ast.CallExpr)
		adds := s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN || ok && p.Builtin(call) == "append"
		return adds && p.outlives(s.Lhs[0])
	}
	return false
}

// runsOnce reports whether a statement is in code that sets a program up, or is
// all that a declared function does, so that its callers are the ones to repeat it.
func (p *pass) runsOnce(s ast.Node) bool {
	for n := p.Parent(s); n != nil; n = p.Parent(n) {
		switch fn := n.(type) {
		case *ast.FuncDecl:
			isWholeBody := len(fn.Body.List) == 1 && fn.Body.List[0] == s
			return isWholeBody || fn.Name.Name == "main" || hasWord(fn.Name.Name, setUpWords+" register new")
		case *ast.FuncLit:
			call, ok := p.Parent(fn).(*ast.CallExpr)
			if !ok {
				return false // kept for later, as a handler is
			}
			_, initialises := p.Parent(call).(*ast.ValueSpec)
			underOnce := p.calleePackage(call) == "sync" && calledName(call) != "Go" && calledName(call) != "Range"
			if initialises && call.Fun == fn || underOnce {
				return true
			}
		}
	}
	return false
}
