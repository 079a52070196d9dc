package prove

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const staleAccept = "stale-accept"

// Acceptances returns the entries that accept findings about a change. Those that the base has too are spent:
// they were for a change that has landed, and say nothing about this one.
func Acceptances(b *branch.Branch, read func(file string) ([]byte, error)) (live, spent []accepted.Entry, _ error) {
	entries, err := accepted.ReadWith(read)
	entries = filter(entries, func(e accepted.Entry) bool { return accepted.IsOfChange(accepted.KindOf(e.ID)) })
	if err != nil || len(entries) == 0 || !b.Old.Has(accepted.Path) {
		return entries, nil, err
	}
	// The change may be the one that mends a damaged file.
	old, _ := accepted.ReadWith(func(file string) ([]byte, error) { return b.Old.Text(file), nil })
	for _, e := range entries {
		if slices.ContainsFunc(old, func(was accepted.Entry) bool { return was.ID == e.ID && was.Base == e.Base }) {
			spent = append(spent, e)
		} else {
			live = append(live, e)
		}
	}
	return live, spent, nil
}

// Waive moves the findings that are accepted, in the file or by a comment, to what was not checked.
// If the report is complete, an entry that no finding needs gets a note.
func (p *Proof) Waive(r *report.Report, complete bool) error {
	unused, _, err := Acceptances(p.branch, p.engine.Repo.ReadFile)
	if err != nil {
		return err
	}
	reasons := map[string]string{}
	for _, e := range unused {
		reasons[e.ID] = e.Reason
	}
	type place struct {
		file string
		line int
	}
	kept, needed := []report.Finding{}, map[place]bool{}
	for _, f := range r.Findings {
		reason := reasons[f.ID]
		unused = filter(unused, func(e accepted.Entry) bool { return e.ID != f.ID })
		comments, err := p.ignoresOf(f)
		if err != nil {
			return err
		}
		for _, c := range comments {
			reason, needed[place{c.File, c.Line}] = c.Reason, true
		}
		if reason == "" {
			kept = append(kept, f)
		} else {
			r.NotChecked = append(r.NotChecked, waived(f, reason))
		}
	}
	// A comment that covers no mutant is still needed if it covers a hunk.
	r.Findings = filter(kept, func(f report.Finding) bool {
		return f.Kind != staleAccept || !needed[place{f.File, f.Line}]
	})
	for _, e := range unused {
		if complete {
			r.Add(report.Finding{
				Kind: staleAccept, Level: report.LevelNote, File: accepted.Path, Line: e.Line, Command: p.command(),
				Message: fmt.Sprintf("The finding %s is gone. Remove this line, or run plumbline accept --prune.", e.ID),
			}, e.ID)
		}
	}
	return nil
}

func waived(f report.Finding, reason string) report.NotChecked {
	entry := report.Accepted.With(reason).About(f.Kind)
	if f.File != "" {
		entry = report.Accepted.With(reason).AboutLine(f.File, max(f.Line, 1))
		entry.What += " (" + f.Kind + ")"
	}
	return entry
}

// ignoresOf returns the comments that cover a finding, if it is about a hunk.
func (p *Proof) ignoresOf(f report.Finding) (comments []mutant.Ignore, err error) {
	if f.Kind == unpinned {
		comments, err = lang.IgnoresAt(p.branch.New, f.File, f.Line)
	}
	return filter(comments, func(c mutant.Ignore) bool {
		scope := accepted.Scope(c.Reason)
		return c.First <= f.Line && f.Line <= c.Last && (scope == "" || scope == unpinned)
	}), err
}
