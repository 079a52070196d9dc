package review

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Tally counts the reviews of the files on disk.
func Tally(ctx context.Context, o Options) (*report.Report, error) {
	return do(ctx, "review tally", o, func(h *History) error {
		h.ReportFindings(slices.DeleteFunc(h.Current(), func(f receipt.Finding) bool {
			return f.Status == receipt.Refuted || f.Status == receipt.Fixed
		}))
		if n := len(h.notReplayed()); n > 0 {
			h.problem("%s of earlier rounds held when last run, and may still. Run the evidence on this tree: %s",
				report.Count(n, "finding"), h.command("replay"))
		}
		h.reportWeakened()
		h.ReportTally(ScopeAll)
		if !h.Config.Reviewed() {
			h.problem("No review is asked for, so none counts. Add a [[reviewer]] to %s.", config.Name)
		}
		return nil
	})
}

// A Scope says which reviews a command's verdict is about. Findings on the rest are only notes.
type Scope int

const (
	ScopeNone     Scope = iota
	ScopePrograms       // what the reviewers with a run line have said
	ScopeAll
)

var verdicts = map[receipt.Outcome]string{receipt.Passed: "pass", receipt.Failed: "fail", receipt.Void: "none"}

func sameName(a, b Record) bool { return strings.EqualFold(a.Review.Reviewer, b.Review.Reviewer) }

// replacement returns the last review with a verdict that a record's reviewer has made of this tree since.
func (h *History) replacement(r Record) (later Record, found bool) {
	for _, other := range slices.Backward(h.records) {
		if other.entry == r.entry {
			break
		} else if other.Key == r.Key && sameName(other, r) && other.Outcome != receipt.Void {
			return other, true
		}
	}
	return later, false
}

// whyNotCounted returns why a review does not count, or "".
func (h *History) whyNotCounted(r Record) string {
	_, listed := h.Config.Reviewer(r.Review.Reviewer)
	switch later, replaced := h.replacement(r); {
	case r.Key != h.key && r.onBranch:
		return "it is of an older tree, " + workspace.ShortID(r.Tree)
	case r.Key != h.key:
		return "it is of an older tree or another branch, " + workspace.ShortID(r.Tree)
	case r.Outcome == receipt.Void:
		return r.Note
	case !h.Config.Reviewed():
		return config.Name + " asks for no review"
	case !listed && len(h.Config.Reviewers) > 0:
		suggestion := config.Suggest(r.Review.Reviewer, h.Config.ReviewerNames())
		return "the name is not listed in " + config.Name + "; " + suggestion
	case replaced:
		return "a later " + verdicts[later.Outcome] + " by the same reviewer stands in its place"
	}
	return ""
}

// shown returns the reviews of this branch and those from --from, and the last of each other reviewer.
func (h *History) shown() []Record {
	imported := func(r Record) bool {
		return slices.ContainsFunc(h.From, func(dir string) bool { return fileutil.Within(dir, r.entry.Dir) })
	}
	shown := h.filter(func(r Record) bool { return r.Review.Reviewer != "" && (r.onBranch || imported(r)) })
	for _, r := range slices.Backward(h.records) {
		if r.Review.Reviewer != "" && !slices.ContainsFunc(shown, func(other Record) bool { return sameName(other, r) }) {
			shown = slices.Insert(shown, 0, r)
		}
	}
	return shown
}

