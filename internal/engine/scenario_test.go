package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestTestsThatWereNotAskedForAreLeftOutOfAResult(t *testing.T) {
	lines(t, within(t, Options{Dir: enginetest.Repo(t, scripted("cases a b slow > $PLUMBLINE_JUNIT"), ""), Skip: "slow"},
		func(tr *Engine) {
			for want, only := range map[string][]string{"a+ b+": nil, "b+": {"b", "slow"}} {
				lines(t,
					fared(tr.Once(t.Context(), tr.Current, tr.Suites[0],
						Scenario{Selection: runner.Selection{Only: only, Files: []string{"other"}}})), want)
			}
		}), "pass", "not checked: *")
}

func TestEachRunHasACleanCopyAndItsSuitesServices(t *testing.T) {
	script := `cases $(ls | tr -d '\n') $WHO $(cat $MARKS/log) > $PLUMBLINE_JUNIT; touch litter; rm plumbline.toml`
	root := enginetest.Repo(t,
		scripted(script, `env = { WHO = "me" }`, `setup = "echo up > $MARKS/log"`, `teardown = "false"`), "")
	lines(t, strings.Split(within(t, Options{Dir: root}, func(tr *Engine) {
		for range 2 {
			lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{Alone: true})),
				"plumbline.tomlrun.sh+ me+ up+")
		}
	}), "\n")[1], "problem: *teardown*")
	inRepo(t, scripted("cases a > $PLUMBLINE_JUNIT", `setup = "false"`), func(tr *Engine) {
		lines(t, strings.Split(fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})), "\n")[0], "error: *setup*")
	})
}

func TestSearchPathsIntoTheRepositoryLeadToTheCopy(t *testing.T) {
	inRepo(t, empty("bin/a"), func(tr *Engine) {
		w, bin := tr.Pool.Workers[0], filepath.Join(tr.Repo.Root, "bin")
		enginetest.Write(t, tr.Repo.Root, empty("later/a"))
		if err := w.Copy.Restore(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		others := fmt.Sprintf("/usr:bin:%s/none:%[1]s/later:", tr.Repo.Root)
		lines(t, strings.Join(tr.PointAtCopy(w.Copy, []string{"OTHER=" + bin, "PYTHONPATH=" + others + bin}), " "),
			"OTHER="+bin+" PYTHONPATH="+others+w.Copy.Path(bin))
		l := tr.Launch(w, &lang.Suite{Dir: "bin", Runner: "jest"}, []string{"A=b"})
		lines(t, fmt.Sprintln(l.Root, l.Origin, l.Dir, l.Scratch, l.Cache),
			fmt.Sprintln(w.Copy.Path(tr.Repo.Root), tr.Repo.Root, w.Copy.Path(bin), w.Copy.Scratch, w.Copy.Dir+"/jest-cache"))
		for _, setting := range []string{"A=b", "PWD=" + l.Dir, "TMPDIR=" + w.Copy.Temp} {
			enginetest.Same(t, slices.Contains(l.Env, setting), true)
		}
	})
}

func TestARunnersPathsAreTurnedIntoTheRepositorys(t *testing.T) {
	inRepo(t, "-- sub/go.mod --\nmodule m"+empty("a.txt sub/p/a.txt lib/x/b.txt other/b.txt"), func(tr *Engine) {
		w, other := tr.Pool.Workers[0], &lang.Suite{Runner: "junit", Dir: "sub/p"}
		for _, c := range []struct {
			suite      *lang.Suite
			file, want string
		}{
			{other, "", ""}, {other, "/lib.py", "/lib.py"}, {other, w.Copy.Path(tr.Repo.Path("other/b.txt")), "other/b.txt"},
			{other, "a.txt", "sub/p/a.txt"}, {other, "./x/b.txt", "lib/x/b.txt"}, {other, "other/b.txt", "other/b.txt"},
			{other, "r/b.txt", "/r/b.txt"}, {other, "m/q/c.go", "/m/q/c.go"},
		} {
			lines(t, tr.locate(job{suite: c.suite, code: tr.Current, worker: w}, c.file), c.want)
		}
	})
}

func TestARunnerIsToldItsFilesWhereItWouldFindOthers(t *testing.T) {
	inner := func(runner, dir string) *lang.Suite {
		return &lang.Suite{Runner: runner, Dir: dir, Files: []string{"own"}}
	}
	outer := inner("pytest", "a")
	for fact, c := range map[string]struct {
		suite, other *lang.Suite
		asked        runner.Selection
		want         string
	}{
		"those of its tests": {outer, nil, runner.Selection{Files: []string{"x"}, Only: []string{"a::1", "b::1", "a::2"}},
			"[a b]"},
		"of its one test":      {outer, nil, runner.Selection{Files: []string{"x"}, Only: []string{"a::1"}}, "[a]"},
		"Go's tests have none": {goSuite, inner("go", "a"), runner.Selection{Only: []string{"m.TestA"}}, "[]"},
		"those asked for":      {outer, inner("pytest", "a/b"), runner.Selection{Files: []string{"x"}}, "[x]"},
		"a project inside it":  {outer, inner("pytest", "a/b"), runner.Selection{}, "[own]"},
		"one beside it":        {outer, inner("pytest", "b"), runner.Selection{}, "[]"},
		"in another language":  {outer, inner("jest", "a/b"), runner.Selection{}, "[]"},
	} {
		tr := &Engine{Suites: []*lang.Suite{c.suite, cmp.Or(c.other, c.suite)}}
		if got := fmt.Sprint(tr.filesFor(c.suite, c.asked)); got != c.want {
			t.Errorf("%s: %s", fact, got)
		}
	}
	tr, asked := &Engine{skip: regexp.MustCompile("Slow")}, runner.Selection{Files: []string{"a"}}
	enginetest.Same(t, [3]bool{tr.unwanted(pySuite, asked, "a::t"), tr.unwanted(pySuite, asked, "b::t"),
		tr.unwanted(goSuite, asked, "m.TestSlow")}, [3]bool{false, true, false})
}

func TestRunsShareTheMachineUnlessOneIsToBeAloneOrTheyShareAService(t *testing.T) {
	const (
		meet = `echo > $MARKS/$PLUMBLINE_WORKER; until [ $(ls $MARKS | wc -l) = 2 ]; do sleep 0.01; done; cases a > ` +
			`$PLUMBLINE_JUNIT`
		avoid = `mkdir $MARKS/lock && sleep 0.03 && rmdir $MARKS/lock && cases a > $PLUMBLINE_JUNIT`
	)
	for files, alone := range map[string]bool{
		scripted(meet): false, scripted(avoid): true, scripted(avoid, `reset = "true"`): false,
	} {
		lines(t, within(t, Options{Dir: enginetest.Repo(t, files, ""), Jobs: 2}, func(tr *Engine) {
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			defer stop()
			_ = pool.Each(ctx, tr.Pool, []int{1, 2}, func(ctx context.Context, _ int) error {
				lines(t, fared(tr.Once(ctx, tr.Current, tr.Suites[0], Scenario{Alone: alone})), "a+")
				return nil
			})
		}), "pass")
	}
}

func TestAnInterruptedRunHasNoResult(t *testing.T) {
	inRepo(t, scripted("echo > $MARKS/started.1; sleep 60"), func(tr *Engine) {
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			for enginetest.Runs("started") == 0 && ctx.Err() == nil {
				time.Sleep(time.Millisecond)
			}
			stop()
		}()
		lines(t, fared(tr.Run(ctx, tr.Current, tr.Suites[0], Scenario{})), "error: context canceled")
	})
}
