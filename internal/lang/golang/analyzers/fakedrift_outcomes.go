package analyzers

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// An outcome is one way for a method to end.
type outcome struct {
	result   int    // which of its results it is about
	value    string // "true", "false", "nil", "error" or "panic"
	sentinel types.Object
}

var panics = outcome{value: "panic"}

func anyError(result int) outcome { return outcome{result: result, value: "error"} }

func (o outcome) isSentinel() bool { return o.sentinel != nil }

// abilities are what the source of a function shows that it can do.
type abilities struct {
	can []outcome
	// opaque marks the results that come from code which cannot be read here, and so may be anything.
	opaque map[int]bool
	// calleeMayPanic is set if a panic further down can get through it.
	calleeMayPanic bool
}

func (a *abilities) add(o outcome) {
	if !slices.Contains(a.can, o) {
		a.can = append(a.can, o)
	}
}

func isErrorType(t types.Type) bool { return types.Identical(t, typed.ErrorType) }

// An abilityReader works out abilities, following the user's own functions.
type abilityReader struct {
	*typed.Program
	sentinels
	known map[*typed.Func]*abilities
}

// could reports whether a function can have an outcome. It errs towards yes.
func (r abilityReader) could(fn *typed.Func, o outcome) bool {
	a := r.abilitiesOf(fn)
	switch {
	case slices.Contains(a.can, o), isAdapter(fn):
		return true
	case o == panics:
		return a.calleeMayPanic
	case slices.ContainsFunc(a.can, func(other outcome) bool { return r.wraps(other.sentinel, o.sentinel) }):
		return true
	case o.isSentinel() && !r.Declares(o.sentinel):
		return true // the test's own, or another module's: it stands for any error
	case o.isSentinel(): // other modules do not know the user's errors
		return a.opaque[o.result] && r.isProduced(r.Code, o.sentinel)
	case o.value == "error" && slices.ContainsFunc(a.can, func(other outcome) bool { return other.value == "error" }):
		return true
	}
	return a.opaque[o.result]
}

func (r abilityReader) abilitiesOf(fn *typed.Func) *abilities {
	if a := r.known[fn]; a != nil {
		return a
	}
	a := &abilities{opaque: map[int]bool{}}
	r.known[fn] = a
	v := valueTracer{r, fn, a, typed.Assignments(fn.File, fn.Body), map[visit]bool{}}
	results := fn.Object.Signature().Results()
	for _, s := range typed.Returns(fn.Body) {
		for i := range results.Len() {
			switch last := results.Len() - 1; len(s.Results) {
			case 0:
				v.variable(i, results.At(i))
			case results.Len():
				// Nil, or false, beside an error says nothing more.
				if i == last || !isErrorType(results.At(last).Type()) || typed.IsNil(fn.File, s.Results[last]) {
					v.expression(i, s.Results[i], 0)
				} else if !isZero(fn.File, s.Results[i]) {
					v.besideError(i, s.Results[i])
				}
			default:
				v.expression(i, s.Results[0], i)
			}
		}
	}
	for i := range results.Len() { // a deferred function has the last word on a named result
		for _, a := range v.assignments[results.At(i)] {
			if around, _ := fn.File.Func(a.Node); around != fn.Type {
				v.variable(i, results.At(i))
			}
		}
	}
	a.calleeMayPanic = isAdapter(fn)
	for call := range typed.Calls(fn.Body) {
		if fn.File.Builtin(call) == "panic" {
			a.add(panics)
		} else if callee := r.Funcs[typed.Callee(fn.File, call)]; callee != nil {
			inner := r.abilitiesOf(callee)
			a.calleeMayPanic = a.calleeMayPanic || inner.calleeMayPanic || slices.Contains(inner.can, panics)
		}
	}
	if defers(fn, "recover") && !defers(fn, "panic") {
		a.can = slices.DeleteFunc(a.can, func(o outcome) bool { return o == panics })
		a.calleeMayPanic = false
	}
	return a
}

// defers reports whether a function always defers one that calls a builtin.
func defers(fn *typed.Func, builtin string) bool {
	return slices.ContainsFunc(fn.Body.List, func(s ast.Stmt) bool {
		_, deferred := s.(*ast.DeferStmt)
		return deferred && typed.Has(s, func(call *ast.CallExpr) bool { return fn.File.Builtin(call) == builtin })
	})
}

// isAdapter reports whether a method is of a function's type, as those of http.HandlerFunc are.
// Such a type does whatever it is given to do.
func isAdapter(method *typed.Func) bool {
	named := typed.Receiver(method.Object)
	return named != nil && typed.Is[*types.Signature](named)
}

func isZero(f *load.File, e ast.Expr) bool { return typed.IsNil(f, e) || f.Text(e) == "false" }

// A valueTracer follows the expressions of one function to the outcomes that they give.
type valueTracer struct {
	abilityReader
	fn          *typed.Func
	into        *abilities
	assignments map[types.Object][]typed.Assignment
	seen        map[visit]bool
}

type visit struct {
	result   int
	variable types.Object
}

func (v valueTracer) typeOf(result int) types.Type {
	return v.fn.Object.Signature().Results().At(result).Type()
}

func (v valueTracer) unknown(result int) {
	v.into.opaque[result] = true
	if typed.IsBasic(v.typeOf(result), types.IsBoolean) {
		v.into.add(outcome{result: result, value: "true"})
		v.into.add(outcome{result: result, value: "false"})
	} else if isErrorType(v.typeOf(result)) {
		v.into.add(anyError(result))
		v.into.add(outcome{result: result, value: "nil"})
	}
}

