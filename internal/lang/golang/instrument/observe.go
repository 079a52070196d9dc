package instrument

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

// An expression with a call in it cannot be evaluated a second time, so it is
// observed: its value passes through a function that holds the probes.
//
//	f(x) >= 18    =>    func(v int) int { if v == 18 { rt.Differ(7) }; return v }(f(x)) >= 18
//
// The call stays in its own frame, and in its place among the statement's calls.

func observedName(result int) string { return fmt.Sprintf("%s_v%d", runtimeName, result) }

// observer returns the probe that observes one of the values and evaluates the rest, if there is one.
func (w *writer) observer(p *operators.Probe) (probe, bool) {
	at := slices.IndexFunc(p.Values, func(e ast.Expr) bool { return !w.isPure(e) })
	if at < 0 {
		at = slices.IndexFunc(p.Values, func(e ast.Expr) bool { return !w.Constant(e) })
	}
	if at < 0 {
		return probe{}, false
	}
	e, rest := p.Values[at], slices.Delete(slices.Clone(p.Values), at, at+1)
	// The mutant could need a right operand that the original skips.
	if !w.canObserve(e) || len(rest) > 0 && w.isConditional(e) {
		return probe{}, false
	}
	found := probe{
		differs: w.probeCondition(p, e), observed: e, panics: p.Panics, sure: !p.Rough,
		complete: !p.Partial && (!p.Skips || w.isPure(e) && w.cannotPanic(e)),
	}
	for _, other := range rest {
		if !w.isPure(other) {
			return probe{}, false
		}
		found.panics = found.panics || !w.cannotPanic(other)
		found.complete = found.complete && w.isOrderIndependent(other)
	}
	return found, found.complete || found.sure
}

// canObserve reports whether e can be an argument with no change to the order
// of evaluation, and without a string or a slice having to be made for it.
func (w *writer) canObserve(e ast.Expr) bool {
	call, isCall := ast.Unparen(e).(*ast.CallExpr)
	if !(isCall && w.isFunctionCall(call)) && !w.IsBasic(e, types.IsBoolean|types.IsNumeric) {
		return false
	}
	if s, ok := w.Parent(e).(*ast.AssignStmt); ok && slices.Contains(s.Lhs, e) {
		return false
	}
	return w.keepsOrder(e) && w.canWriteType(w.info.TypeOf(e), e.Pos())
}

// observers returns the patches that observe values for a site's mutants.
func (w *writer) observers(s *site) []patch {
	var observed []ast.Expr
	checks := map[ast.Expr]string{}
	for i, m := range s.members {
		if m.observed != nil {
			if checks[m.observed] == "" {
				observed = append(observed, m.observed)
			}
			checks[m.observed] += probeStatements(s.first+i, "", s.members[i:i+1])
		}
	}
	var patches []patch
	for _, e := range observed {
		results := []types.Type{w.info.TypeOf(e)}
		if tuple, ok := results[0].(*types.Tuple); ok {
			results = nil
			for v := range tuple.Variables() {
				results = append(results, v.Type())
			}
		}
		var names, typeNames, parameters []string
		for i, t := range results {
			text, _ := w.typeSource(t, e.Pos(), w.importName)
			names = append(names, observedName(i))
			typeNames = append(typeNames, text)
			parameters = append(parameters, observedName(i)+" "+text)
		}
		signature := "func(" + strings.Join(parameters, ", ") + ") (" + strings.Join(typeNames, ", ") + ")"
		before := fmt.Sprintf(" %s { if %s.Mutant < 0 { %s }; return %s }(%s",
			signature, runtimeName, checks[e], strings.Join(names, ", "), w.lineDirective(e.Pos()))
		patches = append(patches, w.around(e, inside, before, ")")...)
	}
	return patches
}
