package checks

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
	failMethods = []string{"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"}
	skipMethods = []string{"Skip", "Skipf", "SkipNow"}
	// assertions matches the packages whose functions and methods fail a test if something does not hold.
	assertions = regexp.MustCompile(`/testify/(assert|require)$|^gotest\.tools/.*assert$|/matryer/is$|/quicktest$|/go-quicktest/qt$|/gomega(/types)?$|/shoenig/test(/must)?$|/alecthomas/assert`)
	outright   = regexp.MustCompile(`^Fail(Now)?f?$`)
	notChecks  = regexp.MustCompile(`^(New\w*|Objects\w+|CallerInfo|Check?er)$`)
)

// IsT reports whether a type is that of a test's handle: testing's own, or an interface that stands for it.
func IsT(t types.Type) bool {
	if t == nil {
		return false
	} else if named := NamedOf(t); named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "testing" {
		return slices.Contains([]string{"T", "B", "F", "TB", "common"}, named.Obj().Name())
	}
	face, ok := t.Underlying().(*types.Interface)
	if !ok {
		return false
	}
	fails := false
	for m := range face.Methods() {
		if slices.Contains([]string{"Debug", "Debugf", "Info", "Infof", "Printf", "Warn", "Warnf"}, m.Name()) { // a logger
			return false
		}
		fails = fails || slices.Contains(failMethods, m.Name()) && m.Signature().Results().Len() == 0
	}
	return fails
}

// tMethod returns the name of the method of a test's handle that a selector picks, or "".
func tMethod(f *load.File, e ast.Expr) string {
	selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok || f.Package.Info.Selections[selector] == nil {
		return ""
	}
	selection := f.Package.Info.Selections[selector]
	if method, ok := selection.Obj().(*types.Func); ok && (IsT(selection.Recv()) || IsT(method.Signature().Recv().Type())) {
		return method.Name()
	}
	return ""
}

// Skips reports whether a call skips the test.
func Skips(f *load.File, call *ast.CallExpr) bool {
	return slices.Contains(skipMethods, tMethod(f, call.Fun))
}

// A Kind is what a call can do to a test.
type Kind int

const (
	Harmless Kind = iota
	Fails         // whenever it runs
	Asserts       // it fails if something does not hold
	Helps         // it is the user's own, and has either inside
)

// KindOf goes by what is sure, so a call that is harmless here may still fail a test; see [Program.MayFail].
func (p *Program) KindOf(f *load.File, call *ast.CallExpr) Kind {
	callee := Callee(f, call)
	switch {
	case slices.Contains(failMethods, tMethod(f, call.Fun)):
		return Fails
	case callee == nil && isAssertionFunc(f.Package.Info.TypeOf(call.Fun)) && !f.Conversion(call):
		return Asserts
	case callee == nil || callee.Pkg() == nil:
		return Harmless
	case assertions.MatchString(callee.Pkg().Path()) && outright.MatchString(callee.Name()):
		return Fails
	case assertions.MatchString(callee.Pkg().Path()) && !notChecks.MatchString(callee.Name()):
		return Asserts
	case !p.fails[p.Funcs[callee]]:
		return Harmless
	case p.AlwaysFails(p.Funcs[callee].File, p.Funcs[callee].Body.List):
		return Fails
	}
	return Helps
}

// isAssertionFunc reports whether a type is like testify's ErrorAssertionFunc, which a table's rows hold.
func isAssertionFunc(t types.Type) bool {
	named := NamedOf(t)
	return named != nil && strings.HasSuffix(named.Obj().Name(), "AssertionFunc") && assertions.MatchString(named.Obj().Pkg().Path())
}

// AlwaysFails reports whether some statements fail the test on every way through them.
func (p *Program) AlwaysFails(f *load.File, list []ast.Stmt) bool {
	for _, s := range list {
		if statement, ok := s.(*ast.ExprStmt); ok {
			call, _ := statement.X.(*ast.CallExpr)
			if call != nil && (slices.Contains(failMethods, tMethod(f, call.Fun)) || p.failsOutright(f, call)) {
				return true
			}
		} else if choice, ok := s.(*ast.IfStmt); ok && choice.Else != nil && p.AlwaysFails(f, choice.Body.List) && p.AlwaysFails(f, []ast.Stmt{choice.Else}) {
			return true
		} else if block, ok := s.(*ast.BlockStmt); ok && p.AlwaysFails(f, block.List) {
			return true
		} else if Leaves(s) {
			return false
		}
	}
	return false
}

func (p *Program) failsOutright(f *load.File, call *ast.CallExpr) bool {
	callee := Callee(f, call)
	if callee == nil || callee.Pkg() == nil {
		return false
	} else if helper := p.Funcs[callee]; helper != nil { // one level, so that recursion ends
		return slices.ContainsFunc(helper.Body.List, func(s ast.Stmt) bool {
			statement, _ := s.(*ast.ExprStmt)
			if statement == nil {
				return false
			}
			inner, _ := statement.X.(*ast.CallExpr)
			return inner != nil && slices.Contains(failMethods, tMethod(helper.File, inner.Fun))
		}) && len(Returns(helper.Body)) == 0
	}
	return assertions.MatchString(callee.Pkg().Path()) && outright.MatchString(callee.Name())
}

