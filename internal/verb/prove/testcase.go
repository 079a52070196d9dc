package prove

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A testCase is a test to prove, with all that is known of it.
type testCase struct {
	*group
	name  string
	decl  *source.Decl // nil if it was not found
	touch branch.Touch
	guard string // the reason in its guard comment
	// unrelated is set for a test that the change leaves alone, and that was seen to fail.
	unrelated bool
	// placeholder is set if it is no test, but a file or a suite that did not run. It passes in a run with no fault.
	placeholder bool
	specs       []*source.Decl   // the changed test code that it runs without naming it
	embedded    *source.Embedded // its text, if that lies in a file of the product
	subtests    []*testCase      // those that have a status of their own
	parent      *testCase        // the top-level test, if this is a subtest
	mayVary     bool             // there is a sign that its result on the old code depends on chance

	onNew, onOld engine.Tally
	ranOn        *oldCode // what onOld is of
	orderNote    string   // what is known of its dependence on other tests

	status  string
	cause   cause
	failsIf string // the inversion that turns it red, if it passes against stubs
	denied  string // why the sandbox has kept it from a verdict
}

// A group is the test cases of one suite.
type group struct {
	suite    *lang.Suite
	files    []string // those that may hold some
	whole    bool     // tests that the change leaves alone are taken too
	tests    []*testCase
	narrowed map[string][]string // the subtests, for a test of which only some are to run
	usual    proc.Usage          // what the limits of its runs go by
	// firstRun is of the files in their own order, or of the whole package. It is nil if that is too slow.
	firstRun *runner.Result
	// needsOthers is set if some of its tests pass only among the suite's other tests.
	needsOthers bool
	old         *oldCode // on which a compiled suite builds
	// brokenBefore is set if its command fails outside any test, with the change and without it.
	brokenBefore bool
}

func (p *Proof) tests() (all []*testCase) {
	for _, g := range p.groups {
		all = append(all, g.tests...)
	}
	return all
}

func (p *Proof) withStatus(statuses ...string) []*testCase {
	return filter(p.tests(), func(t *testCase) bool { return slices.Contains(statuses, t.status) })
}

func (p *Proof) has(status string) bool { return len(p.withStatus(status)) > 0 }

// top returns the test that the runner is asked for.
func (t *testCase) top() *testCase { return cmp.Or(t.parent, t) }

// row returns a subtest's name below its test's.
func (t *testCase) row() string { return strings.TrimPrefix(t.name, t.parent.name+"/") }

// own narrows a run to a subtest. For a top-level test it returns the run as it is.
func (t *testCase) own(r runner.Result) runner.Result {
	if t.parent == nil {
		return r
	}
	if test := r.Test(t.parent.name); test != nil {
		if sub := test.Subtest(t.row()); sub != nil {
			return runner.Result{Tests: []runner.Test{*sub}}
		}
	}
	return runner.Result{}
}

func (t *testCase) outcome(r runner.Result) engine.Tally {
	return engine.Outcome(t.suite, t.own(r), t.name)
}

func (t *testCase) short() string { return t.suite.Short(t.name) }

func names(tests []*testCase) (list []string) {
	for _, t := range tests {
		list = append(list, t.name)
	}
	return list
}

func placeOf(d *source.Decl) runner.Frame { return runner.Frame{File: d.File.Path, Line: d.Line()} }

// filter returns the wanted members of a list.
func filter[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !wanted(x) })
}

// every reports whether all members of a list meet a condition.
func every[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

// except returns the members of a list that are not in another.
func except[T comparable](list, other []T) []T {
	return filter(list, func(x T) bool { return !slices.Contains(other, x) })
}

// common returns the members of a list that are in another too.
func common[T comparable](list, other []T) []T { return except(list, except(list, other)) }

// partition sorts tests into lists of those that are alike, in the order of their first members.
func partition[T any](tests []T, alike func(a, b T) bool) (parts [][]T) {
	for _, t := range tests {
		if at := slices.IndexFunc(parts, func(part []T) bool { return alike(part[0], t) }); at >= 0 {
			parts[at] = append(parts[at], t)
		} else {
			parts = append(parts, []T{t})
		}
	}
	return parts
}
