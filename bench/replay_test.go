package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

func TestManifestsKeepTheirProportions(t *testing.T) {
	projects, err := readProjects("", "")
	if err != nil {
		t.Fatal(err)
	}
	count, changes := map[string]int{}, map[string]int{}
	for _, p := range projects {
		if p.registry().unpack == "" || p.Package == "" || p.Credit == "" || p.testCommand() == "" ||
			len(p.Changes) == 0 || slices.ContainsFunc(p.Tests, func(s string) bool { return !doublestar.ValidatePattern(s) }) {
			t.Errorf("this project is not complete: %+v", p)
		}
		count[p.set]++
		count[p.set+" "+p.Registry]++
		changes[p.set] += len(p.Changes)
	}
	if len(projects) < 12 || 3*count[heldOut] < len(projects) || changes[tuning]+changes[heldOut] < 40 ||
		changes[heldOut] < 21 {
		t.Errorf("too few projects (%v) or changes (%v)", count, changes)
	}
	for name := range registries {
		if count[tuning+" "+name] < 1 || count[heldOut+" "+name] < 2 {
			t.Errorf("too few projects of %s: %v", name, count)
		}
	}
	places := map[string]bool{}
	for _, s := range scenariosOf(projects) {
		if places[s.name()] {
			t.Errorf("two scenarios share %s", s.name())
		}
		places[s.name()] = true
	}
}

func TestProjectsAreChosenBySetAndName(t *testing.T) {
	if projects, err := readProjects(tuning, "semver"); err != nil || len(projects) != 1 || projects[0].Name != "semver" {
		t.Errorf("got %+v, %v", projects, err)
	}
	for _, choice := range [][2]string{{heldOut, "semver"}, {"neither", ""}, {"", "nothing"}} {
		if _, err := readProjects(choice[0], choice[1]); err == nil {
			t.Errorf("%q chose a project", choice)
		}
	}
}

func writeRelease(t *testing.T, files map[string]string) string {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTheUntestedSideKeepsTheOldTests(t *testing.T) {
	before := writeRelease(t, map[string]string{"a.go": "old", "gone.go": "old", "tests/gone.py": "old",
		"a_test.go": "func TestRed(t) func TestBroken(t) func TestBrokenToo(t)", "test.js": "it('is (broken)', f)"})
	after := writeRelease(t, map[string]string{"a.go": "new", "b.go": "new", "b_test.go": "new", "cases/b": "new",
		"a_test.go": "func TestRed(t) func TestBroken(t) func TestNew(t)", "test.js": "it('is (broken)', f)"})
	p := project{Name: "shop", Tests: []string{"cases/**"}, Red: []string{"TestRed"}}
	c := change{From: "1", To: "2", Broke: []string{"TestBroken", "is (broken)"}}
	b := workbench{t.Context(), t.TempDir()}
	for side, want := range map[string]string{
		shipped: "M a.go M a_test.go A b.go A b_test.go A cases/b D gone.go D tests/gone.py " +
			"func noTestRed(t) func TestBroken(t) func TestNew(t)it('is (broken)', f)",
		untested: "M a.go A b.go D gone.go " +
			"func noTestRed(t) func noTestBroken(t) func TestBrokenToo(t)it.skip('is (broken)', f)",
	} {
		s := scenario{p, c, side}
		if err := b.branch(s, before, after); err != nil {
			t.Fatal(err)
		}
		out, err := output(b.commandIn(s, "sh", "-c",
			"git status --porcelain && git diff --no-renames --name-status main && cat a_test.go test.js"))
		if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", side, got, err, want)
		}
	}
}

func TestReportsAreKeptAndSummed(t *testing.T) {
	const failed = `{"schema": 1, "command": "check", "verdict": "fail", "findings": [
		{"kind": "survived", "level": "fail", "witness": {"call": "f(1)"}}, {"kind": "survived", "level": "fail"},
		{"kind": "uncovered", "level": "fail"}, {"kind": "survived", "level": "note", "witness": {"call": "f(2)"}}]}`
	const passed = `{"schema": 1, "command": "check", "verdict": "pass"}`
	b := workbench{t.Context(), t.TempDir()}
	shop, cart := project{Name: "shop", set: tuning}, project{Name: "cart", set: tuning}
	var outcomes []outcome
	for _, run := range []struct {
		scenario
		report string
	}{
		{scenario{shop, change{To: "2"}, shipped}, passed},
		{scenario{shop, change{To: "2"}, untested}, failed},
		{scenario{shop, change{To: "3"}, untested}, ""},
		{scenario{cart, change{To: "2"}, untested}, failed},
		{scenario{project{Name: "till", set: heldOut}, change{To: "2"}, untested}, passed},
	} {
		// sh stands for plumbline: it runs the file that is named like the command.
		script := fstest.MapFS{"check": {Data: []byte("printf %s '" + run.report + "'; exit 1")}}
		if err := os.CopyFS(b.repository(run.scenario), script); err != nil {
			t.Fatal(err)
		}
		o, err := b.checkScenario("sh", run.scenario)
		if err != nil {
			t.Fatal(err)
		} else if kept, err := os.ReadFile(filepath.Join(b.dir, run.name()+".json")); string(kept) != run.report {
			t.Errorf("%s: kept %q, %v", run.name(), kept, err)
		}
		o.took = 2 * time.Second
		outcomes = append(outcomes, o)
	}
	got := slices.DeleteFunc(strings.Split(tables(outcomes), "\n"), func(line string) bool {
		return line == "" || strings.HasPrefix(line, "| Project") || strings.HasPrefix(line, "|---")
	})
	want := []string{
		"tuning, shipped:",
		"| shop | 1 | 1 | 0 | 0 | 0 | 0 | 2 |  |",
		"| All | 1 | 1 | 0 | 0 | 0 | 0 | 2 |  |",
		"tuning, untested:",
		"| shop | 2 | 0 | 1 | 1 | 3 | 1 | 4 | 2 survived, 1 uncovered |",
		"| cart | 1 | 0 | 1 | 0 | 3 | 1 | 2 | 2 survived, 1 uncovered |",
		"| All | 3 | 0 | 2 | 1 | 6 | 2 | 6 | 4 survived, 2 uncovered |",
		"held-out, untested:",
		"| till | 1 | 1 | 0 | 0 | 0 | 0 | 2 |  |",
		"| All | 1 | 1 | 0 | 0 | 0 | 0 | 2 |  |",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
