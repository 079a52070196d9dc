package explain

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// input returns what must hold for a mutant to compute something else, to follow the words "never with".
// It is "" if there is no short way to say it that could come about.
func (e *Explainer) input(m operators.Mutation) string {
	for _, detail := range []detail{full, alone, otherValue} {
		text := strings.Join(strings.Fields(inputWriter{m.Source, detail}.of(m)), " ")
		if len(text) <= 160 && (text == "" || e.prover.Possible(m, asCondition(text))) {
			return text
		}
	}
	return ""
}

// asCondition turns the words of an input into Go, where they are close to it.
func asCondition(text string) string {
	for _, words := range []string{" alone", " beforehand", " deciding the whole condition"} {
		text = strings.TrimSuffix(text, words)
	}
	if own, others, found := strings.Cut(text, " while "); found {
		return "(" + own + ") && " + others
	}
	return text
}

// A detail is how much an input says. Each is for when the one before cannot come about.
type detail int

const (
	full       detail = iota
	alone             // nothing on the rest of the condition, which may not be evaluated then, as in p == nil && p.ok
	otherValue        // for ==, the value that the mutant compares with
)

// An inputWriter describes inputs in the words of a file.
type inputWriter struct {
	*load.File
	detail detail
}

func (p inputWriter) of(m operators.Mutation) string {
	if m.Remembers {
		return "a second call"
	}
	switch n := m.Node.(type) {
	case *ast.IfStmt:
		return p.condition(n.Cond, true)
	case *ast.KeyValueExpr:
		return p.Text(n.Value) + " other than zero"
	case *ast.ReturnStmt:
		if m.Splice.Start > n.Pos() && !strings.HasPrefix(m.Replacement, "func(") {
			return p.differsFrom(m.Original, m.Replacement)
		}
		return "an error from " + p.Text(n.Results[len(n.Results)-1])
	case *ast.AssignStmt:
		if (n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN) && !p.Constant(n.Rhs[0]) {
			return p.Text(n.Rhs[0]) + " != 0"
		} else if n.Tok == token.ASSIGN && len(n.Lhs) == 1 {
			return p.Text(n.Lhs[0]) + " != " + p.Text(n.Rhs[0]) + " beforehand"
		}
	case ast.Expr:
		// A negation differs whenever it decides the condition.
		if text := p.expression(m, n); text != "" || m.Operator == "negate" {
			return p.inContext(n, text)
		}
	}
	return ""
}

func (p inputWriter) differsFrom(value, than string) string {
	if than == "false" {
		return value
	}
	return value + " != " + than
}

func (p inputWriter) expression(m operators.Mutation, e ast.Expr) string {
	binary, _ := e.(*ast.BinaryExpr)
	switch {
	case m.Operator == "constant":
		return p.constant(m, e)
	case m.Operator == "condition" && m.Replacement == "false":
		return p.condition(e, true)
	case m.Operator == "condition" && m.Replacement == "true":
		return p.condition(e, false)
	case m.Operator == "negate", binary == nil:
		return ""
	}
	x, y := p.Text(binary.X), p.Text(binary.Y)
	switch m.Operator {
	case "boundary":
		return x + " == " + y
	case "condition":
		kept, dropped := binary.X, binary.Y
		if m.Replacement == y {
			kept, dropped = dropped, kept
		}
		if p.detail != full {
			return p.condition(dropped, binary.Op != token.LAND)
		}
		if chain, ok := kept.(*ast.BinaryExpr); ok && chain.Op == binary.Op {
			return p.operand(dropped, binary.Op != token.LAND) + " alone"
		}
		return p.operand(kept, binary.Op == token.LAND) + " && " + p.operand(dropped, binary.Op != token.LAND)
	case "logical":
		return "just one of " + x + " and " + y
	case "loosen-match":
		if p.Constant(binary.X) {
			x, y = y, x
		}
		if strings.Contains(m.Replacement, "HasPrefix(") {
			return "a longer " + x + " that starts with " + y
		}
		return "a longer " + x + " that contains " + y
	case "arithmetic", "bitwise":
		switch binary.Op {
		case token.ADD, token.SUB:
			if p.Constant(binary.Y) { // no input changes it
				return ""
			}
			return y + " != 0"
		case token.MUL, token.QUO:
			return p.nonNeutral(binary, "1")
		case token.SHL, token.SHR:
			return p.nonNeutral(binary, "0")
		case token.AND, token.OR:
			return x + " != " + y
		}
		return x + " != 0"
	}
	return ""
}

