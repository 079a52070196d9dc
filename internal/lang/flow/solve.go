package flow

import "slices"

// Solve follows the values through some files, until no more are found.
func Solve(files []*File, language Language) *Program {
	p := &Program{
		Files: files, language: language, byPath: map[string]*File{}, cells: map[cell][]Value{},
		subclasses: map[*Node][]*Node{}, included: map[*Node][]Value{}, imported: map[*Node]Value{},
		known: map[*File][]memo{}, members: map[memberOf]memo{},
		full: map[cell]bool{}, fixtures: matchFixtures(files), handedBack: map[*Node]bool{},
	}
	var effects []*Node
	for _, f := range files {
		p.byPath[f.Path], p.known[f] = f, make([]memo, len(f.nodes))
		effects = slices.AppendSeq(effects,
			f.Nodes(Function, Class, Param, Assign, Call, Return, Yield, Loop, Export, ImportAll, Object, List))
	}
	p.round = 1
	for _, n := range effects { // so that no look-up passes a class whose own method is yet to be seen
		if n.Is(Function, Class) {
			p.define(n)
		}
	}
	p.matchInterfaces()
	for p.changed = true; p.changed; p.round++ {
		p.changed = false
		for _, n := range effects {
			p.apply(n)
		}
	}
	return p
}

func (p *Program) define(n *Node) {
	if n.Var != nil {
		p.add(cell{n.Var.Scope, n.Name}, p.Values(n)...)
	}
}

// apply puts the values that a node stores into their cells.
func (p *Program) apply(n *Node) {
	switch n.Kind {
	case Function:
		p.add(cell{n, result}, p.instances(n.Type)...)
	case Class:
		for _, base := range p.Bases(n) {
			p.addSubclass(base, n)
		}
	case Param:
		p.pass(n, slices.Concat(p.self(n), p.instances(n.Type), p.Values(n.Value), p.cells[cell{p.fixtures[n], result}]))
	case Assign:
		p.assign(n.Target, union(p.instances(n.Type), p.Values(n.Value)))
	case Call:
		p.call(n)
	case Return, Yield:
		if fn := n.Enclosing(Function); paramOf(fn, n.Value) != nil {
			p.handedBack[paramOf(fn, n.Value)] = true
		} else if fn != nil {
			p.add(cell{fn, result}, p.Values(n.Value)...)
		}
	case Loop:
		p.assign(n.Target, p.itemsOf(p.Values(n.Value)))
	case Export:
		p.add(cell{n.File.Root, exported + n.Name}, p.Values(n.Value)...)
	case ImportAll:
		p.included[n.File.Root] = union(p.included[n.File.Root], p.Values(n.Value))
	case Object, List:
		for _, item := range n.Items {
			if item.Is(Property) {
				p.add(cell{n, item.Name}, p.Values(item.Value)...)
			}
			p.add(cell{n, items}, p.Values(item)...)
		}
	}
}

func (p *Program) addSubclass(base, class *Node) {
	if !slices.Contains(p.subclasses[base], class) {
		p.subclasses[base], p.changed = append(p.subclasses[base], class), true
	}
}

// matchInterfaces takes a class of the product for an implementation of each interface whose methods it has.
func (p *Program) matchInterfaces() {
	having := map[string][]*Node{}
	var interfaces []*Node
	for _, f := range p.Files {
		for class := range f.Nodes(Class) {
			if class.Has(Abstract) {
				interfaces = append(interfaces, class)
			} else if !f.IsTest {
				for _, name := range methodNames(class) {
					having[name] = append(having[name], class)
				}
			}
		}
	}
	for _, face := range interfaces {
		names := methodNames(face)
		for _, class := range having[append(names, "")[0]] {
			if !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(having[name], class) }) {
				p.addSubclass(face, class)
			}
		}
	}
}

func methodNames(class *Node) (names []string) {
	for _, n := range class.Body.Statements() {
		if n.Is(Function) {
			names = append(names, n.Name)
		}
	}
	return names
}

func (p *Program) self(param *Node) []Value {
	switch class := param.Parent.Owner(); {
	case param.Has(Self):
		return []Value{{Kind: AnInstance, Node: class, Declared: true}}
	case param.Has(OwnClass):
		return []Value{{Kind: AClass, Node: class}}
	}
	return nil
}

