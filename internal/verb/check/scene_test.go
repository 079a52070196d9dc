package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

var lines, told = enginetest.Lines, enginetest.Render

// tree has the Go packages top, which imports low, and far; and Python and JavaScript, of which only the first has
// tests.
const tree = `
-- go/go.mod --
module m
-- go/top/a.go --
package top
import "m/low"
const file = "read.md"
-- go/top/a_test.go --
package top
-- go/low/a.go --
package low
func One() {}
func Two() {
	print(1)
}
-- go/far/a_test.go --
package far
-- py/a.py --
x = 1
-- py/test_a.py --
-- js/a.js --
let x = 1
`

// newScene returns a run on a change to that tree, which is held in memory. It starts nothing.
func newScene(change string) *run {
	b := enginetest.Branch(tree, change)
	t := &engine.Engine{Report: report.New("check"), Layout: b.New, Suites: []*lang.Suite{
		{Name: "top", Runner: "go", Dir: "go/top", Files: []string{"go/top/a_test.go"}},
		{Name: "low", Runner: "go", Dir: "go/low"},
		{Name: "far", Runner: "go", Dir: "go/far", Files: []string{"go/far/a_test.go"}},
		{Name: "py", Runner: "pytest", Dir: "py", Files: []string{"py/test_a.py"}}, {Name: "js", Runner: "jest", Dir: "js"},
	}}
	t.Report.Base = "0123456789abcdef"
	return &run{engine: t, branch: b, proof: prove.New(t, b, prove.Options{})}
}

// finding returns one whose message is its kind. It fails if that is followed by a !.
func finding(kind, file string, line int, tests ...string) report.Finding {
	kind, fails := strings.CutSuffix(kind, "!")
	return report.Finding{Kind: kind, Level: map[bool]report.Level{true: report.LevelFail, false: report.LevelNote}[fails],
		File: file, Line: line, Tests: tests, Message: kind}
}

// kinds writes those of a report's findings, in the same way.
func kinds(r *report.Report) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, f.Kind+map[report.Level]string{report.LevelFail: "!"}[f.Level])
	}
	return strings.Join(all, " ")
}

var shortcutStages = []string{silencedStage, weakenedStage, specialCaseStage, riggedStage}

// course writes each stage's summary, and its reason unless it ran. It leaves out those that are not configured,
// and those for shortcuts unless they ran.
func course(r *report.Report) string {
	all := []string{fmt.Sprintf("%s [%s]", r.Verdict, kinds(r))}
	for _, s := range r.Stages {
		if s.Status == report.StageRan {
			all = append(all, s.Name+": "+s.Summary)
		} else if s.Reason != report.NotConfigured && !slices.Contains(shortcutStages, s.Name) {
			all = append(all, fmt.Sprintf("%s %s: %s", s.Name, s.Status, s.Text))
		}
	}
	return strings.Join(append(all, r.Problems...), "\n")
}
