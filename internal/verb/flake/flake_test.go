package flake

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var lines, told = enginetest.Lines, enginetest.Render

func flakeIn(ctx context.Context, root string, o Options, observer *enginetest.Observer) (*report.Report, error) {
	o.Dir, o.Jobs, o.Timeout, o.Seed = root, cmp.Or(o.Jobs, 1), time.Minute, 5
	return Run(ctx, o, observer)
}

// shell runs the verb on some tests of [enginetest.Shell].
func shell(t *testing.T, o Options, tests string) (*report.Report, error) {
	return flakeIn(t.Context(), slowRepo(t, enginetest.Shell+"-- a_test.sh --\n"+tests, ""), o,
		&enginetest.Observer{})
}

// withEngine does some work in an engine, which must open.
func withEngine(t *testing.T, o Options, work func(*engine.Engine)) {
	t.Helper()
	if r, err := engine.RunVerb(t.Context(), "test", o.Options, &enginetest.Observer{},
		func(e *engine.Engine) error { work(e); return nil }); err != nil || len(r.Problems) > 0 {
		t.Fatal(told(r, err))
	}
}

func rows(r *report.Report, _ error) string {
	var all []string
	for _, row := range r.Tests {
		all = append(all,
			strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s %d/%d %s %s", row.Package, row.Name, row.File, row.Line, row.Status,
				row.Failures, row.Runs, row.FailedAt, row.Message)))
	}
	return strings.Join(all, "\n")
}

const ownOrder = "not checked: other orders of the tests of sh: its command decides the order"

func TestEachTestGetsItsRate(t *testing.T) {
	r, err := shell(t, Options{Runs: 3}, `
it steady true
it rare 'on rare 3'
it broken false
it off 'exit 77'
it first 'on first 1'
it later 'on later 2 3 4'
it seldom 'on seldom 2 3 || exit 77'
`)
	lines(t, rows(r, err), "sh steady a_test.sh:* stable 0/3", "sh rare * flaky 1/3  rare is wrong",
		"sh broken * failing 3/3  broken is wrong", "sh off * skipped 0/0",
		"sh first * flaky 1/4  first is wrong", "sh later * flaky 3/4  later is wrong", "sh seldom * stable 0/1")
	again := "$ plumbline flake --seed 5 --runs 3"
	lines(t, told(r, err), "fail 7 tests: 2 stable, 3 flaky, 1 failing, 1 skipped. Seeds from 5. With 1 run and no "+
		"failure, a stable test fails under 95% of the time, with 95% confidence.",
		"a_test.sh:* fail flaky [rare]: rare failed 1 of 3 runs (33.3%), with nothing changed.", "rare is wrong", again,
		"a_test.sh:* fail failing [broken]: broken failed 3 of 3 runs (100%).", "broken is wrong", again,
		"* flaky [first]: first failed 1 of 4 runs (25%), *", "*", again, "* flaky [later]: *", "*", again,
		ownOrder, "not checked: off: skipped",
		"not checked: failures rarer than 95%, and those that need another machine, load or date: *")
	enginetest.Same(t, fmt.Sprint(r.Command, r.Seed), "flake5")
}

func TestOnlyTheTestsThatMatchAreJudged(t *testing.T) {
	tests := "it one 'on one 2'\nit two 'on two 2'\nit off 'exit 77'"
	lines(t, told(shell(t, Options{Runs: 1, Pattern: regexp.MustCompile("two")}, tests)),
		"fail 1 test: 1 flaky. Seeds from 5.", "* flaky [two]: two failed 1 of 2 runs *", "*",
		"$ plumbline flake --seed 5 --runs 1 --run two", ownOrder)
	lines(t, told(shell(t, Options{Runs: 1, Pattern: regexp.MustCompile("off")}, tests)), "unverified",
		"problem: no test ran; *", ownOrder, "not checked: off: skipped")
	r, err := shell(t, Options{Runs: 1, Pattern: regexp.MustCompile("none")}, tests)
	lines(t, told(r, err), "unverified", "problem: no test ran; *", ownOrder)
	enginetest.Same(t, fmt.Sprint(enginetest.Runs("one"), r.Tests != nil), "1 true")
}

