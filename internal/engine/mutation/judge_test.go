package mutation

import (
	"fmt"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestAMissedMutantSaysWhyOnlyIfThatWasSeen(t *testing.T) {
	reached := func(x *checkerFixture) { x.m.reached, x.m.reachedBy = true, []*test{x.a, x.b} }
	holdFacts(t, func(x *checkerFixture) string {
		v := x.newCheck(x.m).missed()
		return fmt.Sprintf("%s/%s in %s", v.Status, v.Why, v.Tests)
	}, []fact[string]{
		{"never reached", unchanged, "uncovered/ in []"},
		{"it leaves no trace", func(x *checkerFixture) { x.m.Traced = false }, "survived/ in []"},
		{"its suite gave none", func(x *checkerFixture) { x.s.untraced.Store(true) }, "survived/ in []"},
		{"the first of two suites gave none", func(x *checkerFixture) {
			x.s.untraced.Store(true)
			x.addSuite()
		}, "survived/ in []"},
		{"that suite does not count", func(x *checkerFixture) {
			x.s.untraced.Store(true)
			x.s.harness.set(unrelated)
		}, "uncovered/ in []"},
		{"never another value", reached, "survived/no-distinguishing-input in [p.A p.B]"},
		{"as far as was seen", func(x *checkerFixture) { reached(x); x.s.untraced.Store(true) }, "survived/ in [p.A p.B]"},
		{"perhaps another", func(x *checkerFixture) { x.differsIn(x.a) }, "survived/ in [p.A]"},
		{"surely not", func(x *checkerFixture) { x.differsIn(x.a); x.m.Sure = true },
			"survived/no-distinguishing-input in [p.A]"},
		{"another value", func(x *checkerFixture) {
			reached(x)
			x.m.changed, x.m.changedIn = true, []*test{x.b}
		}, "survived/no-assertion in [p.B]"},
	})
}

// addSuite links the first mutant into a second suite, q, with one test.
func (x *checkerFixture) addSuite() *suite {
	s := newSuite(1, target.Suite{Name: "q", Tests: []target.Test{{Name: "Q"}}}, -1)
	s.green, s.tests[0].ran = true, true
	x.suites, x.m.Suites = append(x.suites, s), []int{0, 1}
	return s
}

func TestASlowTestThatASurvivorNeverMetIsListed(t *testing.T) {
	var mc *mutantCheck
	holdFacts(t, func(x *checkerFixture) string {
		mc.missed()
		return names(slices.DeleteFunc(x.s.withHarness(), func(t *test) bool { return !t.leftOut.Load() }))
	}, prepared(func(x *checkerFixture) { mc, x.a.slow = x.newCheck(x.m), true }, []fact[string]{
		{"the mutant needed no run", unchanged, ""},
		{"the quick tests ran", func(x *checkerFixture) { mc.inOrder[x.s] = true }, "A"},
		{"and the slow one", func(x *checkerFixture) { mc.inOrder[x.s], mc.tried[x.a] = true, true }, ""},
		{"its trace may stop short", func(x *checkerFixture) {
			x.a.failsRecorded.Store(true)
			x.b.failsRecorded.Store(true)
		}, "A"},
		{"it has none", func(x *checkerFixture) { x.a.failsSwitched.Store(true) }, "A"},
		{"but it ran", func(x *checkerFixture) { x.a.failsSwitched.Store(true); mc.tried[x.a] = true }, ""},
	}))
}

func TestAKillByOneTestStandsOnlyIfNoEarlierTestCouldHideIt(t *testing.T) {
	seen := func(x *checkerFixture) *testDiff { return &x.m.diffs[0].tests[0] }
	holdFacts(t, func(x *checkerFixture) bool {
		return x.newCheck(x.m).standsAlone(*seen(x))
	}, prepared(func(x *checkerFixture) { x.differsIn(x.a) }, []fact[bool]{
		{"it shares nothing", unchanged, true},
		{"it differs only alone", func(x *checkerFixture) { seen(x).inSuite = false }, false},
		{"only in the suite", func(x *checkerFixture) { seen(x).whenAlone = false }, false},
		{"it fails alone anyway", func(x *checkerFixture) { x.a.needsOrder.Store(true) }, false},
		{"the test has state", func(x *checkerFixture) { x.a.Stateful = true }, false},
		{"the code has", func(x *checkerFixture) { x.m.Stateful = true }, false},
		{"no shortcuts", func(x *checkerFixture) { x.Exact = true }, false},
	}))
}

func TestATestThatHasHadItsSayIsNotTriedAgain(t *testing.T) {
	x := newScene()
	x.differsIn(x.a, x.b, x.c)
	all := x.s.all(whole, target.Switched)
	green := target.Outcome{Result: passedRun}
	for _, c := range []struct {
		sel      selection
		o        target.Outcome
		left     string
		suspects int
	}{
		{all, outcome(proc.Exited, "A passed, B failed"), "B C", 0},
		{all, outcome(proc.OutOfCPU, "A passed, B running"), "C", 1},
		{all, outcome(proc.Exited, ""), "A B C", 0},
		{all, outcome(proc.Blocked, ""), "", 1},
		{only(target.Switched, x.a, x.c), green, "B", 0},
		{only(target.Switched, x.b), outcome(proc.Exited, "B failed"), "A C", 0},
	} {
		mc := x.newCheck(x.m)
		mc.note(c.sel, c.o)
		left := slices.DeleteFunc(slices.Clone(x.s.tests), func(t *test) bool { return mc.tried[t] })
		if names(left) != c.left || mc.possibleHangs[x.s] != c.suspects {
			t.Errorf("%s gave %+v: %q are left, with %d suspect runs", spell(c.sel), c.o.Tests, names(left),
				mc.possibleHangs[x.s])
		}
		if mc.note(only(target.Switched, x.b), green); mc.tried[x.a] == slices.Contains(left, x.a) {
			t.Errorf("a run of B changed what is known of A, after %s", spell(c.sel))
		}
	}
}

func TestTheLikeliestKillerPerSecondComesFirst(t *testing.T) {
	var mc *mutantCheck
	ran := func(x *checkerFixture, m *mutantState, list string) {
		m.diffs = x.m.diffs
		x.newCheck(m).note(x.s.all(whole, target.Switched), outcome(proc.Exited, list))
	}
	holdFacts(t, func(x *checkerFixture) string {
		var tests []*test
		for _, s := range mc.candidates(func(s testDiff) bool { return !s.slow }) {
			tests = append(tests, s.test)
		}
		return names(tests)
	}, prepared(func(x *checkerFixture) {
		x.differsIn(x.a, x.b, x.c)
		mc, x.s.start.Wall = x.newCheck(x.m), ms
	}, []fact[string]{
		{"nothing is known", unchanged, "A B C"},
		{"tried, and set aside", func(x *checkerFixture) { mc.tried[x.a] = true; x.b.set(flaky) }, "C"},
		{"slow, and upset", func(x *checkerFixture) { x.c.slow = true; x.b.failsSwitched.Store(true) }, "A"},
		{"cost", func(x *checkerFixture) { x.a.cost, x.b.cost = 2*ms, ms }, "C B A"},
		{"breadth", func(x *checkerFixture) {
			x.s.whole.Reached, x.a.reachCount, x.b.reachCount, x.c.reachCount = make([]int32, 9), 9, 1, 5
		}, "B C A"},
		{"named for the method", func(x *checkerFixture) { x.m.Function, x.c.Name = "(*T).Fn", "TestfN" }, "TestfN A B"},
		{"kills and passes", func(x *checkerFixture) { ran(x, x.mutants[1], "A passed, C failed") }, "C B A"},
		{"kills nearby count most", func(x *checkerFixture) {
			x.mutants[1].Function, x.mutants[2].Line = "Other", x.m.Line
			ran(x, x.mutants[1], "A failed, B failed, C passed")
			ran(x, x.mutants[2], "A passed, C failed")
		}, "C B A"},
		{"a likely killer that costs too much", func(x *checkerFixture) {
			ran(x, x.mutants[1], "C failed")
			x.c.cost = ms
		}, "A B C"},
	}))
}

func TestWhatSwitchesCannotSpeakForRunsOnAPlainBuild(t *testing.T) {
	upset := func(x *checkerFixture) { x.a.failsSwitched.Store(true); x.c.slow = true }
	holdFacts(t, func(x *checkerFixture) string {
		mc := x.newCheck(x.m)
		runs := mc.plainRuns()
		if mc.needsRun() != (len(runs) > 0 || len(x.m.diffs) > 0) {
			t.Errorf("with %d runs and %d leads, needsRun is %v", len(runs), len(x.m.diffs), mc.needsRun())
		}
		return spell(runs...)
	}, []fact[string]{
		{"never differs", unchanged, ""},
		{"has a switch", func(x *checkerFixture) { x.differsIn(x.a) }, ""},
		{"has none", func(x *checkerFixture) { x.differsIn(x.a); x.m.Switched = false }, "plain whole"},
		{"has none, and never differs", func(x *checkerFixture) { x.m.Switched = false }, ""},
		{"has no trace", func(x *checkerFixture) { x.m.Traced = false }, "plain whole"},
		{"in each usable suite", func(x *checkerFixture) {
			x.m.Traced = false
			x.s.harness.set(red)
			x.addSuite()
		}, "plain whole"},
		{"the suite has none", func(x *checkerFixture) { x.s.harness.markPlain() }, "plain whole"},
		{"asked for", func(x *checkerFixture) { x.Rebuild = true }, "plain whole"},
		{"an upset test in a quick suite", func(x *checkerFixture) { x.a.failsSwitched.Store(true) }, "plain whole"},
		{"beside a slow test", upset, "plain A"},
		{"that fails alone", func(x *checkerFixture) {
			upset(x)
			x.a.needsOrder.Store(true)
			x.b.failsSwitched.Store(true)
		}, "plain whole"},
		{"that is set aside", func(x *checkerFixture) { upset(x); x.a.set(flaky) }, ""},
		{"that is slow, and never differs", func(x *checkerFixture) { upset(x); x.a.slow = true; x.differsIn(x.b) }, ""},
		{"that is slow, and differs", func(x *checkerFixture) { upset(x); x.a.slow = true; x.differsIn(x.a) }, "plain A"},
		{"a reader of its file", func(x *checkerFixture) {
			x.c.slow, x.a.sources, x.b.sources = true, []string{"b.go"}, []string{"a.go"}
		}, "plain B"},
	})
}

func TestOnlyASuiteThatCanRunSwitchesIsFollowed(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) int {
		return len(x.newCheck(x.m).usableDiffs())
	}, prepared(func(x *checkerFixture) { x.differsIn(x.a) }, []fact[int]{
		{"it can", unchanged, 1},
		{"it is set aside", func(x *checkerFixture) { x.s.harness.set(broken) }, 0},
		{"switches upset it", func(x *checkerFixture) { x.s.harness.markPlain() }, 0},
	}))
}

func TestASuiteIsSmallIfItsQuickTestsTakeUnderAQuarterOfItsStart(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) bool { return x.s.small() }, prepared(func(x *checkerFixture) {
		x.s.start.Wall, x.a.cost, x.b.cost = 40*ms, 5*ms, 4*ms
	}, []fact[bool]{
		{"under", unchanged, true},
		{"level", func(x *checkerFixture) { x.c.cost = ms }, false},
		{"slow tests aside", func(x *checkerFixture) { x.c.cost, x.c.slow = 900*ms, true }, true},
	}))
}
