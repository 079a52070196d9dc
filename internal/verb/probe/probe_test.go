package probe

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var lines, told = enginetest.Lines, enginetest.Render

// limits is a project whose tests hold one of its two values.
const limits = enginetest.Shell + `-- lib/a.sh --
low=1
high=9
-- a_test.sh --
. lib/a.sh
it low '[ $low = 1 ]'
it other 'on other'
`

func in(dir string) engine.Options { return engine.Options{Dir: dir, Jobs: 1, Timeout: time.Minute} }

func probeIn(t *testing.T, dir string, o Options) (*report.Report, error) {
	o.Options = in(dir)
	return Run(t.Context(), o, &enginetest.Observer{})
}

func edit(file, find, replace string) *config.Probe {
	return &config.Probe{Name: "p", File: file, Find: find, Replace: &replace}
}

func declared(name, find, replace string, keys ...string) string {
	return fmt.Sprintf("[[probe]]\nname = %q\nfile = \"lib/a.sh\"\nfind = %q\nreplace = %q\n%s\n", name, find, replace,
		strings.Join(keys, "\n"))
}

// configured returns the change that adds some probes to the config.
func configured(probes ...string) string { return enginetest.Shell + strings.Join(probes, "") }

func TestEachProbeIsMetUnmetOrInvalid(t *testing.T) {
	root := slowRepo(t, limits, configured(declared("low", "=1", "=2"),
		declared("high", "=9", "=8", `claim = "it is 9"`), declared("lost", "none", "x")))
	observer := &enginetest.Observer{}
	r, err := Run(t.Context(), Options{Options: in(root)}, observer)
	lines(t, told(r, err), "fail 3 probes: 1 met, 1 unmet, 1 invalid",
		`lib/a.sh:2 fail probe-unmet []: With the probe "high", no passing test turns red.`, "$ plumbline probe --name high",
		`lib/a.sh:0 fail probe-invalid []: The probe "lost" shows nothing: lib/a.sh does not hold the text to find.`,
		"$ plumbline probe --name lost")
	lines(t, fmt.Sprintln(r.Command, r.Probes, r.Probes[1].Red != nil, r.Findings[0].Claim, *r.Findings[0].Diff,
		observer.Stages[1:]),
		"probe [{low met [low] } {high unmet [] no passing test turns red} {lost invalid [] lib/a.sh does not hold the text "+
			"to find}] true it is 9 {[=9] [=8]} [running the tests with no probe running 3 probes]", "")
	lines(t, told(probeIn(t, root, Options{Names: []string{"low"}})), "pass 1 probe: 1 met")
	lines(t, told(probeIn(t, root, Options{Names: []string{"low", "none"}})), `usage: no probe is called "none"`)
}

func TestLuckDoesNotPassForAProbesDoing(t *testing.T) {
	root := enginetest.Repo(t, limits, "-- a_test.sh --\n. lib/a.sh\nit lucky '[ $low = 1 ] || on lucky 1'")
	lines(t, told(probeIn(t, root, Options{Given: edit("lib/a.sh", "=1", "=2")})), "fail 1 probe: 1 unmet", "*", "*")
}

func TestASuiteHasTwoRunsAndUpToTenWhileTheyAreQuick(t *testing.T) {
	for each, want := range map[time.Duration]int{0: 10, quickTime / 4: 4, quickTime: 2} {
		var results []runner.Result
		for !enoughRuns(results) {
			results = append(results, runner.Result{Usage: proc.Usage{Wall: each}})
		}
		enginetest.Same(t, len(results), want)
	}
}

func TestTheBaselineIsTheFirstRunOfTheWorkingTree(t *testing.T) {
	withEngine(t, slowRepo(t, limits, ""), func(e *engine.Engine) {
		other, _ := e.Code(nil)
		e.SetBaseline(e.Suites[0], runner.Result{FailureKey: "the baseline"})
		for _, code := range []*engine.Code{e.Current, other} {
			results, err := repeat(t.Context(), e, code, e.Suites[0], proc.Usage{})
			enginetest.Same(t, err, nil)
			enginetest.Same(t, enoughRuns(results) && !enoughRuns(results[:len(results)-1]), true)
			enginetest.Same(t, results[0].FailureKey != "", code == e.Current)
		}
	})
}

func TestAGivenFileIsFoundFromTheUsersFolder(t *testing.T) {
	root := slowRepo(t, limits, "")
	for _, file := range []string{"a.sh", filepath.Join(root, "lib", "a.sh")} {
		lines(t, told(probeIn(t, filepath.Join(root, "lib"), Options{Given: edit(file, "=9", "=8")})),
			"fail 1 probe: 1 unmet", "*", "$ plumbline probe --file lib/a.sh --find =9 --replace =8")
	}
	lines(t, told(probeIn(t, filepath.Join(root, "lib"), Options{Given: edit("", "=9", "=8")})), "usage: *")
}

func TestProbesInFilesTakeThePlaceOfTheConfigs(t *testing.T) {
	root := slowRepo(t, limits, configured(declared("own", "none", "x"))+"-- one.toml --\n"+
		declared("one", "=1", "=2")+"-- two.toml --\n"+declared("two", "=9", "=8"))
	t.Chdir(root)
	lines(t, told(probeIn(t, root, Options{Files: []string{"one.toml", "two.toml"}})), "fail 2 probes: 1 met, 1 unmet",
		"*", "$ plumbline probe two.toml --name two")
	lines(t, told(probeIn(t, root, Options{Files: []string{"none.toml"}})), "usage: *none.toml*")
}

