package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
)

const ownUp = " If you cannot, say so in your answer, and do not call the work done."

// A change is what the stop hook knows of the agent's work.
type change struct {
	dir      string
	silenced []report.Finding
	// At most one of failure and doubt is set. Next then says what to do about it.
	failure, doubt, next string
}

// silence is an observer that tells nobody. Standard error is for the agent.
type silence struct{}

func (silence) Stage(string)    {}
func (silence) Judged(int, int) {}
func (silence) Warn(string)     {}

// readChange looks at the first of some folders that is in git. Again is set if the agent has been blocked already.
func (h Hook) readChange(ctx context.Context, dirs []string, again bool) (c change) {
	at := slices.IndexFunc(dirs, func(dir string) bool {
		w, err := workspace.Open(ctx, dir)
		if err != nil {
			return false
		}
		defer w.Close()
		return w.InGit()
	})
	if at < 0 {
		return c
	}
	c.dir = dirs[at]
	now, err := check.Silenced(ctx, c.dir, silence{})
	if now == nil && err == nil {
		return c
	}
	var last *report.Report
	if err == nil {
		secret.Fields(secret.Load(c.dir), now)
		c.silenced, last = now.Findings, lastCheck(check.Recall(ctx, c.dir), now, again)
	}
	if last == nil && h.Budget > 0 {
		if last, err = h.Call(ctx, c.dir, []string{"check", "--budget", h.Budget.String()}, silence{}); err != nil {
			c.doubt, c.next = "Plumbline: check cannot run: "+report.Gist(err.Error()), "Next: put that right."+ownUp
			return c
		}
	}
	for i, f := range c.silenced {
		if last == nil {
			break
		} else if at := slices.IndexFunc(last.Findings, func(g report.Finding) bool { return g.ID == f.ID }); at >= 0 {
			c.silenced[i] = last.Findings[at] // it also says what is hidden
		}
	}
	if h.Budget > 0 {
		c.judge(last)
	}
	return c
}

// lastCheck returns the last check if it was of the whole of this change, and would come out the same again.
// What kept one from telling, such as a missing runner, may have been mended since with no change to a file.
func lastCheck(latest check.Latest, now *report.Report, again bool) *report.Report {
	for _, r := range latest {
		has := func(reason report.Reason) bool {
			return slices.ContainsFunc(r.NotChecked, func(n report.NotChecked) bool { return n.Reason == reason })
		}
		isSame := r.Command == "check" && r.Tree == now.Tree && r.Base == now.Base && r.Verdict != ""
		if isSame && !has(report.SkipFlag) && !has(report.Interrupted) &&
			(len(r.Problems) == 0 || has(report.OverBudget) || again) {
			return r
		}
	}
	return nil
}

// judge picks the one thing to do about a report of check. The gate is asked by itself, since its receipts change
// while no file does; and an agent cannot give itself a review.
func (c *change) judge(r *report.Report) {
	own := *r
	own.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool {
		return f.Level != report.LevelFail || f.Stage == "gate" || f.Stage == "review"
	})
	switch {
	case len(own.Findings) > 0:
		f := own.Ranked()[0]
		c.failure = fmt.Sprintf("Plumbline: check fails, with %s. The first is:\n%s", report.Count(len(own.Findings),
			"finding"), describe(f))
		c.next = "Next: put that right, and run plumbline check."
		isSuggestable := f.Suggestable || slices.ContainsFunc(r.Mutants, func(m report.Mutant) bool {
			return m.Suggestable && slices.Contains(f.Mutants, m.ID)
		})
		if isSuggestable {
			c.next = "Next: run " + format.SuggestCommand(&own) + " --write, and check the values that it expects."
		}
	case r.Incomplete || slices.ContainsFunc(r.NotChecked, func(n report.NotChecked) bool {
		return n.Reason == report.OverBudget && len(r.Problems) > 0
	}):
		c.doubt, c.next = "Plumbline: check has not finished within its budget.", "Next: run plumbline check to its end."
	case len(r.Problems) > 0:
		c.doubt, c.next = "Plumbline: check cannot tell: "+report.Gist(r.Problems[0]), "Next: put that right."
	}
	c.next += ownUp
}

func describe(f report.Finding) string {
	lines := []string{placeOf(f) + f.Kind + ": " + report.Gist(f.Message)}
	if d := f.Diff; d != nil {
		lines = append(lines, "- "+report.Gist(strings.Join(d.Before, " ")), "+ "+report.Gist(strings.Join(d.After, " ")))
	}
	return strings.Join(lines, "\n")
}
