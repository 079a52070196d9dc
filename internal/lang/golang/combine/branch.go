// Package combine tells which branches of a function could be taken in one call, and how they bear on each other.
// Where it cannot tell that they could, it says that they cannot: advice to test the impossible is worse than none.
package combine

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Branch is a block or a clause that runs on a condition, and changes something.
type Branch struct {
	Node      ast.Node
	Condition string // as a reader would quote it
	Line      int

	choice ast.Stmt // the switch, or the first if of the chain
	own    formula  // its condition
	path   formula  // and all else that must hold to get there
	tested []place  // what its condition reads
	effects
}

// A Function is one body, without the functions that are written inside it.
type Function struct {
	Body     *ast.BlockStmt
	Branches []*Branch // in order

	file        *load.File
	assignments assignments
	following   map[[2]*Branch]bool
	joins       []join
	lastCounted map[place]token.Pos
	exits       []exit
	plain       map[ast.Stmt]effects // of each statement that is no choice and no loop
}

// An Analyser works on one program.
type Analyser struct {
	program   *checks.Program
	summaries map[*checks.Func]*effects
}

// New returns an analyser.
func New(p *checks.Program) *Analyser { return &Analyser{p, map[*checks.Func]*effects{}} }

// Functions returns a declared function, and those inside it.
func (a *Analyser) Functions(decl *checks.Func) (functions []*Function) {
	f := decl.File
	all := checks.Assignments(f, decl.Body)
	for n := range ast.Preorder(decl.FuncDecl) {
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.FuncDecl:
			body = n.Body
		case *ast.FuncLit:
			body = n.Body
		default:
			continue
		}
		fn := &Function{Body: body, file: f, assignments: all, following: map[[2]*Branch]bool{}, plain: map[ast.Stmt]effects{}}
		if fn.walk(a, body.List, always); !jumps(body) && len(fn.Branches) > 1 {
			fn.findJoins()
			fn.findCounts()
			functions = append(functions, fn)
		}
	}
	return functions
}

func jumps(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		if s, ok := n.(*ast.BranchStmt); ok && (s.Tok == token.GOTO || s.Tok == token.FALLTHROUGH) {
			return true
		}
	}
	return false
}

// walk finds the branches among statements that are reached on some condition.
func (fn *Function) walk(a *Analyser, list []ast.Stmt, path formula) {
	for _, s := range list {
		if labelled, ok := s.(*ast.LabeledStmt); ok {
			s = labelled.Stmt
		}
		rest := path
		// arm takes the next of a choice's arms. One that leaves rules its condition out for all that follows.
		arm := func(node ast.Node, body []ast.Stmt, own formula, text string, conditions ...ast.Expr) {
			here := and(rest, own)
			b := &Branch{Node: node, Condition: strings.Join(strings.Fields(text), " "), Line: fn.file.Line(node.Pos()), choice: s, own: own, path: here}
			for _, c := range conditions {
				b.tested = append(b.tested, fn.asks(c)...)
			}
			if b.effects = a.effectsOf(fn, node); text != "" && (len(b.writes) > 0 || b.answers) && !fn.handlesError(body, conditions) {
				fn.Branches = append(fn.Branches, b)
			}
			fn.walk(a, body, here)
			if jump, ok := fn.ending(body).(*ast.BranchStmt); fn.ending(body) != nil && (!ok || fn.target(jump) != ast.Node(s)) {
				path = and(path, not(here))
			}
			if jump, ok := fn.ending(body).(*ast.BranchStmt); ok {
				fn.exits = append(fn.exits, exit{node, here, fn.target(jump)})
			} else if fn.ending(body) != nil {
				fn.exits = append(fn.exits, exit{node, here, fn.round(node)})
			}
			rest = and(rest, not(own))
		}
		switch s := s.(type) {
		case *ast.IfStmt:
			var conditions []ast.Expr
			var denied []string
			for choice := s; choice != nil; choice, _ = choice.Else.(*ast.IfStmt) {
				text := fn.file.Text(choice.Cond)
				conditions, denied = append(conditions, choice.Cond), append(denied, "!("+text+")")
				if choice.Init != nil {
					text = fn.file.Text(choice.Init) + "; " + text
					fn.plain[choice.Init] = a.effectsOf(fn, choice.Init)
				}
				if choice != s {
					text = "else if " + text
				} else if fn.keepsExtreme(s) {
					text = ""
				}
				arm(choice.Body, choice.Body.List, fn.formulaOf(choice.Cond, 0), text, choice.Cond)
				if last, ok := choice.Else.(*ast.BlockStmt); ok {
					arm(last, last.List, always, strings.Join(denied, " && "), conditions...)
				}
			}
		case *ast.SwitchStmt:
			clauses := slices.Clone(s.Body.List)
			slices.SortStableFunc(clauses, func(a, b ast.Stmt) int {
				return min(len(b.(*ast.CaseClause).List), 1) - min(len(a.(*ast.CaseClause).List), 1)
			})
			for i, clause := range clauses {
				c := clause.(*ast.CaseClause)
				own, text := fn.caseOf(s.Tag, c)
				if s.Tag == nil && i > 0 && text != "" {
					text = "case " + text
				}
				conditions := slices.Clone(c.List)
				if s.Tag != nil {
					conditions = append(conditions, s.Tag)
				}
				arm(c, c.Body, own, text, conditions...)
			}
		case *ast.AssignStmt, *ast.ExprStmt:
			fn.plain[s] = a.effectsOf(fn, s)
		case *ast.BlockStmt:
			fn.walk(a, s.List, path)
		case *ast.ForStmt:
			fn.walk(a, s.Body.List, path)
		case *ast.RangeStmt:
			fn.walk(a, s.Body.List, path)
		}
	}
	slices.SortFunc(fn.Branches, func(a, b *Branch) int { return int(a.Node.Pos() - b.Node.Pos()) })
}

