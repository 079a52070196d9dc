package review

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// mostRounds is how many it takes to call for a rethink.
const mostRounds = 3

// markBranch marks the records that are about this branch: those made under its name, unless that work has landed,
// and those made on one of its own commits, as in a clone that has no name for it.
func (h *History) markBranch(ctx context.Context) (failure error) {
	known := map[[2]string]bool{}
	contains := func(tip, commit string) bool {
		pair := [2]string{tip, commit}
		if _, asked := known[pair]; !asked && tip != "" && commit != "" && failure == nil {
			known[pair], failure = h.repo.Contains(ctx, h.repo.Keeper, tip, commit)
		}
		return known[pair]
	}
	base := h.Report.Base
	for i := range h.records {
		switch r := &h.records[i]; {
		case r.Key == h.key:
			r.onBranch = true
		case r.Review.Branch == h.branch && (h.branch != "" || r.Commit == h.head):
			r.onBranch = r.Review.Base == base || !contains(base, r.Commit)
		case r.Review.Base == base || r.Review.Branch == "" || h.branch == "":
			r.onBranch = r.Commit != r.Review.Base && contains(h.head, r.Commit) && !contains(base, r.Commit)
		}
	}
	return failure
}

// earlier returns the records of this branch's rounds on other trees.
func (h *History) earlier() []Record {
	return h.filter(func(r Record) bool { return r.onBranch && r.ran() && r.Key != h.key })
}

// Round returns the number of a round on this tree.
func (h *History) Round() int {
	trees := map[string]bool{}
	for _, r := range h.earlier() {
		if r.Review.Program {
			trees[r.Key] = true
		}
	}
	return len(trees) + 1
}

// Earlier returns all that the earlier rounds have found, oldest first.
func (h *History) Earlier() (findings []receipt.Finding) {
	for _, r := range h.earlier() {
		findings = append(findings, r.Review.Findings...)
	}
	return findings
}

// Outstanding returns the evidence of earlier rounds that held when it last ran to a verdict, and is not accepted.
func (h *History) Outstanding() []receipt.Finding { return h.outstanding(h.Earlier()) }

// notReplayed returns the outstanding evidence that has not been run to a verdict on this tree.
func (h *History) notReplayed() []receipt.Finding {
	return slices.DeleteFunc(h.Outstanding(), func(open receipt.Finding) bool {
		return slices.ContainsFunc(h.records, func(r Record) bool { return r.Key == h.key && r.settles(open) })
	})
}

// PutReplayed stores what has come of running outstanding evidence on this tree, in a round or apart from one.
func (h *History) PutReplayed(findings []receipt.Finding, inRound bool) error {
	open := h.Outstanding()
	findings = slices.DeleteFunc(slices.Clone(findings), func(f receipt.Finding) bool {
		return !slices.ContainsFunc(open, func(other receipt.Finding) bool { return idOf(other) == idOf(f) })
	})
	if len(findings) == 0 {
		return nil
	}
	return h.Put(receipt.Void, "", report.Evidence{}, receipt.Review{Program: inRound, Findings: findings})
}

func (h *History) outstanding(all []receipt.Finding) (open []receipt.Finding) {
	for _, f := range all {
		at := slices.IndexFunc(open, func(other receipt.Finding) bool { return idOf(other) == idOf(f) })
		switch {
		case f.Status == receipt.Inconclusive || h.reasonToAccept(f) != "":
		case confirmed(f) && at >= 0:
			f.Reviewers = union(open[at].Reviewers, f.Reviewers)
			open[at] = f
		case confirmed(f):
			open = append(open, f)
		case at >= 0:
			open = slices.Delete(open, at, at+1)
		}
	}
	return open
}

var notInClass = regexp.MustCompile(`[^\pL\pN]+`)

// ClassOf returns a class's name in the form in which classes are compared.
func ClassOf(name string) string {
	return strings.Trim(notInClass.ReplaceAllString(strings.ToLower(name), "-"), "-")
}

// ReportRound reports the round's number, and ahead of all else the classes that are back with new evidence.
func (h *History) ReportRound() {
	rep := h.Report
	rest := rep.Findings
	rep.Findings = []report.Finding{}
	h.reportRecurring()
	rep.Findings = append(rep.Findings, rest...)
	rep.Round = h.Round()
	rep.Conclude()
	if rep.Round > mostRounds || rep.Round == mostRounds && rep.Verdict != report.Pass {
		rep.Add(report.Finding{
			Kind: "too-many-rounds", Level: report.LevelNote, Command: h.command("tally"),
			Message: fmt.Sprintf("This is round %d. Stop and rethink the design: "+
				"more patches and more rounds are unlikely to settle it.", rep.Round),
		}, "")
	}
	rep.Conclusion = fmt.Sprintf("Round %d. %s", rep.Round, rep.Conclusion)
}

func (h *History) reportRecurring() {
	earlier := slices.DeleteFunc(h.Earlier(), func(f receipt.Finding) bool { return !confirmed(f) })
	reported := map[string]bool{}
	for _, f := range h.Current() {
		class := ClassOf(f.Class)
		if f.Status != receipt.Confirmed || class == "" || reported[class] || h.reasonToAccept(f) != "" {
			continue
		}
		at := slices.IndexFunc(earlier, func(old receipt.Finding) bool {
			return ClassOf(old.Class) == class && h.reasonToAccept(old) == ""
		})
		if at < 0 || slices.ContainsFunc(earlier, func(old receipt.Finding) bool { return sameEvidence(old, f) }) {
			continue
		}
		reported[class] = true
		h.Report.Add(report.Finding{
			Kind: "recurring-class", Level: report.LevelFail, File: f.File, Line: f.Line,
			Class: f.Class, Reviewers: f.Reviewers, Command: h.command("replay", idOf(f)),
			Message: fmt.Sprintf("The class %s is back with new evidence; an earlier round had: %s\n"+
				"That points at the design, not at this line. Find what makes this sort of fault possible.",
				f.Class, report.Gist(earlier[at].Message)),
		}, class)
	}
}
