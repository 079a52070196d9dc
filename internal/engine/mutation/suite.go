package mutation

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A suite is what the lab has learnt about one target.Suite.
type suite struct {
	target.Suite
	index   int
	fixture int // an index into the fixtures, or -1
	tests   []*test
	byName  map[string]*test
	// frame stands for the code that runs before the first test and after the
	// last. What is said of it holds for the whole suite.
	frame *test

	// Set by the baseline.
	surveyed    bool
	skips       []string
	start       proc.Usage // of a process that runs no test
	whole       target.Trace
	startup     target.Trace
	attributed  atomic.Bool  // its whole recording is in, and mutants matter only inside its tests
	unmeasured  atomic.Bool  // its instrumented binary is red or gave no trace
	alone       atomic.Bool  // it runs with nothing beside it
	crowds      atomic.Bool  // that is because it fails beside a copy of itself
	wary        atomic.Bool  // every kill is repeated
	generation  atomic.Int64 // counts the changes to what it runs and how
	sinceAudit  atomic.Int64 // nanoseconds that it has run with mutants
	killsToVet  atomic.Int64
	peakMemory  atomic.Int64
	redExcerpts []string
	usage       usage
}

// A standing is whether a test's failures count.
type standing int32

const (
	trusted   standing = iota
	flaky              // it sometimes fails with no mutant
	broken             // it passed, and now fails every time with no mutant
	red                // it fails on the user's own code
	unrelated          // it has nothing to do with the mutants
	barred             // it needs what changed code may not have
)

// A test is what the lab has learnt about one target.Test.
type test struct {
	target.Test
	suite *suite

	// Set by the baseline.
	ran, skipped bool
	cost         time.Duration // in a process that is running anyway
	traced       time.Duration // the same while recording
	solo         proc.Usage    // of a recording process that runs only this test
	alone        target.Trace
	inOrder      target.Trace
	sources      []string // the mutated files that it reads
	overlaps     bool     // it runs beside others, so inOrder is not known
	slow         bool
	breadth      int // how many mutants it reaches
	division     division
	forbidden    []sandbox.Access // what it does by itself that changed code may not
	needs        []sandbox.Access // why it is barred

	state      atomic.Int32 // its standing
	plain      atomic.Bool  // it fails on the switched build with no mutant on
	delicate   atomic.Bool  // it fails while recording, so its trace may stop short
	needsOrder atomic.Bool  // it fails alone
	twinned    atomic.Bool  // it has run beside a copy of itself
	leftOut    atomic.Bool  // being slow, it was not run for some survivor

	// Guarded by the campaign's lock.
	places   map[string]bool // where it has failed for a mutant, twice and after a green control
	lastKill int64           // on the campaign's clock
	cleared  int64           // when its last green control began
}

func (t *test) standing() standing { return standing(t.state.Load()) }

// usable reports whether the test may kill.
func (t *test) usable() bool { return t.standing() == trusted && t.suite.frame.standing() == trusted }

func (t *test) fullName() string {
	if t == t.suite.frame {
		return t.suite.Name + " (outside any test)"
	}
	return t.suite.qualified(t.Name)
}

func fullNames(tests []*test) (names []string) {
	for _, t := range tests {
		names = append(names, t.fullName())
	}
	return names
}

func (s *suite) qualified(test string) string {
	if s.Qualified {
		return test
	}
	return s.Name + "." + test
}

// build returns the cheapest build on which the test's result can be believed.
func (t *test) build() target.Build {
	if t.plain.Load() || t.suite.unmeasured.Load() {
		return target.Plain
	}
	return target.Switched
}

// needsPlainKill reports whether the test could fail for the cost of a switched
// body: it did in the recording, or it watches the clock and was much slowed there.
func (t *test) needsPlainKill() bool {
	return t.delicate.Load() || t.Unsteady && t.traced > 2*slowTest && t.traced > t.cost*3/2
}

func newSuite(index int, declared target.Suite, fixture int) *suite {
	s := &suite{Suite: declared, index: index, fixture: fixture, byName: map[string]*test{}}
	s.frame = &test{suite: s}
	for _, declared := range declared.Tests {
		t := &test{Test: declared, suite: s}
		t.needsOrder.Store(s.Indivisible)
		s.tests, s.byName[t.Name] = append(s.tests, t), t
	}
	return s
}

// withFrame returns a new list of the suite's tests, with its frame last.
func (s *suite) withFrame() []*test { return append(slices.Clone(s.tests), s.frame) }

// A scope is a way of choosing tests.
type scope int

const (
	some  scope = iota // those named
	quick              // all but the slow ones
	whole
)

// A selection is some of a suite's tests, on one build. They run in the suite's order.
type selection struct {
	suite   *suite
	scope   scope
	tests   []*test
	build   target.Build
	without map[*test]bool // left out of a scope other than some
	parts   []*part        // if there are any, their test runs only these
}

func (s *suite) all(scope scope, build target.Build) selection {
	return selection{suite: s, scope: scope, build: build}
}

func only(build target.Build, tests ...*test) selection {
	return selection{suite: tests[0].suite, scope: some, tests: tests, build: build}
}

// decisive returns the smallest selection in which the test is known to pass.
func (t *test) decisive() selection {
	if t.needsOrder.Load() || t == t.suite.frame {
		return t.suite.all(whole, t.build())
	}
	return only(t.build(), t)
}

func (sel selection) holds(t *test) bool {
	switch {
	case t == sel.suite.frame:
		return true
	case sel.scope == some:
		return slices.Contains(sel.tests, t)
	}
	upset := sel.build != target.Plain && t.plain.Load() || sel.build == target.Recording && t.delicate.Load()
	return t.standing() == trusted && (sel.scope == whole || !t.slow) && !upset && !sel.without[t]
}

func (sel selection) request(mutant int, limits proc.Limits) target.Request {
	r := target.Request{Suite: sel.suite.index, Build: sel.build, Mutant: mutant, Limits: limits, FailFast: mutant != target.None}
	if sel.parts != nil {
		r.Without = otherSubtests(sel.parts)
	}
	for _, t := range sel.tests {
		r.Only = append(r.Only, t.Name)
	}
	if sel.scope != some {
		for _, t := range sel.suite.tests {
			if !sel.holds(t) {
				r.Except = append(r.Except, t.Name)
			}
		}
	}
	return r
}

// culprits returns the tests to blame for a red run, which is never none.
func (sel selection) culprits(o target.Outcome) []*test {
	var tests []*test
	for _, name := range o.Culprits() {
		if t := sel.suite.byName[name]; t != nil && !slices.Contains(tests, t) {
			tests = append(tests, t)
		}
	}
	switch {
	case len(tests) > 0:
		return tests
	case sel.build == target.Plain && len(sel.tests) == 1: // such a run names a test only if it fails in good order
		return sel.tests
	}
	return []*test{sel.suite.frame}
}

// A selectionKey identifies a selection that is run again and again.
type selectionKey struct {
	suite *suite
	scope scope
	test  *test
	plain bool
}

func (sel selection) key() selectionKey {
	key := selectionKey{suite: sel.suite, scope: sel.scope, plain: sel.build == target.Plain}
	if len(sel.tests) == 1 {
		key.test = sel.tests[0]
	}
	return key
}
