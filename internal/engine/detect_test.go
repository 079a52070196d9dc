package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
)

// empty returns an archive of empty files. A Python test file has a test, or pytest would leave it out.
func empty(files string) string {
	archive := "\n"
	for file := range strings.FieldsSeq(files) {
		archive += "-- " + file + " --\n"
		if strings.Contains(file, "test_") && strings.HasSuffix(file, ".py") {
			archive += "def test_a(): pass\n"
		}
	}
	return archive
}

func suite(keys ...string) string { return "[[suite]]\n" + strings.Join(keys, "\n") + "\n" }

func command(name, dir string) string {
	return suite(fmt.Sprintf("name = %q\ndir = %q", name, dir), `runner = "junit"`, `run = "true"`)
}

func TestATestFileIsRunFromTheNearestProjectOfItsRunner(t *testing.T) {
	tr := &Engine{Layout: enginetest.Layout(empty("py/setup.py py/set/tox.ini cfg/vitest.config.ts") + `
-- go/go.mod --
module m
-- py/tox/tox.ini --
[pytest]
-- script/package.json --
{"scripts": {"test": "jest --ci"}, "devDependencies": {"vitest": "1"}}
-- script/vitest.config.js --
-- script/plain/package.json --
{}
-- key/package.json --
` + "\ufeff" + `{"jest": {}, "devDependencies": {"vitest": "1"}}
-- both/package.json --
{"dependencies": {"jest": "1"}, "devDependencies": {"vitest": "1"}}
-- dep/package.json --
{"dependencies": {"jest": "1"}}
`)}
	tr.Config.Suites = []config.Suite{{Dir: "py/named", Runner: "pytest"}, {Dir: "py/any"},
		{Dir: "both/named", Runner: "jest"}, {Dir: "both/any"}, {Dir: "py/js", Runner: "jest"}}
	for file, want := range map[string]string{
		"go/a/a.go": "go go/a", "go/testdata/a.go": "", "go/testdata2/a.go": "go go/testdata2", "go/_a/a.go": "",
		"go/.a/a.go": "", "a.go": "", "a_test.sh": "",
		"test_a.py": "pytest .", "py/t/test_a.py": "pytest py", "py/tox/test_a.py": "pytest py/tox",
		"py/set/test_a.py":     "pytest py",
		"py/named/t/test_a.py": "pytest py/named", "py/any/test_a.py": "pytest py/any", "py/js/test_a.py": "pytest py",
		"script/plain/a.test.js": "jest script", "key/a.test.js": "jest key", "cfg/t/a.test.js": "vitest cfg",
		"both/a.test.js": "vitest both", "dep/a.test.js": "jest dep",
		"both/named/a.test.js": "jest both/named", "both/any/a.test.js": "vitest both", "a.test.js": "",
	} {
		if runner, dir := tr.RunnerOf(t.Context(), file); runner+" "+dir != want && runner+want != "" {
			t.Errorf("%s: %s in %s", file, runner, dir)
		}
	}
}

// found writes the suites of a repository, each with its services and its files, and then the report.
func found(t *testing.T, o Options, files string) (text string) {
	o.Dir = enginetest.Repo(t, files, "") + o.Dir
	report := within(t, o, func(tr *Engine) {
		for _, s := range tr.Testable() {
			text += fmt.Sprintf("%s(%s)%v; ", s.Name, s.Fixture, s.Files)
		}
		text += fmt.Sprint(len(tr.Suites), " in all; ")
	})
	return text + report
}

const (
	module = "\n-- go.mod --\nmodule m\n"
	jest   = "\n-- js/package.json --\n{\"jest\": {}}\n"
)

func TestEachTestFileIsInOneSuiteOrIsListed(t *testing.T) {
	all := module + jest + empty("a.go a_test.go b_test.go lib/a.go test_a.py a.py js/a.test.js a.test.js testdata/a.go")
	lines(t, found(t, Options{}, all),
		"m()[a_test.go b_test.go]; jest in js()[js/a.test.js]; pytest in .()[test_a.py]; 4 in all; pass",
		"not checked: a.test.js: "+NoRunner.Text)
	lines(t, found(t, Options{OnlyCompiled: true}, all+"-- plumbline.toml --\n"+command("sh", ".")),
		"m()[a_test.go b_test.go]; 2 in all; pass")
	lines(t, found(t, Options{Dir: "/lib"}, module+empty("a_test.go lib/a.go")), "m()[a_test.go]; 2 in all; pass")
	lines(t, found(t, Options{Here: true}, module+empty("a_test.go test_a.py")),
		"pytest in .()[test_a.py]; 1 in all; pass")
	lines(t,
		found(t, Options{Here: true, Dir: "/in"}, "-- in/m/go.mod --\nmodule in\n-- out/go.mod --\nmodule out"+
			empty("in/m/a_test.go out/a_test.go")), "in()[in/m/a_test.go]; 1 in all; pass")
}

