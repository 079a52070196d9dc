package typed

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

var (
	failMethods   = []string{"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"}
	skipMethods   = []string{"Skip", "Skipf", "SkipNow"}
	loggerMethods = []string{"Debug", "Debugf", "Info", "Infof", "Printf", "Warn", "Warnf"}

	// assertionLibrary matches the packages whose functions and methods fail a test if something does not hold.
	assertionLibrary = regexp.MustCompile(`/testify/(assert|require)$|^gotest\.tools/.*assert$|/matryer/is$|` +
		`/quicktest$|/go-quicktest/qt$|/gomega(/types)?$|/shoenig/test(/must)?$|/alecthomas/assert`)
	// Of their functions, some always fail, some never do, and some only ask for a nil error.
	libraryFails   = regexp.MustCompile(`^Fail(Now)?f?$`)
	libraryHelper  = regexp.MustCompile(`^(New\w*|Objects\w+|CallerInfo|Check?er)$`)
	libraryNoError = []string{"NoError", "NoErrorf", "NilError", "NoErr"}
)

// IsT reports whether a type is that of a test's handle: *testing.T and its like, or an interface that stands for it.
func IsT(t types.Type) bool {
	if named := NamedOf(t); named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "testing" {
		return slices.Contains([]string{"T", "B", "F", "TB", "common"}, named.Obj().Name())
	} else if !Is[*types.Interface](t) {
		return false
	}
	fails := false
	for m := range t.Underlying().(*types.Interface).Methods() {
		if slices.Contains(loggerMethods, m.Name()) {
			return false
		}
		fails = fails || slices.Contains(failMethods, m.Name()) && m.Signature().Results().Len() == 0
	}
	return fails
}

// TakesT reports whether a function is given a test's handle.
func TakesT(fn *types.Func) bool {
	parameters := slices.Collect(fn.Signature().Params().Variables())
	return slices.ContainsFunc(parameters, func(v *types.Var) bool { return IsT(v.Type()) })
}

// callsT reports whether a call, which may be nil, is of one of some methods of a test's handle.
func callsT(f *load.File, call *ast.CallExpr, methods []string) bool {
	if call == nil {
		return false
	}
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := f.Package.Info.Selections[selector]
	if selection == nil {
		return false
	}
	method, ok := selection.Obj().(*types.Func)
	return ok && slices.Contains(methods, method.Name()) &&
		(IsT(selection.Recv()) || IsT(method.Signature().Recv().Type()))
}

// Skips reports whether a call, which may be nil, skips the test.
func Skips(f *load.File, call *ast.CallExpr) bool { return callsT(f, call, skipMethods) }

// An Effect is what a call can do to a test.
type Effect int

const (
	Harmless Effect = iota
	Fails           // it fails the test whenever it runs
	Asserts         // it fails the test if something does not hold
	Helper          // it is the user's own function, and has either inside
)

// EffectOf goes by what is sure, so a call that is harmless here may still fail a test; see [Program.MayFail].
func (p *Program) EffectOf(f *load.File, call *ast.CallExpr) Effect {
	callee := Callee(f, call)
	switch own := p.Funcs[callee]; {
	case callsT(f, call, failMethods):
		return Fails
	case callee == nil && isAssertionFunc(f.Package.Info.TypeOf(call.Fun)) && !f.Conversion(call):
		return Asserts
	case inAssertionLibrary(callee) && libraryFails.MatchString(callee.Name()):
		return Fails
	case inAssertionLibrary(callee) && !libraryHelper.MatchString(callee.Name()):
		return Asserts
	case !p.asserting[own]:
		return Harmless
	case p.AlwaysFails(own.File, own.Body.List):
		return Fails
	}
	return Helper
}

// IsCheck reports whether a call is known to be able to fail a test.
func (p *Program) IsCheck(f *load.File, call *ast.CallExpr) bool {
	return p.EffectOf(f, call) != Harmless
}

// HasCheck reports whether some code has such a call.
func (p *Program) HasCheck(f *load.File, root ast.Node) bool {
	return Has(root, func(call *ast.CallExpr) bool { return p.IsCheck(f, call) })
}

func inAssertionLibrary(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && assertionLibrary.MatchString(fn.Pkg().Path())
}

// isAssertionFunc reports whether a type is like testify's ErrorAssertionFunc, which a table's rows hold.
func isAssertionFunc(t types.Type) bool {
	named := NamedOf(t)
	return named != nil && strings.HasSuffix(named.Obj().Name(), "AssertionFunc") &&
		assertionLibrary.MatchString(named.Obj().Pkg().Path())
}

// AlwaysFails reports whether some statements fail the test on every way through them.
func (p *Program) AlwaysFails(f *load.File, list []ast.Stmt) bool {
	for _, s := range list {
		fails := false
		switch s := s.(type) {
		case *ast.ExprStmt:
			fails = CallOf(s) != nil && p.callAlwaysFails(f, CallOf(s))
		case *ast.IfStmt:
			fails = s.Else != nil && p.AlwaysFails(f, s.Body.List) && p.AlwaysFails(f, []ast.Stmt{s.Else})
		case *ast.BlockStmt:
			fails = p.AlwaysFails(f, s.List)
		}
		if fails || MayLeave(s) {
			return fails
		}
	}
	return false
}

