package analyzers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	testCalls  = []string{"it", "test", "specify", "fit", "xit", "xtest"}
	groupCalls = []string{"describe", "suite", "context", "fdescribe", "xdescribe"}
	// testOptions are what can follow those, as in it.each(rows)(...).
	testOptions = regexp.MustCompile(`^(only|skip|todo|each|for|concurrent|sequential|serial|skipIf|runIf|fails|failing)$`)
)

// declaresTest reports whether a call of JavaScript declares a test or a group, given the names for that.
func declaresTest(call *flow.Node, names ...string) bool {
	words := call.ChainNames()
	if len(words) > 1 && words[0] == "t" { // a subtest
		words = words[1:]
	}
	return call.Is(flow.Call) && len(words) > 0 && slices.Contains(names, words[0]) &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return !testOptions.MatchString(word) }) &&
		slices.ContainsFunc(call.Items, func(n *flow.Node) bool { return n.Is(flow.Function) })
}

// isTest reports whether a function is the body of one.
func (p *program) isTest(fn *flow.Node) bool {
	if !p.isPython() {
		return fn.Is(flow.Function) && fn.Parent.Value != fn && declaresTest(fn.Parent, testCalls...)
	}
	return fn.Is(flow.Function) && strings.HasPrefix(fn.Name, "test") && !flow.IsFixture(fn) &&
		fn.Enclosing(flow.Function) == nil && p.hasTests[fn.File]
}

// testAround returns the test that a node is or lies in, or nil.
func (p *program) testAround(n *flow.Node) *flow.Node {
	if p.isTest(n) {
		return n
	}
	return flow.Find(n.Ancestors(flow.Function), p.isTest)
}

// headOf returns what declares a test: its function in Python, and its call in JavaScript.
func (p *program) headOf(test *flow.Node) *flow.Node {
	if p.isPython() || !p.isTest(test) {
		return test
	}
	return test.Parent
}

// titleOf names a test or a helper in a message or a key.
func (p *program) titleOf(fn *flow.Node) string {
	if head := p.headOf(fn); head != fn {
		return firstLine(head.Items[0])
	} else if fn.Label() == "" && fn.Parent.Is(flow.Call) {
		return fn.Parent.Dotted()
	}
	return fn.Qualified()
}

// namesOf returns a test's full name as a list, which is empty for a helper.
func (p *program) namesOf(fn *flow.Node) []string {
	if d := p.scope.Layout.Source(fn.File.Path).Around(fn.Line()); p.isTest(fn) && d.Role == source.Test {
		return []string{lang.UsualName(d)}
	}
	return nil
}

var offWords = []string{"skip", "todo", "xit", "xtest", "xdescribe", "fails", "failing", "xfail", "expectedFailure"}

// isOff reports whether a test is marked as one that is skipped, or that is meant to fail.
func isOff(test *flow.Node) bool {
	isMarked := func(n *flow.Node) bool {
		return n.Is(flow.Call) && hasWord(n, offWords...) ||
			slices.ContainsFunc(n.Decorators, func(d *flow.Node) bool { return hasWord(d, offWords...) })
	}
	return isMarked(test) || flow.Any(test.Ancestors(), isMarked)
}

// skips reports whether a node is a call that skips the test that is running.
func skips(n *flow.Node) bool {
	return n.Is(flow.Call) && slices.Contains([]string{"skip", "skipTest", "SkipTest", "xfail", "todo"}, n.Called())
}