// Leaves reports whether a statement has a return or a jump in it.
func Leaves(s ast.Stmt) (found bool) {
	ast.Inspect(s, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			found = true
		case *ast.FuncLit:
			return false
		}
		return !found
	})
	return found
}

// findFailing marks the functions on the tests' side that have a check inside, at any depth.
func (p *Program) findFailing() {
	p.fails = map[*Func]bool{}
	for more := true; more; {
		more = false
		for _, fn := range p.Funcs {
			if p.fails[fn] || !p.testSide[fn.File] {
				continue
			}
			for n := range ast.Preorder(fn.Body) {
				if call, ok := n.(*ast.CallExpr); ok && p.KindOf(fn.File, call) != Harmless {
					p.fails[fn], more = true, true
					break
				}
			}
		}
	}
}

var enders = regexp.MustCompile(`^(os\.Exit|log\.(Fatal|Panic)(f|ln)?|\(\*log\.Logger\)\.(Fatal|Panic)(f|ln)?)$`)

// Ends reports whether a call ends the program on purpose.
func Ends(f *load.File, call *ast.CallExpr) bool {
	callee := Callee(f, call)
	return f.Builtin(call) == "panic" || callee != nil && enders.MatchString(callee.FullName())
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
	for n := range ast.Preorder(fn.Body) {
		e, ok := n.(ast.Expr)
		if !ok {
			continue
		}
		if call, ok := e.(*ast.CallExpr); ok && (p.KindOf(f, call) != Harmless || Ends(f, call) && p.testSide[f]) {
			return true
		}
		if name, ok := e.(*ast.Ident); ok {
			if named, ok := info.Uses[name].(*types.Func); ok {
				if other := p.Funcs[named.Origin()]; other != nil && (p.testSide[other.File] || TakesT(other.Object)) && p.mayFail(other, seen) {
					return true
				}
			}
		}
		if info.Types[e].IsValue() && IsT(info.TypeOf(e)) && !p.keeps(f, e) {
			return true
		}
	}
	return false
}

// TakesT reports whether a function is given a test's handle.
func TakesT(fn *types.Func) bool {
	return slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), func(v *types.Var) bool { return IsT(v.Type()) })
}

// keeps reports whether a use of a test's handle leaves it in sight.
func (p *Program) keeps(f *load.File, handle ast.Expr) bool {
	switch handle, parent := f.Outer(handle); parent := parent.(type) {
	case *ast.SelectorExpr:
		call, _ := f.Parent(parent).(*ast.CallExpr)
		if name := parent.Sel.Name; name == "Run" || name == "Fuzz" || name == "Cleanup" {
			if call == nil || len(call.Args) == 0 {
				return false
			}
			body := call.Args[len(call.Args)-1]
			named, _ := ObjectOf(f, body).(*types.Func)
			_, literal := body.(*ast.FuncLit)
			return literal || p.Funcs[named] != nil || name == "Cleanup"
		}
		return !slices.Contains(failMethods, parent.Sel.Name)
	case *ast.CallExpr:
		callee := p.Funcs[Callee(f, parent)]
		return parent.Fun != handle && callee != nil && TakesT(callee.Object)
	case *ast.AssignStmt: // as in "_ = t"
		name, _ := parent.Lhs[0].(*ast.Ident)
		return len(parent.Lhs) == 1 && name != nil && name.Name == "_"
	}
	return false
}

// IsSetup reports whether a call fails a test only because some step gave an error, as in "if err != nil { t.Fatal(err) }".
func (p *Program) IsSetup(f *load.File, call *ast.CallExpr) bool {
	return p.isSetup(f, call, map[*Func]bool{})
}

func (p *Program) isSetup(f *load.File, call *ast.CallExpr, seen map[*Func]bool) bool {
	switch callee := Callee(f, call); p.KindOf(f, call) {
	case Asserts:
		return callee != nil && slices.Contains([]string{"NoError", "NoErrorf", "NilError", "NoErr"}, callee.Name())
	case Helps:
		helper := p.Funcs[callee]
		if seen[helper] {
			return true
		}
		seen[helper] = true
		for n := range ast.Preorder(helper.Body) {
			if inner, ok := n.(*ast.CallExpr); ok && p.KindOf(helper.File, inner) != Harmless && !p.isSetup(helper.File, inner, seen) {
				return false
			}
		}
		return true
	}
	guard, ok := f.Parent(f.Parent(f.Parent(call))).(*ast.IfStmt)
	return ok && guard.Body == f.Parent(f.Parent(call)) && HasFailed(f, guard.Cond)
}

// HasFailed reports whether a condition is of the form "err != nil".
func HasFailed(f *load.File, condition ast.Expr) bool {
	test, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && IsNil(f, test.Y) && IsError(f.Package.Info.TypeOf(test.X))
}

// TestName returns the full name of a test in a file.
func TestName(f *load.File, name string) string {
	path := f.Package.ImportPath
	if strings.HasSuffix(f.Syntax.Name.Name, "_test") {
		path = strings.TrimSuffix(path, "_test")
	}
	return path + "." + name
}
