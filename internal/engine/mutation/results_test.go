package mutation

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// gist cuts a sentence down to its first words.
func gist(text string, words int) string {
	all := strings.Fields(text)
	return strings.Join(all[:min(words, len(all))], " ")
}

func TestEveryShortcutAndSilentTestIsListedAsNotChecked(t *testing.T) {
	optional := func(x *checkerFixture) { x.s.Optional, x.c.ran = true, false }
	const unrun = "p.C: not run: left"
	holdFacts(t, func(x *checkerFixture) string {
		var all []string
		for _, n := range x.results().NotChecked {
			all = append(all, n.What+": "+gist(n.Text, 3))
		}
		return strings.Join(all, "; ")
	}, []fact[string]{
		{"all ran", unchanged, ""},
		{"set aside", func(x *checkerFixture) { x.a.set(flaky); x.b.set(broken) },
			"p.A: flaky: it failed; p.B: it passed at"},
		{"slow", func(x *checkerFixture) {
			x.a.leftOut.Store(true)
			x.b.split.used.Store(true)
		}, "p.A: slow, so it; some subtests of p.B: slow, so each"},
		{"rebuilt", func(x *checkerFixture) {
			x.a.markPlain()
			x.b.sources = []string{"a.go"}
			x.c.failsRecorded.Store(true)
		},
			"p.A on the shared build: instrumentation changes its; p.B on the shared build: it reads the; p.C on the shared " +
				"build: instrumentation changes its"},
		{"filtered out", func(x *checkerFixture) { x.c.ran = false }, unrun},
		{"red", func(x *checkerFixture) { x.c.ran = false; x.c.set(red) }, ""},
		{"not known to have run", func(x *checkerFixture) { x.c.ran = false; x.s.untraced.Store(true) }, ""},
		{"skipped", func(x *checkerFixture) {
			x.a.skipped, x.b.skipped, x.s.skips = true, true, []string{"A", "C/row"}
		}, "p.A: the runner counts; p.C/row: the runner counts; p.B: the runner counts"},
		{"in company", func(x *checkerFixture) { x.s.clashes.Store(true) }, "p in parallel: its tests fail"},
		{"never surveyed", func(x *checkerFixture) { x.s.green, x.c.ran = false, false }, ""},
		{"being flaky", func(x *checkerFixture) {
			x.s.green = false
			x.s.harness.set(flaky)
		}, "p (outside any test): flaky: it failed"},
		{"an optional suite with no part", optional, ""},
		{"that is red", func(x *checkerFixture) { optional(x); x.s.redExcerpts = []string{"why"} }, "p: its tests might"},
		{"that reaches a mutant", func(x *checkerFixture) { optional(x); x.s.whole = reaches }, unrun},
		{"that may", func(x *checkerFixture) {
			x.s.Optional, x.a.skipped = true, true
			x.s.untraced.Store(true)
		}, "p.A: the runner counts"},
		{"that reads one", func(x *checkerFixture) {
			optional(x)
			x.a.sources = []string{"a.go"}
		}, "p.A on the shared build: it reads the; " + unrun},
		{"that is upset", func(x *checkerFixture) { optional(x); x.a.markPlain() },
			"p.A on the shared build: instrumentation changes its; " + unrun},
		{"that is flaky", func(x *checkerFixture) { optional(x); x.a.set(flaky) }, "p.A: flaky: it failed; " + unrun},
		{"unseen services", func(x *checkerFixture) { x.s.usage.connectionsUnseen = true },
			"the tests' use of outside services: it can be"},
		{"single kills", func(x *checkerFixture) {
			x.killed().single, x.mutants[1].cachedSingle = true, true
		}, "test order, for 2 kills: the killer ran"},
		{"none in a matrix", func(x *checkerFixture) { x.killed().single, x.Matrix = true, true }, ""},
		{"no verdict", func(x *checkerFixture) { x.m.verdict.Why = mutant.UntrustedTest }, "1 mutant: only a test"},
		{"notes, in order", func(x *checkerFixture) {
			x.killed()
			x.addNote("b", "", report.Reason{Text: "late"})
			x.addNote("a", "", report.Reason{Text: "early"})
		}, "a: early; b: late"},
		{"stored notes, once", func(x *checkerFixture) {
			x.c.ran = false
			x.cache.notes = append(x.s.notChecked(), report.NotChecked{What: "old", Reason: report.Reason{Text: "stored"}})
		}, unrun + "; old: stored"},
	})
}

