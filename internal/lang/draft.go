package lang

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A TestWriter is a [Language] that can write the tests which its survivors call for. It only proposes: suggest runs
// each draft, and keeps the few that pass on the real code and catch the most.
//
// Every call has an Env of its own, on the same working tree, so a [Plan] must keep none.
type TestWriter interface {
	// Draft returns tests for some mutants that no test catches. Each may get none, or several that are alternatives.
	// Its error is only for a cancelled context or a broken copy.
	Draft(ctx context.Context, env *Env, missed []report.Mutant, observe Observe) ([]Draft, error)
	// Write returns the files of some drafts, in any combination, with those in them. It only adds whole lines.
	// It is quick, since it is called for each draft by itself too.
	Write(env *Env, drafts []Draft, form Form) (layout.Variant, error)
	// Format has the project's own formatter go over all the files of some results of Write, if there is one.
	// It changes them in place. A file in which that alters an old line is used as it was before.
	Format(ctx context.Context, env *Env, written []layout.Variant) error
	// Check returns what the project's build has against some written files, and not against the working tree:
	// type errors, say. The first frame of each is its place. What stops the runner itself need not be among them.
	Check(ctx context.Context, env *Env, written layout.Variant) ([]runner.Failure, error)
}

// TakesDrafts reports whether one of some suites could run a new test of a file by itself.
// A compiled file always has such a suite, listed or not.
func TakesDrafts(suites []*Suite, file string) bool {
	canRun := func(s *Suite) bool { return s.Selects() && s.Language() == Of(file) }
	return IsCompiled(file) || slices.ContainsFunc(suites, canRun)
}

// A Draft is a check of one result, which has yet to be proven.
type Draft struct {
	// Number tells it from the others of a command. It is given after [TestWriter.Draft].
	Number int
	// Mutants are the ids of those that it aims at.
	Mutants []string
	Shape   Shape
	// File is the test file that it goes in, which may be new.
	File string
	// Subject is the function or method whose result it checks.
	Subject string
	// Call and Got are what it checks, and the result on the real code; see [mutant.Witness].
	Call, Got string
	// Mutated is the result with the first of its mutants. Where that is not known, Probes and Key find it.
	Mutated string
	Probes  layout.Variant
	Key     string
	Plan    Plan
}

// A Plan is a language's own record of how to write a draft.
type Plan interface{ IsPlan() }

// A Shape is how a draft joins the tests. Of two that catch as much, the earlier is taken.
type Shape int

const (
	Row       Shape = iota // in a table that is there
	Assertion              // in a test that is there
	NewTest
)

// A Form is a way to write drafts.
type Form int

const (
	// Final is what the user gets. Drafts may share a test.
	Final Form = iota
	// Apart makes a test of each draft, with its [Draft.Name] in the test's name, and leaves the old tests as they are.
	// For a row or an assertion that is a copy of the old test, with no other row, or with that one line more.
	Apart
)

// DraftPrefix starts every [Draft.Name].
const DraftPrefix = "PlumblineDraft"

// Name marks the draft's test in the form [Apart].
func (d Draft) Name() string { return fmt.Sprintf("%s%dx", DraftPrefix, d.Number) }

var draftName = regexp.MustCompile(DraftPrefix + `(\d+)x`)

// DraftIn returns the number of the draft that a test's name has, or 0.
func DraftIn(test string) (number int) {
	if match := draftName.FindStringSubmatch(test); match != nil {
		number, _ = strconv.Atoi(match[1]) // too many digits are no draft's
	}
	return number
}

// Observe runs some test files that have probes in them, twice, and returns the values that were the same each time.
// A probe appends a line to the file [runner.Observed] in $TMPDIR: a key, a tab, and a value as source text.
// A key that has several values, as in a loop, is left out.
type Observe func(ctx context.Context, probes layout.Variant) (map[string]string, error)

// AddLines returns a file with some insertions, which get the line ends that it has.
func AddLines(saved []byte, insertions []mutant.Edit) []byte {
	first, _, _ := bytes.Cut(saved, []byte("\n"))
	edits := make([]mutant.Edit, len(insertions))
	for i, e := range insertions {
		if e.Text = strings.ReplaceAll(e.Text, "\r\n", "\n"); bytes.HasSuffix(first, []byte("\r")) {
			e.Text = strings.ReplaceAll(e.Text, "\n", "\r\n")
		}
		edits[i] = mutant.Edit{Start: e.Start, End: e.Start, Text: e.Text}
	}
	return mutant.Apply(saved, edits)
}

// GuardComment returns the insertion that marks a test as one that is meant to pass on the old code too.
func GuardComment(test *source.Decl, reason string) mutant.Edit {
	f := test.File
	line, _ := test.Lines()
	start, lines := 0, slices.Collect(bytes.Lines(f.Text))
	for _, above := range lines[:line-1] {
		start += len(above)
	}
	own, mark := lines[line-1], "// "
	if f.Language == source.Python {
		mark = "# "
	}
	indent := own[:len(own)-len(bytes.TrimLeft(own, " \t"))]
	return mutant.Edit{Start: start, End: start, Text: string(indent) + mark + source.GuardWord + " " + reason + "\n"}
}
