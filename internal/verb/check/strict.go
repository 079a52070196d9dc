package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// confirmGreens holds the suites whose baseline is green against the project's own command.
func (r *run) confirmGreens(ctx context.Context, suites []*lang.Suite) error {
	faults := make([][]runner.Failure, len(suites))
	err := pool.Each(ctx, r.engine.Pool, suites, func(ctx context.Context, s *lang.Suite) (err error) {
		hooked, _ := r.engine.Baseline(s)
		if !hooked.Passed && r.Skip == "" { // it may only have been flaky
			hooked.Passed = !slices.ContainsFunc(r.reds, func(d red) bool { return d.suite == s })
		}
		// Some runners exit with an error for having no tests.
		if hooked.Passed && (len(hooked.Tests) > 0 || s.Compiled()) {
			faults[slices.Index(suites, s)], err = r.confirmGreen(ctx, s, hooked)
		}
		return err
	})
	for i, s := range suites {
		if len(faults[i]) > 0 {
			r.reds = append(r.reds, red{suite: s, failure: faults[i][0], broken: true})
		}
	}
	return err
}

// confirmGreen returns the faults that the project's own command finds in every run with the change, and in none
// without it.
func (r *run) confirmGreen(ctx context.Context, s *lang.Suite, hooked runner.Result) ([]runner.Failure, error) {
	what := "the project's own command for " + s.Name
	now, err := r.firstStrictRun(ctx, s, hooked)
	if err != nil || now.Passed {
		return nil, err
	} else if now.End != proc.Exited {
		r.engine.NoteUnchecked(what, report.PlainUnfinished)
		return nil, nil
	}
	before, err := r.engine.Code(r.branch.OldTree())
	if err != nil {
		return nil, err
	}
	defer before.Close()
	said := report.Gist(now.Faults[0].Message)
	for round := 1; ; round++ {
		old, err := r.engine.RunStrict(ctx, before, s, hooked.Usage)
		faults := newFaults(now, old)
		switch {
		case err != nil:
			return nil, err
		case old.End != proc.Exited:
			return nil, fmt.Errorf("%s is red, and could not be tried without the change.\n%s", what, now.Faults[0].Message)
		case len(faults) == 0 && r.newSettings(s) != "":
			const problem = "%s is red; fix that first. The cause may be %s, since the old tree runs by today's command.\n%s"
			return nil, fmt.Errorf(problem, what, r.newSettings(s), now.Faults[0].Message)
		case len(faults) == 0:
			r.engine.NoteUnchecked(what, report.OwnRedBefore.With(said))
			if r.Skip != "" { // that command may be red for what is skipped
				return nil, nil
			}
			return nil, r.engine.CheckPlain(ctx, s, hooked)
		case round == engine.ConfirmRuns:
			return faults, nil
		}
		if now, err = r.engine.RunStrict(ctx, r.engine.Current, s, hooked.Usage); err != nil {
			return nil, err
		} else if now.Passed || now.End != proc.Exited {
			r.engine.NoteUnchecked(what, report.OwnFlaky.With(said))
			return nil, nil
		}
	}
}

// newSettings returns a file in which the change may alter a suite's command, or "".
func (r *run) newSettings(s *lang.Suite) string {
	for _, c := range r.branch.Changes {
		applies := layout.Within(path.Dir(c.New), s.Dir) && (!s.Compiled() || path.Base(c.New) == makefile.Name)
		if c.New != "" && applies && r.branch.ChangesSettings(c) {
			return c.New
		}
	}
	return ""
}

// firstStrictRun returns the run that was made beside the baseline, or else makes one.
func (r *run) firstStrictRun(ctx context.Context, s *lang.Suite, hooked runner.Result) (runner.Result, error) {
	if first, ran := r.strictRuns.Load(s); ran {
		return first.(runner.Result), nil
	}
	return r.engine.RunStrict(ctx, r.engine.Current, s, hooked.Usage)
}

// newFaults returns those of a run that an older one lacks, or has less often.
func newFaults(now, old runner.Result) []runner.Failure {
	heading := func(f runner.Failure) string {
		line, _, _ := strings.Cut(f.Message, "\n")
		return line
	}
	known := map[string]int{}
	for _, f := range old.Faults {
		known[heading(f)]++
	}
	return slices.DeleteFunc(slices.Clone(now.Faults), func(f runner.Failure) bool {
		known[heading(f)]--
		return known[heading(f)] >= 0
	})
}