func TestWithNoProbeOrNoTestThereIsNoVerdict(t *testing.T) {
	root := slowRepo(t, "-- a.sh --\nlow=1", "")
	r, err := probeIn(t, root, Options{})
	lines(t, told(r, err), "unverified", "problem: there is no probe: *")
	enginetest.Same(t, r.Probes != nil, true)
	lines(t, told(probeIn(t, root, Options{Given: edit("a.sh", "1", "2")})), "unverified",
		"problem: no test was found to run: add a [[suite]] *")
	lines(t, told(probeIn(t, root, Options{Given: edit("a.sh", "3", "2")})), "fail 1 probe: 1 invalid", "*", "*")
}

func TestAProbeCanBeMadeOnARevisionsCode(t *testing.T) {
	root := slowRepo(t, limits, "-- lib/a.sh --\nlow=2\n-- a_test.sh --\n. lib/a.sh\nit low '[ $low = 2 ]'")
	p := edit("lib/a.sh", "=1", "=2")
	p.At, p.Green = "main", []string{"low"}
	lines(t, told(probeIn(t, root, Options{Given: p})), "pass 1 probe: 1 met")
	p.At = "none"
	lines(t, told(probeIn(t, root, Options{Given: p})), "usage: probe p: at *")
}

func TestTheRedTestsThatAProbeTurnsGreenAreKeptForTheirTree(t *testing.T) {
	root := slowRepo(t, limits, configured(declared("own", "=9", "=8"))+"-- a_test.sh --\n. lib/a.sh\nit high '[ "+
		"$high = 8 ]'\nit two '[ $low = 2 ]'\nit three '[ $low = 3 ]'\nit green true")
	turned := func() (tests []string) {
		lines(t,
			told(engine.RunVerb(t.Context(), "test", in(root), &enginetest.Observer{}, func(e *engine.Engine) (err error) {
				tests, err = TurnedGreen(t.Context(), e)
				return err
			})), "pass")
		return tests
	}
	for _, value := range []string{"=2", "=3", "=2"} {
		_, _ = probeIn(t, root, Options{Given: edit("lib/a.sh", "=1", value)})
	}
	lines(t, fmt.Sprint(turned()), "[three two high]")
	enginetest.Write(t, root, "-- other --\n")
	lines(t, fmt.Sprint(turned()), "[high]")
}

func TestAnInterruptedProbeHasNoStatus(t *testing.T) {
	root := slowRepo(t, limits, "")
	for _, stage := range []string{"running the tests with no probe", "running 1 probe"} {
		ctx, stop := context.WithCancel(t.Context())
		r, _ := Run(ctx, Options{Options: in(root), Given: edit("lib/a.sh", "=9", "=8")},
			&enginetest.Observer{OnStage: func(what string) {
				if what == stage {
					stop()
				}
			}})
		lines(t, fmt.Sprint(r.Verdict, r.Incomplete, r.Probes), "unverifiedtrue []")
		stop()
	}
	withEngine(t, root, func(e *engine.Engine) {
		stopped, stop := context.WithCancel(t.Context())
		stop()
		for _, p := range []config.Probe{*edit("none", "a", "b"), {At: "main"}} {
			lines(t, fmt.Sprint(runProbes(stopped, e, []config.Probe{p})), "[] context canceled")
		}
		e.Config.Probes = []config.Probe{{At: "none"}}
		lines(t, fmt.Sprint(TurnedGreen(t.Context(), e)), "[] probe *")
	})
}

func TestAProbeThatHangsTheTestsIsStopped(t *testing.T) {
	o := Options{Options: in(slowRepo(t, limits+"[ $low = 1 ] || on run 1 || sleep 60", "")),
		Given: edit("lib/a.sh", "=1", "=2")}
	o.Timeout = 0
	lines(t, told(Run(t.Context(), o, &enginetest.Observer{})), "fail 1 probe: 1 invalid", "* was stopped.", "*")
}

func TestAFaultOfTheMachineEndsTheWork(t *testing.T) {
	withEngine(t, slowRepo(t, limits, enginetest.Shell+enginetest.Fragile+declared("p", "=1", "=2")),
		func(e *engine.Engine) {
			enginetest.EachFault(t, func() error { return RunIn(t.Context(), e, Options{}) })
		})
}

// slowRepo is [enginetest.Repo] for a test that makes many runs, and so is not for -short.
func slowRepo(t *testing.T, main, change string) (root string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs tests in a repository")
	}
	return enginetest.Repo(t, main, change)
}

func TestAProbeThatThisBuildLeavesOutGetsNoVerdict(t *testing.T) {
	const head = "package m\nimport \"testing\"\n"
	root := slowRepo(t, "-- go.mod --\nmodule m\n-- a.go --\npackage m\nvar A = 1\n"+
		"-- b_plan9.go --\npackage m\nvar B = 1\n-- a_test.go --\n"+head+"func TestA(t *testing.T) {}\n"+
		"-- b_plan9_test.go --\n"+head+"func TestB(t *testing.T) {}", "")
	named := edit("a.go", "1", "2")
	named.Red = []string{"TestB"}
	probes := map[string]*config.Probe{"b_plan9.go": edit("b_plan9.go", "1", "2"), "b_plan9_test.go": named}
	for file, probe := range probes {
		r, err := probeIn(t, root, Options{Given: probe})
		lines(t, fmt.Sprint(r.Verdict, " ", r.Probes[0].Status, r.Findings, err), "unverified invalid[] <nil>")
		enginetest.Codes(t, r, file+": not-built")
	}
}
