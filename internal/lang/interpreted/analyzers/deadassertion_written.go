package analyzers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// reportHollow reports the checks of a file that are written so that they cannot fail, and the tests that are kept
// from running. It returns those checks.
func (p *program) reportHollow(pass *lang.Pass, f *flow.File) map[*flow.Node]bool {
	type cause struct {
		fn  *flow.Node
		why string
	}
	var causes []cause
	hollow, statements := map[*flow.Node]bool{}, map[cause][]*flow.Node{}
	for s := range f.Nodes(flow.Do, flow.Assert, flow.Return, flow.Try, flow.With) {
		fn := cmp.Or(p.testAround(s), s.Enclosing(flow.Function))
		if fn == nil || isOff(fn) {
			continue
		}
		c := cause{fn, cmp.Or(p.miswritten(s), p.unawaited(s), p.swallowed(s))}
		if c.why == "" {
			continue
		} else if statements[c] = append(statements[c], s); len(statements[c]) == 1 {
			causes = append(causes, c)
		}
		for _, check := range append(p.checksIn(s), s) {
			hollow[check] = true
		}
	}
	for _, c := range causes {
		message := fmt.Sprintf("%s cannot fail %s: %s.", theseChecks(statements[c]), p.titleOf(c.fn), c.why)
		pass.Report(p.deadCheck(statements[c][0], c.fn, message))
	}
	p.reportReplaced(pass, f)
	p.reportFocused(pass, f)
	return hollow
}

var (
	// notAMockCheck matches names that look like the checks of a Mock, which makes up an attribute for each.
	notAMockCheck = regexp.MustCompile(`^((not_)?(called|awaited)_\w+|not_(called|awaited)|any_(call|await)|has_calls|` +
		`(assret|asert|aseert|assrt)_\w+)$`)
	mockCheck = regexp.MustCompile(`^assert_(not_called|not_awaited|called|awaited|any_call|has_calls)`)
	// uncalledMatcher matches the ends of an expect chain that are methods. Chai's others are getters that check.
	uncalledMatcher = regexp.MustCompile(`^(to[A-Z]\w*|not|resolves|rejects|to|be|equals?|eql|eq|throws?|include|` +
		`contain|match)$`)
)

// miswritten says why a statement that is meant as a check is none, or returns "".
func (p *program) miswritten(s *flow.Node) string {
	if s.Is(flow.Assert) {
		return p.alwaysTrue(s.Test)
	}
	value, name := s.Value, lastWord(s.Value)
	isExpect := rootOf(value).Is(flow.Name) && rootOf(value).Name == "expect"
	switch {
	case s.Is(flow.Do) && isBareComparison(s) && p.isBesideChecks(s):
		return "the comparison is dropped. Assert it"
	case !s.Is(flow.Do) && !s.Parent.Has(flow.Inline):
	case !p.isPython() && isExpect && value.Is(flow.Call) && name == "expect" && !value.Value.Is(flow.Member):
		return "it has no matcher. Add one"
	case !p.isPython() && isExpect && value.Is(flow.Member) && uncalledMatcher.MatchString(name):
		return name + " is never called"
	case !p.isPython() || !s.Is(flow.Do):
	case value.Is(flow.Member) && assertionWord.MatchString(name):
		return name + " is never called"
	case value.Is(flow.Call, flow.Member) && p.isUnknownMockCheck(value):
		return fmt.Sprintf("a mock has no %s, and makes one up that checks nothing. Its checks start with assert_", name)
	case expectsError(value) && len(value.Items) == 1 && !p.isInsideExpected(s):
		return "it is given nothing to run. Use it in a with statement"
	case name == "assertTrue" && value.Is(flow.Call) && value.Positional(1).Is(flow.Constant, flow.List, flow.Object):
		return "assertTrue takes its second argument for a message, so nothing is compared. Use assertEqual"
	case name == "assertTrue" && value.Is(flow.Call):
		return p.alwaysTrue(value.Positional(0))
	}
	return ""
}

