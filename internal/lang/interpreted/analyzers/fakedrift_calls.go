package analyzers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// asksFirst matches code that may find out whether an object has a method before it calls that.
var asksFirst = regexp.MustCompile(`\b(hasattr|getattr|isinstance|instanceof|typeof|AttributeError|TypeError|cast)\b|["'] in `)

// compareShapes reports a call that works with the double, and would not with the real one.
func (d *driftFinder) compareShapes(c doubledCall) {
	caller := cmp.Or(c.call.Enclosing(flow.Function), c.call.Statement())
	where := fmt.Sprintf("%s (%s)", shortName(c.call), placeOf(c.call))
	member := c.call.Called()
	has := func(owner flow.Value) bool { return !d.Lacks(owner, member) }
	if len(c.owners) > 0 && !slices.ContainsFunc(c.owners, has) && !mayAskFirst(caller, c.call) {
		d.whenRun(c, c.doubles[:1], func(one double) {
			const format = "%s has no %s, and this double has. So %s works only in the tests."
			real := c.owners[0].Node
			d.report(one, "has "+member, fmt.Sprintf(format, shortName(real), member, where), c.call, real)
		})
	}
	if len(c.reals) == 0 {
		return
	}
	real := c.reals[0].Node
	if misfit := d.misfitOf(c); misfit != "" && !asksFirst.MatchString(caller.Source()) {
		d.whenRun(c, c.doubles[:1], func(one double) {
			const format = "%s %s, and this double lets that pass. So the call in %s works only in the tests."
			d.report(one, "takes other arguments for "+member, fmt.Sprintf(format, shortName(real), misfit, where), c.call, real)
		})
	}
	isAsync := allAsync(flow.NodesOf(c.reals, flow.AFunction))
	if isAsync && d.isUsedAtOnce(c.call) {
		sync := slices.DeleteFunc(slices.Clone(c.doubles), func(one double) bool { return one.isAsync })
		d.whenRun(c, sync, func(one double) {
			const format = "%s is async, and this double is not. So no test shows that %s uses the result without awaiting it."
			d.report(one, "is not async", fmt.Sprintf(format, shortName(real), where), c.call, real)
		})
	} else if !isAsync && d.needsPromise(c.call) && !slices.ContainsFunc(c.reals, d.mayGivePromise) {
		d.whenRun(c, c.doubles[:1], func(one double) {
			const format = "%s is not async, and this double is. So no test shows that %s cannot wait for its result."
			d.report(one, "is async", fmt.Sprintf(format, shortName(real), where), c.call, real)
		})
	}
}

func mayAskFirst(caller, call *flow.Node) bool {
	isQuestion := func(n *flow.Node) bool { return n.Name == call.Called() && !n.Parent.Is(flow.Call) }
	return call.Has(flow.Optional) || asksFirst.MatchString(caller.Source()) ||
		flow.Any(caller.All(flow.Member), isQuestion)
}

// misfitOf says why a call's arguments fit none of the real functions, or returns "".
func (d *driftFinder) misfitOf(c doubledCall) (misfit string) {
	for _, real := range c.reals {
		// What is called by another name may have been given some of its arguments before.
		isDirect := slices.Contains([]string{c.call.Called(), "__init__", "constructor"}, real.Node.Label())
		if misfit = d.misfit(c.call, real); misfit == "" || takesUnnamed(real.Node) || !isDirect {
			return ""
		}
	}
	return misfit
}

// takesUnnamed reports whether a function may take other arguments than its parameters say.
func takesUnnamed(fn *flow.Node) bool {
	wraps := func(n *flow.Node) bool {
		return !hasWord(n, "staticmethod", "classmethod", "abstractmethod", "override")
	}
	isAll := func(n *flow.Node) bool { return n.Name == "arguments" }
	return slices.ContainsFunc(fn.Decorators, wraps) || flow.Any(fn.OwnCode(flow.Name), isAll)
}

func (d *driftFinder) misfit(call *flow.Node, real flow.Value) string {
	given := map[*flow.Node]bool{}
	for argument, param := range flow.Arguments(call, real) {
		if given[param] = true; param == nil && argument.Is(flow.Property) {
			return "takes no " + argument.Name
		} else if param == nil {
			return "has no parameter for `" + firstLine(argument) + "`"
		}
	}
	spreads := slices.ContainsFunc(call.Items, func(n *flow.Node) bool { return n.Is(flow.Spread) })
	for _, param := range flow.Parameters(real) {
		isRequired := d.isPython() && param.Value == nil && !param.Has(flow.Rest) && !param.Has(flow.Keywords)
		if isRequired && !given[param] && !spreads {
			return "needs " + param.Name
		}
	}
	return ""
}

var (
	promiseMethods = []string{"then", "catch", "finally"}
	// takesValues matches the built-in functions that make nothing useful of a promise.
	takesValues = regexp.MustCompile(`^(Number|String|parse(Int|Float)|(Math|JSON|Object|Array)\.\w+|` +
		`int|float|str|len|min|max|round|list|dict|sorted|sum)$`)
)

// isUsedAtOnce reports whether a call's result is used as the value itself, and not as a promise of it.
func (d *driftFinder) isUsedAtOnce(call *flow.Node) bool {
	uses := usesOf(call)
	isWaitedFor := func(use *flow.Node) bool {
		return use.Parent.Is(flow.Await) || use.Parent.Is(flow.Member) && slices.Contains(promiseMethods, use.Parent.Name)
	}
	isValue := func(use *flow.Node) bool {
		return isTested(use) || use.Parent.Is(flow.Member, flow.Index, flow.Operate, flow.Compare, flow.Loop, flow.Spread) ||
			use.Parent.Is(flow.Assign) && use.Parent.Target.Is(flow.Object, flow.List) ||
			use.Parent.Is(flow.Other) && strings.Contains(use.Parent.Source(), "{") && use.Parent.Enclosing(flow.Block) != nil ||
			use.Parent.Is(flow.Call) && rootOf(use.Parent).Var == nil && takesValues.MatchString(use.Parent.Dotted()) ||
			// Python never runs a coroutine that is dropped. JavaScript does, but its errors pass the handlers by.
			use.Parent.Is(flow.Do) && (d.isPython() || len(handlersAround(use)) > 0)
	}
	isGenerator := flow.Any(slices.Values(flow.NodesOf(d.Callees(call), flow.AFunction)), func(fn *flow.Node) bool {
		return flow.Any(fn.OwnCode(flow.Yield), nil)
	})
	return !isGenerator && !slices.ContainsFunc(uses, isWaitedFor) && slices.ContainsFunc(uses, isValue)
}

// needsPromise reports whether a call fails unless it gives a promise or a coroutine.
func (d *driftFinder) needsPromise(call *flow.Node) bool {
	return d.isPython() && call.Parent.Is(flow.Await) ||
		call.Parent.Is(flow.Member) && slices.Contains(promiseMethods, call.Parent.Name)
}

// mayGivePromise is false only for a function whose results are all plainly something else.
func (d *driftFinder) mayGivePromise(real flow.Value) bool {
	return real.Node.Has(flow.Async) || real.Node.Has(flow.Abstract) || real.Node.Decorators != nil ||
		real.Node.Label() == "__init__" || real.Node.Label() == "constructor" ||
		flow.Any(real.Node.OwnCode(flow.Return), func(r *flow.Node) bool {
			return r.Value.Is(flow.Name, flow.Member, flow.Call, flow.Index, flow.Logic, flow.Choice)
		})
}
