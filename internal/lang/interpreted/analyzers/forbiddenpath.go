package analyzers

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// An edge is a place in a function that runs something else, or may.
type edge struct {
	at   *flow.Node
	verb string
	to   flow.Value
	self *flow.Node // the class of the object whose method it calls, if that is known exactly
}

// A visit is a function, or a class's initialisers, with such a class.
type visit struct{ code, self *flow.Node }

// A pathFinder applies one rule that has from and never_reaches.
type pathFinder struct {
	*program
	from, to target
	edges    map[visit][]edge
}

func findForbiddenPaths(pass *lang.Pass, p *program, r config.Rule) (err error) {
	f := &pathFinder{program: p, edges: map[visit][]edge{}}
	if f.from, err = p.resolve(r, "from", r.From); err != nil {
		return err
	} else if f.to, err = p.resolve(r, "never_reaches", r.NeverReaches); err != nil {
		return err
	}
	for start := range nodesIn(p.Files, flow.Function, flow.Module) {
		if f.from.holds(start) && !f.to.holds(start) {
			for _, path := range f.pathsFrom(start) {
				pass.Report(f.diagnostic(r, path))
			}
		}
	}
	var calls []*flow.Node
	reached := map[*flow.Node]bool{}
	for v := range f.edges {
		reached[v.code] = true
	}
	for code := range nodesIn(p.Files, flow.Function, flow.Class, flow.Module) {
		if reached[code] {
			calls = slices.AppendSeq(calls, code.OwnCode(flow.Call))
		}
	}
	p.noteUnresolved(r, calls, f.namesThatLeadThere()...)
	return nil
}

// pathsFrom returns a shortest path for each function that uses the target. It leaves the other starts their own.
func (f *pathFinder) pathsFrom(start *flow.Node) (paths [][]edge) {
	pathTo, users := map[visit][]edge{{start, nil}: nil}, map[*flow.Node]bool{}
	for queue := []visit{{start, nil}}; len(queue) > 0; queue = queue[1:] {
		for _, e := range f.edgesOf(queue[0]) {
			next, path := visit{e.to.Node, e.self}, append(slices.Clip(pathTo[queue[0]]), e)
			if f.to.covers(e.to) && !users[queue[0].code] {
				paths, users[queue[0].code] = append(paths, path), true
			}
			isCode := e.to.Kind == flow.AFunction || e.verb == makes
			isOtherStart := e.to.Kind == flow.AFunction && f.from.holds(next.code)
			if _, seen := pathTo[next]; !seen && isCode && !isOtherStart && !f.to.covers(e.to) {
				pathTo[next], queue = path, append(queue, next)
			}
		}
	}
	return paths
}

const makes = "runs the initialisers of"

func (f *pathFinder) edgesOf(v visit) []edge {
	edges, known := f.edges[v]
	if known {
		return edges
	}
	fn := v.code
	add := func(at *flow.Node, verb string, values ...flow.Value) {
		for _, to := range values {
			edges = append(edges, edge{at: at, verb: verb, to: to})
		}
	}
	for _, decorator := range fn.Decorators {
		for _, wrapping := range flow.NodesOf(f.Values(decorator), flow.AFunction) {
			add(decorator, "is wrapped in", f.Results(wrapping)...)
		}
	}
	for n := range fn.OwnCode() {
		edges = append(edges, f.callsOf(n, v)...)
		if n != fn {
			add(n, "leads to", f.ImplicitCallees(n)...)
		}
		if n.Is(flow.Call) {
			add(n, "hands on", f.callbacksOf(n)...)
			add(n, makes, f.madeBy(n)...)
		} else if n.Is(flow.Param) {
			add(n, "has the default", f.Values(n.Value)...)
		} else if !n.Is(flow.Name, flow.Member) {
			continue
		} else if used, _, isUsed := f.useOf(n, f.to); isUsed && used.Kind != flow.AFunction {
			add(n, "uses", used)
		}
	}
	f.edges[v] = edges
	return edges
}

