package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var kinds = map[receipt.Standing]string{
	receipt.Unfixed: "unfixed", receipt.Confirmed: "review-confirmed", receipt.Unconfirmed: "review-unconfirmed",
	receipt.Untried: "review-unconfirmed", receipt.Refuted: "review-refuted", receipt.Fixed: "fixed",
}

// worst has the standings in the order of a report.
var worst = []receipt.Standing{receipt.Unfixed, receipt.Confirmed, receipt.Untried, receipt.Unconfirmed, receipt.Refuted, receipt.Fixed, receipt.Obsolete}

func holds(f receipt.Finding) bool {
	return f.Standing == receipt.Confirmed || f.Standing == receipt.Unfixed
}

// idOf identifies a finding's evidence, as it is written. It is empty if there is none.
func idOf(f receipt.Finding) string {
	var parts []string
	if p := f.Probe; p != nil {
		parts = append(parts, p.File, p.Find, *cmp.Or(p.Replace, new("")))
	}
	if f.Test != nil {
		parts = append(parts, f.Test.File, f.Test.Text)
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("%s-%.4x", accepted.Review, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func sameEvidence(a, b receipt.Finding) bool {
	only := func(p *receipt.Probe) string { return idOf(receipt.Finding{Claim: receipt.Claim{Probe: p}}) }
	return a.Edit != "" && a.Edit == b.Edit || a.Probe != nil && only(a.Probe) == only(b.Probe) ||
		a.Test != nil && b.Test != nil && slices.Equal(strings.Fields(a.Test.Text), strings.Fields(b.Test.Text))
}

func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, name := range b {
		if !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, name) }) {
			all = append(all, name)
		}
	}
	return all
}

func (l *Ledger) reasonToAccept(f receipt.Finding) string {
	if at := slices.IndexFunc(l.accepted, func(e accepted.Entry) bool { return e.ID == idOf(f) }); at >= 0 {
		return l.accepted[at].Reason
	}
	return ""
}

// Current returns the findings on this tree.
func (l *Ledger) Current() []receipt.Finding { return l.findingsOn(l.key) }

// findingsOn returns those of each reviewer's last review of a tree, and whatever evidence held in an earlier one.
// A second run cannot make that go away.
func (l *Ledger) findingsOn(key string) (all []receipt.Finding) {
	records := l.those(func(r Record) bool { return r.Key == key })
	for i, r := range records {
		later := slices.DeleteFunc(slices.Clone(records[i+1:]), func(other Record) bool {
			return !sameName(other, r) || !other.ran() || other.Outcome == receipt.Void && len(other.Review.Findings) == 0
		})
		for _, f := range r.Review.Findings {
			again := slices.ContainsFunc(later, func(other Record) bool {
				return slices.ContainsFunc(other.Review.Findings, func(g receipt.Finding) bool { return idOf(g) == idOf(f) && g.Standing != receipt.Untried })
			})
			if len(later) == 0 || holds(f) && !again {
				all = append(all, f)
			}
		}
	}
	for i, f := range all {
		if f.Standing == receipt.Confirmed && slices.ContainsFunc(all, func(old receipt.Finding) bool { return old.Standing == receipt.Unfixed && sameEvidence(old, f) }) {
			all[i].Standing = receipt.Unfixed
		}
	}
	return all
}

// A group is findings of one standing that share a place or evidence, if only through others.
type group []receipt.Finding

func (g group) reviewers() (names []string) {
	for _, f := range g {
		names = union(names, f.Reviewers)
	}
	return names
}

// merge returns the worst first, and among those the most agreed.
func merge(findings []receipt.Finding) (groups []group) {
	for _, f := range findings {
		akin := func(g group) bool {
			return slices.ContainsFunc(g, func(other receipt.Finding) bool {
				return other.Standing == f.Standing && (f.File != "" && f.Line > 0 && other.File == f.File && other.Line == f.Line || sameEvidence(other, f))
			})
		}
		first := slices.IndexFunc(groups, akin)
		if first < 0 {
			groups = append(groups, group{f})
			continue
		}
		for i := len(groups) - 1; i > first; i-- {
			if akin(groups[i]) {
				groups[first], groups = append(groups[first], groups[i]...), slices.Delete(groups, i, i+1)
			}
		}
		groups[first] = append(groups[first], f)
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(slices.Index(worst, a[0].Standing)-slices.Index(worst, b[0].Standing), len(b.reviewers())-len(a.reviewers()))
	})
	return groups
}