// callAlwaysFails looks only one level into helpers, so that recursion ends.
func (p *Program) callAlwaysFails(f *load.File, call *ast.CallExpr) bool {
	callee := Callee(f, call)
	if callsT(f, call, failMethods) {
		return true
	} else if helper := p.Funcs[callee]; helper != nil {
		fails := func(s ast.Stmt) bool { return callsT(helper.File, CallOf(s), failMethods) }
		return slices.ContainsFunc(helper.Body.List, fails) && len(Returns(helper.Body)) == 0
	}
	return inAssertionLibrary(callee) && libraryFails.MatchString(callee.Name())
}

func (p *Program) findAsserting() {
	for more := true; more; {
		more = false
		for _, fn := range p.FuncsIn(p.Tests...) {
			if !p.asserting[fn] && p.HasCheck(fn.File, fn.Body) {
				p.asserting[fn] = true
				more = true
			}
		}
	}
}

var exiting = regexp.MustCompile(`^(os\.Exit|(log|\(\*log\.Logger\))\.(Fatal|Panic)(f|ln)?)$`)

// Exits reports whether a call ends the program on purpose.
func Exits(f *load.File, call *ast.CallExpr) bool {
	return f.Builtin(call) == "panic" || exiting.MatchString(CalleeName(f, call))
}

// MayFail errs towards yes. A function may fail a test if it has a check, ends the program on
// purpose, or lets the test's handle get anywhere that is not known to be harmless.
func (p *Program) MayFail(fn *Func) bool { return p.mayFail(fn, map[*Func]bool{}) }

func (p *Program) mayFail(fn *Func, seen map[*Func]bool) bool {
	if seen[fn] {
		return false
	}
	seen[fn] = true
	f, info := fn.File, fn.File.Package.Info
	return Has(fn.Body, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.CallExpr:
			if p.IsCheck(f, e) || Exits(f, e) && p.isTestCode[f] {
				return true
			}
		case *ast.Ident:
			if helper := p.helperNamed(info.Uses[e]); helper != nil && p.mayFail(helper, seen) {
				return true
			}
		}
		return info.Types[e].IsValue() && IsT(info.TypeOf(e)) && p.handleEscapes(f, e)
	})
}

// helperNamed returns the function that an object is, if that is test code or takes a test's handle; or nil.
func (p *Program) helperNamed(o types.Object) *Func {
	if named, ok := o.(*types.Func); ok {
		if fn := p.Funcs[named.Origin()]; fn != nil && (p.isTestCode[fn.File] || TakesT(fn.Object)) {
			return fn
		}
	}
	return nil
}

// handleEscapes reports whether a use of a test's handle lets it get to code that mayFail does not read.
func (p *Program) handleEscapes(f *load.File, handle ast.Expr) bool {
	switch handle, parent := f.Outer(handle); parent := parent.(type) {
	case *ast.SelectorExpr:
		name := parent.Sel.Name
		if name != "Run" && name != "Fuzz" && name != "Cleanup" {
			return slices.Contains(failMethods, name)
		}
		call, _ := f.Parent(parent).(*ast.CallExpr)
		if call == nil || len(call.Args) == 0 {
			return true
		}
		body := call.Args[len(call.Args)-1]
		named, _ := ObjectOf(f, body).(*types.Func)
		_, isLiteral := body.(*ast.FuncLit)
		return !isLiteral && p.Funcs[named] == nil && name != "Cleanup"
	case *ast.CallExpr:
		callee := p.Funcs[Callee(f, parent)]
		return parent.Fun == handle || callee == nil || !TakesT(callee.Object)
	case *ast.AssignStmt: // as in "_ = t"
		return len(parent.Lhs) != 1 || !Discards(f, parent)
	}
	return true
}

// IsSetup reports whether a check fails a test only because some step gave an error,
// as in "if err != nil { t.Fatal(err) }".
func (p *Program) IsSetup(f *load.File, call *ast.CallExpr) bool {
	return p.isSetup(f, call, map[*Func]bool{})
}

// IsAssertion reports whether a call is a check of more than that.
func (p *Program) IsAssertion(f *load.File, call *ast.CallExpr) bool {
	return p.IsCheck(f, call) && !p.IsSetup(f, call)
}

func (p *Program) isSetup(f *load.File, call *ast.CallExpr, seen map[*Func]bool) bool {
	switch callee := Callee(f, call); p.EffectOf(f, call) {
	case Asserts:
		return callee != nil && slices.Contains(libraryNoError, callee.Name())
	case Helper:
		helper := p.Funcs[callee]
		if seen[helper] {
			return true
		}
		seen[helper] = true
		return !Has(helper.Body, func(inner *ast.CallExpr) bool {
			return p.IsCheck(helper.File, inner) && !p.isSetup(helper.File, inner, seen)
		})
	}
	block := f.Parent(f.Parent(call))
	guard, ok := f.Parent(block).(*ast.IfStmt)
	return ok && guard.Body == block && IsErrNotNil(f, guard.Cond)
}

// IsErrNotNil reports whether a condition is of the form "err != nil".
func IsErrNotNil(f *load.File, condition ast.Expr) bool {
	test, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && IsNil(f, test.Y) && IsError(f.Package.Info.TypeOf(test.X))
}
