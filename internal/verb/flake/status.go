package flake

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// The statuses of a test. All but the first two are kinds of finding too.
const (
	stable         = "stable"
	skipped        = "skipped"
	flaky          = "flaky"
	failing        = "failing"
	orderDependent = "order-dependent"
)

// ownTally counts a test's own results in some runs. Their faults are reported apart.
// A pass that took a retry counts as a failure too.
func (s *suiteRuns) ownTally(name string, results ...runner.Result) (t engine.Tally) {
	for _, result := range results {
		result.Faults = nil
		t.Add(s.Suite, result, name)
	}
	t.Runs, t.Reds, t.Failures = t.Runs+len(t.Retried), t.Reds+len(t.Retried), slices.Concat(t.Failures, t.Retried)
	return t
}

// tally counts the shuffled runs. The run in the suite's own order counts too if it is the only red, or the only pass.
func (s *suiteRuns) tally(name string) engine.Tally {
	t, first := s.ownTally(name, s.results...), s.ownTally(name, s.first)
	if t.Reds == 0 && first.Reds > 0 || t.Red() && first.Green() {
		return s.ownTally(name, append(slices.Clone(s.results), s.first)...)
	}
	return t
}

func (r *repeater) reportTests(ctx context.Context, s *suiteRuns) error {
	for _, test := range s.first.Tests {
		t, wanted := s.tally(test.Name), slices.Contains(s.wanted, test.Name)
		var dependency *orderDependency
		if t.Mixed() && (wanted || r.Since != "") {
			var err error
			if dependency, err = r.findOrder(ctx, s, test.Name); err != nil {
				return err
			}
		}
		// A test of the change can be what upsets an old one.
		isWanted := func(name string) bool { return slices.Contains(s.wanted, name) }
		if wanted || dependency != nil && slices.ContainsFunc(dependency.after, isWanted) {
			r.reportTest(s, test, t, dependency)
		}
	}
	return nil
}

// reportTest adds a test's row, and its finding if it has failed. The dependency may be nil.
func (r *repeater) reportTest(s *suiteRuns, test runner.Test, t engine.Tally, dependency *orderDependency) {
	e := r.engine
	row := report.Test{Name: test.Name, Status: stable, Package: s.Name}
	row.Repeats = &report.Repeats{Runs: t.Runs, Failures: t.Reds}
	if d := s.Locate(e.Layout, test); d != nil {
		row.File, row.Line = d.File.Path, d.Line()
	}
	command := r.command(s, r.Seed, r.Runs)
	kind, rest := failing, "."
	switch {
	case t.Runs == 0:
		row.Status = skipped
		e.NoteUnchecked(test.Name, report.Skipped)
	case t.Red():
	case dependency != nil:
		kind, rest = orderDependent, ". "+dependency.explain(s)
		command = r.command(s, dependency.seed, 1, append(slices.Clone(dependency.after), test.Name)...)
	case t.Mixed():
		kind, rest = flaky, ", with nothing changed."
	}
	if t.Reds > 0 {
		row.Status = kind
		row.FailedAt, row.Message = engine.Place(e.Layout, t.Failures[0]).String(), t.Failures[0].Message
		rate := 100 * float64(t.Reds) / float64(t.Runs)
		e.Report.Add(report.Finding{
			Kind: kind, Level: report.LevelFail, File: row.File, Line: row.Line, Tests: []string{test.Name},
			Command: command,
			Message: fmt.Sprintf("%s failed %d of %d runs (%.3g%%)%s\n%s",
				s.Short(test.Name), t.Reds, t.Runs, rate, rest, withPlace(row.FailedAt, report.Gist(row.Message))),
		}, "")
	}
	e.Report.Tests = append(e.Report.Tests, row)
}

func withPlace(place, message string) string {
	if place == "" {
		return message
	}
	return place + ": " + message
}

// reportRunFailures reports the runs that failed outside any test, but not for a file that never loads.
func (r *repeater) reportRunFailures(s *suiteRuns) {
	isNew := func(f runner.Failure) bool {
		sameFile := func(known runner.Failure) bool { return known.File == f.File }
		return f.Phase == runner.Teardown || !slices.ContainsFunc(s.first.Faults, sameFile)
	}
	var faults []runner.Failure
	for _, result := range s.results {
		if at := slices.IndexFunc(result.Faults, isNew); at >= 0 {
			faults = append(faults, result.Faults[at])
		}
	}
	if len(faults) == 0 {
		return
	}
	at := engine.Place(r.engine.Layout, faults[0])
	f := report.Finding{
		Kind: flaky, Level: report.LevelFail, File: at.File, Line: at.Line, Command: r.command(s, r.Seed, r.Runs),
		Message: fmt.Sprintf("%d of %d runs of %s failed outside any test.\n%s",
			len(faults), r.Runs, s.Name, report.Gist(faults[0].Message)),
	}
	if len(faults) == r.Runs {
		f.Kind = failing
	}
	r.engine.Report.Add(f, s.Name)
}