func TestAMutantWithoutAVerdictIsAProblem(t *testing.T) {
	x := newScene()
	x.m.verdict, x.m.rebuilt, x.mutants[1].verdict.Why = mutant.Verdict{Status: mutant.Error, Detail: "why"}, true,
		mutant.UntrustedTest
	x.hanging.Store(int64(ms))
	r := x.results()
	if len(r.Problems) != 2 || r.Problems[0] != "Mutant m0 (a.go:1) could not be judged; please report this:\nwhy" ||
		gist(r.Problems[1], 5) != "No verdict for 1 mutant:" {
		t.Errorf("problems: %q", r.Problems)
	}
	if len(r.Verdicts) != 3 || r.Rebuilt != 1 || r.Hanging != ms || r.Tests != nil || r.Findings != nil {
		t.Errorf("got %+v", r)
	}
}

func TestNoMutantIsJudgedWithoutATestThatPassed(t *testing.T) {
	const none, unwritten = "No test ran", "No test can"
	holdFacts(t, func(x *checkerFixture) string {
		return gist(strings.Join(x.emptyProblems(), ""), 3)
	}, prepared(func(x *checkerFixture) { x.s.tests = x.s.tests[:1] }, []fact[string]{
		{"one passed", unchanged, ""},
		{"it was skipped", func(x *checkerFixture) { x.a.skipped = true }, none},
		{"it never ran", func(x *checkerFixture) { x.a.ran = false }, none},
		{"that is not known", func(x *checkerFixture) { x.a.ran, x.s.Optional = false, true; x.s.untraced.Store(true) }, ""},
		{"it is flaky", func(x *checkerFixture) { x.a.set(flaky) }, none},
		{"there is none", func(x *checkerFixture) { x.s.tests = nil }, unwritten},
		{"its suite only might have reached the code", func(x *checkerFixture) { x.s.Optional = true }, unwritten},
		{"it did", func(x *checkerFixture) { x.s.Optional, x.s.whole = true, reaches }, ""},
	}))
}

func TestARedSuiteEndsTheRunUnlessItIsOptional(t *testing.T) {
	crashed := func(x *checkerFixture) {
		o := outcome(proc.Blocked, "")
		o.Output = []byte("why")
		x.s.noteRed([]*test{x.s.harness}, []*test{x.s.harness}, o)
	}
	holdFacts(t, func(x *checkerFixture) string { return fmt.Sprint(x.redProblems(), x.a.usable()) }, []fact[string]{
		{"green", unchanged, "[] true"},
		{"red", crashed, "[The tests fail with no mutant, so a failure would prove nothing:\n  p (outside any test)\n      " +
			"why\n      (stopped: it did not finish)\nFix that first.] false"},
		{"optional", func(x *checkerFixture) {
			x.s.noteRed(nil, []*test{x.b}, target.Outcome{})
			x.s.Optional = true
		}, "[] false"},
	})
}

func TestAKillerIsSoleOnlyIfEveryOtherTestWasSeenToPass(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string {
		v := x.finalVerdict(x.m)
		return fmt.Sprint(v.KilledBy, v.Sole)
	}, prepared(func(x *checkerFixture) { x.killed(); x.Matrix = true }, []fact[string]{
		{"they were", unchanged, "[p.A] true"},
		{"no matrix", func(x *checkerFixture) { x.Matrix = false }, "[p.A] false"},
		{"one is in doubt", func(x *checkerFixture) { x.m.incomplete = true }, "[p.A] false"},
		{"others kill too", func(x *checkerFixture) { x.m.others = []*test{x.c, x.b} }, "[p.A p.B p.C] false"},
		{"one of them proved flaky", func(x *checkerFixture) { x.m.others = []*test{x.b}; x.b.set(flaky) }, "[p.A] false"},
		{"it is no test", func(x *checkerFixture) { x.m.kill.killer = x.s.harness }, "[p.A] false"},
	}))
}

func TestAMatrixListsTheTestsThatHadTheirSay(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) (text string) {
		for _, test := range x.results().Tests {
			text += fmt.Sprintf("%s %s %s %s:%d; ", test.Package, test.Name, test.Status, test.File, test.Line)
		}
		return text
	}, prepared(func(x *checkerFixture) {
		x.Matrix, x.a.ran, x.b.File, x.b.Line = true, false, "a_test.go", 7
	}, []fact[string]{
		{"passed and skipped", func(x *checkerFixture) { x.c.skipped = true },
			"p p.B passed a_test.go:7; p p.C skipped :0; "},
		{"unmeasured and flaky", func(x *checkerFixture) {
			x.s.untraced.Store(true)
			x.c.set(flaky)
		}, "p p.A passed :0; p p.B passed a_test.go:7; p p.C flaky :0; "},
		{"never surveyed", func(x *checkerFixture) { x.s.green = false }, ""},
	}))
}
