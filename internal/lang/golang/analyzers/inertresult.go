package analyzers

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// inertResult finds the callers that drop a decision. It fails if no caller reads that.
//
//	func Acquire() *Permit { ...; return &Permit{Host: "spare"} }
//	if Acquire() != nil { runOn(mainHost) }
var inertResult = lang.InertResult.With(findInertResults)

func findInertResults(pass *lang.Pass) error {
	type site struct {
		file *load.File
		call *ast.CallExpr
	}
	p := pass.Facts.(*typed.Program)
	var callees []*types.Func // the keys of nilChecks, in order
	nilChecks, isRead := map[*types.Func][]site{}, map[*types.Func]bool{}
	for _, f := range p.Code {
		for m := range reach.Mentions(f) {
			if fn, ok := m.Object.(*types.Func); ok && !m.Called {
				isRead[fn.Origin()] = true
			}
		}
	}
	for _, f := range handWritten(p.Code) {
		for call := range typed.Calls(f.Syntax) {
			switch callee := typed.Callee(f, call); {
			case callee == nil:
			case onlyComparedWithNil(f, call):
				if nilChecks[callee] == nil {
					callees = append(callees, callee)
				}
				nilChecks[callee] = append(nilChecks[callee], site{f, call})
			case !typed.Dropped(f, call):
				isRead[callee] = true
			}
		}
	}
	for _, callee := range callees {
		fn, fields := decider(p, callee)
		if fn == nil {
			continue
		}
		neverRead, ending := !isRead[callee] && !isRead[fn.Object], "Other callers act on it."
		related := funcSpans(fn)
		if neverRead {
			related = append(related, pass.Removing(callee.Name())...)
			ending = "No caller reads it at all: act on it, or return a bool."
		}
		for _, at := range nilChecks[callee] {
			pass.Report(lang.Diagnostic{
				File: at.file.Rel, Line: at.file.Line(at.call.Pos()), Fails: neverRead, Related: related,
				Key: reach.Enclosing(at.file, at.call).Local + " calls " + typed.Short(callee),
				Message: fmt.Sprintf("%s decides %s, and this only asks whether its result is nil. %s",
					typed.Short(callee), report.List(fields), ending),
			})
		}
	}
	return nil
}

// onlyComparedWithNil reports whether a call's first result is compared with nil, and put to no other use.
func onlyComparedWithNil(f *load.File, call *ast.CallExpr) bool {
	var target ast.Expr
	switch parent := f.Parent(call).(type) {
	case *ast.AssignStmt:
		if at := slices.Index(parent.Rhs, ast.Expr(call)); at >= 0 {
			target = parent.Lhs[at]
		}
	case *ast.ValueSpec:
		target = parent.Names[slices.Index(parent.Values, ast.Expr(call))]
	default:
		return isComparedWithNil(f, call)
	}
	variable, _ := typed.ObjectOf(f, target).(*types.Var)
	if variable == nil || variable.Kind() != types.LocalVar {
		return false
	}
	var declaration ast.Node = call
	for f.Parent(declaration) != ast.Node(f.Syntax) {
		declaration = f.Parent(declaration)
	}
	compared := false
	for name := range typed.Nodes[*ast.Ident](declaration) {
		if f.Package.Info.Uses[name] != types.Object(variable) {
			continue
		}
		if assignment, ok := f.Parent(name).(*ast.AssignStmt); ok && slices.Contains(assignment.Lhs, ast.Expr(name)) {
			continue
		} else if !isComparedWithNil(f, name) {
			return false
		}
		compared = true
	}
	return compared
}

func isComparedWithNil(f *load.File, e ast.Expr) bool {
	_, parent := f.Outer(e)
	test, ok := parent.(*ast.BinaryExpr)
	return ok && (test.Op == token.EQL || test.Op == token.NEQ) && (typed.IsNil(f, test.X) || typed.IsNil(f, test.Y))
}

