package witness

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A block is code that counts its runs: a list of statements, an else that is not written, or the right
// operand of && or ||.
type block struct{ step, line int }

// stepsOf returns the numbers of those among some blocks that start on some lines.
func stepsOf(blocks []block, first, last int) (steps []int) {
	for _, b := range blocks {
		if first <= b.line && b.line <= last {
			steps = append(steps, b.step)
		}
	}
	return steps
}

// operandTests has what follows a step, so that it leaves the value to the operand after it.
var operandTests = map[token.Token]string{token.LAND: "== 0 &&", token.LOR: "!= 0 ||"}

func isConstant(n ast.Node, f *load.File) bool {
	_, isValue := n.(*ast.ValueSpec)
	return isValue && f.Parent(n).(*ast.GenDecl).Tok == token.CONST
}

// withSteps returns a file's text with a step in each block, and a stop before each statement on some lines.
// It adds the blocks to those of their declarations. The text may have switched bodies, whose steps only tell
// where a mutant leads.
//
//	if a { os.Remove(b) }    =>    if a { search.Step(7); search.Outside(); os.Remove(b) } else { search.Step(6) }
//	a && b                   =>    a && search.Step(8) == 0 && b
//	sync.OnceValue(f)        =>    search.OnceValue(f)
func (s *subject) withSteps(path string, text []byte, outside map[int]bool, blocks map[string][]block) ([]byte, error) {
	f, err := load.Parse(token.NewFileSet(), path, path, text)
	if err != nil {
		return nil, err
	}
	var edits []mutant.Edit
	keepImport, switched := "", map[int]int{} // by line, so that a mutant's copy of a block has the same step
	insert := func(at token.Pos, call string) {
		edits = append(edits, inject.Replace(f, at, at, " "+searchName+"."+call+";"))
	}
	for node, key := range declarationsIn(f.Syntax) {
		ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
			step := func(at token.Pos) int {
				line := f.Position(at).Line
				if !isInSwitchedBody(stack) {
					s.Plan.Steps++
					blocks[key] = append(blocks[key], block{s.Plan.Steps, line})
					return s.Plan.Steps
				} else if isOfSwitch(stack) {
					return 0
				} else if switched[line] == 0 {
					s.Plan.Steps++
					switched[line] = s.Plan.Steps
				}
				return switched[line]
			}
			if e, ok := n.(*ast.BinaryExpr); ok && operandTests[e.Op] != "" && !isInSwitchedBody(stack) {
				text := fmt.Sprintf(" %s.Step(%d) %s ", searchName, step(e.Y.Pos()), operandTests[e.Op])
				edits = append(edits, inject.Replace(f, e.Y.Pos(), e.Y.Pos(), text))
			}
			if guard, ok := n.(*ast.IfStmt); ok && guard.Else == nil && !isInSwitchedBody(stack) {
				text := fmt.Sprintf(" else { %s.Step(%d) }", searchName, step(guard.Pos()))
				edits = append(edits, inject.Replace(f, guard.End(), guard.End(), text))
			}
			if e, ok := n.(*ast.SelectorExpr); ok && doesOnce.MatchString(f.Text(e)) && importsSync(f) {
				edits, keepImport = append(edits, inject.Replace(f, e.X.Pos(), e.X.End(), searchName)), "\nvar _ sync.Once\n"
			}
			start, statements := listOf(n, stack)
			if start == token.NoPos {
				return !isConstant(n, f)
			}
			insert(start, fmt.Sprintf("Step(%d)", step(start)))
			for _, statement := range statements {
				if jump, ok := statement.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
					insert(jump.Pos(), "Step(0)")
				} else if isOnLines(f, statement, outside) {
					insert(statement.Pos(), "Outside()")
				}
			}
			return true
		})
	}
	if len(edits) == 0 {
		return text, nil
	}
	return append(inject.Apply(f, edits, s.searchImport()), keepImport...), nil
}

func importsSync(f *load.File) bool {
	return slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Name == nil && spec.Path.Value == `"sync"`
	})
}

// listOf returns the statements of a block or a clause, and where they start.
func listOf(n ast.Node, stack []ast.Node) (token.Pos, []ast.Stmt) {
	switch n := n.(type) {
	case *ast.CaseClause:
		return n.Colon + 1, n.Body
	case *ast.CommClause:
		return n.Colon + 1, n.Body
	case *ast.BlockStmt:
		switch stack[len(stack)-1].(type) {
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		default:
			return n.Lbrace + 1, n.List
		}
	}
	return token.NoPos, nil
}

func isInSwitchedBody(stack []ast.Node) bool {
	const depth = 2 // below a function and its body
	if len(stack) <= depth {
		return false
	}
	gate, ok := stack[depth].(*ast.IfStmt)
	return ok && strings.HasPrefix(types.ExprString(gate.Cond), inject.Name+".Gate[")
}

// isOfSwitch reports whether a block in a switched body may be one that the user has not written.
func isOfSwitch(stack []ast.Node) bool {
	for i, n := range stack[3:] {
		_, isFunction := n.(*ast.FuncLit)
		guard, isGuard := n.(*ast.IfStmt)
		if isFunction {
			return true
		} else if isGuard {
			asks := strings.TrimPrefix(types.ExprString(guard.Cond), "!(")
			isOwner := i == len(stack[3:])-1
			if isOwner && strings.HasPrefix(asks, inject.Name) || strings.HasPrefix(asks, inject.Name+".Mutant < 0") {
				return true
			}
		}
	}
	return false
}

// isOnLines reports whether a statement has a name or an operator of the user's on one of some lines, its blocks aside.
func isOnLines(f *load.File, statement ast.Stmt, lines map[int]bool) (found bool) {
	ast.PreorderStack(statement, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CaseClause: // its expressions belong to the switch
			for _, e := range n.List {
				found = found || isOnLines(f, &ast.ExprStmt{X: e}, lines)
			}
			return false
		case *ast.BlockStmt:
			return len(stack) > 0 && len(n.List) > 0 && isClause(n.List[0])
		case *ast.SelectorExpr:
			return !strings.HasPrefix(types.ExprString(n.X), inject.Name)
		case *ast.Ident, *ast.GoStmt, *ast.SelectStmt:
			found = found || lines[f.Position(n.Pos()).Line]
		}
		return !found
	})
	return found
}

func isClause(s ast.Stmt) bool {
	_, ok := s.(*ast.CaseClause)
	return ok
}