// callsOf returns the edges to the functions that a node calls.
func (f *pathFinder) callsOf(n *flow.Node, v visit) (edges []edge) {
	callee, callees := n.Operand(), f.Callees(n)
	// A helper leads to the function that this caller gives it, and not to those of all its callers.
	isGiven := n.Is(flow.Call) && callee.Var != nil && callee.Var.Scope == v.code && callee.Var.Param != nil
	if isGiven && !f.from.holds(v.code) {
		return nil
	}
	var objects []flow.Value
	if n.Is(flow.Call) && callee.Is(flow.Member) {
		if objects = f.Values(callee.Value); v.self != nil && isSelf(callee.Value) {
			objects = []flow.Value{{Kind: flow.AnInstance, Node: v.self}}
		}
	}
	isExact := func(object flow.Value) bool { return object.Kind == flow.AnInstance && !object.Declared }
	isMethod := func(to flow.Value) bool { return to.Node.Owner() != nil && to.Node.Label() == n.Called() }
	if len(objects) == 0 || !every(objects, isExact) || !every(callees, isMethod) {
		for _, to := range callees {
			edges = append(edges, edge{at: n, verb: "calls", to: to})
		}
		return edges
	}
	for _, object := range objects {
		for _, to := range f.Members([]flow.Value{object}, callee.Name) {
			edges = append(edges, edge{n, "calls", to, object.Node})
		}
	}
	return edges
}

func every(values []flow.Value, holds func(flow.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v flow.Value) bool { return !holds(v) })
}

// madeBy returns the classes whose fields a call with new gives their first values.
func (f *pathFinder) madeBy(call *flow.Node) (classes []flow.Value) {
	for _, made := range flow.NodesOf(f.Values(call.Value), flow.AClass) {
		for _, class := range f.Lineage(made) {
			if call.Has(flow.New) {
				classes = append(classes, flow.Value{Kind: flow.AClass, Node: class})
			}
		}
	}
	return classes
}

// callbacksOf returns the functions that a call gives to something which may run them.
func (f *pathFinder) callbacksOf(call *flow.Node) (functions []flow.Value) {
	isUsed := func(read *flow.Node) bool {
		return !read.Parent.Is(flow.Assign) || !read.Parent.Target.Is(flow.Member, flow.Index)
	}
	onlyKept := map[*flow.Node]bool{}
	for _, callee := range f.Callees(call) {
		for argument, param := range flow.Arguments(call, callee) {
			onlyKept[argument] = param != nil && param.Var != nil && !slices.ContainsFunc(param.Var.Reads, isUsed)
		}
	}
	for pending := slices.Clone(call.Items); len(pending) > 0; pending = pending[1:] {
		argument := pending[0]
		isGiven := argument.Var != nil && argument.Var.Param != nil && argument.Var.Scope == call.Enclosing(flow.Function)
		if onlyKept[argument] || isGiven {
			continue
		} else if argument.Is(flow.Object, flow.List) {
			pending = append(pending, argument.Items...)
		}
		for _, v := range f.Values(argument) {
			if v.Kind == flow.AFunction {
				functions = append(functions, v)
			}
		}
	}
	return functions
}

// namesThatLeadThere returns those of the target, and of the functions from which it can be reached.
func (f *pathFinder) namesThatLeadThere() []string {
	names, callers := []string{f.to.lastName()}, map[*flow.Node][]*flow.Node{}
	var leading []*flow.Node
	for fn := range nodesIn(f.Files, flow.Function) {
		for _, e := range f.edgesOf(visit{code: fn}) {
			if callers[e.to.Node] = append(callers[e.to.Node], fn); f.to.covers(e.to) {
				leading = append(leading, fn)
			}
		}
	}
	for ; len(leading) > 0; leading = leading[1:] {
		if fn := leading[0]; fn.Label() != "" {
			names = append(names, fn.Label())
		}
		leading = append(leading, callers[leading[0]]...)
		delete(callers, leading[0])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (f *pathFinder) diagnostic(r config.Rule, path []edge) lang.Diagnostic {
	first, last := path[0], path[len(path)-1]
	message := fmt.Sprintf("%s reaches %s, against the rule %q:", shortName(first.at), describe(last.to), r.Name)
	key := first.at.Qualified() + " by " + shortName(last.at)
	d := lang.RuleDiagnostic(r, first.at.File.Path, first.at.Line(), key, message)
	for _, e := range path {
		d.Message += fmt.Sprintf("\n  %s %s %s", placeOf(e.at), e.verb, describe(e.to))
		d.Related = slices.Concat(d.Related, spansOf(e.at), f.contextOf(e.at), f.whatLeadsTo(e.at, e.to))
	}
	return d
}
