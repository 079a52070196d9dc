package analyzers

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// compareOutcomes reports the handling of a result or an error that never runs, since the double never has it;
// and the handling of an error that only the double has.
func (d *driftFinder) compareOutcomes(c doubledCall) {
	written := slices.DeleteFunc(slices.Clone(c.doubles), func(one double) bool { return one.fn == nil })
	isAbstract := func(fn *flow.Node) bool { return fn.Has(flow.Abstract) }
	reals := slices.DeleteFunc(flow.NodesOf(c.reals, flow.AFunction), isAbstract)
	if len(written) == 0 || len(reals) == 0 {
		return
	}
	raising := "throw "
	if d.isPython() {
		raising = "raise "
	}
	for _, real := range reals {
		for _, raise := range d.raisesOf(real, maxRaiseDepth) {
			if handler := d.handlerOf(c.call, raise); handler != nil {
				d.reportIfUnrun(c, written, real, handler.Body, raising+lastWord(raise.Value))
			}
		}
		if refusal := refusalOf(real); refusal != "" {
			d.reportIfUnrun(c, written, real, branchForRefusal(c.call), "return "+refusal)
		}
	}
	for _, one := range written {
		for raise := range one.fn.OwnCode(flow.Raise) {
			d.reportIfInvented(c, one, raise, reals)
		}
	}
}

// reportIfUnrun reports an outcome of the real one, if no test has run the block that handles it. That may be nil.
func (d *driftFinder) reportIfUnrun(c doubledCall, doubles []double, real, block *flow.Node, outcome string) {
	if len(block.Statements()) == 0 || !d.isTouched(real, block, c.call, doubles[0].at) {
		return
	}
	handled, told := d.probeEntry(block), false
	d.whenRun(c, doubles, func(one double) {
		if handled == nil || handled.reached() || told {
			return
		}
		const format = "%s can %s, and no test makes %s do so. So what %s does on that (%s) never runs."
		message := fmt.Sprintf(format, real.Qualified(), outcome, one.name, shortName(c.call), placeOf(block.Parent))
		d.report(one, "never has what "+firstLine(block.Parent)+" handles", message, real, block, c.call)
		told = true
	})
}

// commonErrors can come of nearly any code, with no raise statement.
var commonErrors = []string{
	"Exception", "KeyError", "IndexError", "LookupError", "TypeError", "ValueError", "AttributeError", "KeyboardInterrupt",
	"ZeroDivisionError", "StopIteration", "StopAsyncIteration", "CancelledError", "AssertionError", "RangeError", "",
}

// reportIfInvented reports an error of a double that the caller handles, where the real one says so by its result.
func (d *driftFinder) reportIfInvented(c doubledCall, one double, raise *flow.Node, reals []*flow.Node) {
	name, handler := lastWord(raise.Value), d.handlerOf(c.call, raise)
	could := func(real *flow.Node) bool { return d.mayRaise(real, name, maxRaiseDepth) || refusalOf(real) == "" }
	// A test may throw anything at all, to see that a caller survives it.
	isNamed := handler != nil && (!catchesFailures(handler.Test) || !d.isPython() && raise.Parent != one.fn.Body)
	if !isNamed || slices.Contains(commonErrors, name) || slices.ContainsFunc(reals, could) ||
		!d.isTouched(append([]*flow.Node{one.fn, c.call}, reals...)...) {
		return
	}
	raised := d.probeBefore(raise)
	d.whenRun(c, []double{one}, func(one double) {
		if raised.reached() {
			const format = "A test saw %s fail with %s, which %s cannot. " +
				"What the tests show by that may not hold for the real one."
			d.report(one, "alone raises "+name, fmt.Sprintf(format, one.name, name, reals[0].Qualified()), reals[0], c.call)
		}
	})
}

// maxRaiseDepth is through how many calls an error is followed.
const maxRaiseDepth = 2

