package operators

import (
	"go/ast"
	"go/types"
	"slices"
)

// effectDepth is how many calls deep to look for an effect.
const effectDepth = 3

// Words in the names of functions that take part in a protocol, or that leave nothing new to see the second time.
const (
	protocolWords = "lock unlock rlock runlock wait done close cancel stop exit fatal fatalf fatalln panic panicf"
	setUpWords    = "init initialize initialise ensure lazy once setup"
)

// actionWords are in the names of functions that are called for what they do, whatever else they return.
const actionWords = "write send exec create insert update delete save publish post put start run do"

// hasEffect reports whether a statement plainly does something that can be seen
// after its function returns. It is a guess at what a test could check, and no verdict rests on it.
func (p *pass) hasEffect(s ast.Node, depth int) bool {
	if call := p.unusedCall(s); call != nil {
		return p.callHasEffect(call, depth)
	}
	switch s := s.(type) {
	case *ast.SendStmt, *ast.GoStmt:
		return true
	case *ast.IncDecStmt:
		return p.outlives(s.X)
	case *ast.IfStmt:
		return s.Init != nil && s.Else == nil && p.hasEffect(s.Init, depth)
	case *ast.AssignStmt:
		call, ok := ast.Unparen(s.Rhs[0]).(*ast.CallExpr)
		return slices.ContainsFunc(s.Lhs, p.outlives) || ok && p.isCalledForEffect(call) && p.callHasEffect(call, depth)
	}
	return false
}

// isCalledForEffect reports whether a call gives nothing but an error, or is one of
// those whose other results come second to what they do.
func (p *pass) isCalledForEffect(call *ast.CallExpr) bool {
	if results, ok := p.info.TypeOf(call).(*types.Tuple); ok {
		return results.Len() > 0 && types.Identical(results.At(results.Len()-1).Type(), errorType) &&
			hasWord(calledName(call), actionWords)
	}
	return p.isError(call)
}

func (p *pass) callHasEffect(call *ast.CallExpr, depth int) bool {
	if p.logs(call) || p.actsOnNewValue(call) {
		return false
	}
	if hasWord(calledName(call), protocolWords+" "+setUpWords+" check validate verify") {
		return false
	}
	if builtin := p.Builtin(call); builtin != "" {
		return builtin == "delete" || builtin == "clear" || builtin == "copy"
	}
	decl, file := p.declaration(call)
	if decl == nil {
		pkg := p.calleePackage(call)
		return !p.onlyComputes(call) && pkg != "sort" && pkg != "slices" && p.fullName(call) != "fmt.Errorf"
	}
	if depth == 0 {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		if file.hasEffect(n, depth-1) {
			return true
		}
		if s, ok := n.(*ast.ReturnStmt); ok && len(s.Results) == 1 {
			last, ok := s.Results[0].(*ast.CallExpr)
			if ok && file.isCalledForEffect(last) && file.callHasEffect(last, depth-1) {
				return true
			}
		}
	}
	return false
}
