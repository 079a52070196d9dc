package review

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Tally counts the reviews of the files on disk.
func Tally(ctx context.Context, o Options) (*report.Report, error) {
	return do(ctx, "review tally", o, func(l *Ledger) error {
		l.TellFindings(slices.DeleteFunc(l.Current(), func(f receipt.Finding) bool { return f.Standing == receipt.Refuted || f.Standing == receipt.Fixed }))
		if n := len(l.unrun()); n > 0 {
			l.Report.Problems = append(l.Report.Problems, fmt.Sprintf("%s of earlier rounds held when last run, and may still. Run the evidence on this tree: %s", report.Count(n, "finding"), l.command("replay")))
		}
		l.tellWeakened()
		if l.Count(Whole); !l.Config.Reviewed() {
			l.Report.Problems = append(l.Report.Problems, "No review is asked for, so none counts. Add a [[reviewer]] to "+config.Name+".")
		}
		return nil
	})
}

// A Scope is what a command's verdict answers for. The rest is told in notes.
type Scope int

const (
	Nothing  Scope = iota
	Programs       // what the reviewers with a run line have said
	Whole
)

var verdicts = map[receipt.Outcome]string{receipt.Passed: "pass", receipt.Failed: "fail", receipt.Void: "none"}

func sameName(a, b Record) bool { return strings.EqualFold(a.Review.Reviewer, b.Review.Reviewer) }

// replacement returns the last review with a verdict that a record's reviewer has made of this tree since.
func (l *Ledger) replacement(r Record) (later Record, found bool) {
	for _, other := range slices.Backward(l.records) {
		if other.entry == r.entry {
			break
		} else if other.Key == r.Key && sameName(other, r) && other.Outcome != receipt.Void {
			return other, true
		}
	}
	return later, false
}

// discount returns why a review does not count, or "".
func (l *Ledger) discount(r Record) string {
	_, listed := l.Config.Reviewer(r.Review.Reviewer)
	switch later, replaced := l.replacement(r); {
	case r.Key != l.key && r.ours:
		return "it is of an older tree, " + receipt.ShortTree(r.Tree)
	case r.Key != l.key:
		return "it is of an older tree or another branch, " + receipt.ShortTree(r.Tree)
	case r.Outcome == receipt.Void:
		return r.Note
	case !l.Config.Reviewed():
		return config.Name + " asks for no review"
	case !listed && len(l.Config.Reviewers) > 0:
		return fmt.Sprintf("the name is not listed in %s; %s", config.Name, config.Suggest(r.Review.Reviewer, l.Config.ReviewerNames()))
	case replaced:
		return "a later " + verdicts[later.Outcome] + " by the same reviewer stands in its place"
	}
	return ""
}

// shown returns the reviews of this branch and those that were brought along, and the last of each other reviewer.
func (l *Ledger) shown() []Record {
	brought := func(r Record) bool {
		return slices.ContainsFunc(l.From, func(dir string) bool {
			return strings.HasPrefix(r.entry.Dir+string(filepath.Separator), filepath.Clean(dir)+string(filepath.Separator))
		})
	}
	shown := l.those(func(r Record) bool { return r.Review.Reviewer != "" && (r.ours || brought(r)) })
	for _, r := range slices.Backward(l.records) {
		if r.Review.Reviewer != "" && !slices.ContainsFunc(shown, func(other Record) bool { return sameName(other, r) }) {
			shown = slices.Insert(shown, 0, r)
		}
	}
	return shown
}

