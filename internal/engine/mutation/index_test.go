package mutation

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

var (
	reaches = target.Trace{Reached: []int32{0}}
	differs = target.Trace{Reached: []int32{0}, Differed: []int32{0}}
	changes = target.Trace{Reached: []int32{0}, Differed: []int32{0}, Changed: []int32{0}}
)

// recordSuite keeps a whole run in which these tests had these traces. The others overlapped.
func (x *checkerFixture) recordSuite(startup target.Trace, during map[string]target.Trace, elsewhere target.Trace) {
	o := outcome(proc.Exited, "A passed, B passed, C passed")
	o.Startup, o.During, o.Whole = startup, during, startup.Union(elsewhere)
	for _, trace := range during {
		o.Whole = o.Whole.Union(trace)
	}
	x.s.all(whole, target.Recording).keep(o)
}

func (x *checkerFixture) recordAlone(t *test, trace target.Trace) {
	only(target.Recording, t).keep(target.Outcome{Whole: trace})
}

// recordA keeps A's traces, in a suite whose other tests reach nothing.
func recordA(inOrder, alone target.Trace) func(*checkerFixture) {
	return func(x *checkerFixture) {
		x.recordSuite(target.Trace{}, map[string]target.Trace{"A": inOrder, "B": {}, "C": {}}, target.Trace{})
		x.recordAlone(x.a, alone)
	}
}

func TestTracesBecomeDifferences(t *testing.T) {
	none := target.Trace{}
	atStart := func(x *checkerFixture) {
		x.recordSuite(differs, map[string]target.Trace{"A": {}, "B": {}, "C": {}}, none)
	}
	overlapping := func(x *checkerFixture) { x.recordSuite(none, map[string]target.Trace{"B": {}, "C": {}}, changes) }
	holdFacts(t, func(x *checkerFixture) string {
		x.index()
		var words []string
		add := func(holds bool, word string) {
			if holds {
				words = append(words, word)
			}
		}
		add(x.m.reached, "reached("+names(x.m.reachedBy)+")")
		add(x.m.changed, "changed("+names(x.m.changedIn)+")")
		for _, l := range x.m.diffs {
			add(true, "lead")
			for _, s := range l.tests {
				add(true, s.Name)
				add(s.whenAlone, "alone")
				add(s.inSuite, "ordered")
			}
		}
		add(x.a.Stateful, "stateful")
		add(x.a.Nondeterministic, "unsteady")
		return strings.Join(words, " ")
	}, []fact[string]{
		{"nothing", recordA(none, none), ""},
		{"reached", recordA(reaches, reaches), "reached(A)"},
		{"differs", recordA(differs, differs), "reached(A) lead A alone ordered"},
		{"changes", recordA(changes, changes), "reached(A) changed(A) lead A alone ordered"},
		{"differs only in order", recordA(differs, reaches), "reached(A) lead A ordered"},
		{"changes only alone", recordA(reaches, changes), "reached(A) changed(A) lead A alone"},
		{"reached only alone", recordA(none, reaches), "reached(A) stateful"},
		{"reached only in order", recordA(reaches, none), "reached(A) stateful"},
		{"the code's hints", func(x *checkerFixture) {
			recordA(reaches, reaches)(x)
			x.m.Hints = target.Hints{Stateful: true, Nondeterministic: true}
		}, "reached(A) stateful unsteady"},
		{"the test's own", func(x *checkerFixture) {
			recordA(reaches, reaches)(x)
			x.a.Hints = target.Hints{Stateful: true, Nondeterministic: true}
		}, "reached(A) stateful unsteady"},
		{"hints are missing", func(x *checkerFixture) { x.Sparse = true }, "stateful"},
		{"at the start", func(x *checkerFixture) {
			atStart(x)
			x.recordAlone(x.a, differs)
			x.m.Nondeterministic = true
		}, "reached(A) lead A alone ordered"},
		{"at the start, for a test that fails alone", func(x *checkerFixture) {
			atStart(x)
			x.b.needsOrder.Store(true)
		}, "reached(B) lead B ordered"},
		{"in no test", overlapping, "reached() changed() lead"},
		{"in a parallel test", func(x *checkerFixture) {
			overlapping(x)
			x.recordAlone(x.a, differs)
		}, "reached(A) changed() lead A alone ordered"},
		{"in one that fails alone", func(x *checkerFixture) {
			overlapping(x)
			x.a.needsOrder.Store(true)
			x.b.needsOrder.Store(true)
		}, "reached(A) changed(A) lead A ordered"},
		{"a trace that may stop short", func(x *checkerFixture) { x.b.failsRecorded.Store(true) }, "lead B"},
		{"in a suite that does not link it", func(x *checkerFixture) { x.b.failsRecorded.Store(true); x.m.Suites = nil }, ""},
		{"of a slow test", func(x *checkerFixture) { x.b.failsRecorded.Store(true); x.b.slow = true }, ""},
	})
}

func TestEachSuiteHasItsOwnDifferences(t *testing.T) {
	x := newScene()
	recordA(differs, differs)(x)
	x.addSuite().whole, x.a.split.subtests = differs, []string{"x"}
	x.index()
	if len(x.m.diffs) != 2 || x.m.diffs[0].suite != x.s || len(x.m.diffs[0].tests) != 1 ||
		x.m.diffs[1].suite != x.suites[1] {
		t.Errorf("got %+v", x.m.diffs)
	}
	if d := &x.a.split; x.a.reachCount != 1 || d.differed != 1 || !slices.Equal(d.reached, differs.Reached) {
		t.Errorf("breadth %d; for its parts, %d differ among %v", x.a.reachCount, d.differed, d.reached)
	}
}