// raisesOf returns the statements by which a function, or one that it calls, raises an error that it does not handle.
func (p *program) raisesOf(fn *flow.Node, depth int) (raises []*flow.Node) {
	for n := range fn.Body.OwnCode(flow.Raise, flow.Call) {
		if len(handlersAround(n)) > 0 {
			continue
		} else if n.Is(flow.Raise) && n.Value != nil {
			raises = append(raises, n)
		} else if callees := functionsOf(p.Callees(n), inProduct); depth > 0 && len(callees) == 1 {
			raises = append(raises, p.raisesOf(callees[0], depth-1)...)
		}
	}
	return raises
}

// harmless are the outside functions that raise none but the common errors.
var harmless = []string{
	"len", "min", "max", "abs", "sum", "bool", "isinstance", "range", "sorted", "time", "monotonic", "now", "get", "has",
	"set", "add", "append", "push", "pop", "delete", "includes", "discard",
}

// mayRaise is false only if all that a function runs is known, and none of it raises an error of some name.
func (p *program) mayRaise(fn *flow.Node, name string, depth int) bool {
	return flow.Any(fn.Body.OwnCode(flow.Raise, flow.Call, flow.Await, flow.With), func(n *flow.Node) bool {
		if n.Is(flow.Raise) {
			return !n.Value.Is(flow.Call, flow.Name) || slices.Contains(p.errorNames(n), name) || !p.isPython()
		} else if n.Parent.Is(flow.Raise) {
			return false
		}
		callees := flow.NodesOf(p.Callees(n), flow.AFunction)
		isOwnData := rootOf(n).Var == nil || len(flow.NodesOf(p.Values(n.Value.Operand()), flow.AnObject)) > 0
		if len(callees) == 0 {
			return !slices.Contains(harmless, n.Called()) || !isOwnData && !hasWord(n, "time")
		}
		raises := func(callee *flow.Node) bool { return p.mayRaise(callee, name, depth-1) }
		return depth == 0 || slices.ContainsFunc(callees, raises)
	})
}

// errorNames returns that of the error which a statement raises, and those of its bases.
func (p *program) errorNames(raise *flow.Node) []string {
	names := []string{lastWord(raise.Value)}
	for _, v := range p.Values(raise.Value) {
		for _, class := range p.Lineage(v.Node) {
			for _, base := range class.Statements() {
				names = append(names, lastWord(base))
			}
		}
	}
	return names
}

// handlersAround returns those that get the errors of a node in its own function, the first one first.
func handlersAround(n *flow.Node) (handlers []*flow.Node) {
	for at := range n.Ancestors(flow.Try, flow.Function) {
		if at.Is(flow.Function) {
			break
		} else if at.Body.Holds(n) {
			handlers = append(handlers, at.Items...)
		}
	}
	return handlers
}

// handlerOf returns the one that gets the error of a raise statement from a call, or nil.
func (p *program) handlerOf(call, raise *flow.Node) *flow.Node {
	names := p.errorNames(raise)
	return flow.Find(slices.Values(handlersAround(call)), func(h *flow.Node) bool {
		isNamed := func(n *flow.Node) bool { return slices.Contains(names, n.Name) }
		return catchesFailures(h.Test) || flow.Any(h.Test.All(flow.Name, flow.Member), isNamed)
	})
}

// refusalOf returns the source of a result by which a function says no, if it has others too; or "".
func refusalOf(fn *flow.Node) string {
	returns := slices.Collect(fn.OwnCode(flow.Return))
	for _, r := range returns {
		if isConstant(r.Value, "null", "false") && len(returns) > 1 {
			return r.Value.Source()
		} else if r.Value.Is(flow.Compare, flow.Not) {
			return "false"
		}
	}
	return ""
}

// branchForRefusal returns the block that runs if a call's result is false or nothing, or nil.
func branchForRefusal(call *flow.Node) *flow.Node {
	for _, use := range usesOf(awaited(call)) {
		test, isDenied := use, false
		for test.Parent.Is(flow.Not) || comparedWithNull(test.Parent) == test {
			test = test.Parent
			isDenied = isDenied != (test.Is(flow.Not) || test.Name == "==")
		}
		if choice := test.Parent; choice.Is(flow.If) && isDenied {
			return choice.Body
		} else if choice.Is(flow.If) {
			return choice.Else
		}
	}
	return nil
}
