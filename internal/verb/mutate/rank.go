package mutate

import (
	"cmp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// byWeight lists the operators by how much a survivor of theirs says. Those not here come last.
var byWeight = []string{
	"empty-body", "negate", "condition", "swallow-error", "remove-statement", "drop-guard", "drop-await", "bypass",
	"reorder", "boundary", "return",
	"logical", "arithmetic", "assign", "bitwise", "branch", "nullish", "optional-chain", "drop-argument", "field",
	"add-member", "loosen-match", "once",
}

func weight(m report.Mutant) int {
	if at := slices.Index(byWeight, m.Operator); at >= 0 {
		return at
	}
	return len(byWeight)
}

// ranks orders mutants for a run that may not get to them all. Every line has
// one turn before any has a second, functions take turns too, those that
// promise something go first, and what could not fail the run goes last.
func ranks(mutants []report.Mutant) []int {
	type place struct {
		file, function string
		line           int
	}
	order := make([]int, len(mutants))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return weight(mutants[a]) - weight(mutants[b]) })
	keys, onLine, inFunction := make([][4]int, len(mutants)), map[place]int{}, map[place]int{}
	for _, i := range order {
		m := mutants[i]
		line := place{m.File, m.Function, m.Line}
		round := place{m.File, m.Function, onLine[line]}
		keys[i] = [4]int{0, onLine[line], 1, inFunction[round]}
		if m.Claim != "" {
			keys[i][2] = 0
		}
		if m.Noise != "" || m.Accepted != "" {
			keys[i][0] = 1
			continue
		}
		onLine[line]++
		inFunction[round]++
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(slices.Compare(keys[a][:], keys[b][:]), weight(mutants[a])-weight(mutants[b]))
	})
	rank := make([]int, len(mutants))
	for position, i := range order {
		rank[i] = position
	}
	return rank
}