func TestTestsAreSlowOnlyWhereTheWholeSuiteWouldCostTooMuch(t *testing.T) {
	takes := func(x *checkerFixture, wall time.Duration) {
		x.measure(x.s.all(whole, target.Switched), proc.Usage{Wall: wall})
	}
	holdFacts(t, func(x *checkerFixture) string {
		x.index()
		return names(slices.DeleteFunc(slices.Clone(x.s.tests), func(t *test) bool { return !t.slow }))
	}, prepared(func(x *checkerFixture) {
		x.s.whole.Reached, x.a.cost, x.b.cost = []int32{0, 1}, slowTest, slowTest-1
		takes(x, affordable/2)
	}, []fact[string]{
		{"affordable", unchanged, ""},
		{"not", func(x *checkerFixture) { takes(x, affordable/2+1) }, "A"},
		{"no shortcuts", func(x *checkerFixture) { takes(x, affordable); x.Exact = true }, ""},
		{"indivisible", func(x *checkerFixture) { takes(x, affordable); x.s.Indivisible = true }, ""},
		{"it never ran", func(x *checkerFixture) { takes(x, affordable); x.a.ran = false }, ""},
		{"many quick tests", func(x *checkerFixture) {
			takes(x, affordable)
			for range 50 {
				x.s.tests = append(x.s.tests, &test{suite: x.s, ran: true, cost: quickTests / 50})
			}
		}, "A B"},
	}))
}

func TestEveryKillIsRepeatedWhereThatIsCheap(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) bool {
		x.index()
		return x.s.repeatKills.Load()
	}, prepared(func(x *checkerFixture) {
		x.s.whole.Differed, x.s.start.Wall = []int32{0, 1}, cheapRepeats/2
	}, []fact[bool]{
		{"dear", unchanged, false},
		{"cheap", func(x *checkerFixture) { x.s.start.Wall-- }, true},
		{"in doubt already", func(x *checkerFixture) { x.s.repeatKills.Store(true) }, true},
		{"hints are missing", func(x *checkerFixture) { x.Sparse = true }, true},
		{"an indivisible suite starts with all its tests", func(x *checkerFixture) {
			x.s.Indivisible = true
			x.measure(x.s.all(whole, target.Switched), proc.Usage{Wall: ms})
		}, true},
	}))
}

func TestTheStartOfAProcessIsTheMedianOfWhatItsTestsDoNotTake(t *testing.T) {
	alone := func(t *test, wall, cpu, traced int) {
		o := outcome(proc.Exited, t.Name+" passed")
		o.Usage, o.Tests[0].Duration = proc.Usage{Wall: duration(wall), CPU: duration(cpu)}, duration(traced)
		only(target.Recording, t).keep(o)
	}
	holdFacts(t, func(x *checkerFixture) string {
		x.s.settleCosts()
		return fmt.Sprint(x.s.start.Wall, x.s.start.CPU, x.a.cost)
	}, prepared(func(x *checkerFixture) { x.a.cost = 30 * ms }, []fact[string]{
		{"none ran alone", unchanged, "0s 0s 30ms"},
		{"one did", func(x *checkerFixture) { alone(x.b, 14, 12, 10) }, "4ms 4ms 30ms"},
		{"all did", func(x *checkerFixture) {
			alone(x.a, 15, 2, 10)
			alone(x.b, 90, 9, 0)
			alone(x.c, 3, 3, 0)
		}, "5ms 2ms 10ms"},
		{"it failed alone", func(x *checkerFixture) { alone(x.a, 15, 2, 10); x.a.needsOrder.Store(true) }, "0s 0s 30ms"},
	}))
}

func TestAQuickTestThatMetNoMutantInOrderIsNotRunByItself(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) bool { return x.a.unaffected() },
		prepared(func(x *checkerFixture) { x.s.reachKnown.Store(true) }, []fact[bool]{
			{"it met none", func(x *checkerFixture) { x.a.cost = slowTest - 1 }, true},
			{"it is slow", func(x *checkerFixture) { x.a.cost = slowTest }, false},
			{"it met one", recordA(reaches, reaches), false},
			{"that is not known yet", func(x *checkerFixture) { x.s.reachKnown.Store(false) }, false},
			{"it overlapped another", func(x *checkerFixture) {
				x.recordSuite(target.Trace{}, nil, target.Trace{})
				recordA(target.Trace{}, target.Trace{})(x)
			}, false},
			{"switches upset it", func(x *checkerFixture) { x.a.markPlain() }, false},
			{"recording does", func(x *checkerFixture) { x.a.failsRecorded.Store(true) }, false},
		}))
}

func TestATestOfTheClockThatRecordingSlowedALotIsNotRunAgain(t *testing.T) {
	var o target.Outcome
	holdFacts(t, func(x *checkerFixture) bool { return x.a.slowedByRecording(o) }, prepared(func(x *checkerFixture) {
		o, x.a.Nondeterministic, x.a.cost = outcome(proc.Exited, "A failed, B passed"), true, 500*ms
		o.Tests[0].Duration, o.Tests[1].Duration = 1001*ms, time.Hour
	}, []fact[bool]{
		{"it was", unchanged, true},
		{"it is steady", func(x *checkerFixture) { x.a.Nondeterministic = false }, false},
		{"a second is soon run again", func(x *checkerFixture) { o.Tests[0].Duration, x.a.cost = time.Second, ms }, false},
		{"only twice as slow", func(x *checkerFixture) { x.a.cost = o.Tests[0].Duration / 2 }, false},
	}))
}
