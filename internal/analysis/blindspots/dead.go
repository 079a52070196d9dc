package blindspots

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A check is a statement that is evaluated when it is reached: an assertion, or the "if" around a t.Error.
type check struct {
	ast.Node
	setup  bool         // it only asks whether a step gave an error
	helper types.Object // the function inside the test that it calls, if so
	// way has the blocks and statements from the function's body down to the check.
	way []step
}

// guardsFixture reports whether the check only makes sure that a loop could make its files.
func (c check) guardsFixture(f *load.File) bool {
	return c.setup && slices.ContainsFunc(c.way, func(s step) bool {
		loop, ok := s.Node.(*ast.RangeStmt)
		return ok && checks.LaysOut(f, loop.Body)
	})
}

type step struct {
	ast.Node
	*record.Probe
}

// A body is a test or a helper, with its checks.
type body struct {
	*checks.Func
	test   string // its full name, if it is one
	checks []check
	skips  []*record.Probe
	rounds map[list][]*record.Probe // of its loops
}

// deadAssertions finds the checks of passing tests that were never evaluated.
func deadAssertions(s *study) func() {
	var bodies []*body
	doubles := map[*checks.Func]bool{}
	for _, d := range s.program.Doubles() {
		doubles[d.Func] = true
	}
	for _, f := range s.program.Tests {
		tests := load.TestsIn(f)
		for _, fn := range s.program.In(f) {
			b := &body{Func: fn, rounds: map[list][]*record.Probe{}}
			if slices.ContainsFunc(tests, func(t load.Test) bool { return t.Decl == fn.FuncDecl }) && strings.HasSuffix(f.Rel, "_test.go") {
				b.test = checks.TestName(f, fn.Name.Name)
			}
			// A fuzz target's seeds are not meant to reach all of it.
			if !doubles[fn] && !checks.Generated(f) && !strings.HasPrefix(fn.Name.Name, "Fuzz") && !strings.HasPrefix(fn.Name.Name, "Benchmark") && (s.chosen(f) || b.test == "") && s.touched(fn) {
				s.findChecks(b)
				s.needed[f] = true
				bodies = append(bodies, b)
			}
		}
	}
	return func() {
		for _, b := range bodies {
			if b.test != "" && s.tests[b.test].Status == runner.Passed {
				s.tellDead(b, []string{b.test}, func(p *record.Probe) bool { return p.Hit })
			} else if b.test == "" && len(b.checks) > 0 {
				s.tellDeadInHelper(b)
			}
		}
	}
}

func (s *study) findChecks(b *body) {
	f := b.File
	for n := range ast.Preorder(b.Body) {
		if loop, ok := n.(*ast.RangeStmt); ok {
			b.rounds[rangedOver(f, loop)] = append(b.rounds[rangedOver(f, loop)], s.plan.Probe(b.Func, placeOf(loop.Body)))
		}
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if checks.Skips(f, call) {
			b.skips = append(b.skips, s.plan.Probe(b.Func, placeOf(statementOf(f, call))))
		}
		var at ast.Node
		switch kind := s.program.KindOf(f, call); {
		case kind == checks.Fails && skipsAfter(b, call): // it says that something is missing, and checks no code
		case kind == checks.Fails:
			at = s.guardOf(f, statementOf(f, call))
		case kind != checks.Harmless || s.callsCheckingLiteral(b.Func, call):
			at = statementOf(f, call)
		}
		if at == nil || slices.ContainsFunc(b.checks, func(c check) bool { return c.Node == at }) {
			continue
		}
		c := check{Node: at, setup: s.program.IsSetup(f, call)}
		if s.callsCheckingLiteral(b.Func, call) {
			c.helper = checks.ObjectOf(f, call.Fun)
		}
		for n := at; n != ast.Node(b.FuncDecl); n = f.Parent(n) {
			if isBlock(f, n) || isStatement(f, n) {
				c.way = slices.Insert(c.way, 0, step{n, s.plan.Probe(b.Func, placeOf(n))})
			}
		}
		b.checks = append(b.checks, c)
	}
}

// skipsAfter reports whether a function that goes on from a call is sure to skip the test.
func skipsAfter(b *body, call *ast.CallExpr) bool {
	return slices.ContainsFunc(b.Body.List, func(s ast.Stmt) bool {
		if statement, ok := s.(*ast.ExprStmt); ok && s.Pos() > call.End() {
			later, ok := statement.X.(*ast.CallExpr)
			return ok && checks.Skips(b.File, later)
		}
		return false
	})
}

// mayRun reports whether a test, given by its full name, is of a suite that could run a file's code.
func (s *study) mayRun(test string, f *load.File) bool {
	return slices.ContainsFunc(s.whole.Suites, func(suite *load.Suite) bool { return test == suite.ImportPath+"."+shortTest(test) && s.links(suite, f) })
}

