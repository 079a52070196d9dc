//go:build go1.21

// Package search is the program that looks for witnesses in Go. Its source is copied into the user's module and linked
// with one of the user's packages, so it is written in Go 1.21 and imports only the standard library.
//
// An input is a tree of calls and literals (input.go). Inputs are made from the parameters' types (generate.go), varied
// (vary.go, sweep.go) and run (evaluate.go); those that reach new blocks are kept (explore.go). One whose results
// differ (compare.go) is made as small as it can be (shrink.go), and written as source (source.go). What a run leaves
// in the package's caches is undone before the next (caches.go, snapshot.go).
package search

// A Package is the part of the user's package that inputs can use. A generated file in that package fills it.
type Package struct {
	Name      string
	Funcs     List   // as in [Plan.Funcs]; nil for one that this version lacks
	Types     List   // a nil pointer to each type that may stand for an interface
	Variables ByName // pointers
}

// These have names because the user's code may give "string" another meaning.
type (
	List   []interface{}
	ByName map[string]interface{}
)

// Switches are those of the instrumented build.
type Switches struct {
	Mutant            *int32
	Gate              []bool
	Reached, Differed []bool // by slot
}

// A Plan is what to search. The program reads it from its standard input.
type Plan struct {
	Effort    int
	Steps     int // the number of blocks that count their runs
	Funcs     []Func
	Constants map[string][]Constant // of each enumeration, by the name of its type
	// Open names the types whose unexported fields the tests set.
	Open   map[string]bool
	Rows   [][]Literal // those that stand together in the tests
	Places []Place
	// Lazies and Memos name the variables that a run may fill: those that are set up once, and the others.
	Lazies, Memos []string
}

// A Func is a function, or a method with its receiver as the first parameter.
type Func struct {
	Name   string
	Method bool
	Public bool // other packages can call it
	Calls  int  // by the tests
	// Helper is set if it may make or prepare an argument.
	Helper bool
	// Texts has, for each argument, a short string that the tests give there, if they give one.
	Texts []Literal
	// Sizes are the places of the parameters that say how much memory it takes.
	Sizes []int
}

// A Constant is a member of an enumeration.
type Constant struct {
	Name string
	Literal
}

// A Literal is a number, or with IsText a string.
type Literal struct {
	IsText bool
	Text   []byte
	Int    int64
	Float  float64
}

// A Place is some changed code, with the ways to reach it.
type Place struct {
	// Entries are groups of functions that lead there, the best first. A later one serves if no earlier one gets there.
	Entries [][]int
	// Sufficient is how many of those groups show all that the code does, so that a search by them can be thorough.
	Sufficient int
	// Blocks are the steps of the changed functions, and VariantBlocks those in the variant.
	Blocks, VariantBlocks []int
	Literals              []Literal // the constants of that code, and of the code on the way
	Rows                  []int
	// SetsUp says that the code has a part in setting a lazy variable up, so that each run must do that anew.
	SetsUp bool
	// Small keeps numbers small, since large ones have ended the process.
	Small   bool
	Changes []Change
}

// A Change is a mutant, or else the variant. Only a mutant in a function has a slot.
type Change struct {
	ID               int
	Slot, Site, Gate int
	Blocks           []int // those of its statement
	// Swapped is set for a mutant of a variable's value; see [Swaps].
	Swapped bool
	// MustDiffer says that a search is not thorough until the mutant has given another value.
	MustDiffer bool
	// Literals are those in and beside a mutant, or those that only one of two versions has.
	Literals []Literal
}

// Marker starts each line of the program's output that holds an [Answer].
const Marker = "\x00witness "

// An Answer is the result for one change. One with the id -1 only tells that the search has started.
type Answer struct {
	ID                 int
	Call, Got, Mutated string
	Tried              int
	// Crash is a call on which the real code fails in the place, and Failure says how.
	Crash, Failure string
}
