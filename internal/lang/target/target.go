// Package target is where the checker meets a language. The checker decides what to
// run and what a result means; a [Target] knows how to build and run it.
package target

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Target is a built program with its mutants and its tests.
type Target interface {
	Candidates() []Candidate
	Suites() []Suite
	// Run makes one run in a fresh process and a clean copy. It may be called
	// for several workers at once. A mutant's own build that fails is a [*BuildError].
	Run(context.Context, *Worker, Request) (Outcome, error)
	// Prepare does ahead of time what Run does before it starts the process.
	Prepare(context.Context, *Worker, Request) error
	// Inputs returns what a suite's results depend on, besides the files that it is seen to use.
	Inputs(suite int) Inputs
	// Advice returns the flags that leave the named tests out.
	Advice(tests []string) string
	// Excerpt returns the telling part of a red run's output, in the user's paths.
	Excerpt(w *Worker, output []byte) string
}

// A BuildChecker is a [Target] whose runs need not build all that a mutant could break.
type BuildChecker interface {
	// CheckBuild returns a [*BuildError] if the mutant is refused. It is for one that [Candidate.MayNotBuild].
	CheckBuild(ctx context.Context, w *Worker, mutant int) error
}

// A Worker is a copy of the repository, and the means to run processes in it.
type Worker struct {
	Index  int
	Copy   *workspace.Copy
	Keeper *proc.Keeper
}

// Hints are what the source suggests about a piece of code. They only ever
// make the checker more careful.
type Hints struct {
	Stateful         bool // it may share state with other tests
	Nondeterministic bool // it uses the clock, chance, goroutines or the world outside
}

// A Candidate is a mutant as the checker sees it.
type Candidate struct {
	mutant.Mutant
	Hints
	Switched bool  // the shared build holds it; otherwise it needs a Plain one
	Traced   bool  // a Recording run tells whether it is reached
	Sure     bool  // it also tells whether its value was another: see Trace.Changed
	Suites   []int // those that could reach it
	// Remembers is set if what it does in one test depends on the tests before.
	Remembers bool
	// Loops is set if it lies in a loop that ends on a condition, so that it is apt to hang.
	Loops bool
	// MayNotBuild is set if other packages, or tests, could rightly refuse to compile with it.
	MayNotBuild bool
}

// A Suite is a set of tests that run in one process.
type Suite struct {
	Name  string
	Dir   string // from the repository's root, with forward slashes
	Tests []Test // as declared; a run tells which of them are selected
	// Optional marks a suite that does not import the code, but might run or
	// read it. If it is red, it is left out rather than ending the run.
	Optional bool
	// StartsPrograms marks a suite whose use of files is not watched with mutants, since it can start programs.
	StartsPrograms bool
	// SelfContained marks one that uses the same files with any mutant as with none, and no service.
	SelfContained bool
	// Networked marks one that can make connections of its own.
	Networked bool
	// MayReorder marks one whose switched build may initialise its parts in another order, and so hide a failure.
	MayReorder bool
	// Qualified marks one whose tests have their full names already.
	Qualified bool
	// Indivisible marks one whose start costs so much more than its tests that none is run by itself.
	Indivisible bool
	// Fixture is the name of the configured suite whose services it uses, or "".
	Fixture string
	// Command is what its results are checked against, or nil.
	Command *Command
}

// A Test is a top-level test.
type Test struct {
	Name string
	File string
	Line int
	Hints
	// Table marks one whose subtests share nothing but what the hints tell of.
	Table bool
}

// A Subtest is one of the first level below a test.
type Subtest struct {
	Name   string
	Failed bool
}

// Subtests names some of one test's.
type Subtests struct {
	Test  string
	Names []string
}

// Inputs are what is known of a suite's dependencies before it runs.
type Inputs struct {
	Settings []string // the toolchain, flags, and versions of what cannot change
	Files    []string // the user's paths of the code that it links
	// Reads reports whether it could read a variable of the environment, and Names whether it surely does.
	Reads, Names func(variable string) bool
}

// A Build is a form of the program.
type Build int

const (
	Switched  Build = iota // every mutant behind a switch, and at most one on
	Recording              // the same with none on, noting what each would have done
	Plain                  // the user's source, with the mutant's edits if there is one
	Bare                   // the same under the suite's [Command], which names no test
)

// None is the Mutant of a request that has none.
const None = -1

// A Request asks for one run of one suite, in the suite's own order.
type Request struct {
	Suite    int
	Only     []string // if not empty, just these tests
	Except   []string
	Without  Subtests // left out too
	Build    Build
	Mutant   int // an index into Candidates, or None
	FailFast bool
	// ListSubtests asks for the names of subtests, and lets a deadlock crash
	// the process if the runner can.
	ListSubtests bool
	Limits       proc.Limits
	Env          []string // settings besides the user's own
	Watch        proc.Watch
	// Confined holds a run with no mutant to the sandbox of one that has one.
	Confined bool
	Sandbox  *sandbox.Policy
}

// Changed reports whether the sandbox is to treat the run as one of changed code.
func (r Request) Changed() bool { return r.Mutant != None || r.Confined }

// An Outcome is a run's result and, if it was Recording, its traces.
type Outcome struct {
	runner.Result
	Whole   Trace
	Startup Trace // before the first test
	// During holds each test's trace, except for tests that overlapped another.
	During map[string]Trace
	// Sources names the mutated files that the tests read as text.
	Sources []string
	// SubtestsOf holds, by their test, all of them if the request asks for the list, and those that failed for a request
	// that leaves some out.
	SubtestsOf map[string][]Subtest
}

// A Trace lists mutants by their indexes in [Target.Candidates], in ascending order.
type Trace struct {
	Reached  []int32
	Differed []int32 // those reached that did, or may have done, something else
	Changed  []int32 // those among them whose value or decision is known to have been another
}

// Union returns everything in either trace, in order even if they are not.
func (t Trace) Union(other Trace) Trace {
	union := func(a, b []int32) []int32 {
		all := slices.Concat(a, b)
		slices.Sort(all)
		return slices.Clone(slices.Compact(all))
	}
	return Trace{union(t.Reached, other.Reached), union(t.Differed, other.Differed), union(t.Changed, other.Changed)}
}

// A BuildError holds what the compiler said.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return e.Output }
