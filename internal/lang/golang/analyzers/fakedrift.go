package analyzers

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// fakeDrift compares what the source of a real implementation shows that it can do with what its doubles were seen
// to do. An outcome that no double had counts only if that leaves some caller's handling of it untested.
var fakeDrift = lang.FakeDrift.With(planFakeDrift)

// A driftFinder is one run of that analyzer.
type driftFinder struct {
	*recording
	pass        *lang.Pass
	source      abilityReader
	numbered    []types.Object                 // the sentinels, by the numbers that the recording knows them by
	doubleCalls map[*typed.Func]*record.Method // how the calls of each double ended
	realCallers map[*typed.Func]*record.Probe  // where each real one was called from
}

func planFakeDrift(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	d := &driftFinder{
		recording: r, pass: pass,
		source:      abilityReader{r.program, sentinelsIn(r.program.Files()), map[*typed.Func]*abilities{}},
		doubleCalls: map[*typed.Func]*record.Method{}, realCallers: map[*typed.Func]*record.Probe{},
	}
	isEmbedded := func(fn *typed.Func) bool { return r.isEmbedded(fn.File) }
	methods := slices.DeleteFunc(r.doubledMethods(), func(m *doubledMethod) bool {
		return !slices.ContainsFunc(m.funcs(), r.isTouched) || slices.ContainsFunc(m.funcs(), isEmbedded)
	})
	for _, m := range methods {
		d.addProbes(m)
		r.afterRun(func() { d.report(m) })
	}
	if len(methods) > 0 {
		d.numberSentinels()
	}
	return nil
}

func (d *driftFinder) addProbes(m *doubledMethod) {
	for _, fn := range m.funcs() {
		d.needed[fn.File] = true
	}
	for _, c := range m.callers {
		d.probeCaller(c)
	}
	for _, double := range m.doubles {
		if d.doubleCalls[double] == nil {
			d.doubleCalls[double] = d.plan.Results(double)
		}
	}
	for _, real := range m.reals {
		if d.realCallers[real] == nil {
			d.realCallers[real] = d.plan.Callers(real)
		}
	}
}

// numberSentinels makes each known in every file that names it, since any test binary may lack some of those files.
func (d *driftFinder) numberSentinels() {
	for _, f := range d.program.Files() {
		done := map[types.Object]bool{}
		ast.Inspect(f.Syntax, func(n ast.Node) bool {
			e, _ := n.(ast.Expr)
			o := typed.ObjectOf(f, e)
			if isSentinel(o) && !done[o] && o.Name() != "_" {
				done[o] = true
				if !slices.Contains(d.numbered, o) {
					d.numbered = append(d.numbered, o)
				}
				d.plan.Sentinel(f, slices.Index(d.numbered, o), f.Text(e))
			}
			return o == nil
		})
	}
}

func (d *driftFinder) report(m *doubledMethod) {
	// Doubles that nothing called stood in for nothing.
	m.doubles = slices.DeleteFunc(m.doubles, func(fn *typed.Func) bool { return len(d.doubleCalls[fn].Calls) == 0 })
	if len(m.doubles) > 0 {
		d.reportMissing(m)
		d.reportInvented(m)
	}
}

// outcomesOf reads a recorded call.
func (d *driftFinder) outcomesOf(m *doubledMethod, call record.Call) (all []outcome) {
	last := m.abstract.Signature().Results().Len() - 1
	failed := len(call.Results) > 0 && strings.HasPrefix(call.Results[len(call.Results)-1], "error")
	for i, result := range call.Results {
		parts := strings.Split(result, ":")
		if parts[0] == "value" || failed && i < last {
			continue
		}
		all = append(all, outcome{result: i, value: parts[0]})
		for _, id := range parts[1:] {
			if n, err := strconv.Atoi(id); err == nil && n < len(d.numbered) {
				all = append(all, outcome{i, "error", d.source.original(d.numbered[n])})
			}
		}
	}
	return all
}

// describe completes "it can".
func (m *doubledMethod) describe(o outcome) string {
	switch results := m.abstract.Signature().Results(); {
	case o == panics:
		return "panic"
	case o.sentinel != nil && o.sentinel.Pkg() != m.abstract.Pkg():
		return "return " + o.sentinel.Pkg().Name() + "." + o.sentinel.Name()
	case o.sentinel != nil:
		return "return " + o.sentinel.Name()
	case o.value == "error":
		return "return an error"
	case isErrorType(results.At(o.result).Type()):
		return "succeed"
	}
	return "return " + o.value
}

func listNames(funcs []*typed.Func) string {
	var names []string
	for _, fn := range funcs {
		names = append(names, fn.Short())
	}
	slices.Sort(names)
	return report.List(slices.Compact(names))
}

// diagnostic returns one at a double, with no message yet.
func (m *doubledMethod) diagnostic(double *typed.Func, key string, related ...*typed.Func) lang.Diagnostic {
	return lang.Diagnostic{
		File: double.File.Rel, Line: double.File.Line(double.Pos()),
		Key: typed.Short(m.abstract) + " " + key, Related: funcSpans(related...),
	}
}

