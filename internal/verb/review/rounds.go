package review

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// mostRounds is how many it takes to call for a rethink.
const mostRounds = 3

// place marks the records that are about this branch: those made under its name, unless that work has landed,
// and those made on one of its own commits, as in a clone that has no name for it.
func (l *Ledger) place(ctx context.Context, k *proc.Keeper) (failure error) {
	known := map[[2]string]bool{}
	contains := func(tip, commit string) bool {
		pair := [2]string{tip, commit}
		if _, asked := known[pair]; !asked && tip != "" && commit != "" && failure == nil {
			known[pair], failure = l.repo.Contains(ctx, k, tip, commit)
		}
		return known[pair]
	}
	base := l.Report.Base
	for i := range l.records {
		switch r := &l.records[i]; {
		case r.Key == l.key:
			r.ours = true
		case r.Review.Branch == l.branch && (l.branch != "" || r.Commit == l.head):
			r.ours = r.Review.Base == base || !contains(base, r.Commit)
		case r.Review.Base == base || r.Review.Branch == "" || l.branch == "":
			r.ours = r.Commit != r.Review.Base && contains(l.head, r.Commit) && !contains(base, r.Commit)
		}
	}
	return failure
}

// earlier returns the records of this branch's rounds on other trees.
func (l *Ledger) earlier() []Record {
	return l.those(func(r Record) bool { return r.ours && r.ran() && r.Key != l.key })
}

// Round returns the number of a round on this tree.
func (l *Ledger) Round() int {
	trees := map[string]bool{}
	for _, r := range l.earlier() {
		if r.Review.Program {
			trees[r.Key] = true
		}
	}
	return len(trees) + 1
}

// Earlier returns all that the earlier rounds have found, oldest first.
func (l *Ledger) Earlier() (findings []receipt.Finding) {
	for _, r := range l.earlier() {
		findings = append(findings, r.Review.Findings...)
	}
	return findings
}

// Outstanding returns the evidence of earlier rounds that held when it last ran to a verdict, and is not accepted.
func (l *Ledger) Outstanding() []receipt.Finding { return l.outstanding(l.Earlier()) }

// unrun returns the outstanding evidence that has not been run to a verdict on this tree.
func (l *Ledger) unrun() []receipt.Finding {
	return slices.DeleteFunc(l.Outstanding(), func(open receipt.Finding) bool {
		return slices.ContainsFunc(l.records, func(r Record) bool {
			return r.Key == l.key && slices.ContainsFunc(r.Review.Findings, func(f receipt.Finding) bool { return idOf(f) == idOf(open) && f.Standing != receipt.Untried })
		})
	})
}

// PutAgain stores what has come of running outstanding evidence on this tree, in a round or apart from one.
func (l *Ledger) PutAgain(findings []receipt.Finding, inRound bool) error {
	open := l.Outstanding()
	if findings = slices.DeleteFunc(slices.Clone(findings), func(f receipt.Finding) bool {
		return !slices.ContainsFunc(open, func(other receipt.Finding) bool { return idOf(other) == idOf(f) })
	}); len(findings) == 0 {
		return nil
	}
	return l.Put(receipt.Void, "", report.Evidence{}, receipt.Review{Program: inRound, Findings: findings})
}

func (l *Ledger) outstanding(all []receipt.Finding) (open []receipt.Finding) {
	for _, f := range all {
		at := slices.IndexFunc(open, func(other receipt.Finding) bool { return idOf(other) == idOf(f) })
		switch {
		case f.Standing == receipt.Untried || l.reasonToAccept(f) != "":
		case holds(f) && at >= 0:
			f.Reviewers = union(open[at].Reviewers, f.Reviewers)
			open[at] = f
		case holds(f):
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

// TellRound reports the round's number, and the classes that are back with new evidence.
func (l *Ledger) TellRound() {
	rep, earlier := l.Report, l.Earlier()
	rep.Round = l.Round()
	var told []string
	var recurring []report.Finding
	for _, f := range l.Current() {
		class := ClassOf(f.Class)
		at := slices.IndexFunc(earlier, func(old receipt.Finding) bool {
			return holds(old) && ClassOf(old.Class) == class && l.reasonToAccept(old) == ""
		})
		if f.Standing != receipt.Confirmed || class == "" || at < 0 || slices.Contains(told, class) || l.reasonToAccept(f) != "" ||
			slices.ContainsFunc(earlier, func(old receipt.Finding) bool { return holds(old) && sameEvidence(old, f) }) {
			continue
		}
		told = append(told, class)
		recurring = append(recurring, report.Finding{Kind: "recurring-class", Level: report.LevelFail, File: f.File, Line: f.Line, Class: f.Class, Reviewers: f.Reviewers, Command: l.command("replay", idOf(f)),
			Message: fmt.Sprintf("The class %s is back with new evidence; an earlier round had: %s\nThat points at the design, not at this line. Find what makes this sort of fault possible.", f.Class, report.Gist(earlier[at].Message))})
	}
	rest := rep.Findings
	rep.Findings = []report.Finding{}
	for i, f := range recurring {
		rep.Add(f, told[i])
	}
	rep.Findings = append(rep.Findings, rest...)
	if rep.Conclude(); rep.Round > mostRounds || rep.Round == mostRounds && rep.Verdict != report.Pass {
		rep.Add(report.Finding{Kind: "too-many-rounds", Level: report.LevelNote, Command: l.command("tally"),
			Message: fmt.Sprintf("This is round %d. Stop and rethink the design: more patches and more rounds are unlikely to settle it.", rep.Round)}, "")
	}
	rep.Conclusion = fmt.Sprintf("Round %d. %s", rep.Round, rep.Conclusion)
}
