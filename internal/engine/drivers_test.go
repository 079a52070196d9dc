package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// scripted is a project whose suite is the script run.sh, in which `cases NAME...` prints a report of passing tests.
func scripted(script string, keys ...string) string {
	run := `run = '''cases() { echo "<testsuite>"; for c; do echo "<testcase name='$c'/>"; done; echo "</testsuite>"; ` +
		`}; . ./run.sh'''`
	return "-- plumbline.toml --\n" + suite(append(keys, `name = "sh"`, `runner = "junit"`, run)...) + "-- run.sh --\n" +
		script + "\n"
}

// with runs the first suite with another run.sh.
func with(t *testing.T, tr *Engine, script string, r Scenario) string {
	return fared(tr.Run(t.Context(), must(tr.Code(layout.Variant{"run.sh": []byte(script)})), tr.Suites[0], r))
}

func TestACommandIsHeldToItsReport(t *testing.T) {
	inRepo(t, scripted("no-such-program"), func(tr *Engine) {
		lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})),
			`error: the command of suite "sh" cannot be run: *not found`)
		for _, c := range [][2]string{
			{`cases a b$PYTHONDONTWRITEBYTECODE > $PLUMBLINE_JUNIT`, "a+ b1+"},
			{"true", `error: the command of suite "sh" passed, but wrote no report; *`},
			{"no-such-program", "build(the process ended with exit code 127 *)"},
			{"echo $PWD/run.sh; exit 2", "build(the process ended with exit code 2 run.sh)"},
			{"echo x > $PLUMBLINE_JUNIT", `error: the report of suite "sh": junit.xml:*`},
		} {
			lines(t, with(t, tr, c[0], Scenario{}), c[1])
		}
		hung := must(tr.Run(t.Context(),
			must(tr.Code(layout.Variant{"run.sh": []byte("cases a > $PLUMBLINE_JUNIT; sleep 600")})), tr.Suites[0],
			Scenario{Limits: proc.Limits{Idle: 100 * time.Millisecond}}))
		lines(t, fmt.Sprintln(fared(hung, nil), hung.End != proc.Exited, hung.Usage.Wall > 0),
			"build(*was stopped) true true", "")
		lines(t, fmt.Sprint(tr.Build(t.Context(), tr.Current, tr.Suites[0])), "[] <nil>")
	})
}

func TestOnlyACommandThatIsNotThereAndWroteNothingIsWrongUsage(t *testing.T) {
	for script, want := range map[string]string{
		"exit 2": "build(*)", "cases a > $PLUMBLINE_JUNIT; exit 127": "a+ teardown(*)",
	} {
		inRepo(t, scripted(script), func(tr *Engine) {
			lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})), want)
		})
	}
}

func TestOnlyTheReportsOfThisRunAreRead(t *testing.T) {
	inRepo(t, scripted("cases a > out/a.xml; mkdir out/b.xml; cases c > out/c.xml", `report = "out/*.xml"`)+
		"-- out/stale.xml --\n<testsuite><testcase name='stale'/></testsuite>", func(tr *Engine) {
		lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})), "a+ c+")
	})
}

func TestAMissingRunnerIsAnErrorOnlyWhenItIsRun(t *testing.T) {
	inRepo(t, jest+empty("js/a.test.js"), func(tr *Engine) {
		lines(t, fared(tr.Run(t.Context(), tr.Current, tr.Suites[0], Scenario{})), "error: the tests in * need *")
		_, known := tr.Baseline(tr.Suites[0])
		enginetest.Same(t, known, false)
	})
}

func TestPytestRunsTheCopyAndTellsOfEachTest(t *testing.T) {
	enginetest.Needs(t, "pytest")
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	inRepo(t, "-- lib.py --\nn = 1\n-- test_a.py --\nfrom lib import n\ndef test_a(): assert n == 2\ndef test_b(): "+
		"assert n == 1", func(tr *Engine) {
		code := must(tr.Code(layout.Variant{"lib.py": []byte("n = 2")}))
		lines(t, string(code.Layout.Text("lib.py"))+" "+fared(tr.Run(t.Context(), code, tr.Suites[0], Scenario{})),
			"n = 2 test_a.py::test_a+ test_a.py::test_b-(*)")
	})
}

func TestANodeRunnerIsFoundWithItsModulesAndItsOptions(t *testing.T) {
	enginetest.Needs(t, "node")
	inRepo(t, `-- node_modules/jest/package.json --
{"bin": "bin/jest.js"}
-- node_modules/jest/bin/jest.js --
// It lists no file.
Object.values(require.cache).find(({ id }) => id.endsWith("events.cjs")).exports.emit("done");
-- js/package.json --
{"scripts": {"test": "jest --config=own.js"}}`, func(tr *Engine) {
		s := tr.newSuite(t.Context(), "jest", "js")
		w := tr.Pool.Workers[0]
		spec, _, err := s.Driver.Prepare(t.Context(), lang.Job{Launch: tr.Launch(w, s, nil), Worker: w})
		program := w.Copy.Path(tr.Repo.Path("node_modules/jest/bin/jest.js"))
		lines(t, fmt.Sprint(tr.copyExtras.Extra, spec.Args, err),
			"["+tr.Repo.Path("node_modules")+"*] [-c exec node *"+program+" --config=own.js *] <nil>")
	})
}