func TestARunCanFailOutsideItsTests(t *testing.T) {
	lines(t, told(shell(t, Options{Runs: 2}, "it one true\non run 3 || red=3")),
		"fail 1 test: 1 stable. Seeds from 5. With 2 runs *",
		":0 fail flaky []: 1 of 2 runs of sh failed outside any test.",
		"no test failed, but the run did: the process ended with exit code 3", "$ plumbline flake --seed 5 --runs 2",
		"*", "*")
	lines(t, told(shell(t, Options{Runs: 2}, "it one true\nred=3")), "*", ":0 fail failing []: 2 of 2 runs *", "*",
		"*", "*", "*")
	lines(t, told(shell(t, Options{Runs: 2}, "exit 3")), "unverified",
		"problem: Some tests of sh cannot run: the process ended with exit code 3", "problem: no test ran; *", "*")
	lines(t, told(shell(t, Options{Runs: 2}, "it one true\non run 3 || exit 3")), "*", ":0 fail flaky []: 1 of 2 runs *",
		"*", "*", "*", "*")
}

func TestATestIsClearedOnlyIfItFailsTooOftenBesideItselfAndNeverAlone(t *testing.T) {
	const seven = "2 3 4 5 6 7 8"
	// This test fails if one of the later runs has company.
	const crowded = `it other '[ ! -e $MARKS/port.10 ] || { mkdir $MARKS/lock && sleep 0.01 && rmdir $MARKS/lock; }'`
	for fact, c := range map[string]struct {
		jobs, runs int
		reds, want string
	}{
		"seven reds, and none alone":     {2, 8, seven, "pass 1 note clashes-with-itself 0/8, after 20 runs"},
		"six reds could be chance":       {2, 8, "2 3 4 5 6 7", "fail 1 fail flaky 6/8, after 21 runs"},
		"it fails alone at once":         {2, 8, seven + " 11", "fail 1 fail flaky 7/8, after 11 runs"},
		"it fails alone later":           {2, 8, seven + " 14", "fail 1 fail flaky 1/8, after 20 runs"},
		"it fails seldom, alone too":     {2, 8, "2 3 4 5 6 7 15", "fail 1 fail flaky 1/8, after 21 runs"},
		"too rare to tell":               {2, 8, "2 3", "fail 1 fail flaky 2/8, after 9 runs"},
		"just often enough":              {2, 5, "2 3 4 5", "fail 1 fail flaky 4/5, after 14 runs"},
		"as many passes as runs":         {2, 3, "2 3 4", "fail 1 fail flaky 3/4, after 10 runs"},
		"it never ran beside itself":     {1, 8, seven, "fail 1 fail flaky 7/8, after 9 runs"},
		"a steady red has no such cause": {2, 3, "1 2 3 4", "fail 1 fail failing 3/3, after 4 runs"},
	} {
		t.Run(fact, func(t *testing.T) {
			o := Options{Runs: c.runs}
			o.Jobs = c.jobs
			r, _ := shell(t, o, "it port 'on port "+c.reds+"'\n"+crowded)
			f := r.Findings[0]
			lines(t, fmt.Sprintf("%s %d %s %s %d/%d, after %d runs", r.Verdict, len(r.Findings), f.Level, f.Kind,
				r.Tests[0].Failures, r.Tests[0].Runs, enginetest.Runs("port")), c.want)
			lines(t, fmt.Sprint(f.Tests, f.Command.String()), "[port]plumbline flake --seed 5 --runs *")
			if f.Level == report.LevelNote {
				lines(t, f.Message, "Failing only beside a second run of the same tests, as with a fixed port or path: port. *")
			}
		})
	}
}

