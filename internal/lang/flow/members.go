package flow

import (
	"slices"
	"strings"
)

// module returns the one that an import, or some text, names.
func (p *Program) module(n *Node) Value {
	v, known := p.imported[n]
	if !known {
		v = p.Module(n.File.Path, n.Name)
		p.imported[n] = v
	}
	return v
}

// Module returns what an import in a file stands for.
func (p *Program) Module(from, module string) Value {
	if v, found := p.moduleAt(p.language.Resolve(from, module)); found {
		return v
	}
	return Value{Kind: External, Name: strings.TrimPrefix(module, "node:")}
}

func (p *Program) moduleAt(file, folder string) (_ Value, found bool) {
	if f := p.byPath[file]; f != nil {
		return Value{Kind: AModule, Node: f.Root}, true
	}
	return Value{Kind: AModule, Name: folder}, file+folder != ""
}

// Members returns what a name stands for in any of some values. For a getter that is its result.
func (p *Program) Members(owners []Value, name string) (values []Value) {
	for _, owner := range owners {
		values = union(values, p.member(owner, name))
	}
	if !slices.ContainsFunc(values, func(v Value) bool { return v.Node.Has(Getter) || v.Node.Has(Setter) }) {
		return values
	}
	var got []Value
	for _, v := range values {
		if v.Node.Has(Getter) {
			got = union(got, p.cells[cell{v.Node, result}])
		} else if !v.Node.Has(Setter) {
			got = union(got, []Value{v})
		}
	}
	return got
}

// A memberOf is a question for [Program.lookUp].
type memberOf struct {
	owner Value
	name  string
}

// member looks a name up once in each round.
func (p *Program) member(owner Value, name string) []Value {
	if owner.Kind != AnInstance && owner.Kind != AModule && owner.Kind != AClass {
		return p.lookUp(owner, name, nil)
	}
	known := p.members[memberOf{owner, name}]
	if known.round != p.round {
		known = memo{p.round, p.lookUp(owner, name, nil)}
		p.members[memberOf{owner, name}] = known
	}
	return known.values
}

// maxDots keeps the name of something external from growing in a loop such as node = node.parent.
const maxDots = 4

// lookUp is given the modules that are being asked already, since they can import each other.
func (p *Program) lookUp(owner Value, name string, asking []*Node) []Value {
	switch {
	case owner.Many || owner.Kind == Plain:
		return nil
	case owner.Kind == External && (name == "default" || name == "call" || name == "apply") && p.language.HasExports(),
		owner.Kind == AFunction && (name == "call" || name == "apply" || name == "__wrapped__"):
		return []Value{owner}
	case owner.Kind == External && slices.Contains([]string{"builtins", "globalThis", "window", "global"}, owner.Name):
		return []Value{{Kind: External, Name: name}}
	case owner.Kind == External && strings.Count(owner.Name, ".") < maxDots:
		return []Value{{Kind: External, Name: owner.Name + "." + name}}
	case owner.Kind == External:
		return nil
	case owner.Kind == AModule:
		return p.inModule(owner, name, asking)
	case name == "prototype":
		return []Value{{Kind: AnInstance, Node: owner.Node}}
	case owner.Kind == AClass:
		values := slices.Clone(p.inherited(owner.Node, name, nil))
		for i := range values {
			values[i].Unbound = values[i].Kind == AFunction
		}
		return values
	case owner.Kind != AnInstance:
		return p.cells[cell{owner.Node, name}]
	}
	values := p.inherited(owner.Node, name, nil)
	if owner.Declared {
		for _, class := range p.Subclasses(owner.Node) {
			if !class.File.IsTest || owner.Node.File.IsTest { // the product has a double only where it is given one
				values = union(values, p.cells[cell{class, name}])
			}
		}
	}
	return values
}

func (p *Program) inModule(module Value, name string, asking []*Node) (values []Value) {
	root, file := module.Node, ""
	if slices.Contains(asking, root) {
		return nil
	} else if root != nil {
		file, asking = root.File.Path, append(asking, root)
	}
	own, has := p.cells[cell{root, name}]
	others := p.included[root]
	if p.language.HasExports() {
		whole := p.cells[cell{root, exported}]
		if own, has = p.cells[cell{root, exported + name}]; !has && name == "default" {
			return union([]Value{module}, whole)
		}
		others = union(others, whole)
	}
	values = own
	for _, other := range others {
		// An outside module would have every name.
		if (!has || other.Kind != AModule) && (other.Kind != External || p.language.HasExports() && !has) {
			values = union(values, p.lookUp(other, name, asking))
		}
	}
	if sub, found := p.moduleAt(p.language.Submodule(file, module.Name, name)); found && !(has && len(values) > 0) {
		values = union(values, []Value{sub})
	}
	return values
}

// moduleAsValue returns what stands for a module where it is used as a value: itself, and what it assigns to
// module.exports.
func (p *Program) moduleAsValue(module Value) []Value {
	return union([]Value{module}, p.cells[cell{module.Node, exported}])
}

// inherited looks a name up in a class, and in its bases unless the class defines it.
func (p *Program) inherited(class *Node, name string, asking []*Node) []Value {
	values := p.cells[cell{class, name}]
	defines := func(v Value) bool { return v.Kind == AFunction && v.Node.Owner() == class }
	if slices.ContainsFunc(values, defines) || slices.Contains(asking, class) {
		return values
	}
	for _, base := range p.Bases(class) {
		values = union(values, p.inherited(base, name, append(asking, class)))
	}
	return values
}

// Bases returns those of a class that are in the program.
func (p *Program) Bases(class *Node) (bases []*Node) {
	for _, item := range class.Items {
		if class.Is(Class) && !item.Is(Property) {
			bases = append(bases, NodesOf(p.Values(item), AClass)...)
		}
	}
	return slices.DeleteFunc(bases, func(base *Node) bool { return base == class })
}

// Lineage returns a class and all that it inherits from in the program.
func (p *Program) Lineage(class *Node) []*Node {
	if !class.Is(Class) {
		return nil
	}
	return closure([]*Node{class}, p.Bases)
}

// Subclasses returns all that inherit from a class, or have the methods of an interface.
func (p *Program) Subclasses(class *Node) []*Node {
	return closure([]*Node{class}, func(n *Node) []*Node { return p.subclasses[n] })[1:]
}

func closure(found []*Node, next func(*Node) []*Node) []*Node {
	for i := 0; i < len(found); i++ {
		for _, n := range next(found[i]) {
			if !slices.Contains(found, n) {
				found = append(found, n)
			}
		}
	}
	return found
}

// Defined returns what a module, a class, a function or an object itself binds to a name, exported or not.
func (p *Program) Defined(in *Node, name string) (_ []Value, exists bool) {
	values, exists := p.cells[cell{in, name}]
	return values, exists
}
