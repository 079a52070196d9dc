package analyzers_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/analysis"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/analysistest"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func sample(t *testing.T, names ...string) (archive string) {
	for _, name := range names {
		text := string(must[[]byte](t)(os.ReadFile(filepath.Join("testdata", name+".txtar"))))
		archive += text[strings.Index(text, "-- "):]
	}
	return archive
}

func run(t *testing.T, c analysis.Command, root string, o analysis.Options) (*report.Report, error) {
	o.Options = engine.Options{Dir: root}
	return c.Run(t.Context(), o, &enginetest.Observer{})
}

// findings runs some commands, none of which may have a problem or a test that fails with the probes in.
func findings(t *testing.T, root string, commands ...analysis.Command) (all []report.Finding) {
	t.Helper()
	for _, c := range commands {
		r, err := run(t, c, root, analysis.Options{})
		isUnrecorded := func(n report.NotChecked) bool { return n.Code == report.FailedWhenRecorded.Code }
		if err != nil || len(r.Problems) > 0 || slices.ContainsFunc(r.NotChecked, isUnrecorded) {
			t.Fatal(enginetest.Render(r, err))
		}
		all = append(all, r.Findings...)
	}
	return all
}

func needsRunner(t *testing.T, program string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs tests")
	}
	enginetest.Needs(t, program)
}

