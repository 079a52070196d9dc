// Package review keeps reviews, each bound to the tree that it saw, and draws the tally from them. It runs nothing.
//
//   - ledger.go reads and writes them, as receipts, and rounds.go tells which are about this branch.
//   - tally.go counts them, and findings.go merges what they found.
//   - commands.go adds, exports and accepts; save.go writes evidence into the project.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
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
	// ours is set if it is about this tree, or an earlier one of this branch.
	ours bool
}

// ran reports whether Plumbline made the record by running something, and it was not added by hand.
func (r Record) ran() bool { return r.Review.Program || r.Review.Reviewer == "" }

// A Ledger is the reviews of a repository, seen from its working tree.
type Ledger struct {
	Options
	Config config.Config
	Report *report.Report

	repo         workspace.Repo
	store        *receipt.Store
	accepted     []accepted.Entry
	before       config.Config // of the base
	key          string        // identifies the files
	head, branch string
	records      []Record // oldest first
	damaged      []receipt.Entry
}

// do opens the ledger, does a command's work, and returns the concluded report. Its only error is a [*report.UsageError].
func do(ctx context.Context, command string, o Options, work func(*Ledger) error) (*report.Report, error) {
	rep := report.New(command)
	rep.Root = o.Dir
	l, err := Open(ctx, o, rep)
	if err == nil {
		err = work(l)
	}
	return rep.End(ctx, err)
}

// Open reads the config, the files and the reviews. What the ledger has to tell goes to the report.
func Open(ctx context.Context, o Options, rep *report.Report) (*Ledger, error) {
	l := &Ledger{Options: o, Report: rep}
	rep.Reviews = []report.Review{}
	k, err := proc.NewKeeper()
	if err != nil {
		return nil, err
	}
	defer k.Close()
	if l.repo, err = workspace.Find(ctx, k, o.Dir, o.Dir); err != nil {
		return nil, err
	} else if !l.repo.InGit() {
		const outside = "a review is bound to one of git's trees, and git finds no working tree in %s; run git status to see why"
		return nil, cmp.Or(l.repo.Refusal(), report.Usagef(outside, o.Dir))
	}
	rep.Root = l.repo.Root
	if l.Config, err = config.Load(l.repo.Root); err != nil {
		return nil, err
	}
	if l.accepted, err = accepted.Read(l.repo.Root); err != nil {
		return nil, err
	}
	if err := l.identify(ctx, k); err != nil {
		return nil, err
	}
	if err := l.read(); err != nil {
		return nil, err
	}
	return l, l.place(ctx, k)
}

// look identifies the files on disk. Exported receipts may lie among them, and are no part of the key.
func (l *Ledger) look(ctx context.Context, k *proc.Keeper) (tree, key string, err error) {
	scratch, err := os.MkdirTemp("", "plumb")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	content, err := l.repo.Content(ctx, k, l.Outputs, scratch)
	return content.Tree, workspace.DigestOf(slices.DeleteFunc(content.Files, func(f workspace.File) bool { return receipt.IsFile(f.Path) })), err
}

// Moved reports whether the files have changed since the ledger was opened.
func (l *Ledger) Moved(ctx context.Context, k *proc.Keeper) (bool, error) {
	_, key, err := l.look(ctx, k)
	return key != l.key, err
}

func (l *Ledger) identify(ctx context.Context, k *proc.Keeper) (err error) {
	if l.Report.Tree, l.key, err = l.look(ctx, k); err != nil {
		return err
	}
	if l.head, err = l.repo.Head(ctx, k); err != nil {
		return err
	}
	if l.branch, err = l.repo.BranchName(ctx, k); err != nil {
		return err
	}
	l.Report.Base, err = l.repo.Base(ctx, k, l.Base)
	if _, none := errors.AsType[*report.UsageError](err); none && l.Base == "" { // a tally can do without
		return nil
	} else if err != nil {
		return err
	}
	old, err := l.repo.FileAt(ctx, k, l.Report.Base, config.Name)
	if err != nil {
		return err
	}
	if l.before, err = config.Parse(l.Report.Base[:12]+":"+config.Name, old); err != nil {
		const what = "whether fewer reviews are asked for than at the base"
		l.Report.NotChecked = append(l.Report.NotChecked, report.NoBase.With(err).About(what))
	}
	return nil
}

func (l *Ledger) read() error {
	for _, dir := range l.From {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return report.Usagef("--from %s: there is no such folder", dir)
		}
	}
	home, err := l.repo.StoreDir()
	if err != nil {
		return err
	}
	if l.store, err = receipt.Open(home, l.From...); err != nil {
		return fmt.Errorf("cannot read the reviews: %w", err)
	}
	l.store.Secrets = secret.Load(l.repo.Root)
	for _, e := range l.store.Of(receipt.Reviews) {
		if r, ok := l.store.Read(e); ok && r.Review != nil {
			l.records = append(l.records, Record{Receipt: r, entry: e})
		} else if e.Is(l.key) {
			l.damaged = append(l.damaged, e)
		}
	}
	return nil
}

// Put stores a review of this tree. Note is the reviewer's own, or what it did in place of a review.
func (l *Ledger) Put(outcome receipt.Outcome, note string, seen report.Evidence, review receipt.Review) error {
	review.Branch, review.Base = l.branch, l.Report.Base
	if seen.Started.IsZero() {
		seen.Started = time.Now()
	}
	seen.Started = seen.Started.UTC().Truncate(time.Millisecond)
	r := receipt.Receipt{Check: receipt.Reviews, Key: l.key, Tree: l.Report.Tree, Commit: l.head, Outcome: outcome, Note: note, Evidence: seen, Review: &review}
	if err := l.store.Put(r); err != nil {
		return fmt.Errorf("the review could not be stored: %w", err)
	}
	entries := l.store.Of(receipt.Reviews)
	l.records = append(l.records, Record{r, entries[len(entries)-1], true})
	return nil
}

// those returns the records that are wanted, oldest first.
func (l *Ledger) those(wanted func(Record) bool) []Record {
	return slices.DeleteFunc(slices.Clone(l.records), func(r Record) bool { return !wanted(r) })
}

// command returns a command line that reads the same reviews.
func (l *Ledger) command(args ...string) report.Command {
	for _, dir := range l.From {
		args = append(args, "--from", dir)
	}
	return report.Plumbline(append([]string{"review"}, args...)...)
}
