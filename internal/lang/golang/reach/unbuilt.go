package reach

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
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
			if fn, ok := m.Object.(*types.Func); ok && isAbstract(fn) {
				edge.Via = fn
				calls = append(calls, edge)
			}
			g.add(edge)
		}
		g.addAssigned(f, mentions)
	}
	g.link(calls, slices.Concat(files, others))
	for _, use := range checks.UsesIn(files) {
		g.addUse(use)
	}
}

// addAssigned leads each variable that a file assigns a function to, to all that the assigned value mentions.
func (g *Graph) addAssigned(f *load.File, mentions []Mention) {
	for variable, assignments := range assignedIn(f) {
		for _, m := range mentions {
			if slices.ContainsFunc(assignments, func(value ast.Expr) bool { return value.Pos() <= m.Pos && m.Pos < value.End() }) {
				g.add(Edge{From: Node{Name: variable}, To: Node{Name: m.Name}, At: f.Fset.PositionFor(m.Pos, false), Verb: StandsFor})
			}
		}
	}
}

// assignedIn returns the values that a file gives to variables of function type at the top of any package.
func assignedIn(f *load.File) map[Name][]ast.Expr {
	values := map[Name][]ast.Expr{}
	for n := range ast.Preorder(f.Syntax) {
		if assign, ok := n.(*ast.AssignStmt); ok {
			for i, left := range assign.Lhs {
				if o := checks.ObjectOf(f, left); checks.Global(o) && isFunc(o.Type()) {
					values[NameOf(o)] = append(values[NameOf(o)], assign.Rhs[min(i, len(assign.Rhs)-1)])
				}
			}
		}
	}
	return values
}

// addUse leads the calls of an interface's methods to those of a type that is put into it. That holds only for the
// user's interfaces: one such as io.Writer has too many callers that have nothing to do with each other.
func (g *Graph) addUse(use checks.Use) {
	for _, e := range g.abstract {
		if _, own := g.mains[NameOf(e.Via).Package]; !own {
			continue
		}
		if method := checks.MethodOf(use.Type, e.Via); method != nil && checks.MethodOf(use.Interface, e.Via) == e.Via {
			e.To = Node{Name: NameOf(method)}
			g.add(e)
		}
	}
}
