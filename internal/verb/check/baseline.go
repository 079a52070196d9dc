package check

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// baseline runs the suites that the change reaches.
func (r *run) baseline(ctx context.Context, o *outcome) error {
	r.engine.Observer.Stage("running the tests as they are")
	suites := r.reached()
	for _, s := range r.engine.Suites {
		if len(s.Files) > 0 && !slices.Contains(suites, s) {
			r.engine.NoteUnchecked(s.Name, report.Unreached)
		} else if r.engine.OnlyDeclared(s) {
			r.engine.NoteUnchecked("the test files of "+s.Name, report.NoSuite)
		}
	}
	err := r.engine.CheckUsesCopy(r.branch.CodeFiles(), func() error {
		if err := r.engine.Prebuild(ctx, r.engine.Current, suites); err != nil {
			return err
		}
		return pool.Each(ctx, r.engine.Pool, suites, r.runSuite)
	})
	if err != nil {
		return err
	}
	var statuses []string
	for _, s := range suites {
		first, _ := r.engine.Baseline(s)
		if err := r.findReds(ctx, s, first); err != nil {
			return err
		}
		for _, test := range first.Tests {
			statuses = append(statuses, statusWords[test.Status])
		}
	}
	slices.Sort(statuses)
	o.report.Conclusion = report.Tally("test", statuses)
	if err := r.confirmGreens(ctx, suites); err != nil {
		return err
	} else if len(r.reds) == 0 && r.untested() {
		return errors.New(r.whyUntested())
	}
	return nil
}

var statusWords = map[runner.Status]string{
	runner.Passed: "passed", runner.Skipped: "skipped", runner.Failed: "failed", runner.Unfinished: "failed",
}

// firstSlowdown is how many times --timeout and its last time a suite may take,
// before its old version is run to see how long it should.
const firstSlowdown = 3

// runSuite runs a suite under limits that fit it, so that a hang does not take the ten minutes of a run whose cost is
// not known.
func (r *run) runSuite(ctx context.Context, s *lang.Suite) error {
	dir, err := r.engine.Repo.StoreDir()
	if err != nil {
		return err
	}
	costs := store.Cache[proc.Usage]{Dir: filepath.Join(dir, "costs")}
	key := fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.Name)))
	usual, _ := costs.Get(key)
	extra, unmeasured := firstSlowdown*r.Timeout, r.engine.Limits(proc.Usage{})
	limits := proc.Allowance{CPU: extra, Idle: extra, Slowdown: firstSlowdown, Memory: unmeasured.Memory}.Limits(usual)
	result, strict, err := r.engine.OnceWithStrict(ctx, s, engine.Scenario{Limits: limits, Alone: true})
	if strict != nil {
		r.strictRuns.Store(s, *strict)
	}
	if err != nil {
		return err
	} else if result.End == proc.Exited && !result.EndedEarly {
		r.engine.SetBaseline(s, result)
		_ = costs.Put(key, result.Usage) // at worst the old version is asked next time
		return nil
	}
	if result.End != proc.Exited {
		before, err := r.engine.Code(r.branch.OldTree())
		if err != nil {
			return err
		}
		defer before.Close()
		old, err := r.engine.Run(ctx, before, s, engine.Scenario{Limits: unmeasured, Alone: true})
		usual = old.Usage
		if err != nil || !old.Passed { // there is nothing to go by
			usual = proc.Usage{}
		}
		limits = r.engine.Limits(usual)
		limits.Memory = unmeasured.Memory
	}
	if result, err = r.engine.Run(ctx, r.engine.Current, s, engine.Scenario{Limits: limits, Alone: true}); err != nil {
		return err
	} else if result.Passed {
		_ = costs.Put(key, result.Usage)
	} else if usual != (proc.Usage{}) {
		result.Usage = usual // later limits must not grow with a hang
	}
	r.engine.SetBaseline(s, result)
	return nil
}
