package equivalent

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A translator translates one function. A copy without ids translates a part of it again, with an edit.
type translator struct {
	*load.File
	*names
	info     *types.Info
	body     *ast.BlockStmt
	results  *types.Tuple
	inMemory map[*types.Var]bool
	given    map[string]eq.Sort
	ids      map[ast.Node]int
	prover   *eq.Prover
	gaveUp   bool

	parameters []*types.Var // of a function whose body stands in for a call to it
	depth      int          // of such calls

	zeroed  ast.Expr // the edit puts a zero in its place
	swapped ast.Node // the edit gives it the operator swap
	swap    token.Token
}

// translate returns nil for a function that jumps in a way that is not followed.
func translate(f *load.File, body *ast.BlockStmt, inMemory map[*types.Var]bool, pkg *names) *translator {
	t := &translator{
		File: f, names: pkg, info: f.Package.Info, body: body, inMemory: inMemory,
		given: map[string]eq.Sort{}, ids: map[ast.Node]int{},
	}
	switch fn := f.Parent(body).(type) {
	case *ast.FuncDecl:
		t.results = t.info.TypeOf(fn.Name).(*types.Signature).Results()
	case *ast.FuncLit:
		t.results = t.info.TypeOf(fn).(*types.Signature).Results()
	}
	whole := block("")
	for result := range t.results.Variables() {
		if result.Name() != "" {
			whole.Args = append(whole.Args, t.set(result, t.zero(result.Type())))
		}
	}
	if whole.Args = append(whole.Args, t.statement(body)); t.gaveUp {
		return nil
	}
	t.prover = eq.For(eq.Function{Given: t.given, Body: whole})
	return t
}

func op(o eq.Op, name string, sort eq.Sort, args ...*node) *node {
	return &node{Op: o, Name: name, Sort: sort, Args: args}
}

func block(name string, statements ...*node) *node { return op(eq.Block, name, "", statements...) }
func with(operands ...*node) *node                 { return op(eq.With, "", "", operands...) }
func seq(operands ...*node) *node                  { return op(eq.Seq, "", "", operands...) }
func arg(i int) *node                              { return op(eq.Arg, strconv.Itoa(i), "") }
func number(n int) *node                           { return op(eq.Const, strconv.Itoa(n), eq.Int) }
func compare(name string, a, b *node) *node        { return op(eq.Compare, name, eq.Bool, a, b) }
func length(n *node) *node                         { return op(eq.Len, "", eq.Size, n) }
func both(a, b *node) *node                        { return op(eq.And, "", "", a, b) }
func not(n *node) *node                            { return op(eq.Not, "", "", n) }

// identified gives a translation the ID by which an edit can replace it.
func (t *translator) identified(syntax ast.Node, n *node) *node {
	if t.ids != nil {
		if n.ID != 0 {
			n = seq(n)
		}
		t.ids[syntax] = len(t.ids) + 1
		n.ID = t.ids[syntax]
	}
	return n
}

func (t *translator) statements(list []ast.Stmt) *node {
	all := block("")
	for _, s := range list {
		all.Args = append(all.Args, t.statement(s))
	}
	return all
}

func (t *translator) statement(statement ast.Stmt) *node {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return block("")
	case *ast.LabeledStmt:
		return t.statement(s.Stmt)
	case *ast.IfStmt:
		return block("", t.statement(s.Init), op(eq.If, "", "", t.expr(s.Cond), t.statement(s.Body), t.statement(s.Else)))
	case *ast.ForStmt:
		cond := op(eq.Const, "true", eq.Bool)
		if s.Cond != nil {
			cond = t.expr(s.Cond)
		}
		return block("", t.statement(s.Init), t.loop(s, cond, t.statement(s.Body), t.statement(s.Post)))
	case *ast.RangeStmt:
		return t.rangeLoop(s)
	case *ast.SwitchStmt:
		return t.valueSwitch(s)
	case *ast.TypeSwitchStmt:
		return t.typeSwitch(s)
	case *ast.SelectStmt:
		return t.selection(s)
	case *ast.DeclStmt:
		return t.declaration(s.Decl.(*ast.GenDecl))
	}
	return t.identified(statement, t.simple(statement))
}

// simple translates the statements that a mutant can replace as a whole.
func (t *translator) simple(statement ast.Stmt) *node {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return t.statements(s.List)
	case *ast.BranchStmt:
		return t.jump(s, s.Tok == token.CONTINUE)
	case *ast.ReturnStmt:
		return t.returning(s)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && t.builtin(call) == "panic" {
			return op(eq.Return, "panic"+t.typesOf(call.Args), "", t.operands(call.Args...)...)
		}
		return t.expr(s.X)
	case *ast.IncDecStmt:
		if t.operator(s, s.Tok) == token.INC {
			return t.update(s.X, token.ADD, nil)
		}
		return t.update(s.X, token.SUB, nil)
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return t.assignment(s.Lhs, s.Rhs)
		}
		return t.update(s.Lhs[0], t.operator(s, s.Tok)-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
	}
	return t.opaque(eq.Call, statement, "") // go, defer or a send
}

