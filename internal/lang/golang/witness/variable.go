package witness

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// swapForm works out a mutant's value for a variable, and registers the function that swaps it with the real one.
// A switch would not do, since an initialiser runs only once.
const swapForm = `
func init() {
	defer func() { recover() }()
	%[1]s_other := %[2]s
	%[1]s_other = %[3]s
	%[1]s.Swaps[%[4]d] = func() { %[2]s, %[1]s_other = %[1]s_other, %[2]s }
}
`

// swapFor returns what to add to its file for a mutation in the initialiser of a variable. It is "" if a later swap
// might not do what the mutant does, since something that runs at the start uses the variable or what it is made of.
func (s *subject) swapFor(m operators.Mutation, id int) string {
	spec, ok := m.Decl.(*ast.ValueSpec)
	d := s.graph.byNode[m.Decl]
	if !ok || !d.isVariable() || len(spec.Names) != 1 || len(spec.Values) != 1 || d.key == "_" || m.Remembers {
		return ""
	} else if typed.IsError(d.object.Type()) { // its other value would not be known for the same sentinel
		return ""
	} else if slices.Contains(s.Plan.Lazies, d.key) || slices.Contains(s.Plan.Memos, d.key) { // a run would undo the swap
		return ""
	}
	runsAtStart := func(other *declaration) bool { return other != d && (other.isVariable() || other.key == "init") }
	isUnsettled := func(part *declaration) bool {
		isInit := func(user *declaration) bool { return user.key == "init" }
		return part.outside || part.isVariable() && slices.ContainsFunc(around([]*declaration{part}, usersOf), isInit)
	}
	own := []*declaration{d}
	if slices.ContainsFunc(around(own, usersOf), runsAtStart) || slices.ContainsFunc(around(own, usedBy), isUnsettled) {
		return ""
	}
	value := spec.Values[0]
	start, edits := m.Source.Offset(value.Pos()), slices.Clone(m.Edits)
	for i, e := range edits {
		if e.Start < start || e.End > m.Source.Offset(value.End()) {
			return ""
		}
		edits[i].Start, edits[i].End = e.Start-start, e.End-start
	}
	return fmt.Sprintf(swapForm, searchName, d.key, mutant.Apply([]byte(m.Source.Text(value)), edits), id)
}

// variablePlace describes the way to the functions that use a variable. A search of it is never thorough.
func (s *subject) variablePlace(d *declaration) search.Place {
	p := s.place(append([]*declaration{d}, d.users...)...)
	p.Sufficient = 0
	return p
}
