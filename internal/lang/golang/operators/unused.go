package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// mustStay reports whether an edit that drops n has to leave it in the file,
// unevaluated: because it holds the last use of a variable or an import,
// because the lines below would move, or because the mentions in it decide in
// which order the package's variables are initialised.
func (p *pass) mustStay(n ast.Node) bool {
	return p.spansLines(n) || p.isNeeded(n)
}

// isNeeded is mustStay for several nodes together, if the lines are taken care of.
func (p *pass) isNeeded(nodes ...ast.Node) bool {
	if p.uses == nil {
		p.uses = p.countUses(p.Syntax)
	}
	lost := map[types.Object]int{}
	for _, n := range nodes {
		for object, count := range p.countUses(n) {
			lost[object] += count
			if lost[object] == p.uses[object] && !isDeclaredIn(object, n) {
				return true
			}
		}
	}
	return slices.ContainsFunc(nodes, p.Package.OrdersInitialisers)
}

// countUses counts, for everything that Go wants used, the uses below root.
func (p *pass) countUses(root ast.Node) map[types.Object]int {
	uses := map[types.Object]int{}
	for n := range ast.Preorder(root) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		object := p.info.Uses[name]
		if object == nil || object.Pkg() == nil {
			continue
		}
		_, imported := object.(*types.PkgName)
		variable, _ := object.(*types.Var)
		selector, _ := p.Parent(name).(*ast.SelectorExpr)
		qualified := selector != nil && selector.Sel == name
		dotImported := object.Pkg() != p.Package.Types && !qualified && object.Parent() == object.Pkg().Scope()
		if imported || dotImported || variable != nil && variable.Kind() == types.LocalVar && !p.onlyAssigned(name) {
			uses[object]++
		}
	}
	return uses
}

// onlyAssigned reports whether this mention of a variable does not count as a use.
func (p *pass) onlyAssigned(name *ast.Ident) bool {
	e, parent := p.Outer(name)
	switch s := parent.(type) {
	case *ast.AssignStmt:
		return (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) && slices.Contains(s.Lhs, e)
	case *ast.RangeStmt:
		return s.Key == e || s.Value == e
	}
	return false
}
