package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A disagreement counts once each side has given its answer mostRounds times, or leastRounds times if the runs have
// taken roundsTime. Otherwise a flaky test could pass for one.
const (
	leastRounds, mostRounds = 3, 5
	roundsTime              = 5 * time.Second
)

// checkPlain compares the first hooked run of some test files on the working tree with the project's own command.
// It fails if the two steadily disagree.
func (e *Engine) checkPlain(ctx context.Context, s *lang.Suite, r Scenario, hooked runner.Result) error {
	_, can := s.Driver.(lang.PlainDriver)
	if what, _ := lacks(s); !can && what == "" || r.buildOnly || r.List || r.Seed != 0 || hooked.End != proc.Exited {
		return nil
	}
	// With no test, with some left out, or with a failure that the exit code hides, that of the other would tell nothing.
	hidden := &e.stateOf(s).hidesFailures
	if !hooked.Passed && hooked.ExitCode == 0 && len(hooked.Tests) > 0 {
		hidden.Store(true)
	}
	if hooked.Passed && (len(hooked.Tests) == 0 || e.skip != nil || e.stateOf(s).heldToStrict.Load()) ||
		hidden.Load() {
		return nil
	}
	compared := &e.stateOf(s).compared
	if len(r.Only) > 0 {
		// That command takes whole files. They need a run of their own only if a red is all that is known of the suite.
		for range compared.Range {
			return nil
		}
		if r.Only, r.Subtests = nil, nil; hooked.Passed {
			return nil
		}
		_, err := e.once(ctx, e.Current, s, r)
		return err
	}
	compare := sync.OnceValue(func() error {
		err := e.comparePlain(ctx, s, r, hooked)
		if errors.Is(err, errOtherFiles) {
			_, err = e.once(ctx, e.Current, s, Scenario{Limits: e.Limits(proc.Usage{}), Alone: true})
		}
		return err
	})
	first, _ := compared.LoadOrStore(fmt.Sprint(r.Files), compare)
	return first.(func() error)()
}

// errOtherFiles means that the whole suite has to be compared: a command that takes no files may fail for another.
var errOtherFiles = errors.New("the project's own command may have run other test files")

func (e *Engine) comparePlain(ctx context.Context, s *lang.Suite, r Scenario, hooked runner.Result) error {
	return e.WithWorker(ctx, s, func(w *target.Worker) error {
		plain, err := lang.OpenPlain(ctx, e.Env(), w, s)
		if err != nil || hooked.Passed && (plain == nil || !r.afresh && plain.Agreed(target.OnBaseline)) {
			return err
		}
		j := job{r, s, e.Current, w}
		if j.Alone = true; plain == nil {
			return e.compareStrict(ctx, j, hooked)
		}
		var p proc.Result
		// The sides take turns to go first, or a test that fails in every second run would always pick one.
		for run, began := 0, time.Now(); run < 2*mostRounds-1; run++ {
			if run >= 2*leastRounds-1 && time.Since(began) > roundsTime {
				break
			} else if run%4 >= 2 {
				if again, err := e.confined(ctx, j); err != nil || again.Passed != hooked.Passed {
					return err
				}
				continue
			}
			if p, err = e.runPlain(ctx, j, plain, hooked.Usage); err != nil {
				return err
			} else if p.End != proc.Exited {
				e.NoteUnchecked("the project's own command for "+s.Name, report.PlainUnfinished)
				return nil
			} else if p.OK() && hooked.Passed {
				plain.Agree(target.OnBaseline)
				return nil
			} else if !p.OK() && !hooked.Passed {
				return e.compareStrict(ctx, j, hooked)
			} else if hooked.Passed && !s.Whole(r.Files) {
				return errOtherFiles
			}
		}
		if hooked.Passed {
			return lang.PlainFault(s.Name, w.Copy.OriginalPaths(runner.Tail(p.Stdout)))
		}
		return lang.HookFault(s.Name, w.Copy.OriginalPaths(runnersMessage(hooked)))
	})
}

func lacks(s *lang.Suite) (what, advice string) {
	if driver, partial := s.Driver.(lang.PartialDriver); partial {
		return driver.Lacks()
	}
	return "", ""
}

// compareStrict looks into a red that any plain command shares. It fails if the tests steadily pass with what those
// runs lack, and fail without.
func (e *Engine) compareStrict(ctx context.Context, j job, hooked runner.Result) error {
	what, advice := lacks(j.suite)
	counts := func(t runner.Test) bool {
		return t.Status == runner.Failed && !e.unwanted(j.suite, j.Selection, t.Name)
	}
	if what == "" || len(hooked.Faults) == 0 && !slices.ContainsFunc(hooked.Tests, counts) {
		return nil
	}
	strict := j
	strict.suite, strict.Limits = e.strictOf(j.suite), e.strictLimits(j.suite, hooked.Usage)
	// Neither side keeps to the odd runs, or a test that fails in every second one would pick it.
	for _, side := range []job{strict, strict, j, j, strict} {
		if again, err := e.confined(ctx, side); err != nil || again.Passed != (side.suite == strict.suite) {
			return err
		}
	}
	return lang.PartialFault(j.suite.Name, what, advice, j.worker.Copy.OriginalPaths(runnersMessage(hooked)))
}

// TurnsPlainRed reports whether a suite's plain command always passes on one code, and always fails on another.
// It can see what a hooked run does not. Usual is the cost of such a run.
func (e *Engine) TurnsPlainRed(
	ctx context.Context, from, to *Code, s *lang.Suite, usual proc.Usage,
) (turns bool, err error) {
	if e.skip != nil { // that command would run the other tests too
		return false, nil
	}
	r := Scenario{Alone: true}
	r.Files = e.filesFor(s, r.Selection)
	err = e.WithWorker(ctx, s, func(w *target.Worker) error {
		plain, err := lang.OpenPlain(ctx, e.Env(), w, s)
		if err != nil || plain == nil {
			return err
		}
		for _, code := range []*Code{to, from, from, to, to} {
			p, err := e.runPlain(ctx, job{r, s, code, w}, plain, usual)
			if err != nil || p.End != proc.Exited || p.OK() != (code == from) {
				return err
			}
		}
		turns = true
		return nil
	})
	return turns, err
}

// runPlain runs the project's own command on a job's code.
func (e *Engine) runPlain(ctx context.Context, j job, plain *lang.Plain, usual proc.Usage) (proc.Result, error) {
	c := j.worker.Copy
	if err := c.Restore(ctx, j.code.overlay); err != nil {
		return proc.Result{}, err
	}
	settings, err := e.Enter(ctx, j.worker, j.suite)
	if err := errors.Join(err, c.Resync(ctx)); err != nil {
		return proc.Result{}, err
	}
	spec, err := plain.Spec(j.worker, settings, j.Files)
	if err != nil {
		return proc.Result{}, err
	}
	j.Limits = lang.PlainLimits(usual, e.Memory)
	return e.start(ctx, j, spec)
}

// runnersMessage returns the first failure of a red run, and the end of its output.
func runnersMessage(r runner.Result) string {
	failures := slices.Clone(r.Faults)
	for _, test := range r.Tests {
		if test.Status == runner.Failed && len(test.Failures) > 0 {
			failures = append(failures, runner.Failure{Message: test.Name + ": " + test.Failures[0].Message})
		}
	}
	if tail := runner.Tail(r.Output); len(failures) == 0 {
		return tail
	} else if !strings.Contains(failures[0].Message, tail) {
		return failures[0].Message + "\n" + tail
	}
	return failures[0].Message
}
