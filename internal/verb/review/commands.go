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
	return do(ctx, "review add", o, func(h *History) error {
		outcome := receipt.Failed
		if pass {
			outcome = receipt.Passed
		}
		if err := h.Put(outcome, note, report.Evidence{}, receipt.Review{Reviewer: reviewer}); err != nil {
			return err
		}
		h.ReportTally(ScopeNone)
		return nil
	})
}

// Export copies the reviews of this branch into a folder.
func Export(ctx context.Context, o Options, dir string) (*report.Report, error) {
	return do(ctx, "review export", o, func(h *History) error {
		h.ReportTally(ScopeNone)
		return h.Export(dir)
	})
}

// Export includes the earlier rounds, so that the next can be run elsewhere.
func (h *History) Export(dir string) error {
	entries := slices.Clone(h.damaged)
	for _, r := range h.filter(func(r Record) bool { return r.onBranch }) {
		entries = append(entries, r.entry)
	}
	if err := h.store.Export(dir, entries); err != nil {
		return fmt.Errorf("the reviews could not be exported: %w", err)
	}
	h.Report.Conclusion = fmt.Sprintf("Wrote %s to %s. %s",
		report.Count(len(entries), "receipt"), dir, h.Report.Conclusion)
	return nil
}

// Accept adds some findings to the acceptances, with all that were merged with them.
func Accept(ctx context.Context, o Options, ids []string, reason string) (*report.Report, error) {
	return do(ctx, "accept", o, func(h *History) error {
		h.Report.Reviews = nil
		var entries []accepted.Entry
		for _, id := range ids {
			findings, err := h.FindByID(id)
			if err != nil {
				return err
			}
			for _, f := range findings {
				if !slices.ContainsFunc(entries, func(e accepted.Entry) bool { return e.ID == idOf(f) }) {
					entries = append(entries, accepted.Entry{
						File: cmp.Or(f.File, config.Name), ID: idOf(f), Operator: f.Class,
						Change: report.Gist(f.Message), Reason: reason,
					})
				}
			}
		}
		store, err := h.repo.StoreDir()
		if err != nil {
			return err
		}
		wrote, err := accepted.Update(h.repo.Root, filepath.Join(store, "accepted.lock"), entries, nil)
		if err == nil {
			h.Report.Conclusion = fmt.Sprintf("Accepted %s. Wrote %s, to be committed.",
				report.Count(len(entries), "finding"), strings.Join(wrote, " and "))
		}
		return err
	})
}
