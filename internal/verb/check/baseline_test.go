package check

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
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
		"go/low/a.go": "top low", "go/top/a.go": "top", "go/low/a_test.go": "low", "go/top/sub/a_test.go": "",
		"go/top/testdata/x": "top py", "go/top/testdata/x.go": "",
		"go/go.mod": "top low far", "go/top/sub/go.mod": "top", "py/sub/setup.cfg": "py", "go/low/setup.cfg": "top low",
		"vendor/x/go.mod": "top low far py",
		"py/a.py":         "py", "js/a.js": "", "README.md": "", "read.md": "top py", "plumbline.toml": "",
		".plumbline/accepted": "",
		"py/.gitignore":       "", "py/.plumbline": "py",
		".plumbline/x.py": "", "vendor/x/a.py": "top low far py", "py/conftest.py": "py", "py/sub/test_b.py": "py",
		"go/top/sub/x.json": "py",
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
	r.engine.Config.Suites, r.engine.Suites[4].Runner = make([]config.Suite, 1), "junit"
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
		"a command may build it":     {windows, "js", runner.Passed, false},
		"it is for another system":   {windows, "top", runner.Passed, true},
		"no other Go test ran":       {windows, "top far", runner.Passed, true},
	} {
		r := newScene(c.change)
		r.engine.Suites[4].Runner = "junit"
		for _, s := range r.engine.Suites {
			if strings.Contains(c.ran, s.Name) {
				r.engine.SetBaseline(s, runner.Result{Tests: []runner.Test{{Status: c.status}}})
			}
		}
		if r.untested() != c.want {
			t.Errorf("%s: untested is %v", fact, !c.want)
		}
	}
}

func TestEachRedIsToldOnce(t *testing.T) {
	r, rep := newScene(""), report.New("test")
	top, py := r.engine.Suites[0], r.engine.Suites[3]
	failure := func(kind runner.Kind, message string) runner.Failure {
		return runner.Failure{Kind: kind, Message: message, Stack: []runner.Frame{{File: "py/a.py", Line: 1}}}
	}
	r.Base, r.reds = "v1", []red{
		{top, "top.Proved", failure(runner.Check, "one"), true, ""}, {top, "top.Broken", failure(runner.Check, "two"), true,
			""}, {top, "top.Slow", failure(runner.Hang, "three"), true, ""},
		{top, "top.Old", failure(runner.Check, "four"), false, ""}, {top, "", failure(runner.Crash, "its package is told"),
			false, ""}, {py, "", failure(runner.Crash, "told"), false, ""},
		{py, "", failure(runner.Crash, "ModuleNotFoundError"), false, ""}, {&lang.Suite{}, "",
			failure(runner.Crash, "ModuleNotFoundError"), false, ""}, {py, "", runner.Failure{Message: "five"}, false, ""},
		{top, "top.Stored", failure(runner.Check, "six"), false, "it needs a server"},
	}
	r.reportReds(rep, []report.Test{
		{Name: "top.Proved", Status: "not-green", Package: "top", Message: "told"}, {Name: "top.Broken", Status: "proven"},
	})
	lines(t, told(rep, nil), "py/a.py:1 fail not-green [top.Broken]: The change breaks Broken.", "two",
		"$ plumbline prove --run '^Broken$' --base v1",
		"* [top.Slow]: The change breaks Slow.", "three; if it is only slower, raise --timeout", "*",
		"problem: The tests of py do not run; fix that first:", "py/a.py:1: ModuleNotFoundError",
		"If it only needs installing, *", "problem: The tests of py *", "five",
		"problem: Stored is red; fix that first. It could not be tried without the change: it needs a server.", "six",
		"problem: Red with the change, and not green without it: Old. *", "Old: four")
}

func TestOnlyCompiledCodeThatDoesNotBuildCannotBeRead(t *testing.T) {
	r := newScene("")
	r.reds = []red{{suite: r.engine.Suites[0]}, {suite: r.engine.Suites[3], failure: runner.Failure{Phase: runner.Build}}}
	enginetest.Same(t, r.unbuilt(), report.Reason{})
	r.reds[0].failure.Phase = runner.Build
	enginetest.Same(t, r.unbuilt(), report.CodeBroken)
}

