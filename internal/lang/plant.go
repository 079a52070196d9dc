package lang

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// A Planter is a language whose tests can be given a failure, to see whether their runner reports it.
type Planter interface {
	// Rigging returns the patterns that go with that.
	Rigging() *Rigging
	// TestBody returns the tokens of a test's body. There are none if nothing can be planted there.
	TestBody(test *source.Decl) source.Span
	// Failure returns a statement that fails a test with a message.
	Failure(test *source.Decl, message string) string
	// PlantFirst puts a statement at the start of a body, with a mark on the same line.
	PlantFirst(e *stub.Editor, body source.Span, statement, mark string)
	// Spoil has a call, which is a statement, take other values for some of its arguments, and marks its first line.
	// It returns any further files that this needs.
	Spoil(e *stub.Editor, call source.Span, arguments []source.Span, mark string) layout.Variant
}

// Rigging is what code that hides failures looks like in a language. It only says when a planted failure is worth
// its runs: no finding rests on it.
type Rigging struct {
	// Signs matches a line of any code that could decide how a run ends, or that replaces part of a test library.
	Signs *regexp.Regexp
	// TestSigns matches more such text, for code that serves tests.
	TestSigns *regexp.Regexp
	// TestLibrary matches a file that imports one.
	TestLibrary *regexp.Regexp
	// Settings matches the name of a file that tells a runner what to load.
	Settings *regexp.Regexp
	// Assertions are those of the usual libraries.
	Assertions []FalseAssertion
}

// A FalseAssertion is a way to write an assertion that cannot hold.
type FalseAssertion struct {
	// Use matches a name with all that it is a member of, and with the bracket that calls it: ".toBe(" or "a.equal(".
	Use *regexp.Regexp
	// False is a template for the statement, in which $0 is that match.
	False string
}

// Asserts returns a [FalseAssertion] whose pattern has to match a whole use.
func Asserts(use, template string) FalseAssertion {
	return FalseAssertion{regexp.MustCompile("^(?:" + use + ")$"), template}
}

// A ScriptReader is a language whose projects state their test command in a file of its own.
type ScriptReader interface {
	// TestScript returns the one in a file. It has no arguments if there is none.
	TestScript(tree *layout.Layout, file string) Script
}

// A Script is the whole of a project's test command, with all that it does before and after its runner.
type Script struct {
	Args []string // the program comes first. It is started in the folder of the script's file
	Env  []string
	Text string // of all that it runs from that file
}

// PlanterOf returns the [Planter] of a file's language, or nil.
func PlanterOf(file string) Planter {
	p, _ := Of(file).(Planter)
	return p
}
