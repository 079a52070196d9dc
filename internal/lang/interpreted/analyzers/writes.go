package analyzers

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// A write is a change to a place: a variable, with any fields and constant keys after it, as in order.total.
type write struct {
	place    string
	kind     writeKind
	constant string // the source of the value, if that is a constant
}

type writeKind int

const (
	replaces writeKind = iota
	adds               // to a number or a text
	scales
	caps     // holds a number to a limit
	reworks  // puts the value through a function
	collects // adds an item to a collection
)

// conflicts reports whether a later write to the same place undoes this one, or their order matters.
func (w write) conflicts(later write) bool {
	return later.kind == replaces && w.kind != reworks || w.kind == caps && (later.kind == adds || later.kind == scales) ||
		min(w.kind, later.kind) == adds && max(w.kind, later.kind) == scales
}

var (
	operatorKinds = map[string]writeKind{
		"+": adds, "-": adds, "*": scales, "/": scales, "//": scales,
		"|": collects, "&": collects, "or": collects, "and": collects,
	}
	methodKinds = map[string]writeKind{
		"set": replaces, "delete": replaces, "clear": replaces, "remove": replaces, "discard": replaces,
		"append": collects, "push": collects, "add": collects, "extend": collects,
	}
)

// writesOf returns what the body of an "if" changes by its own statements, unless it only fills in a default.
func (p *program) writesOf(choice *flow.Node) (writes []write) {
	for _, s := range choice.Body.Statements() {
		if s.Is(flow.Do, flow.Other) {
			writes = append(writes, p.writesIn(s, 1)...)
		}
	}
	asked := placesIn(choice.Test)
	if test := choice.Test; test.Is(flow.Compare) && strings.ContainsAny(test.Name, "<>") && len(writes) == 1 {
		limit := choice.Body.Items[0].Value.Operand().Source()
		if writes[0].place != "" && writes[0].place == placeName(test.Items[0]) && limit == test.Items[1].Source() {
			writes[0].kind = caps
		}
	}
	return slices.DeleteFunc(writes, func(w write) bool {
		return w.place == "" || (w.kind == replaces || w.kind == reworks) && overlap([]string{w.place}, asked)
	})
}

// writesIn follows calls to some depth.
func (p *program) writesIn(code *flow.Node, depth int) (writes []write) {
	for n := range code.OwnCode(flow.Assign, flow.Delete, flow.Call) {
		callees := p.Callees(n)
		switch kind, changes := methodKinds[n.Called()]; {
		case n.Is(flow.Delete):
			writes = append(writes, write{place: placeName(n.Target)})
		case n.Is(flow.Assign) && !n.Target.Has(flow.InBlock):
			writes = append(writes, assigned(n))
		case len(callees) == 1 && depth > 0 && !n.Has(flow.New) && callees[0].Node.Label() == n.Called():
			writes = append(writes, p.writesThrough(n, callees[0], depth-1)...)
		case changes && len(callees) == 0 && n.Value.Is(flow.Member):
			place := placeName(n.Value.Value)
			if key := n.Positional(0); key.Is(flow.Text) && kind == replaces {
				place += "." + key.Name
			}
			writes = append(writes, write{place: place, kind: kind})
		}
	}
	return writes
}

// writesThrough returns what a call changes of its arguments, and of the variables that the callee can see too.
func (p *program) writesThrough(call *flow.Node, callee flow.Value, depth int) (writes []write) {
	outer := map[string]string{}
	for argument, param := range flow.Arguments(call, callee) {
		if param != nil {
			outer[param.Name] = placeName(argument)
		}
	}
	if isSelf(call.Value.Operand()) {
		outer[call.Value.Value.Name] = call.Value.Value.Name
	}
	for name := range callee.Node.OwnCode(flow.Name) {
		if name.Var.IsLocal() && !callee.Node.Holds(name.Var.Scope) {
			outer[name.Name] = name.Name
		}
	}
	reassigned := func(name string) bool {
		return flow.Any(callee.Node.OwnCode(flow.Assign), func(n *flow.Node) bool {
			return n.Target.Is(flow.Name) && n.Target.Name == name && n.Target.Var != nil && n.Target.Var.Scope == callee.Node
		})
	}
	for _, w := range p.writesIn(callee.Node.Body, depth) {
		if root, _, _ := strings.Cut(w.place, "."); outer[root] != "" && !reassigned(root) {
			w.place = outer[root] + w.place[len(root):]
			writes = append(writes, w)
		}
	}
	return writes
}