func (fn *Function) caseOf(tag ast.Expr, c *ast.CaseClause) (formula, string) {
	if c.List == nil {
		return always, ""
	}
	own, texts := not(always), []string{}
	for _, value := range c.List {
		if tag == nil {
			own, texts = or(own, fn.formulaOf(value, 0)), append(texts, fn.file.Text(value))
		} else {
			own, texts = or(own, fn.comparison(tag, token.EQL, value)), append(texts, fn.file.Text(tag)+" == "+fn.file.Text(value))
		}
	}
	return own, strings.Join(texts, " || ")
}

// keepsExtreme reports whether a choice only holds on to the largest or smallest so far, as in "if n > most { most = n }" in a loop.
func (fn *Function) keepsExtreme(s *ast.IfStmt) bool {
	test, _ := s.Cond.(*ast.BinaryExpr)
	if test == nil || s.Else != nil || len(s.Body.List) != 1 || !slices.Contains([]token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ}, test.Op) {
		return false
	}
	keep, _ := s.Body.List[0].(*ast.AssignStmt)
	if keep == nil || keep.Tok != token.ASSIGN {
		return false
	}
	sides, kept := []string{fn.file.Text(test.X), fn.file.Text(test.Y)}, checks.ObjectOf(fn.file, keep.Lhs[0])
	if kept == nil || !slices.Contains(sides, fn.file.Text(keep.Lhs[0])) || !slices.Contains(sides, fn.file.Text(keep.Rhs[0])) || fn.file.Constant(keep.Rhs[0]) {
		return false
	}
	for n := fn.file.Parent(s); n != nil; n = fn.file.Parent(n) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			return kept.Pos() < n.Pos()
		}
	}
	return false
}

// handlesError reports whether a branch is about something having gone wrong. What came before hardly matters then.
func (fn *Function) handlesError(body []ast.Stmt, conditions []ast.Expr) bool {
	info := fn.file.Package.Info
	for _, c := range conditions {
		for n := range ast.Preorder(c) {
			if e, ok := n.(ast.Expr); ok && checks.IsError(info.TypeOf(e)) {
				return true
			}
		}
	}
	switch last := fn.ending(body).(type) {
	case *ast.ReturnStmt:
		return slices.ContainsFunc(last.Results, func(e ast.Expr) bool { return checks.IsError(info.TypeOf(e)) })
	case *ast.ExprStmt:
		return true
	}
	return false
}
