package blindspots

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/report"
)

type drifting struct {
	*study
	reader
	sentinels []types.Object
	recorded  map[*checks.Func]*record.Method // the doubles
	called    map[*checks.Func]*record.Probe  // the real ones
}

// fakeDrift compares what real implementations can do with what their doubles were seen to do.
func fakeDrift(s *study) func() {
	d := &drifting{study: s, reader: reader{s.program, familyOf(slices.Concat(s.program.Code, s.program.Tests)), map[*checks.Func]*abilities{}}, recorded: map[*checks.Func]*record.Method{}, called: map[*checks.Func]*record.Probe{}}
	seams := slices.DeleteFunc(d.findSeams(), func(m *seam) bool {
		return !slices.ContainsFunc(m.funcs(), s.touched) || slices.ContainsFunc(m.funcs(), func(fn *checks.Func) bool { return s.embedded(fn.File) })
	})
	for _, m := range seams {
		for _, fn := range m.funcs() {
			s.needed[fn.File] = true
		}
		for _, c := range m.callers {
			d.watch(c)
		}
		for _, double := range m.doubles {
			if d.recorded[double] == nil {
				d.recorded[double] = s.plan.Results(double)
			}
		}
		for _, real := range m.reals {
			if d.called[real] == nil {
				d.called[real] = s.plan.Callers(real)
			}
		}
	}
	if len(seams) > 0 {
		d.numberSentinels()
	}
	return func() {
		for _, m := range seams {
			// Doubles that nothing called stood in for nothing.
			if m.doubles = slices.DeleteFunc(m.doubles, func(double *checks.Func) bool { return len(d.recorded[double].Calls) == 0 }); len(m.doubles) > 0 {
				d.tellMissing(m)
				d.tellInvented(m)
			}
		}
	}
}

// numberSentinels makes each known in every file that names it, since any test binary may lack some of those.
func (d *drifting) numberSentinels() {
	for _, f := range slices.Concat(d.program.Code, d.program.Tests) {
		done := map[types.Object]bool{}
		ast.Inspect(f.Syntax, func(n ast.Node) bool {
			e, _ := n.(ast.Expr)
			o := checks.ObjectOf(f, e)
			if isSentinel(o) && !done[o] && o.Name() != "_" {
				if done[o] = true; !slices.Contains(d.sentinels, o) {
					d.sentinels = append(d.sentinels, o)
				}
				d.plan.Sentinel(f, slices.Index(d.sentinels, o), f.Text(e))
			}
			return o == nil
		})
	}
}

// outcomesOf reads a recorded call.
func (d *drifting) outcomesOf(m *seam, call record.Call) (all []outcome) {
	results := m.abstract.Signature().Results()
	failed := len(call.Results) > 0 && strings.HasPrefix(call.Results[len(call.Results)-1], "error")
	for i, result := range call.Results {
		parts := strings.Split(result, ":")
		if parts[0] == "value" || failed && i < results.Len()-1 {
			continue
		}
		all = append(all, outcome{result: i, word: parts[0]})
		for _, id := range parts[1:] {
			if n, err := strconv.Atoi(id); err == nil && n < len(d.sentinels) {
				all = append(all, outcome{i, "error", d.original(d.sentinels[n])})
			}
		}
	}
	return all
}

func (m *seam) describe(o outcome) string {
	switch results := m.abstract.Signature().Results(); {
	case o == panics:
		return "panic"
	case o.sentinel != nil && o.sentinel.Pkg() != m.abstract.Pkg():
		return "return " + o.sentinel.Pkg().Name() + "." + o.sentinel.Name()
	case o.sentinel != nil:
		return "return " + o.sentinel.Name()
	case o.word == "error":
		return "return an error"
	case isErrorType(results.At(o.result).Type()):
		return "succeed"
	}
	return "return " + o.word
}

func shorts(funcs []*checks.Func) string {
	var names []string
	for _, fn := range funcs {
		names = append(names, checks.Short(fn.Object))
	}
	slices.Sort(names)
	return report.List(slices.Compact(names))
}

// tellMissing reports what a real one can do, and no double has.
func (d *drifting) tellMissing(m *seam) {
	var seen, told []outcome
	for _, double := range m.doubles {
		for _, call := range d.recorded[double].Calls {
			seen = append(seen, d.outcomesOf(m, call)...)
		}
	}
	callers := slices.DeleteFunc(slices.Clone(m.callers), func(c *caller) bool { return !c.reached.Hit })
	var gaps []*gap
	for _, real := range m.reals {
		can := d.abilitiesOf(real).can
		for _, o := range can {
			// A sentinel that is missing says more than that any error is.
			outdone := o.word == "error" && o.sentinel == nil && slices.ContainsFunc(can, func(other outcome) bool { return other.sentinel != nil })
			if slices.Contains(seen, o) || slices.Contains(told, o) || outdone {
				continue
			}
			at, dark := darkened(o, callers, d.called[real], slices.Contains(seen, outcome{result: o.result, word: "error"}))
			if dark == "" {
				continue
			}
			told = append(told, o)
			if same := slices.IndexFunc(gaps, func(g *gap) bool { return g.dark == dark && g.first.word == o.word }); same >= 0 {
				gaps[same].message += fmt.Sprintf(" The same goes for %s, which can %s.", checks.Short(real.Object), m.describe(o))
				gaps[same].spans = append(gaps[same].spans, survey.SpanOf(real.File, real))
				continue
			}
			message := fmt.Sprintf("%s can %s, and no test makes %s do so. %s", checks.Short(real.Object), m.describe(o), shorts(m.doubles), dark)
			gaps = append(gaps, &gap{o, dark, message, []survey.Span{survey.SpanOf(real.File, real), survey.SpanOf(at.File, at.Func)}})
		}
	}
	for _, g := range gaps {
		d.addDrift(m, m.doubles[0], "never "+m.describe(g.first), g.message, nil, g.spans...)
	}
}

