// Package review keeps reviews, each bound to the tree that it saw, and draws the tally from them. It runs nothing.
//
//   - history.go reads and writes them, as receipts, and rounds.go works out which are about this branch.
//   - tally.go counts them, and findings.go merges what they found.
//   - commands.go adds, exports and accepts; save.go writes evidence into the project.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are those of every command on reviews.
type Options struct {
	Dir     string
	Outputs []string // the files that the report goes to
	Base    string   // the revision that the branch left; empty for the default branch
	From    []string // folders of exported receipts
}

// A Record is a stored review.
type Record struct {
	receipt.Receipt
	entry receipt.Entry
	// onBranch is set if it is about this tree, or an earlier one of this branch.
	onBranch bool
}

// ran reports whether Plumbline made the record by running something, and it was not added by hand.
func (r Record) ran() bool { return r.Review.Program || r.Review.Reviewer == "" }

// A History is the reviews of a repository, seen from its working tree.
type History struct {
	Options
	Config config.Config
	Report *report.Report

	repo         *workspace.Workspace
	store        *receipt.Store
	accepted     []accepted.Entry
	baseConfig   config.Config // of the base
	key          string        // identifies the files
	head, branch string
	records      []Record // oldest first
	damaged      []receipt.Entry
}

// do reads the reviews, does a command's work, and returns the concluded report.
// Its only error is a [*report.UsageError].
func do(ctx context.Context, command string, o Options, work func(*History) error) (*report.Report, error) {
	rep := report.New(command)
	rep.Root, rep.Reviews = o.Dir, []report.Review{}
	w, err := workspace.Open(ctx, o.Dir)
	if err != nil {
		return rep.End(ctx, err)
	}
	defer w.Close()
	h, err := Open(ctx, w, o, rep)
	if err == nil {
		err = work(h)
	}
	return rep.End(ctx, err)
}

// Open reads the config, the files and the reviews of a repository. Its methods write to the report.
func Open(ctx context.Context, w *workspace.Workspace, o Options, rep *report.Report) (h *History, err error) {
	h = &History{Options: o, Report: rep, repo: w}
	rep.Root, rep.Reviews = w.Root, []report.Review{}
	if err := w.RequireGit("a review is bound to one of git's trees"); err != nil {
		return nil, err
	}
	if h.Config, err = w.Config(); err != nil {
		return nil, err
	}
	if h.accepted, err = accepted.ReadWith(w.ReadFile); err != nil {
		return nil, err
	}
	if rep.Tree, h.key, err = h.identifyFiles(ctx); err != nil {
		return nil, err
	}
	if err := h.readBranch(ctx); err != nil {
		return nil, err
	}
	if err := h.read(); err != nil {
		return nil, err
	}
	return h, h.markBranch(ctx)
}

// identifyFiles returns git's id for the files on disk, and the key that their reviews have.
func (h *History) identifyFiles(ctx context.Context) (tree, key string, err error) {
	scratch, err := h.repo.Scratch()
	if err != nil {
		return "", "", err
	}
	content, err := h.repo.Content(ctx, h.repo.Keeper, h.Outputs, scratch)
	return content.Tree, workspace.DigestOf(receipt.Exclude(content.Files)), err
}

// FilesChanged reports whether the files have changed since [Open].
func (h *History) FilesChanged(ctx context.Context) (bool, error) {
	_, key, err := h.identifyFiles(ctx)
	return key != h.key, err
}

// readBranch finds what is checked out, and its base.
func (h *History) readBranch(ctx context.Context) (err error) {
	k := h.repo.Keeper
	if h.head, err = h.repo.Head(ctx, k); err != nil {
		return err
	}
	if h.branch, err = h.repo.BranchName(ctx, k); err != nil {
		return err
	}
	h.Report.Base, err = h.repo.Base(ctx, k, h.Base)
	if _, none := errors.AsType[*report.UsageError](err); none && h.Base == "" { // a tally can do without
		return nil
	} else if err != nil {
		return err
	}
	h.baseConfig, err = h.repo.ConfigAt(ctx, h.Report.Base)
	if _, broken := errors.AsType[*report.UsageError](err); broken {
		const what = "whether fewer reviews are asked for than at the base"
		h.Report.NotChecked = append(h.Report.NotChecked, report.NoBase.With(err).About(what))
		return nil
	}
	return err
}

func (h *History) read() (err error) {
	if err := receipt.CheckFrom(h.From, ""); err != nil {
		return err
	}
	if h.store, err = receipt.Load(h.repo.Repo, h.From); err != nil {
		return err
	}
	for _, e := range h.store.Of(receipt.Reviews) {
		if r, ok := h.store.Read(e); ok && r.Review != nil {
			h.records = append(h.records, Record{Receipt: r, entry: e})
		} else if e.Is(h.key) {
			h.damaged = append(h.damaged, e)
		}
	}
	return nil
}

// Put stores a review of this tree. Note is the reviewer's own, or what it did in place of a review.
func (h *History) Put(outcome receipt.Outcome, note string, seen report.Evidence, review receipt.Review) error {
	review.Branch, review.Base = h.branch, h.Report.Base
	if seen.Started.IsZero() {
		seen.Started = time.Now()
	}
	seen.Started = seen.Started.UTC().Truncate(time.Millisecond)
	r := receipt.Receipt{
		Check: receipt.Reviews, Key: h.key, Tree: h.Report.Tree, Commit: h.head,
		Outcome: outcome, Note: note, Evidence: seen, Review: &review,
	}
	if err := h.store.Put(r); err != nil {
		return fmt.Errorf("the review could not be stored: %w", err)
	}
	entries := h.store.Of(receipt.Reviews)
	h.records = append(h.records, Record{r, entries[len(entries)-1], true})
	return nil
}

// filter returns the records that are wanted, oldest first.
func (h *History) filter(wanted func(Record) bool) []Record {
	return slices.DeleteFunc(slices.Clone(h.records), func(r Record) bool { return !wanted(r) })
}

func (h *History) problem(format string, args ...any) {
	h.Report.Problems = append(h.Report.Problems, fmt.Sprintf(format, args...))
}

// command returns a command line that reads the same reviews.
func (h *History) command(args ...string) report.Command {
	for _, dir := range h.From {
		args = append(args, "--from", dir)
	}
	return report.Plumbline(append([]string{"review"}, args...)...)
}
