package analyzers

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// findInertResults finds the callers that drop a decision. It fails if no caller reads that.
//
//	def acquire(): return None if paused else Permit(host="spare")
//	if acquire(): run_on(main_host)
func findInertResults(pass *lang.Pass) error {
	p := pass.Facts.(*program)
	var callees []*flow.Node // the keys of tested, in order
	tested, isRead, mayBeRead := map[*flow.Node][]*flow.Node{}, map[*flow.Node]bool{}, map[string]bool{}
	for n := range nodesIn(p.Files, flow.Name, flow.Member) {
		functions, call := functionsOf(p.Values(n), inProduct), n.Parent
		switch {
		case n.File.IsTest || !n.IsRead() || isAlias(n):
		case len(p.Values(n)) == 0:
			mayBeRead[n.Name] = true
		case call.Is(flow.Call) && call.Value == n && len(functions) == 1 && isOnlyTested(call):
			if tested[functions[0]] == nil {
				callees = append(callees, functions[0])
			}
			tested[functions[0]] = append(tested[functions[0]], call)
		case !call.Is(flow.Call) || !awaited(call).Parent.Is(flow.Do) || call.Value != n:
			for _, fn := range functions {
				isRead[fn] = true
			}
		}
	}
	for _, fn := range callees {
		made := p.resultOf(fn, 0)
		if len(made.fields) == 0 || made.mayBeOther || made.mayBeNothing && lang.IsLookUp(fn.Label(), made.fields...) {
			continue
		}
		neverRead, ending := !isRead[fn] && !mayBeRead[fn.Label()], "Other callers act on it."
		if neverRead {
			ending = "No caller reads it at all: act on it, or return a boolean."
		}
		asks := "this only asks whether there is a result"
		if !made.mayBeNothing {
			asks += ", which there always is"
		}
		fields := report.List(slices.Compact(slices.Sorted(slices.Values(made.fields))))
		for _, call := range tested[fn] {
			// Where others read the result, a caller that only passes its truth on uses the function as a question.
			if !slices.Contains(p.code, call.File) || !neverRead && !slices.ContainsFunc(usesOf(awaited(call)), guardsWork) {
				continue
			}
			message := fmt.Sprintf("%s decides %s, and %s. %s", shortName(fn), fields, asks, ending)
			d := diagnosticAt(call, call.Qualified()+" calls "+shortName(fn), message, fn)
			if d.Fails = neverRead; neverRead {
				d.Related = append(d.Related, pass.Removing(fn.Label())...)
			}
			pass.Report(d)
		}
	}
	return nil
}

func guardsWork(use *flow.Node) bool {
	return use.Statement().Is(flow.If, flow.Loop) || use.Enclosing(flow.Choice) != nil
}

// awaited returns the await of an expression if it has one, and otherwise the expression.
func awaited(n *flow.Node) *flow.Node {
	if n.Parent.Is(flow.Await) {
		return n.Parent
	}
	return n
}

// usesOf returns the places where the value of an expression is used: the reads of the local variable that it is put
// into, or else the expression itself. An assignment that is also an operand counts as such a place.
func usesOf(n *flow.Node) []*flow.Node {
	assignment := n.Parent
	if !assignment.Is(flow.Assign) || assignment.Value != n || !assignment.Target.Is(flow.Name) ||
		!assignment.Target.Var.IsLocal() {
		return []*flow.Node{n}
	}
	uses := slices.Clone(assignment.Target.Var.Reads)
	if !assignment.Parent.Is(flow.Do, flow.Other) {
		uses = append(uses, assignment)
	}
	return uses
}

// isOnlyTested reports whether a call's result is only asked for its truth, or compared with nothing.
func isOnlyTested(call *flow.Node) bool {
	uses := usesOf(awaited(call))
	return len(uses) > 0 && !readsAllVariables(call.Enclosing(flow.Function)) &&
		!slices.ContainsFunc(uses, func(use *flow.Node) bool { return !isTested(use) })
}

func isTested(n *flow.Node) bool {
	switch parent := n.Parent; {
	case parent.Is(flow.Logic):
		return parent.Name == "and" && parent.Items[len(parent.Items)-1] != n || isTested(parent)
	case parent.Is(flow.Compare):
		return comparedWithNull(parent) == n
	case parent.Is(flow.Call):
		return parent.Value != n && (parent.Called() == "bool" || parent.Called() == "Boolean")
	}
	return n.Parent.Is(flow.Not) || n.Parent.Test == n && n.Parent.Is(flow.If, flow.Loop, flow.Choice)
}

// comparedWithNull returns the other side of a comparison with None, null or undefined; or nil.
func comparedWithNull(n *flow.Node) *flow.Node {
	if !n.Is(flow.Compare) || len(n.Items) != 2 || n.Name != "==" && n.Name != "!=" {
		return nil
	} else if isConstant(n.Items[0], "null") {
		return n.Items[1]
	} else if isConstant(n.Items[1], "null") {
		return n.Items[0]
	}
	return nil
}

// A result is what is known of a function's.
type result struct {
	fields       []string // those that are filled in the objects that the function makes for it
	mayBeNothing bool
	mayBeOther   bool // something that it did not make, or whose truth means something
}