// assigned reads "x = x + y" and "x += y" alike.
func assigned(n *flow.Node) write {
	w, operator := write{place: placeName(n.Target)}, n.Name
	usesOld := flow.Any(n.Value.All(flow.Name, flow.Member, flow.Index), func(at *flow.Node) bool {
		return placeName(at) == w.place
	})
	if operator == "" && usesOld && n.Value.Is(flow.Operate, flow.Logic) {
		operator = n.Value.Name
	}
	if kind, known := operatorKinds[operator]; known {
		w.kind = kind
	} else if usesOld || operator != "" {
		w.kind = reworks
	} else if n.Target.Is(flow.Index) && !n.Target.Test.Is(flow.Text, flow.Constant) {
		w.kind = collects // two branches need not pick the same item
	} else if n.Value.Is(flow.Text, flow.Constant) {
		w.constant = n.Value.Source()
	}
	return w
}

// placeName returns the place that an expression names, or "".
// An item with a key that varies stands for its collection.
func placeName(n *flow.Node) string {
	switch {
	case n.Is(flow.Name):
		return n.Name
	case n.Is(flow.Property):
		return placeName(n.Value)
	case !n.Is(flow.Member, flow.Index) || placeName(n.Value) == "":
		return ""
	case n.Is(flow.Member):
		return placeName(n.Value) + "." + n.Name
	case n.Test.Is(flow.Text, flow.Constant):
		return placeName(n.Value) + "." + n.Test.Name
	}
	return placeName(n.Value)
}

// placesIn returns those that an expression, which may be nil, reads: also through the local variables in it.
func placesIn(expression *flow.Node) (places []string) {
	seen := map[*flow.Variable]bool{}
	for pending := []*flow.Node{expression}; len(pending) > 0; pending = pending[1:] {
		for name := range pending[0].All(flow.Name) {
			if !name.Var.IsLocal() && !isSelf(name) {
				continue
			}
			places = append(places, placeAround(name))
			if name.Var.IsLocal() && !seen[name.Var] {
				seen[name.Var] = true
				pending = append(pending, sourcesOf(name)...)
			}
		}
	}
	return places
}

// placeAround returns the longest place that starts with a name. A method is no field, but get("key") reads one.
func placeAround(name *flow.Node) string {
	at := name
	for at.Parent.Is(flow.Member, flow.Index) && at.Parent.Value == at {
		if call := at.Parent.Parent; call.Is(flow.Call) && call.Value == at.Parent {
			if call.Called() == "get" && call.Positional(0).Is(flow.Text) {
				return placeName(at) + "." + call.Items[0].Name
			}
			break
		}
		at = at.Parent
	}
	return placeName(at)
}

// sourcesOf returns the values that are assigned to a local variable above a read of it, with their conditions.
func sourcesOf(read *flow.Node) (sources []*flow.Node) {
	v := read.Var
	for n := range v.Scope.OwnCode(flow.Assign) {
		if n.Target.Var == v && n.Start < read.Start {
			sources = append(sources, n.Value)
			if choice := n.Enclosing(flow.If); choice != nil && v.Scope.Holds(choice) {
				sources = append(sources, choice.Test)
			}
		}
	}
	return sources
}

// overlap reports whether a place of one list is, or is part of, one of another.
func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool {
			return strings.HasPrefix(x+".", y+".") || strings.HasPrefix(y+".", x+".")
		})
	})
}
