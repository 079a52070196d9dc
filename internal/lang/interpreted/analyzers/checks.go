package analyzers

import (
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

var (
	assertionWord = regexp.MustCompile(`^_?assert([A-Z_]|$)|^(expect|assume|should|fail)$`)
	// assertionFunction matches the full names of those that do not say so where they are called.
	assertionFunction = regexp.MustCompile(`^((uvu/|power-|chai\.)?assert(/strict)?(\.\w+)*|` +
		`pytest\.(raises|warns|deprecated_call))$`)
	// tapMethod matches the checks of the object that tap, tape and ava give to a test.
	tapMethod = regexp.MustCompile(`^(ok|notOk|is|not|true|false|truthy|falsy|same|like|match|error|throws\w*|` +
		`rejects|regex|snapshot|\w*[eE]quals?)$`)
	// expectCheck matches the methods of expect itself that check something. The others make matchers.
	expectCheck = regexp.MustCompile(`^(soft|poll|element|fail|unreachable|assert)$`)
)

// isAssertion reports whether a node is an assert statement, or a call of an assertion library.
func (p *program) isAssertion(n *flow.Node) bool {
	if !n.Is(flow.Call) {
		return n.Is(flow.Assert) || n.Is(flow.Member) && n.Name == "should"
	}
	name, owner := n.Called(), n.Value.Value
	switch {
	case len(p.Callees(n)) > 0, name == "assertType": // the compiler checks that, whether it runs or not
		return false
	case owner.Is(flow.Name) && owner.Name == "expect":
		return expectCheck.MatchString(name)
	case owner.Is(flow.Name) && owner.Name == "t" && !p.isPython():
		return tapMethod.MatchString(name)
	}
	return assertionWord.MatchString(name) || owner.Is(flow.Name, flow.Member) && owner.Name == "assert" ||
		slices.ContainsFunc(p.Values(n.Value), func(v flow.Value) bool { return assertionFunction.MatchString(v.Name) })
}

// asserts reports whether a statement makes an assertion as soon as it is reached.
func (p *program) asserts(statement *flow.Node) bool {
	return !statement.Is(flow.Function, flow.Class) && flow.Any(statement.InHead(), p.isAssertion)
}

// isConstantCheck reports whether a statement asserts something of constants alone, as in expect(true).toBe(false).
// That either marks a place that must not be reached, or checks nothing.
func (p *program) isConstantCheck(statement *flow.Node) bool {
	tested := statement.Test
	if !statement.Is(flow.Assert) {
		call := flow.Find(statement.InHead(flow.Call), p.isAssertion)
		if call == nil || !statement.Is(flow.Do, flow.Return) || hasWord(call, "should") {
			return false
		} else if tested = call.Positional(0); call.Called() == "fail" || call.Called() == "unreachable" {
			return true
		} else if owner := call.Value.Value; call.Value.Is(flow.Member) && !isLibrary(owner) {
			return false // the owner is what is checked, as in mock.assert_called_with(1)
		}
		compared := call.Positional(1)
		if call.Parent.Is(flow.Member) {
			compared = flow.Find(statement.InHead(flow.Call), nil).Positional(0)
		}
		if compared != nil && !compared.Is(flow.Constant, flow.Text) {
			return false
		}
	}
	return tested.Is(flow.Constant, flow.Text, flow.Not, flow.Compare) && !flow.Any(tested.All(), func(n *flow.Node) bool {
		return !n.Is(flow.Constant, flow.Text, flow.Not, flow.Compare)
	})
}

// isLibrary reports whether what an assertion is called on is the library or the test, and not a thing to check.
func isLibrary(owner *flow.Node) bool {
	return owner.Is(flow.Name) && slices.Contains([]string{"self", "assert", "t", "expect"}, owner.Name)
}

// fails reports whether a statement is there to fail the test if it is reached.
func (p *program) fails(statement *flow.Node) bool {
	call := statement.Value
	handsOnError := slices.Contains([]string{"done", "reject"}, call.Called()) && len(call.Items) > 0
	return statement.Is(flow.Raise) || handsOnError || p.isConstantCheck(statement)
}

// onlyFails reports whether a block is sure to fail the test.
func (p *program) onlyFails(block *flow.Node) bool {
	return slices.ContainsFunc(block.Statements(), p.fails)
}

// isCheck reports whether a statement is evaluated as a check when it is reached: an assertion, a call of a helper
// that makes one, or the "if" around a failure.
func (p *program) isCheck(statement *flow.Node) bool {
	if statement.Is(flow.If) {
		raisesOther := func(s *flow.Node) bool { return s.Is(flow.Raise) && lastWord(s.Value) != "AssertionError" }
		return slices.ContainsFunc(statement.Body.Statements(), func(s *flow.Node) bool {
			return p.isConstantCheck(s) || s.Is(flow.Raise) && !raisesOther(s)
		})
	} else if statement.Is(flow.Function, flow.Class) || p.fails(statement) {
		return false
	}
	return p.asserts(statement) || flow.Any(statement.InHead(flow.Call), p.callsChecker)
}

// callsChecker reports whether a call is of a helper that has a check. A fake's methods are no helpers.
func (p *program) callsChecker(call *flow.Node) bool {
	isHelper := func(fn *flow.Node) bool { return fn.Name != "__init__" && fn.Name != "constructor" && p.hasCheck(fn) }
	helpers := functionsOf(p.Callees(call), inTests)
	return len(helpers) > 0 && len(functionsOf(p.Callees(call), inProduct)) == 0 && slices.ContainsFunc(helpers, isHelper)
}

// hasCheck reports whether a function or a block has a check that its own code evaluates.
func (p *program) hasCheck(n *flow.Node) bool {
	has, known := p.checking[n]
	if !known {
		p.checking[n] = false // for one that calls itself
		has = flow.Any(n.OwnCode(), func(s *flow.Node) bool { return s.Parent.Is(flow.Block) && s != n && p.isCheck(s) })
		p.checking[n] = has
	}
	return has
}

// checksIn returns the checks inside a node, also those in functions that it defines.
func (p *program) checksIn(n *flow.Node) (checks []*flow.Node) {
	for block := range n.All(flow.Block) {
		for _, s := range block.Items {
			if p.isCheck(s) {
				checks = append(checks, s)
			}
		}
	}
	slices.SortFunc(checks, func(a, b *flow.Node) int { return a.Start - b.Start })
	return checks
}

// isPrinting reports whether a node is a call that only shows its arguments.
func isPrinting(n *flow.Node) bool {
	return n.Is(flow.Call) && hasWord(n, "print", "pprint", "console", "logging", "logger", "log", "print_exc")
}
