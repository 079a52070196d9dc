package gate

import (
	"context"
	"fmt"
	"os/user"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Recorder writes a receipt for which nothing runs.
type Recorder func(ctx context.Context, o Options, name, text string) (*report.Report, error)

// Skip records that a check was not run, and why. It stays owed.
func Skip(ctx context.Context, o Options, name, reason string) (*report.Report, error) {
	return record(ctx, "gate skip", o, name, receipt.Skipped, reason)
}

// Attest records that a person has done a manual check, and what they saw.
func Attest(ctx context.Context, o Options, name, note string) (*report.Report, error) {
	return record(ctx, "gate attest", o, name, receipt.Attested, note)
}

func record(
	ctx context.Context, verb string, o Options, name string, outcome receipt.Outcome, note string,
) (*report.Report, error) {
	return do(ctx, verb, o, func(g *gate) error {
		named, err := g.loadChecks(ctx, name)
		if err != nil {
			return err
		}
		if outcome == receipt.Attested && named[0].Manual == "" {
			return report.Usagef("%s is not a manual check, so nobody's word stands in for it; run %s",
				name, command("run", name))
		}
		r := g.newReceipt(named[0])
		r.Outcome, r.Note = outcome, note
		if r.By, err = g.author(ctx); err != nil {
			return err
		}
		if err := g.store.Put(r); err != nil {
			return fmt.Errorf("the receipt could not be stored: %w", err)
		}
		return g.fillReport(ctx, scope{})
	})
}

func (g *gate) author(ctx context.Context) (string, error) {
	if author, err := g.repo.Author(ctx, g.repo.Keeper); author != "" || err != nil {
		return author, err
	} else if account, err := user.Current(); err == nil {
		return account.Username, nil
	}
	return "", report.Usagef("a record says who made it, and git does not know you; " +
		"set user.name and user.email with git config")
}

// Export copies the receipts for the files on disk into a folder: those of the named checks,
// or those of all checks and the reviews.
func Export(ctx context.Context, o Options, dir string, names []string) (*report.Report, error) {
	return do(ctx, "gate export", o, func(g *gate) error {
		checks, err := g.loadChecks(ctx, names...)
		if err != nil {
			return err
		}
		var reviews []receipt.Entry
		if key := workspace.DigestOf(g.current.Files); len(names) == 0 {
			reviews = historyOf(g.store, receipt.Reviews, key).entries
		}
		n, err := g.export(dir, checks, reviews...)
		if err == nil {
			err = g.fillReport(ctx, scope{})
			g.report.Conclusion = fmt.Sprintf("Wrote %s to %s. %s", report.Count(n, "receipt"), dir, g.report.Conclusion)
		}
		return err
	})
}

// export takes the reds along with the passes.
func (g *gate) export(dir string, checks []config.Check, entries ...receipt.Entry) (int, error) {
	for _, c := range checks {
		entries = slices.Concat(entries, g.history(c).entries)
	}
	if err := g.store.Export(dir, entries); err != nil {
		return 0, fmt.Errorf("the receipts could not be exported: %w", err)
	}
	return len(entries), nil
}
