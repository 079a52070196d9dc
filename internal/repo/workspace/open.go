package workspace

import (
	"context"
	"os"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Workspace is a repository that a command has opened. It is for one goroutine's use.
type Workspace struct {
	Repo
	Keeper *proc.Keeper // runs git, and the command's other tools

	scratch string
}

// Open opens the git repository that a folder is part of. Outside git, the root is that folder.
func Open(ctx context.Context, dir string) (*Workspace, error) {
	return OpenWith(ctx, func(*proc.Keeper) (string, string, error) { return dir, dir, nil })
}

// A Locator returns the folder whose repository is wanted, and the root to take outside git.
// That is the same folder or one above it.
type Locator func(*proc.Keeper) (dir, fallback string, err error)

// OpenWith is Open for a command that has to ask a tool where its project lies.
func OpenWith(ctx context.Context, locate Locator) (*Workspace, error) {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Keeper: keeper}
	dir, fallback, err := locate(keeper)
	if err == nil {
		w.Repo, err = find(ctx, keeper, dir, fallback)
	}
	if w.refusal != "" { // going on as if outside git would miss the root, its config and what it ignores
		err = report.Usagef("git refuses the repository in %s:\n%s", w.Root, w.refusal)
	} else if index, staged := ctx.Value(stagedKey{}).(string); staged && err == nil {
		err = w.stage(ctx, index)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close ends the keeper, and removes the scratch folder. [Workspace.Repo] stays valid.
func (w *Workspace) Close() {
	w.Keeper.Close()
	if w.scratch != "" {
		_ = os.RemoveAll(w.scratch) // it is in the system's temporary folder
	}
}

// RestartKeeper replaces the keeper, for work that goes on after an interruption has ended it.
func (w *Workspace) RestartKeeper() error {
	keeper, err := proc.NewKeeper()
	if err == nil {
		w.Keeper.Close()
		w.Keeper = keeper
	}
	return err
}

// Scratch returns a folder that lasts until Close.
func (w *Workspace) Scratch() (_ string, err error) {
	if w.scratch == "" {
		w.scratch, err = os.MkdirTemp("", tempPrefix)
	}
	return w.scratch, err
}

// RequireGit returns a usage error outside git. Why is a clause that says what needs it.
func (w *Workspace) RequireGit(why string) error {
	if w.InGit() {
		return nil
	}
	const outside = "%s, and git finds no working tree in %s; run git status to see why"
	return report.Usagef(outside, why, w.Root)
}

// Config reads the config. It is empty if there is none.
func (w *Workspace) Config() (config.Config, error) { return config.LoadWith(w.Root, w.ReadFile) }

// ConfigAt reads a commit's config. The error is a [*report.UsageError] if that has a mistake.
func (w *Workspace) ConfigAt(ctx context.Context, commit string) (config.Config, error) {
	text, err := w.fileAt(ctx, w.Keeper, commit, config.Name)
	if err != nil {
		return config.Config{}, err
	}
	return config.Parse(ShortID(commit)+":"+config.Name, text)
}

// ShortID cuts the id of a commit or a tree to the length that messages and the names of receipts have.
func ShortID(id string) string { return id[:min(len(id), 12)] }
