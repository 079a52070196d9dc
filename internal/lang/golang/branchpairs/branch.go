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

	writes []write
}

// A Function is one body, without the functions that are written inside it.
type Function struct {
	Body     *ast.BlockStmt
	Branches []*Branch // in order

	finder      *Finder
	file        *load.File
	assignments assignments
	following   map[[2]*Branch]bool
	conditions  map[ast.Node][]ast.Expr // those that decide whether an arm of a choice is taken
	exits       []ast.Node              // the arms that leave
}

// A Finder finds the branches of one program's functions.
type Finder struct {
	program   *typed.Program
	summaries map[*typed.Func][]write
}

// NewFinder returns one for a program.
func NewFinder(p *typed.Program) *Finder { return &Finder{p, map[*typed.Func][]write{}} }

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
			Body: body, finder: a, file: f, assignments: all,
			following: map[[2]*Branch]bool{}, conditions: map[ast.Node][]ast.Expr{},
		}
		fn.walk(body.List)
		if len(fn.Branches) > 1 && !hasJump(body) {
			slices.SortFunc(fn.Branches, func(a, b *Branch) int { return int(a.Node.Pos() - b.Node.Pos()) })
			functions = append(functions, fn)
		}
	}
	return functions
}

func hasJump(body *ast.BlockStmt) bool {
	return typed.Has(body, func(s *ast.BranchStmt) bool { return s.Tok == token.GOTO || s.Tok == token.FALLTHROUGH })
}

// walk finds the branches among some statements.
func (fn *Function) walk(list []ast.Stmt) {
	for _, s := range list {
		switch s := s.(type) {
		case *ast.IfStmt:
			fn.walkIf(s)
		case *ast.SwitchStmt:
			fn.walkSwitch(s)
		case *ast.LabeledStmt:
			fn.walk([]ast.Stmt{s.Stmt})
		case *ast.BlockStmt:
			fn.walk(s.List)
		case *ast.ForStmt:
			fn.walk(s.Body.List)
		case *ast.RangeStmt:
			fn.walk(s.Body.List)
		}
	}
}

func (fn *Function) walkIf(s *ast.IfStmt) {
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
		}
		fn.addArm(choice.Body, text, conditions)
		if last, ok := choice.Else.(*ast.BlockStmt); ok {
			fn.addArm(last, strings.Join(negated, " && "), conditions)
		}
	}
}

func (fn *Function) walkSwitch(s *ast.SwitchStmt) {
	var conditions []ast.Expr
	subject := ""
	if s.Tag != nil {
		conditions, subject = []ast.Expr{s.Tag}, fn.file.Text(s.Tag)+" == "
	}
	for _, clause := range s.Body.List {
		c := clause.(*ast.CaseClause)
		var texts []string
		for _, value := range c.List {
			texts = append(texts, subject+fn.file.Text(value))
		}
		if s.Tag == nil && len(conditions) > 0 && len(texts) > 0 {
			texts[0] = "case " + texts[0]
		}
		conditions = append(conditions, c.List...)
		fn.addArm(c, strings.Join(texts, " || "), conditions)
	}
}

// addArm takes one of the ways through a choice, and all the conditions that lead to it. A default has no text.
func (fn *Function) addArm(arm ast.Node, text string, conditions []ast.Expr) {
	body := typed.Statements(arm)
	fn.conditions[arm] = conditions
	if fn.ending(body) != nil && !fn.asksForError(conditions) {
		fn.exits = append(fn.exits, arm)
	}
	writes := slices.DeleteFunc(fn.writesIn(arm), func(w write) bool { return fn.fillsDefault(conditions, w) })
	writes = append(writes, fn.returnedSums(body)...)
	if text != "" && len(writes) > 0 && !fn.asksForError(conditions) && !fn.fails(body) {
		condition := strings.Join(strings.Fields(text), " ")
		fn.Branches = append(fn.Branches, &Branch{arm, condition, fn.file.Line(arm.Pos()), writes})
	}
	fn.walk(body)
}

func (fn *Function) isError(e ast.Expr) bool { return typed.IsError(fn.file.Package.Info.TypeOf(e)) }

func (fn *Function) asksForError(conditions []ast.Expr) bool {
	return slices.ContainsFunc(conditions, func(c ast.Expr) bool { return typed.Has(c, fn.isError) })
}

// fails reports whether a branch ends with an error or a panic. What came before hardly matters then.
func (fn *Function) fails(body []ast.Stmt) bool {
	switch last := fn.ending(body).(type) {
	case *ast.ReturnStmt:
		return slices.ContainsFunc(last.Results, fn.isError)
	case *ast.ExprStmt:
		return true
	}
	return false
}
