package probe

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A suite runs minRuns times on each code, and up to maxRuns times while they take less than quickTime in all.
const (
	minRuns   = 2
	maxRuns   = 10
	quickTime = 2 * time.Second
)

// suiteResults holds several runs of each suite on the same code.
type suiteResults map[*lang.Suite][]runner.Result

// A base is the code that probes are made on, with the runs of the tests there.
type base struct {
	variant layout.Variant
	code    *engine.Code
	runs    suiteResults
}

// A probeRun is the work on one probe.
type probeRun struct {
	config.Probe
	base    *base
	edit    layout.Variant
	place   runner.Frame
	code    *engine.Code
	suites  []*lang.Suite
	runs    suiteResults
	invalid string // why
	denied  string // why the sandbox keeps the tests from telling
	// unseen is set if it turns no test red, and yet fails the project's own command.
	unseen bool
}

// runProbes makes each probe's edit, and runs the tests with and without it.
func runProbes(ctx context.Context, e *engine.Engine, probes []config.Probe) (all []*probeRun, err error) {
	bases := map[string]*base{"": {code: e.Current, variant: layout.Variant{}, runs: suiteResults{}}}
	for _, probe := range probes {
		if bases[probe.At] == nil {
			if bases[probe.At], err = baseAt(ctx, e, probe); err != nil {
				return nil, err
			}
		}
		p := &probeRun{Probe: probe, base: bases[probe.At], runs: suiteResults{}}
		if err := p.prepare(ctx, e); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	e.Observer.Stage("running the tests with no probe")
	if err := runBases(ctx, e, all); err != nil {
		return nil, err
	}
	e.Observer.Stage("running " + report.Count(len(all), "probe"))
	return all, pool.Each(ctx, e.Pool, all, func(ctx context.Context, p *probeRun) error { return p.run(ctx, e) })
}

// baseAt returns a revision's production code under today's tests.
func baseAt(ctx context.Context, e *engine.Engine, p config.Probe) (*base, error) {
	commit, err := e.Repo.Commit(ctx, e.Keeper, "probe "+report.ShellWord(p.Name)+": at", p.At)
	if err != nil {
		return nil, err
	}
	change, err := e.Since(ctx, commit)
	if err != nil {
		return nil, err
	}
	b := &base{variant: change.OldCode(), runs: suiteResults{}}
	b.code, err = e.Code(b.variant)
	return b, err
}

// runBases runs the probes' suites without the probes.
func runBases(ctx context.Context, e *engine.Engine, all []*probeRun) error {
	type job struct {
		*base
		suite *lang.Suite
	}
	var jobs []job
	var edited []string
	for _, p := range all {
		edited = slices.AppendSeq(edited, maps.Keys(p.edit))
		for _, s := range p.suites {
			if j := (job{p.base, s}); !slices.Contains(jobs, j) {
				jobs = append(jobs, j)
			}
		}
	}
	var mu sync.Mutex
	return e.CheckUsesCopy(edited, func() error {
		return pool.Each(ctx, e.Pool, jobs, func(ctx context.Context, j job) error {
			results, err := repeat(ctx, e, j.code, j.suite, proc.Usage{})
			mu.Lock()
			defer mu.Unlock()
			j.runs[j.suite] = results
			return err
		})
	})
}

func (p *probeRun) run(ctx context.Context, e *engine.Engine) (err error) {
	if p.code != nil {
		defer p.code.Close()
	}
	for _, s := range p.suites {
		usual := p.base.runs[s][0].Usage
		usual.Wall++ // a suite that does not build has no cost, and still needs a deadline
		if p.runs[s], err = repeat(ctx, e, p.code, s, usual); err != nil {
			return err
		}
	}
	if p.checkBuilt(); p.invalid != "" || slices.ContainsFunc(p.outcomes(), outcome.turnedRed) {
		return nil
	}
	for _, s := range p.suites {
		if before := p.base.runs[s][0]; before.Passed && !p.unseen {
			if p.unseen, err = e.TurnsPlainRed(ctx, p.base.code, p.code, s, before.Usage); err != nil {
				return err
			}
		}
	}
	return nil
}

// repeat runs a suite several times, so that chance does not pass for a probe's doing.
func repeat(
	ctx context.Context, e *engine.Engine, code *engine.Code, s *lang.Suite, usual proc.Usage,
) (results []runner.Result, _ error) {
	if code == e.Current {
		baseline, err := e.RunBaseline(ctx, s)
		if err != nil {
			return nil, err
		}
		results = append(results, baseline)
	}
	return e.Repeat(ctx, code, s, engine.Scenario{Limits: e.Limits(usual), Alone: true}, enoughRuns, results...)
}

func enoughRuns(results []runner.Result) bool {
	var spent time.Duration
	for _, r := range results {
		spent += r.Usage.Wall
	}
	return len(results) >= maxRuns || len(results) >= minRuns && spent >= quickTime
}
