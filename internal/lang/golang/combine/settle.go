package combine

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
)

// settles reports whether a choice gives a new value to what a later branch depends on, which may leave no way to both:
//
//	if n < 0 { n = 0 }; if n > most { n = most }
func (fn *Function) settles(a, b *Branch) bool {
	needed := b.path.places()
	for _, p := range needed { // a part of a result depends on all that the result does
		if all := fn.assignments[p.root]; p.fields != "" && len(all) > 0 && all[0].Value != nil && all[0].Node.Pos() > a.Node.Pos() {
			needed = append(needed, fn.reads(all[0].Value)...)
		}
	}
	for n := range ast.Preorder(a.choice) {
		if s, ok := n.(*ast.AssignStmt); ok && slices.Contains([]token.Token{token.ASSIGN, token.OR_ASSIGN, token.AND_ASSIGN, token.AND_NOT_ASSIGN}, s.Tok) {
			for i, target := range s.Lhs {
				at, known := fn.placeOf(target)
				accumulates := s.Tok == token.ASSIGN && len(s.Lhs) == len(s.Rhs) && isArithmetic(s.Rhs[i]) && overlap(fn.reads(s.Rhs[i]), []place{at}) != ""
				if known && !accumulates && overlap([]place{at}, needed) != "" {
					return true
				}
			}
		}
	}
	if fn.fixedBeside(a, b, needed) {
		return true
	}
	for n := range ast.Preorder(a.Node) {
		if target, direction := fn.stepOf(n); target != nil && fn.bounded(target) && !b.path.welcomes(types.ExprString(target), direction) {
			return true
		}
	}
	// What it does by other means than arithmetic, such as moving a reader on, is out of sight.
	return slices.ContainsFunc(a.writes, func(w write) bool { return w.hidden && overlap([]place{w.place}, needed) != "" })
}

// fixedBeside reports whether a block that holds the first branch, and not the later, always gives a constant to what the later depends on.
func (fn *Function) fixedBeside(a, b *Branch, needed []place) bool {
	for n := fn.file.Parent(a.Node); !holds(n, b.Node); n = fn.file.Parent(n) {
		block, ok := n.(*ast.BlockStmt)
		if ok && slices.ContainsFunc(block.List, func(s ast.Stmt) bool {
			return slices.ContainsFunc(fn.plain[s].writes, func(w write) bool { return w.constant != "" && overlap([]place{w.place}, needed) != "" })
		}) {
			return true
		}
	}
	return false
}

func isArithmetic(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok
}

// stepOf returns what a statement works on with arithmetic, and 1 if that can only grow by it, -1 if only shrink, or else 0.
func (fn *Function) stepOf(n ast.Node) (target ast.Expr, direction int) {
	signs := map[token.Token]int{token.INC: 1, token.ADD: 1, token.DEC: -1, token.SUB: -1}
	switch s := n.(type) {
	case *ast.IncDecStmt:
		return s.X, signs[s.Tok]
	case *ast.AssignStmt:
		op, amount := operation(s.Tok, s.Lhs[0], s.Rhs[0])
		if s.Tok == token.DEFINE || op == token.ASSIGN && !isArithmetic(amount) {
			return nil, 0
		} else if op == token.ASSIGN {
			return s.Lhs[0], 0
		} else if fn.isText(s.Lhs[0]) {
			return s.Lhs[0], 1
		} else if value := fn.file.Package.Info.Types[amount].Value; value != nil && sort(value) == constant.Int {
			return s.Lhs[0], signs[op] * constant.Sign(value)
		}
		return s.Lhs[0], 0
	}
	return nil, 0
}

func (fn *Function) isText(e ast.Expr) bool {
	t := fn.file.Package.Info.TypeOf(e)
	if t == nil {
		return false
	}
	basic, _ := t.Underlying().(*types.Basic)
	return basic != nil && basic.Info()&types.IsString != 0
}

// bounded reports whether no input can make up for a step: it is one on a text, or on a number that is made of constants alone.
func (fn *Function) bounded(target ast.Expr) bool {
	if fn.isText(target) {
		return true
	}
	variable, _ := checks.ObjectOf(fn.file, target).(*types.Var)
	if variable == nil || variable.Kind() != types.LocalVar && variable.Kind() != types.ResultVar {
		return false
	}
	return !slices.ContainsFunc(fn.assignments[variable], func(a checks.Assignment) bool {
		switch a.Node.(type) {
		case *ast.RangeStmt, *ast.UnaryExpr:
			return true
		}
		source := a.Node
		if a.Value != nil {
			source = a.Value
		}
		for n := range ast.Preorder(source) {
			if _, calls := n.(*ast.CallExpr); calls && !fn.file.Constant(n.(ast.Expr)) {
				return true
			}
		}
		return slices.ContainsFunc(fn.mentions(source), func(p place) bool { return p.root != variable })
	})
}

// welcomes reports whether a formula that holds is sure to hold still when a subject, or its length, has moved in a direction.
func (f formula) welcomes(subject string, direction int) bool {
	switch {
	case f.op == token.NOT:
		return f.parts[0].welcomes(subject, -direction)
	case f.op == token.DEFINE:
		return f.parts[0].welcomes(subject, direction)
	case f.subject != subject && f.subject != "len("+subject+")":
		return !slices.ContainsFunc(f.parts, func(part formula) bool { return !part.welcomes(subject, direction) })
	case f.op == token.GTR || f.op == token.GEQ:
		return direction > 0
	case f.op == token.LSS || f.op == token.LEQ:
		return direction < 0
	}
	empty := f.value.ExactString() == `""` || f.value.ExactString() == "0" && f.subject != subject
	return empty && direction != 0 && (f.op == token.NEQ) == (direction > 0)
}
