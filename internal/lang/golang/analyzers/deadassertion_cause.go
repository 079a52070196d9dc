package analyzers

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A cause is why some code of a test did not run.
type cause struct {
	kind causeKind
	text string
	gate ast.Node // the choice or the loop that kept the test from it, if there is one
}

type causeKind int

const (
	intended   causeKind = iota // that is as it should be
	neverBegun                  // a loop or a goroutine
	notCalled                   // a function literal
	leftEarly                   // by a return or a jump above it
	cutShort                    // by a panic, or by the end of the tests
	notTaken                    // a branch
)

// causeOf takes the first step to a check that was not reached, and the one before it.
func (fn *testFunc) causeOf(missed, outer ast.Node) cause {
	f := fn.File
	if !isBlock(f, missed) || isBlock(f, outer) {
		return fn.causeAbove(missed.(ast.Stmt), typed.Statements(outer))
	} else if fn.isIntended(missed) {
		return cause{}
	}
	line := f.Line(missed.Pos())
	const addCase = "Add such a case, or drop the branch"
	switch owner := f.Parent(missed).(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		const text = "the loop on line %d never had a round. Check that there is something to loop over"
		return cause{neverBegun, fmt.Sprintf(text, line), owner}
	case *ast.FuncLit:
		if isGoroutine(f, owner) {
			const text = "the test ended before the goroutine on line %d got to it. Wait for that"
			return cause{neverBegun, fmt.Sprintf(text, line), nil}
		}
		return cause{notCalled, fmt.Sprintf("nothing called the function on line %d while the test ran", line), nil}
	case *ast.IfStmt:
		condition, held := report.Gist(f.Text(owner.Cond)), "always"
		if missed == owner.Body {
			held = "never"
		}
		const text = "`%s` on line %d %s held. " + addCase
		return cause{notTaken, fmt.Sprintf(text, condition, f.Line(owner.Pos()), held), owner}
	}
	return cause{notTaken, fmt.Sprintf("the case on line %d was never taken. %s", line, addCase), missed}
}

// causeAbove is for a statement that was not reached in a block that was.
func (fn *testFunc) causeAbove(missed ast.Stmt, list []ast.Stmt) cause {
	f := fn.File
	for i, earlier := range slices.Backward(list[:slices.Index(list, missed)]) {
		if !typed.MayLeave(earlier) {
			continue
		}
		if choice, ok := earlier.(*ast.IfStmt); ok && dependsOnPlatform(f, choice.Cond) {
			return cause{}
		} else if fn.program.AlwaysFails(f, list[i+1:]) { // that it left is the check
			return cause{}
		}
		const text = "each time, the statement on line %d or one above it left first"
		return cause{leftEarly, fmt.Sprintf(text, f.Line(earlier.Pos())), earlier}
	}
	const text = "something above it never finished: it panicked, or was still at work when the tests ended"
	return cause{cutShort, text, nil}
}

// isIntended reports whether a sound test may never enter a block.
func (fn *testFunc) isIntended(block ast.Node) bool {
	f := fn.File
	onlyFails := fn.program.AlwaysFails(f, typed.Statements(block))
	switch owner := f.Parent(block).(type) {
	case *ast.ForStmt:
		return onlyFails || polls(f, owner)
	case *ast.RangeStmt:
		return onlyFails
	case *ast.FuncLit:
		return !isGoroutine(f, owner) &&
			(onlyFails || isBenchmark(f, owner) || fn.onlyChecksItsWrites(owner) || isForFailingCall(f, owner))
	case *ast.IfStmt:
		return onlyFails || dependsOnPlatform(f, owner.Cond) || block == owner.Body && fn.isMismatch(owner.Cond)
	}
	clause, ok := block.(*ast.CaseClause)
	if !ok || clause.List == nil { // one of a select, or a default
		return true
	}
	choice := f.Parent(f.Parent(clause))
	return onlyFails || dependsOnPlatform(f, choice) || slices.ContainsFunc(clause.List, fn.isMismatch)
}

func isGoroutine(f *load.File, literal *ast.FuncLit) bool {
	_, started := f.Parent(f.Parent(literal)).(*ast.GoStmt)
	return started
}

var waiting = regexp.MustCompile(`^(time\.(Sleep|After|Now|Since|Until)|runtime\.Gosched)$`)

