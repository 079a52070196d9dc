package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Probe is a condition that shows, without making the change, whether it would make a difference.
// The zero value shows nothing.
type Probe struct {
	// Always says that the change gives another value, or takes another path, every time.
	Always bool
	// Differs returns a Go condition that holds when the change gives another
	// value. It gets the source of each of Values, and evaluates nothing else.
	Differs func(values []string) string
	Values  []ast.Expr
	Result  int // which one is meant, if a value is a call with several results

	Panics  bool // the condition can panic even if the values do not
	Skips   bool // the mutant does not evaluate all of the values
	Partial bool // the mutant may differ though the condition is false
	Rough   bool // the mutant may be the same though the condition holds
	// Else is the probe to use if this one cannot be evaluated.
	Else *Probe
}

var always = Probe{Always: true}

// probeWhen returns the probe with a condition on some values.
func (p *pass) probeWhen(differs func(v []string) string, values ...ast.Expr) Probe {
	if slices.ContainsFunc(values, p.takesTypeFromContext) {
		return Probe{}
	}
	return Probe{Differs: differs, Values: values}
}

func (probe Probe) skipping() Probe {
	probe.Skips = true
	return probe
}

// takesTypeFromContext reports whether e holds a shift such as 1<<n, whose
// type and value could be different in a probe.
func (p *pass) takesTypeFromContext(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return p.takesTypeFromContext(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.SHL || e.Op == token.SHR {
			return p.Constant(e.X) && !p.Constant(e) || p.takesTypeFromContext(e.X)
		}
		return Opposites[e.Op] == 0 && (p.takesTypeFromContext(e.X) || p.takesTypeFromContext(e.Y))
	case *ast.CallExpr:
		return p.Builtin(e) != "" && slices.ContainsFunc(e.Args, p.takesTypeFromContext)
	}
	return false
}

// probeUnless returns the probe for a change that puts a fixed truth in place of e.
func (p *pass) probeUnless(e ast.Expr, truth bool) Probe {
	return p.probeWhen(func(v []string) string { return not(truth) + v[0] }, e).skipping()
}

func not(negated bool) string {
	if negated {
		return "!"
	}
	return ""
}

// nonZeroProbe returns the probe for a change that matters only if a number is not 0.
func (p *pass) nonZeroProbe(e ast.Expr) Probe {
	if p.Constant(e) {
		return Probe{Always: !p.isZero(e)}
	}
	probe := p.probeWhen(func(v []string) string { return v[0] + " != 0" }, e)
	probe.Partial = !p.is(e, types.IsInteger) // 0 and -0 are equal, and print differently
	return probe
}

// operatorProbe returns the probe for giving e another operator.
func (p *pass) operatorProbe(e *ast.BinaryExpr, op token.Token) Probe {
	if p.takesTypeFromContext(e) {
		return Probe{}
	}
	probe := p.probeWhen(func(v []string) string {
		return "(" + v[0] + e.Op.String() + v[1] + ") != (" + v[0] + op.String() + v[1] + ")"
	}, e.X, e.Y)
	probe.Partial = !p.is(e, types.IsInteger)
	probe.Panics = e.Op != token.AND && e.Op != token.OR
	return probe
}

// constantProbe returns the probe for a change inside a constant expression. If
// the constant is compared with something, what counts is the outcome.
func (p *pass) constantProbe(c change) Probe {
	whole := p.WholeConstant(c.node.(ast.Expr))
	before, after := "("+p.Text(whole)+")", "("+c.spaced(p.File).In(p.File, whole)+")"
	compare := func(op token.Token, other ast.Expr) Probe {
		return p.probeWhen(func(v []string) string {
			return "(" + v[0] + op.String() + before + ") != (" + v[0] + op.String() + after + ")"
		}, other)
	}
	if _, other, op := p.comparison(whole); other != nil {
		return compare(op, other)
	}
	if clause, ok := p.Parent(whole).(*ast.CaseClause); ok {
		s, ok := p.Parent(p.Parent(clause)).(*ast.SwitchStmt)
		if !ok || s.Tag == nil || p.Constant(s.Tag) || !p.hasConstantCases(s) {
			return Probe{}
		}
		return compare(token.EQL, s.Tag)
	}
	return always
}

