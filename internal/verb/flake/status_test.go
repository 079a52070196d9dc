package flake

import (
	"fmt"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// runsOf reads one test's runs, such as "+-~": it passes, fails or is skipped. The first is in the suite's own order.
func runsOf(runs string) *suiteRuns {
	var results []runner.Result
	for _, mark := range runs {
		test := runner.Test{Name: "a", Status: runner.Passed}
		if mark == '-' {
			test.Status, test.Failures = runner.Failed, []runner.Failure{{Message: "wrong"}}
		} else if mark == '~' {
			test.Status = runner.Skipped
		}
		results = append(results, runner.Result{Tests: []runner.Test{test}})
	}
	return &suiteRuns{Suite: &lang.Suite{Runner: "junit"}, wanted: []string{"a"}, first: results[0], results: results[1:]}
}

func TestTheFirstRunCountsOnlyIfItAloneDisagrees(t *testing.T) {
	for runs, want := range map[string]string{
		"+++": "stable 0/2", "---": "failing 2/2", "~~~": "skipped 0/0",
		"++-": "flaky 1/2", "-+-": "flaky 1/2", "-++": "flaky 1/3", "+--": "flaky 2/3",
	} {
		e := &engine.Engine{Report: report.New("flake"), Layout: enginetest.Layout("")}
		enginetest.Same(t, (&repeater{engine: e}).reportTests(t.Context(), runsOf(runs)), nil)
		row := e.Report.Tests[0]
		enginetest.Same(t, fmt.Sprintf("%s %d/%d", row.Status, row.Failures, row.Runs), want)
		hasFinding := slices.ContainsFunc(e.Report.Findings, func(f report.Finding) bool { return f.Kind == row.Status })
		enginetest.Same(t, hasFinding, row.Failures > 0)
	}
}

func TestAListIsCutDownToWhatIsNeeded(t *testing.T) {
	list := []string{"a", "b", "c", "d", "e"}
	needsTwo := func(rest []string) bool { return slices.Contains(rest, "b") && slices.Contains(rest, "e") }
	enginetest.Same(t, fmt.Sprint(minimize(list, needsTwo)), "[b e]")
	enginetest.Same(t, len(minimize(list, func([]string) bool { return true })), 1)
}