// nonNeutral says that the left operand is not 0, and the right one not the operator's identity.
func (p inputWriter) nonNeutral(e *ast.BinaryExpr, identity string) string {
	var parts []string
	if !p.Constant(e.X) {
		parts = append(parts, p.Text(e.X)+" != 0")
	}
	if !p.Constant(e.Y) {
		parts = append(parts, p.Text(e.Y)+" != "+identity)
	}
	return strings.Join(parts, " && ")
}

// constant names the value at which a comparison with a changed constant goes the other way.
func (p inputWriter) constant(m operators.Mutation, e ast.Expr) string {
	side, parent := p.Outer(p.WholeConstant(e))
	comparison, ok := parent.(*ast.BinaryExpr)
	if !ok || operators.Opposites[comparison.Op] == 0 {
		return ""
	}
	subject := comparison.X
	if subject == side {
		subject = comparison.Y
	}
	x, was, is := p.Text(subject), p.Text(side), strings.TrimSpace(m.Splice.In(p.File, side))
	isEquality := comparison.Op == token.EQL || comparison.Op == token.NEQ
	switch {
	case isEquality && p.detail != otherValue:
		return x + " == " + was
	case isEquality, p.IsBasic(subject, types.IsInteger) && (side == e || strings.TrimPrefix(was, "-") == m.Original):
		return x + " == " + is
	}
	return x + " between " + was + " and " + is
}

// inContext adds what the rest of a condition must be for a part of it to decide the whole.
func (p inputWriter) inContext(e ast.Expr, text string) string {
	var others []string
	for p.detail == full {
		parent, ok := p.Parent(e).(ast.Expr)
		if _, call := parent.(*ast.CallExpr); !ok || call {
			break
		}
		if both, ok := parent.(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
			if both.X == e {
				others = append(others, p.operand(both.Y, both.Op == token.LAND))
			} else {
				others = append(others, p.operand(both.X, both.Op == token.LAND))
			}
		}
		e = parent
	}
	if text == "" || len(others) == 0 {
		return text + strings.Join(others, " && ")
	}
	if len(others) > 2 {
		return text + " deciding the whole condition"
	}
	return text + " while " + strings.Join(others, " && ")
}

// condition writes a condition, or its opposite.
func (p inputWriter) condition(e ast.Expr, value bool) string {
	e = ast.Unparen(e)
	if value {
		return p.Text(e)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return p.condition(e.X, true)
		}
	case *ast.BinaryExpr:
		if op := operators.Opposites[e.Op]; op != 0 {
			return p.Text(e.X) + " " + op.String() + " " + p.Text(e.Y)
		}
		if e.Op == token.LOR {
			return p.operand(e.X, false) + " && " + p.operand(e.Y, false)
		}
		return "!(" + p.Text(e) + ")"
	}
	return "!" + p.Text(e)
}

// operand is condition, fit to be an operand of &&.
func (p inputWriter) operand(e ast.Expr, value bool) string {
	inner := ast.Unparen(e)
	if not, ok := inner.(*ast.UnaryExpr); ok && not.Op == token.NOT && !value {
		return p.operand(not.X, true)
	}
	if or, ok := inner.(*ast.BinaryExpr); ok && or.Op == token.LOR && value {
		return "(" + p.Text(or) + ")"
	}
	return p.condition(e, value)
}