func (p *pass) hasConstantCases(s *ast.SwitchStmt) bool {
	return !slices.ContainsFunc(caseLabels(s.Body), func(label ast.Expr) bool { return !p.Constant(label) })
}

// zeroValueProbe returns the probe for putting the zero value of t in place of e.
func (p *pass) zeroValueProbe(e ast.Expr, t types.Type) Probe {
	own := p.info.TypeOf(e)
	if own == nil || t == nil || isTypeParameter(own) && !types.Identical(own, t) {
		return Probe{}
	}
	// A nil pointer in an interface is not nil.
	if p.Constant(e) || p.isNeverZero(e) || types.IsInterface(t) && !types.IsInterface(own) {
		return always
	}
	switch {
	case has(own, types.IsBoolean):
		return p.probeUnless(e, false)
	case has(own, types.IsNumeric):
		return p.nonZeroProbe(e).skipping()
	case has(own, types.IsString):
		return p.probeWhen(func(v []string) string { return v[0] + ` != ""` }, e).skipping()
	case canBeNil(own):
		return p.nonNilProbe(e).skipping()
	}
	return Probe{}
}

func (p *pass) nonNilProbe(e ast.Expr) Probe {
	if !p.Predeclared("nil", e.Pos()) {
		return Probe{}
	}
	return p.probeWhen(func(v []string) string { return v[0] + " != nil" }, e)
}

// isNeverZero reports whether e makes something new, which no zero value equals.
func (p *pass) isNeverZero(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		return true
	case *ast.CompositeLit:
		return canBeNil(p.info.TypeOf(e))
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.BinaryExpr:
		return p.is(e, types.IsString) && (p.isNeverZero(e.X) || p.isNeverZero(e.Y))
	case *ast.CallExpr:
		builtin, name := p.Builtin(e), p.fullName(e)
		return builtin == "make" || builtin == "new" || builtin == "append" && len(e.Args) > 1 && !e.Ellipsis.IsValid() ||
			name == "errors.New" || name == "fmt.Errorf"
	}
	return p.Constant(e) && !p.isZero(e)
}

// assignmentProbe returns the probe for leaving an assignment out.
func (p *pass) assignmentProbe(s *ast.AssignStmt) Probe {
	if slices.ContainsFunc(s.Rhs, p.mayHaveEffects) || slices.ContainsFunc(s.Lhs, p.mayHaveEffects) {
		return always
	}
	to, value := s.Lhs[0], s.Rhs[0]
	t := p.info.TypeOf(to)
	if len(s.Lhs) > 1 || t == nil || !isNotBlank(to) {
		return Probe{}
	}
	var probe Probe
	switch {
	case s.Tok != token.ASSIGN && has(t, types.IsString):
		probe = p.zeroValueProbe(value, t)
		probe.Partial = true // finding the variable may panic
	case s.Tok != token.ASSIGN:
		op := s.Tok.String()[:len(s.Tok.String())-1]
		probe = p.probeWhen(func(v []string) string { return "(" + v[0] + op + v[1] + ") != " + v[0] }, to, value)
		probe.Panics, probe.Partial = true, !has(t, types.IsInteger)
	case p.info.Types[value].IsNil():
		probe = p.nonNilProbe(to)
	case basics(t) != nil || isPointer(t) && types.Identical(t, p.info.TypeOf(value)) && !p.isNeverZero(value):
		probe = p.probeWhen(func(v []string) string { return v[0] + " != " + v[1] }, to, value)
		probe.Partial = !isPointer(t) && !has(t, types.IsInteger|types.IsString|types.IsBoolean)
	case p.isNeverZero(value) && !p.Constant(value):
		return always
	}
	if p.isMapElement(to) && !probe.Always { // storing a zero still adds the key
		return Probe{}
	}
	return probe.skipping()
}
