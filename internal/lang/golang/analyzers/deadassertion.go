package analyzers

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// deadAssertion finds the checks of passing tests that were never evaluated:
//
//	for _, row := range Rows(0) { if row <= 0 { t.Error(row) } }
//
// It puts a probe on each block and statement on the path to a check. The first that was not reached gives the cause.
var deadAssertion = lang.DeadAssertion.With(planDeadAssertions)

// A testFunc is a test or a helper, with its checks.
type testFunc struct {
	*typed.Func
	*recording
	test   string // its full name, if it is a test
	checks []check
	skips  []*record.Probe
}

// A check is a statement that is evaluated when it is reached: an assertion, or the "if" around a t.Error.
type check struct {
	ast.Stmt
	isSetup bool         // it only asks whether a step gave an error
	closure types.Object // the helper inside the function that it calls, if any
	path    []step       // the blocks and statements from the function's body down to the check
}

type step struct {
	ast.Node
	*record.Probe
}

func (c check) probe() *record.Probe { return c.path[len(c.path)-1].Probe }

func (c check) asserts() bool { return !c.isSetup }

func planDeadAssertions(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	isDouble := map[*typed.Func]bool{}
	for _, d := range r.program.Doubles() {
		isDouble[d.Func] = true
	}
	for _, decl := range r.program.FuncsIn(handWritten(r.program.Tests)...) {
		// A fuzz target's seeds are not meant to reach all of it.
		partlyRun := strings.HasPrefix(decl.Name.Name, "Fuzz") || strings.HasPrefix(decl.Name.Name, "Benchmark")
		if isDouble[decl] || partlyRun || !r.isTouched(decl) {
			continue
		}
		fn := &testFunc{Func: decl, recording: r}
		if typed.IsTest(decl) {
			fn.test = typed.TestName(decl.File, decl.Name.Name)
		}
		if fn.test == "" || r.isChosen(decl.File) {
			fn.addProbes()
			r.needed[decl.File] = true
			r.afterRun(func() { fn.report(pass) })
		}
	}
	return nil
}

func (fn *testFunc) addProbes() {
	for call := range typed.Calls(fn.Body) {
		if typed.Skips(fn.File, call) {
			fn.skips = append(fn.skips, fn.plan.Probe(fn.Func, statementOf(fn.File, call)))
		}
		fn.addCheck(call)
	}
}

// addCheck adds the check that a call is part of, if there is one and it is new.
func (fn *testFunc) addCheck(call *ast.CallExpr) {
	f, c := fn.File, check{closure: fn.checkingClosure(call)}
	switch effect := fn.program.EffectOf(f, call); {
	case effect == typed.Fails && fn.skipsAfter(call): // it says that something is missing, and checks no code
	case effect == typed.Fails:
		c.Stmt = fn.guardOf(statementOf(f, call))
	case effect != typed.Harmless || c.closure != nil:
		c.Stmt = statementOf(f, call)
	}
	if c.Stmt == nil || slices.ContainsFunc(fn.checks, func(other check) bool { return other.Stmt == c.Stmt }) {
		return
	}
	c.isSetup = fn.program.IsSetup(f, call)
	for n := ast.Node(c.Stmt); n != ast.Node(fn.FuncDecl); n = f.Parent(n) {
		if isBlock(f, n) || isStatement(f, n) {
			c.path = slices.Insert(c.path, 0, step{n, fn.plan.Probe(fn.Func, n)})
		}
	}
	fn.checks = append(fn.checks, c)
}

// checkingClosure returns the variable that a call calls, if it holds a helper that is written inside the function.
func (fn *testFunc) checkingClosure(call *ast.CallExpr) types.Object {
	f := fn.File
	variable, _ := typed.ObjectOf(f, call.Fun).(*types.Var)
	if variable == nil {
		return nil
	}
	asserts := func(inner *ast.CallExpr) bool { return fn.program.IsAssertion(f, inner) }
	for _, a := range typed.Assignments(f, fn.Body)[variable] {
		literal, ok := a.Value.(*ast.FuncLit)
		if ok && !fn.program.AlwaysFails(f, literal.Body.List) && typed.Has(literal, asserts) {
			return variable
		}
	}
	return nil
}

// skipsAfter reports whether the function is sure to skip the test if it goes on from a call.
func (fn *testFunc) skipsAfter(call *ast.CallExpr) bool {
	return slices.ContainsFunc(fn.Body.List, func(s ast.Stmt) bool {
		return s.Pos() > call.End() && typed.Skips(fn.File, typed.CallOf(s))
	})
}