// A gap is the missing outcomes of one sort that leave the same thing untested.
type gap struct {
	first         outcome
	dark, message string
	spans         []survey.Span
}

// darkened says what a missing outcome leaves untested in its callers. It is empty if nothing: the real one has lit the branch, or has met the caller, or no caller cares.
func darkened(o outcome, callers []*caller, real *record.Probe, doubleFailed bool) (*caller, string) {
	kinds := []outcome{o}
	if o.sentinel != nil {
		kinds = append(kinds, outcome{result: o.result, word: "error"})
	}
	for _, kind := range kinds {
		lit := false
		for _, c := range callers {
			for _, r := range c.branches {
				if r.on == kind && !r.Hit {
					return c, fmt.Sprintf("So what %s does on that, at `%s` (%s:%d), never runs.", checks.Short(c.Object), report.Gist(c.File.Text(r.at)), c.File.Rel, c.File.Line(r.at.Pos()))
				}
				lit = lit || r.on == kind
			}
		}
		if lit && (kind == o || !doubleFailed) {
			return nil, ""
		}
	}
	for _, c := range callers {
		if met := real.By[fmt.Sprintf("%s:%d", path.Base(c.File.Rel), c.File.Line(c.call.Lparen))]; !met && (!c.dropped && c.reader != nil || o == panics) {
			reader := cmp.Or(c.reader, c)
			return c, fmt.Sprintf("So nothing shows what %s (%s:%d) makes of that.", checks.Short(reader.Object), reader.File.Rel, reader.File.Line(reader.call.Pos()))
		}
	}
	return nil, ""
}

// tellInvented reports what a double has done, and no real one can.
func (d *drifting) tellInvented(m *seam) {
	unheard := len(m.callers) > 0 && !slices.ContainsFunc(m.callers, func(c *caller) bool { return !c.dropped })
	for _, double := range m.doubles {
		var told []outcome
		for _, call := range d.recorded[double].Calls {
			for _, o := range d.outcomesOf(m, call) {
				if unheard && o != panics || slices.Contains(told, o) || slices.ContainsFunc(m.reals, func(real *checks.Func) bool { return d.could(real, o) }) || o.sentinel != nil && slices.Contains(told, outcome{result: o.result, word: "error"}) {
					continue
				}
				told = append(told, o)
				message := fmt.Sprintf("%s was seen to %s, which %s cannot. What the tests show by that may not hold for the real one.", checks.Short(double.Object), m.describe(o), shorts(m.reals))
				d.addDrift(m, double, "alone "+m.describe(o), message, slices.DeleteFunc([]string{call.Test}, func(name string) bool { return name == "" }), survey.SpanOf(m.reals[0].File, m.reals[0]))
			}
		}
	}
}

// could errs towards yes.
func (d *drifting) could(real *checks.Func, o outcome) bool {
	a := d.abilitiesOf(real)
	switch {
	case slices.Contains(a.can, o), isAdapter(real):
		return true
	case o == panics:
		return a.open[-1]
	case slices.ContainsFunc(a.can, func(other outcome) bool { return d.wraps(other.sentinel, o.sentinel) }):
		return true
	case o.sentinel != nil && !d.program.Declares(o.sentinel):
		return true // the test's own, or another module's: it stands for any error
	case o.word == "error" && o.sentinel == nil:
		return a.open[o.result] || slices.ContainsFunc(a.can, func(other outcome) bool { return other.word == "error" })
	case o.sentinel != nil: // other modules do not know the user's errors
		return a.open[o.result] && d.returnedSomewhere(o.sentinel)
	}
	return a.open[o.result]
}

// returnedSomewhere reports whether the user's code does more with a sentinel than to look for it.
func (d *drifting) returnedSomewhere(sentinel types.Object) bool {
	for _, f := range d.program.Code {
		for n := range ast.Preorder(f.Syntax) {
			name, ok := n.(*ast.Ident)
			if !ok || d.original(f.Package.Info.Uses[name]) != sentinel {
				continue
			}
			use := ast.Expr(name)
			if qualified, ok := f.Parent(name).(*ast.SelectorExpr); ok {
				use = qualified
			}
			if spec, ok := f.Parent(use).(*ast.ValueSpec); ok && d.aliases[f.Package.Info.Defs[spec.Names[0]]] != nil {
				continue
			} else if around, _ := f.Parent(use).(ast.Expr); testsFor(f, use) == nil && (around == nil || testsFor(f, around) == nil) {
				return true
			}
		}
	}
	return false
}

func (d *drifting) addDrift(m *seam, double *checks.Func, key, message string, tests []string, spans ...survey.Span) {
	if len(tests) == 0 { // it is about them all
		for _, other := range m.doubles {
			spans = append(spans, survey.SpanOf(other.File, other))
		}
	}
	d.Add(survey.Finding{
		Finding: report.Finding{Kind: "fake-drift", Level: report.LevelNote, File: double.File.Rel, Line: double.File.Line(double.Pos()), Message: message, Tests: tests},
		Key:     checks.Short(m.abstract) + " " + key, Spans: append(spans, survey.SpanOf(double.File, double)),
	})
}
