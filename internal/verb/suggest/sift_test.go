package suggest

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func numbersOf(drafts []*candidate) (numbers []int) {
	for _, c := range drafts {
		numbers = append(numbers, c.Number)
	}
	return numbers
}

func TestSiftKeepsEverySoundDraftAndOnlyASetThatHasPassed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOf(rapid.SampledFrom([]string{"sound", "blamed", "breaks all", "clashes"})).Draw(t, "kinds")
		var drafts []*candidate
		var want []int
		for i, kind := range kinds {
			drafts = append(drafts, &candidate{Draft: lang.Draft{Number: i}})
			if kind == "sound" || kind == "clashes" && slices.Index(kinds, kind) == i {
				want = append(want, i)
			}
		}
		rejected, lastPassed := map[int]bool{}, []int(nil)
		got, err := sift(drafts, func(c *candidate, _ report.Reason) { rejected[c.Number] = true },
			func(some []*candidate) (attempt, error) {
				a, clashes := attempt{files: layout.Variant{}, blamed: map[int]report.Reason{}}, 0
				for _, c := range some {
					if kinds[c.Number] == "clashes" {
						clashes++
					}
					if kinds[c.Number] == "blamed" {
						a.blamed[c.Number] = report.DraftMisses
					} else if kinds[c.Number] == "breaks all" || clashes > 1 {
						a.fault = report.DraftMisses
					}
				}
				if !a.failed() {
					lastPassed = numbersOf(some)
				}
				return a, nil
			})
		kept := numbersOf(got.candidates)
		if err != nil || !slices.Equal(kept, want) || !slices.Equal(kept, lastPassed) || len(rejected)+len(kept) != len(kinds) {
			t.Fatalf("kept %v, want %v; %v passed last; rejected %v; %v", kept, want, lastPassed, rejected, err)
		}
	})
}

func TestSiftTriesASuspectAfterTheOthers(t *testing.T) {
	tree := enginetest.Layout("-- a_test.go --\npackage a\n\nfunc TestA(t *testing.T) { v.Label() }\n")
	failure := runner.Failure{Stack: []runner.Frame{{File: "a_test.go", Line: 3}}}
	var drafts []*candidate
	for i := range 32 {
		drafts = append(drafts, &candidate{Draft: lang.Draft{Number: i, File: "a_test.go", Subject: "Fare"}})
	}
	drafts[9].Subject = "Ticket.Label"
	tries := 0
	got, err := sift(drafts, func(*candidate, report.Reason) {}, func(some []*candidate) (a attempt, _ error) {
		if tries++; slices.Contains(some, drafts[9]) {
			a.suspect(tree, some, []runner.Failure{failure})
		}
		return a, nil
	})
	if err != nil || len(got.candidates) != 31 || tries != 3 {
		t.Errorf("kept %d after %d tries; %v", len(got.candidates), tries, err)
	}
}

func TestAHangIsJudgedAgainOnlyIfATestIsGone(t *testing.T) {
	first, second := &candidate{}, &candidate{}
	r := &run{after: &report.Report{}, confirmed: []*candidate{first}, chosen: []*candidate{first, second}}
	for _, status := range []mutant.Status{mutant.Killed, mutant.Timeout, mutant.Survived} {
		r.after.Mutants = append(r.after.Mutants,
			report.Mutant{Mutant: mutant.Mutant{ID: string(status)}, Verdict: mutant.Verdict{Status: status}})
	}
	enginetest.Same(t, fmt.Sprint(idsOf(r.stillStopped())), "[timeout]")
	r.chosen = r.chosen[1:]
	enginetest.Same(t, len(r.stillStopped()), 0)
}

func TestCoverTakesTheFewestTestsOfEachFunction(t *testing.T) {
	draft := func(n int, subject string, shape lang.Shape, catches ...string) *candidate {
		d := lang.Draft{Number: n, Subject: subject, Shape: shape, Mutants: catches[:1], Mutated: "0"}
		return &candidate{Draft: d, kills: catches}
	}
	got := map[int][]string{}
	for _, c := range cover([]*candidate{
		draft(1, "Fare", lang.NewTest, "a"),
		draft(2, "Fare", lang.NewTest, "b", "a"),
		draft(3, "Fare", lang.Row, "b", "a"),                     // as good, and smaller
		draft(4, "Bill", lang.NewTest, "c", "a", "b", "unaimed"), // it catches those of Fare by chance
		draft(5, "Tax", lang.Row, "caught by now"),
	}, []string{"a", "b", "c", "unaimed"}) {
		got[c.Number] = c.catches
	}
	if want := map[int][]string{3: {"b", "a"}, 4: {"c", "unaimed"}}; !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAValueThatVariesInOneRunIsLeftOut(t *testing.T) {
	got := readValues("same\t1\nloop\t1\nsame\t1\nloop\t2\nloop\t1\ntext\t\"a\tb\"\r\ncut short")
	if want := map[string]string{"same": "1", "text": "\"a\tb\""}; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
