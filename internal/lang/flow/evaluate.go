package flow

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Values returns what an expression, which may be nil, can stand for. The list must not be changed.
func (p *Program) Values(n *Node) []Value {
	if n == nil {
		return nil
	}
	known := &p.known[n.File][n.index]
	if known.round != p.round {
		*known = memo{round: p.round} // an expression that leads back to itself adds nothing
		known.values = p.evaluate(n)
	}
	return known.values
}

func (p *Program) evaluate(n *Node) (values []Value) {
	switch n.Kind {
	case Name:
		return p.named(n)
	case Import:
		return p.moduleAsValue(p.module(n))
	case Function:
		return []Value{{Kind: AFunction, Node: n}}
	case Class:
		return []Value{{Kind: AClass, Node: n}}
	case Object, List:
		return []Value{{Kind: AnObject, Node: n}}
	case Text, Operate, Compare:
		return []Value{{Kind: Plain}}
	case Member:
		return p.Members(p.Values(n.Value), n.Name)
	case Index:
		if n.Test.Is(Text) {
			values = p.Members(p.Values(n.Value), n.Test.Name)
		}
		if len(values) == 0 {
			values = p.itemsOf(p.Values(n.Value))
		}
	case Call:
		return p.results(n)
	case Assign, Await, Property, Export:
		return p.Values(n.Value)
	case Spread:
		return p.itemsOf(p.Values(n.Value))
	case Logic, Choice:
		for _, item := range n.Items {
			values = union(values, p.Values(item))
		}
	}
	return values
}

func (p *Program) named(n *Node) []Value {
	switch {
	case n.Var != nil:
		return p.cells[cell{n.Var.Scope, n.Name}]
	case n.Name == "this":
		return p.this(n)
	case n.Name == "super" && n.Enclosing(Class) != nil:
		var bases []Value
		for _, base := range p.Bases(n.Enclosing(Class)) {
			bases = append(bases, Value{Kind: AClass, Node: base})
		}
		return bases
	}
	if !p.language.HasExports() {
		if values := p.Members(p.included[n.File.Root], n.Name); len(values) > 0 {
			return values
		}
	}
	return []Value{{Kind: External, Name: n.Name}}
}

func (p *Program) this(n *Node) []Value {
	at := Find(n.Ancestors(Function, Class), func(at *Node) bool { return !at.Has(Arrow) })
	switch {
	case at == nil:
		return nil
	case at.Is(Function) && at.Owner().Is(Object):
		return p.Values(at.Owner())
	case at.Is(Function) && at.Owner() != nil:
		at = at.Owner()
	case at.Parent.Is(Assign) && at.Parent.Target.Is(Member): // Thing.prototype.method = function () {}
		return p.Values(at.Parent.Target.Value)
	}
	return []Value{{Kind: AnInstance, Node: at, Declared: true}}
}

// instances returns the values that an annotation, which may be nil, declares.
// Its items are the types that it allows, and a list there stands for a collection.
func (p *Program) instances(annotation *Node) (values []Value) {
	for _, item := range annotation.Statements() {
		if item.Is(List) {
			for _, v := range p.instances(item) {
				if !v.Many && v.Kind == AnInstance { // a collection of collections is not followed
					v.Many = true
					values = append(values, v)
				}
			}
			continue
		}
		for _, v := range p.Values(item) {
			if v.Kind == AClass {
				values = append(values, Value{Kind: AnInstance, Node: v.Node, Declared: true})
			} else if v.Kind == External && IsClassName(v.Name) && !strings.HasPrefix(v.Name, "typing") {
				values = append(values, v)
			}
		}
	}
	return values
}

// IsClassName goes by the habit that the last name of a class in a module starts with a capital.
func IsClassName(dotted string) bool {
	dot := strings.LastIndexByte(dotted, '.')
	return dot > 0 && dot+1 < len(dotted) && unicode.IsUpper(rune(dotted[dot+1]))
}

func (p *Program) itemsOf(collections []Value) (values []Value) {
	for _, c := range collections {
		if c.Many {
			c.Many = false
			values = union(values, []Value{c})
		} else if c.Kind == AnObject {
			values = union(values, p.cells[cell{c.Node, items}])
		}
	}
	return values
}

var (
	makesMock = regexp.MustCompile(`^((NonCallable)?(Magic|Async)?Mock|create_autospec|SimpleNamespace|fn)$`)
	// passesOn matches the outside functions whose result stands for what they are given.
	passesOn = regexp.MustCompile(`^(partial|promisify|cast|freeze|assign|mocked|resolve|closing|copy|deepcopy|` +
		`list|tuple|sorted|reversed|useCallback|memo|forwardRef|once|debounce|throttle|memoize|(lru_)?cache)$`)
	loadsModule = regexp.MustCompile(`^(import_module|importorskip|requireActual|importActual)$`)
)

func makesCollection(call *Node) bool {
	names := []string{"Map", "Set", "WeakMap", "dict", "set", "defaultdict", "OrderedDict", "deque"}
	return slices.Contains(names, call.Called()) && (call.Value.Is(Name) || call.Value.Value.Name == "collections")
}

// results returns what a call can give.
func (p *Program) results(n *Node) (values []Value) {
	name, first := n.Called(), n.Positional(0)
	for _, v := range p.Values(n.Value) {
		switch {
		case v.Kind == AClass || v.Kind == AFunction && n.Has(New):
			values = union(values, []Value{{Kind: AnInstance, Node: v.Node}})
		case v.Kind == External && IsClassName(v.Name) && !makesMock.MatchString(name):
			values = union(values, []Value{v})
		}
	}
	callees := p.callees(n)
	for _, callee := range callees {
		values = union(values, p.cells[cell{callee.Node, result}])
		for argument, param := range Arguments(n, callee) {
			if param != nil && p.handedBack[param] {
				values = union(values, p.Values(argument))
			}
		}
	}
	switch {
	case len(callees) > 0:
	case n.File.IsTest && makesMock.MatchString(name):
		return []Value{{Kind: AMock, Node: n}}
	case makesCollection(n):
		return []Value{{Kind: AnObject, Node: n}}
	case loadsModule.MatchString(name) && first.Is(Text):
		return p.moduleAsValue(p.module(first))
	case name == "getattr" && n.Positional(1).Is(Text):
		return p.Members(p.Values(first), n.Items[1].Name)
	case passesOn.MatchString(name):
		for _, item := range n.Items {
			values = union(values, p.Values(item))
		}
	case !n.Value.Is(Member):
	case name == "bind" || name == "values" || name == "filter" || strings.HasPrefix(name, "mock"):
		return p.Values(n.Value.Value)
	case name == "get" || name == "pop" || name == "shift" || name == "find" || name == "at":
		return p.itemsOf(p.Values(n.Value.Value))
	}
	if len(values) == 0 && slices.ContainsFunc(p.Values(n.Value), func(v Value) bool { return v.Kind == External }) {
		return []Value{{Kind: Plain}}
	}
	return values
}

// Results returns what a function can give, besides its own arguments.
func (p *Program) Results(fn *Node) []Value { return p.cells[cell{fn, result}] }
