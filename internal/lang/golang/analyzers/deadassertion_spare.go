package analyzers

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// isSpare reports whether the checks behind a statement are only there in case they are needed, so that a test which
// evaluates its other checks is sound without them. The statement is a choice or a loop.
func (fn *testFunc) isSpare(gate ast.Node, evaluated []check) bool {
	asserts := slices.ContainsFunc(evaluated, check.asserts)
	switch gate := gate.(type) {
	case *ast.IfStmt:
		// Where no row wants an error, to see that there is none may be all that a row checks.
		aboutErrors := len(evaluated) > 0 && errorWord.MatchString(fn.File.Text(gate.Cond))
		return (asserts || aboutErrors) && fn.goesByRow(gate.Cond) ||
			asserts && typed.IsErrNotNil(fn.File, gate.Cond) && typed.Has(gate.Body, fn.isRowField)
	case *ast.CaseClause:
		if choice, ok := fn.File.Parent(fn.File.Parent(gate)).(*ast.SwitchStmt); ok && choice.Tag != nil {
			return asserts && fn.goesByRow(choice.Tag)
		}
		return asserts && slices.ContainsFunc(gate.List, fn.goesByRow)
	case *ast.RangeStmt:
		pinsLength := func(c check) bool { return fn.pinsLength(c, gate.X) }
		return asserts && (fn.goesByRow(gate.X) || fn.checksAbsence(gate)) || slices.ContainsFunc(evaluated, pinsLength)
	}
	return false
}

var errorWord = regexp.MustCompile(`(?i)err|fail`)

// goesByRow reports whether an expression reads a row of the test's table, and no other variable but an error.
func (fn *testFunc) goesByRow(e ast.Expr) bool {
	f, readsRow, readsElse := fn.File, false, false
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if fn.isRowField(n) {
				readsRow = true
				return false
			}
		case *ast.Ident:
			v, ok := f.Package.Info.Uses[n].(*types.Var)
			readsElse = readsElse || ok && !v.IsField() && !typed.IsError(v.Type())
		}
		return true
	})
	return readsRow && !readsElse
}

// isRowField reports whether a field is one that the tests declare, of the item that a loop around it has come to.
func (fn *testFunc) isRowField(e *ast.SelectorExpr) bool {
	f := fn.File
	field, _ := f.Package.Info.Uses[e.Sel].(*types.Var)
	if field == nil || field.Pkg() != f.Package.Types || fn.program.Declares(field) {
		return false
	}
	isItem := func(a typed.Assignment) bool {
		_, ranges := a.Node.(*ast.RangeStmt)
		switch a.Value.(type) {
		case *ast.Ident, *ast.IndexExpr: // as in "row := row" and "row := rows[i]"
			return true
		}
		return ranges
	}
	_, indexes := e.X.(*ast.IndexExpr)
	return indexes || slices.ContainsFunc(typed.Assignments(f, fn.Body)[typed.ObjectOf(f, e.X)], isItem)
}

var (
	assertsAbsence = regexp.MustCompile(`^Not(Equal|Contains|Regexp|Same)`)
	findsItem      = regexp.MustCompile(`^(Contains|Has(Prefix|Suffix)|Equal|Match)`)
)

// checksAbsence reports whether a loop only looks for an item that must not be there.
func (fn *testFunc) checksAbsence(loop *ast.RangeStmt) bool {
	f := fn.File
	asksOfEach := func(c check) bool {
		if !typed.Contains(loop, c) {
			return false
		}
		switch s := c.Stmt.(type) {
		case *ast.ExprStmt:
			isZero := func(e ast.Expr) bool { return isZeroValue(f, e) }
			return !callsLike(f, s.X, assertsAbsence) || slices.ContainsFunc(typed.CallOf(s).Args, isZero)
		case *ast.IfStmt:
			if test, ok := s.Cond.(*ast.BinaryExpr); ok {
				return test.Op != token.EQL || isZeroValue(f, test.Y)
			}
			return !callsLike(f, s.Cond, findsItem)
		}
		return true
	}
	return !slices.ContainsFunc(fn.checks, asksOfEach)
}

func callsLike(f *load.File, e ast.Expr, name *regexp.Regexp) bool {
	call, _ := e.(*ast.CallExpr)
	return call != nil && typed.Callee(f, call) != nil && name.MatchString(typed.Callee(f, call).Name())
}

// isZeroValue reports whether an expression is one that a check compares with to ask something of each item.
func isZeroValue(f *load.File, e ast.Expr) bool {
	return slices.Contains([]string{"nil", `""`, "0", "false"}, f.Text(e))
}

// pinsLength reports whether a check fails unless a list has a certain length. The test then means it to be empty.
func (fn *testFunc) pinsLength(c check, list ast.Expr) bool {
	f := fn.File
	guard, _ := c.Stmt.(*ast.IfStmt)
	if guard == nil {
		return false
	}
	test, _ := guard.Cond.(*ast.BinaryExpr)
	length := "len(" + f.Text(list) + ")"
	return test != nil && test.Op == token.NEQ && (f.Text(test.X) == length || f.Text(test.Y) == length)
}
