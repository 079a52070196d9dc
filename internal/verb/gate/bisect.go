package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// mostCommits is how far back the last pass is looked for.
const mostCommits = 2000

// bisect finds the last commit on which a failing check passed, and returns the sentences about it.
func (g *gate) bisect(ctx context.Context, c config.Check, s *report.Check) (string, error) {
	byTree := map[string][]receipt.Entry{}
	for _, e := range g.store.Of(c.Name) {
		if e.Outcome == receipt.Passed {
			byTree[e.Tree()] = append(byTree[e.Tree()], e)
		}
	}
	if len(byTree) == 0 || g.current.commit == "" {
		return "", nil
	}
	log, err := g.repo.Log(ctx, g.repo.Keeper, g.current.commit, mostCommits)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(log, func(commit workspace.Commit) bool {
		return g.passedOn(c, commit, byTree[workspace.ShortID(commit.Tree)])
	})
	if at < 0 {
		return "", nil
	}
	at = g.withSameInputs(ctx, c, log, at)
	s.LastPassed = log[at].ID
	message := fmt.Sprintf("\nIt last passed on commit %s (%s)",
		workspace.ShortID(s.LastPassed), report.Gist(log[at].Subject))
	if log[at].Tree == g.current.Tree && (at == 0 || c.Binds != config.BindsCommit) {
		return message + ", which has the same files as git sees them.", nil
	} else if at == 0 {
		return message + ", so the break is in the uncommitted work: see git status.", nil
	}
	s.Bisect = fmt.Sprintf("git bisect start %s %s && git bisect run %s",
		workspace.ShortID(g.current.commit), workspace.ShortID(s.LastPassed), command("run", c.Name, "--bisect"))
	if log[0].Tree != g.current.Tree {
		return message + ". If it still fails with the uncommitted work stashed, this finds the break:\n" + s.Bisect, nil
	}
	return message + ". This finds the break:\n" + s.Bisect, nil
}

// mostLater is how many commits after the last with a pass are looked at for having its inputs.
const mostLater = 20

// withSameInputs returns the place of the latest commit that has the same inputs as the one at a place.
func (g *gate) withSameInputs(ctx context.Context, c config.Check, log []workspace.Commit, at int) int {
	if c.Inputs == nil || c.Binds == config.BindsCommit {
		return at
	}
	isInput := func(file string) bool {
		return contains(g.current.binding(c.Inputs).files, file) || c.Inputs.Match(file)
	}
	for from := at; at > max(0, from-mostLater); at-- {
		changed, err := g.repo.ChangedPaths(ctx, g.repo.Keeper, log[from].ID, log[at-1].ID)
		if err != nil || slices.ContainsFunc(changed, isInput) {
			break
		}
	}
	return at
}

// passedOn reports whether a check has passed, and never failed, on a commit. The entries are its passes on that tree.
func (g *gate) passedOn(c config.Check, commit workspace.Commit, entries []receipt.Entry) bool {
	for _, e := range slices.Backward(entries[max(0, len(entries)-passesToClear):]) {
		r, ok := g.store.Read(e)
		if ok && (r.Definition.Binds != config.BindsCommit || r.Commit == commit.ID) && g.onlyPassed(c, r.Key) {
			return true
		}
	}
	return false
}

func (g *gate) onlyPassed(c config.Check, key string) bool {
	h := historyOf(g.store, c.Name, key)
	found, _ := h.passes(len(h.entries), 1)
	return len(found) > 0 && h.newest(receipt.Failed) == len(h.entries)
}
