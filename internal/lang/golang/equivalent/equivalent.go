// Package equivalent translates Go functions and their mutants for package equivalence, which makes the proofs.
package equivalent

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

type node = eq.Node

// A Prover remembers the functions of the declaration that it was last asked about. The zero value is ready to use.
type Prover struct {
	decl      ast.Node
	inMemory  map[*types.Var]bool
	functions map[ast.Node]*translator
	pkg       *names
}

// Prove is [eq.Prover.Prove] for a mutant.
func (p *Prover) Prove(m operators.Mutation) (because string, likely bool) {
	if t := p.functionOf(m); t != nil {
		if at, edit := t.edit(m); edit != nil && t.ids[at] != 0 {
			edit.ID = t.ids[at]
			return t.prover.Prove(edit)
		}
	}
	return "", false
}

// Possible reports whether a condition, given as source, may hold before a mutant's statement without a panic.
// It is true of anything that is no condition.
func (p *Prover) Possible(m operators.Mutation, condition string) bool {
	t, fset := p.functionOf(m), token.NewFileSet()
	e, err := parser.ParseExprFrom(fset, "", condition, parser.SkipObjectResolution)
	if t == nil || err != nil {
		return true
	}
	at := m.Node
	if part, ok := at.(ast.Expr); ok {
		at = ast.Unparen(t.WholeConstant(part))
	}
	own := *t
	own.info, own.ids = load.NewInfo(), nil
	if types.CheckExpr(fset, t.Package.Types, at.Pos(), e, own.info) != nil {
		return true
	}
	return t.prover.Possible(t.ids[at], own.expr(e))
}

// functionOf returns the translation of the innermost function around a mutant, or nil if there is none.
func (p *Prover) functionOf(m operators.Mutation) *translator {
	f := m.Source
	_, body := f.Func(m.Node)
	if block, isBody := m.Node.(*ast.BlockStmt); isBody {
		body = block
	}
	if body == nil || f.Package.Unsound || f.ImportsC() {
		return nil
	}
	if p.pkg == nil || p.pkg.of != f.Package {
		p.pkg = newNames(f.Package)
	}
	if p.decl != m.Decl {
		p.decl, p.inMemory, p.functions = m.Decl, inMemory(f, m.Decl), map[ast.Node]*translator{}
	}
	if _, known := p.functions[body]; !known {
		p.functions[body] = translate(f, body, p.inMemory, p.pkg)
	}
	return p.functions[body]
}

// edit returns the syntax that a mutant changes, and the translation of what it becomes, or nil.
func (original *translator) edit(m operators.Mutation) (at ast.Node, _ *node) {
	t := *original
	t.ids = nil
	switch n := m.Node.(type) {
	case *ast.BlockStmt:
		var zeros []*node
		for result := range t.results.Variables() {
			zeros = append(zeros, t.zero(result.Type()))
		}
		return n, op(eq.Return, "", "", zeros...)
	case *ast.KeyValueExpr:
		t.zeroed = n.Value
		return t.Parent(n), t.expr(t.Parent(n).(ast.Expr))
	case *ast.ReturnStmt:
		isSpliced := func(e ast.Expr) bool { return e.Pos() == m.Splice.Start && e.End() == m.Splice.End }
		if i := slices.IndexFunc(n.Results, isSpliced); i >= 0 && !strings.HasPrefix(m.Replacement, "func(") {
			t.zeroed = n.Results[i]
			return n, t.statement(n)
		}
	case *ast.BranchStmt:
		return n, t.jump(n, n.Tok == token.BREAK)
	case ast.Stmt:
		if m.Operator == "remove-statement" {
			return n, block("")
		} else if m.Op != 0 {
			t.swapped, t.swap = n, m.Op
			return n, t.statement(n)
		}
	case ast.Expr:
		return ast.Unparen(t.WholeConstant(n)), t.editedExpr(m, n)
	}
	return nil, nil
}

func (t *translator) editedExpr(m operators.Mutation, e ast.Expr) *node {
	binary, _ := e.(*ast.BinaryExpr)
	switch {
	case t.Constant(e):
		whole := t.WholeConstant(e)
		if value, _ := t.Evaluate(m.Splice.In(t.File, whole), whole.Pos()); value != nil {
			return t.constant(whole, value)
		}
	case m.Op != 0:
		t.swapped, t.swap = e, m.Op
		return t.expr(e)
	case m.Operator == "negate":
		return t.expr(e.(*ast.UnaryExpr).X)
	case m.Operator != "condition":
	case binary != nil && m.Replacement == t.Text(binary.X) && (binary.Op == token.LAND || binary.Op == token.LOR):
		return t.expr(binary.X)
	case binary != nil && m.Replacement == t.Text(binary.Y) && (binary.Op == token.LAND || binary.Op == token.LOR):
		return t.expr(binary.Y)
	case m.Replacement == "true", m.Replacement == "false":
		return op(eq.Const, m.Replacement, eq.Bool)
	}
	return nil
}
