// Package branchpairs tells which branches of a function could be taken in one call, and how they affect each other.
// Where it cannot tell that they could, it says that they cannot: advice to test the impossible is worse than none.
package branchpairs

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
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
	simple      map[ast.Stmt]effects // of each statement that is no choice and no loop
}

// A Finder finds the branches of one program's functions.
type Finder struct {
	program   *typed.Program
	summaries map[*typed.Func]*effects
}

// NewFinder returns one for a program.
func NewFinder(p *typed.Program) *Finder { return &Finder{p, map[*typed.Func]*effects{}} }

// Functions returns a declared function and those inside it, if they have several branches.
func (a *Finder) Functions(decl *typed.Func) (functions []*Function) {
	f := decl.File
	all := typed.Assignments(f, decl.Body)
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
		fn := &Function{
			Body: body, file: f, assignments: all, following: map[[2]*Branch]bool{}, simple: map[ast.Stmt]effects{},
		}
		a.walk(fn, body.List, always)
		if len(fn.Branches) > 1 && !hasJump(body) {
			slices.SortFunc(fn.Branches, func(a, b *Branch) int { return int(a.Node.Pos() - b.Node.Pos()) })
			fn.findJoins()
			fn.findCounts()
			functions = append(functions, fn)
		}
	}
	return functions
}

func hasJump(body *ast.BlockStmt) bool {
	return typed.Has(body, func(s *ast.BranchStmt) bool { return s.Tok == token.GOTO || s.Tok == token.FALLTHROUGH })
}

// walk finds the branches among statements that are reached on some condition.
func (a *Finder) walk(fn *Function, list []ast.Stmt, path formula) {
	for _, s := range list {
		if labelled, ok := s.(*ast.LabeledStmt); ok {
			s = labelled.Stmt
		}
		switch s := s.(type) {
		case *ast.IfStmt:
			path = a.walkArms(fn, s, fn.ifArms(s), path)
		case *ast.SwitchStmt:
			path = a.walkArms(fn, s, fn.switchArms(s), path)
		case *ast.AssignStmt, *ast.ExprStmt:
			fn.simple[s] = a.effectsOf(fn, s)
		case *ast.BlockStmt:
			a.walk(fn, s.List, path)
		case *ast.ForStmt:
			a.walk(fn, s.Body.List, path)
		case *ast.RangeStmt:
			a.walk(fn, s.Body.List, path)
		}
	}
}

// An arm is one of the ways through an if or a switch.
type arm struct {
	node       ast.Node
	own        formula // its condition, given that no earlier arm was taken
	text       string  // empty if it is not to be combined
	conditions []ast.Expr
	init       ast.Stmt
}

// walkArms takes the arms of a choice. It returns what holds after that: not the condition of an arm that leaves.
func (a *Finder) walkArms(fn *Function, choice ast.Stmt, arms []arm, path formula) formula {
	rest := path
	for _, arm := range arms {
		if arm.init != nil {
			fn.simple[arm.init] = a.effectsOf(fn, arm.init)
		}
		body := typed.Statements(arm.node)
		b := &Branch{
			Node: arm.node, Condition: strings.Join(strings.Fields(arm.text), " "), Line: fn.file.Line(arm.node.Pos()),
			choice: choice, own: arm.own, path: and(rest, arm.own), effects: a.effectsOf(fn, arm.node),
		}
		for _, c := range arm.conditions {
			b.tested = append(b.tested, fn.namedOrAliased(c)...)
		}
		if arm.text != "" && (len(b.writes) > 0 || b.returnsSum) && !fn.handlesError(body, arm.conditions) {
			fn.Branches = append(fn.Branches, b)
		}
		a.walk(fn, body, b.path)
		switch last := fn.ending(body).(type) {
		case nil:
		case *ast.BranchStmt:
			fn.exits = append(fn.exits, exit{arm.node, b.path, fn.target(last)})
			if fn.target(last) != ast.Node(choice) {
				path = and(path, not(b.path))
			}
		default:
			fn.exits = append(fn.exits, exit{arm.node, b.path, fn.loopAround(arm.node)})
			path = and(path, not(b.path))
		}
		rest = and(rest, not(arm.own))
	}
	return path
}

