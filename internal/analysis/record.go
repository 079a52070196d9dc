package analysis

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// record is [lang.Scope.Record].
func (r *run) record(ctx context.Context, probed layout.Variant, suites []*lang.Suite) ([]runner.Test, error) {
	e := r.engine
	suites = slices.DeleteFunc(slices.Clone(suites), func(s *lang.Suite) bool {
		_, reached := e.Baseline(s)
		isLeftOut := r.inCheck && !reached && !s.Compiled() // its runner may not even be installed
		r.scope.LeftOutSuites = r.scope.LeftOutSuites || isLeftOut
		return isLeftOut
	})
	code, err := e.Code(probed)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	e.Observer.Stage("recording the tests")
	// Each suite is built where it runs. Moved to another worker, its probes would write where nobody reads.
	results := make([]runner.Result, len(suites))
	err = e.Parallel(ctx, len(suites), func(ctx context.Context, i int) (err error) {
		scenario := engine.Scenario{Limits: e.Limits(proc.Usage{}), Unconfined: true}
		scenario.Files = r.filesToRecord(suites[i], probed)
		results[i], err = e.Run(ctx, code, suites[i], scenario)
		return err
	})
	if err != nil {
		return nil, err
	}
	var tests []runner.Test
	for i, suite := range suites {
		if err := r.checkRecorded(ctx, suite, results[i]); err != nil {
			return nil, err
		}
		tests = append(tests, results[i].Tests...)
	}
	return tests, nil
}

// filesToRecord returns a suite's files that have probes, if a change has put none elsewhere; or else nil, for all.
func (r *run) filesToRecord(s *lang.Suite, probed layout.Variant) (files []string) {
	for _, file := range slices.Sorted(maps.Keys(probed)) {
		if r.scope.Changes == nil || s.Compiled() || !r.engine.Layout.IsTest(file) {
			return nil
		} else if slices.Contains(s.Files, file) {
			files = append(files, file)
		}
	}
	return files
}

// checkRecorded counts the tests of a recorded run. If any fail, the baseline says whether the probes are to blame.
func (r *run) checkRecorded(ctx context.Context, suite *lang.Suite, recorded runner.Result) error {
	var failed []string
	for _, test := range recorded.Tests {
		switch test.Status {
		case runner.Passed:
			r.passed++
		case runner.Failed:
			failed = append(failed, test.Name)
		case runner.Skipped:
			r.engine.NoteUnchecked(test.Name, report.SkipsItself)
		}
	}
	if len(failed)+len(recorded.Faults) == 0 {
		return nil
	}
	if _, reached := r.engine.Baseline(suite); r.inCheck && !reached { // check has run all that the change can reach
		r.engine.NoteUnchecked("some tests of "+suite.Name, report.TestsRed)
		return nil
	}
	baseline, err := r.engine.RunBaseline(ctx, suite)
	if err != nil {
		return err
	}
	for _, test := range baseline.Tests {
		if outcome := engine.Outcome(suite, baseline, test.Name); outcome.Red() && !outcome.Faulted {
			return fmt.Errorf("%s fails, and a red suite shows no blind spots; fix it, or leave it out with --skip %s",
				test.Name, suite.Short(test.Name))
		}
	}
	if len(baseline.Faults) > 0 {
		return fmt.Errorf("the tests of %s do not run; fix that first:\n%s", suite.Name, baseline.Faults[0].Message)
	} else if len(recorded.Faults) > 0 && r.inCheck && !suite.Compiled() { // the stage has only notes to give
		why := report.BrokenByProbes.With(report.Gist(recorded.Faults[0].Message))
		r.engine.NoteUnchecked("some tests of "+suite.Name, why)
		r.unrecorded = true
	} else if len(recorded.Faults) > 0 {
		return fmt.Errorf("the tests of %s run, but not with Plumbline's probes in them; please report this:\n%s",
			suite.Name, recorded.Faults[0].Message)
	}
	for _, name := range failed {
		r.unrecorded = r.inCheck
		r.engine.NoteUnchecked(name, report.FailedWhenRecorded)
	}
	return nil
}

// requireRecordedTests keeps a recording of no test from counting as a pass, unless the change needed none.
func (r *run) requireRecordedTests() error {
	if r.passed > 0 || r.unrecorded {
		return nil
	} else if !r.scope.LeftOutSuites {
		return errors.New("no test ran, so there is nothing to look at; check the packages, --tags and --skip")
	}
	r.engine.NoteUnchecked("the change", report.NoTestNeeded.With(LanguageNames()))
	return nil
}