// paramOf returns the parameter of a function that an expression names, or nil.
// A function that returns one gives each caller its own argument back, and not those of all callers.
func paramOf(fn, n *Node) *Node {
	if n.Is(Name) && n.Var != nil && n.Var.Scope == fn && !n.Var.Param.Has(Self) && fn.Decorators == nil {
		return n.Var.Param
	}
	return nil
}

// pass gives values to a parameter.
func (p *Program) pass(param *Node, values []Value) {
	if param.Var != nil {
		p.add(cell{param.Var.Scope, param.Name}, values...)
	}
	if param.Has(Field) {
		p.add(cell{param.Parent.Owner(), param.Name}, values...)
	}
	p.assign(param.Target, values)
}

func (p *Program) assign(target *Node, values []Value) {
	switch {
	case target.Is(Name) && target.Var != nil:
		p.add(cell{target.Var.Scope, target.Name}, values...)
	case target.Is(Member):
		p.store(target.Value, target.Name, values)
	case target.Is(Index):
		p.store(target.Value, items, values)
	case target.Is(Object):
		for _, item := range target.Items {
			if item.Is(Property) {
				p.assign(item.Value, p.Members(values, item.Name))
			} else {
				p.assign(item.Value, values)
			}
		}
	case target.Is(List):
		for _, item := range target.Items {
			p.assign(item, p.itemsOf(values))
		}
	case target.Is(Assign): // a pattern with a default
		p.assign(target.Target, values)
	}
}

func (p *Program) store(in *Node, name string, values []Value) {
	for _, owner := range p.Values(in) {
		if owner.Node != nil && !owner.Many {
			p.add(cell{owner.Node, name}, values...)
		}
	}
}

// call gives a call's arguments to what it calls.
func (p *Program) call(n *Node) {
	callees := p.callees(n)
	for _, callee := range callees {
		for argument, param := range Arguments(n, callee) {
			if param != nil && !param.Has(Rest) && !param.Has(Keywords) {
				p.pass(param, p.Values(argument))
			}
		}
	}
	if len(callees) == 0 {
		p.fillFields(n)
		p.callBuiltIn(n)
	}
}

// fillFields gives a call's arguments to the mock or the dataclass that it makes.
func (p *Program) fillFields(n *Node) {
	made := NodesOf(p.Values(n.Value), AClass)
	for _, class := range made {
		for i, field := range Fields(class) {
			p.add(cell{class, field}, p.Values(n.Positional(i))...)
		}
	}
	if slices.Contains(p.Values(n), Value{Kind: AMock, Node: n}) {
		made = append(made, n)
	}
	for _, owner := range made {
		for _, item := range n.Items {
			if item.Is(Property) {
				p.add(cell{owner, item.Name}, p.Values(item)...)
			}
		}
	}
}

// callBuiltIn follows the methods that put an item into a collection, or give its items to a callback.
func (p *Program) callBuiltIn(n *Node) {
	if makesCollection(n) {
		for _, item := range n.Items { // a keyword, a list of items, or a list of pairs
			given := p.itemsOf(p.Values(item))
			p.add(cell{n, items}, slices.Concat(p.Values(item), given, p.itemsOf(given))...)
		}
	}
	if !n.Value.Is(Member) || len(n.Items) == 0 {
		return
	}
	switch name := n.Called(); name {
	case "append", "add", "push", "unshift", "set", "insert", "setdefault":
		for _, list := range NodesOf(p.Values(n.Value.Value), AnObject) {
			p.add(cell{list, items}, p.Values(n.Items[len(n.Items)-1])...)
		}
	case "forEach", "map", "flatMap", "filter", "find", "some", "every", "then":
		given := p.Values(n.Value.Value)
		if name != "then" {
			given = p.itemsOf(given)
		}
		if callback := n.Items[0]; callback.Is(Function) && len(callback.Items) > 0 {
			p.pass(callback.Items[0], given)
		}
	}
}

// Fields returns those that a class declares with a type, as a dataclass does.
func Fields(class *Node) (names []string) {
	for _, n := range class.Body.Statements() {
		if n.Is(Do) && n.Value.Is(Assign) && n.Value.Type != nil {
			names = append(names, n.Value.Target.Name)
		}
	}
	return names
}
