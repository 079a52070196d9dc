package gate

import (
	"context"
	"errors"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// PrePush answers git's pre-push hook, which is given a line for each ref: its name and object here,
// and then on the remote. It reports on the first commit that is refused, or else on the last.
// Deletions pass, and so do commits that require no check.
func PrePush(ctx context.Context, o Options, lines string) (*report.Report, error) {
	return do(ctx, "gate pre-push", o, func(g *gate) error {
		blank := *g.report
		for line := range strings.Lines(lines) {
			fields := strings.Fields(line)
			if len(fields) < 4 {
				return report.Usagef("%q is not a line that git gives a pre-push hook", strings.TrimSpace(line))
			}
			fields = fields[len(fields)-3:] // the first is a revision as it was typed, and may hold spaces
			commit, err := g.repo.Peel(ctx, g.repo.Keeper, fields[0])
			if err != nil {
				return err
			} else if commit == "" {
				continue
			}
			*g.report = blank
			if err := g.checkPush(ctx, commit, fields[1], fields[2]); err != nil {
				return err
			}
			g.report.Conclude()
			if g.report.Verdict != report.Pass {
				g.report.Conclusion = strings.TrimSpace("The push to " + fields[1] + " is refused. " + g.report.Conclusion)
				break
			}
		}
		return nil
	})
}

func (g *gate) checkPush(ctx context.Context, commit, ref, old string) (err error) {
	// The default branch is compared with what the remote has of it.
	g.Base = ""
	fork, err := g.repo.Fork(ctx, g.repo.Keeper, commit)
	if err == nil && ref == "refs/heads/"+fork.Branch {
		g.Base, err = g.repo.MergeBaseOf(ctx, g.repo.Keeper, "", old, commit)
	}
	if _, none := errors.AsType[*report.UsageError](err); err != nil && !none { // there is none on the first push
		return err
	}
	if err := g.load(ctx, commit); err != nil {
		return err
	}
	empty := len(g.config.Checks) == 0
	err = g.fillReport(ctx, scope{whole: true, mayBeEmpty: empty})
	if empty {
		g.report.NotChecked = []report.NotChecked{report.NoCheckRequired.About("commit " + workspace.ShortID(commit))}
	}
	return err
}
