package audit

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// lookUp matches the names of functions whose nil means "there is none", which is a fair thing to ask by itself.
var lookUp = regexp.MustCompile(`^(?i:look_?up|find|get|search|fetch|load|read|parse|match|peek|query|resolve|locate|scan|detect|as|to)($|[A-Z_\d])|(By|For|Of|At|Named)([A-Z]\w*)?$`)

// inertResults finds the callers that drop a decision:
//
//	func Acquire() *Permit { ...; return &Permit{Host: "spare"} }
//	if Acquire() != nil { runOn(mainHost) }
func inertResults(s *survey.Survey, p *checks.Program) {
	type site struct {
		file *load.File
		call *ast.CallExpr
	}
	var callees []*types.Func
	inert, read := map[*types.Func][]site{}, map[*types.Func]bool{}
	for _, f := range p.Code {
		for m := range reach.Mentions(f) {
			if fn, ok := m.Object.(*types.Func); ok && !m.Called {
				read[fn.Origin()] = true
			}
		}
		for n := range ast.Preorder(f.Syntax) {
			call, ok := n.(*ast.CallExpr)
			if !ok || checks.Callee(f, call) == nil || checks.Generated(f) {
				continue
			}
			callee := checks.Callee(f, call)
			if !onlyAsksNil(f, call) {
				read[callee] = read[callee] || !checks.Dropped(f, call)
			} else if inert[callee] = append(inert[callee], site{f, call}); len(inert[callee]) == 1 {
				callees = append(callees, callee)
			}
		}
	}
	for _, callee := range callees {
		fn, fields := decider(p, callee)
		if fn == nil {
			continue
		}
		level, ending := report.LevelNote, "Other callers act on it."
		if !read[callee] && !read[fn.Object] {
			level, ending = report.LevelFail, "No caller reads it at all: act on it, or return a bool."
		}
		for _, at := range inert[callee] {
			message := fmt.Sprintf("%s decides %s, and this only asks whether its result is nil. %s", checks.Short(callee), report.List(fields), ending)
			s.Add(survey.Finding{
				Finding: report.Finding{Kind: "inert-result", Level: level, File: at.file.Rel, Line: at.file.Line(at.call.Pos()), Message: message},
				Key:     reach.Around(at.file, at.call).Local + " calls " + checks.Short(callee), Spans: []survey.Span{survey.SpanOf(fn.File, fn)},
			})
		}
	}
}

// onlyAsksNil reports whether a call's first result is compared with nil, and put to no other use.
func onlyAsksNil(f *load.File, call *ast.CallExpr) bool {
	compared := func(e ast.Expr) bool {
		_, parent := f.Outer(e)
		test, ok := parent.(*ast.BinaryExpr)
		return ok && (test.Op == token.EQL || test.Op == token.NEQ) && (checks.IsNil(f, test.X) || checks.IsNil(f, test.Y))
	}
	var target ast.Expr
	switch parent := f.Parent(call).(type) {
	case *ast.AssignStmt:
		if at := slices.Index(parent.Rhs, ast.Expr(call)); at >= 0 {
			target = parent.Lhs[at]
		}
	case *ast.ValueSpec:
		target = parent.Names[slices.Index(parent.Values, ast.Expr(call))]
	default:
		return compared(call)
	}
	variable, _ := checks.ObjectOf(f, target).(*types.Var)
	if variable == nil || variable.Kind() != types.LocalVar {
		return false
	}
	var whole ast.Node = call
	for f.Parent(whole) != ast.Node(f.Syntax) {
		whole = f.Parent(whole)
	}
	asked := false
	for n := range ast.Preorder(whole) {
		name, ok := n.(*ast.Ident)
		if !ok || f.Package.Info.Uses[name] != types.Object(variable) {
			continue
		}
		if assignment, ok := f.Parent(name).(*ast.AssignStmt); ok && slices.Contains(assignment.Lhs, ast.Expr(name)) {
			continue
		} else if !compared(name) {
			return false
		}
		asked = true
	}
	return asked
}

// decider returns the function behind a callee if it makes a value or else gives nil, with the fields that it fills.
func decider(p *checks.Program, callee *types.Func) (*checks.Func, []string) {
	results := callee.Signature().Results()
	if lookUp.MatchString(callee.Name()) || results.Len() == 0 || checks.IsError(results.At(0).Type()) {
		return nil, nil
	}
	candidates := []*checks.Func{p.Funcs[callee]}
	if recv := callee.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		for _, f := range p.Code {
			candidates = append(candidates, slices.DeleteFunc(p.In(f), func(fn *checks.Func) bool {
				return fn.Name.Name != callee.Name() || checks.Receiver(fn.Object) == nil || !types.Implements(types.NewPointer(checks.Receiver(fn.Object)), recv.Type().Underlying().(*types.Interface))
			})...)
		}
	}
	for _, fn := range candidates {
		if fn == nil {
			continue
		}
		if fields, refuses := made(p, fn, 0); len(fields) > 0 && refuses {
			return fn, fields
		}
	}
	return nil, nil
}

// made returns the fields of the structs that a function makes for its first result, and whether it can give nil with no error.
func made(p *checks.Program, fn *checks.Func, depth int) (fields []string, refuses bool) {
	f, assignments := fn.File, checks.Assignments(fn.File, fn.Body)
	var follow func(e ast.Expr, steps int)
	follow = func(e ast.Expr, steps int) {
		switch e := ast.Unparen(e).(type) {
		case *ast.UnaryExpr:
			follow(e.X, steps)
		case *ast.CompositeLit:
			if whole, ok := f.Package.Info.TypeOf(e).Underlying().(*types.Struct); ok && !checks.IsError(types.NewPointer(f.Package.Info.TypeOf(e))) {
				for i, element := range e.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						fields = append(fields, f.Text(pair.Key))
					} else {
						fields = append(fields, whole.Field(i).Name())
					}
				}
			}
		case *ast.CallExpr:
			if maker := p.Funcs[checks.Callee(f, e)]; maker != nil && depth < 2 && !lookUp.MatchString(maker.Name.Name) {
				more, too := made(p, maker, depth+1)
				fields, refuses = append(fields, more...), refuses || too
			}
		case *ast.Ident:
			fresh := false
			for _, a := range assignments[checks.ObjectOf(f, e)] {
				if a.Value != nil && a.Index == 0 && steps < 3 {
					fresh = fresh || isFresh(f, a.Value)
					follow(a.Value, steps+1)
				}
			}
			for n := range ast.Preorder(fn.Body) { // as in "p := new(Permit); p.Host = host"
				if assignment, ok := n.(*ast.AssignStmt); ok && fresh {
					if field, ok := assignment.Lhs[0].(*ast.SelectorExpr); ok && checks.ObjectOf(f, field.X) == checks.ObjectOf(f, e) {
						fields = append(fields, field.Sel.Name)
					}
				}
			}
		}
	}
	for _, s := range checks.Returns(fn.Body) {
		if len(s.Results) == 0 {
			continue
		}
		last := s.Results[len(s.Results)-1]
		failed := len(s.Results) > 1 && checks.IsError(fn.Object.Signature().Results().At(len(s.Results)-1).Type()) && !checks.IsNil(f, last)
		refuses = refuses || checks.IsNil(f, s.Results[0]) && !failed
		follow(s.Results[0], 0)
	}
	slices.Sort(fields)
	return slices.Compact(fields), refuses
}

func isFresh(f *load.File, e ast.Expr) bool {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	call, _ := e.(*ast.CallExpr)
	_, literal := e.(*ast.CompositeLit)
	return literal || call != nil && f.Builtin(call) == "new"
}
