package mutation

import (
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const ms = time.Millisecond

// A checkerFixture is a checker after its baseline: suite p, whose tests A, B and C have passed, and three mutants
// that it links.
// It starts nothing, and is for what the checker concludes from what it knows.
type checkerFixture struct {
	*checker
	s       *suite
	a, b, c *test
	m       *mutantState // the first mutant
	*recordingObserver
}

func newScene() *checkerFixture {
	s := newSuite(0, target.Suite{Name: "p", Tests: []target.Test{{Name: "A"}, {Name: "B"}, {Name: "C"}}}, -1)
	s.green = true
	s.note(outcome(proc.Exited, "A passed, B passed, C passed"))
	x := &checkerFixture{recordingObserver: &recordingObserver{}, s: s, a: s.tests[0], b: s.tests[1], c: s.tests[2]}
	x.checker = &checker{
		Options: Options{Timeout: 2 * time.Second, Fixtures: &pool.Fixtures{}},
		pool:    &pool.Pool{Workers: make([]*target.Worker, 2)}, observer: x.recordingObserver, suites: []*suite{s},
		measured: map[selectionKey]proc.Usage{}, greens: map[selectionKey]int{}, rates: killRates{},
	}
	for i, id := range []string{"m0", "m1", "m2"} {
		declared := target.Candidate{Mutant: mutant.Mutant{ID: id, File: "a.go", Function: "Fn", Line: i + 1}, Switched: true,
			Traced: true, Suites: []int{0}}
		x.mutants = append(x.mutants, &mutantState{Candidate: declared, index: i, verdict: notRun})
	}
	x.m = x.mutants[0]
	return x
}

// differsIn has the first mutant differ in these tests, alone and in the suite.
func (x *checkerFixture) differsIn(tests ...*test) {
	l := x.m.diffIn(x.s)
	for _, t := range tests {
		l.tests = append(l.tests, testDiff{t, true, true})
	}
	x.m.reached, x.m.reachedBy = true, append(x.m.reachedBy, tests...)
}

func (t *test) set(as trustLevel) { t.state.Store(int32(as)) }

// outcome reads a list such as "A passed, B failed, C running". It is green if all have passed or were skipped.
func outcome(end proc.End, list string) (o target.Outcome) {
	o.End, o.Passed = end, end == proc.Exited && list != ""
	for item := range strings.SplitSeq(list, ", ") {
		if name, word, ok := strings.Cut(item, " "); ok {
			status := map[string]runner.Status{"passed": runner.Passed, "failed": runner.Failed, "skipped": runner.Skipped}[word]
			o.Tests = append(o.Tests, runner.Test{Name: name, Status: status})
			o.Passed = o.Passed && (status == runner.Passed || status == runner.Skipped)
		}
	}
	return o
}

// names spells out tests, with "frame" for the code outside any.
func names(tests []*test) string {
	var all []string
	for _, t := range tests {
		if t == t.suite.harness {
			all = append(all, "frame")
		} else {
			all = append(all, t.Name)
		}
	}
	return strings.Join(all, " ")
}

// spell describes selections, such as "plain A, quick".
func spell(selections ...selection) string {
	var all []string
	for _, sel := range selections {
		build := map[target.Build]string{target.Recording: "recording ", target.Plain: "plain "}[sel.build]
		all = append(all, build+map[scope]string{some: names(sel.tests), quick: "quick", whole: "whole"}[sel.scope])
	}
	return strings.Join(all, ", ")
}

// A fact is what is to be concluded after a change to a new fixture.
type fact[T comparable] struct {
	name   string
	change func(x *checkerFixture)
	want   T
}

func holdFacts[T comparable](t *testing.T, conclude func(x *checkerFixture) T, facts []fact[T]) {
	t.Helper()
	for _, f := range facts {
		x := newScene()
		f.change(x)
		if got := conclude(x); got != f.want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", f.name, got, f.want)
		}
	}
}

func unchanged(*checkerFixture) {}

// prepared makes a change ahead of each fact's own.
func prepared[T comparable](first func(*checkerFixture), facts []fact[T]) []fact[T] {
	for i, f := range facts {
		facts[i].change = func(x *checkerFixture) { first(x); f.change(x) }
	}
	return facts
}

func duration(milliseconds int) time.Duration { return time.Duration(milliseconds) * ms }
