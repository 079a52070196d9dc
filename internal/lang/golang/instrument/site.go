package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// longStatement is the size in bytes past which a statement is not repeated for
// a mutant that a smaller site could hold.
const longStatement = 400

// A form is a way of switching.
type form int

const (
	entryForm     form = iota // before a function's first statement
	statementForm             // an if-else chain
	headerForm                // the same in a function literal, where a header wants one simple statement
	conditionForm             // a chain of && and ||
	valueForm                 // a function literal
	fieldForm                 // the same around the value of a field
	guardForm                 // an if around a guard, and a copy of the guard further down
)

// A site is a node that is repeated for each of its mutants.
type site struct {
	node    ast.Node
	form    form
	body    *ast.BlockStmt // of the outermost function around it, if any
	result  string         // the type of a valueForm or fieldForm
	members []member
	first   int // slot
}

// A member is one of a site's mutants.
type member struct {
	*operators.Mutation
	index    int
	switched bool
	onceFlag int // its index in rt.Called, if it makes a call only once
	probe
}

// addToSite gives a mutation a site.
func (w *writer) addToSite(index int, m *operators.Mutation) {
	body := w.outermostBody(m.Node)
	if fn, ok := m.Decl.(*ast.FuncDecl); ok && isNosplit(fn) {
		return
	}
	if m.Node == m.Decl { // a declaration is fixed when it is compiled
		return
	}
	node, form := w.chooseSite(m.Node)
	inShortStatement := form == statementForm && node.End()-node.Pos() <= longStatement
	if pair, ok := m.Node.(*ast.KeyValueExpr); ok && !inShortStatement && w.isField(pair) {
		node, form = pair, fieldForm
	} else if m.Below != nil {
		form = guardForm
	}
	switched := node != nil
	if !switched {
		if body == nil {
			return
		}
		node, form = body, entryForm
	}
	s := w.byNode[node]
	if s == nil {
		s = &site{node: node, form: form, body: body}
		switch form {
		case valueForm:
			s.result, _ = w.resultType(node.(ast.Expr), w.importName)
		case fieldForm:
			s.result, _ = w.typeSource(w.fieldOf(node.(*ast.KeyValueExpr)).Type(), node.Pos(), w.importName)
		}
		w.byNode[node] = s
		w.sites = append(w.sites, s)
	}
	s.members = append(s.members, member{Mutation: m, index: index, switched: switched, onceFlag: w.plan.onceFlags})
	if m.Remembers {
		w.plan.onceFlags++
	}
	if switched && !m.Remembers && m.Import != "" && !slices.Contains(w.mutantImports, m.Import) {
		w.mutantImports = append(w.mutantImports, m.Import)
	}
}

// isNosplit reports whether a directive limits a function's stack or what it may call.
func isNosplit(fn *ast.FuncDecl) bool {
	if fn.Doc != nil {
		for _, comment := range fn.Doc.List {
			directive, ok := ast.ParseDirective(comment.Slash, comment.Text)
			if ok && directive.Tool == "go" && directive.Name == "nosplit" {
				return true
			}
		}
	}
	return false
}

func (w *writer) outermostBody(n ast.Node) (body *ast.BlockStmt) {
	for {
		_, outer := w.Func(n)
		if outer == nil {
			return body
		}
		body, n = outer, w.Parent(outer)
	}
}

// chooseSite returns the site for a change to n, or nil.
func (w *writer) chooseSite(n ast.Node) (ast.Node, form) {
	e, ok := n.(ast.Expr)
	if !ok {
		if _, ok := n.(*ast.BlockStmt); ok {
			return n, entryForm
		}
		if w.InList(n) {
			return n, statementForm
		}
		return n, headerForm
	}
	var value ast.Expr
	for e = w.WholeConstant(e); ok; e, ok = w.Parent(e).(ast.Expr) {
		if w.isCondition(e) && w.keepsOrder(e) {
			return e, conditionForm
		}
		if value == nil && w.isValue(e) && w.keepsOrder(e) {
			value = e
		}
		n = w.Parent(e)
	}
	if w.isPlainStatement(n) && (value == nil || n.End()-n.Pos() <= longStatement) {
		return n, statementForm
	}
	if value == nil {
		return nil, 0
	}
	return value, valueForm
}

// isPlainStatement reports whether n can move into a block: it declares nothing, and is no header.
func (w *writer) isPlainStatement(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Tok != token.DEFINE && w.InList(n)
	case *ast.ExprStmt, *ast.ReturnStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.DeferStmt, *ast.GoStmt:
		return w.InList(n)
	}
	return false
}

func isLogical(n ast.Node) bool {
	e, ok := n.(*ast.BinaryExpr)
	return ok && (e.Op == token.LAND || e.Op == token.LOR)
}

// isCondition reports whether e is a boolean that is only read.
func (w *writer) isCondition(e ast.Expr) bool {
	switch w.Parent(e).(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return true
	}
	return isLogical(w.Parent(e)) || w.IsBasic(e, types.IsBoolean) && w.isRvalue(e)
}

// isRvalue reports whether e gives a value, not a variable, and need not keep its present form.
func (w *writer) isRvalue(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BinaryExpr, *ast.SliceExpr:
		return true
	case *ast.UnaryExpr:
		return e.Op != token.ARROW
	case *ast.CompositeLit:
		_, parent := w.Outer(e)
		_, isAddressed := parent.(*ast.UnaryExpr)
		return e.Type != nil && !isAddressed
	case *ast.CallExpr:
		switch _, parent := w.Outer(e); parent.(type) {
		case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
			return false
		}
		return true
	}
	return w.Constant(e)
}

// isValue reports whether e can move into a function literal.
func (w *writer) isValue(e ast.Expr) bool {
	return w.isRvalue(e) && !w.inspectsStack(e) && w.canWriteType(w.info.TypeOf(e), e.Pos())
}

// isField reports whether the value of a field can move into a function literal.
func (w *writer) isField(pair *ast.KeyValueExpr) bool {
	return !w.inspectsStack(pair.Value) && w.keepsOrder(pair.Value) &&
		w.canWriteType(w.fieldOf(pair).Type(), pair.Pos())
}

// fieldOf returns the field that an element of a literal sets, or nil.
func (w *writer) fieldOf(pair *ast.KeyValueExpr) *types.Var {
	key, _ := pair.Key.(*ast.Ident)
	if v, ok := w.info.Uses[key].(*types.Var); ok && v.IsField() {
		return v
	}
	return nil
}

// inspectsStack reports whether e makes a call that can find out how deep the stack is.
func (w *writer) inspectsStack(e ast.Expr) bool {
	return load.Contains(e, func(call *ast.CallExpr) bool {
		fn := typeutil.StaticCallee(w.info, call)
		return w.Builtin(call) == "recover" || fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "runtime"
	})
}

// keepsOrder reports whether e can be evaluated where it stands. The compiler
// makes a statement's calls first and reads its variables afterwards, so in
//
//	x, err := n + 1, decode(&n)
//
// a switch around n + 1 would read n too early.
func (w *writer) keepsOrder(e ast.Expr) bool {
	var group ast.Node = e
	for !isLogical(w.Parent(group)) {
		parent := w.Parent(group)
		switch parent.(type) {
		case ast.Expr:
			group = parent
			continue
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
			group = parent
		}
		break
	}
	for action := range w.sideEffects(group) {
		if action.Pos() >= e.End() {
			return w.isUnchangedByCalls(e)
		}
	}
	return true
}
