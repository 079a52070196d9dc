package mutation

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A suite is what the checker has learnt about one target.Suite.
type suite struct {
	target.Suite
	index   int
	fixture int // an index into the fixtures, or -1
	tests   []*test
	byName  map[string]*test
	// harness stands for the code that runs before the first test and after the
	// last. What is said of it holds for the whole suite.
	harness *test

	// Set by the baseline.
	green           bool
	skips           []string
	start           proc.Usage // of a process that runs no test
	whole           target.Trace
	startup         target.Trace
	reachKnown      atomic.Bool  // its whole recording is in, and mutants matter only inside its tests
	untraced        atomic.Bool  // its instrumented binary is red or gave no trace
	alone           atomic.Bool  // it runs with nothing beside it
	clashes         atomic.Bool  // that is because it fails beside a copy of itself
	repeatKills     atomic.Bool  // every kill is repeated
	generation      atomic.Int64 // counts the changes to what it runs and how
	sinceVerified   atomic.Int64 // nanoseconds that it has run with mutants
	unverifiedKills atomic.Int64
	peakMemory      atomic.Int64
	redExcerpts     []string
	usage           usage
}

// A trustLevel is whether a test's failures count.
type trustLevel int32

const (
	trusted   trustLevel = iota
	flaky                // it sometimes fails with no mutant
	broken               // it passed, and now fails every time with no mutant
	red                  // it fails on the user's own code
	unrelated            // it has nothing to do with the mutants
	denied               // it needs what changed code may not have
)

// A test is what the checker has learnt about one target.Test.
type test struct {
	target.Test
	suite *suite

	// Set by the baseline.
	ran, skipped bool
	cost         time.Duration // in a process that is running anyway
	recordedCost time.Duration // the same while recording
	aloneUsage   proc.Usage    // of a recording process that runs only this test
	alone        target.Trace
	inOrder      target.Trace
	sources      []string // the mutated files that it reads
	overlaps     bool     // it runs beside others, so inOrder is not known
	slow         bool
	reachCount   int // how many mutants it reaches
	split        subtestSplit
	forbidden    []sandbox.Access // what it does by itself that changed code may not
	needs        []sandbox.Access // why it is denied

	state         atomic.Int32 // its trustLevel
	failsSwitched atomic.Bool  // it fails on the switched build with no mutant on
	failsRecorded atomic.Bool  // it fails while recording, so its trace may stop short
	needsOrder    atomic.Bool  // it fails alone
	ranInParallel atomic.Bool  // it has run beside a copy of itself
	leftOut       atomic.Bool  // being slow, it was not run for some survivor
	deadlines     sync.Map     // the timers, in whole seconds, after which it has failed

	// Guarded by the checker's lock.
	places      map[string]bool // where it has failed for a mutant, twice and after a green control
	lastKill    int64           // on the checker's clock
	lastControl int64           // when its last green control began
}

func (t *test) trust() trustLevel { return trustLevel(t.state.Load()) }

// usable reports whether the test may kill.
func (t *test) usable() bool { return t.trust() == trusted && t.suite.harness.trust() == trusted }

func (t *test) fullName() string {
	if t == t.suite.harness {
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
	if t.failsSwitched.Load() || t.suite.untraced.Load() {
		return target.Plain
	}
	return target.Switched
}

// needsPlainKill reports whether the test could fail for the cost of a switched
// body: it did in the recording, or it watches the clock and was much slowed there.
func (t *test) needsPlainKill() bool {
	return t.failsRecorded.Load() || t.Nondeterministic && t.recordedCost > 2*slowTest && t.recordedCost > t.cost*3/2
}

func newSuite(index int, declared target.Suite, fixture int) *suite {
	s := &suite{Suite: declared, index: index, fixture: fixture, byName: map[string]*test{}}
	s.harness = &test{suite: s}
	for _, declared := range declared.Tests {
		t := &test{Test: declared, suite: s}
		t.needsOrder.Store(s.Indivisible)
		s.tests, s.byName[t.Name] = append(s.tests, t), t
	}
	return s
}

// runsSwitched reports whether the suite's results on the shared build can be used.
func (s *suite) runsSwitched() bool { return s.harness.usable() && !s.untraced.Load() }

func (s *suite) hasSlowTests() bool {
	return slices.ContainsFunc(s.tests, func(t *test) bool { return t.slow })
}

// failsInstrumented reports whether the test fails on an instrumented build with no mutant on.
// Its trace may then stop short.
func (t *test) failsInstrumented() bool { return t.failsSwitched.Load() || t.failsRecorded.Load() }

// filter returns the items that meet a condition, in a new list.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// withHarness returns a new list of the suite's tests, with its harness last.
func (s *suite) withHarness() []*test { return append(slices.Clone(s.tests), s.harness) }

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

// smallestGreen returns the smallest selection in which the test is known to pass.
func (t *test) smallestGreen() selection {
	if t.needsOrder.Load() || t == t.suite.harness {
		return t.suite.all(whole, t.build())
	}
	return only(t.build(), t)
}

func (sel selection) holds(t *test) bool {
	switch {
	case t == sel.suite.harness:
		return true
	case sel.scope == some:
		return slices.Contains(sel.tests, t)
	}
	upset := sel.build != target.Plain && t.failsSwitched.Load() || sel.build == target.Recording && t.failsRecorded.Load()
	return t.trust() == trusted && (sel.scope == whole || !t.slow) && !upset && !sel.without[t]
}

func (sel selection) request(mutant int, limits proc.Limits) target.Request {
	r := target.Request{
		Suite: sel.suite.index, Build: sel.build, Mutant: mutant, Limits: limits, FailFast: mutant != target.None,
	}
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
	return []*test{sel.suite.harness}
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