func (fn *Function) ifArms(s *ast.IfStmt) (arms []arm) {
	var conditions []ast.Expr
	var negated []string
	for choice := s; choice != nil; choice, _ = choice.Else.(*ast.IfStmt) {
		text := fn.file.Text(choice.Cond)
		conditions = append(conditions, choice.Cond)
		negated = append(negated, "!("+text+")")
		if choice.Init != nil {
			text = fn.file.Text(choice.Init) + "; " + text
		}
		if choice != s {
			text = "else if " + text
		} else if fn.keepsExtreme(s) {
			text = ""
		}
		arms = append(arms, arm{choice.Body, fn.formulaOf(choice.Cond, 0), text, []ast.Expr{choice.Cond}, choice.Init})
		if last, ok := choice.Else.(*ast.BlockStmt); ok {
			arms = append(arms, arm{last, always, strings.Join(negated, " && "), conditions, nil})
		}
	}
	return arms
}

// switchArms has the default last, wherever it is written.
func (fn *Function) switchArms(s *ast.SwitchStmt) []arm {
	var cases, defaults []arm
	for _, clause := range s.Body.List {
		c := clause.(*ast.CaseClause)
		if c.List == nil {
			defaults = []arm{{node: c, own: always}}
			continue
		}
		next := arm{node: c, own: not(always), conditions: slices.Clone(c.List)}
		var texts []string
		for _, value := range c.List {
			if s.Tag == nil {
				next.own = or(next.own, fn.formulaOf(value, 0))
				texts = append(texts, fn.file.Text(value))
			} else {
				next.own = or(next.own, fn.comparison(s.Tag, token.EQL, value))
				texts = append(texts, fn.file.Text(s.Tag)+" == "+fn.file.Text(value))
			}
		}
		next.text = strings.Join(texts, " || ")
		if s.Tag != nil {
			next.conditions = append(next.conditions, s.Tag)
		} else if len(cases) > 0 {
			next.text = "case " + next.text
		}
		cases = append(cases, next)
	}
	return append(cases, defaults...)
}

// keepsExtreme reports whether a choice only holds on to the largest or smallest so far,
// as "if n > most { most = n }" does in a loop.
func (fn *Function) keepsExtreme(s *ast.IfStmt) bool {
	f, orderings := fn.file, []token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ}
	test, _ := s.Cond.(*ast.BinaryExpr)
	if test == nil || s.Else != nil || len(s.Body.List) != 1 || !slices.Contains(orderings, test.Op) {
		return false
	}
	keep, _ := s.Body.List[0].(*ast.AssignStmt)
	if keep == nil || keep.Tok != token.ASSIGN {
		return false
	}
	isCompared := func(e ast.Expr) bool { return f.Text(e) == f.Text(test.X) || f.Text(e) == f.Text(test.Y) }
	kept := typed.ObjectOf(f, keep.Lhs[0])
	if kept == nil || !isCompared(keep.Lhs[0]) || !isCompared(keep.Rhs[0]) || f.Constant(keep.Rhs[0]) {
		return false
	}
	for n := f.Parent(s); n != nil; n = f.Parent(n) {
		if _, isLiteral := n.(*ast.FuncLit); isLiteral || typed.IsLoop(n) {
			return kept.Pos() < n.Pos()
		}
	}
	return false
}

// handlesError reports whether a branch is about something having gone wrong. What came before hardly matters then.
func (fn *Function) handlesError(body []ast.Stmt, conditions []ast.Expr) bool {
	isError := func(e ast.Expr) bool { return typed.IsError(fn.file.Package.Info.TypeOf(e)) }
	if slices.ContainsFunc(conditions, func(c ast.Expr) bool { return typed.Has(c, isError) }) {
		return true
	}
	switch last := fn.ending(body).(type) {
	case *ast.ReturnStmt:
		return slices.ContainsFunc(last.Results, isError)
	case *ast.ExprStmt:
		return true
	}
	return false
}
