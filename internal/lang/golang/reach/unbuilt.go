package reach

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// AddMentions takes in files that cannot be compiled here, of the program that was added last. In
// those every mention of a function counts as a call, and an interface's leads to each method that fits.
func (g *Graph) AddMentions(files, others []*load.File) {
	g.link(g.abstract, files)
	var calls []Edge
	for _, f := range files {
		mentions := slices.Collect(Mentions(f))
		for _, m := range mentions {
			edge := Edge{From: Node{Name: m.In}, To: Node{Name: m.Name}, At: f.Fset.PositionFor(m.Pos, false)}
			if fn, ok := m.Object.(*types.Func); ok && typed.IsAbstract(fn) {
				edge.Via = fn
				calls = append(calls, edge)
			}
			g.add(edge)
		}
		g.addAssigned(f, mentions)
	}
	g.link(calls, slices.Concat(files, others))
	for _, c := range typed.Conversions(files) {
		g.addConversion(c)
	}
}

// addAssigned leads each global variable that a file assigns a function to, to all that the value mentions.
func (g *Graph) addAssigned(f *load.File, mentions []Mention) {
	for s := range typed.Nodes[*ast.AssignStmt](f.Syntax) {
		for i, left := range s.Lhs {
			variable, value := typed.ObjectOf(f, left), s.Rhs[min(i, len(s.Rhs)-1)]
			if !typed.Global(variable) || !isFunc(variable.Type()) {
				continue
			}
			for _, m := range mentions {
				if value.Pos() <= m.Pos && m.Pos < value.End() {
					at := f.Fset.PositionFor(m.Pos, false)
					g.add(Edge{From: Node{Name: NameOf(variable)}, To: Node{Name: m.Name}, At: at, Verb: StandsFor})
				}
			}
		}
	}
}

// addConversion leads the calls of an interface's methods to those of a type that is put into it.
// It is only for the user's interfaces: one such as io.Writer has too many unrelated callers.
func (g *Graph) addConversion(c typed.Conversion) {
	for _, e := range g.abstract {
		if _, own := g.mains[NameOf(e.Via).Package]; !own {
			continue
		}
		if method := typed.MethodOf(c.Type, e.Via); method != nil && typed.MethodOf(c.Interface, e.Via) == e.Via {
			e.To = Node{Name: NameOf(method)}
			g.add(e)
		}
	}
}