// alwaysTrue says why a value that Python asserts is true whatever the code does, or returns "".
func (p *program) alwaysTrue(tested *flow.Node) string {
	isTruthy := func(n *flow.Node) bool {
		return n.Is(flow.Text, flow.Constant) && !slices.Contains([]string{"", "0", "null", "false"}, n.Name)
	}
	switch name := lastWord(tested); {
	case tested.Has(flow.Tuple) && len(tested.Items) > 0:
		return "it asserts a tuple, which is always true. Drop the brackets"
	case tested.Has(flow.Lazy):
		return "it asserts a generator, which is always true. Put all() round it"
	case tested.Is(flow.Logic) && tested.Name == "or" && slices.ContainsFunc(tested.Items, isTruthy):
		return "one side of its or is a constant that is always true"
	case tested.Is(flow.Call, flow.Member) && p.isUnknownMockCheck(tested):
		return fmt.Sprintf("a mock has no %s, and makes one up that is always true. Its checks start with assert_", name)
	case tested.Is(flow.Member) && mockCheck.MatchString(name):
		return name + " is never called"
	case tested.Is(flow.Call) && allAsync(flow.NodesOf(p.Callees(tested), flow.AFunction)):
		return "it asserts a coroutine, which is always true. Await it"
	}
	return ""
}

// isUnknownMockCheck reports whether a call or a member is named like a check of a Mock, and no code here defines it.
func (p *program) isUnknownMockCheck(n *flow.Node) bool {
	if n.Is(flow.Call) {
		n = n.Value
	}
	isDefined := func(other *flow.Node) bool {
		return other.Name == n.Name && (other.Is(flow.Function) || !other.IsRead())
	}
	return n.Is(flow.Member) && notAMockCheck.MatchString(n.Name) &&
		!flow.Any(nodesIn(p.Files, flow.Function, flow.Member, flow.Name), isDefined)
}

// isBesideChecks reports whether a statement is part of a test that has checks, and is not there to raise an error.
// A test with no check is a no-assertion.
func (p *program) isBesideChecks(s *flow.Node) bool {
	test := s.Enclosing(flow.Function)
	return p.isTest(test) && p.mayFail(test) && !p.isInsideExpected(s)
}

func (p *program) isInsideExpected(s *flow.Node) bool { return s.Enclosing(flow.With, flow.Try) != nil }

func allAsync(functions []*flow.Node) bool {
	isSync := func(fn *flow.Node) bool { return !fn.Has(flow.Async) || fn.Decorators != nil }
	return len(functions) > 0 && !slices.ContainsFunc(functions, isSync)
}

// unawaited says why the test does not wait for a check that a statement starts, or returns "".
func (p *program) unawaited(s *flow.Node) string {
	call, test := s.Value, p.testAround(s)
	if !s.Is(flow.Do) || !call.Is(flow.Call) {
		return ""
	} else if p.callsChecker(call) && allAsync(functionsOf(p.Callees(call), inTests)) && !p.waitsOtherwise(test, s) {
		return firstLine(call.Value) + " is async, and nothing awaits it"
	} else if p.isPython() || test == nil {
		return ""
	}
	const late = "nothing awaits it, so the test can end first"
	if p.asserts(s) && hasWord(call, "resolves", "rejects", "doesNotReject", "eventually", "rejectedWith") &&
		!hasWord(call, "notify", "then") && rootOf(call).Name != "t" {
		return late
	}
	isAsync := len(call.Items) > 0 && call.Items[0].Has(flow.Async)
	isLater := hasWord(call, "then", "catch", "finally", "setTimeout", "setImmediate", "nextTick", "waitFor") ||
		isAsync && hasWord(call, "forEach", "map")
	if isLater && len(p.checksIn(s)) > 0 && !p.waitsOtherwise(test, s) {
		return "it has a check that runs later, and " + late
	}
	return ""
}

var waitingWord = regexp.MustCompile(`(?i)timers?|^(clock|tick|flush\w*|assertions|hasAssertions|plan)$`)

// waitsOtherwise reports whether a test of JavaScript may be waiting for a statement's work by other means.
func (p *program) waitsOtherwise(test, s *flow.Node) bool {
	if p.isPython() {
		return false
	} else if test == nil || s.Enclosing(flow.Function).Parent.Has(flow.New) || s.Enclosing(flow.Function) != test {
		return true
	}
	isCallback := func(param *flow.Node) bool {
		return param.Var != nil && slices.ContainsFunc(param.Var.Reads, func(n *flow.Node) bool {
			return n.Parent.Is(flow.Call) && !hasWord(test.Parent, "each", "for") || n.Parent.Name == "end"
		})
	}
	return slices.ContainsFunc(test.Items, isCallback) || flow.Any(test.All(), func(n *flow.Node) bool {
		isLater := n.Is(flow.Await, flow.Return) && n.Start >= s.End && n.Enclosing(flow.Function) == test
		return isLater || n.Is(flow.Name, flow.Member) && waitingWord.MatchString(n.Name)
	})
}

