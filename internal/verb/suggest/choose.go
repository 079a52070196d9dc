package suggest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// The drafts get only one part in so many of a mutant's time. Their hangs do not count, so none need be waited out.
const hangShare = 20

// findKills finds which mutants each of some drafts kills, and keeps those that kill their own.
func (r *run) findKills(ctx context.Context, drafts batch) error {
	if len(drafts.candidates) == 0 {
		return nil
	}
	r.observer.Stage("running the drafts against the mutants")
	o := r.Mutation
	o.Filter.Skip = strings.Trim(strings.Join(append([]string{o.Filter.Skip}, drafts.unsteady...), "|"), "|")
	o.Matrix, o.Rough, o.Effort, o.Filter.Run = true, true, 0, lang.DraftPrefix
	o.Timeout /= hangShare
	judged, err := r.judgeWith(ctx, drafts.files, r.wanted(r.after), o)
	if judged == nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	tried := len(drafts.candidates)
	if drafts = r.withoutUnsteady(drafts, judged.Tests); err != nil && len(drafts.candidates) < tried {
		return r.findKills(ctx, drafts)
	} else if err != nil {
		return err
	}
	kills := map[int][]string{}
	for _, m := range judged.Mutants {
		for _, test := range m.KilledBy {
			if n := lang.DraftIn(test); isKilled(m) && !slices.Contains(kills[n], m.ID) {
				kills[n] = append(kills[n], m.ID)
			}
		}
	}
	for _, c := range drafts.candidates {
		if c.kills = append(kills[c.Number], c.kills...); c.lead(c.kills) != "" {
			r.spare = append(r.spare, c)
		} else if c.Mutated != "" { // one that came of probes was only a guess
			r.reject(c, report.DraftMisses)
		}
	}
	return nil
}

// withoutUnsteady rejects the drafts that have not always passed with no mutant, by the tests of a matrix.
func (r *run) withoutUnsteady(drafts batch, tests []report.Test) batch {
	drafts.candidates = slices.DeleteFunc(slices.Clone(drafts.candidates), func(c *candidate) bool {
		unsteady := slices.ContainsFunc(tests, func(t report.Test) bool {
			return lang.DraftIn(t.Name) == c.Number && (t.Status == "flaky" || t.Status == "failed")
		})
		if unsteady {
			drafts.unsteady = append(drafts.unsteady, c.Name())
			r.reject(c, report.DraftUnsteady)
		}
		return unsteady
	})
	return drafts
}

// isKilled reports whether some test fails with a mutant each time, and not by running out of time or memory.
func isKilled(m report.Mutant) bool { return m.Status == mutant.Killed && m.Why == "" }

// choose takes the spare drafts that are needed, and reports whether there were any.
func (r *run) choose() bool {
	added := cover(r.spare, idsOf(withHunks(r.wanted(r.after), r.openHunks())))
	r.spare = slices.DeleteFunc(r.spare, func(c *candidate) bool { return slices.Contains(added, c) })
	r.chosen = append(r.chosen, added...)
	return len(added) > 0
}

// lead returns the first of some mutants that the draft aims at, or "". If Mutated is known, only its mutant counts.
func (c *candidate) lead(ids []string) string {
	aims := c.Mutants
	if c.Mutated != "" {
		aims = aims[:1]
	}
	if at := slices.IndexFunc(aims, func(id string) bool { return slices.Contains(ids, id) }); at >= 0 {
		return aims[at]
	}
	return ""
}

// cover returns few drafts that kill as many of some mutants as all do, and gives each of those to one of them.
//
// A mutant that has a draft of its own is left to a test of the same function. Another test may catch it too,
// but only by chance, and would tell its reader nothing of it.
func cover(drafts []*candidate, mutants []string) (chosen []*candidate) {
	subjects, open := map[string][]string{}, map[string]bool{}
	for _, id := range mutants {
		open[id] = true
	}
	for _, c := range drafts {
		subjects[c.lead(c.kills)] = append(subjects[c.lead(c.kills)], c.Subject)
	}
	gain := func(c *candidate) []string {
		return slices.DeleteFunc(slices.Clone(c.kills), func(id string) bool {
			return !open[id] || subjects[id] != nil && !slices.Contains(subjects[id], c.Subject)
		})
	}
	for {
		var best *candidate
		var most []string
		for _, c := range drafts {
			ids := gain(c)
			if len(ids) > 0 && (best == nil || cmp.Or(len(most)-len(ids), c.compare(best)) < 0) {
				best, most = c, ids
			}
		}
		if best == nil {
			break
		}
		lead := cmp.Or(best.lead(most), best.lead(best.kills))
		for _, id := range most {
			open[id] = false
		}
		best.catches = append([]string{lead}, slices.DeleteFunc(most, func(id string) bool { return id == lead })...)
		chosen = append(chosen, best)
	}
	slices.SortFunc(chosen, func(a, b *candidate) int { return a.Number - b.Number })
	return chosen
}

// compare puts the draft first that is the smaller addition.
func (c *candidate) compare(other *candidate) int {
	return cmp.Or(int(c.Shape-other.Shape), len(c.Call+c.Got)-len(other.Call+other.Got))
}
