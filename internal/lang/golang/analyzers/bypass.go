package analyzers

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// bypass applies the rules that have callee and only_from.
var bypass = lang.Bypass.With(eachRule(func(r config.Rule) bool { return r.From == "" }, findBypasses))

func findBypasses(pass *lang.Pass, x *ruleIndex, r config.Rule) error {
	callee, err := x.resolve(r, "callee", r.Callee)
	if err != nil {
		return err
	}
	allowed, who := []reach.Name{callee}, "Nothing may"
	var shorts []string
	for _, written := range r.OnlyFrom {
		name, err := x.resolve(r, "only_from", written)
		if err != nil {
			return err
		}
		allowed = append(allowed, name)
		shorts = append(shorts, name.Short())
		who = "Only " + report.List(shorts) + " may"
	}
	forbidden := func(in, used reach.Name) bool {
		return callee.Covers(used) && !slices.ContainsFunc(allowed, func(n reach.Name) bool { return n.Covers(in) })
	}
	reportUse := func(file string, line int, in, used reach.Name, how string, related ...lang.Span) {
		message := fmt.Sprintf("%s %s. %s, by the rule %q.", in.Short(), how, who, r.Name)
		d := lang.RuleDiagnostic(r, file, line, in.Local+" "+how, message)
		d.Related = slices.Concat(d.Related, related, x.contextOf(file, line, used.Package))
		pass.Report(d)
	}

	for _, f := range x.code {
		for m := range reach.Mentions(f) {
			if !forbidden(m.In, m.Name) {
				continue
			}
			how := "takes the value of "
			if m.Called {
				how = "calls "
			}
			reportUse(f.Rel, f.Line(m.Pos), m.In, m.Name, how+m.Short())
		}
	}
	for _, e := range interfaceCalls(&x.graph, callee, forbidden) {
		how := "calls " + e.To.Short() + " through " + typed.Short(e.Via)
		file := relative(pass.Scope, e.At.Filename)
		reportUse(file, e.At.Line, e.From.Name, e.To.Name, how, x.valuesWithMethod(e.Via)...)
	}
	for _, f := range x.tests {
		for m := range reach.Mentions(f) {
			if forbidden(m.In, m.Name) {
				pass.NotChecked(report.RuleInTest.With(callee.Short()).AboutFile(f.Rel))
			}
		}
	}
	return nil
}

// interfaceCalls returns the forbidden calls that get to a callee through an interface, and so do not mention it.
func interfaceCalls(g *reach.Graph, callee reach.Name, forbidden func(in, used reach.Name) bool) (calls []reach.Edge) {
	for _, edges := range g.Edges {
		for _, e := range edges {
			isDispatch := e.Via != nil && strings.HasSuffix(e.To.Local, "."+e.Via.Name())
			if isDispatch && !callee.Covers(reach.NameOf(e.Via)) && forbidden(e.From.Name, e.To.Name) {
				calls = append(calls, e)
			}
		}
	}
	slices.SortFunc(calls, func(a, b reach.Edge) int {
		return strings.Compare(a.At.String()+a.To.Local, b.At.String()+b.To.Local)
	})
	return slices.CompactFunc(calls, func(a, b reach.Edge) bool { return a.At == b.At && a.To.Name == b.To.Name })
}

// valuesWithMethod returns the expressions in changed files that have a method of some name, or whose items have.
// A change to any of them can bring a new type to a call of it.
func (x *ruleIndex) valuesWithMethod(method *types.Func) (spans []lang.Span) {
	has := func(t types.Type) bool {
		for depth := 0; t != nil && depth < 3; depth++ {
			if found, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name()); found != nil {
				return true
			}
			t = typed.ElementOf(t)
		}
		return false
	}
	for _, f := range x.code {
		if x.scope.Changes == nil || !x.scope.TouchedFile(f.Rel) {
			continue
		}
		for e := range typed.Nodes[ast.Expr](f.Syntax) {
			if f.Package.Info.Types[e].IsValue() && has(f.Package.Info.TypeOf(e)) {
				spans = append(spans, spanOf(f, e))
			}
		}
	}
	return spans
}
