package mutation

import (
	"fmt"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestAMissedMutantSaysWhyOnlyIfThatWasSeen(t *testing.T) {
	reached := func(x *scene) { x.m.reached, x.m.reachedBy = true, []*test{x.a, x.b} }
	holdFacts(t, func(x *scene) string {
		v := x.inquire(x.m).missed()
		return fmt.Sprintf("%s/%s in %s", v.Status, v.Why, v.Tests)
	}, []fact[string]{
		{"never reached", unchanged, "uncovered/ in []"},
		{"it leaves no trace", func(x *scene) { x.m.Traced = false }, "survived/ in []"},
		{"its suite gave none", func(x *scene) { x.s.unmeasured.Store(true) }, "survived/ in []"},
		{"the first of two suites gave none", func(x *scene) { x.s.unmeasured.Store(true); x.addSuite() }, "survived/ in []"},
		{"that suite does not count", func(x *scene) { x.s.unmeasured.Store(true); x.s.frame.set(unrelated) }, "uncovered/ in []"},
		{"never another value", reached, "survived/no-distinguishing-input in [p.A p.B]"},
		{"as far as was seen", func(x *scene) { reached(x); x.s.unmeasured.Store(true) }, "survived/ in [p.A p.B]"},
		{"perhaps another", func(x *scene) { x.differsIn(x.a) }, "survived/ in [p.A]"},
		{"surely not", func(x *scene) { x.differsIn(x.a); x.m.Sure = true }, "survived/no-distinguishing-input in [p.A]"},
		{"another value", func(x *scene) { reached(x); x.m.changed, x.m.changedIn = true, []*test{x.b} }, "survived/no-assertion in [p.B]"},
	})
}

// addSuite links the first mutant into a second suite, q, with one test.
func (x *scene) addSuite() *suite {
	s := newSuite(1, target.Suite{Name: "q", Tests: []target.Test{{Name: "Q"}}}, -1)
	s.surveyed, s.tests[0].ran = true, true
	x.suites, x.m.Suites = append(x.suites, s), []int{0, 1}
	return s
}

func TestASlowTestThatASurvivorNeverMetIsListed(t *testing.T) {
	var q *inquiry
	holdFacts(t, func(x *scene) string {
		q.missed()
		return names(slices.DeleteFunc(x.s.withFrame(), func(t *test) bool { return !t.leftOut.Load() }))
	}, prepared(func(x *scene) { q, x.a.slow = x.inquire(x.m), true }, []fact[string]{
		{"the mutant needed no run", unchanged, ""},
		{"the quick tests ran", func(x *scene) { q.inOrder[x.s] = true }, "A"},
		{"and the slow one", func(x *scene) { q.inOrder[x.s], q.tried[x.a] = true, true }, ""},
		{"its trace may stop short", func(x *scene) { x.a.delicate.Store(true); x.b.delicate.Store(true) }, "A"},
		{"it has none", func(x *scene) { x.a.plain.Store(true) }, "A"},
		{"but it ran", func(x *scene) { x.a.plain.Store(true); q.tried[x.a] = true }, ""},
	}))
}

func TestAKillByOneTestStandsOnlyIfNoEarlierTestCouldHideIt(t *testing.T) {
	seen := func(x *scene) *sighting { return &x.m.leads[0].sightings[0] }
	holdFacts(t, func(x *scene) bool { return x.inquire(x.m).standsAlone(*seen(x)) }, prepared(func(x *scene) { x.differsIn(x.a) }, []fact[bool]{
		{"it shares nothing", unchanged, true},
		{"it differs only alone", func(x *scene) { seen(x).inSuite = false }, false},
		{"only in the suite", func(x *scene) { seen(x).byItself = false }, false},
		{"it fails alone anyway", func(x *scene) { x.a.needsOrder.Store(true) }, false},
		{"the test has state", func(x *scene) { x.a.Stateful = true }, false},
		{"the code has", func(x *scene) { x.m.Stateful = true }, false},
		{"no shortcuts", func(x *scene) { x.Exact = true }, false},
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
		q := x.inquire(x.m)
		q.note(c.sel, c.o)
		left := slices.DeleteFunc(slices.Clone(x.s.tests), func(t *test) bool { return q.tried[t] })
		if names(left) != c.left || q.suspects[x.s] != c.suspects {
			t.Errorf("%s gave %+v: %q are left, with %d suspect runs", spell(c.sel), c.o.Tests, names(left), q.suspects[x.s])
		}
		if q.note(only(target.Switched, x.b), green); q.tried[x.a] == slices.Contains(left, x.a) {
			t.Errorf("a run of B changed what is known of A, after %s", spell(c.sel))
		}
	}
}

func TestTheLikeliestKillerPerSecondComesFirst(t *testing.T) {
	var q *inquiry
	ran := func(x *scene, m *subject, list string) {
		m.leads = x.m.leads
		x.inquire(m).note(x.s.all(whole, target.Switched), outcome(proc.Exited, list))
	}
	holdFacts(t, func(x *scene) string {
		var tests []*test
		for _, s := range q.candidates(func(s sighting) bool { return !s.slow }) {
			tests = append(tests, s.test)
		}
		return names(tests)
	}, prepared(func(x *scene) {
		x.differsIn(x.a, x.b, x.c)
		q, x.s.start.Wall = x.inquire(x.m), ms
	}, []fact[string]{
		{"nothing is known", unchanged, "A B C"},
		{"tried, and set aside", func(x *scene) { q.tried[x.a] = true; x.b.set(flaky) }, "C"},
		{"slow, and upset", func(x *scene) { x.c.slow = true; x.b.plain.Store(true) }, "A"},
		{"cost", func(x *scene) { x.a.cost, x.b.cost = 2*ms, ms }, "C B A"},
		{"breadth", func(x *scene) { x.s.whole.Reached, x.a.breadth, x.b.breadth, x.c.breadth = make([]int32, 9), 9, 1, 5 }, "B C A"},
		{"named for the method", func(x *scene) { x.m.Function, x.c.Name = "(*T).Fn", "TestfN" }, "TestfN A B"},
		{"kills and passes", func(x *scene) { ran(x, x.subjects[1], "A passed, C failed") }, "C B A"},
		{"kills nearby count most", func(x *scene) {
			x.subjects[1].Function, x.subjects[2].Line = "Other", x.m.Line
			ran(x, x.subjects[1], "A failed, B failed, C passed")
			ran(x, x.subjects[2], "A passed, C failed")
		}, "C B A"},
		{"a likely killer that costs too much", func(x *scene) { ran(x, x.subjects[1], "C failed"); x.c.cost = ms }, "A B C"},
	}))
}

func TestWhatSwitchesCannotSpeakForRunsOnAPlainBuild(t *testing.T) {
	upset := func(x *scene) { x.a.plain.Store(true); x.c.slow = true }
	holdFacts(t, func(x *scene) string {
		q := x.inquire(x.m)
		runs := q.plainRuns()
		if q.needsRun() != (len(runs) > 0 || len(x.m.leads) > 0) {
			t.Errorf("with %d runs and %d leads, needsRun is %v", len(runs), len(x.m.leads), q.needsRun())
		}
		return spell(runs...)
	}, []fact[string]{
		{"never differs", unchanged, ""},
		{"has a switch", func(x *scene) { x.differsIn(x.a) }, ""},
		{"has none", func(x *scene) { x.differsIn(x.a); x.m.Switched = false }, "plain whole"},
		{"has none, and never differs", func(x *scene) { x.m.Switched = false }, ""},
		{"has no trace", func(x *scene) { x.m.Traced = false }, "plain whole"},
		{"in each usable suite", func(x *scene) { x.m.Traced = false; x.s.frame.set(red); x.addSuite() }, "plain whole"},
		{"the suite has none", func(x *scene) { x.s.frame.markPlain() }, "plain whole"},
		{"asked for", func(x *scene) { x.Rebuild = true }, "plain whole"},
		{"an upset test in a quick suite", func(x *scene) { x.a.plain.Store(true) }, "plain whole"},
		{"beside a slow test", upset, "plain A"},
		{"that fails alone", func(x *scene) { upset(x); x.a.needsOrder.Store(true); x.b.plain.Store(true) }, "plain whole"},
		{"that is set aside", func(x *scene) { upset(x); x.a.set(flaky) }, ""},
		{"that is slow, and never differs", func(x *scene) { upset(x); x.a.slow = true; x.differsIn(x.b) }, ""},
		{"that is slow, and differs", func(x *scene) { upset(x); x.a.slow = true; x.differsIn(x.a) }, "plain A"},
		{"a reader of its file", func(x *scene) { x.c.slow, x.a.sources, x.b.sources = true, []string{"b.go"}, []string{"a.go"} }, "plain B"},
	})
}

func TestOnlyASuiteThatCanRunSwitchesIsFollowed(t *testing.T) {
	holdFacts(t, func(x *scene) int { return len(x.inquire(x.m).leads()) }, prepared(func(x *scene) { x.differsIn(x.a) }, []fact[int]{
		{"it can", unchanged, 1},
		{"it is set aside", func(x *scene) { x.s.frame.set(broken) }, 0},
		{"switches upset it", func(x *scene) { x.s.frame.markPlain() }, 0},
	}))
}

func TestASuiteIsSmallIfItsQuickTestsTakeUnderAQuarterOfItsStart(t *testing.T) {
	holdFacts(t, func(x *scene) bool { return x.s.small() }, prepared(func(x *scene) { x.s.start.Wall, x.a.cost, x.b.cost = 40*ms, 5*ms, 4*ms }, []fact[bool]{
		{"under", unchanged, true},
		{"level", func(x *scene) { x.c.cost = ms }, false},
		{"slow tests aside", func(x *scene) { x.c.cost, x.c.slow = 900*ms, true }, true},
	}))
}
