package analyzers

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// noAssertion finds the tests that check nothing:
//
//	func TestRows(t *testing.T) { t.Log(Rows(2)) }
var noAssertion = lang.NoAssertion.With(findTestsWithNoAssertion)

func findTestsWithNoAssertion(pass *lang.Pass) error {
	p := pass.Facts.(*typed.Program)
	for _, fn := range p.FuncsIn(handWritten(p.Tests)...) {
		f, name := fn.File, fn.Short()
		namedLikeTest := typed.IsTestFile(f) && strings.HasPrefix(fn.Name.Name, "Test")
		if !namedLikeTest || !typed.IsTest(fn) && !inSuiteWithHarmlessHooks(p, fn) {
			continue
		}
		if isAboutCrashes(fn) || p.MayFail(fn) || hasOtherPurpose(p, fn) || endsInStop(fn) {
			continue
		}
		pass.Report(lang.Diagnostic{
			File: f.Rel, Line: f.Line(fn.Pos()), Key: name, Related: funcSpans(fn),
			Tests:   []string{typed.TestName(f, name)},
			Message: name + " cannot fail, except by a crash or a hang. Check what it computes.",
		})
	}
	return nil
}

var (
	crashName = regexp.MustCompile(`(Panic|Crash|Race|Racy|Deadlock|Hang)(s|es|ing|king)?($|[A-Z_\d])|` +
		`Concurren|Thread|Goroutines|_(panic|crash|race|deadlock|hang)|` +
		`(?i:issue|bug)_?\d|Regression|Coverage|Smoke|Fuzz|Random|(Nil|No[Oo]p|Leaks?)($|[A-Z_\d])`)
	crashWords = regexp.MustCompile(`(?i)\b(panic(s|ked|king)?|crash(es|ed|ing)?|deadlock(s|ed|ing)?|hang(s|ing)?|` +
		`(data )?races?|(not|n't|never|without)\s+block(s|ing)?|compile[ -](only|test|time)|` +
		`regression|issues?[ /#]+\d+)\b`)
	pollName  = regexp.MustCompile(`(?i)(^|\.)(eventually|wait(for|until)|await)\w*$`)
	suiteHook = regexp.MustCompile(`^(Setup|TearDown|BeforeTest|AfterTest)`)
)

// isAboutCrashes reports whether a test's name or comments say that it is about a crash, a hang or the compiler,
// or that it gives the input of an old bug, a random one or nil.
func isAboutCrashes(test *typed.Func) bool {
	saysSo := func(c *ast.CommentGroup) bool {
		return (c == test.Doc || typed.Contains(test, c)) && crashWords.MatchString(c.Text())
	}
	return crashName.MatchString(test.Short()) || slices.ContainsFunc(test.File.Syntax.Comments, saysSo)
}

var stopping = regexp.MustCompile(`\.(Stop|Close|Shutdown|Wait|Cancel|Unlock)\w*$`)

// endsInStop reports whether a short test only makes something and stops it, so that its point is that this returns.
func endsInStop(test *typed.Func) bool {
	steps := test.Body.List
	if len(steps) == 0 || len(steps) > 3 {
		return false
	}
	last := typed.CallOf(steps[len(steps)-1])
	return last != nil && stopping.MatchString(test.File.Text(last.Fun))
}

// inSuiteWithHarmlessHooks reports whether a method is of a testify suite whose set-up and teardown cannot fail a test.
// Those that verify mocks can.
func inSuiteWithHarmlessHooks(p *typed.Program, fn *typed.Func) (isSuite bool) {
	if typed.Receiver(fn.Object) == nil {
		return false
	}
	for selection := range typed.MethodsOf(typed.Receiver(fn.Object)).Methods() {
		method := selection.Obj().(*types.Func)
		isSuite = isSuite || method.Pkg() != nil && strings.HasSuffix(method.Pkg().Path(), "/testify/suite")
		if hook := p.Funcs[method]; hook != nil && suiteHook.MatchString(method.Name()) && p.MayFail(hook) {
			return false
		}
	}
	return isSuite
}

// hasOtherPurpose reports whether a test is there for the compiler, waits for a signal from the code, or always skips.
func hasOtherPurpose(p *typed.Program, test *typed.Func) bool {
	f := test.File
	return typed.Has(test.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			return n.Type != nil && len(n.Values) > 0 && (n.Names[0].Name == "_" || onlyShowsConformance(test, n))
		case *ast.UnaryExpr:
			_, isStatement := f.Parent(n).(*ast.ExprStmt)
			return isStatement && n.Op == token.ARROW && isSignalFromCode(p, test, n.X)
		case *ast.RangeStmt:
			return n.Key == nil && typed.Is[*types.Chan](f.Package.Info.TypeOf(n.X)) && isSignalFromCode(p, test, n.X)
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && typed.CalleeName(f, n) == "(*sync.WaitGroup).Wait" {
				return isSignalFromCode(p, test, method.X)
			}
			return pollName.MatchString(f.Text(n.Fun)) ||
				typed.Skips(f, n) && f.Parent(f.Parent(n)) == ast.Node(test.Body)
		}
		return false
	})
}

// onlyShowsConformance reports whether a test puts a value into an interface, and then does no more than
// to name it or to call its methods for nothing:
//
//	var s Store = &Disk{}
//	_ = s.Size()
func onlyShowsConformance(test *typed.Func, spec *ast.ValueSpec) bool {
	f := test.File
	variable := f.Package.Info.Defs[spec.Names[0]]
	doesMore := func(s ast.Stmt) bool {
		blank, ok := s.(*ast.AssignStmt)
		if !ok || !typed.Discards(f, blank) {
			return !typed.Contains(s, spec)
		}
		used := blank.Rhs[0]
		if call, ok := used.(*ast.CallExpr); ok && len(call.Args) == 0 {
			used = call.Fun
		}
		if method, ok := used.(*ast.SelectorExpr); ok {
			used = method.X
		}
		return typed.ObjectOf(f, used) != variable
	}
	return types.IsInterface(variable.Type()) && !slices.ContainsFunc(test.Body.List, doesMore)
}

// isSignalFromCode reports whether a channel or a wait group is a field, or a result of the code under test,
// or is in something that the code is given.
func isSignalFromCode(p *typed.Program, test *typed.Func, signal ast.Expr) bool {
	f := test.File
	if _, isField := signal.(*ast.SelectorExpr); isField { // of the code, or of a double that the code is given
		return true
	}
	variable := typed.ObjectOf(f, signal)
	if variable != nil && isPassedToCode(p, test, variable) {
		return true
	}
	if given := typed.Assignments(f, test.Body)[variable]; len(given) == 1 && given[0].Value != nil {
		signal = given[0].Value
	}
	if call, ok := signal.(*ast.CallExpr); ok {
		signal = call.Fun
	}
	if selector, ok := signal.(*ast.SelectorExpr); ok {
		signal = selector.Sel
	}
	source := typed.ObjectOf(f, signal)
	return source != nil && p.Declares(source)
}

func isPassedToCode(p *typed.Program, test *typed.Func, variable types.Object) bool {
	return typed.Has(test.Body, func(call *ast.CallExpr) bool {
		callee := typed.Callee(test.File, call)
		return callee != nil && p.Declares(callee) && typed.Has(call, func(name *ast.Ident) bool {
			return name.Pos() > call.Lparen && test.File.Package.Info.Uses[name] == variable
		})
	})
}
