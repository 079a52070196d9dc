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
			last, _ = r.loadLastRun()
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
			message = fmt.Sprintf("Accepted %s and removed %d. Wrote %s, to be committed.", report.Count(len(add), "mutant"),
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

// changes returns the entries to add and the ids to remove.
func (r *run) changes(a AcceptOptions, last lastRun) (add []accepted.Entry, remove []string) {
	for _, m := range r.report.Mutants {
		if r.List || a.All && open(m) && m.Noise == "" {
			if seen := last.named(m.ID); len(seen) == 1 {
				m.Verdict = seen[0].Verdict
			}
			add = append(add, accepted.Entry{
				File: m.File, Function: m.Function, ID: m.ID, Operator: m.Operator,
				Change: brief(m.Original) + " => " + brief(m.Replacement), Reason: a.Reason, Was: was(m.Verdict),
			})
		}
	}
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

// siblings names the mutants that keep a finding alive after some of it has been accepted.
func (l lastRun) siblings(added []accepted.Entry) string {
	if l.Request == nil {
		return ""
	}
	isAdded := func(id string) bool {
		return slices.ContainsFunc(added, func(e accepted.Entry) bool { return e.ID == id })
	}
	var left []string
	for _, f := range survivorFindings(&report.Report{Request: l.Request, Mutants: l.Mutants}) {
		if slices.ContainsFunc(f.Mutants, isAdded) {
			left = append(left, slices.DeleteFunc(f.Mutants, isAdded)...)
		}
	}
	if len(left) == 0 {
		return ""
	}
	return " In the last run, the same finding also held: " + strings.Join(left, " ")
}
