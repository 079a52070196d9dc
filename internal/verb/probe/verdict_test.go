package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	goSuite = &lang.Suite{Name: "m", Runner: "go", Dir: ".", Files: []string{"a_test.go"}}
	pytest  = &lang.Suite{Name: "py", Runner: "pytest"}
	vitest  = &lang.Suite{Name: "js", Runner: "vitest"}
)

func TestATestIsNamedInFullOrByItsLastParts(t *testing.T) {
	for _, c := range []struct {
		suite     *lang.Suite
		test      string
		by, notBy []string
	}{
		{goSuite, "m.TestA/a_row", []string{"m.TestA/a_row", "TestA/a row", "a_row"}, []string{"TestA", "row"}},
		{pytest, "t/test_a.py::C::test_b[1]", []string{"test_a.py::C::test_b", "test_b[1]", "C::test_b"},
			[]string{"test b", "test_b[2]", "C"}},
		{vitest, "a.test.js > sum > adds up", []string{"sum > adds up", "sum adds up", "adds up"}, []string{"up", "sum"}},
	} {
		for i, written := range append(c.by, c.notBy...) {
			if c.suite.IsCalled(c.test, written) != (i < len(c.by)) {
				t.Errorf("%q for %s", written, c.test)
			}
		}
	}
}

// ran reads runs such as "A+ A/row- B~, A-": a test passes, fails or is skipped.
func ran(runs string) (results []runner.Result) {
	for run := range strings.SplitSeq(runs, ", ") {
		var result runner.Result
		for word := range strings.FieldsSeq(run) {
			name, status := "m."+word[:len(word)-1],
				map[byte]runner.Status{'+': runner.Passed, '-': runner.Failed, '~': runner.Skipped}[word[len(word)-1]]
			if test, row, isRow := strings.Cut(name, "/"); isRow {
				result.Test(test).Subtests[row] = status
				continue
			}
			test := runner.Test{Name: name, Status: status, Subtests: map[string]runner.Status{}}
			if status == runner.Failed {
				test.Failures = []runner.Failure{{Message: "wrong"}}
			}
			result.Tests = append(result.Tests, test)
		}
		results = append(results, result)
	}
	return results
}

// tried returns a probe of a.go, after the runs without it and with it.
func tried(before, after string) *probeRun {
	code := &engine.Code{
		Layout: enginetest.Layout("-- go.mod --\nmodule m\n-- a.go --\npackage m\n-- a_test.go --\npackage m"),
	}
	return &probeRun{Probe: *edit("a.go", "m", "n"), code: code, suites: []*lang.Suite{goSuite},
		runs: suiteResults{goSuite: ran(after)},
		base: &base{code: code, runs: suiteResults{goSuite: ran(before)}}}
}

