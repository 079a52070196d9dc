package golang

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// recall takes the mutants out of the plan whose evidence [lang.EarlierSearches] has.
// It returns the function that stores that of the others, once they have been searched.
func (j *searchJob) recall(ctx context.Context, mutations []operators.Mutation, effort int) (store func()) {
	earlier, fresh := lang.EarlierSearches(ctx), map[string]*mutant.Evidence{}
	for i := 0; earlier != nil && i < len(j.Plan.Places); i++ {
		place := &j.Plan.Places[i]
		start := startOf(j.Plan, *place)
		place.Changes = slices.DeleteFunc(place.Changes, func(c search.Change) bool {
			key := fmt.Sprint(mutations[c.ID].ID, effort, start)
			known, found := earlier.Load(key)
			if found {
				*j.results[c.ID] = known.(mutant.Evidence)
			} else {
				fresh[key] = j.results[c.ID]
			}
			return found
		})
	}
	j.Plan.Places = slices.DeleteFunc(j.Plan.Places, func(p search.Place) bool { return len(p.Changes) == 0 })
	return func() {
		for key, evidence := range fresh {
			earlier.Store(key, *evidence)
		}
	}
}

// startOf sums up what the tests give to the inputs that are tried at a place.
func startOf(plan search.Plan, place search.Place) []byte {
	sum := sha256.New()
	fmt.Fprint(sum, place.Entries, place.Sufficient, plan.Open)
	for _, f := range plan.Funcs {
		fmt.Fprint(sum, f.Helper)
	}
	for _, row := range place.Rows {
		fmt.Fprint(sum, plan.Rows[row])
	}
	return sum.Sum(nil)
}
