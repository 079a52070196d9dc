package flow

// A Node is a piece of Python or JavaScript, in a syntax tree that is the same for both. The parsers of package syntax
// write it as JSON. Each [Kind] says which fields it uses.
type Node struct {
	Kind       Kind
	Start, End int // in bytes
	Head       int // where a definition starts after its decorators, or 0
	Name       string

	Target, Value, Test, Type *Node
	Body, Else, Finally       *Node // blocks
	Items, Decorators         []*Node

	Marks Marks

	Parent *Node     `json:"-"`
	File   *File     `json:"-"`
	Var    *Variable `json:"-"` // what a name, a parameter or a definition is bound to; nil for a global of the language
	index  int       // among the nodes of its file
}

// A Kind is a sort of node.
type Kind string

// Statements. Any child of a block is one.
const (
	Module    Kind = "module"    // Items
	Block     Kind = "block"     // Items
	Function  Kind = "function"  // Name, Decorators, Items (its parameters), Type (of its result), Body
	Param     Kind = "param"     // Name or Target (a pattern), Type, Value (the default)
	Class     Kind = "class"     // Name, Decorators, Items (its bases), Body
	Do        Kind = "do"        // Value, which is dropped
	If        Kind = "if"        // Test, Body, Else
	Loop      Kind = "loop"      // Target and Value (what it goes over), Items (the rest of its head), Test, Body, Else
	Switch    Kind = "switch"    // Value, Items (its cases)
	Case      Kind = "case"      // Test, Body
	Try       Kind = "try"       // Body, Items (its handlers), Else, Finally
	Handler   Kind = "handler"   // Test (what it catches), Target, Body
	With      Kind = "with"      // Items, Body
	Return    Kind = "return"    // Value
	Raise     Kind = "raise"     // Value
	Assert    Kind = "assert"    // Test, Value (the message)
	Jump      Kind = "jump"      // Name is break or continue
	Export    Kind = "export"    // Name, Value. With no name it is the whole of a CommonJS module
	ImportAll Kind = "importAll" // Value (a module), whose names this one takes over
)

// Expressions. An import statement is an assignment of an [Import], or of a member of one.
const (
	Name     Kind = "name"     // Name
	Member   Kind = "member"   // Value.Name
	Index    Kind = "index"    // Value[Test]
	Call     Kind = "call"     // Value(Items)
	Property Kind = "property" // Name and Value, in an object or as a keyword argument
	Spread   Kind = "spread"   // Value
	Assign   Kind = "assign"   // Target, Type, Value. Name is the operator of an update, such as +
	Delete   Kind = "delete"   // Target
	Import   Kind = "import"   // Name is the module as it is written
	Await    Kind = "await"    // Value
	Yield    Kind = "yield"    // Value
	Not      Kind = "not"      // Value
	Compare  Kind = "compare"  // Items. Name is the operator: ==, !=, in, instanceof, < and so on
	Logic    Kind = "logic"    // Items. Name is and, or, or ??
	Choice   Kind = "choice"   // Test, and two Items
	Operate  Kind = "operate"  // Items. Name is the operator
	List     Kind = "list"     // Items; a tuple and a set too
	Object   Kind = "object"   // Items; a dict too
	Text     Kind = "text"     // Name is its value
	Constant Kind = "constant" // Name is null, true, false or a number
	Other    Kind = "other"    // Items
)

// Marks say more about a node. Each is a letter.
type Marks string

// A Mark is one of those.
type Mark byte

const (
	Async Mark = 'a'

	Arrow    Mark = '>' // a function that has no "this" of its own
	Getter   Mark = 'p'
	Setter   Mark = 'q'
	Abstract Mark = 'x' // a function with no code, or a class that is an interface or a protocol

	Self       Mark = 's' // a parameter that takes the object
	OwnClass   Mark = 'c' // a parameter that takes the class
	Rest       Mark = '*' // a parameter that takes the other positional arguments
	Keywords   Mark = 'k' // a parameter that takes the other keyword arguments
	OnlyByName Mark = 'n'
	Optional   Mark = '?' // a parameter that may be left out, or a call or a member that is reached with ?.
	Field      Mark = 'f' // a parameter of a constructor that is kept in the object

	InFunction Mark = 'v' // a name or a definition that declares a variable of its function
	InBlock    Mark = 'b' // one that declares a variable of its block

	Bare    Mark = '{' // a block of JavaScript with no braces
	Inline  Mark = '=' // the block of a function that is one expression
	Chained Mark = 'e' // the block that holds an elif

	New   Mark = 'w' // a call with new
	Tuple Mark = 't'
	Lazy  Mark = 'z' // a generator expression
)

// Has reports whether a node, which may be nil, has a mark.
func (n *Node) Has(m Mark) bool {
	for i := 0; n != nil && i < len(n.Marks); i++ {
		if Mark(n.Marks[i]) == m {
			return true
		}
	}
	return false
}

// Is reports whether a node, which may be nil, is of one of some kinds.
func (n *Node) Is(kinds ...Kind) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}
