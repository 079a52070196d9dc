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
}

// A pathFinder applies one rule that has from and never_reaches.
type pathFinder struct {
	*program
	from, to target
	edges    map[*flow.Node][]edge
}

func findForbiddenPaths(pass *lang.Pass, p *program, r config.Rule) (err error) {
	f := &pathFinder{program: p, edges: map[*flow.Node][]edge{}}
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
	for fn := range nodesIn(p.Files, flow.Function, flow.Module) {
		if _, reached := f.edges[fn]; reached {
			calls = slices.AppendSeq(calls, fn.Own(flow.Call))
		}
	}
	p.noteUnresolved(r, calls, f.namesThatLeadThere()...)
	return nil
}

// pathsFrom returns a shortest path for each function that uses the target. It leaves the other starts their own.
func (f *pathFinder) pathsFrom(start *flow.Node) (paths [][]edge) {
	pathTo := map[*flow.Node][]edge{start: nil}
	for queue := []*flow.Node{start}; len(queue) > 0; queue = queue[1:] {
		edges := f.edgesOf(queue[0])
		if at := slices.IndexFunc(edges, func(e edge) bool { return f.to.covers(e.to) }); at >= 0 {
			paths = append(paths, append(slices.Clip(pathTo[queue[0]]), edges[at]))
		}
		for _, e := range edges {
			_, seen := pathTo[e.to.Node]
			if !seen && e.to.Sort == flow.AFunction && !f.to.covers(e.to) && !f.from.holds(e.to.Node) {
				pathTo[e.to.Node] = append(slices.Clip(pathTo[queue[0]]), e)
				queue = append(queue, e.to.Node)
			}
		}
	}
	return paths
}

func (f *pathFinder) edgesOf(fn *flow.Node) []edge {
	edges, known := f.edges[fn]
	if known {
		return edges
	}
	add := func(at *flow.Node, verb string, values ...flow.Value) {
		for _, v := range values {
			edges = append(edges, edge{at, verb, v})
		}
	}
	for _, decorator := range fn.Decorators {
		for _, wrapping := range flow.NodesOf(f.Values(decorator), flow.AFunction) {
			add(decorator, "is wrapped in", f.Results(wrapping)...)
		}
	}
	for n := range fn.Own() {
		// A helper leads to the function that this caller gives it, and not to those of all its callers.
		given := n.Inner()
		if !n.Is(flow.Call) || given.Var == nil || given.Var.Scope != fn || given.Var.Param == nil || f.from.holds(fn) {
			add(n, "calls", f.Callees(n)...)
		}
		if n.Is(flow.Call) {
			add(n, "hands on", f.handedOn(n)...)
		} else if n.Is(flow.Param) {
			add(n, "has the default", f.Values(n.Value)...)
		} else if !n.Is(flow.Name, flow.Member) {
			continue
		} else if v, isCalled, isUsed := f.useOf(n, f.to); isUsed && (isCalled || v.Sort == flow.External) {
			add(n, "uses", v)
		}
	}
	f.edges[fn] = edges
	return edges
}

// handedOn returns the functions that a call gives to something which may run them.
func (f *pathFinder) handedOn(call *flow.Node) (functions []flow.Value) {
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
		isGiven := argument.Var != nil && argument.Var.Param != nil && argument.Var.Scope == call.Around(flow.Function)
		if onlyKept[argument] || isGiven {
			continue
		} else if argument.Is(flow.Object, flow.List) {
			pending = append(pending, argument.Items...)
		}
		for _, v := range f.Values(argument) {
			if v.Sort == flow.AFunction {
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
		for _, e := range f.edgesOf(fn) {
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