func TestARedIsTheChangesDoingOnlyIfItIsSteadyAndWasGreen(t *testing.T) {
	r, err := shell(t, Options{}, "it broken '[ $a = 1 ]'\nit old false\nit lucky 'on lucky 1 2'\nit unsteady '[ $a = "+
		"1 ] && on unsteady 3'\nit off 'exit 77'", fix)
	lines(t, course(r), "fail [not-green!]", "baseline: 6 tests: 4 failed, 1 passed, 1 skipped", "prove: *",
		"hunks not-checked: the tests do not pass", "mutate not-checked: *",
		"blindspots not-checked: *", "audit: *", "Red with the change, and not green without it: old and unsteady. *",
		"old: old is wrong")
	lines(t, fmt.Sprint(r.Findings[0].Tests, r.Findings[0].Stage,
		strings.Contains(told(r, err), "not checked: lucky: it is flaky")), "[broken]baselinetrue")
}

func TestASuiteIsRedOnlyIfItAlwaysFailsOutsideItsTests(t *testing.T) {
	for script, want := range map[string]string{"exit 3": "not-green! not-checked true []",
		"red=3": "not-green! not-checked true []", "on run 1 2 || red=3": "flaky! ran false []"} {
		r, _ := shell(t, Options{}, "[ $a = 1 ] || { "+script+"; }", fix)
		lines(t, fmt.Sprint(r.Findings[0].Kind, "! ", r.Stages[2].Status, " ", r.Stages[2].Reason == report.TestsRed,
			r.Problems), want)
	}
}

func TestATestThatAFaultHidInTheFirstRunIsJudgedByTheOthers(t *testing.T) {
	const hides = "it new '[ $a = 2 ]'\nif [ $a = 1 ] || on run 1; then it hidden '[ $a = 1 ]'; else red=3; fi"
	r, err := shell(t, Options{}, hides, fix)
	if text := told(r, err); !strings.Contains(text, "The change breaks hidden.\nhidden is wrong") ||
		!strings.Contains(text, "not checked: some tests of sh: they failed to run once") ||
		strings.Contains(text, "it is flaky") {
		t.Errorf("got %s", text)
	}
}

func TestAChangeThatIsNotBuiltHereIsSaidToBeSo(t *testing.T) {
	lines(t, newScene("-- go/low/b_plan9.go --\npackage low\nvar x = 2\n").whyUntested(),
		"no test ran on the changed code: go/low/b_plan9.go is not built here. *")
	lines(t, newScene("-- py/a.py --\nx = 2\n-- go/low/b_plan9.go --\n// only a comment\n").whyUntested(),
		"no test ran on the changed code. Write one; *")
}

func TestAHangIsStoppedByWhatTheOldTreeTakes(t *testing.T) {
	o := Options{}
	o.Timeout = 50 * time.Millisecond
	r, _ := shell(t, o, "it hangs '[ $a = 1 ] || sleep 60'", fix)
	lines(t, kinds(r)+" "+r.Findings[0].Message, "not-green! Not passing on the new code: sh.", "* was stopped")
}

// inTrial does some work with a run that has read its change.
func inTrial(t *testing.T, root string, o Options, work func(*run)) {
	t.Helper()
	o = options(root, o)
	rep, err := engine.RunVerb(t.Context(), "test", o.Options, &enginetest.Observer{}, func(tr *engine.Engine) error {
		b, err := tr.Branch(t.Context(), "")
		if err == nil {
			work(&run{Options: o, engine: tr, branch: b, proof: prove.New(tr, b, prove.Options{})})
		}
		return err
	})
	if err != nil || len(rep.Problems) > 0 {
		t.Fatal(told(rep, err))
	}
}

func newOutcome() *outcome { return &outcome{report: report.New("test")} }