// failureMayRun reports whether a test that failed while it was recorded could have run a file's code.
func (s *study) failureMayRun(f *load.File) bool {
	for name, test := range s.tests {
		if test.Status == runner.Failed && s.mayRun(name, f) {
			return true
		}
	}
	return false
}

// tellDeadInHelper reports what no test has evaluated, and then the tests for which a helper evaluated nothing at all.
func (s *study) tellDeadInHelper(b *body) {
	entry := b.checks[0].way[0]
	fullNames := func(short string) (names []string) {
		for _, name := range slices.Sorted(maps.Keys(s.tests)) {
			if shortTest(name) == short && s.tests[name].Status == runner.Passed && s.mayRun(name, b.File) {
				names = append(names, name)
			}
		}
		return names
	}
	var users, idle []string
	for _, short := range slices.Sorted(maps.Keys(entry.By)) {
		users = append(users, fullNames(short)...)
		if !slices.ContainsFunc(b.checks, func(c check) bool { return c.way[len(c.way)-1].By[short] }) {
			idle = append(idle, fullNames(short)...)
		}
	}
	if !entry.Hit || len(users) == 0 && (len(entry.By) > 0 || s.failureMayRun(b.File)) {
		return
	}
	if !s.tellDead(b, users, func(p *record.Probe) bool { return p.Hit }) && len(idle) > 0 {
		b.checks = slices.DeleteFunc(b.checks, func(c check) bool { return c.guardsFixture(b.File) }) // a test may need none
		s.tellDead(b, idle, func(p *record.Probe) bool {
			return slices.ContainsFunc(idle, func(name string) bool { return p.By[shortTest(name)] })
		})
	}
}

// tellDead reports each place at which the way to some checks ended, and whether there was any.
func (s *study) tellDead(b *body, tests []string, reached func(*record.Probe) bool) bool {
	skipped := slices.ContainsFunc(b.skips, reached) || slices.ContainsFunc(tests, func(name string) bool {
		return slices.Contains(slices.Collect(maps.Values(s.tests[name].Rows)), runner.Skipped)
	})
	var ends []ast.Node
	dead, causes := map[ast.Node][]check{}, map[ast.Node]cause{}
	for _, c := range b.checks {
		at := slices.IndexFunc(c.way, func(step step) bool { return !reached(step.Probe) })
		if at < 1 {
			continue
		}
		end := c.way[at].Node
		why := s.causeOf(b, end, c.way[at-1].Node)
		if !isBlock(b.File, end) { // all that follows in its block is dead for the same reason
			end = c.way[at-1].Node
		}
		if why.text == "" || (why.sort == leftEarly || why.sort == cutShort) && skipped || why.sort == notTaken && b.test == "" || c.setup && (why.sort == notTaken || why.sort == cutShort) {
			continue
		}
		// Of several callbacks that share one helper, some may be there to show that they are not called.
		if why.sort == notCalled && c.helper != nil && slices.ContainsFunc(b.checks, func(other check) bool {
			return other.helper == c.helper && reached(other.way[len(other.way)-1].Probe)
		}) {
			continue
		}
		if dead[end] = append(dead[end], c); len(dead[end]) == 1 {
			ends, causes[end] = append(ends, end), why
		}
	}
	given := checks.Assignments(b.File, b.Body)
	for _, end := range slices.Clone(ends) { // a function of the test's own is dead for the reason that its call is
		for _, c := range dead[end] {
			ends = slices.DeleteFunc(ends, func(inner ast.Node) bool {
				return inner != end && causes[end].sort != notCalled && causes[inner].sort == notCalled &&
					slices.ContainsFunc(given[c.helper], func(a checks.Assignment) bool { return ast.Node(a.Value) == b.File.Parent(inner) })
			})
		}
	}
	for _, end := range ends {
		slices.SortStableFunc(dead[end], func(a, b check) int { return cmp.Compare(fmt.Sprint(a.setup), fmt.Sprint(b.setup)) })
		first, who := dead[end][0], "This check"
		if more := len(dead[end]) - 1; more > 0 {
			who = fmt.Sprintf("This check, like %d more beside it,", more)
		}
		var names []string
		for _, test := range tests {
			names = append(names, shortTest(test))
		}
		text, _, _ := strings.Cut(b.File.Text(first), "\n")
		s.Add(survey.Finding{
			Finding: report.Finding{
				Kind: "dead-assertion", Level: report.LevelNote, File: b.File.Rel, Line: b.File.Line(first.Pos()), Tests: tests,
				Message: fmt.Sprintf("%s was never evaluated in %s: %s.", who, cmp.Or(report.List(names), checks.Short(b.Object)), causes[end].text),
			},
			Key: checks.Short(b.Object) + ": " + strings.TrimSuffix(text, " {"), Spans: []survey.Span{survey.SpanOf(b.File, b.FuncDecl)},
		})
	}
	return len(ends) > 0
}
