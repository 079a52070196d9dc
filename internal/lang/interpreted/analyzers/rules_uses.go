package analyzers

import (
	"bytes"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// noteUnresolved lists the calls that may be of something with one of some names, and whose callee is not known.
func (p *program) noteUnresolved(r config.Rule, calls []*flow.Node, names ...string) {
	const maxListed = 20
	calls = slices.DeleteFunc(calls, func(call *flow.Node) bool {
		return !p.isUnresolved(call, names) || !p.isTouched(call)
	})
	for _, call := range calls[:min(len(calls), maxListed)] {
		p.scope.NotChecked(report.Unresolved.With("`"+firstLine(call)+"`", r.Name).AboutLine(call.File.Path, call.Line()))
	}
	if more := len(calls) - maxListed; more > 0 {
		p.scope.NotChecked(report.Unresolved.With("each", r.Name).About(report.Count(more, "more call")))
	}
	for _, file := range slices.Sorted(maps.Keys(p.unread)) {
		mentions := func(name string) bool { return bytes.Contains(p.scope.Layout.Text(file), []byte(name)) }
		if !p.scope.Layout.RoleOf(file).Testing() && slices.ContainsFunc(names, mentions) && p.scope.TouchedFile(file) {
			p.scope.CannotApply(r, file, p.unread[file])
		}
	}
}

func (p *program) isUnresolved(call *flow.Node, names []string) bool {
	callee, name := call.Value, call.Called()
	var owner *flow.Node // in which it looks a computed name up
	switch {
	case name == "import_module" || name == "require":
		return !call.Positional(0).Is(flow.Text)
	case name == "getattr" && !call.Positional(1).Is(flow.Text):
		owner = call.Positional(0)
	case callee.Is(flow.Index) && !callee.Test.Is(flow.Text):
		owner = callee.Value
	case callee.Is(flow.Member) && !slices.Contains(names, name):
		return false
	default:
		return p.Overflows(callee) || callee.Is(flow.Member) && len(p.Values(callee)) == 0
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return len(flow.NodesOf(p.Members(p.Values(owner), name), flow.AFunction)) > 0
	})
}

// isAlias reports whether an expression only gives another name to its value, by an import, an export or an assignment.
func isAlias(n *flow.Node) bool {
	for n.Parent.Is(flow.Property, flow.Object) {
		n = n.Parent
	}
	return n.Parent.Is(flow.Export) ||
		!n.Is(flow.Object) && n.Parent.Is(flow.Assign) && n.Parent.Target.Is(flow.Name, flow.Object)
}

// useOf returns what a name or a member stands for in a target, and whether it is called there.
func (p *program) useOf(n *flow.Node, t target) (v flow.Value, isCalled, isUsed bool) {
	values := slices.Concat(p.Values(n), p.Callees(n))
	at := slices.IndexFunc(values, t.covers)
	isCalled = n.Parent.Is(flow.Call) && n.Parent.Value == n || slices.Contains(n.Parent.Decorators, n)
	if at < 0 && isCalled {
		values = p.Callees(n.Parent)
		at = slices.IndexFunc(values, t.covers)
	}
	if at < 0 || !n.IsRead() || n.Parent.Is(flow.Member) && !slices.Contains(p.Callees(n), values[at]) {
		return v, false, false
	}
	v = values[at]
	// Whoever gave it to this function has used it. A class is named in many ways that run none of its code.
	isGiven := n.Var != nil && n.Var.Param != nil && !slices.Contains(p.Values(n.Var.Param.Value), v)
	isType := v.Kind == flow.AClass || v.Kind == flow.External && flow.IsClassName(v.Name)
	return v, isCalled, !isGiven && (isCalled || slices.Contains(p.Callees(n), v) || !isType && !isAlias(n))
}

func describe(v flow.Value) string {
	if v.Node == nil {
		return v.Name
	}
	return shortName(v.Node)
}

// contextOf returns what else a change can touch to give a use a new meaning: its file's imports and its move,
// and the head of its function.
func (p *program) contextOf(n *flow.Node) []lang.Span {
	spans := []lang.Span{lang.FileMove(n.File.Path)}
	if root := rootOf(n); root.Var != nil {
		for target := range root.Var.Scope.All(flow.Name) {
			if target.Var == root.Var && !target.IsRead() {
				spans = append(spans, spansOf(target.Statement())...)
			}
		}
	}
	for fn := range n.Ancestors(flow.Function, flow.Class) {
		spans = append(spans, lang.Span{File: n.File.Path, First: fn.Line(), Last: fn.Line()})
	}
	return spans
}

// isIndirect reports whether what a call goes to depends on code elsewhere, which fills a variable or exports a name.
func isIndirect(n *flow.Node, v flow.Value) bool {
	return v.Node.Owner() != nil || lastWord(n) != v.Node.Label()
}
