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

var lines, told = enginetest.Lines, enginetest.Told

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
	return fmt.Sprintf("[[probe]]\nname = %q\nfile = \"lib/a.sh\"\nfind = %q\nreplace = %q\n%s\n", name, find, replace, strings.Join(keys, "\n"))
}

// configured returns the change that adds some probes to the config.
func configured(probes ...string) string { return enginetest.Shell + strings.Join(probes, "") }

func TestEachProbeIsMetUnmetOrInvalid(t *testing.T) {
	root := enginetest.Repo(t, limits, configured(declared("low", "=1", "=2"), declared("high", "=9", "=8", `claim = "it is 9"`), declared("lost", "none", "x")))
	heard := &enginetest.Observer{}
	r, err := Run(t.Context(), Options{Options: in(root)}, heard)
	lines(t, told(r, err), "fail 3 probes: 1 met, 1 unmet, 1 invalid",
		`lib/a.sh:2 fail probe-unmet []: With the probe "high", no passing test turns red.`, "$ plumbline probe --name high",
		`lib/a.sh:0 fail probe-invalid []: The probe "lost" shows nothing: lib/a.sh does not hold the text to find.`, "$ plumbline probe --name lost")
	lines(t, fmt.Sprintln(r.Command, r.Probes, r.Probes[1].Red != nil, r.Findings[0].Claim, *r.Findings[0].Diff, heard.Stages[1:]),
		"probe [{low met [low] } {high unmet [] no passing test turns red} {lost invalid [] lib/a.sh does not hold the text to find}] true it is 9 {[=9] [=8]} [running the tests with no probe running 3 probes]", "")
	lines(t, told(probeIn(t, root, Options{Names: []string{"low"}})), "pass 1 probe: 1 met")
	lines(t, told(probeIn(t, root, Options{Names: []string{"low", "none"}})), `usage: no probe is called "none"`)
}

func TestLuckDoesNotPassForAProbesDoing(t *testing.T) {
	root := enginetest.Repo(t, limits, "-- a_test.sh --\n. lib/a.sh\nit lucky '[ $low = 1 ] || on lucky 1'")
	lines(t, told(probeIn(t, root, Options{Given: edit("lib/a.sh", "=1", "=2")})), "fail 1 probe: 1 unmet", "*", "*")
}

func TestASeriesHasTwoRunsAndUpToTenWhileTheyAreQuick(t *testing.T) {
	within(t, enginetest.Repo(t, limits, ""), func(tr *engine.Engine) {
		s, r := tr.Suites[0], &series{}
		other, _ := tr.Code(nil)
		tr.SetBaseline(s, runner.Result{Place: "the baseline"})
		for _, code := range []*engine.Code{tr.Current, other} {
			enginetest.Same(t, r.run(t.Context(), tr, code, s, proc.Usage{}), nil)
			var spent time.Duration
			for _, result := range r.results[:len(r.results)-1] {
				spent += result.Usage.Wall
			}
			n, last := len(r.results), r.results[len(r.results)-1].Usage.Wall
			if n < 2 || n > 10 || n > 2 && spent >= 2*time.Second || n < 10 && spent+last < 2*time.Second || (r.results[0].Place != "") != (code == tr.Current) {
				t.Errorf("%d runs, which took %s and then %s", n, spent, last)
			}
		}
	})
}

func TestAGivenFileIsFoundFromTheUsersFolder(t *testing.T) {
	root := enginetest.Repo(t, limits, "")
	for _, file := range []string{"a.sh", filepath.Join(root, "lib", "a.sh")} {
		lines(t, told(probeIn(t, filepath.Join(root, "lib"), Options{Given: edit(file, "=9", "=8")})), "fail 1 probe: 1 unmet", "*", "$ plumbline probe --file lib/a.sh --find =9 --replace =8")
	}
	lines(t, told(probeIn(t, filepath.Join(root, "lib"), Options{Given: edit("", "=9", "=8")})), "usage: *")
}

