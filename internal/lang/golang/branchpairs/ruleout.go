package branchpairs

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// mayRuleOut reports whether a choice gives a new value to what a later branch depends on,
// which may leave no way to take both:
//
//	if n < 0 { n = 0 }; if n > most { n = most }
func (fn *Function) mayRuleOut(a, b *Branch) bool {
	needed := b.path.places()
	for _, p := range needed { // a part of a result depends on all that the result does
		all := fn.assignments[p.root]
		if p.fields != "" && len(all) > 0 && all[0].Value != nil && all[0].Node.Pos() > a.Node.Pos() {
			needed = append(needed, fn.reads(all[0].Value)...)
		}
	}
	replacesNeeded := func(s *ast.AssignStmt) bool { return overlap(fn.replacedBy(s), needed) }
	stepsAway := func(n ast.Node) bool {
		target, direction := fn.stepOf(n)
		return target != nil && fn.isInputIndependent(target) &&
			!b.path.survivesStep(types.ExprString(target), direction)
	}
	// What a callee does, such as moving a reader on, cannot be followed.
	changesInCallee := func(w write) bool { return w.indirect && slices.ContainsFunc(needed, w.overlaps) }
	return typed.Has(a.choice, replacesNeeded) || fn.setsConstantNearby(a, b, needed) ||
		typed.Has(a.Node, stepsAway) || slices.ContainsFunc(a.writes, changesInCallee)
}

// replacedBy returns the places to which an assignment gives a new value or new bits. Arithmetic on the old one is not.
func (fn *Function) replacedBy(s *ast.AssignStmt) (places []place) {
	if !slices.Contains([]token.Token{token.ASSIGN, token.OR_ASSIGN, token.AND_ASSIGN, token.AND_NOT_ASSIGN}, s.Tok) {
		return nil
	}
	for i, target := range s.Lhs {
		at, known := fn.placeOf(target)
		computes := s.Tok == token.ASSIGN && len(s.Lhs) == len(s.Rhs) && isArithmetic(s.Rhs[i])
		if known && !(computes && slices.ContainsFunc(fn.reads(s.Rhs[i]), at.overlaps)) {
			places = append(places, at)
		}
	}
	return places
}

// setsConstantNearby reports whether a block that holds the first branch, and not the later,
// always gives a constant to what the later depends on.
func (fn *Function) setsConstantNearby(a, b *Branch, needed []place) bool {
	isConstant := func(w write) bool { return w.constant != "" && slices.ContainsFunc(needed, w.overlaps) }
	sets := func(s ast.Stmt) bool { return slices.ContainsFunc(fn.simple[s].writes, isConstant) }
	for n := fn.file.Parent(a.Node); !typed.Contains(n, b.Node); n = fn.file.Parent(n) {
		if block, ok := n.(*ast.BlockStmt); ok && slices.ContainsFunc(block.List, sets) {
			return true
		}
	}
	return false
}

func isArithmetic(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok
}

// stepOf returns what a statement works on with arithmetic,
// and 1 if that can only grow by it, -1 if only shrink, or else 0.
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
		}
		value := fn.file.Package.Info.Types[amount].Value
		if value != nil && comparableKind(value) == constant.Int {
			return s.Lhs[0], signs[op] * constant.Sign(value)
		}
		return s.Lhs[0], 0
	}
	return nil, 0
}

func (fn *Function) isText(e ast.Expr) bool {
	return typed.IsBasic(fn.file.Package.Info.TypeOf(e), types.IsString)
}

// isInputIndependent reports whether no input can make up for a step:
// it is one on a text, or on a number that is made of constants alone.
func (fn *Function) isInputIndependent(target ast.Expr) bool {
	if fn.isText(target) {
		return true
	}
	variable, _ := typed.ObjectOf(fn.file, target).(*types.Var)
	if variable == nil || variable.Kind() != types.LocalVar && variable.Kind() != types.ResultVar {
		return false
	}
	return !slices.ContainsFunc(fn.assignments[variable], func(a typed.Assignment) bool {
		switch a.Node.(type) {
		case *ast.RangeStmt, *ast.UnaryExpr:
			return true
		}
		source := a.Node
		if a.Value != nil {
			source = a.Value
		}
		return typed.Has(source, func(call *ast.CallExpr) bool { return !fn.file.Constant(call) }) ||
			slices.ContainsFunc(fn.mentions(source), func(p place) bool { return p.root != variable })
	})
}

// survivesStep reports whether a formula that holds is sure to hold still
// when a subject, or its length, has moved in a direction.
func (f formula) survivesStep(subject string, direction int) bool {
	switch {
	case f.op == token.NOT:
		return f.parts[0].survivesStep(subject, -direction)
	case f.op == withFact:
		return f.parts[0].survivesStep(subject, direction)
	case f.subject != subject && f.subject != "len("+subject+")":
		return !slices.ContainsFunc(f.parts, func(part formula) bool { return !part.survivesStep(subject, direction) })
	case f.op == token.GTR || f.op == token.GEQ:
		return direction > 0
	case f.op == token.LSS || f.op == token.LEQ:
		return direction < 0
	}
	empty := f.value.ExactString() == `""` || f.value.ExactString() == "0" && f.subject != subject
	return empty && direction != 0 && (f.op == token.NEQ) == (direction > 0)
}
