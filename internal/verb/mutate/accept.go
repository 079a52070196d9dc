package mutate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// AcceptOptions says what to do to the file of accepted mutants.
type AcceptOptions struct {
	Reason string
	All    bool // add every survivor that would fail a run, and not those in Options.Mutants
	Prune  bool // remove the lines that are no longer needed
	// Add and Remove are entries and ids that are known without a look at the mutants.
	Add    []accepted.Entry
	Remove []string
}

// Accept changes the file of accepted mutants. Its report's findings say what it wrote.
func Accept(ctx context.Context, o Options, a AcceptOptions, observer report.Observer) (*report.Report, error) {
	if o.List = !a.All && !a.Prune; a.Prune {
		o.asked = inFile
	}
	r := newRun(o, observer, "mutate")
	var last lastRun
	err := r.within(ctx, func() error {
		if r.List {
			if last, _ = r.loadLastRun(); len(r.Mutants) == 0 {
				return nil
			}
		}
		return r.mutate(ctx)
	})
	if err != nil {
		return nil, err
	}
	ran := r.report
	rep := report.New("accept")
	rep.Root, rep.Tree, rep.Incomplete, rep.Problems = ran.Root, ran.Tree, ran.Incomplete, ran.Problems
	if !r.List {
		isAccepted := func(n report.NotChecked) bool { return n.Code == report.Accepted.Code }
		rep.NotChecked = append(rep.NotChecked, slices.DeleteFunc(ran.NotChecked, isAccepted)...)
	}
	add, remove := r.changes(a, last)
	var kept []accepted.Entry
	if a.Prune {
		kept = r.stillNeeded()
	}
	if rep.Incomplete {
		add, remove, kept = nil, nil, nil
	}
	message := "Nothing was written."
	if len(add)+len(remove)+len(kept) > 0 {
		wrote, err := accepted.Update(r.report.Root, filepath.Join(r.store, "accepted.lock"),
			slices.Concat(add, kept), remove)
		if err != nil {
			rep.Problems = append(rep.Problems, err.Error())
		} else {
			message = fmt.Sprintf("Accepted %s and removed %d. Wrote %s, to be committed.", countEntries(add),
				len(remove), strings.Join(wrote, " and "))
			message = strings.Replace(message, " and removed 0.", ".", 1) + last.siblings(add)
			if len(kept) > 0 {
				message += fmt.Sprintf(" Marked %s as still needed.", report.Count(len(kept), "line"))
			}
		}
	}
	rep.Findings = append(rep.Findings,
		report.Finding{ID: "accepted", Kind: "accepted", Level: report.LevelNote, Message: message, Tests: []string{}})
	rep.Conclude()
	return rep, nil
}

// countEntries says how many mutants and other findings some entries accept.
func countEntries(entries []accepted.Entry) string {
	isFinding := func(e accepted.Entry) bool { return !accepted.IsMutant(e.ID) }
	mutants := len(slices.DeleteFunc(slices.Clone(entries), isFinding))
	switch findings := report.Count(len(entries)-mutants, "finding"); mutants {
	case len(entries):
		return report.Count(mutants, "mutant")
	case 0:
		return findings
	default:
		return findings + " with " + report.Count(mutants, "mutant")
	}
}

// EntryFor returns the entry that accepts a mutant.
func EntryFor(m report.Mutant, reason string) accepted.Entry {
	return accepted.Entry{
		File: m.File, Function: m.Function, ID: m.ID, Operator: m.Operator,
		Change: brief(m.Original) + " => " + brief(m.Replacement), Reason: reason, Was: was(m.Verdict),
	}
}

// changes returns the entries to add and the ids to remove. The id of a finding stands for all of its mutants.
func (r *run) changes(a AcceptOptions, last lastRun) (add []accepted.Entry, remove []string) {
	seen, added := map[string]report.Mutant{}, map[string]bool{}
	for _, m := range last.Mutants {
		seen[m.ID] = m
	}
	take := func(e accepted.Entry) {
		if !added[e.ID] {
			added[e.ID], add = true, append(add, e)
		}
	}
	for _, m := range r.report.Mutants {
		if r.List || a.All && IsOpen(m) && fails(m) {
			if earlier, known := seen[m.ID]; known {
				m.Verdict = earlier.Verdict
			}
			take(EntryFor(m, a.Reason))
		}
	}
	for _, f := range last.findings() {
		for _, id := range f.Mutants {
			if added[f.ID] {
				take(EntryFor(seen[id], a.Reason))
			}
		}
	}
	for _, e := range a.Add {
		if !seen[e.ID].Status.Detected() { // a later run may have seen it killed
			take(e)
		}
	}
	remove = a.Remove
	for _, f := range r.report.Findings {
		if a.Prune && f.Kind == "stale-accept" && f.File == accepted.Path {
			remove = append(remove,
				r.accepted[slices.IndexFunc(r.accepted, func(e accepted.Entry) bool { return e.Line == f.Line })].ID)
		}
	}
	return add, remove
}

// was says why a mutant differed in no test, or is empty if it may have.
func was(v mutant.Verdict) string {
	switch {
	case v.Status == mutant.Uncovered:
		return string(v.Status)
	case v.Why == mutant.NoDistinguishingInput:
		return string(v.Why)
	}
	return ""
}

// stillNeeded returns the lines whose mutants have come to differ in some test, and are not caught for all that.
// Each is rewritten, so that no later run takes the difference for news.
func (r *run) stillNeeded() (entries []accepted.Entry) {
	uncaught := map[string]bool{}
	for _, m := range r.report.Mutants {
		uncaught[m.ID] = m.Excused() && was(m.Verdict) == ""
	}
	for _, e := range r.accepted {
		if e.Was != "" && uncaught[e.ID] {
			entries, uncaught[e.ID] = append(entries, e.Differs()), false // a merge can leave two lines
		}
	}
	return entries
}

func brief(source string) string {
	const width = 60
	text := []rune(strings.Join(strings.Fields(source), " "))
	if len(text) > width {
		return string(text[:width-3]) + "..."
	}
	return string(text)
}

// siblings names the mutants that keep a finding alive after one that does not lead it has been accepted.
func (l lastRun) siblings(added []accepted.Entry) string {
	isAdded := func(id string) bool {
		return slices.ContainsFunc(added, func(e accepted.Entry) bool { return e.ID == id })
	}
	var left []string
	for _, f := range l.findings() {
		if slices.ContainsFunc(f.Mutants, isAdded) {
			left = append(left, slices.DeleteFunc(f.Mutants, isAdded)...)
		}
	}
	if len(left) == 0 {
		return ""
	}
	return " In the last run, the same finding also held: " + strings.Join(left, " ")
}