func (v valueTracer) variable(result int, variable *types.Var) {
	if v.seen[visit{result, variable}] {
		return
	}
	v.seen[visit{result, variable}] = true
	isAssignedLocal := variable.Kind() == types.LocalVar && len(v.assignments[variable]) > 0
	if !isAssignedLocal && variable.Kind() != types.ResultVar {
		v.unknown(result)
	}
	for _, a := range v.assignments[variable] {
		if a.Value == nil {
			v.unknown(result)
		} else {
			v.expression(result, a.Value, a.Index)
		}
	}
	if variable.Kind() == types.ResultVar { // it may keep its zero value
		v.into.opaque[result] = true
		if typed.Is[*types.Basic](v.typeOf(result)) {
			v.unknown(result)
		}
	}
}

// besideError takes a result that may come with an error. If it can be nil, that may or may not be so without one.
func (v valueTracer) besideError(result int, e ast.Expr) {
	before := len(v.into.can)
	v.seen = map[visit]bool{}
	v.expression(result, e, 0)
	if at := slices.Index(v.into.can, outcome{result: result, value: "nil"}); at >= before {
		v.into.can = slices.Delete(v.into.can, at, at+1)
		v.into.opaque[result] = true
	}
}

// expression takes one of the values of an expression.
func (v valueTracer) expression(result int, e ast.Expr, index int) {
	f, isError := v.fn.File, isErrorType(v.typeOf(result))
	e = ast.Unparen(e)
	object, value := typed.ObjectOf(f, e), f.Package.Info.Types[e].Value
	call, _ := e.(*ast.CallExpr)
	variable, _ := object.(*types.Var)
	switch _, literal := e.(*ast.CompositeLit); {
	case value != nil && value.Kind() == constant.Bool:
		v.into.add(outcome{result: result, value: value.String()})
	case typed.IsNil(f, e):
		switch v.typeOf(result).Underlying().(type) {
		case *types.Pointer, *types.Interface, *types.Signature: // an empty list is no news
			v.into.add(outcome{result: result, value: "nil"})
		}
	case isError && isSentinel(object):
		v.into.add(outcome{result, "error", v.original(object)})
	case variable != nil:
		v.variable(result, variable)
	case call != nil:
		v.call(result, call, index)
	case literal || isAddress(e):
		if isError {
			v.into.add(anyError(result))
			v.addWrapped(result, e)
			v.addMatchedSentinels(result, typed.NamedOf(f.Package.Info.TypeOf(e)))
		}
	default:
		v.unknown(result)
	}
}

// addMatchedSentinels takes the sentinels that an error's type says it is.
func (v valueTracer) addMatchedSentinels(result int, t *types.Named) {
	if t == nil {
		return
	}
	for method := range t.Origin().Methods() {
		if fn := v.Funcs[method]; fn != nil && (method.Name() == "Is" || method.Name() == "Unwrap") {
			for _, sentinel := range namedSentinels(fn.File, fn.Body) {
				v.into.add(outcome{result, "error", v.original(sentinel)})
			}
		}
	}
}

func isAddress(e ast.Expr) bool {
	address, ok := e.(*ast.UnaryExpr)
	return ok && address.Op == token.AND
}

// addWrapped takes the errors that are put into another.
func (v valueTracer) addWrapped(result int, outer ast.Expr) {
	info := v.fn.File.Package.Info
	ast.Inspect(outer, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && e != outer && isErrorType(info.TypeOf(e)) && info.Types[e].IsValue() {
			v.expression(result, e, 0)
			return false
		}
		return true
	})
}

func (v valueTracer) call(result int, call *ast.CallExpr, index int) {
	f := v.fn.File
	callee := typed.Callee(f, call)
	if own := v.Funcs[callee]; own != nil {
		inner := v.abilitiesOf(own)
		for _, o := range inner.can {
			if o.result == index && o != panics && !v.handles(o.sentinel) {
				v.into.add(outcome{result, o.value, o.sentinel})
			}
		}
		v.into.opaque[result] = v.into.opaque[result] || inner.opaque[index]
		return
	}
	switch typed.CalleeName(f, call) {
	case "errors.New":
		v.into.add(anyError(result))
	case "fmt.Errorf":
		before, format := len(v.into.can), f.Package.Info.Types[call.Args[0]].Value
		if format != nil && strings.Contains(format.ExactString(), "%w") {
			v.addWrapped(result, call)
		}
		if !slices.ContainsFunc(v.into.can[before:], outcome.isSentinel) {
			v.into.add(anyError(result))
		}
	default:
		v.unknown(result)
		inErrorsPackage := callee != nil && callee.Pkg() != nil && strings.HasSuffix(callee.Pkg().Path(), "errors")
		if inErrorsPackage && isErrorType(v.typeOf(result)) {
			v.addWrapped(result, call)
		}
	}
}

// handles reports whether the function itself looks for a sentinel, and so may keep it from its caller.
func (v valueTracer) handles(sentinel types.Object) bool {
	looksForIt := func(e ast.Expr) bool { return v.original(comparedSentinel(v.fn.File, e)) == sentinel }
	return sentinel != nil && typed.Has(v.fn.Body, looksForIt)
}
