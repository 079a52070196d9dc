package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// isEquivalent reports whether a change is proven to leave the program as it
// is. No test could kill such a mutant, so it is not made.
func (p *pass) isEquivalent(c change, operator string) bool {
	if e, ok := c.node.(ast.Expr); ok && p.Constant(e) {
		return p.isSameComparison(c, operator) || p.isSameArgument(c)
	}
	switch operator {
	case "boundary":
		return p.isSameComparison(c, operator) || p.isClamp(c.node.(*ast.BinaryExpr))
	case "negate":
		return p.isSameComparison(c, operator)
	case "arithmetic", "bitwise":
		return p.hasNeutralOperand(c.node.(*ast.BinaryExpr))
	case "assign":
		s, ok := c.node.(*ast.AssignStmt)
		return ok && p.is(s.Lhs[0], types.IsInteger) && p.isZero(s.Rhs[0])
	case "branch":
		return p.endsIteration(c.node.(*ast.BranchStmt))
	case "return", "swallow-error":
		return p.returnsZeroAlready(c)
	}
	return false
}

// hasNeutralOperand reports whether e gives the same with its opposite operator.
//
//	x + 0    x * 1    x << 0    0 << n
func (p *pass) hasNeutralOperand(e *ast.BinaryExpr) bool {
	switch e.Op {
	case token.ADD, token.SUB: // among floats, -0 + 0 is 0
		return p.is(e, types.IsInteger) && p.isZero(e.Y)
	case token.MUL, token.QUO:
		value := p.info.Types[e.Y].Value
		isUnit := equal(constant.MakeInt64(1), value) || equal(constant.MakeInt64(-1), value)
		return isUnit && p.is(e, types.IsInteger|types.IsFloat)
	case token.SHL, token.SHR:
		return p.isZero(e.Y) || p.isZero(e.X)
	}
	return false
}

// isClamp reports whether e chooses between its own operands, so that it does
// not matter which way it goes when they are equal.
//
//	if a < b { a = b }    if a < b { return a }; return b    if a < 0 { a = -a }
func (p *pass) isClamp(e *ast.BinaryExpr) bool {
	s, ok := p.Parent(e).(*ast.IfStmt)
	if !ok || len(s.Body.List) != 1 || !p.is(e.X, types.IsInteger|types.IsString) || !p.isRepeatable(e) {
		return false
	}
	areOperands := func(a, b ast.Expr) bool {
		match := p.same(a, e.X) && p.same(b, e.Y) || p.same(a, e.Y) && p.same(b, e.X)
		return match && types.Identical(p.info.TypeOf(a), p.info.TypeOf(b)) &&
			!p.takesTypeFromContext(a) && !p.takesTypeFromContext(b)
	}
	otherwise := p.following(s)
	if block, ok := s.Else.(*ast.BlockStmt); ok && len(block.List) == 1 {
		otherwise = block.List
	} else if s.Else != nil {
		return false
	}
	switch then := s.Body.List[0].(type) {
	case *ast.ReturnStmt:
		if len(otherwise) == 0 || s.Init != nil { // which could give a name two meanings
			return false
		}
		other, ok := otherwise[0].(*ast.ReturnStmt)
		return ok && len(then.Results) == 1 && len(other.Results) == 1 && areOperands(then.Results[0], other.Results[0])
	case *ast.AssignStmt:
		if then.Tok != token.ASSIGN || len(then.Lhs) > 1 {
			return false
		}
		to, value := then.Lhs[0], then.Rhs[0]
		if s.Else != nil {
			other, ok := otherwise[0].(*ast.AssignStmt)
			setsTheSame := ok && other.Tok == token.ASSIGN && len(other.Lhs) == 1 && p.same(other.Lhs[0], to)
			return setsTheSame && areOperands(value, other.Rhs[0])
		}
		minus, ok := value.(*ast.UnaryExpr)
		isAbs := ok && minus.Op == token.SUB && p.same(minus.X, to) && p.same(to, e.X) && p.isZero(e.Y)
		return !p.isMapElement(to) && (isAbs || areOperands(to, value))
	}
	return false
}

