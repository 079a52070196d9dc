package prove

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// rateRuns is how many runs a side gets while they take less than cheapTime in all, or once they disagree.
	rateRuns  = 10
	cheapTime = 300 * time.Millisecond
	// Where there is a sign of chance, a red on the old code gets rateRuns while they take less than chanceTime,
	// and chanceRuns while they take less than quickTime.
	chanceTime = 20 * time.Second
	chanceRuns = 30
	quickTime  = time.Second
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
		return scenario
	}
	scenario.Subtests = map[string][]string{}
	for _, t := range tests {
		name := t.top().name
		if !slices.Contains(scenario.Only, name) {
			scenario.Only = append(scenario.Only, name)
		}
		if t.parent != nil {
			scenario.Subtests[name] = append(scenario.Subtests[name], t.row())
		} else if rows := g.narrowed[name]; rows != nil {
			scenario.Subtests[name] = rows
		}
	}
	return scenario
}

// stopWhen ends [engine.Engine.Repeat] once a run meets a condition, or else at the usual count.
func stopWhen(done func(runner.Result) bool) func([]runner.Result) bool {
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
	had := max(tally.Runs, rounds) // a round counts even if the test was skipped
	switch {
	case rounds > 0 && tally.Runs == 0, tally.Faulted && tally.Red() && tally.Failures[0].Phase == runner.Build:
		return false
	case tally.Mixed() || t.onNew.Mixed():
		return had < max(p.Runs, rateRuns)
	case p.Runs > 0:
		return had < p.Runs
	case t.mayBeChance(tally) && (had < rateRuns && spent < chanceTime || had < chanceRuns && spent < quickTime):
		return true
	case tally.Red() && (tally.Faulted || tally.Failures[0].Kind == runner.Hang):
		return had < costlyRuns
	}
	return had < engine.ConfirmRuns || t.parent == nil && rounds > 0 && rounds < rateRuns && spent < cheapTime
}

// mayBeChance reports whether a test has only failed on the old code, and there is a sign that it could pass there.
func (t *testCase) mayBeChance(old engine.Tally) bool {
	if !old.Red() || old.Faulted || t.onNew.Reds > 0 {
		return false
	}
	failsOtherwise := func(test *runner.Test) bool {
		return len(test.Failures) > 0 && test.Failures[0].Message != old.Failures[0].Message
	}
	return t.mayVary || len(t.onNew.Retried) > 0 || slices.ContainsFunc(old.Results, failsOtherwise)
}

// lookForChance reads the tests' files and the changed ones on the old code, with all that those import.
func (p *Proof) lookForChance(tree *layout.Layout, tests []*testCase) {
	if len(tests) == 0 {
		return
	}
	var files []string
	add := func(more ...string) { files = append(files, except(more, files)...) }
	for _, t := range tests {
		if t.decl != nil {
			add(t.decl.File.Path)
		}
	}
	add(p.branch.CodeFiles()...)
	mayVary := false
	for i := 0; i < len(files) && !mayVary; i++ {
		if f := tree.Source(files[i]); f != nil && f.Language != source.Data {
			mayVary = f.MayVary()
			if add(tree.Imported(f.Path)...); lang.ConventionsOf(f.Path).FolderIsPackage {
				add(tree.In(path.Dir(f.Path))...)
			}
		}
	}
	for _, t := range tests {
		t.mayVary = mayVary
	}
}

// count adds a run to one of a test's tallies.
func (t *testCase) count(tally *engine.Tally, result runner.Result) {
	if t.placeholder && engine.Outcome(t.suite, result, t.name).Runs == 0 {
		tally.Runs++
	}
	tally.Add(t.suite, t.own(result), t.name)
}
