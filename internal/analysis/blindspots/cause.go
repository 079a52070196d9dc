package blindspots

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// listOf returns the statements of a block or a clause.
func listOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// isBlock reports whether a node holds statements, which the braces round some clauses do not.
func isBlock(f *load.File, n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	case *ast.BlockStmt:
		switch f.Parent(n).(type) {
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return false
		}
		return true
	}
	return false
}

func isStatement(f *load.File, n ast.Node) bool {
	s, ok := n.(ast.Stmt)
	return ok && !isBlock(f, n) && isBlock(f, f.Parent(n)) && slices.Contains(listOf(f.Parent(n)), s)
}

func statementOf(f *load.File, n ast.Node) ast.Node {
	for !isStatement(f, n) {
		n = f.Parent(n)
	}
	return n
}

// placeOf returns where to put the probe of a block or a statement.
func placeOf(n ast.Node) token.Pos {
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		return record.Start(n)
	case *ast.LabeledStmt:
		if _, marks := n.Stmt.(*ast.ExprStmt); marks { // a goto must pass it; a loop must keep its label
			return n.Stmt.Pos()
		}
	}
	return n.Pos()
}

// guardOf returns the statement that decides whether a t.Error runs. One that nothing decides is there not to be reached, and gives nil.
func (s *study) guardOf(f *load.File, failure ast.Node) (guard ast.Node) {
	block := f.Parent(failure)
	switch owner := f.Parent(block).(type) {
	case *ast.FuncDecl, *ast.FuncLit, *ast.ForStmt, *ast.RangeStmt:
		list := listOf(block)
		for _, before := range slices.Backward(list[:slices.Index(list, failure.(ast.Stmt))]) {
			if guard != nil && s.hasCheck(f, before) {
				break
			} else if checks.Leaves(before) { // as in "if ok { continue }"; the first of several
				guard = before
			}
		}
		if _, loop := owner.(ast.Stmt); loop && guard == nil {
			return statementOf(f, owner)
		}
		return guard
	default:
		return statementOf(f, owner)
	}
}

func (s *study) hasCheck(f *load.File, root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && s.program.KindOf(f, call) != checks.Harmless {
			return true
		}
	}
	return false
}

// callsCheckingLiteral reports whether a call is of a helper that is written inside the function.
func (s *study) callsCheckingLiteral(fn *checks.Func, call *ast.CallExpr) bool {
	variable, _ := checks.ObjectOf(fn.File, call.Fun).(*types.Var)
	if variable == nil {
		return false
	}
	for _, a := range checks.Assignments(fn.File, fn.Body)[variable] {
		if literal, ok := a.Value.(*ast.FuncLit); ok && !s.program.AlwaysFails(fn.File, literal.Body.List) {
			for n := range ast.Preorder(literal) {
				if inner, ok := n.(*ast.CallExpr); ok && s.program.KindOf(fn.File, inner) != checks.Harmless && !s.program.IsSetup(fn.File, inner) {
					return true
				}
			}
		}
	}
	return false
}

// A cause is why some code did not run. It has no text if that is as it should be.
type cause struct {
	sort int
	text string
}

const (
	neverBegun = iota
	notCalled
	leftEarly
	cutShort
	notTaken
)

// causeOf takes the first step that was not reached, and the one before it.
func (s *study) causeOf(b *body, end, before ast.Node) cause {
	f := b.File
	if !isBlock(f, end) || isBlock(f, before) {
		list := listOf(before)
		for _, earlier := range slices.Backward(list[:slices.Index(list, end.(ast.Stmt))]) {
			if choice, ok := earlier.(*ast.IfStmt); ok && checks.Leaves(choice) && onPlatform(f, choice.Cond) {
				return cause{}
			} else if checks.Leaves(earlier) && s.program.AlwaysFails(f, list[slices.Index(list, earlier)+1:]) {
				return cause{} // that it left is the check
			} else if checks.Leaves(earlier) {
				return cause{leftEarly, fmt.Sprintf("each time, the statement on line %d or one above it left first", f.Line(earlier.Pos()))}
			}
		}
		return cause{cutShort, "something above it never finished: it panicked, or was still at work when the tests ended"}
	}
	line := f.Line(end.Pos())
	switch owner := f.Parent(end).(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		if s.program.AlwaysFails(f, listOf(end)) || s.showsAbsence(b, owner) || polls(f, owner) {
			return cause{}
		}
		return cause{neverBegun, fmt.Sprintf("the loop on line %d never had a round. Check that there is something to loop over", line)}
	case *ast.FuncLit:
		if _, started := f.Parent(f.Parent(owner)).(*ast.GoStmt); started {
			return cause{neverBegun, fmt.Sprintf("the test ended before the goroutine on line %d got to it. Wait for that", line)}
		} else if s.program.AlwaysFails(f, owner.Body.List) || isBenchmark(f, owner) || s.onlyAnswers(f, owner) {
			return cause{}
		}
		return cause{notCalled, fmt.Sprintf("nothing called the function on line %d while the test ran", line)}
	case *ast.IfStmt:
		if s.program.AlwaysFails(f, listOf(end)) || onPlatform(f, owner.Cond) || end == owner.Body && s.isMismatch(f, owner.Cond) {
			return cause{}
		}
		holds := map[bool]string{true: "never", false: "always"}[end == owner.Body]
		return cause{notTaken, fmt.Sprintf("`%s` on line %d %s held. Add such a case, or drop the branch", report.Gist(f.Text(owner.Cond)), f.Line(owner.Pos()), holds)}
	}
	if clause, ok := end.(*ast.CaseClause); ok && clause.List != nil && !s.program.AlwaysFails(f, clause.Body) && !onPlatform(f, f.Parent(f.Parent(end))) &&
		!slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return s.isMismatch(f, e) }) {
		return cause{notTaken, fmt.Sprintf("the case on line %d was never taken. Add such a case, or drop the branch", line)}
	}
	return cause{}
}