// polls reports whether a loop waits for its condition to end, which is then the check.
func polls(f *load.File, loop *ast.ForStmt) bool {
	waits := func(call *ast.CallExpr) bool { return waiting.MatchString(typed.CalleeName(f, call)) }
	return loop.Post == nil && typed.Has(loop.Body, waits)
}

var writing = regexp.MustCompile(`^(Write|Fprint|Encode$|Copy|Flush$|Close$)`)

// onlyChecksItsWrites reports whether all that a callback checks is that it could write its output, as a handler does.
func (fn *testFunc) onlyChecksItsWrites(literal *ast.FuncLit) (writes bool) {
	f, p := fn.File, fn.program
	for call := range typed.Calls(literal) {
		switch callee := typed.Callee(f, call); {
		case p.IsCheck(f, call):
			if !p.IsSetup(f, call) || p.EffectOf(f, call) == typed.Helper {
				return false
			}
		case !returnsError(f, call):
		case callee == nil || p.Declares(callee) || !writing.MatchString(callee.Name()):
			return false
		default:
			writes = true
		}
	}
	return writes
}

var assertsError = regexp.MustCompile(`^(Equal)?Error(Is|As|Contains)?f?$`)

// isForFailingCall reports whether a function is given to a call that must fail, as that statement or the next checks.
func isForFailingCall(f *load.File, literal *ast.FuncLit) bool {
	call, _ := f.Parent(literal).(*ast.CallExpr)
	if call == nil || call.Fun == ast.Expr(literal) || !returnsError(f, call) {
		return false
	}
	wantsError := func(n ast.Stmt) bool {
		switch n := n.(type) {
		case *ast.IfStmt:
			test, ok := n.Cond.(*ast.BinaryExpr)
			return ok && test.Op == token.EQL && typed.IsNil(f, test.Y) && isErrorType(f.Package.Info.TypeOf(test.X))
		case *ast.ExprStmt:
			return callsLike(f, n.X, assertsError)
		}
		return false
	}
	s := statementOf(f, call)
	list := typed.Statements(f.Parent(s))
	next := slices.Index(list, s) + 1
	return wantsError(s) || next < len(list) && wantsError(list[next])
}

func returnsError(f *load.File, call *ast.CallExpr) bool {
	last := f.Package.Info.TypeOf(call)
	if all, ok := last.(*types.Tuple); ok && all.Len() > 0 {
		last = all.At(all.Len() - 1).Type()
	}
	return isErrorType(last)
}

func isBenchmark(f *load.File, literal *ast.FuncLit) bool {
	return slices.ContainsFunc(literal.Type.Params.List, func(field *ast.Field) bool {
		return f.Package.Info.TypeOf(field.Type).String() == "*testing.B"
	})
}

var platformName = regexp.MustCompile(`^(runtime\.|testing\.(Short|Verbose)|os\.Gete?uid|strconv\.IntSize|` +
	`math/bits\.UintSize|(os|path/filepath)\.(Path)?Separator)`)

// dependsOnPlatform reports whether a choice goes by the system or by a flag, so that another run takes the other way.
func dependsOnPlatform(f *load.File, choice ast.Node) (found bool) {
	ast.Inspect(choice, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.StarExpr:
			found = found || typed.Global(typed.ObjectOf(f, n.X))
		case *ast.Ident:
			if o := f.Package.Info.Uses[n]; typed.Global(o) {
				isFlag := typed.IsBasic(o.Type(), types.IsBoolean)
				found = found || isFlag || platformName.MatchString(o.Pkg().Path()+"."+o.Name())
			}
		}
		return true
	})
	return found
}

var comparing = regexp.MustCompile(`Equal|Diff`)

// isMismatch reports whether a condition is itself a check: it holds when something has gone wrong,
// and its branch looks closer.
func (fn *testFunc) isMismatch(condition ast.Expr) bool {
	f := fn.File
	switch e := ast.Unparen(condition).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return fn.isMismatch(e.X) || fn.isMismatch(e.Y)
		}
		_, isRowField := e.X.(*ast.SelectorExpr) // as in "c.wantErr != nil"
		withVariable := !f.Constant(e.Y) && !typed.IsNil(f, e.Y)
		return e.Op == token.NEQ && (withVariable || !isRowField && !typed.IsErrNotNil(f, e))
	case *ast.UnaryExpr:
		call, ok := ast.Unparen(e.X).(*ast.CallExpr)
		return ok && e.Op == token.NOT && (comparing.MatchString(f.Text(call.Fun)) || fn.program.IsCheck(f, call))
	}
	return false
}
