// Package operators finds the mutants of a Go package.
//
// Type-checking a package for each mutant would cost more than running it, so
// every edit compiles by construction. There are three ways in which a small
// change breaks a build, and a file for each: a variable or import left unused
// (unused.go), a constant that no longer fits its place (constants.go), and a
// function that loses its last return (terminating.go).
//
// A mutant that is proven to change nothing is not made (equivalent.go). The
// operators from loosen-match on go further: they apply only where a person
// might make that slip and a test might be written for it, and may guess.
package operators

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An Operator is one kind of change.
type Operator struct {
	Name string
	// visit is called for every node that is evaluated at run time, and returns
	// the changes that it would make there.
	visit func(*pass, ast.Node) []change
}

// AddMember is the one operator that visits package-level constants and variables
// instead. It changes a declaration, which other packages can see.
const AddMember = "add-member"

// all lists the operators. Where two make the same program, the first keeps it.
var all = []Operator{
	{"boundary", boundary},
	{"negate", negate},
	{"arithmetic", arithmetic},
	{"bitwise", bitwise},
	{"logical", logical},
	{"assign", assign},
	{"branch", branch},
	{"constant", changeConstant},
	{"condition", condition},
	{"remove-statement", removeStatement},
	{"swallow-error", swallowError},
	{"return", zeroResult},
	{"empty-body", emptyBody},
	{"loosen-match", loosenMatch},
	{"field", field},
	{"reorder", reorder},
	{"once", once},
	{"bypass", bypass},
	{AddMember, addMember},
	{mutant.Nudge, nudge},
	{mutant.Reword, reword},
	{mutant.Text, changeText},
}

// Names returns the name of every operator.
func Names() []string {
	var names []string
	for _, op := range all {
		names = append(names, op.Name)
	}
	return names
}

// Select returns those of the named operators that Go has, or all but the subtle ones if no name is given.
func Select(names ...string) []Operator {
	return slices.DeleteFunc(slices.Clone(all), func(op Operator) bool {
		return (len(names) > 0 || mutant.Subtle(op.Name)) && !slices.Contains(names, op.Name)
	})
}

// A Splice puts Text in place of the source from Start up to End.
type Splice struct {
	Start, End token.Pos
	Text       string
}

// A Mutation is a mutant, with what it takes to put it behind a switch.
type Mutation struct {
	mutant.Mutant
	Source *load.File
	Decl   ast.Node // the function declaration, or the package-level variable or constant, that it is in
	Node   ast.Node // the smallest expression or statement that holds the change, or the guard that it moves
	// Splice is the change at its plainest. It may leave something unused.
	Splice Splice
	Probe  Probe
	// Op is the operator that takes the place of Node's, if that is the change.
	Op token.Token
	// Import is an import that Splice needs and the file lacks, as in `name "path"`.
	Import string
	// Below is the statement that Node is moved below, if it is moved.
	Below ast.Stmt
	// Remembers says that Node runs only the first time in a process, so that
	// what the mutant does in a test depends on the tests before it.
	Remembers bool
}

// A change is what an operator proposes.
type change struct {
	node   ast.Node
	anchor token.Pos // gives the line; by default, the splice's start
	Splice
	edit        *Splice  // what to write in the file, if not Splice
	extra       []Splice // what else to write there
	shownAfter  string   // what to show as the replacement, if not the splice's text
	shownBefore string   // what to show as the original, if not the source
	probe       Probe

	// These are as in a [Mutation].
	op        token.Token
	imports   string
	below     ast.Stmt
	remembers bool
}

func (c change) replacement() string { return cmp.Or(c.shownAfter, strings.Trim(c.Text, "\n")) }

// replace returns the change that puts text in place of a node.
func replace(n ast.Node, text string) change {
	return change{node: n, Splice: Splice{n.Pos(), n.End(), text}}
}

// In returns the source of a node around the splice, with the splice made.
func (s Splice) In(f *load.File, n ast.Node) string {
	return f.Between(n.Pos(), s.Start) + s.Text + f.Between(s.End, n.End())
}

// spaced returns the splice with a space on any side where its text would
// otherwise fuse with a neighbour, as in "x<" and "-1", or "return" and "x".
func (s Splice) spaced(f *load.File) Splice {
	if s.Text == "" {
		return s
	}
	if start := f.Offset(s.Start); start > 0 && fuses(f.Source[start-1], s.Text[0]) {
		s.Text = " " + s.Text
	}
	if end := f.Offset(s.End); end < len(f.Source) && fuses(s.Text[len(s.Text)-1], f.Source[end]) {
		s.Text += " "
	}
	return s
}

func fuses(left, right byte) bool {
	symbol := func(c byte) bool { return strings.IndexByte("+-*/%&|^<>=!", c) >= 0 }
	word := func(c byte) bool {
		return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return symbol(left) && symbol(right) || word(left) && word(right)
}