// A list is what a loop ranges over: an expression, and the first name in it.
type list struct {
	text  string
	first types.Object
}

func rangedOver(f *load.File, loop *ast.RangeStmt) list {
	for n := range ast.Preorder(loop.X) {
		if name, ok := n.(*ast.Ident); ok {
			return list{f.Text(loop.X), f.Package.Info.ObjectOf(name)}
		}
	}
	return list{text: f.Text(loop.X)}
}

// showsAbsence reports whether a loop only looks for an item that must not be there, in a list that the test sees filled at another time.
func (s *study) showsAbsence(b *body, n ast.Node) bool {
	loop, ok := n.(*ast.RangeStmt)
	if !ok || len(loop.Body.List) != 1 {
		return false
	}
	guard, ok := loop.Body.List[0].(*ast.IfStmt)
	if !ok || guard.Else != nil || !s.hasCheck(b.File, guard.Body) {
		return false
	}
	match, ok := guard.Cond.(*ast.BinaryExpr)
	if !ok || match.Op != token.EQL || slices.Contains([]string{"nil", `""`, "0", "false"}, b.File.Text(match.Y)) { // that asks something of each item
		return false
	}
	return slices.ContainsFunc(b.rounds[rangedOver(b.File, loop)], func(p *record.Probe) bool { return p.Hit })
}

var waiting = regexp.MustCompile(`^(time\.(Sleep|After|Now|Since|Until)|runtime\.Gosched)$`)

// polls reports whether a loop waits for its condition to end, which is then the check.
func polls(f *load.File, n ast.Node) bool {
	loop, ok := n.(*ast.ForStmt)
	return ok && loop.Post == nil && slices.ContainsFunc(slices.Collect(ast.Preorder(loop.Body)), func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && checks.Callee(f, call) != nil && waiting.MatchString(checks.Callee(f, call).FullName())
	})
}

var writing = regexp.MustCompile(`^(Write|Fprint|Encode$|Copy|Flush$|Close$)`)

// onlyAnswers reports whether all that a callback checks is that it could write its output, as a handler does.
func (s *study) onlyAnswers(f *load.File, literal *ast.FuncLit) (writes bool) {
	for n := range ast.Preorder(literal) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		callee := checks.Callee(f, call)
		switch {
		case s.program.KindOf(f, call) != checks.Harmless:
			if !s.program.IsSetup(f, call) || s.program.KindOf(f, call) == checks.Helps {
				return false
			}
		case !givesError(f, call):
		case callee == nil || s.program.Declares(callee) || !writing.MatchString(callee.Name()):
			return false
		default:
			writes = true
		}
	}
	return writes
}

func givesError(f *load.File, call *ast.CallExpr) bool {
	last := f.Package.Info.TypeOf(call)
	if all, ok := last.(*types.Tuple); ok && all.Len() > 0 {
		last = all.At(all.Len() - 1).Type()
	}
	return isErrorType(last)
}

func isBenchmark(f *load.File, literal *ast.FuncLit) bool {
	return slices.ContainsFunc(literal.Type.Params.List, func(field *ast.Field) bool { return f.Package.Info.TypeOf(field.Type).String() == "*testing.B" })
}

var platform = regexp.MustCompile(`^(runtime\.|testing\.(Short|Verbose)|os\.Gete?uid|strconv\.IntSize|math/bits\.UintSize|(os|path/filepath)\.(Path)?Separator)`)

// onPlatform reports whether a choice depends on the system or on a flag, so that another run takes the other way.
func onPlatform(f *load.File, choice ast.Node) (found bool) {
	ast.Inspect(choice, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.StarExpr:
			found = found || checks.Global(checks.ObjectOf(f, n.X))
		case *ast.Ident:
			if o := f.Package.Info.Uses[n]; checks.Global(o) {
				basic, _ := o.Type().Underlying().(*types.Basic)
				found = found || platform.MatchString(o.Pkg().Path()+"."+o.Name()) || basic != nil && basic.Info()&types.IsBoolean != 0
			}
		}
		return true
	})
	return found
}

var equality = regexp.MustCompile(`Equal|Diff`)

// isMismatch reports whether a condition is itself a check: it holds when something has gone wrong, and its branch looks closer.
func (s *study) isMismatch(f *load.File, condition ast.Expr) bool {
	switch e := ast.Unparen(condition).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return s.isMismatch(f, e.X) || s.isMismatch(f, e.Y)
		}
		_, field := e.X.(*ast.SelectorExpr) // a row's own, as in "c.wantErr != nil"
		return e.Op == token.NEQ && (!f.Constant(e.Y) && !checks.IsNil(f, e.Y) || !field && !checks.HasFailed(f, e))
	case *ast.UnaryExpr:
		call, ok := ast.Unparen(e.X).(*ast.CallExpr)
		return ok && e.Op == token.NOT && (equality.MatchString(f.Text(call.Fun)) || s.program.KindOf(f, call) != checks.Harmless)
	}
	return false
}
