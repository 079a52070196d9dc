package analyzers

import (
	"slices"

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
	// standsFor has, for each object that the tests made, the real ones in whose place the product calls it.
	standsFor map[*flow.Node][]flow.Value
}

// maxReals is how many implementations an interface may have. One with more is taken to be for plug-ins.
const maxReals = 3

// planFakeDrift compares each double with the real thing, at the calls in the product that can go to both.
// The source shows how they differ, and the recording shows that a test has made the call.
func planFakeDrift(pass *lang.Pass) error {
	d := &driftFinder{pass.Facts.(*recording), pass, map[string]bool{}, map[*flow.Node][]flow.Value{}}
	patched := map[*flow.Node][]double{}
	for _, one := range d.patches() {
		d.comparePatch(one)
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
	d.afterRun(d.compareMocks) // last, so that a finding with a call to show comes first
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
		if v.Kind == flow.External || v.Kind == flow.Plain && !isTyped || isReal(v) {
			c.owners = append(c.owners, v)
		}
	}
	for _, object := range standIns(receivers) {
		if one, has := d.memberDouble(object, member); has {
			c.doubles = append(c.doubles, one)
		}
		if named := d.namesakes(object.Node); len(c.owners) == 0 && len(named) == 1 {
			c.owners, c.reals = named, slices.DeleteFunc(d.Members(named, member), func(v flow.Value) bool {
				return v.Kind != flow.AFunction || !isReal(v)
			})
		}
		d.standsFor[object.Node] = append(d.standsFor[object.Node], c.owners...)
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
