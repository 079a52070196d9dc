package flow

// A Variable is a name in one scope.
type Variable struct {
	Name  string
	Scope *Node   // a module, a class, a function or a block
	Param *Node   // if it is a parameter
	Reads []*Node // the names that read it
}

// IsLocal reports whether a variable, which may be nil, belongs to one call of a function.
func (v *Variable) IsLocal() bool {
	return v != nil && !v.Scope.Is(Class) && (v.Scope.Is(Function) || v.Scope.Enclosing(Function) != nil)
}

// bindNames sets Var on the nodes of the file.
func (f *File) bindNames() {
	variables := map[cell]*Variable{}
	for _, n := range f.nodes {
		if scope := n.declaresIn(); scope != nil {
			key := cell{scope, n.Name}
			if variables[key] == nil {
				variables[key] = &Variable{Name: n.Name, Scope: scope}
			}
			if n.Var = variables[key]; n.Is(Param) {
				n.Var.Param = n
			}
		}
	}
	for _, n := range f.nodes {
		if n.Kind != Name || n.Var != nil {
			continue
		}
		// A function's head is evaluated outside it, and a class's names are not seen from inside its methods.
		inFunction := false
		for inner, scope := n, n.Parent; scope != nil && n.Var == nil; inner, scope = scope, scope.Parent {
			if !scope.Is(Function, Class) || inner == scope.Body && !(scope.Is(Class) && inFunction) {
				n.Var = variables[cell{scope, n.Name}]
				inFunction = inFunction || scope.Is(Function)
			}
		}
		if n.Var != nil && !(n.Parent.Is(Assign) && n.Parent.Target == n) {
			n.Var.Reads = append(n.Var.Reads, n)
		}
	}
}

// declaresIn returns the scope in which a node declares its name, or nil.
func (n *Node) declaresIn() *Node {
	switch {
	case n.Name == "":
		return nil
	case n.Is(Param), n.Has(InFunction):
		return n.Enclosing(Function, Class, Module)
	case !n.Has(InBlock):
		return nil
	}
	scope := n.Enclosing(Block, Loop, Handler, Module)
	switch {
	case scope.Is(Loop) && scope.Body == nil: // the loop of a comprehension
		return scope.Parent
	case scope.Is(Block) && scope.Parent.Is(Function, Class):
		return scope.Parent
	case scope.Is(Block) && scope.Parent.Is(Case):
		return scope.Parent.Parent
	}
	return scope
}

// IsRead reports whether a name or a member is evaluated for its value: it is no target, and no part of a type.
func (n *Node) IsRead() bool {
	at := n
	for at.Parent.Is(List, Object, Property, Spread) && at.Parent.Parent != nil {
		at = at.Parent
	}
	if at.Parent.Target == at {
		return false
	}
	for at = n; at.Parent != nil && !at.Is(Block); at = at.Parent {
		if at.Parent.Type == at {
			return false
		}
	}
	return true
}