func TestProbesInFilesTakeThePlaceOfTheConfigs(t *testing.T) {
	root := enginetest.Repo(t, limits, configured(declared("own", "none", "x"))+"-- one.toml --\n"+declared("one", "=1", "=2")+"-- two.toml --\n"+declared("two", "=9", "=8"))
	t.Chdir(root)
	lines(t, told(probeIn(t, root, Options{Files: []string{"one.toml", "two.toml"}})), "fail 2 probes: 1 met, 1 unmet", "*", "$ plumbline probe two.toml --name two")
	lines(t, told(probeIn(t, root, Options{Files: []string{"none.toml"}})), "usage: *none.toml*")
}

func TestWithNoProbeOrNoTestThereIsNoVerdict(t *testing.T) {
	root := enginetest.Repo(t, "-- a.sh --\nlow=1", "")
	r, err := probeIn(t, root, Options{})
	lines(t, told(r, err), "unverified", "problem: there is no probe: *")
	enginetest.Same(t, r.Probes != nil, true)
	lines(t, told(probeIn(t, root, Options{Given: edit("a.sh", "1", "2")})), "unverified", "problem: no test was found to run: add a [[suite]] *")
	lines(t, told(probeIn(t, root, Options{Given: edit("a.sh", "3", "2")})), "fail 1 probe: 1 invalid", "*", "*")
}

func TestAProbeCanBeMadeOnARevisionsCode(t *testing.T) {
	root := enginetest.Repo(t, limits, "-- lib/a.sh --\nlow=2\n-- a_test.sh --\n. lib/a.sh\nit low '[ $low = 2 ]'")
	p := edit("lib/a.sh", "=1", "=2")
	p.At, p.Green = "main", []string{"low"}
	lines(t, told(probeIn(t, root, Options{Given: p})), "pass 1 probe: 1 met")
	p.At = "none"
	lines(t, told(probeIn(t, root, Options{Given: p})), "usage: probe p: at *")
}

func TestTheRedTestsThatAProbeTurnsGreenAreKeptForTheirTree(t *testing.T) {
	root := enginetest.Repo(t, limits, configured(declared("own", "=9", "=8"))+"-- a_test.sh --\n. lib/a.sh\nit high '[ $high = 8 ]'\nit two '[ $low = 2 ]'\nit three '[ $low = 3 ]'\nit green true")
	turned := func() (tests []string) {
		lines(t, told(engine.Do(t.Context(), "test", in(root), &enginetest.Observer{}, func(tr *engine.Engine) (err error) {
			tests, err = TurnedGreen(t.Context(), tr)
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
	root := enginetest.Repo(t, limits, "")
	for _, stage := range []string{"running the tests with no probe", "running 1 probe"} {
		ctx, stop := context.WithCancel(t.Context())
		r, _ := Run(ctx, Options{Options: in(root), Given: edit("lib/a.sh", "=9", "=8")}, &enginetest.Observer{OnStage: func(what string) {
			if what == stage {
				stop()
			}
		}})
		lines(t, fmt.Sprint(r.Verdict, r.Incomplete, r.Probes), "unverifiedtrue []")
		stop()
	}
	within(t, root, func(tr *engine.Engine) {
		stopped, stop := context.WithCancel(t.Context())
		stop()
		for _, p := range []config.Probe{*edit("none", "a", "b"), {At: "main"}} {
			lines(t, fmt.Sprint(try(stopped, tr, []config.Probe{p})), "[] context canceled")
		}
		tr.Config.Probes = []config.Probe{{At: "none"}}
		lines(t, fmt.Sprint(TurnedGreen(t.Context(), tr)), "[] probe *")
	})
}

func TestAProbeThatHangsTheTestsIsStopped(t *testing.T) {
	o := Options{Options: in(enginetest.Repo(t, limits+"[ $low = 1 ] || on run 1 || sleep 60", "")), Given: edit("lib/a.sh", "=1", "=2")}
	o.Timeout = 0
	lines(t, told(Run(t.Context(), o, &enginetest.Observer{})), "fail 1 probe: 1 invalid", "* was stopped.", "*")
}

func TestAFaultOfTheMachineEndsTheWork(t *testing.T) {
	within(t, enginetest.Repo(t, limits, enginetest.Shell+enginetest.Fragile+declared("p", "=1", "=2")), func(tr *engine.Engine) {
		enginetest.EachFault(t, func() error { return In(t.Context(), tr, Options{}) })
	})
}
