package prove

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestHowManyRoundsASideGets(t *testing.T) {
	hang, crash, unbuilt := runner.Failure{Kind: runner.Hang}, runner.Failure{Kind: runner.Crash},
		runner.Failure{Phase: runner.Build}
	for fact, c := range map[string]struct {
		asked   int
		had     int    // runs before the first round
		rounds  string // the last goes on: + passes, - fails, ~ is skipped
		failure runner.Failure
		faulted bool
		mayVary bool
		each    time.Duration
		want    int
	}{
		"a slow pass":               {rounds: "+", each: cheapTime, want: 3},
		"a slow red":                {rounds: "-", failure: crash, each: cheapTime, want: 3},
		"a cheap pass":              {rounds: "+", want: 10},
		"while it is cheap":         {rounds: "+", each: cheapTime / 5, want: 5},
		"as many as were asked for": {asked: 1, rounds: "+", want: 1},
		"the first run counts":      {had: 1, rounds: "+", each: cheapTime, want: 2},
		"it has had them all":       {had: 3, rounds: "+", want: 0},
		"it is skipped":             {rounds: "~", want: 1},
		"it is skipped later":       {asked: 4, rounds: "+~", want: 4},
		"they disagree":             {rounds: "+-", each: cheapTime, want: 10},
		"and more were asked for":   {asked: 12, rounds: "-+", want: 12},
		"a red that may be chance":  {rounds: "-", mayVary: true, each: time.Second, want: 10},
		"a quick one":               {rounds: "-", mayVary: true, want: 30},
		"a very slow one":           {rounds: "-", mayVary: true, each: chanceTime, want: 3},
		"a hang that may be chance": {rounds: "-", failure: hang, mayVary: true, each: time.Second, want: 10},
		"a pass that may be chance": {rounds: "+", mayVary: true, each: time.Second, want: 3},
		"it hangs":                  {rounds: "-", failure: hang, want: 2},
		"it hangs, as asked":        {asked: 3, rounds: "-", failure: hang, want: 3},
		"it does not load":          {rounds: "-", failure: crash, faulted: true, want: 2},
		"it does not build":         {asked: 3, rounds: "-", failure: unbuilt, faulted: true, want: 1},
		"it builds at times":        {rounds: "+-", failure: unbuilt, faulted: true, want: 10},
		"it fails to build its own": {asked: 3, rounds: "-", failure: unbuilt, want: 3},
	} {
		r, tally, n := &Proof{Options: Options{Runs: c.asked}}, engine.Tally{Runs: c.had}, 0
		for ; n < 99 && r.needsRun(&testCase{mayVary: c.mayVary}, tally, n, time.Duration(n)*c.each); n++ {
			round := c.rounds[min(n, len(c.rounds)-1)]
			if tally.Runs += map[byte]int{'+': 1, '-': 1}[round]; round == '-' {
				tally.Reds, tally.Failures, tally.Faulted = tally.Reds+1, []runner.Failure{c.failure}, c.faulted
			}
		}
		if n != c.want {
			t.Errorf("%s: %d rounds, want %d", fact, n, c.want)
		}
	}
	enginetest.Same(t, (&Proof{}).needsRun(&testCase{onNew: mixedWith(crash)}, green, 3, time.Hour), true)
}

func TestAPlaceholderPassesInARunWithNoFault(t *testing.T) {
	x, got := pythonFixture(), ""
	for _, placeholder := range []bool{false, true} {
		for _, r := range []runner.Result{{}, {Faults: make([]runner.Failure, 1)}} {
			s := &testCase{group: x.g, name: "test_a.py", placeholder: placeholder}
			s.count(&s.onOld, r)
			got += fmt.Sprintf(" %d/%d", s.onOld.Reds, s.onOld.Runs)
		}
	}
	lines(t, got, " 0/0 1/1 0/1 1/1")
}

// reds writes how many of its runs on the new code each test case has failed.
func (x *fixture) reds() string {
	var all []string
	for _, s := range x.tests() {
		all = append(all, fmt.Sprintf("%d/%d", s.onNew.Reds, s.onNew.Runs))
	}
	return strings.Join(all, " ")
}