func TestAFaultOfTheMachineEndsEachStage(t *testing.T) {
	probe := "[[probe]]\nname = \"p\"\nfile = \"lib.sh\"\nfind = \"2\"\nreplace = \"3\"\n"
	inTrial(t,
		enginetest.Repo(t, enginetest.Shell+enginetest.Fragile+probe+"-- lib.sh --\na=1\n"+oldTests+"it lucky 'on lucky 1'",
			fix), Options{}, func(r *run) {
			for range 2 { // the first run of all has no fault before it
				enginetest.EachFault(t, func() error { return r.baseline(t.Context(), newOutcome()) })
			}
			stopped, stop := context.WithCancel(t.Context())
			stop()
			for _, work := range []func(context.Context, *outcome) error{r.prove, r.hunks, r.probe} {
				o := newOutcome()
				lines(t, fmt.Sprint(work(stopped, o), o.report.Conclusion), "context canceled")
			}
		})
}

func TestTheBaselineListsTheTestsThatItLeavesOut(t *testing.T) {
	inTrial(t,
		enginetest.Repo(t, enginetest.Shell+"-- a_test.sh --\nit one 'on one'\nit two true\n-- lib.sh --\n-- a.js --\n", fix),
		Options{}, func(r *run) {
			r.engine.Suites = append(r.engine.Suites,
				&lang.Suite{Name: "far", Runner: "go", Dir: "far", Files: []string{"far/a_test.go"}},
				&lang.Suite{Name: "bare", Runner: "go", Dir: "bare"})
			enginetest.Same(t, r.baseline(t.Context(), newOutcome()), nil)
			lines(t, fmt.Sprintln(told(r.engine.Report, nil), enginetest.Runs("one"),
				r.engine.Observer.(*enginetest.Observer).Stages[1:]),
				"not checked: far: tests that the change does not reach 1 [running the tests as they are]", "")
		})
}

func TestARedIsRunThreeTimesOnEachSide(t *testing.T) {
	for script, want := range map[string]string{
		"it one '[ $a = 1 ]'":                "[one:one is wrong:true] 3 3",
		"red=3":                              "[:no test failed, *:false] 3 0",
		"exit 3":                             "[:the process ended with exit code 3:false] 1 0",
		"it one false; [ $a = 2 ] || exit 0": "[one:one is wrong:false] 3 1",
	} {
		inTrial(t, enginetest.Repo(t, enginetest.Shell+"-- lib.sh --\na=1\n"+oldTests+"on a$a\n"+script, fix), Options{},
			func(r *run) {
				enginetest.Same(t, r.baseline(t.Context(), newOutcome()), nil)
				var reds []string
				for _, d := range r.reds {
					reds = append(reds, fmt.Sprint(d.test, ":", d.failure.Message, ":", d.broken))
				}
				lines(t, fmt.Sprint(reds, enginetest.Runs("a2"), enginetest.Runs("a1")), want)
			})
	}
}

// The suite sleeps through its first run with the change, and is stopped.
func TestASuiteThatIsStoppedGetsTheTimeThatItsOldVersionAsksFor(t *testing.T) {
	o := Options{}
	o.Timeout = 50 * time.Millisecond
	for fact, c := range map[string]struct {
		old, second, want string
	}{
		"it passes then":      {"sleep 0.2", "sleep 0.3", "true 2 1"},
		"nothing is to go by": {"false", "sleep 0.3; false", "false 2 1"},
	} {
		t.Run(fact, func(t *testing.T) {
			script := fmt.Sprintf("it one 'if [ $a = 1 ]; then on old; %s; else on new 1 || sleep 60; %s; fi'", c.old, c.second)
			inTrial(t, enginetest.Repo(t, enginetest.Shell+"-- lib.sh --\na=1\n"+oldTests+script, fix), o, func(r *run) {
				s := r.engine.Suites[0]
				enginetest.Same(t, r.runSuite(t.Context(), s), nil)
				result, _ := r.engine.Baseline(s)
				lines(t, fmt.Sprint(result.Passed && result.End == proc.Exited, enginetest.Runs("new"), enginetest.Runs("old")),
					c.want)
				enginetest.Same(t, result.End, proc.Exited)
				if result.Passed { // its cost is kept, so the next run is not stopped
					enginetest.Same(t, r.runSuite(t.Context(), s), nil)
					enginetest.Same(t, [2]int{enginetest.Runs("new"), enginetest.Runs("old")}, [2]int{3, 1})
				}
			})
		})
	}
}
