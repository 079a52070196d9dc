package analyzers

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A caller is a call in the production code, with the function that it is in.
type caller struct {
	*typed.Func
	call     *ast.CallExpr
	dropped  bool // nothing takes the results
	reached  *record.Probe
	handlers []handler
	consumer *caller // it, or the first above it, that does more with the results than to return them
}

// A handler is the branch that a caller takes on an outcome.
type handler struct {
	on        outcome
	condition ast.Expr
	*record.Probe
}

func callersOf(p *typed.Program, callee *types.Func) (callers []*caller) {
	for _, fn := range p.FuncsIn(p.Code...) {
		for call := range typed.Calls(fn.Body) {
			if typed.Callee(fn.File, call) == callee {
				callers = append(callers, &caller{Func: fn, call: call, dropped: typed.Dropped(fn.File, call)})
			}
		}
	}
	return callers
}

// consumerOf follows a call's results up through the functions that only return them.
// It returns nil if nothing else is done with them.
func consumerOf(p *typed.Program, c *caller, seen map[*typed.Func]bool) *caller {
	around, _ := c.File.Func(c.call)
	if _, returns := c.File.Parent(c.call).(*ast.ReturnStmt); !returns || around != c.Type {
		return c
	} else if seen[c.Func] {
		return nil
	}
	seen[c.Func] = true
	for _, above := range callersOf(p, c.Object) {
		if consumer := consumerOf(p, above, seen); consumer != nil {
			return consumer
		}
	}
	return nil
}

// probeCaller puts probes at a call, and in the branches that look at what it gives.
func (d *driftFinder) probeCaller(c *caller) {
	f := c.File
	c.consumer = consumerOf(d.program, c, map[*typed.Func]bool{})
	c.reached = d.plan.Probe(c.Func, statementOf(f, c.call))
	h := handlerFinder{d, c, typed.Assignments(f, c.Body)}
	for n := range ast.Preorder(c.Body) {
		switch n := n.(type) {
		case *ast.IfStmt:
			h.addCondition(n.Cond, nil, n.Body, elseOf(f, n))
		case *ast.ForStmt:
			if n.Cond != nil {
				h.addCondition(n.Cond, nil, n.Body, nil)
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, e := range clause.(*ast.CaseClause).List {
					h.addCondition(e, n.Tag, clause, nil)
				}
			}
		}
	}
}

// elseOf returns the block or the statement that runs only if a condition does not hold, or nil.
func elseOf(f *load.File, s *ast.IfStmt) ast.Stmt {
	if block, ok := s.Else.(*ast.BlockStmt); ok {
		return block
	}
	list := typed.Statements(f.Parent(s))
	next := slices.Index(list, ast.Stmt(s)) + 1
	if s.Else != nil || len(s.Body.List) == 0 || next == 0 || next == len(list) {
		return nil
	}
	switch s.Body.List[len(s.Body.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return list[next]
	}
	return nil
}

// A handlerFinder adds a caller's handlers.
type handlerFinder struct {
	*driftFinder
	caller      *caller
	assignments map[types.Object][]typed.Assignment
}

// addCondition takes a condition, or a case with its switch's tag, and what runs if it holds and if it does not.
// Those two may be nil.
func (h handlerFinder) addCondition(e, tag ast.Expr, yes, no ast.Stmt) {
	f, c := h.caller.File, h.caller
	e = ast.Unparen(e)
	add := func(subject ast.Expr, value string, sentinel types.Object, branch ast.Stmt) {
		if index, ok := h.resultIn(subject); ok && branch != nil {
			on := outcome{index, value, h.source.original(sentinel)}
			c.handlers = append(c.handlers, handler{on, e, h.plan.Probe(c.Func, branch)})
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
	switch sentinel := comparedSentinel(f, e); {
	case test != nil && (test.Op == token.LAND || test.Op == token.LOR):
		h.addCondition(test.X, nil, yes, no)
		h.addCondition(test.Y, nil, yes, no)
	case test != nil && sentinel != nil:
		add(test.X, "error", sentinel, yes)
	case test != nil && typed.IsNil(f, test.Y):
		add(test.X, "nil", nil, yes)
		add(test.X, "error", nil, no)
	case call != nil && sentinel != nil:
		add(call.Args[0], "error", sentinel, yes)
	case negation != nil && negation.Op == token.NOT:
		h.addCondition(negation.X, nil, no, yes)
	default:
		add(e, "true", nil, yes)
		add(e, "false", nil, no)
	}
}

// resultIn returns which of the call's results an expression is: the call itself, or a variable last assigned from it.
func (h handlerFinder) resultIn(e ast.Expr) (index int, ok bool) {
	isCall := func(e ast.Expr) bool { return ast.Unparen(e) == ast.Expr(h.caller.call) }
	for _, a := range slices.Backward(h.assignments[typed.ObjectOf(h.caller.File, e)]) {
		if a.Node.End() <= e.Pos() {
			return a.Index, isCall(a.Value)
		}
	}
	return 0, isCall(e)
}
