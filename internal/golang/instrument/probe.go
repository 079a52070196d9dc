package instrument

import (
	"fmt"
	"go/ast"
	"strings"
)

// original names a condition's own value among its probes.
const original = runtimeName + "_was"

// probe returns a condition that holds whenever the mutant would do something
// else at its site, or "" if that cannot be told without running it.
func (w *writer) probe(s *site, m member) string {
	if w.noProbes || !m.switched {
		return ""
	}
	if s.form == conditionForm && !(m.Probe.Always && m.Node == s.node) && !w.Constant(s.node.(ast.Expr)) && w.isPure(s.node.(ast.Expr)) {
		return original + " != (" + w.mutated(s, m) + ")"
	}
	value := m.Probe.Value
	if m.Probe.Differs == "" || !w.isPure(value) {
		return ""
	}
	// Probes run as the site is entered. A call around the value comes after
	// it is read; any other may change it first.
	for action := range w.actions(s.node) {
		if (action.Pos() > value.Pos() || action.End() < value.End()) && !(w.isSteady(value) && w.cannotPanic(value) && !w.calls(value)) {
			return ""
		}
	}
	return m.Probe.Differs
}

// calls reports whether a pure expression calls a library function, whose arguments isSteady does not look at.
func (w *writer) calls(e ast.Expr) bool {
	return !w.every(e, func(part ast.Expr) bool {
		call, ok := part.(*ast.CallExpr)
		return !isLogical(part) && (!ok || w.Conversion(call) || w.Builtin(call) != "")
	})
}

// record returns the call that notes a site as reached, and the statements
// that probe its mutants.
func (w *writer) record(s *site) (reach, probes string) {
	probed, guarded, compares := 0, false, false
	for i, m := range s.members {
		if m.differs == "" {
			break
		}
		probed++
		probes += fmt.Sprintf("if %s { %s.Differ(%d) }; ", m.differs, runtimeName, s.first+i)
		evaluated := m.Probe.Value
		if strings.HasPrefix(m.differs, original) {
			evaluated, compares = s.node.(ast.Expr), true
		}
		guarded = guarded || !w.cannotPanic(evaluated) || strings.Contains(m.differs, "/")
	}
	if compares {
		probes = original + " := (" + w.Text(s.node) + "); " + probes
	}
	if guarded {
		probes = fmt.Sprintf("defer %s.Guard(%d, %d); %s", runtimeName, s.first, probed, probes)
	}
	return fmt.Sprintf("%s.Reach(%d, %d)", runtimeName, s.first, probed), probes
}

// recordStatement returns a statement that records a site, if the run is recording.
func (w *writer) recordStatement(s *site) string {
	reach, probes := w.record(s)
	switch {
	case probes == "":
		return fmt.Sprintf("if %s.Mutant < 0 { %s }; ", runtimeName, reach)
	case strings.HasPrefix(probes, "defer "):
		probes = "func() { " + probes + "}()"
	}
	return fmt.Sprintf("if %s.Mutant < 0 && %s != 0 { %s }; ", runtimeName, reach, probes)
}

// recordCondition does the same in an expression that is always true.
func (w *writer) recordCondition(s *site) string {
	reach, probes := w.record(s)
	if probes != "" {
		probes = fmt.Sprintf(" || func() (_ %s.Probed) { %sreturn }() == 0", runtimeName, probes)
	}
	return fmt.Sprintf("(%s.Mutant >= 0 || %s == 0%s)", runtimeName, reach, probes)
}
