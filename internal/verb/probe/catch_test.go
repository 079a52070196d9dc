package probe

import (
	"context"
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func (c Catch) String() string { return fmt.Sprint(c.Invalid, "|", c.Unknown, "|", c.By) }

func TestAnEditIsMissedOnlyIfSteadyTestsRanOnIt(t *testing.T) {
	unbuilt := func(a *probeRun) {
		a.base.runs[goSuite][0].Faults = []runner.Failure{{Phase: runner.Build, Message: "why"}}
	}
	for fact, c := range map[string]struct {
		before, after string
		change        func(*probeRun)
		want          string
	}{
		"missed":          {"A+", "A+", nil, "||[]"},
		"caught":          {"A+ A/x+ B-", "A- A/x- B-", nil, "||[A]"},
		"red anyway":      {"A+ B-", "A+ B-", nil, "|B fails without it too|[]"},
		"flaky":           {"A+, A+", "A+, A-", nil, "|A is flaky|[]"},
		"all are skipped": {"A~", "A~", nil, "|no test ran on a.go|[]"},
		"invalid":         {"A+", "A-", func(a *probeRun) { a.invalid = "why" }, "why||[]"},
		"nothing builds":  {"A+", "A-", unbuilt, "|the tests of m do not run: why|[]"},
		"so it is not invalid": {"", "", func(a *probeRun) { unbuilt(a); a.invalid = "why" },
			"|the tests of m do not run: why|[]"},
		"it is for another system": {"A+", "A+", func(a *probeRun) { a.File = "a_plan9.go" },
			"|a_plan9.go is not built here|[]"},
		"no Go test imports it":   {"", "", func(a *probeRun) { a.suites = nil }, "||[]"},
		"no known test is for it": {"A+", "A+", func(a *probeRun) { a.File = "a.py" }, "|no test ran on a.py|[]"},
		"no suite is for it":      {"", "", func(a *probeRun) { a.File, a.suites = "a.py", nil }, "|no test ran on a.py|[]"},
	} {
		a := tried(c.before, c.after)
		if c.change != nil {
			c.change(a)
		}
		if got := a.catch(&engine.Engine{Layout: a.code.Layout, Suites: []*lang.Suite{goSuite}}).String(); got != c.want {
			t.Errorf("%s: %s", fact, got)
		}
	}
	a := tried("", "")
	a.suites = nil
	lines(t, a.catch(&engine.Engine{Layout: a.code.Layout, Suites: []*lang.Suite{{Runner: "junit"}}}).String(),
		"|no test ran on a.go|[]")
}

func TestGoTestsCatchAnEditInWhatTheyImport(t *testing.T) {
	withEngine(t, slowRepo(t, packages, ""), func(e *engine.Engine) {
		probes := []config.Probe{*edit("low/a.go", "1", "2"), *edit("idle/a.go", "1", "2"), *edit("idle/a.go", "1", "typo")}
		catches, err := Catches(t.Context(), e, probes)
		lines(t, fmt.Sprint(catches, err),
			"[||[TestUser] ||[] the code does not build with it: idle/a.go:3: undefined: typo||[]] <nil>")
		lines(t, fmt.Sprintf("%d %s %d %v", catches[0].Line, catches[0].Edit, catches[2].Line, catches[2].Edit),
			"2 map[low/a.go:package low", "const N = 2", "] 3 map[]")
		stopped, stop := context.WithCancel(t.Context())
		stop()
		lines(t, fmt.Sprint(Catches(stopped, e, probes)), "[] context canceled")
	})
}