// decider returns the function behind a callee if it makes a value or else gives nil, with the fields that it fills.
func decider(p *typed.Program, callee *types.Func) (*typed.Func, []string) {
	results := callee.Signature().Results()
	if results.Len() == 0 || typed.IsError(results.At(0).Type()) {
		return nil, nil
	}
	candidates := []*typed.Func{p.Funcs[callee]}
	if typed.IsAbstract(callee) {
		candidates = p.Implementations(callee.Signature().Recv().Type(), callee.Name())
	}
	for _, fn := range candidates {
		if fn == nil {
			continue
		}
		made := resultOf(p, fn, 0)
		if len(made.fields) > 0 && made.mayBeNil && !lang.IsLookUp(callee.Name(), made.fields...) {
			return fn, slices.Compact(slices.Sorted(slices.Values(made.fields)))
		}
	}
	return nil, nil
}

// A firstResult is what is known of a function's first result.
type firstResult struct {
	fields   []string // those that are filled in the structs that the function makes for it
	mayBeNil bool     // with no error beside it
}

// How far resultOf follows a value through calls, and through variables.
const maxCallDepth, maxCopies = 2, 3

func resultOf(p *typed.Program, fn *typed.Func, depth int) (r firstResult) {
	f, assignments := fn.File, typed.Assignments(fn.File, fn.Body)
	var follow func(e ast.Expr, copies int)
	follow = func(e ast.Expr, copies int) {
		switch e := ast.Unparen(e).(type) {
		case *ast.UnaryExpr:
			follow(e.X, copies)
		case *ast.CompositeLit:
			r.fields = append(r.fields, literalFields(f, e)...)
		case *ast.CallExpr:
			maker := p.Funcs[typed.Callee(f, e)]
			if maker != nil && depth < maxCallDepth && !lang.IsLookUp(maker.Name.Name) {
				inner := resultOf(p, maker, depth+1)
				r.fields = append(r.fields, inner.fields...)
				r.mayBeNil = r.mayBeNil || inner.mayBeNil
			}
		case *ast.Ident:
			for _, a := range assignments[typed.ObjectOf(f, e)] {
				if a.Value == nil || a.Index != 0 || copies >= maxCopies {
					continue
				}
				follow(a.Value, copies+1)
				if isFresh(f, a.Value) {
					r.fields = append(r.fields, assignedFields(fn, typed.ObjectOf(f, e))...)
				}
			}
		}
	}
	for _, s := range typed.Returns(fn.Body) {
		last := len(s.Results) - 1
		if last < 0 {
			continue
		}
		endsInError := last > 0 && typed.IsError(fn.Object.Signature().Results().At(last).Type())
		if typed.IsNil(f, s.Results[0]) && (!endsInError || typed.IsNil(f, s.Results[last])) {
			r.mayBeNil = true
		}
		follow(s.Results[0], 0)
	}
	return r
}

// literalFields returns those that a literal fills, if it is of a struct that is no error.
func literalFields(f *load.File, literal *ast.CompositeLit) (fields []string) {
	t := f.Package.Info.TypeOf(literal)
	if !typed.Is[*types.Struct](t) || typed.IsError(types.NewPointer(t)) {
		return nil
	}
	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			fields = append(fields, f.Text(pair.Key))
		} else {
			fields = append(fields, t.Underlying().(*types.Struct).Field(i).Name())
		}
	}
	return fields
}

// assignedFields returns those of a variable that a function assigns to, as in "p := new(Permit); p.Host = host".
func assignedFields(fn *typed.Func, variable types.Object) (fields []string) {
	for s := range typed.Nodes[*ast.AssignStmt](fn.Body) {
		if field, ok := s.Lhs[0].(*ast.SelectorExpr); ok && typed.ObjectOf(fn.File, field.X) == variable {
			fields = append(fields, field.Sel.Name)
		}
	}
	return fields
}

// isFresh reports whether an expression makes a new value.
func isFresh(f *load.File, e ast.Expr) bool {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	call, _ := e.(*ast.CallExpr)
	_, isLiteral := e.(*ast.CompositeLit)
	return isLiteral || call != nil && f.Builtin(call) == "new"
}