func TestAnInterruptedRunGivesNoRates(t *testing.T) {
	root := enginetest.Repo(t, enginetest.Shell+"-- a_test.sh --\nit one true", "")
	for _, stage := range []string{"running the tests in their own order", "running sh 2 times, with seeds from 5"} {
		ctx, stop := context.WithCancel(t.Context())
		r, _ := flakeIn(ctx, root, Options{Runs: 2}, &enginetest.Observer{OnStage: func(what string) {
			if what == stage {
				stop()
			}
		}})
		lines(t, fmt.Sprint(r.Verdict, r.Incomplete, r.Tests), "unverifiedtrue []")
		stop()
	}
}

func TestARevisionThatIsNotThereIsWrongUsage(t *testing.T) {
	lines(t, told(shell(t, Options{Runs: 1, Since: "none"}, "it one true")), "usage: --since *")
}

func TestARunThatHangsIsStopped(t *testing.T) {
	o := Options{Runs: 1, Seed: 5}
	o.Dir, o.Jobs = slowRepo(t, enginetest.Shell+"-- a_test.sh --\nit one true\non run 2 || sleep 60", ""), 1
	lines(t, told(Run(t.Context(), o, &enginetest.Observer{})), "fail", "* 1 of 1 runs of sh failed outside any test.",
		"* was stopped", "*", "*", "*", "*")
}

func TestAFaultOfTheMachineEndsTheWork(t *testing.T) {
	for _, c := range []struct {
		files      string
		runs, jobs int
	}{
		{enginetest.Shell + enginetest.Fragile + "-- a_test.sh --\nit one 'on one 2 3 4'", 3, 2},
		{enginetest.FragileGo + "-- a_test.go --\n" + head + "var dirty bool\nfunc TestA(t *testing.T) { dirty = true " +
			"}\nfunc TestB(t *testing.T) { if dirty { t.Error() } }", 1, 1},
	} {
		o := Options{Runs: c.runs, Seed: 5}
		o.Dir, o.Jobs, o.Timeout = slowRepo(t, c.files, ""), 1, time.Minute
		withEngine(t, o, func(e *engine.Engine) {
			o.Jobs = c.jobs
			enginetest.EachFault(t, func() error { return (&repeater{o, e}).flake(t.Context()) })
		})
	}
}

func TestAFileThatNeverLoadsIsNoFlakyRun(t *testing.T) {
	fault := func(file string) runner.Result {
		return runner.Result{Faults: []runner.Failure{
			{Phase: runner.Import, File: file, Message: "why", Stack: []runner.Frame{{File: file, Line: 2}}},
		}}
	}
	r := &repeater{Options{Runs: 2}, &engine.Engine{Report: report.New("test"), Layout: enginetest.Layout("-- b.py --\n")}}
	r.reportRunFailures(&suiteRuns{
		Suite: &lang.Suite{Name: "py"}, first: fault("a.py"), results: []runner.Result{fault("a.py"), fault("b.py")},
	})
	lines(t, told(r.engine.Report, nil), "b.py:2 fail flaky []: 1 of 2 runs of py failed outside any test.", "why", "*")
}

func TestATestThatIsNotFoundInTheSourceIsJudgedAllTheSame(t *testing.T) {
	root := slowRepo(t, enginetest.Shell+"-- a_test.sh --\n",
		"-- a_test.sh --\ncases='<testcase name=\"elsewhere\"/>'")
	for _, since := range []string{"", "main"} {
		lines(t, rows(flakeIn(t.Context(), root, Options{Runs: 1, Since: since}, &enginetest.Observer{})),
			"sh elsewhere :0 stable 0/1")
	}
}

// slowRepo is [enginetest.Repo] for a test that makes many runs, and so is not for -short.
func slowRepo(t *testing.T, main, change string) (root string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs tests in a repository")
	}
	return enginetest.Repo(t, main, change)
}
