package instrument

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// mutated returns a site's source with one mutant's change.
func (w *writer) mutated(s *site, m member) string {
	if m.Remembers {
		return "if !(" + w.calledBefore(m) + ") { " + w.Text(s.node) + " }"
	}
	text := m.Splice.In(w.File, s.node)
	if branch, ok := s.node.(*ast.BranchStmt); ok && branch.Label != nil {
		if _, body := w.Func(branch); body == s.body {
			text += runtimeName
		}
	}
	return text
}

// entry returns the switches for the mutants that replace a whole body.
func (w *writer) entry(s *site) string {
	var b strings.Builder
	for i, m := range s.members {
		if m.switched {
			inBraces := strings.Trim(m.Splice.Text, " ")[1 : len(m.Replacement)-1]
			fmt.Fprintf(&b, "if %s { %s }; ", isOn(s.first+i), cmp.Or(inBraces, "return"))
		}
	}
	return b.String() + w.recordStatement(s)
}

func isOn(slot int) string { return fmt.Sprintf("%s.Mutant == %d", runtimeName, slot) }

func (w *writer) sitePatches(s *site) []patch { return append(w.switches(s), w.observers(s)...) }

// switches returns the patches that put a site's mutants beside its node.
func (w *writer) switches(s *site) []patch {
	at := w.lineDirective(s.node.Pos())
	each := func(format string) string {
		var b strings.Builder
		for i, m := range s.members {
			fmt.Fprintf(&b, format, isOn(s.first+i), at+w.mutated(s, m))
		}
		return b.String()
	}
	switch s.form {
	case conditionForm:
		end := s.first + len(s.members)
		noneOn := fmt.Sprintf("(%[1]s.Mutant < %[2]d || %[1]s.Mutant >= %[3]d)", runtimeName, s.first, end)
		before := "(" + each("%s && (%s) || ") + noneOn + " && " + w.recordCondition(s) + " && (" + at
		return w.around(s.node, middle, before, "))")
	case valueForm:
		before := " func() " + s.result + " { " + each("if %s { return %s }; ") + w.recordStatement(s) + "return " + at
		return w.around(s.node, middle, before, " }()")
	case fieldForm:
		value := s.node.(*ast.KeyValueExpr).Value
		before := " func() (_ " + s.result + ") { if " + isOn(s.first) + " { return }; " + w.recordStatement(s)
		return w.around(value, outside, before+"return "+w.lineDirective(value.Pos()), " }()")
	case guardForm:
		return w.movedGuard(s)
	case headerForm:
		return w.around(s.node, middle, " func() { "+each("if %s { %s } else ")+"{ "+w.recordStatement(s)+at, " } }()")
	default:
		return w.around(s.node, middle, each("if %s { %s } else ")+"{ "+w.recordStatement(s)+at, " }")
	}
}

// movedGuard leaves the statement below a guard where it is, since it may declare something.
//
//	if rt.Mutant != 7 { GUARD }; STATEMENT; if rt.Mutant == 7 { GUARD }
func (w *writer) movedGuard(s *site) []patch {
	m, start := s.members[0], w.Offset(s.node.Pos())
	var labels []patch
	if _, body := w.Func(s.node); body == s.body {
		labels = w.renamedLabels(s.node)
	}
	at := w.lineDirective(s.node.Pos())
	guard := mutant.Apply([]byte(w.Text(s.node)), w.edits(labels, start))
	below := "; if " + isOn(s.first) + " { " + at + string(guard) + " }"
	if m.atEntry() { // the statement may be what makes the guard fire
		below += "; " + strings.TrimSuffix(w.recordStatement(s), "; ")
	}
	return slices.Concat(
		w.around(s.node, middle, "if !("+isOn(s.first)+") { "+w.recordStatement(s)+at, " }"),
		w.around(m.Below, outside, "", below+w.lineDirective(m.Below.End())))
}
