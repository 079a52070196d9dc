package mutate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// search looks for a witness to each of a part's missed mutants. The evidence is stored for as long as no file changes.
func (r *run) search(ctx context.Context, p lang.Mutants, own []report.Mutant, o mutation.Options) error {
	searcher, can := p.(lang.MutantSearcher)
	if !can || r.Effort == 0 {
		return nil
	}
	stored, key, err := r.evidenceStore()
	if err != nil {
		return err
	}
	known := map[string]mutant.Evidence{}
	if earlier, found := stored.Get(key); found && !r.NoCache {
		known = earlier
	}
	var wanted []int
	for i, m := range own {
		_, withheld := o.Withheld[i]
		if evidence, found := known[m.ID]; found && r.needsEvidence(m) {
			own[i].Evidence = evidence
		} else if r.needsEvidence(m) && !withheld {
			wanted = append(wanted, i)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	r.observer.Stage("looking for inputs that show " + report.Count(len(wanted), "survivor"))
	timed, cancel := o.Within(ctx)
	defer cancel()
	found, err := searcher.Search(timed, wanted, r.Effort)
	if err != nil && ctx.Err() == nil && timed.Err() != nil {
		r.note(report.OverBudget.About("the search for inputs that show the survivors"))
		return nil
	} else if err != nil {
		return err
	}
	failed := slices.ContainsFunc(r.report.NotChecked, func(n report.NotChecked) bool {
		return n.Code == report.SearchFailed.Code
	})
	for n, i := range wanted {
		if own[i].Evidence = found[n]; !failed || found[n] != (mutant.Evidence{}) { // one that failed is tried again
			known[own[i].ID] = found[n]
		}
	}
	if !r.NoCache {
		_ = stored.Put(key, known) // without it, the next run searches again
		stored.Trim()
	}
	return nil
}

// needsEvidence reports whether a search could change a mutant's level. More effort than usual also puts the proofs of
// equivalence to the test.
func (r *run) needsEvidence(m report.Mutant) bool {
	return m.Status.Missed() && m.Accepted == "" && m.Noise == "" && (m.Equivalent == "" || r.Effort > 1)
}

func (r *run) evidenceStore() (stored store.Cache[map[string]mutant.Evidence], key string, err error) {
	err = r.engine.Identified()
	stored.Dir = filepath.Join(r.store, "evidence")
	confinement, _ := proc.Confinement() // with none, some searches are not made
	inputs := fmt.Appendf(nil, "%q %q %q %d %v", r.report.Tree, lang.OwnStamp(), r.Flags, r.Effort, confinement)
	return stored, fmt.Sprintf("%.16x", sha256.Sum256(inputs)), err
}
