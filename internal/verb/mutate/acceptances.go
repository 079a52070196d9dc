package mutate

import (
	"cmp"
	"os"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// acceptances puts in the report those that this run can speak about, and
// returns the reason for each mutant that they cover.
func (r *run) acceptances() (reasons map[string]string) {
	reasons = map[string]string{}
	exists, byFile, loaded := map[string]bool{}, map[string][]mutant.Mutant{}, map[string]lang.Mutants{}
	var ignores []mutant.Ignore
	for _, p := range r.parts {
		for _, m := range p.List() {
			exists[m.ID], byFile[m.File] = true, append(byFile[m.File], m)
		}
		for file := range p.Sources() {
			loaded[file] = p
		}
		ignores = append(ignores, p.Ignores()...)
	}
	for _, e := range r.accepted {
		a := report.Acceptance{File: accepted.Path, Line: e.Line, Reason: e.Reason, Mutants: []string{}, Was: e.Was}
		_, err := os.Stat(r.engine.Repo.Path(e.File))
		switch {
		case accepted.KindOf(e.ID) != "", r.lapsed[e.ID]:
			continue
		case exists[e.ID]:
			a.Mutants, reasons[e.ID] = []string{e.ID}, e.Reason
		case len(r.Mutants) > 0:
			continue
		case err != nil:
		case loaded[e.File] == nil || len(r.Operators) > 0 && !slices.Contains(r.Operators, e.Operator) ||
			isDuplicate(loaded[e.File], e):
			continue
		}
		r.report.Accepted = append(r.report.Accepted, a)
	}
	for _, ignore := range ignores {
		if accepted.Scope(ignore.Reason) != "" {
			continue
		}
		a := report.Acceptance{File: ignore.File, Line: ignore.Line, Reason: ignore.Reason, Mutants: []string{},
			Partial: len(r.Operators)+len(r.Mutants) > 0}
		for _, m := range byFile[ignore.File] {
			if ignore.First <= m.Line && m.Line <= ignore.Last {
				a.Mutants, reasons[m.ID] = append(a.Mutants, m.ID), cmp.Or(reasons[m.ID], ignore.Reason)
			}
		}
		r.report.Accepted = append(r.report.Accepted, a)
	}
	return reasons
}

// findLapsed finds the mutants on written lines whose acceptance is in the base already. That was given for other
// code: an id passes to an equal expression that is added above the accepted one.
func (r *run) findLapsed(written writtenlines.Lines) {
	inBase := r.accepted
	for _, c := range r.changed {
		if c.New == accepted.Path { // a file that could not be read there accepted nothing
			inBase, _ = accepted.ReadWith(func(string) ([]byte, error) { return c.Before, nil })
		}
	}
	was, isOld := map[string]string{}, map[string]bool{}
	for _, e := range inBase {
		was[e.ID] = e.Reason
	}
	for _, e := range r.accepted {
		isOld[e.ID] = was[e.ID] == e.Reason
	}
	r.lapsed = map[string]bool{}
	for _, m := range r.found() {
		r.lapsed[m.ID] = isOld[m.ID] && written[m.File][m.Line]
	}
}

// explainLapsed says, in the findings of those mutants, how to accept them again.
func (r *run) explainLapsed() {
	for i, f := range r.report.Findings {
		if slices.ContainsFunc(f.Mutants, func(id string) bool { return r.lapsed[id] }) {
			r.report.Findings[i].Message += " Its acceptance is older than this line; to renew that, give a new reason."
		}
	}
}

// narrowAcceptances drops those that cover mutants, but none that was chosen.
func (r *run) narrowAcceptances(chosen []mutant.Mutant) {
	ids := map[string]bool{}
	for _, m := range chosen {
		ids[m.ID] = true
	}
	r.report.Accepted = slices.DeleteFunc(r.report.Accepted, func(a report.Acceptance) bool {
		return len(a.Mutants) > 0 && !slices.ContainsFunc(a.Mutants, func(id string) bool { return ids[id] })
	})
}

// isDuplicate reports whether an accepted mutant still exists, and is left out for another operator's.
func isDuplicate(p lang.Mutants, e accepted.Entry) bool {
	return slices.ContainsFunc(p.Duplicates(e.File, e.Operator), func(m mutant.Mutant) bool { return m.ID == e.ID })
}