func placeOf(f receipt.Finding) string {
	if f.Line < 1 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// TellFindings merges some findings into the report.
func (l *Ledger) TellFindings(findings []receipt.Finding) {
	rep := l.Report
	leaveOut := func(f receipt.Finding, reason report.Reason) {
		n := report.NotChecked{What: strings.TrimSpace(placeOf(f) + " (" + cmp.Or(f.Class, idOf(f)) + ")"), File: f.File, Reason: reason}
		if !slices.Contains(rep.NotChecked, n) {
			rep.NotChecked = append(rep.NotChecked, n)
		}
	}
	for _, g := range merge(slices.DeleteFunc(slices.Clone(findings), func(f receipt.Finding) bool {
		if reason := l.reasonToAccept(f); reason != "" && holds(f) {
			leaveOut(f, report.Accepted.With(reason))
			return true
		} else if f.Standing == receipt.Obsolete {
			leaveOut(f, report.ObsoleteEvidence.With(strings.TrimSuffix(f.Detail, ".")))
		}
		return f.Standing == receipt.Obsolete
	})) {
		f := l.finding(g)
		if rep.Add(f, g[0].Message); f.ID != "" {
			rep.Findings[len(rep.Findings)-1].ID = f.ID
		}
	}
}

func (l *Ledger) finding(g group) report.Finding {
	lead := g[0]
	f := report.Finding{ID: idOf(lead), Kind: kinds[lead.Standing], Level: levelOf(holds(lead)), File: lead.File, Line: lead.Line, Class: lead.Class, Reviewers: g.reviewers(), Command: l.command("tally")}
	if f.ID != "" {
		f.Command = l.command("replay", f.ID)
	}
	var said, shown []string
	for _, member := range g {
		class := ""
		if member.Class != "" {
			class = " (" + report.Gist(member.Class) + ")"
		}
		said = union(said, []string{strings.TrimSuffix(report.List(member.Reviewers)+class+": "+clip(member.Message), ": ")})
		shown, f.Tests = union(shown, []string{member.Detail}), union(f.Tests, slices.Concat(member.Failing, member.Catching))
		if p := member.Probe; f.Diff == nil && member.Missed {
			f.Diff = &report.Diff{Before: strings.Split(p.Find, "\n"), After: strings.Split(*p.Replace, "\n")}
		}
	}
	if holds(lead) {
		shown = append(shown, "To keep it in the project: "+l.command("save", f.ID).String())
	}
	f.Message = strings.TrimSpace(strings.Join(slices.Concat(said, shown), "\n"))
	return f
}

// clip puts a reviewer's words on one line of some length, and ends them as a sentence.
func clip(message string) string {
	const most = 2000
	if message = strings.Join(strings.Fields(message), " "); len(message) > most {
		return strings.ToValidUTF8(message[:most], "") + "..."
	} else if message != "" && !strings.ContainsAny(message[len(message)-1:], ".!?") {
		return message + "."
	}
	return message
}

// Named returns the findings that an id stands for, from the last tree that has it.
func (l *Ledger) Named(id string) ([]receipt.Finding, error) {
	for _, wanted := range []func(receipt.Finding) bool{holds, func(receipt.Finding) bool { return true }} {
		for _, r := range slices.Backward(l.records) {
			named := func(f receipt.Finding) bool { return id != "" && idOf(f) == id && wanted(f) }
			if !slices.ContainsFunc(r.Review.Findings, named) {
				continue
			}
			groups := merge(l.findingsOn(r.Key))
			if at := slices.IndexFunc(groups, func(g group) bool { return slices.ContainsFunc(g, named) }); at >= 0 {
				return groups[at], nil
			}
		}
	}
	return nil, report.Usagef("no review here has evidence with the id %q; plumbline review tally --json lists the ids, and --from reads another clone's", id)
}

// Holding returns the evidence of this branch that held when it last ran to a verdict.
func (l *Ledger) Holding() []receipt.Finding {
	return l.outstanding(append(l.Earlier(), l.Current()...))
}
