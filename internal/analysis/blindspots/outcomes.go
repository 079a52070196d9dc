package blindspots

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// An outcome is one way for a method to end.
type outcome struct {
	result   int    // which of its results it is about
	word     string // "true", "false", "nil", "error" or "panic"
	sentinel types.Object
}

var panics = outcome{word: "panic"}

// abilities are what the source of a function shows that it can do.
type abilities struct {
	can []outcome
	// open marks the results that come from code which is out of sight, and so may be anything. -1 is for a panic further down.
	open map[int]bool
}

func (a *abilities) add(o outcome) {
	if !slices.Contains(a.can, o) {
		a.can = append(a.can, o)
	}
}

func isErrorType(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// reader works out abilities, following the user's own functions.
type reader struct {
	*checks.Program
	family
	known map[*checks.Func]*abilities
}

func (r reader) abilitiesOf(fn *checks.Func) *abilities {
	if a := r.known[fn]; a != nil {
		return a
	}
	a := &abilities{open: map[int]bool{}}
	r.known[fn] = a
	v := values{r, fn, a, checks.Assignments(fn.File, fn.Body), map[visit]bool{}}
	results := fn.Object.Signature().Results()
	for _, s := range checks.Returns(fn.Body) {
		for i := range results.Len() {
			switch last := results.Len() - 1; len(s.Results) {
			case 0:
				v.variable(i, results.At(i))
			case results.Len():
				// Nil, or false, beside an error says nothing more.
				if i == last || !isErrorType(results.At(last).Type()) || checks.IsNil(fn.File, s.Results[last]) {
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
	a.open[-1] = isAdapter(fn)
	for n := range ast.Preorder(fn.Body) {
		if call, ok := n.(*ast.CallExpr); ok && fn.File.Builtin(call) == "panic" {
			a.add(panics)
		} else if ok && r.Funcs[checks.Callee(fn.File, call)] != nil {
			inner := r.abilitiesOf(r.Funcs[checks.Callee(fn.File, call)])
			a.open[-1] = a.open[-1] || inner.open[-1] || slices.Contains(inner.can, panics)
		}
	}
	if defers(fn, "recover") && !defers(fn, "panic") {
		a.can, a.open[-1] = slices.DeleteFunc(a.can, func(o outcome) bool { return o == panics }), false
	}
	return a
}

// defers reports whether a function always defers one that calls a builtin.
func defers(fn *checks.Func, builtin string) bool {
	return slices.ContainsFunc(fn.Body.List, func(s ast.Stmt) bool {
		_, deferred := s.(*ast.DeferStmt)
		return deferred && slices.ContainsFunc(slices.Collect(ast.Preorder(s)), func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && fn.File.Builtin(call) == builtin
		})
	})
}

// isAdapter reports whether a method is of a function's type. That does whatever it is given to do, and has its other methods only to fit.
func isAdapter(method *checks.Func) (adapter bool) {
	if named := checks.Receiver(method.Object); named != nil {
		_, adapter = named.Underlying().(*types.Signature)
	}
	return adapter
}

func isZero(f *load.File, e ast.Expr) bool { return checks.IsNil(f, e) || f.Text(e) == "false" }

// values follows the expressions of one function to the outcomes that they give.
type values struct {
	reader
	fn          *checks.Func
	into        *abilities
	assignments map[types.Object][]checks.Assignment
	seen        map[visit]bool
}

type visit struct {
	result   int
	variable types.Object
}

func (v values) typeOf(result int) types.Type {
	return v.fn.Object.Signature().Results().At(result).Type()
}

func (v values) unknown(result int) {
	v.into.open[result] = true
	if basic, ok := v.typeOf(result).Underlying().(*types.Basic); ok && basic.Info()&types.IsBoolean != 0 {
		v.into.add(outcome{result: result, word: "true"})
		v.into.add(outcome{result: result, word: "false"})
	} else if isErrorType(v.typeOf(result)) {
		v.into.add(outcome{result: result, word: "error"})
		v.into.add(outcome{result: result, word: "nil"})
	}
}

func (v values) variable(result int, variable *types.Var) {
	if v.seen[visit{result, variable}] {
		return
	}
	v.seen[visit{result, variable}] = true
	if variable.Kind() != types.LocalVar && variable.Kind() != types.ResultVar || len(v.assignments[variable]) == 0 && variable.Kind() == types.LocalVar {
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
		v.into.open[result] = true
		if _, flag := v.typeOf(result).Underlying().(*types.Basic); flag {
			v.unknown(result)
		}
	}
}

// besideError takes a result that may come with an error. If it can be nil, that may or may not be so without one.
func (v values) besideError(result int, e ast.Expr) {
	before := len(v.into.can)
	v.seen = map[visit]bool{}
	v.expression(result, e, 0)
	if at := slices.Index(v.into.can, outcome{result: result, word: "nil"}); at >= before {
		v.into.can, v.into.open[result] = slices.Delete(v.into.can, at, at+1), true
	}
}

// expression takes one of the values of an expression.
func (v values) expression(result int, e ast.Expr, index int) {
	f, isError := v.fn.File, isErrorType(v.typeOf(result))
	e = ast.Unparen(e)
	object, value := checks.ObjectOf(f, e), f.Package.Info.Types[e].Value
	call, _ := e.(*ast.CallExpr)
	variable, _ := object.(*types.Var)
	switch _, literal := e.(*ast.CompositeLit); {
	case value != nil && value.Kind() == constant.Bool:
		v.into.add(outcome{result: result, word: value.String()})
	case checks.IsNil(f, e):
		switch v.typeOf(result).Underlying().(type) {
		case *types.Pointer, *types.Interface, *types.Signature: // an empty list is no news
			v.into.add(outcome{result: result, word: "nil"})
		}
	case isError && isSentinel(object):
		v.into.add(outcome{result, "error", v.original(object)})
	case variable != nil:
		v.variable(result, variable)
	case call != nil:
		v.call(result, call, index)
	case literal || isAddress(e):
		if isError {
			v.into.add(outcome{result: result, word: "error"})
			v.wrapped(result, e)
			v.passesFor(result, checks.NamedOf(f.Package.Info.TypeOf(e)))
		}
	default:
		v.unknown(result)
	}
}

// passesFor takes the sentinels that an error's type says it is.
func (v values) passesFor(result int, t *types.Named) {
	if t == nil {
		return
	}
	for method := range t.Origin().Methods() {
		if fn := v.Funcs[method]; fn != nil && (method.Name() == "Is" || method.Name() == "Unwrap") {
			for n := range ast.Preorder(fn.Body) {
				if name, ok := n.(*ast.Ident); ok && isSentinel(fn.File.Package.Info.Uses[name]) {
					v.into.add(outcome{result, "error", v.original(fn.File.Package.Info.Uses[name])})
				}
			}
		}
	}
}

func isAddress(e ast.Expr) bool {
	address, ok := e.(*ast.UnaryExpr)
	return ok && address.Op == token.AND
}

// wrapped takes the errors that are put into another.
func (v values) wrapped(result int, outer ast.Expr) {
	ast.Inspect(outer, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if ok && e != outer && isErrorType(v.fn.File.Package.Info.TypeOf(e)) && v.fn.File.Package.Info.Types[e].IsValue() {
			v.expression(result, e, 0)
			return false
		}
		return true
	})
}

func (v values) call(result int, call *ast.CallExpr, index int) {
	f := v.fn.File
	callee := checks.Callee(f, call)
	if own := v.Funcs[callee]; own != nil {
		inner := v.abilitiesOf(own)
		for _, o := range inner.can {
			if o.result == index && o != panics && !v.handles(o.sentinel) {
				v.into.add(outcome{result, o.word, o.sentinel})
			}
		}
		v.into.open[result] = v.into.open[result] || inner.open[index]
		return
	}
	switch {
	case callee != nil && callee.FullName() == "errors.New":
		v.into.add(outcome{result: result, word: "error"})
	case callee != nil && callee.FullName() == "fmt.Errorf":
		before := len(v.into.can)
		if format := f.Package.Info.Types[call.Args[0]].Value; format != nil && strings.Contains(format.ExactString(), "%w") {
			v.wrapped(result, call)
		}
		if !slices.ContainsFunc(v.into.can[before:], func(o outcome) bool { return o.sentinel != nil }) {
			v.into.add(outcome{result: result, word: "error"})
		}
	default:
		if v.unknown(result); isErrorType(v.typeOf(result)) && callee != nil && callee.Pkg() != nil && strings.HasSuffix(callee.Pkg().Path(), "errors") {
			v.wrapped(result, call)
		}
	}
}

// handles reports whether the function itself looks for a sentinel, and so may keep it from its caller.
func (v values) handles(sentinel types.Object) bool {
	for n := range ast.Preorder(v.fn.Body) {
		if e, ok := n.(ast.Expr); ok && sentinel != nil && v.original(testsFor(v.fn.File, e)) == sentinel {
			return true
		}
	}
	return false
}
