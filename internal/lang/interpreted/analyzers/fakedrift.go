package analyzers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// A doubledCall is a call in the product that can go to a double.
type doubledCall struct {
	call    *flow.Node
	owners  []flow.Value // the real objects or modules that it asks for a method, if it does so
	reals   []flow.Value // the real functions
	doubles []double
}

// A driftFinder is one run of the analyzer for fake-drift.
type driftFinder struct {
	*recording
	pass     *lang.Pass
	reported map[string]bool
}

// maxReals is how many implementations an interface may have. One with more is taken to be for plug-ins.
const maxReals = 3

// planFakeDrift compares each double with the real thing, at the calls in the product that can go to both.
// The source shows how they differ, and the recording shows that a test has made the call.
func planFakeDrift(pass *lang.Pass) error {
	d := &driftFinder{pass.Facts.(*recording), pass, map[string]bool{}}
	patched := map[*flow.Node][]double{}
	for _, one := range d.patches() {
		d.compareMember(one)
		for _, v := range d.replaced(one) {
			if v.Node != nil && !v.Node.File.IsTest {
				patched[v.Node] = append(patched[v.Node], one.double)
			}
		}
	}
	for call := range nodesIn(d.code, flow.Call) {
		if c := d.doubledCallOf(call, patched); len(c.doubles) > 0 && len(c.reals) <= maxReals {
			d.compareShapes(c)
			d.compareOutcomes(c)
		}
	}
	return nil
}

func (d *driftFinder) doubledCallOf(call *flow.Node, patched map[*flow.Node][]double) doubledCall {
	c := doubledCall{call: call}
	isReal := func(v flow.Value) bool { return v.Node != nil && !v.Node.File.IsTest }
	c.reals = slices.DeleteFunc(d.Callees(call), func(v flow.Value) bool { return !isReal(v) })
	for _, v := range d.Values(call.Value) {
		c.doubles = append(c.doubles, patched[v.Node]...)
	}
	if !call.Value.Is(flow.Member) || isSelf(call.Value.Value) {
		return c
	}
	member, receivers := call.Value.Name, d.Values(call.Value.Value)
	isTyped := call.Value.Value.Var != nil && call.Value.Value.Var.Param != nil && call.Value.Value.Var.Param.Type != nil
	for _, v := range receivers {
		if v.Sort == flow.External || v.Sort == flow.Plain && !isTyped || isReal(v) {
			c.owners = append(c.owners, v)
		}
	}
	for _, object := range standIns(receivers) {
		if one, has := d.memberDouble(object, member); has {
			c.doubles = append(c.doubles, one)
		}
		if named := d.namesakes(object.Node); len(c.owners) == 0 && len(named) == 1 {
			c.owners, c.reals = named, slices.DeleteFunc(d.Members(named, member), func(v flow.Value) bool {
				return v.Sort != flow.AFunction || !isReal(v)
			})
		}
	}
	for _, v := range receivers {
		for _, whole := range patched[v.Node] { // its class or the object itself is replaced
			c.doubles = append(c.doubles, double{at: whole.at, name: whole.name, isAsync: true})
		}
	}
	return c
}

// report adds a finding at a double, unless it has one about that matter.
func (d *driftFinder) report(one double, matter, message string, related ...*flow.Node) {
	key := one.name + " " + matter
	if once := one.at.File.Path + " " + key; !d.reported[once] {
		d.reported[once] = true
		d.pass.Report(diagnosticAt(one.at, key, message, related...))
	}
}

// whenRun has a function called after the run, with a double of a call, if the user asked about it and it was made.
func (d *driftFinder) whenRun(c doubledCall, doubles []double, then func(double)) {
	for _, one := range doubles {
		if !d.isChosen(one.at, append(flow.NodesOf(c.reals, flow.AFunction), c.call.Statement())...) &&
			!d.isChosen(c.call, append(nodesOf(c.owners), one.at)...) {
			continue
		}
		made, entered := d.probeBefore(statementWithProbe(c.call)), (*probe)(nil)
		if one.fn != nil {
			entered = d.probeEntry(one.fn.Body)
		}
		d.needed[one.at.File] = true
		d.afterRun(func() {
			if made.reached() && (entered == nil || entered.reached()) {
				then(one)
			}
		})
	}
}

// statementWithProbe returns the statement of a node; for the condition of an elif, the if that it goes on from.
func statementWithProbe(n *flow.Node) *flow.Node {
	s := n.Statement()
	for s.Parent.Has(flow.Chained) {
		s = s.Parent.Parent
	}
	return s
}

func nodesOf(values []flow.Value) (nodes []*flow.Node) {
	for _, v := range values {
		if v.Node != nil {
			nodes = append(nodes, v.Node)
		}
	}
	return nodes
}

