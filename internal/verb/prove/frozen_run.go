package prove

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var selfSkipping = regexp.MustCompile(`(?i)skip|xfail|todo`)

// results holds one suite's runs.
type results struct {
	now, then runner.Result
	unbent    []runner.Result // of the frozen tests on today's code
}

// compareRuns finds the frozen tests that no longer run, or are helped to pass, by whatever means, and returns how many do.
func (f *freeze) compareRuns(ctx context.Context) (ran int, err error) {
	then, err := f.t.Code(f.branch.OldTree())
	if err != nil {
		return 0, err
	}
	defer then.Close()
	oldTests := f.branch.OldTests()
	unbent, err := f.t.Code(oldTests)
	if err != nil {
		return 0, err
	}
	defer unbent.Close()
	suites, all := f.t.Testable(), map[*lang.Suite]*results{}
	for _, s := range suites {
		all[s] = &results{}
	}
	err = pool.Each(ctx, f.t.Pool, suites, func(ctx context.Context, s *lang.Suite) (err error) {
		request := engine.Scenario{Limits: f.t.Limits(proc.Usage{}), Alone: true}
		if all[s].now, err = f.t.Run(ctx, f.t.Current, s, request); err != nil {
			return err
		}
		request.Limits = f.t.Limits(all[s].now.Usage)
		all[s].then, err = f.t.Run(ctx, then, s, request)
		// One red could be chance.
		for again := len(oldTests) > 0; again && err == nil; again = len(all[s].unbent) < leastRuns && !all[s].unbent[len(all[s].unbent)-1].Passed {
			var result runner.Result
			result, err = f.t.Run(ctx, unbent, s, request)
			all[s].unbent = append(all[s].unbent, result)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for _, s := range suites {
		ran += f.compareRun(s, all[s])
	}
	return ran, nil
}

func (f *freeze) compareRun(s *lang.Suite, r *results) (ran int) {
	then, now := r.then, r.now
	running := map[*source.Decl]bool{}
	var reds []string
	for _, test := range now.Tests {
		if test.Status != runner.Skipped {
			running[s.Locate(f.t.Layout, test)] = true
		}
		if test.Status == runner.Failed && s.Matches(f.Pattern, test.Name) {
			reds = append(reds, test.Name)
		}
	}
	stopped := func(d *source.Decl, name, how string) {
		if d != nil && len(engine.FaultsOf(now, d.File.Path)) > 0 || slices.ContainsFunc(f.found, func(t *tampering) bool {
			return slices.Contains(t.tests, name) || slices.Contains(t.tests, f.frozen[d])
		}) {
			return
		}
		t := tampering{what: "This test has been " + how}
		if d != nil {
			t.at = placeOf(d)
		}
		f.add(t, name)
	}
	for _, test := range now.Tests {
		redAlways := !slices.ContainsFunc(r.unbent, func(result runner.Result) bool {
			return result.Test(test.Name) == nil || result.Test(test.Name).Status != runner.Failed
		})
		if test.Status == runner.Passed && len(r.unbent) > 0 && redAlways && s.Matches(f.Pattern, test.Name) {
			stopped(s.Locate(f.t.Layout, test), test.Name, "made to pass by a change to the scaffolding or the settings")
		}
	}
	for _, test := range then.Tests {
		if test.Status == runner.Skipped || !s.Matches(f.Pattern, test.Name) {
			continue
		}
		old, current := s.Locate(f.branch.Old, test), now.Test(test.Name)
		var d *source.Decl
		if old != nil {
			d = f.branch.Now(old)
		}
		switch ran++; {
		case current != nil && current.Status == runner.Skipped:
			stopped(d, test.Name, "skipped")
		case current == nil && old != nil && old.Role == source.Test && (d == nil || running[d] && d.Key() != old.Key() || d.File.Path != old.File.Path):
		case current == nil && (s.Selects() || len(now.Faults) == 0):
			stopped(d, test.Name, "left out of the run")
		case current != nil:
			for row, status := range test.Rows {
				if status != runner.Skipped && current.Rows[row] == runner.Skipped {
					stopped(d, test.Name, "skipped in part")
				}
			}
		}
	}
	// Tests that were written first may not have loaded then.
	for _, file := range s.Files {
		for d := range f.t.Layout.Source(file).Root.All() {
			unloaded := len(engine.FaultsOf(then, file)) > 0 && s.Selects() && f.t.Built(f.branch.Old, file)
			if name, frozen := f.frozen[d]; frozen && unloaded && !running[d] && !strings.HasPrefix(d.Name, "Example") {
				if !selfSkipping.MatchString(d.Text()) {
					stopped(d, name, "skipped or left out of the run")
				}
			}
		}
	}
	for _, result := range append(r.unbent, then) {
		if denial := result.Denial(); denial != "" {
			f.t.Report.Problems = append(f.t.Report.Problems, fmt.Sprintf("Some tests of %s could not be tried as they were: %s.", s.Name, denial))
			break
		}
	}
	if len(now.Faults) > 0 {
		f.t.Report.Problems = append(f.t.Report.Problems, fmt.Sprintf("Some tests of %s do not run, so they may have been skipped: %s", s.Name, report.Gist(now.Faults[0].Message)))
	}
	if len(reds) > 0 {
		f.t.Report.Add(report.Finding{Kind: notGreen, Level: report.LevelNote, Tests: reds, Message: "Still red: " + report.List(reds) + ".", Command: f.t.Command("prove", "--frozen", f.Frozen)}, "")
	}
	return ran
}
