// Package equivalence proves that an edit leaves a function's results and effects as they are.
//
// Each language translates a function into a small language of its own, the [Node]. What the translation does not
// understand becomes a [Call], which may do anything, so a gap costs a proof and never makes a wrong one.
//
// A proof has two parts. One pass over the function works out what is known before each statement (reach.go). From
// there, the original and the edited function run side by side on unknown values, along every path, until they stand at
// one statement with the same effects behind them and the same values in every variable that will be read (prove.go).
// From then on they are one program again. Any doubt, and any path that is too long, ends the attempt.
package equivalence

import "slices"

// A Function is the translation of one function's body.
type Function struct {
	// Given has the variables that hold a value from the start. A variable must be one that no call can read or change.
	Given map[string]Sort
	Body  *Node
	// Overloads says that asking whether an object is true may run its code, and that an empty list is false.
	Overloads bool
}

// A Node is a statement or an expression. Its operands are evaluated from left to right.
type Node struct {
	Op   Op
	Name string
	Sort Sort // of its value
	Args []*Node
	ID   int // by which an edit names it, or 0
}

// An Op is what a node does.
type Op string

// The statements. An expression can stand as one too.
const (
	Block  Op = "block"  // runs its Args
	Leave  Op = "leave"  // goes to the end of the block with this Name
	Loop   Op = "loop"   // runs its Args again and again
	If     Op = "if"     // has a condition, a statement, and any others for else
	Return Op = "return" // ends the function with some values; a Name tells a throw from a return
)

// The expressions. Where Name stands for an operation, equal names must mean the same one.
const (
	Const   Op = "const"
	Var     Op = "var"
	Set     Op = "set"     // sets the variable Name; a Sort is that of all its values
	Pure    Op = "pure"    // depends only on its operands, and cannot fail
	Read    Op = "read"    // depends on memory too
	New     Op = "new"     // has no effect, and may differ each time: an allocation, or a map's next key
	Call    Op = "call"    // may do anything
	Get     Op = "get"     // is a Call that is a Read for ordinary objects, as of an attribute
	Seq     Op = "seq"     // gives the value of its last operand
	With    Op = "with"    // is a Seq whose last operand can use the others
	Arg     Op = "arg"     // is the operand of the innermost With whose index is Name
	Need    Op = "need"    // fails with the operands of the innermost With, unless its condition holds
	Assume  Op = "assume"  // has a condition that always holds
	Not     Op = "not"     // gives true or false
	And     Op = "and"     // gives the operand that decides
	Or      Op = "or"      // likewise
	Choose  Op = "choose"  // has a condition and two values
	Len     Op = "len"     // of a text, a list, or with the Sort Size a slice; of anything else it is a Get
	Arith   Op = "arith"   // is +, -, += or the like; it cannot fail on whole numbers, nor on any if it has a Sort
	Compare Op = "compare" // is ==, !=, <, <=, >, >=, or "is", which runs no code and is == for numbers
)

// A Sort is what is known of a value from its type. The empty one says nothing.
// Besides these there are "int8" to "int64" and "uint8" to "uint64".
type Sort string

const (
	Other Sort = "other" // says nothing either
	Bool  Sort = "bool"
	Int   Sort = "int"   // has no bounds
	Size  Sort = "size"  // a length
	Index Sort = "index" // a length, or -1
	Float Sort = "float" // is ordered, but may be NaN, and need not be the same as what it equals
	Text  Sort = "text"
	Ref   Sort = "ref"  // is the same as what it equals; its constants are nil and the like
	List  Sort = "list" // has a length that can change
)

// Has reports whether a node, or one below it, has one of the ops.
func (n *Node) Has(ops ...Op) bool {
	return slices.Contains(ops, n.Op) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Has(ops...) })
}

func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.walk(visit)
	}
}

// edited returns a node with another in the place of the one that has its ID.
func (n *Node) edited(edit *Node) *Node {
	if n.ID == edit.ID {
		return edit
	}
	for i, arg := range n.Args {
		if changed := arg.edited(edit); changed != arg {
			own := *n
			own.Args = slices.Clone(n.Args)
			own.Args[i] = changed
			return &own
		}
	}
	return n
}