// isRepeatable reports whether e gives the same each time, and does nothing else.
func (p *pass) isRepeatable(e ast.Expr) bool {
	return !load.ReceivesOrCalls(e, func(call *ast.CallExpr) bool {
		isSize := p.Builtin(call) == "len" || p.Builtin(call) == "cap"
		return !p.Conversion(call) && (!isSize || p.mayBeChannel(call.Args[0]))
	})
}

func (p *pass) mayBeChannel(e ast.Expr) bool {
	switch p.Underlying(e).(type) {
	case *types.Chan, *types.Interface, nil:
		return true
	}
	return false
}

// endsIteration reports whether s is in a switch or select after which its loop has nothing left to do.
func (p *pass) endsIteration(s *ast.BranchStmt) bool {
	n := termination{pass: p}.breakTarget(s)
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return false
	}
	for s.Label == nil {
		if statement, ok := n.(ast.Stmt); !ok || !isClause(n) && len(p.following(statement)) > 0 {
			break
		}
		switch n = p.Parent(n); n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		}
	}
	return false
}

// returnsZeroAlready reports whether a change puts a zero value in place of one, as in "var zero T; return zero".
func (p *pass) returnsZeroAlready(c change) bool {
	s, resultTypes := p.returned(c.node)
	i := slices.IndexFunc(s.Results, func(e ast.Expr) bool { return e.Pos() == c.Start && e.End() == c.End })
	return i >= 0 && p.isZeroValue(s.Results[i], p.info.TypeOf(resultTypes[i]))
}

// isZeroValue reports whether e, as a value of type t, is sure to be zero.
func (p *pass) isZeroValue(e ast.Expr, t types.Type) bool {
	if p.info.Types[e].IsNil() || p.isZero(e) && basics(t) != nil {
		return true
	}
	if own := p.info.TypeOf(e); own == nil || t == nil || !types.Identical(own, t) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		l := p.local(e)
		return l != nil && l.value == nil && l.returned
	case *ast.CallExpr:
		return p.Conversion(e) && p.info.Types[e.Args[0]].IsNil()
	case *ast.CompositeLit:
		switch t.Underlying().(type) {
		case *types.Struct, *types.Array:
			return len(e.Elts) == 0
		}
	}
	return false
}

// These match the library functions whose last argument means "all" whenever it is negative.
var (
	splitsN    = regexp.MustCompile(`^(strings|bytes)\.Split(After)?N$`)
	takesCount = regexp.MustCompile(`^((strings|bytes)\.Replace|\(\*regexp\.Regexp\)\.(FindAll\w*|Split))$`)
)

// isSameArgument reports whether the library treats a changed constant as it does the original.
//
//	strings.Replace(s, a, b, -1)    strconv.ParseFloat(s, 64)    strings.SplitN(s, sep, 2)[0]
func (p *pass) isSameArgument(c change) bool {
	whole := p.WholeConstant(c.node.(ast.Expr))
	call, ok := p.Parent(whole).(*ast.CallExpr)
	if !ok || !p.isStandard(call) {
		return false
	}
	before, after, ok := p.integers(whole, c.Splice)
	if !ok {
		return false
	}
	name, fromEnd := p.fullName(call), len(call.Args)-1-slices.Index(call.Args, whole)
	switch {
	case fromEnd == 0 && splitsN.MatchString(name):
		element, ok := p.Parent(call).(*ast.IndexExpr)
		if ok && p.isZero(element.Index) && min(before, after) >= 2 {
			return true
		}
		return max(before, after) < 0
	case fromEnd == 0 && takesCount.MatchString(name),
		fromEnd == 1 && (name == "strconv.FormatFloat" || name == "strconv.AppendFloat"):
		return max(before, after) < 0
	case name == "strconv.ParseFloat":
		return before != 32 && after != 32
	}
	return false
}

// integers returns the value of a constant without a splice and with it, if both are integers.
func (p *pass) integers(e ast.Expr, s Splice) (before, after int64, ok bool) {
	value, _ := p.evaluate(e, s)
	before, ok = integer(p.info.Types[e].Value)
	after, ok2 := integer(value)
	return before, after, ok && ok2
}

// integer returns a constant's value if it is an integer, and small enough to add to.
func integer(value constant.Value) (int64, bool) {
	if value == nil || constant.ToInt(value).Kind() != constant.Int {
		return 0, false
	}
	n, exact := constant.Int64Val(constant.ToInt(value))
	return n, exact && -1<<62 < n && n < 1<<62
}
