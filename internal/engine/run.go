package engine

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// Run gives every test that is asked for a status. After a crash or a hang it
// starts the runner again for the rest, and splits them until the culprit is known.
func (e *Engine) Run(ctx context.Context, code *Code, s *lang.Suite, r Scenario) (runner.Result, error) {
	result, err := e.runAll(ctx, code, s, r, new(int))
	e.settleDenials(s, &result)
	return result, err
}

// runAll counts the runs that end in a denial.
func (e *Engine) runAll(
	ctx context.Context, code *Code, s *lang.Suite, r Scenario, denials *int,
) (runner.Result, error) {
	result, err := e.once(ctx, code, s, r)
	if err != nil || !result.EndedEarly || !s.Selects() {
		return result, err
	}
	ending := runner.Ending(proc.Result{
		End: result.End, ExitCode: 1, Stdout: result.Output, Usage: result.Usage, Seen: result.Seen,
	})
	requests := resume(s, r, &result, ending)
	if result.End == proc.Denied {
		if *denials++; *denials > maxDenials {
			requests, result.Faults = nil, append(result.Faults, ending)
		}
	}
	for _, request := range requests {
		more, err := e.runAll(ctx, code, s, request, denials)
		if err != nil {
			return result, err
		}
		result.Tests, result.Faults = append(result.Tests, more.Tests...), append(result.Faults, more.Faults...)
		result.Usage.Wall, result.Usage.CPU = result.Usage.Wall+more.Usage.Wall, result.Usage.CPU+more.Usage.CPU
	}
	if len(result.Faults) == 0 &&
		!slices.ContainsFunc(result.Tests, func(test runner.Test) bool { return test.Status == runner.Failed }) {
		ending.Phase, ending.Message = runner.Teardown, "the tests pass apart, but not together: "+ending.Message
		result.Faults = []runner.Failure{ending}
	}
	result.EndedEarly, result.Unstarted = false, nil
	return result, nil
}

// resume returns the requests for what a run that was cut short has left undone, and takes that out of its result.
func resume(s *lang.Suite, r Scenario, result *runner.Result, ending runner.Failure) (rest []Scenario) {
	pending := slices.Concat(result.Unfinished(), result.Unstarted)
	seen := slices.Clone(pending)
	result.Tests = slices.DeleteFunc(result.Tests, func(test runner.Test) bool { return test.Status == runner.Unfinished })
	for _, test := range result.Tests {
		seen = append(seen, test.Name)
	}
	if len(pending) > 0 && s.Traits().ReportsLate {
		result.Faults = slices.DeleteFunc(result.Faults, func(f runner.Failure) bool { return f.File == "" })
	}
	next := func(files, only []string) {
		rest = append(rest, r)
		rest[len(rest)-1].Files, rest[len(rest)-1].Only = files, only
	}
	switch {
	case result.End == proc.Denied && len(seen) == 0 && takesFiles(s): // the import of some file, it may be
		files := slices.Clone(s.Files)
		if len(r.Only) > 0 {
			files = slices.DeleteFunc(files, func(file string) bool { return len(inFiles(s, r.Only, []string{file})) == 0 })
		} else if len(r.Files) > 0 {
			files = r.Files
		}
		if half := len(files) / 2; half > 0 {
			result.Faults = nil
			next(files[:half], inFiles(s, r.Only, files[:half]))
			next(files[half:], inFiles(s, r.Only, files[half:]))
		}
	case len(pending) == 0:
	case len(result.Tests) > 0:
		next(nil, pending)
	case len(pending) > 1:
		next(nil, pending[:len(pending)/2])
		next(nil, pending[len(pending)/2:])
	case s.Traits().ReportsLate:
		ending.Phase = runner.Body
		result.Tests = append(result.Tests,
			runner.Test{Name: pending[0], Status: runner.Failed, Failures: []runner.Failure{ending}})
	}
	// Such a runner has not even found the tests of the files that it did not get to.
	if s.Traits().PerFile && len(seen) > 0 {
		unseen := func(file string) bool {
			return !slices.ContainsFunc(seen, func(name string) bool { return s.FileOf(name) == file }) &&
				!slices.ContainsFunc(result.Faults, func(f runner.Failure) bool { return f.File == file })
		}
		only := slices.DeleteFunc(slices.Clone(r.Only), func(name string) bool { return !unseen(s.FileOf(name)) })
		files := slices.Clone(r.Files)
		if len(files) == 0 {
			files = slices.Clone(s.Files)
		}
		if files = slices.DeleteFunc(files, func(file string) bool { return !unseen(file) }); len(only) > 0 ||
			len(r.Only) == 0 && len(files) > 0 {
			next(files, only)
		}
	}
	return rest
}

// inFiles returns those of the tests that lie in some files.
func inFiles(s *lang.Suite, tests, files []string) []string {
	return slices.DeleteFunc(slices.Clone(tests), func(name string) bool {
		return !slices.Contains(files, s.FileOf(name))
	})
}

// FaultsOf returns a result's faults that concern a test file, which may be "".
func FaultsOf(r runner.Result, file string) []runner.Failure {
	return slices.DeleteFunc(slices.Clone(r.Faults), func(f runner.Failure) bool {
		return f.File != "" && f.File != "." && file != "" && f.File != file && !fileutil.Within(f.File, file)
	})
}
