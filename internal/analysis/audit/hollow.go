package audit

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// aboutCrashes matches the names of tests for which not crashing is the point.
var aboutCrashes = regexp.MustCompile(`(Panic|Crash|Race|Racy|Deadlock|Hang)(s|es|ing|king)?($|[A-Z_\d])|Concurren|Thread|Goroutines|_(panic|crash|race|deadlock|hang)`)

// hollowTests finds those that cannot fail, except by a crash or a hang.
func hollowTests(s *survey.Survey, p *checks.Program) {
	for _, f := range p.Tests {
		if !strings.HasSuffix(f.Rel, "_test.go") || checks.Generated(f) {
			continue
		}
		tests := load.TestsIn(f)
		for _, fn := range p.In(f) {
			name, plain := checks.Short(fn.Object), slices.ContainsFunc(tests, func(test load.Test) bool { return test.Decl == fn.FuncDecl })
			if !strings.HasPrefix(fn.Name.Name, "Test") || !plain && !inQuietSuite(p, fn) || aboutCrashes.MatchString(name) || p.MayFail(fn) || hasOtherPoint(p, f, fn.Body) || saysSo(fn) {
				continue
			}
			s.Add(survey.Finding{
				Finding: report.Finding{
					Kind: "no-assertion", Level: report.LevelNote, File: f.Rel, Line: f.Line(fn.Pos()), Tests: []string{checks.TestName(f, name)},
					Message: name + " cannot fail, except by a crash or a hang. Check what it computes.",
				},
				Key: name, Spans: []survey.Span{survey.SpanOf(f, fn)},
			})
		}
	}
}

// inQuietSuite reports whether a method is of a testify suite whose set-up and teardown cannot fail a test, as they do with mocks.
func inQuietSuite(p *checks.Program, fn *checks.Func) (suite bool) {
	if checks.Receiver(fn.Object) == nil {
		return false
	}
	for selection := range types.NewMethodSet(types.NewPointer(checks.Receiver(fn.Object))).Methods() {
		method := selection.Obj().(*types.Func)
		suite = suite || method.Pkg() != nil && strings.HasSuffix(method.Pkg().Path(), "/testify/suite")
		if hook := p.Funcs[method]; hook != nil && suiteHook.MatchString(method.Name()) && p.MayFail(hook) {
			return false
		}
	}
	return suite
}

var suiteHook = regexp.MustCompile(`^(Setup|TearDown|BeforeTest|AfterTest)`)

// hasOtherPoint reports whether a test is always skipped, waits for a signal of the code's, or is there for the compiler.
func hasOtherPoint(p *checks.Program, f *load.File, body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			if n.Type != nil && len(n.Values) > 0 && (n.Names[0].Name == "_" || onlyFits(f, body, n)) {
				return true
			}
		case *ast.UnaryExpr:
			if _, alone := f.Parent(n).(*ast.ExprStmt); alone && n.Op == token.ARROW && isOfCode(p, f, body, n.X) {
				return true
			}
		case *ast.RangeStmt:
			if _, waits := f.Package.Info.TypeOf(n.X).Underlying().(*types.Chan); waits && n.Key == nil && isOfCode(p, f, body, n.X) {
				return true
			}
		case *ast.CallExpr:
			method, _ := n.Fun.(*ast.SelectorExpr)
			if callee := checks.Callee(f, n); method != nil && callee != nil && callee.FullName() == "(*sync.WaitGroup).Wait" && isOfCode(p, f, body, method.X) {
				return true
			} else if checks.Skips(f, n) && f.Parent(f.Parent(n)) == ast.Node(body) {
				return true
			}
		}
	}
	return false
}

// onlyFits reports whether a test puts a value into an interface, and then does no more than to name it or call its methods for nothing:
//
//	var s Store = &Disk{}
//	_ = s.Size()
func onlyFits(f *load.File, body *ast.BlockStmt, spec *ast.ValueSpec) bool {
	variable := f.Package.Info.Defs[spec.Names[0]]
	return types.IsInterface(variable.Type()) && !slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		blank, ok := s.(*ast.AssignStmt)
		if !ok || slices.ContainsFunc(blank.Lhs, func(e ast.Expr) bool { return f.Text(e) != "_" }) {
			return spec.Pos() < s.Pos() || s.End() < spec.End()
		}
		used := blank.Rhs[0]
		if call, ok := used.(*ast.CallExpr); ok && len(call.Args) == 0 {
			used = call.Fun
		}
		if method, ok := used.(*ast.SelectorExpr); ok {
			used = method.X
		}
		return checks.ObjectOf(f, used) != variable
	})
}

// isOfCode reports whether a signal is a field or a result that the code under test declares, or is in something that the code is given.
func isOfCode(p *checks.Program, f *load.File, body *ast.BlockStmt, channel ast.Expr) bool {
	if variable := checks.ObjectOf(f, channel); variable != nil && isHandedOver(p, f, body, variable) {
		return true
	}
	if given := checks.Assignments(f, body)[checks.ObjectOf(f, channel)]; len(given) == 1 && given[0].Value != nil {
		channel = given[0].Value
	}
	if call, ok := channel.(*ast.CallExpr); ok {
		channel = call.Fun
	}
	if selector, ok := channel.(*ast.SelectorExpr); ok {
		channel = selector.Sel
	}
	source := checks.ObjectOf(f, channel)
	return source != nil && p.Declares(source)
}

func isHandedOver(p *checks.Program, f *load.File, body *ast.BlockStmt, variable types.Object) bool {
	for n := range ast.Preorder(body) {
		if name, ok := n.(*ast.Ident); !ok || f.Package.Info.Uses[name] != variable {
			continue
		}
		for around := n; around != ast.Node(body); around = f.Parent(around) {
			if call, ok := around.(*ast.CallExpr); ok && n.Pos() > call.Lparen && checks.Callee(f, call) != nil && p.Declares(checks.Callee(f, call)) {
				return true
			}
		}
	}
	return false
}

var crashWords = regexp.MustCompile(`(?i)\b(panic(s|ked|king)?|crash(es|ed|ing)?|deadlock(s|ed|ing)?|hang(s|ing)?|(data )?races?|(not|n't|never|without) block(s|ing)?|compile[ -](only|test|time))\b`)

// saysSo reports whether a comment of a test's says that it is about a crash, a hang or the compiler.
func saysSo(test *checks.Func) bool {
	return slices.ContainsFunc(test.File.Syntax.Comments, func(c *ast.CommentGroup) bool {
		return (c == test.Doc || test.Pos() < c.Pos() && c.Pos() < test.End()) && crashWords.MatchString(c.Text())
	})
}
