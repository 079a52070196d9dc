package blindspots

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
)

// A caller is a call of an interface's method in the user's code, with the branches that look at what it gives.
type caller struct {
	*checks.Func
	call     *ast.CallExpr
	reached  *record.Probe
	dropped  bool
	branches []reaction
	reader   *caller // it, or the first above it, that does more with the results than to hand them back
}

// A reaction is the branch that a caller takes on an outcome.
type reaction struct {
	on outcome
	at ast.Node // the condition
	*record.Probe
}

func (s *study) callersOf(callee *types.Func) (callers []*caller) {
	for _, f := range s.program.Code {
		for _, fn := range s.program.In(f) {
			for n := range ast.Preorder(fn.Body) {
				if call, ok := n.(*ast.CallExpr); ok && checks.Callee(f, call) == callee {
					callers = append(callers, &caller{Func: fn, call: call, dropped: checks.Dropped(f, call)})
				}
			}
		}
	}
	return callers
}

// readerOf follows a call's results up through the functions that only return them. It gives nil if nothing else is done with them.
func (s *study) readerOf(c *caller, seen map[*checks.Func]bool) *caller {
	around, _ := c.File.Func(c.call)
	if _, returns := c.File.Parent(c.call).(*ast.ReturnStmt); !returns || around != c.Type {
		return c
	} else if seen[c.Func] {
		return nil
	}
	seen[c.Func] = true
	for _, above := range s.callersOf(c.Object) {
		if reader := s.readerOf(above, seen); reader != nil {
			return reader
		}
	}
	return nil
}

// watch puts probes at a call, and in the branches that look at what it gives.
func (d *drifting) watch(c *caller) {
	f := c.File
	c.reader = d.readerOf(c, map[*checks.Func]bool{})
	c.reached = d.plan.Probe(c.Func, placeOf(statementOf(f, c.call)))
	// resultOf tells which of the call's results an expression is, up to the next assignment to it.
	assignments := checks.Assignments(f, c.Body)
	resultOf := func(e ast.Expr) (index int, ok bool) {
		if ast.Unparen(e) == ast.Expr(c.call) {
			return 0, true
		}
		for _, a := range slices.Backward(assignments[checks.ObjectOf(f, e)]) {
			if a.Node.End() <= e.Pos() {
				return a.Index, a.Value != nil && ast.Unparen(a.Value) == ast.Expr(c.call)
			}
		}
		return 0, false
	}
	// react takes a condition, and the places that are reached if it holds and if it does not.
	var react func(e, tag ast.Expr, yes, no token.Pos)
	react = func(e, tag ast.Expr, yes, no token.Pos) {
		e = ast.Unparen(e)
		on := func(subject ast.Expr, word string, sentinel types.Object, place token.Pos) {
			if index, ok := resultOf(subject); ok && place.IsValid() {
				c.branches = append(c.branches, reaction{outcome{index, word, d.original(sentinel)}, e, d.plan.Probe(c.Func, place)})
			}
		}
		test, _ := e.(*ast.BinaryExpr)
		call, _ := e.(*ast.CallExpr)
		negation, _ := e.(*ast.UnaryExpr)
		if tag != nil {
			test = &ast.BinaryExpr{X: tag, Op: token.EQL, Y: e}
		}
		if test != nil && test.Op == token.NEQ {
			yes, no = no, yes
		}
		switch sentinel := testsFor(f, e); {
		case test != nil && (test.Op == token.LAND || test.Op == token.LOR):
			react(test.X, nil, yes, no)
			react(test.Y, nil, yes, no)
		case test != nil && sentinel != nil:
			on(test.X, "error", sentinel, yes)
		case test != nil && checks.IsNil(f, test.Y):
			on(test.X, "nil", nil, yes)
			on(test.X, "error", nil, no)
		case call != nil && sentinel != nil:
			on(call.Args[0], "error", sentinel, yes)
		case negation != nil && negation.Op == token.NOT:
			react(negation.X, nil, no, yes)
		default:
			on(e, "true", nil, yes)
			on(e, "false", nil, no)
		}
	}
	for n := range ast.Preorder(c.Body) {
		switch n := n.(type) {
		case *ast.IfStmt:
			otherwise := token.NoPos
			if block, ok := n.Else.(*ast.BlockStmt); ok {
				otherwise = record.Start(block)
			} else if list := listOf(f.Parent(n)); n.Else == nil && len(n.Body.List) > 0 && slices.Contains(list[:max(1, len(list))-1], ast.Stmt(n)) {
				switch n.Body.List[len(n.Body.List)-1].(type) {
				case *ast.ReturnStmt, *ast.BranchStmt:
					otherwise = placeOf(list[slices.Index(list, ast.Stmt(n))+1])
				}
			}
			react(n.Cond, nil, record.Start(n.Body), otherwise)
		case *ast.ForStmt:
			if n.Cond != nil {
				react(n.Cond, nil, record.Start(n.Body), token.NoPos)
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, e := range clause.(*ast.CaseClause).List {
					react(e, n.Tag, record.Start(clause), token.NoPos)
				}
			}
		}
	}
}