func (t *translator) operator(n ast.Node, written token.Token) token.Token {
	if n == t.swapped {
		return t.swap
	}
	return written
}

func (t *translator) returning(s *ast.ReturnStmt) *node {
	var values []*node
	switch len(s.Results) {
	case 0:
		for result := range t.results.Variables() {
			values = append(values, t.variable(result))
		}
	case t.results.Len():
		for i, e := range s.Results {
			values = append(values, t.as(e, t.results.At(i).Type()))
		}
	default:
		return op(eq.Return, "all"+t.typesOf(s.Results), "", t.expr(s.Results[0]))
	}
	return op(eq.Return, "", "", unordered(s, values)...)
}

func (t *translator) declaration(decl *ast.GenDecl) *node {
	all := block("")
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		var names []ast.Expr
		for _, name := range spec.Names {
			if names = append(names, name); len(spec.Values) == 0 && name.Name != "_" {
				all.Args = append(all.Args, t.set(t.info.Defs[name].(*types.Var), t.zero(t.info.TypeOf(name))))
			}
		}
		if len(spec.Values) > 0 {
			all.Args = append(all.Args, t.assignment(names, spec.Values))
		}
	}
	return all
}

// assignment evaluates the operands of both sides, and then stores.
func (t *translator) assignment(left, right []ast.Expr) *node {
	var operands, stores []*node
	var places [][]*node
	for _, e := range left {
		var own []*node
		for _, part := range t.partsOf(e) {
			own, operands = append(own, arg(len(operands))), append(operands, t.expr(part))
		}
		places = append(places, own)
	}
	for i, e := range left {
		if len(left) == len(right) {
			stores = append(stores, t.store(e, places[i], arg(len(operands))))
			operands = append(operands, t.as(right[i], t.info.TypeOf(e)))
			continue
		}
		if i == 0 {
			operands = append(operands, t.expr(right[0]))
		}
		from := t.info.TypeOf(right[0]).(*types.Tuple).At(i).Type()
		value := op(eq.Pure, "result "+strconv.Itoa(i), t.sort(from), arg(len(operands)-1))
		stores = append(stores, t.store(e, places[i], t.convert(value, from, t.info.TypeOf(e))))
	}
	return with(append(unordered(left[0], operands), seq(stores...))...)
}

// partsOf returns the operands that say where an assignment to e goes.
func (t *translator) partsOf(e ast.Expr) []ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return []ast.Expr{e.X}
	case *ast.IndexExpr:
		return append(t.holderOf(e.X), e.Index)
	case *ast.SelectorExpr:
		if t.info.Selections[e] != nil {
			return t.holderOf(e.X)
		}
	}
	return nil
}

func (t *translator) holderOf(e ast.Expr) []ast.Expr {
	switch t.info.TypeOf(e).Underlying().(type) {
	case *types.Struct, *types.Array:
		return t.partsOf(e)
	}
	return []ast.Expr{e}
}

// store sets a variable, or else is a call that is named by its place, and is like no other.
func (t *translator) store(to ast.Expr, parts []*node, value *node) *node {
	if name, ok := ast.Unparen(to).(*ast.Ident); ok && name.Name == "_" {
		return value
	} else if ok {
		return t.set(t.info.ObjectOf(name).(*types.Var), value)
	}
	return op(eq.Call, place(to, "store"), "", append(parts, value)...)
}

// update is "to += by" and the like. Without by, it is "to++" or "to--".
func (t *translator) update(to ast.Expr, operator token.Token, by ast.Expr) *node {
	amount, byType := number(1), t.info.TypeOf(to)
	if by != nil {
		amount, byType = t.expr(by), t.info.TypeOf(by)
	}
	if name, ok := ast.Unparen(to).(*ast.Ident); ok {
		if v, _ := t.info.Uses[name].(*types.Var); t.isFollowed(v) {
			return t.set(v, t.arithmetic(operator, v.Type(), byType, t.variable(v), amount))
		}
	}
	operands := append(t.operands(t.partsOf(to)...), amount)
	return op(eq.Call, place(to, operator.String()), "", unordered(to, operands)...)
}

// jump translates a break, or a continue.
func (t *translator) jump(s *ast.BranchStmt, continues bool) *node {
	for n := t.Parent(s); n != t.body && (s.Tok == token.BREAK || s.Tok == token.CONTINUE); n = t.Parent(n) {
		labelled, _ := t.Parent(n).(*ast.LabeledStmt)
		isNamed := s.Label == nil || labelled != nil && labelled.Label.Name == s.Label.Name
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if isNamed && continues {
				return op(eq.Leave, place(n, "round"), "")
			} else if isNamed {
				return op(eq.Leave, place(n, "end"), "")
			} else if loop, ok := n.(*ast.RangeStmt); ok && !t.isCounted(loop) {
				t.gaveUp = true // it would skip what an iterator does at its end
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if isNamed && !continues {
				return op(eq.Leave, place(n, "end"), "")
			}
		}
	}
	t.gaveUp = true
	return op(eq.Leave, "nowhere", "")
}

func (t *translator) typesOf(list []ast.Expr) (name string) {
	for _, e := range list {
		name += t.ofType(t.info.TypeOf(e))
	}
	return name
}
