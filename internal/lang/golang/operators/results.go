package operators

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

var errorType = types.Universe.Lookup("error").Type()

func (p *pass) isError(typeSyntax ast.Expr) bool {
	t := p.info.TypeOf(typeSyntax)
	return t != nil && types.Identical(t, errorType)
}

// returned returns a return statement and its function's result types.
func (p *pass) returned(n ast.Node) (*ast.ReturnStmt, []ast.Expr) {
	s, ok := n.(*ast.ReturnStmt)
	if !ok || len(s.Results) == 0 {
		return nil, nil
	}
	fn, _ := p.Func(s)
	return s, results(fn)
}

// zeroResult replaces one result, other than an error, by its zero value.
//
//	return n, err    =>    return 0, err
func zeroResult(p *pass, n ast.Node) []change {
	s, resultTypes := p.returned(n)
	if s == nil || len(s.Results) != len(resultTypes) {
		return nil
	}
	var changes []change
	for i, e := range s.Results {
		if !p.isError(resultTypes[i]) {
			changes = append(changes, p.toZero(s, e, resultTypes[i])...)
		}
	}
	return changes
}

func (p *pass) toZero(s *ast.ReturnStmt, e, typeSyntax ast.Expr) []change {
	zero := p.zero(typeSyntax, e.Pos())
	if zero == "" || p.isZeroOf(e, typeSyntax) {
		return nil
	}
	c := change{node: s, Splice: Splice{e.Pos(), e.End(), zero}}
	c.probe = p.zeroValueProbe(e, p.info.TypeOf(typeSyntax))
	if p.mustStay(e) {
		c.edit = &Splice{s.Pos(), s.End(), p.underIfFalse(s) + "; " + c.spaced(p.File).In(p.File, s)}
	}
	return []change{c}
}

// isZeroOf reports whether e is plainly the zero value of the result type.
func (p *pass) isZeroOf(e, typeSyntax ast.Expr) bool {
	t := p.info.TypeOf(typeSyntax)
	if literal, ok := ast.Unparen(e).(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
		switch t.Underlying().(type) {
		case *types.Struct, *types.Array:
			return true
		}
	}
	if p.info.Types[e].IsNil() || p.isZero(e) && basics(t) != nil {
		return true
	}
	return Tokens(p.Text(e)) == Tokens(p.zero(typeSyntax, e.Pos()))
}

// swallowError returns nil for an error. A call that does work still happens.
//
//	return 0, err      =>    return 0, nil
//	return save(x)     =>    _ = save(x); return nil
//	return open(x)     =>    { v1, _ := open(x); return v1, nil }
func swallowError(p *pass, n ast.Node) []change {
	s, resultTypes := p.returned(n)
	if s == nil || !p.Predeclared("nil", s.Pos()) {
		return nil
	}
	var changes []change
	for i, resultType := range resultTypes {
		if !p.isError(resultType) {
			continue
		}
		if len(s.Results) != len(resultTypes) {
			changes = append(changes, p.swallowOneOf(s, i, len(resultTypes)))
			continue
		}
		switch e := s.Results[i]; {
		case !p.isFallible(e):
			changes = append(changes, p.toZero(s, e, resultType)...)
		case len(s.Results) == 1:
			c := replace(s, "_ = "+p.Text(e)+"; return nil")
			c.probe = p.errorProbe(e, 0)
			changes = append(changes, c)
		case p.Predeclared("error", e.Pos()):
			dropped := Splice{e.Pos(), e.End(), "func(error) error { return nil }(" + p.Text(e) + ")"}
			changes = append(changes, change{node: s, Splice: dropped, probe: p.errorProbe(e, 0)})
		}
	}
	return changes
}

func (p *pass) swallowOneOf(s *ast.ReturnStmt, swallowed, count int) change {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("v%d", i+1)
	}
	values := slices.Clone(names)
	names[swallowed], values[swallowed] = "_", "nil"
	assignment := strings.Join(names, ", ") + " := " + p.Text(s.Results[0])
	c := replace(s, "{ "+assignment+"; return "+strings.Join(values, ", ")+" }")
	c.probe = p.errorProbe(s.Results[0], swallowed)
	return c
}

// errorProbe returns the probe for dropping one result of a call that still happens.
func (p *pass) errorProbe(e ast.Expr, result int) Probe {
	t := p.info.TypeOf(e)
	if results, ok := t.(*types.Tuple); ok {
		t = results.At(result).Type()
	}
	if t == nil || isTypeParameter(t) {
		return Probe{}
	}
	if !types.IsInterface(t) {
		return always
	}
	probe := p.nonNilProbe(e)
	probe.Result = result
	return probe
}

// isFallible reports whether e is a call or receive that does more than make an error.
func (p *pass) isFallible(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		fn := typeutil.StaticCallee(p.info, e)
		if fn != nil && fn.Pkg() != nil && (fn.Pkg().Path() == "fmt" || fn.Pkg().Name() == "errors") {
			// errors.Join(f.Close(), g.Close()) does work in its arguments.
			return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return p.isError(arg) && p.isFallible(arg) })
		}
		return !p.Conversion(e)
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	}
	return false
}

// emptyBody makes a declared function return at once.
//
//	func f() (int, error) { ... }    =>    func f() (int, error) { return 0, nil }
func emptyBody(p *pass, n ast.Node) []change {
	body, ok := n.(*ast.BlockStmt)
	if !ok || len(body.List) == 0 {
		return nil
	}
	fn, ok := p.Parent(body).(*ast.FuncDecl)
	if !ok {
		return nil
	}
	resultTypes := results(fn.Type)
	only, _ := body.List[0].(*ast.ReturnStmt)
	same := only != nil && (len(only.Results) == 0 || len(only.Results) == len(resultTypes))
	var zeros []string
	for i, resultType := range resultTypes {
		zero := p.zero(resultType, body.Lbrace)
		if zero == "" {
			return nil
		}
		zeros = append(zeros, zero)
		same = same && (len(only.Results) == 0 || p.isZeroOf(only.Results[i], resultType))
	}
	if same {
		return nil
	}
	c := replace(body, "{}")
	c.probe = always
	leave := strings.TrimSpace("return " + strings.Join(zeros, ", "))
	if len(zeros) > 0 {
		c.Text = "{ " + leave + " }"
	}
	c.anchor = fn.Name.Pos()
	if p.mustStay(body) {
		c.edit = &Splice{body.Lbrace, body.Lbrace + 1, "{ " + leave + ";"}
	}
	return []change{c}
}