// guardOf returns the statement that decides whether a t.Error runs.
// If nothing does, the t.Error is there not to be reached, and it returns nil.
func (fn *testFunc) guardOf(failure ast.Stmt) (guard ast.Stmt) {
	f := fn.File
	block := f.Parent(failure)
	owner := f.Parent(block)
	switch owner.(type) {
	case *ast.FuncDecl, *ast.FuncLit, *ast.ForStmt, *ast.RangeStmt:
	default:
		return statementOf(f, owner)
	}
	list := typed.Statements(block)
	for _, before := range slices.Backward(list[:slices.Index(list, failure)]) {
		if guard != nil && fn.program.HasCheck(f, before) {
			break
		} else if typed.MayLeave(before) { // as in "if ok { continue }"; the first of several
			guard = before
		}
	}
	if guard == nil && typed.IsLoop(owner) {
		return statementOf(f, owner)
	}
	return guard
}

func wasHit(p *record.Probe) bool { return p.Hit }

func (fn *testFunc) report(pass *lang.Pass) {
	if fn.test != "" && fn.tests[fn.test].Status == runner.Passed {
		fn.reportDead(pass, []string{fn.test}, wasHit)
	} else if fn.test == "" && len(fn.checks) > 0 {
		fn.reportHelper(pass)
	}
}

// reportHelper reports what no test has evaluated, or else the tests for which the helper evaluated nothing at all.
func (fn *testFunc) reportHelper(pass *lang.Pass) {
	entry := fn.checks[0].path[0]
	passed := fn.possibleCallers(runner.Passed)
	var users, idle []string
	for _, short := range slices.Sorted(maps.Keys(entry.By)) {
		names := slices.DeleteFunc(slices.Clone(passed), func(name string) bool { return shortName(name) != short })
		users = append(users, names...)
		if !slices.ContainsFunc(fn.checks, func(c check) bool { return c.probe().By[short] }) {
			idle = append(idle, names...)
		}
	}
	onlyFailedUsers := len(users) == 0 && (len(entry.By) > 0 || len(fn.possibleCallers(runner.Failed)) > 0)
	if !entry.Hit || onlyFailedUsers {
		return
	}
	if reported := fn.reportDead(pass, users, wasHit); reported || len(idle) == 0 {
		return
	}
	fn.checks = slices.DeleteFunc(fn.checks, fn.guardsFixture) // a test may need no files
	fn.reportDead(pass, idle, func(p *record.Probe) bool {
		return slices.ContainsFunc(idle, func(name string) bool { return p.By[shortName(name)] })
	})
}

