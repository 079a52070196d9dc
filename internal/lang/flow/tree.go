package flow

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// A File is a source file with its tree.
type File struct {
	Path   string
	Text   []byte
	Root   *Node
	IsTest bool // it is a test, or serves tests

	nodes []*Node // parents first
	lines []int   // where each starts
}

// Parse reads a file, and binds its names to variables. The extension of name says which language it is in.
func Parse(parsers *syntax.Project, path, name string, text []byte) (*File, error) {
	tree, err := parsers.Tree(name, text)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Text: text, lines: []int{0}}
	if err := json.Unmarshal(tree, &f.Root); err != nil {
		return nil, err
	}
	for i, b := range text {
		if b == '\n' {
			f.lines = append(f.lines, i+1)
		}
	}
	f.adopt(f.Root, nil)
	f.bindNames()
	return f, nil
}

func (f *File) adopt(n, parent *Node) {
	n.File, n.Parent, n.index = f, parent, len(f.nodes)
	f.nodes = append(f.nodes, n)
	n.eachChild(func(child *Node) bool {
		f.adopt(child, n)
		return true
	})
}

// Nodes yields those of some kinds in the whole file.
func (f *File) Nodes(kinds ...Kind) iter.Seq[*Node] { return f.Root.All(kinds...) }

func (n *Node) eachChild(visit func(*Node) bool) bool {
	head, tail := [...]*Node{n.Target, n.Type, n.Value, n.Test}, [...]*Node{n.Body, n.Else, n.Finally}
	for _, children := range [...][]*Node{n.Decorators, head[:], n.Items, tail[:]} {
		for _, child := range children {
			if child != nil && !visit(child) {
				return false
			}
		}
	}
	return true
}

// walk yields a node and those inside it that are of some kinds, or of any if none is given.
// It does not look inside the ones below it that it should pass over.
func (n *Node) walk(kinds []Kind, passOver func(*Node) bool) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		var visit func(*Node) bool
		visit = func(at *Node) bool {
			if (len(kinds) == 0 || at.Is(kinds...)) && !yield(at) {
				return false
			}
			return at != n && passOver(at) || at.eachChild(visit)
		}
		if n != nil {
			visit(n)
		}
	}
}

// All yields a node, which may be nil, and all inside it: those of some kinds, or of any if none is given.
func (n *Node) All(kinds ...Kind) iter.Seq[*Node] {
	return n.walk(kinds, func(*Node) bool { return false })
}

// OwnCode is All without what lies inside the functions that are defined there.
func (n *Node) OwnCode(kinds ...Kind) iter.Seq[*Node] {
	return n.walk(kinds, func(at *Node) bool { return at.Kind == Function })
}

// InHead is All without what lies inside blocks: for a statement, what is evaluated as soon as it is reached.
func (n *Node) InHead(kinds ...Kind) iter.Seq[*Node] {
	return n.walk(kinds, func(at *Node) bool { return at.Is(Block, Handler, Case) })
}

// Any reports whether a condition holds for one of some nodes.
func Any(nodes iter.Seq[*Node], holds func(*Node) bool) bool { return Find(nodes, holds) != nil }

// Find returns the first of some nodes for which a condition holds, or nil. With no condition it returns the first.
func Find(nodes iter.Seq[*Node], holds func(*Node) bool) *Node {
	for n := range nodes {
		if holds == nil || holds(n) {
			return n
		}
	}
	return nil
}

// Ancestors yields the nodes around one that are of some kinds, or of any if none is given. The innermost comes first.
func (n *Node) Ancestors(kinds ...Kind) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n.Parent; at != nil; at = at.Parent {
			if (len(kinds) == 0 || at.Is(kinds...)) && !yield(at) {
				return
			}
		}
	}
}

// Enclosing returns the innermost node of some kinds around one, or nil.
func (n *Node) Enclosing(kinds ...Kind) *Node { return Find(n.Ancestors(kinds...), nil) }

// Holds reports whether another node is this one, or lies inside it. Either may be nil.
func (n *Node) Holds(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Statement returns the innermost one that holds a node.
func (n *Node) Statement() *Node {
	for n.Parent != nil && !n.Parent.Is(Block, Module) {
		n = n.Parent
	}
	return n
}

// Statements returns those of a block, which may be nil.
func (n *Node) Statements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Operand returns the Value of a node that may be nil: what a call calls, or what a member is taken from.
func (n *Node) Operand() *Node {
	if n == nil {
		return nil
	}
	return n.Value
}

// Owner returns the class or the object that a function is written in as a method, or nil.
func (n *Node) Owner() *Node {
	switch parent := n.Parent; {
	case parent.Is(Property) && parent.Parent.Is(Object):
		return parent.Parent
	case parent.Is(Block, Assign) && n.Enclosing(Function, Class).Is(Class):
		return n.Enclosing(Class)
	}
	return nil
}

// Line returns the line on which it starts, past any decorators.
func (n *Node) Line() int { return n.File.lineAt(max(n.Start, n.Head)) }

// Lines returns its first line and its last.
func (n *Node) Lines() (first, last int) {
	return n.File.lineAt(n.Start), n.File.lineAt(max(n.Start, n.End-1))
}

func (f *File) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.lines, offset+1)
	return line
}

// Source returns it as it is written, or "" for nil. Older Pythons give rough positions inside an f-string.
func (n *Node) Source() string {
	if n == nil {
		return ""
	}
	end := min(n.End, len(n.File.Text))
	return strings.ToValidUTF8(string(n.File.Text[min(n.Start, end):end]), "?")
}

// ChainNames returns the names in a chain such as expect(x).not.toBe(y), from its start: expect, not, toBe.
func (n *Node) ChainNames() []string {
	switch {
	case n.Is(Name):
		return []string{n.Name}
	case n.Is(Member):
		return append(n.Value.ChainNames(), n.Name)
	case n.Is(Call, Await, Index):
		return n.Value.ChainNames()
	}
	return nil
}

// Dotted joins those with dots.
func (n *Node) Dotted() string { return strings.Join(n.ChainNames(), ".") }

// Called returns the last name of what a call calls, or "".
func (n *Node) Called() string {
	if n.Is(Call) && n.Value.Is(Name, Member) {
		return n.Value.Name
	}
	return ""
}

// Positional returns one of a call's positional arguments, or nil.
func (n *Node) Positional(i int) *Node {
	if i < len(n.Statements()) && !n.Items[i].Is(Property, Spread) {
		return n.Items[i]
	}
	return nil
}

// Keyword returns the value that a call or an object gives to one of some names, or nil.
func (n *Node) Keyword(names ...string) *Node {
	for _, item := range n.Items {
		if item.Is(Property) && slices.Contains(names, item.Name) {
			return item.Value
		}
	}
	return nil
}

// Label returns the name that a function, a class or an object goes by in its place, or "".
func (n *Node) Label() string {
	switch parent := n.Parent; {
	case n.Is(Function, Class) && n.Name != "":
		return n.Name
	case parent.Is(Assign) && parent.Target.Is(Name, Member):
		return parent.Target.Name
	case parent.Is(Property, Export):
		return parent.Name
	}
	return ""
}

// Qualified returns the labels of a node and of the definitions around it, as in Class.method; or "".
func (n *Node) Qualified() string {
	var labels []string
	for at := n; at != nil; at = at.Parent {
		if label := at.Label(); label != "" && at.Is(Function, Class, Object) {
			labels = slices.Insert(labels, 0, label)
		}
	}
	return strings.Join(labels, ".")
}
