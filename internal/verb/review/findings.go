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

var kinds = map[receipt.Status]string{
	receipt.Unfixed: "unfixed", receipt.Confirmed: "review-confirmed", receipt.Unconfirmed: "review-unconfirmed",
	receipt.Inconclusive: "review-unconfirmed", receipt.Refuted: "review-refuted", receipt.Fixed: "fixed",
}

// statusOrder has the statuses in the order of a report.
var statusOrder = []receipt.Status{
	receipt.Unfixed, receipt.Confirmed, receipt.Inconclusive, receipt.Unconfirmed,
	receipt.Refuted, receipt.Fixed, receipt.Obsolete,
}

// confirmed reports whether running a finding's evidence showed it to be true.
func confirmed(f receipt.Finding) bool {
	return f.Status == receipt.Confirmed || f.Status == receipt.Unfixed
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
	return fmt.Sprintf("%s-%.4x", accepted.EvidencePrefix, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func sameEvidence(a, b receipt.Finding) bool {
	only := func(p *receipt.Probe) string { return idOf(receipt.Finding{Claim: receipt.Claim{Probe: p}}) }
	return a.Edit != "" && a.Edit == b.Edit || a.Probe != nil && only(a.Probe) == only(b.Probe) ||
		a.Test != nil && b.Test != nil && slices.Equal(strings.Fields(a.Test.Text), strings.Fields(b.Test.Text))
}

// settles reports whether a record has run a finding's evidence to a verdict.
func (r Record) settles(f receipt.Finding) bool {
	return slices.ContainsFunc(r.Review.Findings, func(other receipt.Finding) bool {
		return idOf(other) == idOf(f) && other.Status != receipt.Inconclusive
	})
}

// union adds the names that are new, whatever their case.
func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, name := range b {
		if !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, name) }) {
			all = append(all, name)
		}
	}
	return all
}

func (h *History) reasonToAccept(f receipt.Finding) string {
	if at := slices.IndexFunc(h.accepted, func(e accepted.Entry) bool { return e.ID == idOf(f) }); at >= 0 {
		return h.accepted[at].Reason
	}
	return ""
}

// Current returns the findings on this tree.
func (h *History) Current() []receipt.Finding { return h.findingsOn(h.key) }

// findingsOn returns those of each reviewer's last review of a tree, and whatever evidence held in an earlier one.
// A second run cannot make that go away.
func (h *History) findingsOn(key string) (all []receipt.Finding) {
	records := h.filter(func(r Record) bool { return r.Key == key })
	for i, r := range records {
		later := slices.DeleteFunc(slices.Clone(records[i+1:]), func(other Record) bool {
			return !sameName(other, r) || !other.ran() || other.Outcome == receipt.Void && len(other.Review.Findings) == 0
		})
		for _, f := range r.Review.Findings {
			again := slices.ContainsFunc(later, func(other Record) bool { return other.settles(f) })
			if len(later) == 0 || confirmed(f) && !again {
				all = append(all, f)
			}
		}
	}
	for i, f := range all {
		repeats := func(old receipt.Finding) bool { return old.Status == receipt.Unfixed && sameEvidence(old, f) }
		if f.Status == receipt.Confirmed && slices.ContainsFunc(all, repeats) {
			all[i].Status = receipt.Unfixed
		}
	}
	return all
}

// A group is findings of one status that share a place or evidence, if only through others.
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
		related := func(g group) bool {
			return slices.ContainsFunc(g, func(other receipt.Finding) bool {
				samePlace := f.File != "" && f.Line > 0 && other.File == f.File && other.Line == f.Line
				return other.Status == f.Status && (samePlace || sameEvidence(other, f))
			})
		}
		first := slices.IndexFunc(groups, related)
		if first < 0 {
			groups = append(groups, group{f})
			continue
		}
		for i := len(groups) - 1; i > first; i-- {
			if related(groups[i]) {
				groups[first] = append(groups[first], groups[i]...)
				groups = slices.Delete(groups, i, i+1)
			}
		}
		groups[first] = append(groups[first], f)
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		byStatus := slices.Index(statusOrder, a[0].Status) - slices.Index(statusOrder, b[0].Status)
		return cmp.Or(byStatus, len(b.reviewers())-len(a.reviewers()))
	})
	return groups
}