// swallowed says what catches the failure of the checks inside a statement and does nothing about it, or returns "".
func (p *program) swallowed(s *flow.Node) string {
	var catcher *flow.Node
	switch {
	case p.testAround(s) == nil: // a helper may try something that it can do without
	case s.Is(flow.Try) && s.Else == nil && p.hasCheck(s.Body) && !flow.Any(s.Body.OwnCode(flow.Return, flow.Jump), nil):
		first := flow.Find(slices.Values(s.Items), func(h *flow.Node) bool { return catchesFailures(h.Test) })
		if first != nil && doesNothing(first.Body) {
			catcher = first
		}
	case s.Is(flow.With) && s.Items[0].Called() == "suppress" && p.hasCheck(s.Body) && catchesFailures(s.Items[0]):
		catcher = s
	case s.Is(flow.Do, flow.Return):
		catcher = flow.Find(s.InHead(flow.Call), func(call *flow.Node) bool {
			callback := call.Positional(0)
			return call.Called() == "catch" && callback.Is(flow.Function) && doesNothing(callback.Body) &&
				len(p.checksIn(call.Value)) > 0
		})
	}
	if catcher == nil {
		return ""
	}
	return fmt.Sprintf("line %d catches the failure of the check inside, and drops it", catcher.Line())
}

// catchesFailures is given what a handler catches, which is nil for everything.
func catchesFailures(caught *flow.Node) bool {
	return caught == nil || flow.Any(caught.All(flow.Name), func(n *flow.Node) bool {
		return slices.Contains([]string{"Exception", "BaseException", "AssertionError"}, n.Name)
	})
}

func doesNothing(block *flow.Node) bool {
	return !slices.ContainsFunc(block.Statements(), func(s *flow.Node) bool {
		isIdle := s.Is(flow.Other) && s.Items == nil && s.Body == nil || s.Is(flow.Jump) && s.Name == "continue" ||
			s.Is(flow.Do, flow.Return) && (s.Value == nil || s.Value.Is(flow.Constant) || isPrinting(s.Value))
		return !isIdle
	})
}

// reportReplaced reports the tests, and the classes of tests, whose name a later one of the same scope takes.
func (p *program) reportReplaced(pass *lang.Pass, f *flow.File) {
	for n := range f.Nodes(flow.Function, flow.Class) {
		if !p.isPython() || !n.Parent.Is(flow.Module) && !n.Parent.Parent.Is(flow.Class) || !flow.Any(n.All(), p.isTest) {
			continue
		}
		later := flow.Find(slices.Values(n.Parent.Items), func(other *flow.Node) bool {
			return other.Start > n.Start && other.Kind == n.Kind && other.Name == n.Name
		})
		if later != nil && len(n.Var.Reads) == 0 {
			const format = "%s never runs, since the one on line %d has the same name and replaces it. Rename one."
			pass.Report(diagnosticAt(n, n.Qualified()+" is replaced", fmt.Sprintf(format, n.Qualified(), later.Line()), later))
		}
	}
}

// reportFocused reports the marks that keep the other tests of a file from running.
func (p *program) reportFocused(pass *lang.Pass, f *flow.File) {
	for call := range f.Nodes(flow.Call) {
		if !declaresTest(call, slices.Concat(testCalls, groupCalls)...) || !hasWord(call, "only", "fit", "fdescribe") {
			continue
		}
		isOther := func(fn *flow.Node) bool { return p.isTest(fn) && !call.Holds(fn) }
		if flow.Any(nodesIn(p.tests, flow.Function), isOther) {
			message := call.Dotted() + " keeps other tests from running, so none of their checks is evaluated. Remove the mark."
			pass.Report(diagnosticAt(call.Value, firstLine(call.Items[0])+" is focused", message))
		}
	}
}
