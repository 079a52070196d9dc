package reach

import (
	"cmp"
	"slices"
)

// Paths returns a shortest path to each call of something that to covers, from something that from covers.
func (g *Graph) Paths(from, to Name) (paths [][]Edge) {
	var queue []Node
	came, starts := map[Node][]Edge{}, map[Node][]Edge{}
	for _, e := range g.startsOf(from) {
		starts[e.From] = append(starts[e.From], e)
	}
	for _, edges := range []map[Node][]Edge{g.Edges, starts} {
		for node := range edges {
			// A literal runs for whoever calls it. If a whole package or type is named, all of it counts.
			if from.Covers(node.Name) && !to.Covers(node.Name) && (!node.Literal.IsValid() || from != node.Name) && came[node] == nil {
				queue, came[node] = append(queue, node), []Edge{}
			}
		}
	}
	slices.SortFunc(queue, compareNodes)
	for ; len(queue) > 0; queue = queue[1:] {
		edges := slices.Concat(g.Edges[queue[0]], starts[queue[0]])
		slices.SortFunc(edges, func(a, b Edge) int { return cmp.Or(a.At.Offset-b.At.Offset, compareNodes(a.To, b.To)) })
		for _, e := range edges {
			if e.Verb == Uses && e.To.Name != to || g.mains[from.Package] && g.mains[e.To.Package] && e.To.Package != from.Package {
				continue
			}
			path := append(slices.Clone(came[e.From]), e)
			if to.Covers(e.To.Name) && (!e.To.Literal.IsValid() || to != e.To.Name) {
				if !slices.ContainsFunc(paths, func(other []Edge) bool {
					last := other[len(other)-1].From
					return last.Name == e.From.Name && last.Literal == e.From.Literal
				}) {
					paths = append(paths, path)
				}
			} else if came[e.To] == nil {
				queue, came[e.To] = append(queue, e.To), path
			}
		}
	}
	return paths
}

func compareNodes(a, b Node) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Local, b.Local), a.Literal.Offset-b.Literal.Offset, cmp.Compare(a.given, b.given))
}
