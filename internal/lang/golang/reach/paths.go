package reach

import (
	"cmp"
	"slices"
)

// Paths returns a shortest path to each call of something that to covers, from something that from covers.
func (g *Graph) Paths(from, to Name) (paths [][]Edge) {
	starts := map[Node][]Edge{}
	for _, e := range g.startsOf(from) {
		starts[e.From] = append(starts[e.From], e)
	}
	var queue []Node
	pathTo := map[Node][]Edge{}
	for _, edges := range []map[Node][]Edge{g.Edges, starts} {
		for node := range edges {
			if from.selects(node) && !to.Covers(node.Name) && pathTo[node] == nil {
				pathTo[node] = []Edge{}
				queue = append(queue, node)
			}
		}
	}
	slices.SortFunc(queue, compareNodes)
	lastCallers := map[Node]bool{} // copies of one function count as one
	for ; len(queue) > 0; queue = queue[1:] {
		edges := slices.Concat(g.Edges[queue[0]], starts[queue[0]])
		slices.SortFunc(edges, func(a, b Edge) int { return cmp.Or(a.At.Offset-b.At.Offset, compareNodes(a.To, b.To)) })
		for _, e := range edges {
			inOtherProgram := g.mains[from.Package] && g.mains[e.To.Package] && e.To.Package != from.Package
			if e.Verb == Uses && e.To.Name != to || inOtherProgram {
				continue
			}
			path := append(slices.Clone(pathTo[e.From]), e)
			caller := Node{Name: e.From.Name, Literal: e.From.Literal}
			if arrives := to.selects(e.To); arrives && !lastCallers[caller] {
				lastCallers[caller] = true
				paths = append(paths, path)
			} else if !arrives && pathTo[e.To] == nil {
				pathTo[e.To] = path
				queue = append(queue, e.To)
			}
		}
	}
	return paths
}

// selects reports whether a name in a rule stands for a node. A function's name does not stand for the literals
// in it, which run for whoever calls them. That of a whole package or type does.
func (n Name) selects(node Node) bool {
	return n.Covers(node.Name) && (!node.Literal.IsValid() || n != node.Name)
}

func compareNodes(a, b Node) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Local, b.Local),
		a.Literal.Offset-b.Literal.Offset, cmp.Compare(a.context, b.context))
}
