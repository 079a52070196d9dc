package engine

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// strictOf returns a suite that is like another, but runs the command of its [lang.StrictDriver]; or nil.
func (e *Engine) strictOf(s *lang.Suite) *lang.Suite {
	driver, has := s.Driver.(lang.StrictDriver)
	if !has {
		return nil
	}
	strict := &e.stateOf(s).strict
	strict.CompareAndSwap(nil, &lang.Suite{
		Name: s.Name, Runner: s.Runner, Dir: s.Dir, Files: s.Files, Fixture: s.Fixture, Driver: driver.Strict(),
	})
	return strict.Load()
}

// RunStrict runs all of a suite by the project's own command, with all that can fail that. A suite that has no such
// command passes. Usual is the cost of a hooked run.
func (e *Engine) RunStrict(ctx context.Context, code *Code, s *lang.Suite, usual proc.Usage) (runner.Result, error) {
	return e.runStrict(ctx, code, s, e.strictLimits(s, usual))
}

func (e *Engine) strictLimits(s *lang.Suite, usual proc.Usage) proc.Limits {
	if s.Compiled() { // the command builds too
		return e.Limits(proc.Usage{})
	}
	return lang.PlainLimits(usual, e.Memory)
}

func (e *Engine) runStrict(ctx context.Context, code *Code, s *lang.Suite, limits proc.Limits) (runner.Result, error) {
	strict := e.strictOf(s)
	if strict == nil {
		return runner.Result{Passed: true}, nil
	}
	r := Scenario{Limits: limits, Alone: true}
	r.Files = e.filesFor(s, r.Selection)
	var result runner.Result
	err := e.WithWorker(ctx, s, func(w *target.Worker) (err error) {
		result, err = e.confined(ctx, job{r, strict, code, w})
		if err != nil || !result.Passed || code != e.Current {
			return err
		}
		plain, err := lang.OpenPlain(ctx, e.Env(), w, s)
		if plain != nil && err == nil {
			plain.Agree(target.OnBaseline)
			plain.Agree(target.OnTree(e.Report.Tree))
		}
		return err
	})
	return result, err
}

// OnceWithStrict is [Engine.Once] for all of a suite on the working tree, for a caller that goes on to hold a green
// result against [Engine.RunStrict]. To save time it makes the first of those runs on another worker meanwhile,
// unless one has passed on this tree before. Strict is nil if there is no such result.
func (e *Engine) OnceWithStrict(
	ctx context.Context, s *lang.Suite, r Scenario,
) (hooked runner.Result, strict *runner.Result, err error) {
	var plain *lang.Plain
	if e.strictOf(s) != nil {
		err = e.WithWorker(ctx, s, func(w *target.Worker) (err error) {
			plain, err = lang.OpenPlain(ctx, e.Env(), w, s)
			return err
		})
	}
	if err != nil {
		return hooked, nil, err
	} else if plain != nil {
		e.stateOf(s).heldToStrict.Store(true)
		if e.Report.Tree != "" && plain.Agreed(target.OnTree(e.Report.Tree)) {
			strict = &runner.Result{Passed: true}
		} else if len(e.Pool.Workers) > 1 {
			// The two may want the same port or file, so a red hooked run is made again by itself.
			if hooked, strict, err = e.sideBySide(ctx, s, r); err != nil || hooked.Passed || hooked.End != proc.Exited {
				return hooked, strict, err
			}
		}
	}
	hooked, err = e.Once(ctx, e.Current, s, r)
	return hooked, strict, err
}

func (e *Engine) sideBySide(
	ctx context.Context, s *lang.Suite, r Scenario,
) (hooked runner.Result, strict *runner.Result, err error) {
	r.uncompared = true
	var result runner.Result
	err = e.Parallel(ctx, 2, func(ctx context.Context, side int) (err error) {
		if side == 0 {
			hooked, err = e.Once(ctx, e.Current, s, r)
			return err
		}
		limits := r.Limits
		limits.Memory = lang.PlainLimits(proc.Usage{}, e.Memory).Memory
		result, err = e.runStrict(ctx, e.Current, s, limits)
		return err
	})
	// Its limits had to be set before the suite's cost was known.
	due := lang.PlainLimits(hooked.Usage, e.Memory)
	if result.End == proc.Exited || r.Limits.Idle >= due.Idle && r.Limits.CPU >= due.CPU {
		strict = &result
	}
	return hooked, strict, err
}

// CheckPlain holds a green run of all of a suite against the command of its [lang.PlainDriver], whatever is remembered
// of that. It fails if the two steadily disagree.
func (e *Engine) CheckPlain(ctx context.Context, s *lang.Suite, hooked runner.Result) error {
	r := Scenario{Limits: e.Limits(hooked.Usage), afresh: true}
	r.Files = e.filesFor(s, r.Selection)
	return e.comparePlain(ctx, s, r, hooked)
}
