package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAStageHasWorkOnlyForSomeChanges(t *testing.T) {
	const code = "-- py/a.py --\nx = 2"
	probes := func(r *run) { r.engine.Config.Probes = make([]config.Probe, 1) }
	for _, c := range []struct {
		change  string
		prepare func(*run)
		want    string
	}{
		{"-- README.md --\n", probes, "audit"},
		{"-- README.md --\n", func(r *run) { r.Fix = true }, "baseline prove audit"},
		{code, probes, "baseline prove audit probe mutate hunks blindspots"},
		{"-- js/a.js --\nlet x = 2", nil, "baseline prove audit mutate hunks blindspots"},
		{"-- go/low/b.go --\npackage low\nvar x = 1", nil, "baseline prove audit mutate hunks"},
		{"-- a.rb --\nx = 1\n-- py/a.py --\nx = 1 # one\n-- js/a.js --\ngone", nil, "baseline prove audit hunks blindspots"},
		{"-- py/a.py --\nx = 1 # one", nil, "baseline prove audit blindspots"},
		{"-- js/a.test.js --\nit('a', () => {})", nil, "baseline prove audit blindspots"},
		{"-- plumbline.toml.old --\n-- docs/plumbline.toml.md --\n", func(r *run) { r.engine.Suites = nil }, "audit"},
		{"-- README.md --\n", func(r *run) { r.engine.Config.Reviewers = make([]config.Reviewer, 1) }, "review audit"},
		{"-- plumbline.toml --\n", nil, "gate review audit"},
		{"-- plumbline.toml --\n", func(r *run) { r.CodeOnly = true }, "audit"},
		{"-- README.md --\n", func(r *run) { r.engine.Config.Checks = make([]config.Check, 1) }, "gate audit"},
		{"-- README.md --\n", func(r *run) { r.engine.Config.Deferred = make([]config.Deferred, 1) }, "gate audit"},
		{"-- README.md --\n", func(r *run) { r.branch.Changes[0].Old = config.Name }, "gate review audit"},
	} {
		r := newScene(c.change)
		if c.prepare != nil {
			c.prepare(r)
		}
		var busy []string
		for _, s := range stages {
			if s.idle(r).Code == "" {
				busy = append(busy, s.name)
			}
		}
		if strings.Join(busy, " ") != c.want {
			t.Errorf("%s: %v", c.change, busy)
		}
	}
	lines(t, newScene("-- py/a.py --\nx = 1 # one").noMutants().Text,
		"the code changes only in its names, comments or layout")
	r := newScene("-- README.md --\n-- go/top/a_test.go --\ngone")
	lines(t, fmt.Sprint(r.noCode().Text, " ", r.since()), "the change has no code 0123456789ab")
	lines(t, newScene("-- README.md --\n").nothingToRecord().Text, "the change has no code")
}

func TestAnAnalyzersCommandKeepsOnlyTheFlagsThatItHas(t *testing.T) {
	for command, want := range map[string]string{auditStage: "x --tags=a", blindspotsStage: "x --tags=a '--skip=a b'"} {
		f := report.Finding{Command: report.Command{Args: []string{"x", "--race", "--tags=a", "--skip=a b"}}}
		r, rep := &run{}, &report.Report{Command: command, Findings: []report.Finding{f}}
		r.Flags = []string{"--race", "--tags=a", "--skip=a b"}
		r.dropForeignFlags(rep)
		enginetest.Same(t, rep.Findings[0].Command.String(), want)
	}
}

func TestTheGateAndTheReviewsCountIfTheyAreOrWereConfigured(t *testing.T) {
	const required = "[[check]]\nname = \"c\"\nrun = \"true\"\n[[reviewer]]\nname = \"r\"\nrun = \"true\"\n"
	for _, c := range []struct{ main, change, want string }{
		{"", required, "fail [never-ran! *!] 1"}, {required, "", "fail [weakened! review-weakened] 0"},
		{"", "# nothing", "pass [] 0"},
	} {
		r, _ := checkIn(t, enginetest.Repo(t, "-- plumbline.toml --\n"+c.main, "-- plumbline.toml --\n"+c.change), Options{})
		lines(t, fmt.Sprintf("%s [%s] %d%s", r.Verdict, kinds(r), len(r.Checks), strings.Join(r.Problems, "")), c.want)
		for _, s := range r.Stages[7:9] {
			enginetest.Same(t, s.Status+s.Text,
				map[bool]string{
					true: report.StageNotChecked + report.NotConfigured.Text, false: report.StageRan,
				}[r.Verdict == report.Pass])
		}
	}
}

