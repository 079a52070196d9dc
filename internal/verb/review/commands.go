package review

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Add records a review of the files on disk. It passes if the review is stored, whether or not that counts.
func Add(ctx context.Context, o Options, reviewer string, pass bool, note string) (*report.Report, error) {
	return do(ctx, "review add", o, func(l *Ledger) error {
		outcome := receipt.Failed
		if pass {
			outcome = receipt.Passed
		}
		if err := l.Put(outcome, note, report.Evidence{}, receipt.Review{Reviewer: reviewer}); err != nil {
			return err
		}
		l.Count(Nothing)
		return nil
	})
}

// Export copies the reviews of this branch into a folder.
func Export(ctx context.Context, o Options, dir string) (*report.Report, error) {
	return do(ctx, "review export", o, func(l *Ledger) error {
		l.Count(Nothing)
		return l.Export(dir)
	})
}

// Export takes the earlier rounds along, so that the next can be run elsewhere.
func (l *Ledger) Export(dir string) error {
	entries := slices.Clone(l.damaged)
	for _, r := range l.those(func(r Record) bool { return r.ours }) {
		entries = append(entries, r.entry)
	}
	if err := l.store.Export(dir, entries); err != nil {
		return fmt.Errorf("the reviews could not be exported: %w", err)
	}
	l.Report.Conclusion = fmt.Sprintf("Wrote %s to %s. %s", report.Count(len(entries), "receipt"), dir, l.Report.Conclusion)
	return nil
}

// Accept lets some evidence stand, with all that was merged with it.
func Accept(ctx context.Context, o Options, ids []string, reason string) (*report.Report, error) {
	return do(ctx, "accept", o, func(l *Ledger) error {
		l.Report.Reviews = nil
		var entries []accepted.Entry
		for _, id := range ids {
			findings, err := l.Named(id)
			if err != nil {
				return err
			}
			for _, f := range findings {
				if !slices.ContainsFunc(entries, func(e accepted.Entry) bool { return e.ID == idOf(f) }) {
					entries = append(entries, accepted.Entry{File: cmp.Or(f.File, config.Name), ID: idOf(f), Operator: f.Class, Change: report.Gist(f.Message), Reason: reason})
				}
			}
		}
		store, err := l.repo.StoreDir()
		if err != nil {
			return err
		}
		wrote, err := accepted.Update(l.repo.Root, filepath.Join(store, "accepted.lock"), entries, nil)
		if err == nil {
			l.Report.Conclusion = fmt.Sprintf("Accepted %s. Wrote %s, to be committed.", report.Count(len(entries), "finding"), strings.Join(wrote, " and "))
		}
		return err
	})
}
