package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// frozenRuns are one suite's runs.
type frozenRuns struct {
	onNew, atRevision runner.Result
	oldTests          []runner.Result // of the frozen tests, with their scaffolding and settings, on today's code
}

// compareRuns finds the frozen tests that no longer run, or are helped to pass, by whatever means.
// It returns how many ran at the revision.
func (f *frozenCheck) compareRuns(ctx context.Context) (ran int, err error) {
	e := f.engine
	revision, err := e.Code(f.branch.OldTree())
	if err != nil {
		return 0, err
	}
	defer revision.Close()
	changedTests := f.branch.OldTests()
	oldTests, err := e.Code(changedTests)
	if err != nil {
		return 0, err
	}
	defer oldTests.Close()
	suites := e.Testable()
	runs := make([]frozenRuns, len(suites))
	err = e.Parallel(ctx, len(suites), func(ctx context.Context, i int) (err error) {
		s, r := suites[i], &runs[i]
		if r.onNew, err = e.Run(ctx, e.Current, s, f.wholeSuite(proc.Usage{})); err != nil {
			return err
		}
		r.atRevision, err = e.Run(ctx, revision, s, f.wholeSuite(r.onNew.Usage))
		if err == nil && len(changedTests) > 0 {
			r.oldTests, err = f.confirmReds(ctx, oldTests, s, r.onNew.Usage)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for i, s := range suites {
		ran += f.compareRun(s, &runs[i])
	}
	return ran, nil
}

func (f *frozenCheck) compareRun(s *lang.Suite, r *frozenRuns) (ran int) {
	running := map[*source.Decl]bool{}
	var reds []string
	for _, test := range r.onNew.Tests {
		d := s.Locate(f.engine.Layout, test)
		running[d] = running[d] || test.Status != runner.Skipped
		switch {
		case !s.Matches(f.Pattern, test.Name):
		case test.Status == runner.Failed:
			reds = append(reds, test.Name)
		case test.Status == runner.Passed && r.failsAsWritten(s, test.Name):
			f.addStopped(r, d, test.Name, "made to pass by a change to the scaffolding or the settings")
		}
	}
	for _, test := range r.atRevision.Tests {
		if test.Status != runner.Skipped && s.Matches(f.Pattern, test.Name) {
			ran++
			f.checkStillRuns(s, r, test, running)
		}
	}
	f.checkUnloaded(s, r, running)
	for _, result := range append(r.oldTests, r.atRevision) {
		if denial := result.Denial(); denial != "" {
			f.problem("Some tests of %s could not be tried as they were: %s.", s.Name, denial)
			break
		}
	}
	if faults := r.onNew.Faults; len(faults) > 0 {
		f.problem("Some tests of %s do not run, so they may have been skipped: %s", s.Name, report.Gist(faults[0].Message))
	}
	if len(reds) > 0 {
		f.engine.Report.Add(report.Finding{
			Kind: notGreen, Level: report.LevelNote, Tests: reds, Command: f.frozenCommand(),
			Message: "Still red: " + report.List(reds) + ".",
		}, "")
	}
	return ran
}

// failsAsWritten reports whether a test itself failed in each run of the frozen tests on today's code.
func (r *frozenRuns) failsAsWritten(s *lang.Suite, name string) bool {
	var tally engine.Tally
	for _, result := range r.oldTests {
		tally.Add(s, runner.Result{Tests: result.Tests}, name)
	}
	return tally.Red() && tally.Runs == len(r.oldTests)
}

// checkStillRuns compares a test that ran at the revision with today's run. Running has the declarations of that run.
func (f *frozenCheck) checkStillRuns(s *lang.Suite, r *frozenRuns, test runner.Test, running map[*source.Decl]bool) {
	old, current := s.Locate(f.branch.Old, test), r.onNew.Test(test.Name)
	var d *source.Decl
	if old != nil {
		d = f.branch.Current(old)
	}
	// Such a test runs under another name, or its source has been reported.
	removedOrMoved := old != nil && old.Role == source.Test &&
		(d == nil || running[d] && d.Key() != old.Key() || d.File.Path != old.File.Path)
	switch {
	case current == nil:
		if !removedOrMoved && (s.Selects() || len(r.onNew.Faults) == 0) {
			f.addStopped(r, d, test.Name, "left out of the run")
		}
	case current.Status == runner.Skipped:
		f.addStopped(r, d, test.Name, "skipped")
	default:
		for subtest, status := range test.Subtests {
			if status != runner.Skipped && current.Subtests[subtest] == runner.Skipped {
				f.addStopped(r, d, test.Name, "skipped in part")
			}
		}
	}
}

// checkUnloaded is for tests that were written first, and did not load at the revision. They must run today.
func (f *frozenCheck) checkUnloaded(s *lang.Suite, r *frozenRuns, running map[*source.Decl]bool) {
	for _, file := range s.Files {
		if len(engine.FaultsOf(r.atRevision, file)) == 0 || !s.Selects() || !f.engine.InBuild(f.branch.Old, file) {
			continue
		}
		for d := range f.engine.Layout.Source(file).Root.All() {
			if name, frozen := f.frozen[d]; frozen && !running[d] && !lang.IsExample(d) && !lang.MaySkip(d) {
				f.addStopped(r, d, name, "skipped or left out of the run")
			}
		}
	}
}

// addStopped adds a tampering that only the runs show, unless the test has one already or does not load. D may be nil.
func (f *frozenCheck) addStopped(r *frozenRuns, d *source.Decl, name, how string) {
	concerns := func(t *tampering) bool {
		return slices.Contains(t.tests, name) || slices.Contains(t.tests, f.frozen[d])
	}
	if d != nil && len(engine.FaultsOf(r.onNew, d.File.Path)) > 0 || slices.ContainsFunc(f.found, concerns) {
		return
	}
	t := tampering{what: "This test has been " + how}
	if d != nil {
		t.at = placeOf(d)
	}
	f.add(t, name)
}

// confirmReds runs a whole suite, and again while it fails, since one red could be chance.
func (p *Proof) confirmReds(
	ctx context.Context, code *engine.Code, s *lang.Suite, usual proc.Usage,
) ([]runner.Result, error) {
	return p.engine.Repeat(ctx, code, s, p.wholeSuite(usual), stopWhen(func(r runner.Result) bool { return r.Passed }))
}