func location(f receipt.Finding) string {
	if f.Line < 1 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// ReportFindings merges some findings into the report.
func (h *History) ReportFindings(findings []receipt.Finding) {
	rep := h.Report
	leaveOut := func(f receipt.Finding, reason report.Reason) {
		what := strings.TrimSpace(location(f) + " (" + cmp.Or(f.Class, idOf(f)) + ")")
		if n := (report.NotChecked{What: what, File: f.File, Reason: reason}); !slices.Contains(rep.NotChecked, n) {
			rep.NotChecked = append(rep.NotChecked, n)
		}
	}
	var rest []receipt.Finding
	for _, f := range findings {
		if reason := h.reasonToAccept(f); reason != "" && confirmed(f) {
			leaveOut(f, report.Accepted.With(reason))
		} else if f.Status == receipt.Obsolete {
			leaveOut(f, report.ObsoleteEvidence.With(strings.TrimSuffix(f.Detail, ".")))
		} else {
			rest = append(rest, f)
		}
	}
	for _, g := range merge(rest) {
		f := h.finding(g)
		rep.Add(f, g[0].Message)
		if f.ID != "" { // that of its evidence, in place of the report's own
			rep.Findings[len(rep.Findings)-1].ID = f.ID
		}
	}
}

func (h *History) finding(g group) report.Finding {
	first := g[0]
	f := report.Finding{
		ID: idOf(first), Kind: kinds[first.Status], Level: levelOf(confirmed(first)), File: first.File, Line: first.Line,
		Class: first.Class, Reviewers: g.reviewers(), Command: h.command("tally"),
	}
	if f.ID != "" {
		f.Command = h.command("replay", f.ID)
	}
	var said, shown []string
	for _, member := range g {
		who := report.List(member.Reviewers)
		if member.Class != "" {
			who += " (" + report.Gist(member.Class) + ")"
		}
		said = union(said, []string{strings.TrimSuffix(who+": "+clip(member.Message), ": ")})
		shown = union(shown, []string{member.Detail})
		f.Tests = union(f.Tests, slices.Concat(member.Failing, member.Catching))
		if p := member.Probe; f.Diff == nil && member.Missed {
			f.Diff = &report.Diff{Before: strings.Split(p.Find, "\n"), After: strings.Split(*p.Replace, "\n")}
		}
	}
	if confirmed(first) {
		shown = append(shown, "To keep it in the project: "+h.command("save", f.ID).String())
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

// FindByID returns the findings that an id names, from the last tree that has it.
func (h *History) FindByID(id string) ([]receipt.Finding, error) {
	for _, wanted := range []func(receipt.Finding) bool{confirmed, func(receipt.Finding) bool { return true }} {
		for _, r := range slices.Backward(h.records) {
			named := func(f receipt.Finding) bool { return id != "" && idOf(f) == id && wanted(f) }
			if !slices.ContainsFunc(r.Review.Findings, named) {
				continue
			}
			groups := merge(h.findingsOn(r.Key))
			if at := slices.IndexFunc(groups, func(g group) bool { return slices.ContainsFunc(g, named) }); at >= 0 {
				return groups[at], nil
			}
		}
	}
	return nil, report.Usagef("no review here has evidence with the id %q; "+
		"plumbline review tally --json lists the ids, and --from reads another clone's", id)
}

// AllOutstanding returns the evidence of this branch that held when it last ran to a verdict.
func (h *History) AllOutstanding() []receipt.Finding {
	return h.outstanding(append(h.Earlier(), h.Current()...))
}