func TestEachStageLooksAtAGoModuleBelowTheRoot(t *testing.T) {
	root := enginetest.Repo(t, "-- sub/go.mod --\nmodule m\n\ngo 1.22\n-- other/go.mod --\nmodule o\n-- other/a.go "+
		"--\npackage o\nfunc F() {}\n"+
		"-- sub/old_test.go --\npackage m\nimport \"testing\"\nfunc TestOld(t *testing.T) { for range []int{} { if t == nil "+
		"{ t.Error() } } }", `
-- sub/a.go --
package m
func Over(n int) bool { return n > 10 }
func Under(n int) bool { return n < 0 } // plumbline:ignore it is a sample
-- sub/a_test.go --
package m
import "testing"
func TestOver(t *testing.T) {
	if !Over(50) || Over(1) || Under(1) { t.Error("wrong") }
	for range []int{} { if Over(2) { t.Error("dead") } }
}
// plumbline:guard it is a sample
func TestIdle(t *testing.T) {}
`)
	o := Options{}
	o.Flags = []string{"--race"}
	r, _ := checkIn(t, root, o)
	lines(t, course(r), "fail [survived! dead-assertion silenced silenced]", "baseline: 3 tests: 3 passed",
		"prove: 2 tests: 1 proven, 1 guard", "hunks: 1 hunk: 1 pinned",
		"mutate: 8 mutants: 4 accepted, 2 killed, 2 survived", "blindspots: 1 finding*", "audit: 0 findings",
		"silenced: 2 things *")
	lines(t, r.Findings[0].Repro+"\n"+r.Findings[1].Repro, "(cd sub && plumbline show *)", "plumbline blindspots --id *")
	enginetest.Same(t, strings.Contains(r.Findings[1].Command.String(), "--race"), false)
	enginetest.Same(t, slices.ContainsFunc(r.NotChecked, func(n report.NotChecked) bool {
		return strings.HasSuffix(n.What, " operator")
	}), false)
}

func TestTheGateAndTheReviewsGetTheRunsOptions(t *testing.T) {
	root := enginetest.Repo(t, "-- plumbline.toml --\n[[check]]\nname = \"c\"\nrun = \"true\"\n[[reviewer]]\nname "+
		"= \"r\"\nrun = \"true\"", "-- report.json --\n")
	tree := enginetest.Sh(t, root, "git rev-parse HEAD^{tree}")
	for _, work := range []func(*run, context.Context, *outcome) error{(*run).gate, (*run).review} {
		r, o := &run{Options: options(root, Options{}),
			engine: &engine.Engine{Config: config.Config{Reviewers: make([]config.Reviewer, 1)}}}, newOutcome()
		r.Outputs = []string{filepath.Join(root, "report.json")}
		lines(t, fmt.Sprint(work(r, t.Context(), o), o.report.Tree), "<nil>"+tree)
		r.Base = "none"
		lines(t, told(nil, work(r, t.Context(), o)), "usage: --base *")
		r.Base, r.From = "", []string{"none"}
		lines(t, told(nil, work(r, t.Context(), o)), "usage: --from *")
	}
}

func TestAuditReadsTheGoOnlyForAChangeThatBearsOnIt(t *testing.T) {
	const rule = "[[rule]]\nname = \"r\"\npattern = \"module\"\nfiles = [\"go.mod\"]\nonly_in = [\"go.mod\"]\n"
	for _, c := range []struct {
		config, change string
		reads          bool
	}{
		{rule, "-- a.txt --\n-- go.mod.txt --\n-- old.go.mod --\n", false}, {"", "-- plumbline.toml --\n#", false},
		{rule, "-- plumbline.toml --\n#\n" + rule, true}, {"", "-- go.mod --\nmodule n", true},
	} {
		inTrial(t,
			enginetest.Repo(t, "-- go.mod --\nmodule m\n-- a.go --\nnot Go\n-- hidden.sh --\n\x01\n-- plumbline.toml --\n"+
				c.config, c.change), Options{}, func(r *run) {
				if err := r.audit(t.Context(), newOutcome()); (err != nil) != c.reads || len(r.engine.Report.Findings) > 0 {
					t.Errorf("%q: %v, %s", c.change, err, told(r.engine.Report, nil))
				}
			})
	}
}

func TestMutantsThatTheBudgetLeavesOutMakeTheStagePartial(t *testing.T) {
	const code = "-- a.go --\npackage m\nfunc Old() bool { return true }\n"
	inTrial(t, enginetest.Repo(t, enginetest.Go+code, code+"func New() bool { return true }"), Options{}, func(r *run) {
		o := newOutcome()
		r.deadline = time.Now()
		lines(t, fmt.Sprintln(r.mutate(t.Context(), o), o.Status, o.Text, o.report.Conclusion),
			"<nil> partial the budget ran out 1 mutant: 1 skipped", "")
		stopped, stop := context.WithCancel(t.Context())
		stop()
		r.deadline = time.Time{}
		lines(t, fmt.Sprintln(r.mutate(stopped, o), o.Status, o.Text), "<nil> partial interrupted", "")
		lines(t, fmt.Sprint(r.blindspots(stopped, o) != nil), "true")
	})
}