// possibleCallers returns, in order, the full names of the tests with some status whose binary may hold the function.
func (fn *testFunc) possibleCallers(status runner.Status) (names []string) {
	for _, suite := range fn.whole.Suites {
		if !fn.mayLink(suite, fn.File) {
			continue
		}
		for name, test := range fn.tests {
			if test.Status == status && name == suite.ImportPath+"."+shortName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// A deadGroup is the checks that were not evaluated for one cause.
type deadGroup struct {
	at ast.Node // the block that was not entered, or not run to its end
	cause
	checks []check
}

// reportDead reports each group of checks that some tests did not reach, and whether there was any.
func (fn *testFunc) reportDead(pass *lang.Pass, tests []string, reached func(*record.Probe) bool) bool {
	var names []string
	for _, test := range tests {
		names = append(names, shortName(test))
	}
	groups := fn.withoutUncalledClosures(fn.deadGroups(tests, reached))
	for _, g := range groups {
		first := g.checks[max(0, slices.IndexFunc(g.checks, check.asserts))]
		subject := "This check"
		if more := len(g.checks) - 1; more > 0 {
			subject = fmt.Sprintf("This check, like %d more beside it,", more)
		}
		firstLine, _, _ := strings.Cut(fn.File.Text(first), "\n")
		where := cmp.Or(report.List(names), fn.Short())
		pass.Report(lang.Diagnostic{
			File: fn.File.Rel, Line: fn.File.Line(first.Pos()), Tests: tests, Related: funcSpans(fn.Func),
			Key:     fn.Short() + ": " + strings.TrimSuffix(firstLine, " {"),
			Message: fmt.Sprintf("%s was never evaluated in %s: %s.", subject, where, g.text),
		})
	}
	return len(groups) > 0
}

func (fn *testFunc) deadGroups(tests []string, reached func(*record.Probe) bool) (groups []deadGroup) {
	skipped := slices.ContainsFunc(fn.skips, reached) || slices.ContainsFunc(tests, func(name string) bool {
		return slices.Contains(slices.Collect(maps.Values(fn.tests[name].Subtests)), runner.Skipped)
	})
	isMissed := func(s step) bool { return !reached(s.Probe) }
	isDead := func(c check) bool { return slices.ContainsFunc(c.path, isMissed) }
	evaluated := slices.DeleteFunc(slices.Clone(fn.checks), isDead)
	for _, c := range fn.checks {
		missed := slices.IndexFunc(c.path, isMissed)
		if missed < 1 {
			continue
		}
		at, outer := c.path[missed].Node, c.path[missed-1].Node
		why := fn.causeOf(at, outer)
		if fn.isExcused(c, why.kind, skipped, evaluated) || fn.isSpare(why.gate, evaluated) {
			continue
		}
		if !isBlock(fn.File, at) { // all that follows in its block is dead for the same reason
			at = outer
		}
		if i := slices.IndexFunc(groups, func(g deadGroup) bool { return g.at == at }); i >= 0 {
			groups[i].checks = append(groups[i].checks, c)
		} else {
			groups = append(groups, deadGroup{at, why, []check{c}})
		}
	}
	return groups
}

// isExcused reports whether a check may well go unevaluated for some cause.
func (fn *testFunc) isExcused(c check, why causeKind, skipped bool, evaluated []check) bool {
	switch why {
	case intended:
		return true
	case leftEarly:
		return skipped
	case cutShort: // outside a goroutine that is a panic, which a test that checks something else has expected
		inGoroutine := slices.ContainsFunc(c.path, func(s step) bool {
			_, starts := s.Node.(*ast.GoStmt)
			return starts
		})
		return skipped || c.isSetup || !inGoroutine && slices.ContainsFunc(evaluated, check.asserts)
	case notTaken:
		return fn.test == "" || c.isSetup
	case notCalled: // of several callbacks that share one helper, some may be there to show that they are not called
		sharesHelper := func(other check) bool { return other.closure == c.closure }
		return c.closure != nil && slices.ContainsFunc(evaluated, sharesHelper)
	}
	return false
}

// withoutUncalledClosures drops the group inside a closure whose call is dead, since that has the real cause.
func (fn *testFunc) withoutUncalledClosures(groups []deadGroup) []deadGroup {
	assignments := typed.Assignments(fn.File, fn.Body)
	hasDeadCall := map[ast.Node]bool{} // by a closure's body
	for _, g := range groups {
		for _, c := range g.checks {
			for _, a := range assignments[c.closure] {
				if literal, ok := a.Value.(*ast.FuncLit); ok && g.kind != notCalled {
					hasDeadCall[literal.Body] = true
				}
			}
		}
	}
	return slices.DeleteFunc(groups, func(g deadGroup) bool { return g.kind == notCalled && hasDeadCall[g.at] })
}

var (
	makesFixture    = regexp.MustCompile(`^(os|io/ioutil)\.(WriteFile|Create|Mkdir|MkdirAll|Symlink|Setenv)$`)
	fixturePackages = strings.Fields("bytes errors fmt io io/fs io/ioutil os path path/filepath strings testing")
)

// guardsFixture reports whether a check only makes sure that a loop could make files or settings,
// and that loop calls nothing that could be under test.
func (fn *testFunc) guardsFixture(c check) bool {
	f := fn.File
	makes := func(call *ast.CallExpr) bool { return makesFixture.MatchString(typed.CalleeName(f, call)) }
	mayBeUnderTest := func(call *ast.CallExpr) bool {
		callee := typed.Callee(f, call)
		isPlumbing := callee != nil && callee.Pkg() != nil && slices.Contains(fixturePackages, callee.Pkg().Path())
		return !isPlumbing && f.Builtin(call) == "" && !f.Conversion(call)
	}
	return c.isSetup && slices.ContainsFunc(c.path, func(s step) bool {
		loop, ok := s.Node.(*ast.RangeStmt)
		return ok && typed.Has(loop.Body, makes) && !typed.Has(loop.Body, mayBeUnderTest)
	})
}
