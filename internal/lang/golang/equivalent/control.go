package equivalent

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
)

func (t *translator) loop(s ast.Stmt, cond, body, post *node) *node {
	test := op(eq.If, "", "", cond, block(""), op(eq.Leave, place(s, "end"), ""))
	return block(place(s, "end"), op(eq.Loop, "", "", test, block(place(s, "round"), body), post))
}

// hidden returns the statement that sets a variable of the translation's own, and a use of that.
func hidden(name string, sort eq.Sort, value *node) (set, use *node) {
	return op(eq.Set, name, sort, value), op(eq.Var, name, sort)
}

// isCounted reports whether a range loop surely ends, and runs no code but its body.
func (t *translator) isCounted(s *ast.RangeStmt) bool {
	switch t.Underlying(s.X).(type) {
	case *types.Basic, *types.Slice, *types.Map:
		return true
	}
	return false
}

func (t *translator) rangeLoop(s *ast.RangeStmt) *node {
	ranged := t.info.TypeOf(s.X)
	body := func(valueOf func(i int, sort eq.Sort) *node) *node {
		all := block("")
		for i, e := range []ast.Expr{s.Key, s.Value} {
			if name, _ := e.(*ast.Ident); name != nil && s.Tok == token.DEFINE && name.Name != "_" {
				all.Args = append(all.Args, t.store(e, nil, valueOf(i, t.sort(t.info.TypeOf(e)))))
			} else if e != nil && s.Tok != token.DEFINE && (name == nil || name.Name != "_") {
				t.gaveUp = true // what it stores may be converted, and may panic
			}
		}
		return block("", all, t.statement(s.Body))
	}
	if !t.isCounted(s) {
		next := func(_ int, sort eq.Sort) *node { return op(eq.Call, place(s, "next"), sort) }
		loop := t.loop(s, next(0, eq.Bool), body(next), block(""))
		return block("", t.opaque(eq.Call, s.X, ""), loop, op(eq.Call, place(s, "stop"), ""))
	}
	counter := t.sort(types.Typ[types.Int])
	if isBasic(ranged, types.IsInteger) {
		counter = t.sort(ranged)
	}
	hold, x := hidden(place(s, "ranged"), t.sort(ranged), t.expr(s.X))
	start, i := hidden(place(s, "counter"), counter, number(0))
	step, _ := hidden(i.Name, counter, op(eq.Arith, "+", counter, i, number(1)))
	more, valueOf := compare("<", i, x), func(int, eq.Sort) *node { return i }
	if _, isSlice := ranged.Underlying().(*types.Slice); isSlice {
		more = compare("<", i, length(x))
		valueOf = func(which int, sort eq.Sort) *node {
			return []*node{i, op(eq.Read, "element"+t.ofType(ranged), sort, x, i)}[which]
		}
	} else if !isBasic(ranged, types.IsInteger) { // all that is known of a string or a map is whether it has a round
		later := op(eq.New, "rounds", counter, x, i)
		more = compare("<", i, op(eq.Choose, "", "", compare("==", i, number(0)), t.lengthOf(x, ranged), later))
		valueOf = func(which int, sort eq.Sort) *node { return op(eq.New, place(s, "next"), sort, x, i, number(which)) }
	}
	return block("", hold, start, t.loop(s, more, body(valueOf), step))
}

// cases translates the clauses of a switch to a chain of ifs.
func (t *translator) cases(body *ast.BlockStmt, matches func(ast.Expr) *node, run func(ast.Stmt) *node) *node {
	chain := block("")
	for _, clause := range body.List {
		if clause.(*ast.CaseClause).List == nil {
			chain = run(clause)
		}
	}
	for _, clause := range slices.Backward(body.List) {
		if labels := clause.(*ast.CaseClause).List; labels != nil {
			cond := matches(labels[0])
			for _, label := range labels[1:] {
				cond = op(eq.Or, "", "", cond, matches(label))
			}
			chain = op(eq.If, "", "", cond, run(clause), chain)
		}
	}
	return block(place(t.Parent(body), "end"), chain)
}

func (t *translator) valueSwitch(s *ast.SwitchStmt) *node {
	run := func(clause ast.Stmt) *node { return t.statements(clause.(*ast.CaseClause).Body) }
	if s.Tag == nil {
		return block("", t.statement(s.Init), t.cases(s.Body, t.expr, run))
	}
	tagType := t.info.TypeOf(s.Tag)
	hold, tag := hidden(place(s, "tag"), t.sort(tagType), t.expr(s.Tag))
	matches := func(label ast.Expr) *node {
		return t.comparison(token.EQL, tagType, t.info.TypeOf(label), tag, t.expr(label))
	}
	return block("", t.statement(s.Init), hold, t.cases(s.Body, matches, run))
}

func (t *translator) typeSwitch(s *ast.TypeSwitchStmt) *node {
	var asserted ast.Expr
	switch guard := s.Assign.(type) {
	case *ast.ExprStmt:
		asserted = guard.X
	case *ast.AssignStmt:
		asserted = guard.Rhs[0]
	}
	hold, tag := hidden(place(s, "tag"), eq.Ref, t.expr(ast.Unparen(asserted).(*ast.TypeAssertExpr).X))
	matches := func(label ast.Expr) *node { return op(eq.Pure, "is"+t.ofType(t.info.TypeOf(label)), eq.Bool, tag) }
	run := func(clause ast.Stmt) *node {
		body := t.statements(clause.(*ast.CaseClause).Body)
		for n := range ast.Preorder(clause) { // each clause has a variable of its own
			name, _ := n.(*ast.Ident)
			if v, ok := t.info.Uses[name].(*types.Var); ok && v.Pos() == s.Assign.Pos() {
				return block("", t.set(v, op(eq.Pure, "as"+t.ofType(v.Type()), t.sort(v.Type()), tag)), body)
			}
		}
		return body
	}
	return block("", t.statement(s.Init), hold, t.cases(s.Body, matches, run))
}

// selection makes a select one call, whose result picks the clause.
func (t *translator) selection(s *ast.SelectStmt) *node {
	wait, chain := op(eq.Call, place(s, "select"), eq.Int), block("")
	hold, picked := hidden(place(s, "picked"), eq.Int, wait)
	for i, clause := range s.Body.List {
		clause, body := clause.(*ast.CommClause), block("")
		if clause.Comm != nil {
			wait.Args = append(wait.Args, t.opaque(eq.Call, clause.Comm, "").Args...)
		}
		if receive, ok := clause.Comm.(*ast.AssignStmt); ok {
			for _, e := range receive.Lhs {
				if name, _ := e.(*ast.Ident); name == nil || name.Name != "_" {
					body.Args = append(body.Args, t.store(e, nil, op(eq.Call, place(e, "received"), t.sort(t.info.TypeOf(e)))))
				}
			}
		}
		if body.Args = append(body.Args, t.statements(clause.Body)); i > 0 {
			body = op(eq.If, "", "", compare("==", picked, number(i)), body, chain)
		}
		chain = body
	}
	return block(place(s, "end"), hold, chain)
}
