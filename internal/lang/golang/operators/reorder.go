package operators

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// reorder lets the statement after a guard run before it.
//
//	if refused { return }    =>    touch()
//	touch()                        if refused { return }
func reorder(p *pass, n ast.Node) []change {
	guard, ok := n.(*ast.IfStmt)
	if !ok || !p.isGuard(guard) {
		return nil
	}
	rest := p.following(guard)
	if len(rest) == 0 {
		return nil
	}
	next := rest[0]
	if !p.hasEffect(next, effectDepth) || p.conflicts(guard, next) {
		return nil
	}
	if p.onlyChecksPresence(guard, guard.Cond, next) || p.exitsAnyway(guard, rest[1:]) {
		return nil
	}
	gap := p.Between(guard.End(), next.Pos())
	// Line directives leave both statements on the lines where a test may expect them.
	at := func(pos token.Pos) string {
		return fmt.Sprintf("/*line :%d:%d*/", p.Position(pos).Line, max(1, p.Position(pos).Column))
	}
	probe := p.probeUnless(guard.Cond, false)
	probe.Partial = guard.Init != nil
	moved := at(next.Pos()) + p.Text(next) + gap + at(guard.Pos()) + p.Text(guard) + at(next.End())
	return []change{{
		node: guard, below: next, probe: probe,
		Splice: Splice{guard.Pos(), next.End(), p.Text(next) + gap + p.Text(guard)},
		edit:   &Splice{guard.Pos(), next.End(), moved},
	}}
}

// isGuard reports whether s ends by leaving its function or an iteration of a loop.
func (p *pass) isGuard(s *ast.IfStmt) bool {
	if s.Else != nil || len(s.Body.List) == 0 || p.Constant(s.Cond) {
		return false
	}
	if load.Contains(s, func(*ast.LabeledStmt) bool { return true }) { // a switch could not repeat it
		return false
	}
	switch last := s.Body.List[len(s.Body.List)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok != token.GOTO
	}
	return false
}

// following returns the statements after s in its block or clause.
func (p *pass) following(s ast.Stmt) []ast.Stmt {
	var list []ast.Stmt
	switch parent := p.Parent(s).(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	if i := slices.Index(list, s); i >= 0 {
		return list[i+1:]
	}
	return nil
}

// conflicts reports whether the guard would read a name that next declares or
// sets, or would store over what next has stored.
func (p *pass) conflicts(guard *ast.IfStmt, next ast.Stmt) bool {
	assignment, ok := next.(*ast.AssignStmt)
	if !ok {
		return false
	}
	fn, _ := p.Func(guard)
	for n := range ast.Preorder(guard) {
		var touched []ast.Expr
		switch n := n.(type) {
		case *ast.Ident:
			v, ok := p.info.Uses[n].(*types.Var)
			if !ok || assignment.Tok == token.DEFINE || !v.IsField() && v.Kind() != types.PackageVar {
				touched = []ast.Expr{n}
			}
		case *ast.AssignStmt:
			touched = n.Lhs
		case *ast.ReturnStmt:
			if len(n.Results) == 0 && fn.Results != nil {
				for _, result := range fn.Results.List {
					for _, name := range result.Names {
						touched = append(touched, name)
					}
				}
			}
		}
		for _, left := range assignment.Lhs {
			if isNotBlank(left) && slices.ContainsFunc(touched, func(e ast.Expr) bool { return p.same(e, left) }) {
				return true
			}
		}
	}
	return false
}

// onlyChecksPresence reports whether a condition only checks that something which next
// uses is there, or is new. Running next first could only crash, or do nothing.
func (p *pass) onlyChecksPresence(guard *ast.IfStmt, cond ast.Expr, next ast.Stmt) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr: // v, ok := m[k]; if !ok { ... }; v.Close()
		return load.Contains(p.Parent(guard), func(s *ast.AssignStmt) bool {
			isLookup := s.End() < guard.Pos() && len(s.Lhs) == 2 && p.same(s.Lhs[1], e.X)
			return isLookup && canBeNil(p.info.TypeOf(s.Lhs[0])) && p.mentions(next, s.Lhs[0])
		})
	case *ast.BinaryExpr:
		call, _ := e.X.(*ast.CallExpr)
		switch {
		case e.Op == token.LOR:
			return p.onlyChecksPresence(guard, e.X, next) || p.onlyChecksPresence(guard, e.Y, next)
		case call != nil && p.Builtin(call) == "len" && p.isZero(e.Y):
			return e.Op != token.GTR && e.Op != token.NEQ && p.mentions(next, call.Args[0])
		case e.Op == token.EQL && p.info.Types[e.Y].IsNil():
			return p.mentions(next, e.X)
		case e.Op == token.EQL && !p.Constant(e.Y): // if old == v { ... }; s.x = v
			store, ok := next.(*ast.AssignStmt)
			return ok && store.Tok == token.ASSIGN && p.mentions(store.Rhs[0], e.Y)
		}
	}
	return false
}

func (p *pass) mentions(root ast.Node, e ast.Expr) bool {
	return load.Contains(root, func(used ast.Expr) bool { return p.same(used, e) })
}

// exitsAnyway reports whether the guard does just what the statements that
// would follow it do. Moving it there is removing it, as the condition operator does.
func (p *pass) exitsAnyway(guard *ast.IfStmt, rest []ast.Stmt) bool {
	if len(guard.Body.List) > 1 || guard.Init != nil {
		return false
	}
	if len(rest) > 0 {
		return p.same(guard.Body.List[0], rest[0])
	}
	switch p.Parent(p.Parent(guard)).(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	case *ast.ForStmt, *ast.RangeStmt:
		return p.Text(guard.Body.List[0]) == "continue"
	}
	return false
}
