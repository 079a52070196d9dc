package pytest_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

const newest = "9.1.1"

type quiet struct{}

func (quiet) Stage(string)    {}
func (quiet) Judged(int, int) {}
func (quiet) Warn(string)     {}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needsPytest(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs pytest")
	}
	enginetest.Needs(t, "pytest")
}

// open gives some work the engine of a project in testdata, with more files. A file in want/ holds what is expected.
func open(t *testing.T, name, more string, work func(e *engine.Engine, want func(name, got string))) {
	archive, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	check(t, err)
	options := engine.Options{Dir: enginetest.Repo(t, string(archive)+more, ""), Jobs: 1}
	check(t, engine.WithEngine(t.Context(), report.New("test"), options, quiet{}, func(e *engine.Engine) error {
		work(e, func(name, got string) {
			t.Helper()
			enginetest.Same(t, got, string(e.Layout.Text("want/"+name)))
		})
		return nil
	}))
}

// filesOf has a line for each test file, with the folder of its suite.
func filesOf(e *engine.Engine) (text string) {
	for _, file := range e.Layout.Files {
		for _, s := range e.Suites {
			if slices.Contains(s.Files, file) && e.Layout.Collected(file) == layout.InSource {
				text += s.Dir + ": " + file + " in source\n"
			} else if slices.Contains(s.Files, file) {
				text += s.Dir + ": " + file + "\n"
			}
		}
	}
	return text
}

// describe has a line for each test and fault, with the phase and the kind of each failure, and any subtests.
func describe(r runner.Result) string {
	statuses := map[runner.Status]string{runner.Passed: "passed", runner.Failed: "failed", runner.Skipped: "skipped"}
	var lines []string
	for _, test := range r.Tests {
		line := test.Name + " " + statuses[test.Status]
		for _, f := range test.Failures {
			line += fmt.Sprintf(" %s/%s", f.Phase, f.Kind)
		}
		for _, name := range slices.Sorted(maps.Keys(test.Subtests)) {
			line += fmt.Sprintf(", %s %s", name, statuses[test.Subtests[name]])
		}
		lines = append(lines, line+"\n")
	}
	for _, f := range r.Faults {
		lines = append(lines, "fault "+f.File+": "+f.Message+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func mutantsOf(t *testing.T, e *engine.Engine) (text string) {
	r, err := mutate.RunIn(t.Context(), e, mutate.Options{Dir: e.Dir, Jobs: 1, Operators: []string{"arithmetic"}})
	check(t, err)
	for _, m := range r.Mutants {
		text += fmt.Sprintln(m.Function, m.Status)
	}
	for _, n := range r.NotChecked {
		if n.Code == report.StartedAgain.Code {
			text += n.Reason.Text + "\n"
		}
	}
	return text + strings.Join(r.Problems, "\n")
}

func useVersion(t *testing.T, version string) {
	dir, err := enginetest.PytestWithPlugins(version)
	check(t, err)
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestEachVersionGivesItsOwnResultsWithTheCommonPlugins(t *testing.T) {
	needsPytest(t)
	for version := range enginetest.PytestVersions {
		t.Run(version, func(t *testing.T) {
			useVersion(t, version)
			open(t, "plugins", "", func(e *engine.Engine, want func(name, got string)) {
				want("files", filesOf(e))
				old, err := e.Code(layout.Variant{"calc.py": e.Layout.Text("want/calc.txt")})
				check(t, err)
				result, err := e.Run(t.Context(), old, e.Suites[0], engine.Scenario{})
				check(t, err)
				want("old", describe(result))
				if version == newest { // with all plugins, each start is slow
					want("mutants", mutantsOf(t, e))
				}
			})
		})
	}
}

// The plugin flaky cannot be used beside pytest-rerunfailures.
func TestAnAttemptThatIsNotLoggedIsStillReported(t *testing.T) {
	needsPytest(t)
	useVersion(t, newest)
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	t.Setenv("PYTEST_PLUGINS", "flaky.flaky_pytest_plugin")
	const test = "-- test_saved.py --\nfrom flaky import flaky\nruns = [1, 0]\n@flaky\ndef test_a(): assert runs.pop()\n"
	open(t, "saved", test, func(e *engine.Engine, _ func(name, got string)) {
		result, err := e.Run(t.Context(), e.Current, e.Suites[0], engine.Scenario{})
		check(t, err)
		enginetest.Same(t, describe(result), "test_saved.py::test_a passed body/check\n")
	})
}

func TestTheProjectsOwnSettingsChooseTheTests(t *testing.T) {
	needsPytest(t)
	open(t, "settings", "", func(e *engine.Engine, want func(name, got string)) {
		want("files", filesOf(e))
		asked := []string{"checks/live/check_live.py", "checks/v[1]/check_a.py", "checks/check_ids.py"}
		var got string
		for _, s := range e.Suites {
			selection := runner.Selection{}
			if s.Dir == "." {
				selection.Files = asked
			}
			result, err := e.Run(t.Context(), e.Current, s, engine.Scenario{Selection: selection})
			check(t, err)
			got += describe(result)
		}
		want("runs", strings.Join(slices.Sorted(strings.Lines(got)), ""))
	})
}

func TestEditsReachFilesAsTheyAreSavedAndTestsWhoseNamesChange(t *testing.T) {
	needsPytest(t)
	saved := "-- latin.py --\n# coding: latin-1\ndef latin(n):\n    return len('\xe9\xe9') + n\n" +
		"-- marked.py --\n\xef\xbb\xbfdef marked(n):\n    return len('é') + n\ndef kept(n):\n    return n + 2\n" +
		"-- crlf.py --\ndef crlf(n):\r\n    return len('''\r\n''') + \\\r\n        n\r\n"
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	for version := range enginetest.PytestVersions {
		t.Run(version, func(t *testing.T) {
			useVersion(t, version)
			open(t, "saved", saved, func(e *engine.Engine, want func(name, got string)) { want("mutants", mutantsOf(t, e)) })
		})
	}
}

func TestAFaultOfTheHookIsNoFailureOfATest(t *testing.T) {
	needsPytest(t)
	const breaks = "-- conftest.py --\nimport sys\n" +
		"setattr(sys.modules.get('plumbline_pytest_outcomes', sys), 'shares', lambda item: 1 / 0)\n" +
		"-- test_saved.py --\ndef test_a(): pass\n"
	open(t, "saved", breaks, func(e *engine.Engine, _ func(name, got string)) {
		_, err := e.Run(t.Context(), e.Current, e.Suites[0], engine.Scenario{})
		enginetest.Same(t, strings.Contains(fmt.Sprint(err), "ZeroDivisionError"), true)
	})
}
