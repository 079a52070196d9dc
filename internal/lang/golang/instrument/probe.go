package instrument

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// original names a condition's own value among its probes.
const original = runtimeName + "_was"

// A probe is how a recording learns whether one mutant differs.
type probe struct {
	// differs is the condition on which it records a difference, or "".
	differs string
	panics  bool
	// observed is the expression whose value the condition waits for. If it is
	// nil, the condition is evaluated as the site is entered.
	observed ast.Expr
	// complete says that the mutant does just as the original unless the condition holds.
	complete bool
	// sure says that the mutant really differs when the condition holds, or on every run if there is none.
	sure bool
}

func (p probe) atEntry() bool { return p.differs != "" && p.observed == nil }

// probe returns the best way to record a mutant's differences.
func (w *writer) probe(s *site, m member) probe {
	if !m.switched {
		return probe{}
	}
	if w.noProbes {
		return probe{sure: m.Probe.Always}
	}
	if m.Remembers {
		return probe{differs: w.calledBefore(m), complete: true, sure: true}
	}
	// A pure condition can be evaluated both ways.
	e, _ := s.node.(ast.Expr)
	if s.form == conditionForm && !(m.Probe.Always && m.Node == e) && !w.Constant(e) && w.isPure(e) {
		mutated := w.mutated(s, m)
		panics := !w.cannotPanic(e) || strings.Contains(mutated, "/")
		return probe{differs: original + " != (" + mutated + ")", panics: panics, complete: true, sure: true}
	}
	for p := &m.Probe; p != nil && p.Differs != nil; p = p.Else {
		if w.canProbeAtEntry(s, p) {
			return probe{
				differs: w.probeCondition(p, nil), complete: !p.Partial, sure: !p.Rough,
				panics: p.Panics || slices.ContainsFunc(p.Values, func(e ast.Expr) bool { return !w.cannotPanic(e) }),
			}
		}
		if observer, ok := w.observer(p); ok {
			return observer
		}
	}
	return probe{sure: m.Probe.Always}
}

// calledBefore returns a condition that is false the first time in a process that it is evaluated.
func (w *writer) calledBefore(m member) string {
	return fmt.Sprintf("%s.SwapUint32(&%s.Called[%d], 1) != 0", w.importPath("sync/atomic"), runtimeName, m.onceFlag)
}

// probeCondition returns a probe's condition, in which observed is read from a variable.
func (w *writer) probeCondition(p *operators.Probe, observed ast.Expr) string {
	var values []string
	for _, e := range p.Values {
		if e == observed {
			values = append(values, observedName(p.Result))
		} else {
			values = append(values, "("+w.Text(e)+")")
		}
	}
	return p.Differs(values)
}

// canProbeAtEntry reports whether a probe's values can be evaluated as a site is
// entered, and are then what they will be when the original evaluates them.
func (w *writer) canProbeAtEntry(s *site, p *operators.Probe) bool {
	for _, value := range p.Values {
		if !w.isPure(value) || w.isConditional(value) {
			return false
		}
		if guard, ok := s.node.(*ast.IfStmt); ok {
			return guard.Init == nil
		}
		if isLogical(s.node) && w.Parent(value) == s.node { // the left operand, which comes before all else
			continue
		}
		// A call around the value comes after it is read; any other may change it first.
		for action := range w.sideEffects(s.node) {
			if (action.Pos() > value.Pos() || action.End() < value.End()) && !w.isOrderIndependent(value) {
				return false
			}
		}
	}
	return true
}

// isConditional reports whether e is the right operand of && or ||.
func (w *writer) isConditional(e ast.Expr) bool {
	return isLogical(w.Parent(e)) && w.Parent(e).(*ast.BinaryExpr).Y == e
}

// isOrderIndependent reports whether a pure expression gives one value, wherever in its statement it is evaluated.
func (w *writer) isOrderIndependent(e ast.Expr) bool {
	return w.isUnchangedByCalls(e) && w.cannotPanic(e) && !w.callsLibrary(e)
}

// callsLibrary reports whether a pure expression calls a library function, whose arguments
// isUnchangedByCalls does not look at.
func (w *writer) callsLibrary(e ast.Expr) bool {
	return !w.every(e, func(part ast.Expr) bool {
		call, ok := part.(*ast.CallExpr)
		return !isLogical(part) && !(ok && w.isFunctionCall(call))
	})
}

// probeStatements returns the statements that evaluate the probes of adjacent slots. If
// one can panic, the runtime calls them one by one, so that it alone is blamed.
func probeStatements(first int, prelude string, members []member) string {
	var b strings.Builder
	b.WriteString(prelude)
	if !slices.ContainsFunc(members, func(m member) bool { return m.panics }) {
		for i, m := range members {
			fmt.Fprintf(&b, "if %s { %s.Differ(%d) }; ", m.differs, runtimeName, first+i)
		}
		return b.String()
	}
	for i, m := range members {
		fmt.Fprintf(&b, "if %s_slot == %d && (%s) { return 1 }; ", runtimeName, first+i, m.differs)
	}
	return fmt.Sprintf("%[1]s.Try(%d, %d, func(%[1]s_slot %[1]s.Int) %[1]s.Int { %[4]sreturn 0 }); ",
		runtimeName, first, len(members), b.String())
}

// record returns the call that notes a site as reached, and the statements
// that probe its mutants.
func (w *writer) record(s *site) (reach, probes string) {
	probed, prelude := 0, ""
	for ; probed < len(s.members) && s.members[probed].atEntry(); probed++ {
		if strings.HasPrefix(s.members[probed].differs, original) {
			prelude = original + " := (" + w.Text(s.node) + "); "
		}
	}
	reach = fmt.Sprintf("%s.Reach(%d, %d)", runtimeName, s.first, probed)
	return reach, probeStatements(s.first, prelude, s.members[:probed])
}

// recordStatement returns a statement that records a site, if the run is recording.
func (w *writer) recordStatement(s *site) string {
	reach, probes := w.record(s)
	if probes == "" {
		return fmt.Sprintf("if %s.Mutant < 0 { %s }; ", runtimeName, reach)
	}
	return fmt.Sprintf("if %s.Mutant < 0 && %s != 0 { %s }; ", runtimeName, reach, probes)
}

// recordCondition does the same in an expression that is always true.
func (w *writer) recordCondition(s *site) string {
	reach, probes := w.record(s)
	if probes != "" {
		probes = fmt.Sprintf(" || func() (_ %s.Int) { %sreturn }() == 0", runtimeName, probes)
	}
	return fmt.Sprintf("(%s.Mutant >= 0 || %s == 0%s)", runtimeName, reach, probes)
}
