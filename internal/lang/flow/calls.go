package flow

import (
	"iter"
	"regexp"
	"slices"
)

// Callees returns the functions that a call runs, or the getter or the setter of a member.
func (p *Program) Callees(n *Node) (functions []Value) {
	if n.Is(Call) {
		return p.callees(n)
	} else if n.Is(Member) && n.Parent.Target == n {
		return p.accessors(n.Value, n.Name, Setter)
	} else if n.Is(Member) {
		return p.accessors(n.Value, n.Name, Getter)
	}
	return nil
}

func (p *Program) accessors(owner *Node, name string, mark Mark) (functions []Value) {
	for _, v := range p.Values(owner) {
		functions = union(functions, p.member(v, name))
	}
	return slices.DeleteFunc(slices.Clone(functions), func(v Value) bool { return !v.Node.Has(mark) })
}

// These match the methods that the language calls for some syntax. One with a computed name may be an iterator.
var (
	entering   = regexp.MustCompile(`^__a?(enter|exit)__$`)
	iterating  = regexp.MustCompile(`^(__a?(iter|next)__|\[.*\])$`)
	indexing   = regexp.MustCompile(`^__((get|set|del)item|missing)__$`)
	comparing  = regexp.MustCompile(`^__(eq|ne|[lg][te]|contains)__$`)
	computing  = regexp.MustCompile(`^__[ri]?(add|sub|mul|matmul|truediv|floordiv|mod|pow|and|or|xor|[lr]shift|neg)__$`)
	converting = regexp.MustCompile(`^(__(str|format)__|toString)$`)
	testing    = regexp.MustCompile(`^__(bool|len)__$`)
)

// ImplicitCallees returns the functions that the language itself calls on the value of an expression, by where that
// stands.
func (p *Program) ImplicitCallees(n *Node) (functions []Value) {
	var names *regexp.Regexp
	switch parent := n.Parent; {
	case parent.Is(With):
		names = entering
	case parent.Is(Assign) && parent.Value == n && parent.Target.Is(Object):
		for _, item := range parent.Target.Items {
			functions = union(functions, p.accessors(n, item.Name, Getter))
		}
	case parent.Is(Loop, Spread, Yield) && parent.Value == n, parent.Is(Assign) && parent.Target.Is(List):
		names = iterating
	case parent.Is(Index) && parent.Value == n:
		names = indexing
	case parent.Is(Compare):
		names = comparing
	case parent.Is(Operate), parent.Is(Assign) && parent.Name != "":
		names = computing
	case parent.Is(Not, Logic), parent.Is(If, Loop, Choice):
		names = testing
	case parent.Is(Other):
		names = converting
	case parent.Is(Call) && parent.Value != n && parent.Value.Var == nil && len(p.callees(parent)) == 0:
		// Outside code may go over it, as list(x) does, or call the method of its own name, as len(x) does.
		names, functions = iterating, p.Members(p.Values(n), "__"+parent.Called()+"__")
	}
	for _, class := range NodesOf(p.Values(n), AnInstance) {
		for _, c := range closure(p.Lineage(class), p.Subclasses) {
			for _, name := range methodNames(c) {
				if names != nil && names.MatchString(name) {
					functions = union(functions, p.Members(p.Values(n), name))
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(functions), func(v Value) bool { return v.Kind != AFunction })
}

// callees returns the functions that a call runs.
func (p *Program) callees(n *Node) (functions []Value) {
	for _, v := range p.Values(n.Value) {
		found := []Value{v}
		switch {
		case v.Kind == AClass && (n.Called() != "super" || p.language.HasExports()):
			made := []Value{{Kind: AnInstance, Node: v.Node}}
			for _, name := range []string{"constructor", "__new__", "__init__", "__post_init__"} {
				found = union(found, p.Members(made, name))
			}
		case v.Kind == AnInstance:
			found = p.Members(found, "__call__")
		}
		for _, f := range found {
			if f.Kind == AFunction && !slices.Contains(functions, f) {
				functions = append(functions, f)
			}
		}
	}
	return functions
}

// Parameters returns those of a function that a call has to fill.
func Parameters(callee Value) []*Node {
	params := callee.Node.Items
	if len(params) > 0 && (params[0].Has(Self) && !callee.Unbound || params[0].Has(OwnClass)) {
		return params[1:]
	}
	return params
}

// Arguments yields each argument of a call with the parameter that takes it, which is nil if there is none.
// It leaves out what is spread, and the positional arguments after that.
func Arguments(call *Node, callee Value) iter.Seq2[*Node, *Node] {
	return func(yield func(argument, param *Node) bool) {
		params, arguments := Parameters(callee), call.Items
		if name := call.Called(); callee.Node.Label() != name && (name == "call" || name == "apply") {
			arguments = arguments[min(1, len(arguments)):]
		}
		spread := false
		for i, argument := range arguments {
			takes := func(param *Node) bool { return param.Has(Rest) }
			switch {
			case argument.Is(Property) && slices.ContainsFunc(params, hasName(argument.Name)):
				takes = hasName(argument.Name)
			case argument.Is(Property):
				takes = func(param *Node) bool { return param.Has(Keywords) }
			case spread || argument.Is(Spread):
				spread = true
				continue
			case i < len(params) && !params[i].Has(OnlyByName) && !params[i].Has(Keywords):
				takes = func(param *Node) bool { return param == params[i] }
			}
			if !yield(argument, Find(slices.Values(params), takes)) {
				return
			}
		}
	}
}

func hasName(name string) func(*Node) bool {
	return func(param *Node) bool { return param.Name == name && !param.Has(Rest) }
}
