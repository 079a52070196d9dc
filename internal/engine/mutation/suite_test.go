package mutation

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestARunLeavesOutWhatItsBuildCannotSpeakFor(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) (text string) {
		for _, sel := range []selection{x.s.all(quick, target.Switched), x.s.all(whole, target.Switched),
			x.s.all(whole, target.Recording), x.s.all(whole, target.Plain)} {
			text += fmt.Sprint(sel.request(target.None, proc.Limits{}).Except)
		}
		return text
	}, []fact[string]{
		{"nothing", unchanged, "[][][][]"},
		{"slow", func(x *checkerFixture) { x.a.slow = true }, "[A][][][]"},
		{"set aside", func(x *checkerFixture) { x.a.set(flaky); x.c.set(red) }, "[A C][A C][A C][A C]"},
		{"upset by switches", func(x *checkerFixture) { x.b.markPlain() }, "[B][B][B][]"},
		{"upset by recording", func(x *checkerFixture) { x.b.failsRecorded.Store(true) }, "[][][B][]"},
	})
}

func TestARequestNamesItsTestsAndStopsEarlyOnlyWithAMutant(t *testing.T) {
	x := newScene()
	mc, limits := x.addSuite().tests[0], proc.Limits{CPU: ms}
	mc.split.subtests = []string{"w", "x", "y", "z"}
	without := x.s.all(whole, target.Switched)
	without.without = map[*test]bool{x.b: true}
	for _, c := range []struct{ got, want target.Request }{
		{only(target.Plain, x.a, x.c).request(0, limits),
			target.Request{Only: []string{"A", "C"}, Build: target.Plain, FailFast: true, Limits: limits}},
		{without.request(target.None, limits), target.Request{Except: []string{"B"}, Mutant: target.None, Limits: limits}},
		{
			only(target.Switched, mc).in(&part{test: mc, subtests: []string{"w"}},
				&part{test: mc, subtests: []string{"y"}}).request(2, limits),
			target.Request{Suite: 1, Only: []string{"Q"}, Without: target.Subtests{Test: "Q", Names: []string{"x", "z"}},
				Mutant: 2, FailFast: true, Limits: limits},
		},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got  %+v\nwant %+v", c.got, c.want)
		}
	}
}

func TestARedRunAlwaysHasACulprit(t *testing.T) {
	x := newScene()
	for _, c := range []struct {
		sel        selection
		list, want string
	}{
		{x.s.all(whole, target.Switched), "A passed, Other failed, C failed, B failed, C failed", "C B"},
		{x.s.all(whole, target.Switched), "A failed", "A"},
		{only(target.Switched, x.a), "", "frame"},
		{only(target.Plain, x.a), "", "A"},
		{only(target.Plain, x.a, x.b), "", "frame"},
	} {
		if got := names(c.sel.culprits(outcome(proc.Exited, c.list))); got != c.want {
			t.Errorf("%s gave %q: got %s, want %s", spell(c.sel), c.list, got, c.want)
		}
	}
}

func TestARedPlainRunThatNamesNoTestIsPutDownToThoseOfTheSwitchedOne(t *testing.T) {
	red := outcome(proc.OutOfMemory, "")
	red.Output = []byte("why")
	x := newScene()
	if x.s.noteRed([]*test{x.a}, []*test{x.s.harness}, red); x.a.usable() || !x.b.usable() {
		t.Error("A is not the one red test")
	}
	x = newScene()
	if x.s.noteRed([]*test{x.a}, []*test{x.b}, red); !x.a.usable() || x.b.usable() {
		t.Error("B is not the one red test")
	}
	if want := []string{
		"why\n(stopped: it needs more memory than the cap; raise --memory)",
	}; !reflect.DeepEqual(x.s.redExcerpts, want) {
		t.Errorf("got %q", x.s.redExcerpts)
	}
}

func TestABaselineKeepsSkipsOnceAndTheSubtestsOfTablesOnly(t *testing.T) {
	x := newScene()
	o := outcome(proc.Exited, "A passed, B passed, C skipped")
	o.Tests[0].Duration, o.Skips, o.SubtestsOf = ms, []string{"C"},
		map[string][]target.Subtest{"A": {{Name: "x"}}, "B": {{Name: "y"}}}
	x.a.Table = true
	x.s.note(o)
	x.s.note(o)
	if got := fmt.Sprint(x.s.skips, x.a.split.subtests, x.b.split.subtests, x.a.cost, x.b.skipped,
		x.c.skipped); got != "[C] [x] [] 1ms false true" {
		t.Errorf("got %s", got)
	}
}

func TestNoTestOfAnIndivisibleSuiteRunsByItself(t *testing.T) {
	s := newSuite(0, target.Suite{Indivisible: true, Tests: []target.Test{{Name: "A"}}}, -1)
	if got := spell(s.tests[0].smallestGreen(), newScene().a.smallestGreen()); got != "whole, A" {
		t.Errorf("got %s", got)
	}
}
