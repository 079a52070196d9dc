package check

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/trial"
	"github.com/plumbline-dev/plumbline/internal/trial/trialtest"
)

func reachedBy(r *run) string {
	var names []string
	for _, s := range r.reached() {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

func TestTheBaselineIsTheSuitesThatAChangeCouldAlter(t *testing.T) {
	for file, want := range map[string]string{
		"go/low/a.go": "top low", "go/top/a.go": "top", "go/low/a_test.go": "low", "go/top/sub/a_test.go": "", "go/top/testdata/x": "top py", "go/top/testdata/x.go": "",
		"go/go.mod": "top low far", "go/top/sub/go.mod": "top", "py/sub/setup.cfg": "py", "go/low/setup.cfg": "top low", "vendor/x/go.mod": "top low far py",
		"py/a.py": "py", "js/a.js": "", "README.md": "", "read.md": "top py", "plumbline.toml": "", ".plumbline/accepted": "", "py/.gitignore": "",
	} {
		if got := reachedBy(newScene("-- " + file + " --\nmodule m // changed")); got != want {
			t.Errorf("%s reaches %q, want %q", file, got, want)
		}
	}
	lines(t, reachedBy(newScene("-- go/low/a.go --\ngone")), "top low far")
	r := newScene("-- README.md --\n")
	r.branch.Changes[0].Special = true
	lines(t, reachedBy(r), "top low far py")
	r = newScene("-- plumbline.toml --\n")
	r.t.Config.Suites, r.t.Suites[4].Runner = make([]config.Suite, 1), config.JUnit
	lines(t, reachedBy(r), "top low far py js")
}

func TestAChangeIsUntestedIfNoTestThatPassedCouldTellOfIt(t *testing.T) {
	const python, golang, windows = "-- py/a.py --\nx = 2\n", "-- go/low/b.go --\npackage low\nvar x = 2\n", "-- go/low/b_plan9.go --\npackage low\nvar x = 2\n"
	for fact, c := range map[string]struct {
		change, ran string
		status      runner.Status
		want        bool
	}{
		"a test passed":              {python, "py", runner.Passed, false},
		"all were skipped":           {python, "py", runner.Skipped, true},
		"it is in another language":  {python, "top", runner.Passed, true},
		"some of it is tested":       {python + "-- js/a.js --\nlet x = 2", "py", runner.Passed, false},
		"only a comment has changed": {"-- py/a.py --\nx = 1 # one", "", 0, false},
		"only data has":              {"-- py/a.json --\n1", "", 0, false},
		"it is removed":              {"-- py/a.py --\ngone", "", 0, false},
		"mutate will tell":           {golang, "top", runner.Skipped, false},
		"every Go test was skipped":  {golang, "top far", runner.Skipped, true},
		"it is for another system":   {windows, "top", runner.Passed, true},
		"no other Go test ran":       {windows, "top far", runner.Passed, true},
	} {
		r := newScene(c.change)
		for _, s := range r.t.Suites {
			if strings.Contains(c.ran, s.Name) {
				r.t.SetBaseline(s, runner.Result{Tests: []runner.Test{{Status: c.status}}})
			}
		}
		if r.untested() != c.want {
			t.Errorf("%s: untested is %v", fact, !c.want)
		}
	}
}

func TestEachRedIsToldOnce(t *testing.T) {
	r, rep := newScene(""), report.New("test")
	top, py := r.t.Suites[0], r.t.Suites[3]
	failure := func(kind runner.Kind, message string) runner.Failure {
		return runner.Failure{Kind: kind, Message: message, Stack: []runner.Frame{{File: "py/a.py", Line: 1}}}
	}
	r.Base, r.reds = "v1", []red{
		{top, "top.Proved", failure(runner.Check, "one"), true}, {top, "top.Broken", failure(runner.Check, "two"), true}, {top, "top.Slow", failure(runner.Hang, "three"), true},
		{top, "top.Old", failure(runner.Check, "four"), false}, {top, "", failure(runner.Crash, "its package is told"), false}, {py, "", failure(runner.Crash, "told"), false},
		{py, "", failure(runner.Crash, "ModuleNotFoundError"), false}, {&trial.Suite{}, "", failure(runner.Crash, "ModuleNotFoundError"), false}, {py, "", runner.Failure{Message: "five"}, false},
	}
	r.tellReds(rep, []report.Test{{Name: "top.Proved", Status: "not-green", Package: "top", Message: "told"}, {Name: "top.Broken", Status: "proven"}})
	lines(t, told(rep, nil), "py/a.py:1 fail not-green [top.Broken]: The change breaks Broken.", "two", "$ plumbline prove --run '^Broken$' --base v1",
		"* [top.Slow]: The change breaks Slow.", "three; if it is only slower, raise --timeout", "*",
		"problem: The tests of py do not run; fix that first:", "py/a.py:1: ModuleNotFoundError", "If it only needs installing, *", "problem: The tests of py *", "five",
		"problem: Red with the change, and not green without it: Old. *")
}

func TestOnlyGoThatDoesNotBuildCannotBeRead(t *testing.T) {
	r := newScene("")
	r.reds = []red{{suite: r.t.Suites[0]}, {suite: r.t.Suites[3], failure: runner.Failure{Phase: runner.Build}}}
	trialtest.Same(t, r.unbuilt(), "")
	r.reds[0].failure.Phase = runner.Build
	trialtest.Same(t, r.unbuilt(), "the code does not compile")
}

func TestARedIsTheChangesDoingOnlyIfItIsSteadyAndWasGreen(t *testing.T) {
	r, err := shell(t, Options{}, "it broken '[ $a = 1 ]'\nit old false\nit lucky 'on lucky 1 2'\nit unsteady '[ $a = 1 ] && on unsteady 3'\nit off 'exit 77'", fix)
	lines(t, course(r), "fail [not-green!]", "baseline: 6 tests: 4 failed, 1 passed, 1 skipped", "prove: *", "hunks not-checked: the tests do not pass", "mutate not-checked: *",
		"blindspots not-checked: *", "audit: *", "Red with the change, and not green without it: old and unsteady. *")
	lines(t, fmt.Sprint(r.Findings[0].Tests, r.Findings[0].Stage, strings.Contains(told(r, err), "not checked: lucky: it is flaky")), "[broken]baselinetrue")
}

func TestASuiteIsRedOnlyIfItAlwaysFailsOutsideItsTests(t *testing.T) {
	for script, want := range map[string]string{"exit 3": "not-green! not-checked true []", "red=3": "not-green! not-checked true []", "on run 1 2 || red=3": "flaky! ran false []"} {
		r, _ := shell(t, Options{}, "[ $a = 1 ] || { "+script+"; }", fix)
		lines(t, fmt.Sprint(r.Findings[0].Kind, "! ", r.Stages[2].Status, " ", r.Stages[2].Reason == "the tests do not pass", r.Problems), want)
	}
}

func TestAHangIsStoppedByWhatTheOldTreeTakes(t *testing.T) {
	o := Options{}
	o.Timeout = 50 * time.Millisecond
	r, _ := shell(t, o, "it hangs '[ $a = 1 ] || sleep 60'", fix)
	lines(t, kinds(r)+" "+r.Findings[0].Message, "not-green! Not passing on the new code: sh.", "* was stopped")
}

func TestAFaultOfTheMachineEndsTheBaseline(t *testing.T) {
	root := trialtest.Repo(t, trialtest.Shell+trialtest.Fragile+"-- lib.sh --\na=1\n"+oldTests+"it lucky 'on lucky 1'", fix)
	_, _ = trial.Do(t.Context(), "test", options(root, Options{}).Options, &trialtest.Observer{}, func(tr *trial.Trial) error {
		b, _ := tr.Branch(t.Context(), "")
		trialtest.EachFault(t, func() error {
			return (&run{Options: Options{Options: tr.Options}, t: tr, branch: b}).baseline(t.Context(), &outcome{report: report.New("test")})
		})
		return nil
	})
}
