package format

import (
	"net/url"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func sarifOf(t *testing.T, r *report.Report) sarifRun {
	return decode[sarifLog](t, render(t, "sarif", r)).Runs[0]
}

func TestSARIFMeetsThePublishedSchema(t *testing.T) {
	checkSchema(t, "sarif", "testdata/sarif/schema.json")
}

func TestSARIFHasWhatCodeScanningRequires(t *testing.T) {
	for name, r := range awkward() {
		run := sarifOf(t, r)
		prints := map[string]bool{}
		for _, result := range run.Results {
			prints[result.Fingerprints["primaryLocationLineHash"]] = true
			rule := run.Tool.Driver.Rules[result.RuleIndex]
			required := []string{rule.ID, rule.Short.Text, rule.Full.Text, rule.Help.Text, result.Message.Text,
				result.Locations[0].Physical.Artifact.URI}
			if rule.ID != result.RuleID || slices.Contains(required, "") {
				t.Errorf("%s: result %+v has rule %+v", name, result, rule)
			}
		}
		if len(prints) != len(r.Findings)+len(r.Suggestions) {
			t.Errorf("%s: %d fingerprints for %d findings", name, len(prints), len(r.Findings))
		}
	}
}

func TestSARIFResultsFollowTheFindings(t *testing.T) {
	run := sarifOf(t, sample())
	first := run.Results[0]
	if first.Level != "error" || run.Results[2].Level != "note" || first.Locations[0].Physical.Region.StartLine != 5 ||
		first.Fingerprints["primaryLocationLineHash"] != "survived:m1" || run.Tool.Driver.Version != "1.2.3" {
		t.Errorf("got %+v", run)
	}
}

func TestSARIFPathsAreRelativeURIs(t *testing.T) {
	for _, file := range []string{"a b/é#1?.go", "c:d/100%.go", `a\b.go`} {
		uri := sarifPlace(file, 1)[0].Physical.Artifact.URI
		if parsed, err := url.Parse(uri); err != nil || parsed.IsAbs() || parsed.Path != file || parsed.String() != uri {
			t.Errorf("%q became %q: %v", file, uri, err)
		}
	}
}

func TestSARIFMessagesHoldNoLinkOrPlaceholder(t *testing.T) {
	for text, want := range map[string]string{"a[i] {0}": "a[i] {{0}}", `f[0](1) \`: `f\[0\](1) \\`} {
		if got := sarifText(text).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSARIFSucceedsUnlessItCouldNotTell(t *testing.T) {
	r := sample()
	if v := sarifOf(t, r).Invocations[0]; !v.Successful || len(v.Notifications) != 1 ||
		v.Notifications[0].Level != "warning" {
		t.Errorf("with findings: %+v", v)
	}
	r.Incomplete = true
	if v := sarifOf(t, r).Invocations[0]; v.Successful || v.Notifications[0].Level != "error" {
		t.Errorf("interrupted: %+v", v)
	}
}

func TestSARIFSaysWhatItLeftOut(t *testing.T) {
	r := bare()
	r.Findings = slices.Repeat(r.Findings, maxResults+2)
	run := sarifOf(t, r)
	if len(run.Results) != maxResults {
		t.Errorf("%d results", len(run.Results))
	}
	contains(t, run.Invocations[0].Notifications[0].Message.Text, "2 findings")
}
