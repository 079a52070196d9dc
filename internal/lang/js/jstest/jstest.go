// Package jstest runs small JavaScript projects for the tests of the runners.
package jstest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all" // the runners
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Project runs the tests of one of its suites.
type Project struct {
	Suite int

	t *testing.T
	e *engine.Engine
}

// With lays out an archive, with the node_modules of [enginetest.Mocha], and does some work in it.
func With(t *testing.T, files string, work func(Project)) {
	t.Helper()
	WithModules(t, enginetest.Mocha, files, work)
}

// WithModules is With for another node_modules.
func WithModules(t *testing.T, install func() (string, error), files string, work func(Project)) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs node")
	}
	enginetest.Needs(t, "node")
	modules, err := install()
	if err != nil {
		t.Fatal(err)
	}
	root := enginetest.Repo(t, files+"\n-- .gitignore --\nnode_modules\n", "")
	if err := os.Symlink(modules, filepath.Join(root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	o := engine.Options{Dir: root, Jobs: 1, Timeout: time.Minute}
	worked := false
	r, err := engine.RunVerb(t.Context(), "test", o, &enginetest.Observer{}, func(e *engine.Engine) error {
		if worked = len(e.Suites) > 0; worked {
			work(Project{t: t, e: e})
		}
		return nil
	})
	if !worked {
		t.Fatalf("the project has no suite: %v %v", r, err)
	}
}

// OnPath puts a shell script on PATH.
func OnPath(t *testing.T, name, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// Try runs some of the tests.
func (p Project) Try(s runner.Selection) (runner.Result, error) {
	scenario := engine.Scenario{Selection: s, Limits: proc.Limits{CPU: time.Minute, Idle: 10 * time.Second}}
	return p.e.Run(p.t.Context(), p.e.Current, p.e.Suites[p.Suite], scenario)
}

// Run is Try for a run that is to give no error.
func (p Project) Run(s runner.Selection) runner.Result {
	p.t.Helper()
	result, err := p.Try(s)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Files returns those of each suite, in a line. One whose tests lie inside other content has a star.
func (p Project) Files() string {
	var lines []string
	for _, s := range p.e.Suites {
		line := s.Name + ":"
		for _, file := range s.Files {
			if line += " " + file; !p.e.Layout.IsTest(file) {
				line += "*"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// NotChecked returns the codes of what the report says was not checked.
func (p Project) NotChecked() string {
	var codes []string
	for _, entry := range p.e.Report.NotChecked {
		codes = append(codes, string(entry.Code))
	}
	return strings.Join(codes, " ")
}

var statuses = map[runner.Status]string{runner.Passed: "passed", runner.Failed: "failed", runner.Skipped: "skipped"}

// Expect compares a run with some lines, in any order. A test has its status, and then for each failure the phase,
// the kind and the innermost line of the project. A fault has its file, and then the same.
func (p Project) Expect(s runner.Selection, want string) {
	p.t.Helper()
	result := p.Run(s)
	var got, messages []string
	describe := func(line string, failures ...runner.Failure) {
		for _, f := range failures {
			line += strings.TrimRight(fmt.Sprint(", ", f.Phase, " ", f.Kind, " ", engine.Place(p.e.Layout, f)), " ")
			messages = append(messages, f.Message)
		}
		got = append(got, line)
	}
	for _, test := range result.Tests {
		describe(test.Name+": "+statuses[test.Status], test.Failures...)
	}
	for _, f := range result.Faults {
		describe(strings.TrimSpace("fault "+f.File), f)
	}
	var wanted []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		wanted = append(wanted, strings.TrimSpace(line))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(wanted))) {
		p.t.Errorf("got\n%s\nwant\n%s\nmessages: %q", strings.Join(got, "\n"), strings.Join(wanted, "\n"), messages)
	}
	if red := strings.Contains(want, ": failed") || strings.Contains(want, "fault"); result.Passed == red {
		p.t.Errorf("the run has Passed = %v", result.Passed)
	}
}

// ExpectShuffles checks that seeds give orders that differ and repeat, and that outlast a test being left out.
func (p Project) ExpectShuffles() {
	p.t.Helper()
	order := func(s runner.Selection) (names []string) {
		result := p.Run(s)
		for _, test := range result.Tests {
			names = append(names, test.Name)
		}
		if !result.Passed {
			p.t.Errorf("seed %d: %+v", s.Seed, result)
		}
		return names
	}
	own := order(runner.Selection{})
	for seed := int64(1); seed < 10; seed++ {
		shuffled := order(runner.Selection{Seed: seed})
		if len(shuffled) != len(own) {
			p.t.Fatalf("seed %d runs %q of %q", seed, shuffled, own)
		}
		if shuffled[0] == own[0] {
			continue
		}
		if fewer := order(runner.Selection{Seed: seed, Only: shuffled[1:]}); !slices.Equal(fewer, shuffled[1:]) {
			p.t.Errorf("seed %d gives %q, and then %q", seed, shuffled, fewer)
		}
		return
	}
	p.t.Errorf("the first test is always %q", own[0])
}