// ReportTally lists the reviews, and reports where they are not what the config asks for.
func (h *History) ReportTally(scope Scope) {
	rep, passes := h.Report, 0
	var others []report.Review
	silent := h.Config.ReviewerNames()
	for _, r := range h.shown() {
		row := report.Review{Reviewer: r.Review.Reviewer, Verdict: verdicts[r.Outcome], Tree: r.Tree}
		row.Reason = h.whyNotCounted(r)
		reviewer, listed := h.Config.Reviewer(row.Reviewer)
		if listed {
			row.Reviewer = reviewer.Name
		}
		if r.Key == h.key {
			silent = slices.DeleteFunc(silent, func(name string) bool { return name == row.Reviewer })
		}
		if row.Reason != "" {
			others = append(others, row)
			continue
		}
		row.Counted, row.Reason = true, r.Note
		if reviewer.Run != "" && !r.Review.Program {
			row.Reason = strings.TrimSuffix("added by hand, and not by its program; "+r.Note, "; ")
		}
		rep.Reviews = append(rep.Reviews, row)
		if r.Outcome == receipt.Passed {
			passes++
		} else {
			h.reportFail(r, row.Reviewer, reviewer.Line, scope)
		}
	}
	counted := len(rep.Reviews)
	slices.Reverse(others)
	rep.Reviews = append(rep.Reviews, others...)
	for _, name := range silent {
		rep.NotChecked = append(rep.NotChecked, report.NoReview.About("the review by "+name))
	}
	for _, e := range h.damaged {
		path := filepath.Join(e.Dir, e.Name)
		h.problem("A review of this tree, which may be a fail, cannot be read: %v. Have it made again, and remove %s.",
			h.store.Damaged[path], path)
	}
	if need := h.Config.Passes(); passes < need {
		h.reportTooFew(passes, need, scope)
	}
	rep.Conclusion = fmt.Sprintf("%s counted: %d of %d passes needed",
		report.Count(counted, "review"), passes, h.Config.Passes())
	if fails := counted - passes; fails > 0 {
		rep.Conclusion += ", " + report.Count(fails, "fail")
	}
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int { return cmp.Compare(a.Level, b.Level) })
}

func levelOf(fails bool) report.Level {
	if fails {
		return report.LevelFail
	}
	return report.LevelNote
}

func (h *History) reportFail(r Record, name string, line int, scope Scope) {
	found := r.Review.Findings
	unrefuted := func(f receipt.Finding) bool { return f.Status != receipt.Refuted }
	refuted := len(found) > 0 && !slices.ContainsFunc(found, unrefuted)
	if slices.ContainsFunc(found, func(f receipt.Finding) bool { return confirmed(f) && h.reasonToAccept(f) == "" }) {
		return // the evidence says it better
	}
	message := strings.TrimSpace(name + " fails this tree. " + r.Note)
	if slices.ContainsFunc(found, confirmed) {
		message += " Its evidence has been accepted, but the fail counts until it reviews again."
	} else if refuted {
		message += " None of its evidence holds, but the fail counts in the tally until it reviews again."
	}
	fails := scope == ScopeAll || scope == ScopePrograms && r.Review.Program && !refuted
	h.Report.Add(report.Finding{
		Kind: "review-failed", Level: levelOf(fails), File: config.Name, Line: line,
		Message: message, Reviewers: []string{name}, Command: h.command("tally"),
	}, name)
}

func (h *History) reportTooFew(passes, need int, scope Scope) {
	f := report.Finding{
		Kind: "too-few-reviews", Level: levelOf(scope == ScopeAll), File: config.Name, Line: h.Config.Review.Line,
		Message: fmt.Sprintf("This tree has %d of the %d passes that it needs.", passes, need),
		Command: h.command("tally"),
	}
	switch listed := len(h.Config.Reviewers); {
	case listed > 0 && listed < need:
		f.Message += fmt.Sprintf(" With %s listed, it cannot get them.", report.Count(listed, "reviewer"))
	case scope == ScopePrograms:
		return // the summary has it
	case slices.ContainsFunc(h.Config.Reviewers, func(r config.Reviewer) bool { return r.Run != "" }):
		f.Message += " plumbline review run asks the programs."
	default:
		f.Message += " plumbline review add records a person's."
	}
	h.Report.Add(f, "")
}

// reportWeakened notes that a branch asks for fewer reviews than its base.
func (h *History) reportWeakened() {
	var ways []string
	if old := h.baseConfig.Passes(); h.Config.Passes() < old {
		ways = append(ways, fmt.Sprintf("passes is down from %d to %d", old, h.Config.Passes()))
	}
	for _, name := range h.baseConfig.ReviewerNames() {
		if _, listed := h.Config.Reviewer(name); !listed {
			ways = append(ways, "the reviewer "+name+" is gone")
		}
	}
	if base := workspace.ShortID(h.Report.Base); len(ways) > 0 {
		diff := report.Command{Args: []string{"git", "diff", base, "--", ":/" + config.Name}}
		h.Report.Add(report.Finding{
			Kind: "review-weakened", Level: report.LevelNote, File: config.Name, Line: h.Config.Review.Line,
			Message: fmt.Sprintf("Since commit %s, %s.", base, report.List(ways)), Command: diff,
		}, "")
	}
}