// maxResultDepth is how far resultOf follows a value through calls and variables.
const maxResultDepth = 3

func (p *program) resultOf(fn *flow.Node, depth int) (r result) {
	statements := fn.Body.Statements()
	r.mayBeNothing = len(statements) > 0 && !alwaysLeaves(statements[len(statements)-1])
	r.mayBeOther = fn.Decorators != nil && fn.Owner() == nil || flow.Any(fn.OwnCode(flow.Yield), nil)
	for s := range fn.OwnCode(flow.Return) {
		p.addResult(&r, s.Value, depth)
	}
	return r
}

func (p *program) addResult(r *result, n *flow.Node, depth int) {
	classes, makers := flow.NodesOf(p.Values(n), flow.AnInstance), functionsOf(p.Values(n.Operand()), inProduct)
	switch {
	case n == nil || isConstant(n, "null", "false"):
		r.mayBeNothing = true
	case depth > maxResultDepth:
		r.mayBeOther = true
	case n.Is(flow.Await):
		p.addResult(r, n.Value, depth)
	case n.Is(flow.Choice):
		p.addResult(r, n.Items[0], depth)
		p.addResult(r, n.Items[1], depth)
	case n.Is(flow.Object):
		r.addFields(n.Items, nil)
	case n.Is(flow.Call) && len(flow.NodesOf(p.Values(n.Value), flow.AClass)) == 1 && p.isPlainRecord(classes[0]):
		r.addFields(n.Items, p.fieldsOf(n, classes[0]))
	case n.Is(flow.Call) && len(makers) == 1 && !lang.IsLookUp(makers[0].Label()):
		inner := p.resultOf(makers[0], depth+1)
		r.fields = append(r.fields, inner.fields...)
		r.mayBeNothing, r.mayBeOther = r.mayBeNothing || inner.mayBeNothing, r.mayBeOther || inner.mayBeOther
	case n.Is(flow.Name) && n.Var.IsLocal() && n.Var.Param == nil && !isKept(n.Var):
		for target := range n.Var.Scope.OwnCode(flow.Name) {
			if target.Var == n.Var && target.Parent.Is(flow.Assign) && target.Parent.Target == target {
				p.addResult(r, target.Parent.Value, depth+1)
			} else if target.Var == n.Var && !target.IsRead() {
				r.mayBeOther = true
			}
		}
	default:
		r.mayBeOther = true
	}
}

// isKept reports whether a function stores a variable or hands it on, so that it is of use though no caller reads it.
func isKept(v *flow.Variable) bool {
	return slices.ContainsFunc(v.Reads, func(read *flow.Node) bool {
		return !read.Parent.Is(flow.Return, flow.Member, flow.Index) && !isTested(read)
	})
}

// addFields takes the names of some properties or arguments. Positional has those for the arguments without one.
func (r *result) addFields(items []*flow.Node, positional []string) {
	r.mayBeOther = r.mayBeOther || len(items) == 0
	for i, item := range items {
		if item.Is(flow.Property) && item.Name != "" {
			r.fields = append(r.fields, item.Name)
		} else if i < len(positional) && positional[i] != "" {
			r.fields = append(r.fields, positional[i])
		} else {
			r.mayBeOther = true
		}
	}
}

// fieldsOf names what the positional arguments of a call that makes an instance stand for.
func (p *program) fieldsOf(call, class *flow.Node) (names []string) {
	constructors := p.Callees(call)
	if len(constructors) == 0 || constructors[0].Node.Name == "__post_init__" {
		return flow.Fields(class)
	}
	for _, param := range flow.Parameters(constructors[0]) {
		names = append(names, param.Name)
	}
	return names
}

// isPlainRecord reports whether a class is no error, and all its instances are true.
func (p *program) isPlainRecord(class *flow.Node) bool {
	return !slices.ContainsFunc(p.Lineage(class), func(c *flow.Node) bool {
		_, hasTruth := p.Defined(c, "__bool__")
		_, hasLength := p.Defined(c, "__len__")
		isOutside := func(base *flow.Node) bool {
			return len(flow.NodesOf(p.Values(base), flow.AClass)) == 0 &&
				!hasWord(base, "object", "NamedTuple", "TypedDict", "BaseModel", "Generic", "ABC")
		}
		return hasTruth || hasLength || slices.ContainsFunc(c.Items, isOutside)
	})
}

// alwaysLeaves reports whether the statement after this one cannot run.
func alwaysLeaves(s *flow.Node) bool {
	ends := func(block *flow.Node) bool {
		return len(block.Statements()) > 0 && alwaysLeaves(block.Items[len(block.Items)-1])
	}
	switch s.Kind {
	case flow.If:
		return ends(s.Body) && ends(s.Else)
	case flow.With, flow.Try:
		goesOn := func(h *flow.Node) bool { return h.Is(flow.Handler) && !ends(h.Body) }
		return ends(s.Body) && !slices.ContainsFunc(s.Items, goesOn)
	}
	return s.Is(flow.Return, flow.Raise, flow.Jump)
}
