package mutate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const deletion = "it tried to delete /data/notes.txt"

var (
	killed   = report.Mutant{Verdict: mutant.Verdict{Status: mutant.Killed}}
	survived = report.Mutant{Verdict: mutant.Verdict{Status: mutant.Survived}}
	denied   = report.Mutant{Verdict: mutant.Verdict{Status: mutant.Skipped, Why: mutant.Confined, Detail: deletion}}
	withheld = report.Mutant{Verdict: mutant.Verdict{Status: mutant.Skipped, Why: mutant.Accepted}, Accepted: "dangerous"}
)

// concluded returns the report of a run whose mutants all lie on one line. The shard may be nil.
func concluded(shard *report.Shard, mutants ...report.Mutant) *report.Report {
	r := report.New("mutate")
	r.Mutation, r.Request, r.Shard = &report.Mutation{}, &report.Request{}, shard
	for i, m := range mutants {
		m.ID, m.File, m.Line = fmt.Sprint(i), "tidy.go", 7
		r.Mutants = append(r.Mutants, m)
	}
	conclude(r)
	return r
}

// outcome writes a verdict with its score.
func outcome(r *report.Report) string {
	if r.Mutation.Score == nil {
		return string(r.Verdict)
	}
	return fmt.Sprint(r.Verdict, " ", *r.Mutation.Score)
}

func TestAConfinedMutantCostsNoScoreAndNoPass(t *testing.T) {
	for name, c := range map[string]struct {
		mutants []report.Mutant
		want    string
	}{
		"beside a kill":          {[]report.Mutant{denied, killed}, "pass 100"},
		"beside a survivor":      {[]report.Mutant{denied, killed, survived}, "fail 50"},
		"alone":                  {[]report.Mutant{denied, denied}, "unverified"},
		"beside an accepted one": {[]report.Mutant{denied, withheld}, "unverified"},
		"once accepted":          {[]report.Mutant{withheld, withheld}, "pass 100"},
	} {
		r := concluded(nil, c.mutants...)
		if got := outcome(r); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if r.Verdict == report.Unverified && !strings.Contains(strings.Join(r.Problems, ""), deletion) {
			t.Errorf("%s: the problems do not say why: %q", name, r.Problems)
		}
	}
}

func TestShardsAreJudgedByTheirMerge(t *testing.T) {
	shard := func(index int, mutants ...report.Mutant) Saved {
		return Saved{"shard", concluded(&report.Shard{Index: index, Count: 2, Plan: "plan"}, mutants...)}
	}
	for want, second := range map[string]Saved{"pass 100": shard(2, denied, killed), "unverified": shard(2, denied)} {
		merged, err := Merge([]Saved{shard(1, denied, denied), second})
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(merged); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		listed := []report.NotChecked{report.Confined.With(deletion).AboutLine("tidy.go", 7)}
		if !slices.Equal(merged.NotChecked, listed) {
			t.Errorf("not checked: got %v, want %v", merged.NotChecked, listed)
		}
	}
}