// Count lists the reviews, and holds them against the config.
func (l *Ledger) Count(scope Scope) {
	rep, passes := l.Report, 0
	var others []report.Review
	silent := l.Config.ReviewerNames()
	for _, r := range l.shown() {
		row := report.Review{Reviewer: r.Review.Reviewer, Verdict: verdicts[r.Outcome], Reason: l.discount(r), Tree: r.Tree}
		reviewer, listed := l.Config.Reviewer(row.Reviewer)
		if listed {
			row.Reviewer = reviewer.Name
		}
		if r.Key == l.key {
			silent = slices.DeleteFunc(silent, func(name string) bool { return name == row.Reviewer })
		}
		if row.Reason != "" {
			others = append(others, row)
			continue
		}
		if row.Counted, row.Reason = true, r.Note; reviewer.Run != "" && !r.Review.Program {
			row.Reason = strings.TrimSuffix("added by hand, and not by its program; "+r.Note, "; ")
		}
		if rep.Reviews = append(rep.Reviews, row); r.Outcome == receipt.Passed {
			passes++
		} else {
			l.tellFail(r, row.Reviewer, reviewer.Line, scope)
		}
	}
	slices.Reverse(others)
	rep.Reviews = append(rep.Reviews, others...)
	for _, name := range silent {
		rep.NotChecked = append(rep.NotChecked, report.NoReview.About("the review by "+name))
	}
	for _, e := range l.damaged {
		path := filepath.Join(e.Dir, e.Name)
		rep.Problems = append(rep.Problems, fmt.Sprintf("A review of this tree, which may be a fail, cannot be read: %v. Have it made again, and remove %s.", l.store.Damaged[path], path))
	}
	if need := l.Config.Passes(); passes < need {
		l.tellTooFew(passes, need, scope)
	}
	rep.Conclusion = fmt.Sprintf("%s counted: %d of %d passes needed", report.Count(len(rep.Reviews)-len(others), "review"), passes, l.Config.Passes())
	if fails := len(rep.Reviews) - len(others) - passes; fails > 0 {
		rep.Conclusion += ", " + report.Count(fails, "fail")
	}
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int { return strings.Compare(string(a.Level), string(b.Level)) })
}

func levelOf(binding bool) report.Level {
	if binding {
		return report.LevelFail
	}
	return report.LevelNote
}

func (l *Ledger) tellFail(r Record, name string, line int, scope Scope) {
	found := r.Review.Findings
	refuted := len(found) > 0 && !slices.ContainsFunc(found, func(f receipt.Finding) bool { return f.Standing != receipt.Refuted })
	if slices.ContainsFunc(found, func(f receipt.Finding) bool { return holds(f) && l.reasonToAccept(f) == "" }) {
		return // the evidence says it better
	}
	message := strings.TrimSpace(name + " fails this tree. " + r.Note)
	if slices.ContainsFunc(found, holds) {
		message += " Its evidence has been accepted, but the fail counts until it reviews again."
	} else if refuted {
		message += " None of its evidence holds, but the fail counts in the tally until it reviews again."
	}
	l.Report.Add(report.Finding{Kind: "review-failed", Level: levelOf(scope == Whole || scope == Programs && r.Review.Program && !refuted),
		File: config.Name, Line: line, Message: message, Reviewers: []string{name}, Command: l.command("tally")}, name)
}

func (l *Ledger) tellTooFew(passes, need int, scope Scope) {
	f := report.Finding{Kind: "too-few-reviews", Level: levelOf(scope == Whole), File: config.Name, Line: l.Config.Review.Line,
		Message: fmt.Sprintf("This tree has %d of the %d passes that it needs.", passes, need), Command: l.command("tally")}
	switch listed := len(l.Config.Reviewers); {
	case listed > 0 && listed < need:
		f.Message += fmt.Sprintf(" With %s listed, it cannot get them.", report.Count(listed, "reviewer"))
	case scope == Programs:
		return // the summary has it
	case slices.ContainsFunc(l.Config.Reviewers, func(r config.Reviewer) bool { return r.Run != "" }):
		f.Message += " plumbline review run asks the programs."
	default:
		f.Message += " plumbline review add records a person's."
	}
	l.Report.Add(f, "")
}

// tellWeakened notes that a branch asks for fewer reviews than its base.
func (l *Ledger) tellWeakened() {
	var ways []string
	if old := l.before.Passes(); l.Config.Passes() < old {
		ways = append(ways, fmt.Sprintf("passes is down from %d to %d", old, l.Config.Passes()))
	}
	for _, name := range l.before.ReviewerNames() {
		if _, listed := l.Config.Reviewer(name); !listed {
			ways = append(ways, "the reviewer "+name+" is gone")
		}
	}
	if base := receipt.ShortTree(l.Report.Base); len(ways) > 0 {
		diff := report.Command{Args: []string{"git", "diff", base, "--", ":/" + config.Name}}
		l.Report.Add(report.Finding{Kind: "review-weakened", Level: report.LevelNote, File: config.Name, Line: l.Config.Review.Line,
			Message: fmt.Sprintf("Since commit %s, %s.", base, report.List(ways)), Command: diff}, "")
	}
}
