// Package flow reads Python and JavaScript in one form, and works out which modules, classes, functions and objects
// each expression can stand for.
//
// It goes by imports, assignments, calls and annotations, and takes no account of order: a variable can hold all that
// is ever put into it. What it cannot follow, such as a name that is computed, has no values.
//
//   - node.go and tree.go are the syntax tree, and variable.go binds its names.
//   - solve.go follows the values through statements, and evaluate.go through expressions.
//   - calls.go says which functions an expression runs.
//   - members.go looks names up in modules, classes and objects, and lacks.go says when one is sure to be missing.
//   - fixtures.go joins the parameters of tests to the fixtures that fill them.
package flow

import "slices"

// A Value is something that an expression can stand for.
type Value struct {
	Kind ValueKind
	Node *Node
	// Name is the dotted name of something external, or the folder of a package that has no file of its own.
	Name string
	// Declared is set for an instance that is known from an annotation or as self. It may be of a subclass.
	Declared bool
	// Many is set for a collection of such instances.
	Many bool
	// Unbound is set for a method that was taken from its class, so that a call has to give it the object.
	Unbound bool
}

// A ValueKind says what a value is, and so what its node is.
type ValueKind uint8

const (
	AModule    ValueKind = iota // the root of its file
	AClass                      // its definition
	AFunction                   // its definition
	AnInstance                  // its class
	AnObject                    // the literal of an object, a dict or a list
	AMock                       // the call that makes it
	Plain                       // none: a text or a number, or what outside code returns
	External                    // none: it comes from another package, or from the language
)

// A Language says where imports lead.
type Language interface {
	// Resolve returns the file that a module stands for, or else the folder of a package that has no file.
	// Both are empty for a module outside the repository.
	Resolve(from, module string) (file, folder string)
	// Submodule is Resolve for a name inside a package, which is given by its file or its folder.
	Submodule(file, folder, name string) (string, string)
	// HasExports reports whether a module offers only what it exports, and not all its names.
	HasExports() bool
}

// A Program is some files, with the values of their expressions.
type Program struct {
	Files []*File

	language   Language
	byPath     map[string]*File
	cells      map[cell][]Value
	subclasses map[*Node][]*Node
	included   map[*Node][]Value // by module: those whose names it takes over
	imported   map[*Node]Value
	known      map[*File][]memo // by the index of a node
	members    map[memberOf]memo
	full       map[cell]bool
	fixtures   map[*Node]*Node // by parameter
	handedBack map[*Node]bool  // the parameters that their functions return
	assigned   map[string]bool // see assignedInProduct
	round      int
	changed    bool
}

// A cell holds values: a variable, a field, or what is named by one of the constants below.
type cell struct {
	owner *Node
	name  string
}

const (
	result   = "()"      // of a function
	items    = "[]"      // of a collection
	exported = "export " // before a name that a module exports
)

// maxValues is how many a cell holds. What goes through a helper that is given everything says little.
const maxValues = 48

// A memo is the values of a node in one round.
type memo struct {
	round  int
	values []Value
}

// File returns one by its path, or nil.
func (p *Program) File(path string) *File { return p.byPath[path] }

// add puts values into a cell. The cell is there from then on, also if it is empty.
func (p *Program) add(c cell, values ...Value) {
	held, exists := p.cells[c]
	count := len(held)
	for _, v := range values {
		if slices.Contains(held, v) {
			continue
		} else if len(held) == maxValues {
			p.full[c] = true
			break
		}
		held = append(held, v)
	}
	if !exists || len(held) > count {
		p.cells[c], p.changed = slices.Clip(held), true
	}
}

// Overflows reports whether a name or a member has values that were not kept, since they were too many.
func (p *Program) Overflows(n *Node) bool {
	if n.Is(Name) && n.Var != nil {
		return p.full[cell{n.Var.Scope, n.Name}]
	}
	return n.Is(Member, Index) && (len(p.Values(n)) >= maxValues || p.Overflows(n.Value))
}

// union leaves both lists as they are.
func union(a, b []Value) []Value {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, v := range b {
		if len(a) < maxValues && !slices.Contains(a, v) {
			a = append(a, v)
		}
	}
	return a
}

// NodesOf returns the nodes of those values that are of one kind.
func NodesOf(values []Value, kind ValueKind) (nodes []*Node) {
	for _, v := range values {
		if v.Kind == kind && v.Node != nil && !v.Many && !slices.Contains(nodes, v.Node) {
			nodes = append(nodes, v.Node)
		}
	}
	return nodes
}
