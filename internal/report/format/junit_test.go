package format

import (
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func parseJUnit(t *testing.T, r *report.Report) junitSuite {
	t.Helper()
	var parsed junitReport
	if err := xml.Unmarshal([]byte(render(t, "junit", r)), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Suite
}

func TestJUnitIsGreenOnlyForAPass(t *testing.T) {
	type outcomes struct{ passed, failures, errors, skipped int }
	for name, c := range map[string]struct {
		report *report.Report
		want   outcomes
	}{
		"pass":             {&report.Report{Verdict: report.Pass}, outcomes{passed: 1}},
		"pass with a note": {&report.Report{Verdict: report.Pass, Findings: sample().Findings[2:]}, outcomes{passed: 1}},
		"findings":         {sample(), outcomes{failures: 2, skipped: 1}},
		"problems": {&report.Report{Verdict: report.Unverified, Problems: []string{"red", "red"}},
			outcomes{errors: 2}},
		"interrupted":           {&report.Report{Verdict: report.Unverified, Incomplete: true}, outcomes{errors: 1}},
		"unverified, no reason": {&report.Report{Verdict: report.Unverified}, outcomes{errors: 1}},
		"fail, no reason":       {&report.Report{Verdict: report.Fail}, outcomes{errors: 1}},
		"no verdict":            {&report.Report{}, outcomes{errors: 1}},
		"a false pass":          {&report.Report{Verdict: report.Pass, Problems: []string{"red"}}, outcomes{errors: 1}},
	} {
		suite := parseJUnit(t, c.report)
		var got outcomes
		names := map[string]bool{}
		for _, one := range suite.Cases {
			names[one.Name] = true
			switch {
			case one.Failure != nil:
				got.failures++
			case one.Error != nil:
				got.errors++
			case one.Skipped != nil:
				got.skipped++
			default:
				got.passed++
			}
		}
		if totals := (outcomes{got.passed, suite.Failures, suite.Errors, suite.Skipped}); got != c.want || totals != c.want ||
			len(names) != suite.Tests {
			t.Errorf("%s: cases %+v, totals %+v, %d names for %d tests; want %+v", name, got, totals, len(names),
				suite.Tests, c.want)
		}
	}
}

func TestJUnitHoldsDiffsAndNotes(t *testing.T) {
	suite := parseJUnit(t, sample())
	contains(t, suite.Cases[0].Failure.Text, "+  if a >= b {", "plumbline show m1", "It never returns less than b.")
	contains(t, suite.Output, "score 50%", "TestIdle kills no mutant.")
}

func TestJUnitMeetsThePublishedSchema(t *testing.T) {
	xmllint := need(t, "xmllint")
	reports := awkward()
	reports["pass"] = &report.Report{Verdict: report.Pass}
	for name, r := range reports {
		cmd := exec.Command(xmllint, "--nonet", "--noout", "--schema", "testdata/junit/jenkins-junit.xsd", "-")
		cmd.Stdin = strings.NewReader(render(t, "junit", r))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
