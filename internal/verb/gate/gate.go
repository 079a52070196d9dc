// Package gate holds a change to the checks that plumbline.toml requires. It
// starts from that list, so a check that never ran is as loud as one that failed.
//
//   - binding.go works out the key that ties a receipt to bytes, and history.go gets a status from the receipts.
//   - status.go makes the report, with deferred.go, weakened.go and bisect.go.
//   - run.go picks what to run, receipt.go makes a receipt of each run, and execute.go starts it;
//     record.go writes those for which nothing runs.
//   - drill.go and fault.go see whether a check can fail.
//   - install.go and push.go are the pre-push hook.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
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

// An Observer is told how the work is going.
type Observer interface {
	Stage(what string)
	// Warn reports something that has happened.
	Warn(text string)
	// Writer takes the checks' own output.
	io.Writer
}

// A gate is one command's view of a repository, at a commit or as it is on disk.
type gate struct {
	Options
	report  *report.Report
	repo    *workspace.Workspace
	config  config.Config
	store   *receipt.Store
	current *version
	scratch string // the workspace's
}

const noChecks = "No check is required, so nothing is shown to hold. Add a [[check]] to " + config.Name +
	"; plumbline init writes a first one."

// Unconfigured reports whether a report's only problem is that no check is required.
func Unconfigured(r *report.Report) bool { return r.NoChecks && len(r.Problems) == 1 }

// do opens the repository, does a command's work, and returns the concluded report.
// Its only error is a [*report.UsageError]: whatever else goes wrong is in the report.
func do(ctx context.Context, command string, o Options, work func(*gate) error) (*report.Report, error) {
	g := &gate{Options: o, report: report.New(command)}
	g.report.Root, g.report.Checks = o.Dir, []report.Check{}
	var err error
	if g.repo, err = workspace.Open(ctx, o.Dir); err != nil {
		return g.report.End(ctx, err)
	}
	defer g.repo.Close()
	g.report.Root = g.repo.Root
	if err := g.repo.RequireGit("the gate binds receipts to git's trees"); err != nil {
		return nil, err
	}
	if g.scratch, err = g.repo.Scratch(); err == nil {
		err = work(g)
	}
	return g.report.End(ctx, err)
}

// load reads the config, the receipts and the files: those of a revision, or with none those on disk.
func (g *gate) load(ctx context.Context, revision string) (err error) {
	if err := receipt.CheckFrom(g.From, "; if no job has exported a receipt, every check is still owed"); err != nil {
		return err
	}
	listed := make(chan error, 1)
	go func() { listed <- g.openStore() }()
	if revision != "" {
		err = g.loadCommit(ctx, revision)
	} else if g.config, err = g.repo.Config(); err == nil {
		err = g.readFiles(ctx)
	}
	return cmp.Or(err, <-listed)
}

func (g *gate) openStore() (err error) {
	g.store, err = receipt.Load(g.repo.Repo, g.From)
	return err
}

// readFiles reads the files on disk.
func (g *gate) readFiles(ctx context.Context) error {
	content, err := g.repo.Content(ctx, g.repo.Keeper, g.Outputs, g.scratch)
	if err != nil {
		return err
	}
	head, err := g.repo.Head(ctx, g.repo.Keeper)
	g.current = newVersion(g.repo.Repo, head, content, true, g.Outputs)
	g.report.Tree = content.Tree
	return err
}

func (g *gate) loadCommit(ctx context.Context, revision string) error {
	commit, err := g.repo.Peel(ctx, g.repo.Keeper, revision)
	if err != nil {
		return err
	} else if commit == "" {
		return report.Usagef("%s is not a commit here; check the name, or fetch it", revision)
	}
	if g.config, err = g.repo.ConfigAt(ctx, commit); err != nil {
		return err
	}
	content, err := g.repo.ContentAt(ctx, g.repo.Keeper, commit)
	if err == nil {
		content.Absent, err = g.repo.Absent(ctx, g.repo.Keeper, content, g.scratch)
	}
	g.current = newVersion(g.repo.Repo, commit, content, false, g.Outputs)
	g.report.Tree = content.Tree
	return err
}

// changedSince returns the files that differ from those of a commit or a tree, if git has that.
func (g *gate) changedSince(ctx context.Context, id string) ([]string, error) {
	files, err := g.current.Since(ctx, g.repo.Keeper, id)
	return slices.DeleteFunc(files, receipt.IsFile), err
}

// loadChecks reads the files on disk, and returns the checks of these names in the config's order,
// or all if there are no names.
func (g *gate) loadChecks(ctx context.Context, names ...string) ([]config.Check, error) {
	if err := g.load(ctx, ""); err != nil {
		return nil, err
	}
	for _, name := range names {
		if _, err := g.config.Check(name); err != nil {
			return nil, report.Usagef("%s: %v", config.Name, err)
		}
	}
	unwanted := func(c config.Check) bool { return len(names) > 0 && !slices.Contains(names, c.Name) }
	return slices.DeleteFunc(slices.Clone(g.config.Checks), unwanted), nil
}

func (g *gate) problem(format string, args ...any) {
	g.report.Problems = append(g.report.Problems, fmt.Sprintf(format, args...))
}

func (g *gate) notChecked(what string, reason report.Reason) {
	g.report.NotChecked = append(g.report.NotChecked, reason.About(what))
}

// addFinding adds a finding at a line of the config. The key makes its id.
func (g *gate) addFinding(kind string, level report.Level, line int, key, message string, repro report.Command) {
	f := report.Finding{Kind: kind, Level: level, File: config.Name, Line: line, Message: message, Command: repro}
	g.report.Add(f, key)
}

// displayPath returns a path from the reader's folder, if it lies in the repository.
func (g *gate) displayPath(path string) string {
	if rel, err := filepath.Rel(g.Dir, path); err == nil && fileutil.Within(g.repo.Root, path) {
		return rel
	}
	return path
}

func command(args ...string) report.Command {
	return report.Plumbline(append([]string{"gate"}, args...)...)
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