// nodeProject returns the root of one whose test script is a command.
func nodeProject(t *testing.T, install func() (string, error), command, archive string) string {
	needsRunner(t, "node")
	root := enginetest.Repo(t, archive+"-- .gitignore --\nnode_modules\n-- package.json --\n"+
		`{"scripts": {"test": "`+command+`"}}`, "")
	if err := os.Symlink(must[string](t)(install()), filepath.Join(root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestPythonsSamples(t *testing.T) {
	needsRunner(t, "pytest")
	archive := sample(t, "python-hollow", "python-doubles") + "-- pytest.ini --\n[pytest]\npythonpath = .\n"
	analysistest.Check(t, archive, findings(t, enginetest.Repo(t, archive, ""), analysis.Audit, analysis.Blindspots))
}

func TestTypeScriptsSamples(t *testing.T) {
	archive := sample(t, "script-hollow", "script-doubles")
	root := nodeProject(t, enginetest.NodeRunners, "vitest run", archive)
	analysistest.Check(t, archive, findings(t, root, analysis.Audit, analysis.Blindspots))
}

// asWindowsSaves gives each source file a byte order mark and CRLF.
func asWindowsSaves(archive string) string {
	lines := strings.Split(archive, "\n")
	for i := 1; i < len(lines)-1; i++ {
		if strings.HasPrefix(lines[i], "-- ") {
			continue
		} else if lines[i] += "\r"; strings.HasPrefix(lines[i-1], "-- ") {
			lines[i] = "\ufeff" + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

func TestTheProbesWorkUnderEveryOtherRunner(t *testing.T) {
	const price = `function price(amount: number, member: boolean, coupon: boolean): number {
  "use strict"
  if (member) amount *= 2 // want untried-combination
  if (coupon) amount -= 5
  return amount
}
`
	const test = `it("prices in €", () => {
  const prices: (number | undefined)[] = [price(10, true, false), price(10, false, true)];
  for (const one of prices) if (one !== undefined) assert.ok(one.toFixed());
  for (const one of prices.slice(2)) assert.equal(one, 0); // want dead-assertion
});
`
	untyped := strings.NewReplacer(": number", "", ": boolean", "", ": (number | undefined)[]", "")
	plain := asWindowsSaves(untyped.Replace("-- cart.js --\nmodule.exports = " + price + "-- test/cart.test.js --\n" +
		`const assert = require("node:assert"), price = require("../cart"); /* it */` + "\n" + test))
	t.Run("mocha", func(t *testing.T) {
		root := nodeProject(t, enginetest.Mocha, "mocha --check-leaks", plain)
		analysistest.Check(t, plain, findings(t, root, analysis.Blindspots))
	})
	t.Run("node:test", func(t *testing.T) {
		root := nodeProject(t, enginetest.Mocha, "node --test", strings.Replace(plain, "/* it */", `const { it } = require("node:test");`, 1))
		analysistest.Check(t, plain, findings(t, root, analysis.Blindspots))
	})
	t.Run("jest, which checks the types", func(t *testing.T) {
		archive := "-- cart.ts --\nexport " + price + "-- cart.test.ts --\n" +
			`import * as assert from "node:assert"; import { price } from "./cart";` + "\n" + test +
			"-- jest.config.js --\nmodule.exports = { preset: 'ts-jest' };\n" +
			"-- tsconfig.json --\n" + `{"compilerOptions": {"strict": true, "noUnusedLocals": true, "lib": ["es2020"]}}` + "\n"
		analysistest.Check(t, archive, findings(t, nodeProject(t, enginetest.OlderRunners, "jest", archive), analysis.Blindspots))
	})
	t.Run("unittest", func(t *testing.T) {
		needsRunner(t, "django-admin")
		archive := asWindowsSaves(`-- cart.py --
def price(amount, member, coupon):
	if member: amount *= 2  # want untried-combination
	if coupon: amount -= 5
	return amount
-- test_cart.py --
import unittest
from cart import price
class Cart(unittest.TestCase):
	def test_price(self):
		"€"
		if (price(10, True, False), price(10, False, True)) == ("€", 5):
			self.assertEqual(price(1, False, False), 0)  # want dead-assertion
`)
		root := enginetest.Repo(t, archive+"-- plumbline.toml --\n[[suite]]\nname = \"s\"\nrunner = \"unittest\"\n", "")
		analysistest.Check(t, archive, findings(t, root, analysis.Blindspots))
	})
}

func TestRules(t *testing.T) {
	enginetest.Needs(t, "node")
	for name, unresolved := range map[string][]string{
		"python-rules": {"src/app/jobs.py:22: unresolved", "src/app/jobs.py:21: unresolved"},
		"script-rules": {"src/jobs.ts:18: unresolved"},
	} {
		t.Run(name, func(t *testing.T) {
			archive := sample(t, name)
			r := must[*report.Report](t)(run(t, analysis.Audit, enginetest.Repo(t, archive, ""), analysis.Options{}))
			analysistest.Check(t, archive, r.Findings)
			enginetest.Codes(t, r, unresolved...)
		})
	}
}

const threeLanguages = `-- go.mod --
module m
go 1.22
-- a.go --
package m
import "os"
func Quit() { os.Exit(1) }
-- app/db.py --
import os
NAME = "main"
def connect(): os.system("true")
-- requirements.txt --
requests==2.0
-- web/db.ts --
export function connect() {}
`

func TestARuleIsAnErrorOnlyIfNoLanguageKnowsItsNames(t *testing.T) {
	needsRunner(t, "node")
	root := enginetest.Repo(t, threeLanguages, "")
	for callee, want := range map[string]string{
		"os": "a.go", "os.system": "app/db.py", "pickle.loads": "", "requests.get": "", "web/db.connect": "",
		"os.sytsem": "usage", "app.db.conect": "usage", "app.db.NAME": "usage", "web/bd.connect": "usage",
	} {
		enginetest.Write(t, root, "-- plumbline.toml --\n[[rule]]\nname = \"r\"\ncallee = \""+callee+"\"\n")
		r, err := run(t, analysis.Audit, root, analysis.Options{})
		got := "usage"
		if _, usage := errors.AsType[*report.UsageError](err); !usage {
			got = strings.Join(r.Problems, "")
			for _, f := range r.Findings {
				got += f.File
			}
		}
		if got != want {
			t.Errorf("%s: want %q, got %s", callee, want, enginetest.Render(r, err))
		}
	}
}

func TestSinceBringsUpAUseWhoseMeaningHasChanged(t *testing.T) {
	const main = `-- plumbline.toml --
[[rule]]
name = "r"
callee = "driver.open"
-- driver.py --
def open(): ...
def safe(): ...
-- api.py --
from driver import safe as dial
-- old.py --
import driver
driver.open()
-- job.py --
from api import dial
dial() # want bypass!
`
	root := enginetest.Repo(t, main, "-- api.py --\nfrom driver import open as dial\n")
	r := must[*report.Report](t)(run(t, analysis.Audit, root, analysis.Options{Since: "main"}))
	analysistest.Check(t, main, r.Findings)
}

func TestARuleGivesNoVerdictOnAFileThatItCannotRead(t *testing.T) {
	root := enginetest.Repo(t, "-- plumbline.toml --\n[[rule]]\nname = \"r\"\ncallee = \"pickle.loads\"\n"+
		"-- fine.py --\n-- broken.py --\npickle.loads(\n", "")
	r := must[*report.Report](t)(run(t, analysis.Audit, root, analysis.Options{}))
	enginetest.Same(t, r.Verdict, report.Unverified)
}

func TestSinceBringsUpADecisionWhoseLastReaderIsGone(t *testing.T) {
	const main = `-- gate.py --
def acquire(on):
    return {"host": "spare"} if on else None
def job():
    if acquire(1): return "main" # want inert-result!
-- reader.py --
import gate
host = gate.acquire(1)["host"]
`
	root := enginetest.Repo(t, main, "-- reader.py --\ngone")
	r := must[*report.Report](t)(run(t, analysis.Audit, root, analysis.Options{Since: "main"}))
	analysistest.Check(t, main, r.Findings)
}