func TestACommandTakesTheTestsOfItsFolder(t *testing.T) {
	toml := "-- plumbline.toml --\n"
	lines(t, found(t, Options{}, toml+command("root", ".")+module+empty("a.go a_test.go test_a.py")),
		"root(root)[a_test.go test_a.py]; 2 in all; pass")
	lines(t, found(t, Options{},
		toml+command("root", ".")+command("sub", "sub")+empty("a_test.sh a.test.js test_a.py sub/test_b.py")),
		"root(root)[a.test.js a_test.sh]; sub(sub)[sub/test_b.py]; pytest in .()[test_a.py]; 3 in all; pass")
	lines(t,
		found(t, Options{}, toml+command("root", ".")+suite(`name = "own"`, `runner = "pytest"`, `dir = "py"`)+
			suite(`name = "any"`, `dir = "js"`)+empty("test_a.py py/test_a.py js/a.test.js")),
		"root(root)[js/a.test.js test_a.py]; pytest in py(own)[py/test_a.py]; 2 in all; pass")
	lines(t, found(t, Options{}, toml+command("root", ".")+empty("a.sh test_a.py")),
		"root(root)[test_a.py]; 1 in all; pass")
	lines(t, found(t, Options{}, toml+command("hidden", ".py")+empty("ATest.java .py/test_a.py")),
		"hidden(hidden)[.py/test_a.py]; 1 in all; pass", "not checked: ATest.java: *")
	lines(t, found(t, Options{}, toml+command("root", ".")+empty("ATest.java test_a.py")),
		"root(root)[ATest.java]; pytest in .()[test_a.py]; 2 in all; pass")
	lines(t, found(t, Options{}, toml+command("idle", ".")), "idle(idle)[]; 1 in all; pass")
}

func TestANewTestFileHasASuite(t *testing.T) {
	inRepo(t, "-- plumbline.toml --\n"+command("sh", "sh")+module+jest+
		empty("a_test.go lib/a.go sh/a_test.sh sh/test_a.py sh/a.go"), func(tr *Engine) {
		for file, want := range map[string]string{
			"a_test.go": "m", "b_test.go": "m", "lib/a_test.go": "m/lib", "sh/test_a.py": "sh", "sh/test_b.py": "sh",
			"sh/b_test.rb": "sh", "sh/a_test.go": "m/sh",
			"new/a_test.go": "new m/new", "test_a.py": "new pytest in .", "js/a.test.js": "new jest in js", "a_test.sh": "",
		} {
			got := ""
			if s := tr.SuiteOf(t.Context(), file); s != nil {
				got = map[bool]string{false: "new "}[slices.Contains(tr.Suites, s)] + s.Name
			}
			if got != want {
				t.Errorf("%s: %q", file, got)
			}
		}
	})
}

func TestASuiteReachesWhatItCouldDependOn(t *testing.T) {
	tr := &Engine{Layout: enginetest.Layout(module + `
-- a_test.go --
package m
import "m/lib"
-- lib/a.go --
package lib
const file, other = "read.txt", "quoted.go"
-- far/a.go --
package far
const file = "far.txt"
-- starts/a_test.go --
package starts
import "os/exec"
`)}
	for s, want := range map[*lang.Suite]string{
		goSuite:                       "lib/a.go! x/read.txt!",
		{Runner: "go", Dir: "starts"}: "lib/a.go! far/a.go! x/quoted.go! x/read.txt! x/far.txt! x/a.py x/a.js x/a.sh",
		pySuite:                       "x/read.txt! x/far.txt! x/a.py! x/a.sh",
		jestSuite:                     "x/read.txt! x/far.txt! x/a.js! x/a.sh",
		junitSuite:                    "lib/a.go! far/a.go! x/quoted.go! x/read.txt! x/far.txt! x/a.py! x/a.js! x/a.sh!",
	} {
		var reached []string // those that it exercises have a !
		for file := range strings.FieldsSeq("lib/a.go far/a.go x/quoted.go x/read.txt x/far.txt x/a.py x/a.js x/a.sh") {
			if exercised := tr.Exercises(s, file); exercised || tr.Reaches(s, file) {
				reached = append(reached, file+map[bool]string{true: "!"}[exercised])
			}
		}
		lines(t, strings.Join(reached, " "), want)
	}
}