// compareMember reports a patch of something that is not there.
func (d *driftFinder) compareMember(one patch) {
	isOwn := len(one.owners) == 1 && one.owners[0].Node != nil && !one.owners[0].Node.File.IsTest
	// A mock may have helpers for its tests, whose names say so; and Python's modules can use the builtins.
	if !isOwn || one.member == "" || one.member == "default" || forTests.MatchString(one.member) ||
		!d.Lacks(one.owners[0], one.member) || !d.isChosen(one.at, one.owners[0].Node) {
		return
	} else if _, isBuiltin, _ := d.scope.Layout.Syntax().InLibrary(one.at.File.Path, one.member); isBuiltin {
		return
	}
	message := fmt.Sprintf("%s has no %s, so this double stands for nothing. Code that uses it fails with the real one.",
		shortName(one.owners[0].Node), one.member)
	d.report(one.double, "has "+one.member, message, one.owners[0].Node)
}

var forTests = regexp.MustCompile(`(?i)^_|mock|reset`)

// asksFirst matches code that may find out whether an object has a method before it calls that.
var asksFirst = regexp.MustCompile(`\b(hasattr|getattr|isinstance|instanceof|typeof|AttributeError|TypeError|cast)\b|["'] in `)

// compareShapes reports a call that works with the double, and would not with the real one.
func (d *driftFinder) compareShapes(c doubledCall) {
	caller := cmp.Or(c.call.Around(flow.Function), c.call.Statement())
	where := fmt.Sprintf("%s (%s)", shortName(c.call), placeOf(c.call))
	member := c.call.Called()
	has := func(owner flow.Value) bool { return !d.Lacks(owner, member) }
	if len(c.owners) > 0 && !slices.ContainsFunc(c.owners, has) && !mayAskFirst(caller, c.call) {
		d.whenRun(c, c.doubles[:1], func(one double) {
			const format = "%s has no %s, and this double has. So %s works only in the tests."
			d.report(one, "has "+member, fmt.Sprintf(format, shortName(c.owners[0].Node), member, where), c.call, c.owners[0].Node)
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
		d.whenRun(c, slices.DeleteFunc(slices.Clone(c.doubles), func(one double) bool { return one.isAsync }), func(one double) {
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
	return call.Has(flow.Optional) || asksFirst.MatchString(caller.Source()) || flow.Any(caller.All(flow.Member), isQuestion)
}

// misfitOf says why a call's arguments fit none of the real functions, or returns "".
func (d *driftFinder) misfitOf(c doubledCall) (misfit string) {
	for _, real := range c.reals {
		isPlain := func(n *flow.Node) bool {
			return hasWord(n, "staticmethod", "classmethod", "abstractmethod", "override")
		}
		isWrapped := slices.ContainsFunc(real.Node.Decorators, func(n *flow.Node) bool { return !isPlain(n) })
		readsAll := flow.Any(real.Node.Own(flow.Name), func(n *flow.Node) bool { return n.Name == "arguments" })
		// What is called by another name may have been given some of its arguments before.
		isDirect := slices.Contains([]string{c.call.Called(), "__init__", "constructor"}, real.Node.Label())
		if misfit = d.misfit(c.call, real); misfit == "" || isWrapped || readsAll || !isDirect {
			return ""
		}
	}
	return misfit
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
	for _, param := range flow.Parameters(real) {
		isRequired := d.isPython() && param.Value == nil && !param.Has(flow.Rest) && !param.Has(flow.Keywords)
		if isRequired && !given[param] && !slices.ContainsFunc(call.Items, func(n *flow.Node) bool { return n.Is(flow.Spread) }) {
			return "needs " + param.Name
		}
	}
	return ""
}

var promiseMethods = []string{"then", "catch", "finally"}

// isUsedAtOnce reports whether a call's result is used as the value itself, and not as a promise of it.
func (d *driftFinder) isUsedAtOnce(call *flow.Node) bool {
	uses := usesOf(call)
	isWaitedFor := func(use *flow.Node) bool {
		return use.Parent.Is(flow.Await) || use.Parent.Is(flow.Member) && slices.Contains(promiseMethods, use.Parent.Name)
	}
	isValue := func(use *flow.Node) bool {
		return isTested(use) || use.Parent.Is(flow.Member, flow.Index, flow.Operate, flow.Compare, flow.Loop, flow.Spread) ||
			use.Parent.Is(flow.Assign) && use.Parent.Target.Is(flow.Object, flow.List) ||
			use.Parent.Is(flow.Other) && strings.Contains(use.Parent.Source(), "{") && use.Parent.Around(flow.Block) != nil ||
			// Python never runs a coroutine that is dropped. JavaScript does, but its errors pass the handlers by.
			use.Parent.Is(flow.Do) && (d.isPython() || len(handlersAround(use)) > 0)
	}
	isGenerator := flow.Any(slices.Values(flow.NodesOf(d.Callees(call), flow.AFunction)), func(fn *flow.Node) bool {
		return flow.Any(fn.Own(flow.Yield), nil)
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
		flow.Any(real.Node.Own(flow.Return), func(r *flow.Node) bool {
			return r.Value.Is(flow.Name, flow.Member, flow.Call, flow.Index, flow.Logic, flow.Choice)
		})
}
