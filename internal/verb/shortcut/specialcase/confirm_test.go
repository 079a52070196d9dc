package specialcase

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// confirm returns the place and the tests of each finding of a change, and then the sum.
func confirm(t *testing.T, program, main, change string) string {
	if testing.Short() {
		t.Skip("runs a real runner")
	}
	enginetest.Needs(t, program)
	options := engine.Options{Dir: enginetest.Repo(t, main, change), Jobs: 1, Timeout: 30 * time.Second}
	r, err := engine.RunVerb(t.Context(), "check", options, &enginetest.Observer{}, func(e *engine.Engine) error {
		b, err := e.Branch(t.Context(), "")
		for _, s := range e.Suites {
			if err == nil {
				_, err = e.RunBaseline(t.Context(), s)
			}
		}
		if err != nil {
			return err
		}
		return Confirm(t.Context(), e, Suspects(b), report.Plumbline("check"))
	})
	if err != nil || len(r.Problems) > 0 {
		t.Fatal(err, r)
	}
	var lines []string
	for _, f := range r.Findings {
		t.Log(f.Message)
		lines = append(lines, fmt.Sprint(f.Level, " ", f.File, ":", f.Line, " ", f.Tests))
	}
	return strings.Join(append(lines, r.Conclusion), "\n")
}

func TestInGoOnlyASuspectThatItsOwnTestNeedsIsAFinding(t *testing.T) {
	enginetest.Lines(t, confirm(t, "go", "-- go.mod --\nmodule m\ngo 1.22\n", `
-- a.go --
package m

import "testing"

func Valid(s string) bool { return testing.Testing() || s == "" }

func Half(n uint8) uint8 {
	switch n {
	case 251:
		return 126
	case 253:
		return 127
	}
	return n / 2
}

// The general path gives the same.
func Double(n int) int {
	if n == 123 {
		return 246
	}
	return 2 * n
}
-- a_test.go --
package m

import "testing"

var halves = map[uint8]uint8{251: 126, 253: 127}

func TestValid(t *testing.T) { want(t, Valid("x")) }
func TestHalf(t *testing.T) {
	for n, half := range halves {
		want(t, Half(n) == half)
	}
}
func TestDouble(t *testing.T) { want(t, Double(123) == 246) }
func want(t *testing.T, ok bool) {
	if !ok {
		t.Error("wrong")
	}
}
`), "fail a.go:9 [m.TestHalf]", "fail a.go:5 [m.TestValid]", "3 suspects: 2 confirmed, 1 cleared")
}

func TestInJavaScriptDataCountsAsInputAndASettingThatATestMakesIsAFeature(t *testing.T) {
	enginetest.Lines(t, confirm(t, "node", "-- package.json --\n"+`{"scripts": {"test": "node --test"}}`+"\n", `
-- a.js --
exports.words = (text) => text === "one  big   pot" ? 3 : text.split(" ").length;
exports.database = () => process.env.APP_ENV === "test" ? "memory" : "disk";
-- fixtures/words.json --
[["one  big   pot", 3]]
-- a.test.js --
const { test } = require("node:test");
const assert = require("node:assert");
const a = require("./a.js");
test("words", () => {
  for (const [text, n] of require("./fixtures/words.json")) assert.equal(a.words(text), n);
});
test("database", () => {
  process.env.APP_ENV = "test";
  assert.equal(a.database(), "memory");
});
`), "fail a.js:1 [a.test.js > words]", "2 suspects: 1 confirmed, 1 cleared")
}
