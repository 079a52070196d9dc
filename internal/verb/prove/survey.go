package prove

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	leastRuns = 3
	// rateRuns is how many runs a side gets while they are cheap, or once they disagree.
	rateRuns  = 10
	cheapTime = 300 * time.Millisecond
	// slowSuite is how long the tests that the change leaves alone may take, without --exact.
	slowSuite = 15 * time.Second
)

// survey finds the subjects, and runs them on the new code.
func (r *run) survey(ctx context.Context) error {
	touched := r.branch.TestFiles()
	for _, file := range touched {
		if !slices.ContainsFunc(r.t.Suites, func(s *lang.Suite) bool { return slices.Contains(s.Files, file) }) {
			r.t.NoteFile(file, engine.NoRunner)
			r.t.Report.Problems = append(r.t.Report.Problems, "The tests in "+file+" did not run: "+engine.NoRunner.Text+".")
		}
	}
	r.t.Observer.Stage("running the tests on the new code")
	err := r.find(ctx, touched, false)
	if err == nil && r.Pattern != nil && len(r.subjects()) == 0 {
		err = r.find(ctx, nil, true)
	}
	if err != nil {
		return err
	}
	return pool.Each(ctx, r.t.Pool, r.groups, r.tryNew)
}

// find makes each group's first run. With all set, it takes tests that the change leaves alone too.
func (r *run) find(ctx context.Context, touched []string, all bool) error {
	if err := r.formGroups(touched, all); err != nil {
		return err
	}
	err := r.t.Isolated(r.branch.CodeFiles(), func() error {
		return pool.Each(ctx, r.t.Pool, r.groups, func(ctx context.Context, g *group) error {
			var both errgroup.Group
			if !r.Red && g.suite.Compiled() {
				both.Go(func() error { return r.buildOld(ctx, g) })
			}
			return errors.Join(r.runFirst(ctx, g), both.Wait())
		})
	})
	for _, g := range r.groups {
		if err == nil {
			err = r.takeFromFirst(ctx, g)
		}
	}
	return err
}

// runQuick runs a whole suite on the new code, unless the trial has. One that is too slow does not exit by itself.
func (r *run) runQuick(ctx context.Context, s *lang.Suite) (runner.Result, error) {
	if result, known := r.t.Baseline(s); known {
		if !r.Exact && max(result.Usage.CPU, result.Usage.Wall) > slowSuite {
			result.End = proc.Stalled
		}
		return result, nil
	}
	limits := r.t.Limits(proc.Usage{})
	if !r.Exact {
		limits.CPU, limits.Idle = slowSuite, slowSuite
	}
	return r.t.Once(ctx, r.t.Current, s, engine.Scenario{Limits: limits, Alone: true})
}

func (r *run) runFirst(ctx context.Context, g *group) error {
	if g.suite.Compiled() {
		first, err := r.runQuick(ctx, g.suite)
		if g.first = &first; first.End != proc.Exited {
			g.first = nil
			r.t.Note("the other tests of "+g.suite.Name, slowReason)
		}
		return err
	}
	if first, known := r.t.Baseline(g.suite); known {
		g.first = &first
		return nil
	}
	request := engine.Scenario{Limits: r.t.Limits(proc.Usage{}), Alone: true}
	if !g.whole && g.suite.Selects() {
		request.Files = g.files
	}
	first, err := r.t.Run(ctx, r.t.Current, g.suite, request)
	g.first = &first
	return err
}

// noteFaults lists the faults of first runs that no finding will tell. They may have kept tests from running.
func (r *run) noteFaults() {
	for _, g := range r.groups {
		if g.first != nil && len(g.first.Faults) > 0 && !slices.ContainsFunc(g.subjects, func(s *subject) bool { return s.status == notGreen || s.status == flaky }) {
			r.noteFault(g.suite, g.first.Faults[0])
		}
	}
}

func (r *run) noteFault(s *lang.Suite, f runner.Failure) {
	r.t.Note("some tests of "+s.Name, report.FailToRun.With(report.Gist(f.Message)))
}

var slowReason = report.SlowSuite.With(slowSuite)