func TestAFirstRunOfNothingButTheGroupsTestsIsOneOfTheirRuns(t *testing.T) {
	const untouched = "0/3 0/3"
	for fact, c := range map[string]struct {
		first  string
		change func(*group)
		want   string
	}{
		"just they":          {"new+ other-", func(*group) {}, "0/1 1/1"},
		"another too":        {"new+ other- same+", func(*group) {}, untouched},
		"a command runs all": {"new+ other- same+", func(g *group) { g.suite.Runner = "junit" }, "0/1 1/1"},
		"they are narrowed":  {"new+ other-", func(g *group) { g.narrowed["a"] = nil }, untouched},
		"it was too slow":    {"", func(g *group) { g.firstRun = nil }, untouched},
		"one did not load":   {"new+", func(g *group) { g.firstRun.Faults = make([]runner.Failure, 1) }, "0/1 1/1"},
		"it ended before other": {"new+", func(g *group) {
			g.firstRun.Faults, g.firstRun.EndedEarly = make([]runner.Failure, 1), true
		}, "0/1 0/0"},
	} {
		x := pythonFixture()
		x.addTest("test_new")
		x.addTest("test_other")
		x.g.firstRun = result("test_a.py::test_", c.first)
		c.change(x.g)
		if x.g.countFirstRun(); x.reds() != c.want {
			t.Errorf("%s: %s", fact, x.reds())
		}
	}
}

func TestOnlyCompiledTestsGetLimitsOfTheirOwn(t *testing.T) {
	first, apart := proc.Usage{Wall: 9}, proc.Usage{Wall: 1}
	for _, c := range []struct {
		runner      string
		first       *runner.Result
		apart, want proc.Usage
	}{
		{"go", &runner.Result{Usage: first}, apart, apart}, {"go", &runner.Result{Usage: first}, proc.Usage{}, first},
		{"pytest", &runner.Result{Usage: first}, apart, first}, {"go", nil, proc.Usage{}, proc.Usage{}},
	} {
		g := &group{suite: &lang.Suite{Runner: c.runner}, firstRun: c.first}
		g.setUsual(c.apart)
		enginetest.Same(t, g.usual, c.want)
	}
}

func TestTestsStayAmongTheOthersOnlyIfOneNeedsThem(t *testing.T) {
	tallies := map[byte]engine.Tally{'+': green, '-': redWith(), '?': mixedWith(runner.Failure{})}
	// Each key is a test's result apart, in the first run, and in the later runs among the others.
	for runs, want := range map[string]string{
		"+++": "", "---": "", "?+-": "", "?-+": "", "-~+": "", "+~-": "",
		"+--": "odd upset", "+-?": "odd", "+-+": "odd", "-++": "odd together", "-+?": "odd", "-+-": "odd",
	} {
		x := pythonFixture()
		s, other := x.addTest("test_new"), x.addTest("test_other")
		s.onNew, x.g.firstRun = tallies[runs[0]], result("test_a.py::test_", "other+ new"+runs[1:2])
		x.g.firstRun.Usage.Wall = 9
		odd := x.g.restartAmongOthers()
		lines(t, fmt.Sprint(x.g.needsOthers, x.g.usual.Wall, " ", x.reds()),
			"true 9ns "+map[byte]string{'+': "0/1", '-': "1/1", '~': "0/0"}[runs[1]]+" 0/1")
		s.onNew = tallies[runs[2]]
		x.g.resolveOrder(odd)
		got := strings.Repeat("odd", len(odd)) + map[bool]string{true: " upset"}[s.orderNote != ""] +
			map[bool]string{true: " together"}[x.g.needsOthers] + other.orderNote
		if got != want {
			t.Errorf("%s: %q", runs, got)
		}
	}
}

func TestRepeatsReturnTheirFirstRunAndStopOnceTheyCostTooMuch(t *testing.T) {
	withEngine(t, oldShell+"on first 1 || echo first\nsleep 0.1", fix, func(e *engine.Engine) {
		s := &testCase{group: &group{suite: e.Suites[0]}, name: "old"}
		first, err := (&Proof{engine: e}).repeat(t.Context(), e.Current, []*testCase{s}, onNew)
		lines(t, fmt.Sprint(strings.Fields(string(first.Output)), s.onNew.Runs, err), "[first] 3 <nil>")
	})
}

func TestSignsOfChanceAreLookedForInAllThatATestImports(t *testing.T) {
	for far, want := range map[string]bool{
		"x = {'a': 1}": false, "x = {}": false, "import random": true, "x = {1, 2}": true, "from time import time": true,
	} {
		x := newFixture("pytest", "-- far.py --\n"+far+"\n-- lib.py --\nimport far\n-- other.py --\nimport random",
			"-- test_a.py --\nimport lib\ndef test_a(): assert lib")
		s := x.addTest("test_a")
		x.lookForChance(x.oldPlain.code.Layout, x.g.tests)
		s.status, s.onOld = proven, redWith(x.check(""))
		x.reportChance()
		if listed := len(x.engine.Report.NotChecked) > 0; s.mayVary != want || listed != want {
			t.Errorf("%s: may vary %v, listed %v", far, s.mayVary, listed)
		}
	}
}
