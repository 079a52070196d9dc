package format

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestStrykerMeetsThePublishedSchema(t *testing.T) {
	checkSchema(t, "stryker", "testdata/stryker/schema.json")
}

func TestStrykerMutants(t *testing.T) {
	out := decode[strykerReport](t, render(t, "stryker", sample()))
	mutants := out.Files["calc.go"].Mutants
	var got []string
	for _, m := range mutants {
		got = append(got, m.Status)
	}
	if want := []string{
		"Survived", "Survived", "Killed", "NoCoverage", "Timeout", "Ignored", "Killed",
	}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := mutants[5].StatusReason; got != "zero is never passed" {
		t.Errorf("ignored because %q", got)
	}
	// Before it on the line are é, one unit in two bytes, and an emoji, two units in four.
	if got, want := mutants[5].Location, (strykerLocation{strykerPosition{15, 44}, strykerPosition{15, 47}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	names := map[string]string{}
	for _, test := range out.TestFiles["calc_test.go"].Tests {
		names[test.ID] = test.Name
	}
	if names[mutants[2].KilledBy[0]] != "m.TestCalc" || names[mutants[0].CoveredBy[1]] != "m.TestIdle" {
		t.Errorf("tests %v do not match mutants %+v", names, mutants)
	}
}

func TestStrykerNamesKillersWithoutAMatrix(t *testing.T) {
	r := sample()
	r.Tests = nil
	out := decode[strykerReport](t, render(t, "stryker", r))
	want := strykerTest{ID: out.Files["calc.go"].Mutants[4].KilledBy[0], Name: "m.TestBig"}
	if !slices.Contains(out.TestFiles["tests"].Tests, want) {
		t.Errorf("no %v in %v", want, out.TestFiles)
	}
}

func TestStrykerRefusesWhatItCannotHold(t *testing.T) {
	sourceless, red := sample(), report.New("mutate")
	sourceless.Sources = nil
	red.Mutation, red.Problems = &report.Mutation{}, []string{"red"}
	for r, want := range map[*report.Report]string{
		bare(): "has none", red: "has none", sourceless: `the source of "calc.go"`,
	} {
		var out strings.Builder
		if err := writeStryker(&out, r, Options{}); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, out.Len(), want)
		}
	}
	contains(t, render(t, "stryker", &report.Report{Verdict: report.Pass, Mutation: &report.Mutation{}}), `"files": {}`)
}
