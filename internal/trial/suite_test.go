package trial

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/trial/trialtest"
)

func TestTestsThatWereNotAskedForAreLeftOutOfAResult(t *testing.T) {
	lines(t, within(t, Options{Dir: trialtest.Repo(t, scripted("cases a b slow > $PLUMBLINE_JUNIT"), ""), Skip: "slow"}, func(tr *Trial) {
		for want, only := range map[string][]string{"a+ b+": nil, "b+": {"b", "slow"}} {
			lines(t, fared(tr.Once(t.Context(), tr.Now, tr.Suites[0], Request{Selection: runner.Selection{Only: only, Files: []string{"other"}}})), want)
		}
	}), "pass", "not checked: *")
}

func TestEachRunHasACleanCopyAndItsSuitesServices(t *testing.T) {
	script := `cases $(ls | tr -d '\n') $WHO $(cat $MARKS/log) > $PLUMBLINE_JUNIT; touch litter; rm plumbline.toml`
	root := trialtest.Repo(t, scripted(script, `env = { WHO = "me" }`, `setup = "echo up > $MARKS/log"`, `teardown = "false"`), "")
	lines(t, strings.Split(within(t, Options{Dir: root}, func(tr *Trial) {
		for range 2 {
			lines(t, fared(tr.Run(t.Context(), tr.Now, tr.Suites[0], Request{Alone: true})), "plumbline.tomlrun.sh+ me+ up+")
		}
	}), "\n")[1], "problem: *teardown*")
	inRepo(t, scripted("cases a > $PLUMBLINE_JUNIT", `setup = "false"`), func(tr *Trial) {
		lines(t, strings.Split(fared(tr.Run(t.Context(), tr.Now, tr.Suites[0], Request{})), "\n")[0], "error: *setup*")
	})
}

func TestSearchPathsIntoTheRepositoryLeadToTheCopy(t *testing.T) {
	inRepo(t, empty("bin/a"), func(tr *Trial) {
		w, bin := tr.Lab.Workers[0], filepath.Join(tr.Repo.Root, "bin")
		trialtest.Write(t, tr.Repo.Root, empty("later/a"))
		if err := w.Copy.Restore(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		others := fmt.Sprintf("/usr:bin:%s/none:%[1]s/later:", tr.Repo.Root)
		lines(t, strings.Join(tr.PointAtCopy(w.Copy, []string{"OTHER=" + bin, "PYTHONPATH=" + others + bin}), " "), "OTHER="+bin+" PYTHONPATH="+others+w.Copy.Path(bin))
		l := tr.Launch(w, &Suite{Dir: "bin", Runner: config.Jest}, []string{"A=b"})
		lines(t, fmt.Sprintln(l.Root, l.Origin, l.Dir, l.Scratch, l.Cache), fmt.Sprintln(w.Copy.Path(tr.Repo.Root), tr.Repo.Root, w.Copy.Path(bin), w.Copy.Scratch, w.Copy.Dir+"/jest-cache"))
		for _, setting := range []string{"A=b", "PWD=" + l.Dir, "TMPDIR=" + w.Copy.Temp} {
			trialtest.Same(t, slices.Contains(l.Env, setting), true)
		}
	})
}

func TestARunnersPathsAreTurnedIntoTheRepositorys(t *testing.T) {
	inRepo(t, "-- sub/go.mod --\nmodule m"+empty("sub/p/a.txt lib/x/b.txt other/b.txt"), func(tr *Trial) {
		w, inGo, other := tr.Lab.Workers[0], &Suite{Runner: config.Go, Dir: "sub/p"}, &Suite{Runner: config.JUnit, Dir: "sub/p"}
		for _, c := range []struct {
			suite      *Suite
			file, want string
		}{
			{other, "", ""}, {other, "/lib.py", "/lib.py"}, {other, w.Copy.Path(tr.abs("other/b.txt")), "other/b.txt"},
			{other, "a.txt", "sub/p/a.txt"}, {other, "./x/b.txt", "lib/x/b.txt"}, {other, "other/b.txt", "other/b.txt"}, {other, "r/b.txt", "/r/b.txt"}, {other, "m/q/c.go", "/m/q/c.go"},
			{inGo, "m/q/c.go", "sub/q/c.go"}, {inGo, "x/b.txt", "/x/b.txt"},
		} {
			lines(t, tr.locate(job{suite: c.suite, code: tr.Now, worker: w}, c.file), c.want)
		}
	})
}
