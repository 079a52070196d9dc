package flake

import (
	"context"
	"fmt"
	"math"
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

// replays is how often an order must give the same result to be taken for its cause.
const replays = 3

// tally counts a test's own results. The run in the suite's own order counts if it is the only red.
func (s *series) tally(name string) (t engine.Tally) {
	for _, result := range s.results {
		result.Faults = nil
		t.Add(s.Suite, result, name)
	}
	if first := (runner.Result{Tests: s.first.Tests}); t.Reds == 0 && engine.Outcome(s.Suite, first, name).Reds > 0 || t.Red() && engine.Outcome(s.Suite, first, name).Green() {
		t.Add(s.Suite, first, name)
	}
	return t
}

func (r *run) judge(ctx context.Context, s *series) error {
	if err := r.separate(ctx, s); err != nil {
		return err
	}
	for _, test := range s.first.Tests {
		t, wanted := s.tally(test.Name), slices.Contains(s.wanted, test.Name)
		row := report.Test{Name: test.Name, Status: stable, Package: s.Name, Repeats: &report.Repeats{Runs: t.Runs, Failures: t.Reds}}
		if d := s.Locate(r.t.Layout, test); d != nil {
			row.File, row.Line = d.File.Path, d.Line()
		}
		f := report.Finding{Level: report.LevelFail, File: row.File, Line: row.Line, Tests: []string{test.Name}, Command: r.again(s, r.Seed, r.Runs)}
		rate := fmt.Sprintf("%s failed %d of %d runs (%.3g%%)", s.Short(test.Name), t.Reds, t.Runs, 100*float64(t.Reds)/float64(max(1, t.Runs)))
		switch {
		case t.Runs == 0:
			row.Status = skipped
		case t.Red():
			f.Kind, f.Message = failing, rate+"."
		case t.Mixed() && (wanted || r.Since != ""):
			o, err := r.narrow(ctx, s, test.Name)
			if err != nil {
				return err
			}
			if f.Kind, f.Message = flaky, rate+", with nothing changed."; o != nil {
				f.Kind, f.Message = orderDependent, rate+". "+o.words(s)
				f.Command = r.again(s, o.seed, 1, append(slices.Clone(o.culprits), test.Name)...)
				// A test of the change can be what upsets an old one.
				wanted = wanted || slices.ContainsFunc(o.culprits, func(name string) bool { return slices.Contains(s.wanted, name) })
			}
		}
		if !wanted {
			continue
		} else if row.Status == skipped {
			r.t.Note(test.Name, report.Skipped)
		} else if t.Reds > 0 {
			row.FailedAt, row.Message = engine.Place(r.t.Layout, t.Failures[0]).String(), t.Failures[0].Message
			row.Status, f.Message = f.Kind, f.Message+"\n"+said(row.FailedAt, row.Message)
			r.t.Report.Add(f, "")
		}
		r.t.Report.Tests = append(r.t.Report.Tests, row)
	}
	r.judgeRuns(s)
	return nil
}

func said(place, message string) string {
	if place == "" {
		return report.Gist(message)
	}
	return place + ": " + report.Gist(message)
}

// judgeRuns reports the runs that failed outside any test, other than as the first did for good.
func (r *run) judgeRuns(s *series) {
	var faults []runner.Failure
	for _, result := range s.results {
		if at := slices.IndexFunc(result.Faults, func(f runner.Failure) bool {
			return f.Phase == runner.Teardown || !slices.ContainsFunc(s.first.Faults, func(known runner.Failure) bool { return known.File == f.File })
		}); at >= 0 {
			faults = append(faults, result.Faults[at])
		}
	}
	if len(faults) == 0 {
		return
	}
	at := engine.Place(r.t.Layout, faults[0])
	f := report.Finding{Kind: flaky, Level: report.LevelFail, File: at.File, Line: at.Line, Command: r.again(s, r.Seed, r.Runs),
		Message: fmt.Sprintf("%d of %d runs of %s failed outside any test.\n%s", len(faults), r.Runs, s.Name, report.Gist(faults[0].Message))}
	if len(faults) == r.Runs {
		f.Kind = failing
	}
	r.t.Report.Add(f, s.Name)
}

// separate starts again, one run at a time, if tests fail only beside a copy of themselves, as those with a fixed port do.
func (r *run) separate(ctx context.Context, s *series) error {
	var reds []int
	for i, result := range s.results {
		if slices.ContainsFunc(result.Tests, func(t runner.Test) bool { return t.Status == runner.Failed && s.tally(t.Name).Mixed() }) {
			reds = append(reds, i)
		}
	}
	if len(reds) == 0 || r.Jobs == 1 {
		return nil
	}
	// So many passes in a row have a chance of one in a hundred, at the rate that was seen.
	needed := max(replays, int(math.Ceil(math.Log(0.01)/math.Log1p(-min(0.9, float64(len(reds))/float64(r.Runs))))))
	if needed > r.Runs {
		return nil
	}
	var clashing []string
	for _, name := range s.wanted {
		if s.tally(name).Mixed() {
			clashing = append(clashing, name)
		}
	}
	for i := 0; i < needed && len(clashing) > 0; i++ {
		selection := s.selection
		selection.Seed = r.Seed + int64(reds[i%len(reds)])
		result, err := r.once(ctx, s, selection, true)
		if err != nil {
			return err
		}
		clashing = slices.DeleteFunc(clashing, func(name string) bool { return !engine.Outcome(s.Suite, result, name).Green() })
	}
	if len(clashing) == 0 {
		return nil
	}
	together := *s
	s.alone = true
	if err := r.repeat(ctx, s); err != nil {
		return err
	}
	// Only a difference that chance cannot explain clears a test.
	for _, name := range clashing {
		if t := together.tally(name); t.Reds < 7 && s.tally(name).Green() {
			s.results = together.results
			return nil
		}
	}
	if clashing = slices.DeleteFunc(clashing, func(name string) bool { return !s.tally(name).Green() }); len(clashing) > 0 {
		r.t.Report.Add(report.Finding{Kind: "clashes-with-itself", Level: report.LevelNote, Tests: clashing, Command: r.again(s, r.Seed, r.Runs),
			Message: "Failing only beside a second run of the same tests, as with a fixed port or path: " + report.List(clashing) + ". The counts are of runs made one at a time."}, "")
	}
	return nil
}
