package reviewrun

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
)

func TestAnAnswerCountsOnlyWithOneClearVerdict(t *testing.T) {
	for text, want := range map[string]struct {
		verdict receipt.Outcome
		claims  int
		wrong   bool
	}{
		`{"verdict": " Pass "}`:                                         {receipt.Passed, 0, false},
		`{"verdict": "fail", "findings": [{"class": "a"}]}`:             {receipt.Failed, 1, false},
		`{"verdict": "fail", "verdict": "pass"}`:                        {"", 0, true},
		`{"verdict": true}`:                                             {"", 0, true},
		`{"findings": [{"message": "a"}]}`:                              {"", 1, true},
		`{"verdict": "pass", "findings": [{"probe": {}}]}`:              {receipt.Passed, 0, true},
		`{"verdict": "pass", "findings": [{"class": "a", "line": ""}]}`: {receipt.Passed, 1, true},
		`looks good`: {"", 0, true},
		` `:          {"", 0, true},
	} {
		verdict, claims, err := parseAnswer([]byte(text))
		if verdict != want.verdict || len(claims) != want.claims || (err != nil) != want.wrong {
			t.Errorf("%s: got %q, %d claims and %v", text, verdict, len(claims), err)
		}
	}
}

func TestAClaimsPathsAreFromTheRoot(t *testing.T) {
	for file, want := range map[string]string{
		"./a/../b.go": "b.go:3", "/copy/b.go": "b.go:3", "/repo/b.go": "b.go:3", "/etc/b.go": ":0", "../b.go": ":0",
	} {
		c := normalize(receipt.Claim{File: file, Line: 3}, "/copy", "/repo")
		enginetest.Same(t, fmt.Sprint(c.File, ":", c.Line), want)
	}
}

func TestEvidenceIsConfirmedOnlyByAMissedProbeOrAFailingTest(t *testing.T) {
	withProbe, withTest := receipt.Claim{Probe: &receipt.Probe{}}, receipt.Claim{Test: &receipt.Test{}}
	red, green, flaky := engine.Tally{Runs: 3, Reds: 3}, engine.Tally{Runs: 3}, engine.Tally{Runs: 3, Reds: 2}
	for fact, c := range map[string]struct {
		claim   receipt.Claim
		catch   probe.Catch
		results []result
		want    receipt.Status
	}{
		"no evidence":            {want: receipt.Unconfirmed},
		"a missed probe":         {claim: withProbe, want: receipt.Confirmed},
		"a caught one":           {withProbe, probe.Catch{By: []string{"a"}}, nil, receipt.Refuted},
		"an invalid one":         {withProbe, probe.Catch{Invalid: "why"}, nil, receipt.Refuted},
		"one with no result":     {withProbe, probe.Catch{Unknown: "why"}, nil, receipt.Inconclusive},
		"a failing test":         {withTest, probe.Catch{}, []result{{Tally: flaky}, {Tally: red}}, receipt.Confirmed},
		"red for another reason": {withTest, probe.Catch{}, []result{{Tally: red, wrong: "why"}}, receipt.Refuted},
		"a flaky one":            {withTest, probe.Catch{}, []result{{Tally: flaky}}, receipt.Inconclusive},
		"a passing one":          {withTest, probe.Catch{}, []result{{Tally: green}}, receipt.Refuted},
		"a file with none":       {claim: withTest, want: receipt.Refuted},
	} {
		e := evidence{Finding: &receipt.Finding{Claim: c.claim}, catch: c.catch}
		e.test.suite = &lang.Suite{Runner: "junit"}
		e.test.classify(c.results, "")
		if e.conclude(); e.Status != c.want {
			t.Errorf("%s: got %s", fact, e.Status)
		}
	}
}

func TestABriefHasEachOfItsPartsAndCutsLongLists(t *testing.T) {
	b := brief{
		Goal: "<goal>", Base: "<base>", Diff: "<diff>", Promises: []string{"<promise>"}, NotChecked: []string{"<gap>"},
		Probes: []string{"<probe>"}, Classes: []string{"<class>"}, Known: strings.Fields(strings.Repeat("<known> ", 150)),
	}
	text := b.text("<lens>")
	for _, part := range strings.Fields("goal base diff promise gap probe class lens") {
		enginetest.Same(t, strings.Contains(text, "<"+part+">"), true)
	}
	enginetest.Same(t, strings.Count(text, "<known>"), maxItems)
}

func TestARoundRunsTheEvidenceAndAReplaySeesItFixed(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs a suite many times")
	}
	root := enginetest.Repo(t, enginetest.Shell+`
[[reviewer]]
name = "bot"
run = 'cp answer.json "$PLUMBLINE_REVIEW"'
[[reviewer]]
name = "silent"
run = "true"
-- a.sh --
limit=1 other=1
-- a_test.sh --
it other '. ./a.sh; [ $other = 1 ]'
-- answer.json --
{"verdict": "fail", "findings": [
	{"probe": {"file": "a.sh", "find": "limit=1", "replace": "limit=2"}},
	{"probe": {"file": "a.sh", "find": "other=1", "replace": "other=2"}}]}
`, "")
	o := Options{AtOnce: 1}
	o.Dir, o.Jobs, o.Timeout = root, 1, time.Minute
	outline := func(r *report.Report, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		words := []string{string(r.Verdict), fmt.Sprint(len(r.Problems))}
		for _, f := range r.Findings {
			words = append(words, f.Kind)
		}
		return strings.Join(words, " ")
	}
	enginetest.Same(t, outline(Run(t.Context(), o, &enginetest.Observer{})), "fail 1 review-confirmed review-refuted")
	enginetest.Same(t, outline(Replay(t.Context(), o, nil, &enginetest.Observer{})), "fail 0 unfixed")
	enginetest.Write(t, root, "-- a_test.sh --\nit limit '. ./a.sh; [ $limit = 1 ]'")
	enginetest.Same(t, outline(Replay(t.Context(), o, nil, &enginetest.Observer{})), "pass 0 fixed")
}