func TestAProbeMustDoWhatItSaysToEachTest(t *testing.T) {
	for _, c := range []struct{ red, green, before, after, want string }{
		{"", "", "A+ B+", "A+ B-", "[] []"},
		{"", "", "A- B+, A- B+", "A- B-, A- B+", "[no passing test turns red] []"},
		{"A", "B", "A+ B-", "A- B+", "[] []"},
		{"", "B", "B+", "B+", "[] []"},
		{"A C", "B", "A+ B+", "A+ B-", "[A passes no test called C ran B is red (wrong)] [m.A m.B]"},
		{"C A", "", "A+", "A+", "[no test called C ran A passes] [m.A]"},
		{"A B", "", "A+ B+", "A- B+", "[B passes] [m.B]"},
		{"A/x", "", "A+ A/x+", "", "[A/x does not run] [m.A/x]"},
		{"A", "", "A+, A+", "A-, A+", "[A is flaky] [m.A]"},
		{"A", "", "A+, A-", "A-, A-", "[A is flaky] [m.A]"},
		{"A", "", "A+", "A~", "[A is skipped] [m.A]"},
		{"", "A", "A+", "", "[A does not run] [m.A]"},
		{"A", "", "A-", "A-", "[A is red without it too, and no other probe turns it green] [m.A]"},
		{"A/x", "A/y", "A+ A/x+ A/y+", "A- A/x- A/y+", "[] []"},
		{"A/y", "A/x", "A+ A/x+ A/y+", "A- A/x- A/y+", "[A/y passes A/x is red (it failed with no message)] [m.A/y m.A/x]"},
		{"A/x", "A/y", "A+ A/x+ A/y+", "A+ A/x~", "[A/x is skipped A/y does not run] [m.A/x m.A/y]"},
		{"x", "", "A+ A/x+", "A- A/x-", "[no test called x ran] []"},
		{"A", "", "x.A+ y.A+", "x.A+ y.A-", "[] []"},
		{"", "A", "x.A+ y.A+", "x.A+ y.A-", "[A is red (wrong)] [m.y.A]"},
	} {
		a := tried(c.before, c.after)
		a.Red, a.Green = strings.Fields(c.red), strings.Fields(c.green)
		if got := fmt.Sprint(a.evaluate(a.outcomes(), []*probeRun{a})); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestARedTestCountsIfAnotherProbeOfTheSameCodeTurnsItGreen(t *testing.T) {
	for fact, c := range map[string]struct {
		before, invalid string
		sameBase, met   bool
	}{
		"it does":             {"A-", "", true, true},
		"on other code":       {"A-", "", false, false},
		"that one is invalid": {"A-", "why", true, false},
		"the test is flaky":   {"A-, A+", "", true, false},
	} {
		a, other := tried(c.before, "A-"), tried(c.before, "A+")
		if a.Red, other.invalid = []string{"A"}, c.invalid; c.sameBase {
			other.base = a.base
		}
		if unmet, _ := a.evaluate(a.outcomes(), []*probeRun{a, other}); (len(unmet) == 0) != c.met {
			t.Errorf("%s: %v", fact, unmet)
		}
	}
}

func TestAReportListsRedTestsAndNotTheirRows(t *testing.T) {
	a, e := tried("A+ A/x+ B+ C-", "A- A/x- B+ C-"), &engine.Engine{Report: report.New("test")}
	a.Red, a.Green, a.At, a.Patch, a.Replace = []string{"B"}, []string{"A"}, "v1", "p.diff", nil
	lines(t, fmt.Sprint(a.report(e, nil), e.Report.Probes, e.Report.Findings[0].Diff),
		"unmet[{p unmet [m.A m.C] B passes; A is red (wrong)}] <nil>")
	lines(t, told(e.Report, nil), `:0 fail probe-unmet [m.B m.A]: With the probe "p", B passes; A is red (wrong).`,
		"$ plumbline probe --patch p.diff --red B --green A --at v1")
}

func TestAProbeThatDoesNotBuildIsInvalid(t *testing.T) {
	fault := func(phase runner.Phase, file, message string) []runner.Failure {
		return []runner.Failure{{Phase: phase, File: file, Message: message}}
	}
	placed := []runner.Failure{
		{Phase: runner.Build, Message: "x", Stack: []runner.Frame{{File: "a.go", Line: 2}}}, {Phase: runner.Build},
	}
	for fact, c := range map[string]struct {
		suites        []*lang.Suite
		before, after []runner.Failure
		want          string
	}{
		"a build":                {[]*lang.Suite{pytest, goSuite}, nil, placed, "a.go:2: x"},
		"an import":              {[]*lang.Suite{pytest}, nil, fault(runner.Import, "f", "x"), "x"},
		"a teardown is no build": {[]*lang.Suite{pytest}, nil, fault(runner.Teardown, "f", "x"), ""},
		"it was broken before": {[]*lang.Suite{pytest}, fault(runner.Import, "f", "x"),
			fault(runner.Import, "f", "x"), ""},
		"another file was": {[]*lang.Suite{pytest}, fault(runner.Import, "g", "x"),
			fault(runner.Import, "f", "x"), "x"},
		"it was, in another way": {[]*lang.Suite{pytest}, fault(runner.Import, "f", "y"),
			fault(runner.Import, "f", "x"), "x"},
		"so was its only package":  {[]*lang.Suite{goSuite}, placed, placed, "a.go:2: x"},
		"so was one of its suites": {[]*lang.Suite{goSuite, pytest}, placed, placed, ""},
	} {
		a := tried("", "")
		for _, s := range c.suites {
			a.base.runs[s], a.runs[s] = []runner.Result{{Faults: c.before}}, []runner.Result{{Faults: c.after}}
		}
		a.suites = c.suites
		if a.checkBuilt(); strings.TrimPrefix(a.invalid, "the code does not build with it: ") != c.want {
			t.Errorf("%s: %q", fact, a.invalid)
		}
	}
}

func TestAProbeThatBringsInAnUnknownNameIsInvalid(t *testing.T) {
	old := enginetest.Layout("-- a.py --\none()\ntwo()\nthree()\n-- b.py --\nb()")
	change := layout.Variant{"a.py": []byte("one()\ntypo()\nthree()\n"), "new.py": []byte("typo()\n")}
	for _, c := range []struct {
		kind    runner.Kind
		message string
		file    string
		line    int
		invalid bool
	}{
		{runner.Missing, "x is not defined", "a.py", 2, true}, {runner.Missing, "No module named x", "a.py", 2, true},
		{runner.Missing, "y has no attribute x", "a.py", 2, true}, {runner.Missing, "x is not a function", "new.py", 1, true},
		{runner.Missing, "x takes 2 arguments", "a.py", 2, false}, {runner.Check, "x is not defined", "a.py", 2, false},
		{runner.Missing, "x is not defined", "a.py", 1, false}, {runner.Missing, "x is not defined", "a.py", 3, false},
		{runner.Missing, "x is not defined", "b.py", 1, false},
		{runner.Missing, "x is not defined", "/library", 1, false},
	} {
		a, at := tried("A+", "A-"), runner.Frame{File: c.file, Line: c.line}
		a.edit, a.base.code, a.code = change, &engine.Code{Layout: old}, &engine.Code{Layout: old.With(change)}
		a.runs[goSuite][0].Tests[0].Failures = []runner.Failure{{Kind: c.kind, Message: c.message, Stack: []runner.Frame{at}}}
		if a.checkBuilt(); a.invalid != map[bool]string{
			true: fmt.Sprintf("it uses a name that is not there: %s: %s", at, c.message),
		}[c.invalid] {
			t.Errorf("%+v: %q", c, a.invalid)
		}
	}
}
