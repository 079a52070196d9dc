// Package gate holds a change to the checks that plumbline.toml requires. It
// starts from that list, so a check that never ran is as loud as one that failed.
//
//   - binding.go works out the key that ties a receipt to bytes, and standing.go reads a status off the receipts.
//   - status.go makes the report, with deferred.go, weakened.go and bisect.go.
//   - run.go picks what to run, earn.go makes a receipt of each run, and execute.go starts it;
//     record.go writes those for which nothing runs.
//   - drill.go and fault.go see whether a check can fail.
//   - install.go and push.go are the pre-push hook.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are those of every command of the gate.
type Options struct {
	Dir     string
	Outputs []string // the files that the report goes to
	Base    string   // the revision to compare with; empty for the default branch
	From    []string // folders of exported receipts
}

// An Observer hears how the work is going.
type Observer interface {
	Stage(what string)
	// Warn tells of something that has happened.
	Warn(text string)
	// Writer takes the checks' own output.
	io.Writer
}

// A gate is one command's view of a repository, at a commit or as it is on disk.
type gate struct {
	Options
	report  *report.Report
	keeper  *proc.Keeper
	repo    workspace.Repo
	config  config.Config
	store   *receipt.Store
	now     *subject
	scratch string // a folder that lasts as long as the command
}

const noChecks = "No check is required, so nothing is shown to hold. Add a [[check]] to " + config.Name + "; plumbline init writes a first one."

// Unconfigured reports whether all that kept a report from telling is that no check is required.
func Unconfigured(r *report.Report) bool { return r.NoChecks && len(r.Problems) == 1 }

// do opens the repository, does a command's work, and returns the concluded report.
// Its only error is a [*report.UsageError]: whatever else goes wrong is in the report.
func do(ctx context.Context, command string, o Options, work func(*gate) error) (*report.Report, error) {
	g := &gate{Options: o, report: report.New(command)}
	g.report.Root, g.report.Checks = o.Dir, []report.Check{}
	err := g.open(ctx)
	if err == nil {
		err = work(g)
	}
	if g.keeper != nil {
		g.keeper.Close()
	}
	if g.scratch != "" {
		_ = os.RemoveAll(g.scratch) // it is in the temporary folder
	}
	return g.report.End(ctx, err)
}

func (g *gate) open(ctx context.Context) (err error) {
	if g.keeper, err = proc.NewKeeper(); err != nil {
		return err
	}
	if g.repo, err = workspace.Find(ctx, g.keeper, g.Dir, g.Dir); err != nil {
		return err
	} else if !g.repo.InGit() {
		const outside = "the gate binds receipts to git's trees, and git finds no working tree in %s; run git status to see why"
		return cmp.Or(g.repo.Refusal(), report.Usagef(outside, g.Dir))
	}
	g.report.Root = g.repo.Root
	g.scratch, err = os.MkdirTemp("", "plumb")
	return err
}

// look reads the config, the receipts and the files: those of a revision, or with none those on disk.
func (g *gate) look(ctx context.Context, revision string) (err error) {
	for _, dir := range g.From {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return report.Usagef("--from %s: there is no such folder; if no job has exported a receipt, every check is still owed", dir)
		}
	}
	listed := make(chan error, 1)
	go func() { listed <- g.openStore() }()
	if revision == "" {
		if g.config, err = config.Load(g.repo.Root); err == nil {
			err = g.lookAgain(ctx)
		}
	} else {
		err = g.lookAt(ctx, revision)
	}
	return cmp.Or(err, <-listed)
}

func (g *gate) openStore() error {
	home, err := g.repo.StoreDir()
	if err != nil {
		return err
	}
	if g.store, err = receipt.Open(home, g.From...); err != nil {
		return fmt.Errorf("cannot read the receipts: %w", err)
	}
	g.store.Secrets = secret.Load(g.repo.Root)
	return nil
}

// lookAgain reads the files on disk.
func (g *gate) lookAgain(ctx context.Context) error {
	content, err := g.repo.Content(ctx, g.keeper, g.Outputs, g.scratch)
	if err != nil {
		return err
	}
	head, err := g.repo.Head(ctx, g.keeper)
	g.now, g.report.Tree = newSubject(g.repo, head, content, true, g.Outputs), content.Tree
	return err
}

func (g *gate) lookAt(ctx context.Context, revision string) error {
	commit, err := g.repo.Peel(ctx, g.keeper, revision)
	if err != nil {
		return err
	} else if commit == "" {
		return report.Usagef("%s is not a commit here; check the name, or fetch it", revision)
	}
	if g.config, err = g.configAt(ctx, commit); err != nil {
		return err
	}
	content, err := g.repo.ContentAt(ctx, g.keeper, commit)
	if err == nil {
		content.Absent, err = g.repo.Absent(ctx, g.keeper, content, g.scratch)
	}
	g.now, g.report.Tree = newSubject(g.repo, commit, content, false, g.Outputs), content.Tree
	return err
}

// configAt returns an empty config for a commit that has none.
func (g *gate) configAt(ctx context.Context, commit string) (config.Config, error) {
	text, err := g.repo.FileAt(ctx, g.keeper, commit, config.Name)
	if err != nil {
		return config.Config{}, err
	}
	return config.Parse(short(commit)+":"+config.Name, text)
}

// changedSince returns the files that differ from those of a commit or a tree, if git has that.
func (g *gate) changedSince(ctx context.Context, id string) ([]string, error) {
	files, err := g.now.Since(ctx, g.keeper, id)
	return slices.DeleteFunc(files, receipt.IsFile), err
}

// lookFor reads the files on disk, and returns the checks of these names in the config's order, or all if there are no names.
func (g *gate) lookFor(ctx context.Context, names ...string) ([]config.Check, error) {
	if err := g.look(ctx, ""); err != nil {
		return nil, err
	}
	for _, name := range names {
		if _, err := g.config.Check(name); err != nil {
			return nil, report.Usagef("%s: %v", config.Name, err)
		}
	}
	return slices.DeleteFunc(slices.Clone(g.config.Checks), func(c config.Check) bool { return len(names) > 0 && !slices.Contains(names, c.Name) }), nil
}

func (g *gate) problem(format string, args ...any) {
	g.report.Problems = append(g.report.Problems, fmt.Sprintf(format, args...))
}

func (g *gate) notChecked(what string, reason report.Reason) {
	g.report.NotChecked = append(g.report.NotChecked, reason.About(what))
}

// find adds a finding at a line of the config. The name makes its id.
func (g *gate) find(kind string, level report.Level, line int, name, message string, repro report.Command) {
	g.report.Add(report.Finding{Kind: kind, Level: level, File: config.Name, Line: line, Message: message, Command: repro}, name)
}

// shown returns a path from the reader's folder, if it lies in the repository.
func (g *gate) shown(path string) string {
	if rel, err := filepath.Rel(g.Dir, path); err == nil && workspace.Within(g.repo.Root, path) {
		return rel
	}
	return path
}

func command(args ...string) report.Command {
	return report.Plumbline(append([]string{"gate"}, args...)...)
}

func short(commit string) string { return commit[:min(len(commit), 12)] }

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
