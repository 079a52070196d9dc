package analyzers

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// findBypasses applies a rule that has callee and only_from.
func findBypasses(pass *lang.Pass, p *program, r config.Rule) error {
	var allowed []target
	who := "Nothing may"
	for _, written := range r.OnlyFrom {
		t, err := p.resolve(r, "only_from", written)
		if err != nil {
			return err
		}
		allowed, who = append(allowed, t), "Only "+report.List(r.OnlyFrom)+" may"
	}
	callee, err := p.resolve(r, "callee", r.Callee)
	if err != nil {
		return err
	}
	allowed = append(allowed, callee)
	var calls []*flow.Node
	for n := range nodesIn(p.Files, flow.Name, flow.Member, flow.Index, flow.Call) {
		if slices.ContainsFunc(allowed, func(t target) bool { return t.holds(n) }) {
			continue
		} else if n.Is(flow.Call) {
			if calls = append(calls, n); n.Called() != "getattr" {
				continue
			}
		}
		v, isCalled, isUsed := p.useOf(n, callee)
		if !isUsed {
			continue
		}
		how := "takes the value of " + describe(v)
		if isCalled {
			how = "calls " + describe(v)
		}
		message := fmt.Sprintf("%s %s. %s, by the rule %q.", shortName(n), how, who, r.Name)
		d := lang.RuleDiagnostic(r, n.File.Path, n.Line(), n.Qualified()+" "+how, message)
		d.Related = slices.Concat(d.Related, p.contextOf(n), p.whatLeadsTo(n, v))
		pass.Report(d)
	}
	p.noteUnresolved(r, calls, callee.lastName())
	return nil
}

// whatLeadsTo returns the lines of a change that may have brought a value to a use of it from afar:
// those that name the value, or the class that has it.
func (p *program) whatLeadsTo(use *flow.Node, v flow.Value) (spans []lang.Span) {
	if p.scope.Changes == nil || v.Node != nil && !isIndirect(use, v) {
		return nil
	}
	isIt := func(other flow.Value) bool {
		return other == v || v.Node != nil && other.Node != nil && other.Node == v.Node.Owner()
	}
	for _, f := range p.Files {
		if !p.scope.TouchedFile(f.Path) {
			continue
		}
		for n := range f.Nodes(flow.Name, flow.Member) {
			isCall := n.Parent.Is(flow.Call) && n.Parent.Value == n && len(flow.NodesOf(p.Values(n), flow.AClass)) == 0
			if !isCall && !isSelf(n) && slices.ContainsFunc(p.Values(n), isIt) {
				spans = append(spans, spansOf(n)...)
			}
		}
	}
	return spans
}