// reportMissing reports what a real one can do, and no double has.
// Outcomes of one sort that leave the same thing untested make one finding.
func (d *driftFinder) reportMissing(m *doubledMethod) {
	var seen, reported []outcome
	for _, double := range m.doubles {
		for _, call := range d.doubleCalls[double].Calls {
			seen = append(seen, d.outcomesOf(m, call)...)
		}
	}
	callers := slices.DeleteFunc(slices.Clone(m.callers), func(c *caller) bool { return !c.reached.Hit })
	type gap struct{ value, consequence string }
	var gaps []gap
	var diagnostics []lang.Diagnostic // one for each gap
	for _, real := range m.reals {
		// An adapter, or a wrapper round another of its kind, only hands on what that one does.
		if isAdapter(real) || slices.ContainsFunc(m.callers, func(c *caller) bool { return c.Func == real }) {
			continue
		}
		can := d.source.abilitiesOf(real).can
		for _, o := range can {
			// A sentinel that is missing says more than that any error is.
			tooGeneral := o == anyError(o.result) && slices.ContainsFunc(can, outcome.isSentinel)
			if slices.Contains(seen, o) || slices.Contains(reported, o) || tooGeneral {
				continue
			}
			doubleFailed := slices.Contains(seen, anyError(o.result))
			at, consequence := d.untestedCaller(o, callers, real, doubleFailed)
			if at == nil {
				continue
			}
			reported = append(reported, o)
			if i := slices.Index(gaps, gap{o.value, consequence}); i >= 0 {
				same := &diagnostics[i]
				same.Message += fmt.Sprintf(" The same goes for %s, which can %s.", real.Short(), m.describe(o))
				same.Related = append(same.Related, funcSpans(real)...)
				continue
			}
			related := append([]*typed.Func{real, at.Func}, m.doubles...)
			found := m.diagnostic(m.doubles[0], "never "+m.describe(o), related...)
			found.Message = fmt.Sprintf("%s can %s, and no test makes %s do so. %s",
				real.Short(), m.describe(o), listNames(m.doubles), consequence)
			gaps = append(gaps, gap{o.value, consequence})
			diagnostics = append(diagnostics, found)
		}
	}
	for _, found := range diagnostics {
		d.pass.Report(found)
	}
}

// untestedCaller returns a caller whose handling of an outcome no test has run, and a sentence that says so.
// There is none if the real one has made the branch for it run, or was called there, or if no caller cares.
// Failed says that a double has returned some error.
func (d *driftFinder) untestedCaller(o outcome, callers []*caller, real *typed.Func, failed bool) (*caller, string) {
	handledAs := []outcome{o}
	if o.isSentinel() {
		handledAs = append(handledAs, anyError(o.result))
	}
	for _, as := range handledAs {
		handled := false
		for _, c := range callers {
			for _, h := range c.handlers {
				if h.on == as && !h.Hit {
					return c, fmt.Sprintf("So what %s does on that, at `%s` (%s:%d), never runs.",
						c.Short(), report.Gist(c.File.Text(h.condition)), c.File.Rel, c.File.Line(h.condition.Pos()))
				}
				handled = handled || h.on == as
			}
		}
		if handled && (as == o || !failed || !d.isAskedFor(o.sentinel)) {
			return nil, ""
		}
	}
	for _, c := range callers {
		calledReal := d.realCallers[real].By[fmt.Sprintf("%s:%d", path.Base(c.File.Rel), c.File.Line(c.call.Lparen))]
		cares := !c.dropped && c.consumer != nil
		if o == panics {
			cares = defers(c.Func, "recover")
		}
		if cares && !calledReal {
			at := cmp.Or(c.consumer, c)
			return c, fmt.Sprintf("So nothing shows what %s (%s:%d) makes of that.",
				at.Short(), at.File.Rel, at.File.Line(at.call.Pos()))
		}
	}
	return nil, ""
}

// isAskedFor reports whether the code anywhere tells a sentinel from other errors.
func (d *driftFinder) isAskedFor(sentinel types.Object) bool {
	return slices.ContainsFunc(d.program.Code, func(f *load.File) bool {
		asks := func(e ast.Expr) bool { return d.source.original(comparedSentinel(f, e)) == sentinel }
		return typed.Has(f.Syntax, asks)
	})
}

// reportInvented reports what a double has done, and no real one can.
func (d *driftFinder) reportInvented(m *doubledMethod) {
	allDrop := len(m.callers) > 0 && !slices.ContainsFunc(m.callers, func(c *caller) bool { return !c.dropped })
	for _, double := range m.doubles {
		// A published double is tried by tests of its own, in every way that it can act.
		hasOwnTests := !typed.IsTestFile(double.File) && slices.ContainsFunc(d.program.Tests, func(f *load.File) bool {
			return typed.IsTestFile(f) && path.Dir(f.Rel) == path.Dir(double.File.Rel)
		})
		if hasOwnTests || failsOnPurpose.MatchString(double.Short()) {
			continue
		}
		var reported []outcome
		for _, call := range d.doubleCalls[double].Calls {
			for _, o := range d.outcomesOf(m, call) {
				repeats := slices.Contains(reported, o) ||
					o.isSentinel() && slices.Contains(reported, anyError(o.result))
				canDo := func(real *typed.Func) bool { return d.source.could(real, o) }
				if allDrop && o != panics || repeats || slices.ContainsFunc(m.reals, canDo) {
					continue
				}
				reported = append(reported, o)
				found := m.diagnostic(double, "alone "+m.describe(o), double, m.reals[0])
				found.Message = fmt.Sprintf("%s was seen to %s, which %s cannot. "+
					"What the tests show by that may not hold for the real one.",
					double.Short(), m.describe(o), listNames(m.reals))
				if call.Test != "" {
					found.Tests = []string{call.Test}
				} else {
					found.Related = append(found.Related, funcSpans(m.doubles...)...)
				}
				d.pass.Report(found)
			}
		}
	}
}
