package flow

import (
	"slices"
	"strings"
)

// Lacks reports whether a module or an instance is sure not to have a member.
func (p *Program) Lacks(owner Value, name string) bool {
	if owner.Node == nil || owner.Many || len(p.lookUp(owner, name, nil)) > 0 || strings.HasPrefix(name, "__") {
		return false
	} else if owner.Kind == AModule {
		return p.moduleLacks(owner.Node, name, nil)
	} else if !owner.Node.Is(Class) || slices.Contains([]string{"toString", "valueOf", "hasOwnProperty"}, name) {
		return false
	}
	classes := []*Node{owner.Node}
	if owner.Declared {
		classes = append(classes, slices.DeleteFunc(p.Subclasses(owner.Node), func(c *Node) bool { return c.File.IsTest })...)
	}
	return !slices.ContainsFunc(closure(classes, p.Bases), func(class *Node) bool { return p.mayHave(class, name) })
}

// plainBases add no members that a program would call.
var plainBases = []string{"object", "ABC", "Protocol", "Generic", "ABCMeta", "dataclass", "final", "runtime_checkable"}

func (p *Program) mayHave(class *Node, name string) bool {
	for _, item := range slices.Concat(class.Items, class.Decorators) {
		if item.Is(Property) {
			item = item.Value
		}
		isPlain := slices.ContainsFunc(item.ChainNames(), func(word string) bool { return slices.Contains(plainBases, word) })
		if !isPlain && (item.Parent != class || len(NodesOf(p.Values(item), AClass)) == 0) {
			return true
		}
	}
	return mayDefine(class, name) || p.assignedInProduct(name)
}

// assignedInProduct reports whether the product assigns to a member of some name, in whatever object.
func (p *Program) assignedInProduct(name string) bool {
	if p.assigned == nil {
		p.assigned = map[string]bool{}
		for _, f := range p.Files {
			for n := range f.Nodes(Member) {
				isOwn := n.Value.Is(Name) && (n.Value.Name == "self" || n.Value.Name == "this")
				p.assigned[n.Name] = p.assigned[n.Name] || !f.IsTest && !isOwn && !n.IsRead()
			}
		}
	}
	return p.assigned[name]
}

// makesMembers are the names by which code gives an object or a module members that it does not spell out.
var makesMembers = []string{
	"__getattr__", "__getattribute__", "setattr", "__dict__", "globals", "assign", "defineProperty", "defineProperties",
	"Proxy",
}

// mayDefine reports whether the code of a class or a module binds a name, or may do so without spelling it out.
func mayDefine(scope *Node, name string) bool {
	return Any(scope.All(Name, Member, Function, Class, Param, Index), func(n *Node) bool {
		binds := n.Var != nil && n.Var.Scope == scope && scope.Is(Class) || n.Has(Field) || n.Is(Member) && !n.IsRead()
		computed := n.Is(Index) && !n.IsRead() && slices.Contains([]string{"this", "exports"}, n.Value.Name)
		return n.Name == name && binds || computed || slices.Contains(makesMembers, n.Name)
	})
}

func (p *Program) moduleLacks(root *Node, name string, asking []*Node) bool {
	if slices.Contains(asking, root) {
		return true
	}
	isExport := func(n *Node) bool { return n.Name == name || n.Name == "" && !isPlainObject(n.Value, name) }
	defines := func(n *Node) bool { return n.Var != nil && n.Var.Scope == root && n.Name == name }
	if Any(root.All(Export), isExport) || !p.language.HasExports() && Any(root.All(), defines) {
		return false
	} else if Any(root.OwnCode(Name, Member, Function), func(n *Node) bool {
		return slices.Contains(makesMembers, n.Name)
	}) {
		return false
	}
	return !slices.ContainsFunc(p.included[root], func(other Value) bool {
		return other.Node == nil || !p.moduleLacks(other.Node, name, append(asking, root))
	})
}

// isPlainObject reports whether an expression is an object that spells out all its names, and has not some name.
func isPlainObject(n *Node, without string) bool {
	return n.Is(Object) && !slices.ContainsFunc(n.Items, func(item *Node) bool {
		return !item.Is(Property) || item.Name == "" || item.Name == without
	})
}
