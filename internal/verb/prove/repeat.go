package prove

import (
	"context"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// rateRuns is how many runs a side gets while they take less than cheapTime in all, or once they disagree.
	rateRuns  = 10
	cheapTime = 300 * time.Millisecond
	// costlyRuns is how many it gets if a test hangs or does not load.
	costlyRuns = 2
)

// wholeSuite asks for all of a suite's tests. Runs are made one at a time, so that a test never meets a copy of itself.
func (p *Proof) wholeSuite(usual proc.Usage) engine.Scenario {
	return engine.Scenario{Limits: p.engine.Limits(usual), Alone: true}
}

// scenario asks for some of a group's tests.
func (p *Proof) scenario(g *group, tests []*testCase) engine.Scenario {
	scenario := p.wholeSuite(g.usual)
	if g.needsOthers {
		scenario.Files = g.files
	} else {
		scenario.Only, scenario.Subtests = names(tests), g.subtests
	}
	return scenario
}

// untilLast ends [engine.Engine.Repeat] once a run meets a condition, or else at the usual count.
func untilLast(done func(runner.Result) bool) func([]runner.Result) bool {
	return func(results []runner.Result) bool {
		return len(results) > 0 && done(results[len(results)-1]) || engine.Confirmed(results)
	}
}

func onNew(t *testCase) *engine.Tally { return &t.onNew }
func onOld(t *testCase) *engine.Tally { return &t.onOld }

// repeat runs tests of one group until each has had its runs, and returns the first result.
// Unlike [engine.Engine.Repeat], it leaves out of each run the tests that need no more.
func (p *Proof) repeat(
	ctx context.Context, code *engine.Code, tests []*testCase, tally func(*testCase) *engine.Tally,
) (first runner.Result, err error) {
	var spent time.Duration
	for round := 0; ; round++ {
		pending := filter(tests, func(t *testCase) bool { return p.needsRun(t, *tally(t), round, spent) })
		if len(pending) == 0 {
			return first, nil
		}
		g := pending[0].group
		result, err := p.engine.Run(ctx, code, g.suite, p.scenario(g, pending))
		if err != nil {
			return first, err
		}
		if round == 0 {
			first = result
		}
		spent += result.Usage.Wall
		for _, t := range pending {
			t.count(tally(t), result)
		}
	}
}

// needsRun reports whether a test is to run again on a side, after some rounds there that took some time.
func (p *Proof) needsRun(t *testCase, tally engine.Tally, rounds int, spent time.Duration) bool {
	had := max(tally.Runs, rounds) // a retry is a run, and a round counts even if the test was skipped
	switch {
	case rounds > 0 && tally.Runs == 0, tally.Faulted && tally.Red() && tally.Failures[0].Phase == runner.Build:
		return false
	case tally.Mixed() || t.onNew.Mixed():
		return had < max(p.Runs, rateRuns)
	case p.Runs > 0:
		return had < p.Runs
	case tally.Red() && (tally.Faulted || tally.Failures[0].Kind == runner.Hang):
		return had < costlyRuns
	}
	return had < engine.ConfirmRuns || rounds > 0 && rounds < rateRuns && spent < cheapTime
}

// count adds a run to one of a test's tallies.
func (t *testCase) count(tally *engine.Tally, result runner.Result) {
	if t.placeholder && engine.Outcome(t.suite, result, t.name).Runs == 0 {
		tally.Runs++
	}
	tally.Add(t.suite, result, t.name)
}
