package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// takeStaged names check, and the commands that its findings print.
var takeStaged = []string{"check", "prove", "probe", "flake", "mutate", "show", "audit", "blindspots"}

func (a *app) addStagedFlag(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if slices.Contains(takeStaged, cmd.Name()) {
			cmd.Flags().BoolVar(&a.staged, "staged", false, "take the files as they are staged, and not those on disk")
		}
	}
}

// hookIndex is the index that git names to the hooks of a commit. With -a or a path it is not the usual one.
func hookIndex() string { return os.Getenv("GIT_INDEX_FILE") }

// inCommitHook reports whether git is making a commit, or pre-commit runs the hooks for one.
func inCommitHook() bool { return hookIndex() != "" || os.Getenv("PRE_COMMIT") != "" }

// asAsked returns the context in which a verb sees the files that the user has asked about.
func (a *app) asAsked(ctx context.Context) context.Context {
	if a.staged {
		return workspace.AsStaged(ctx, hookIndex())
	}
	return ctx
}

// repeatStaged has the commands that findings print look at the same files.
func repeatStaged(r *report.Report) {
	for i := range r.Findings {
		if f := &r.Findings[i]; len(f.Command.Args) > 1 && slices.Contains(takeStaged, f.Command.Args[1]) {
			f.Command.Args = slices.Insert(slices.Clone(f.Command.Args), 2, "--staged")
			f.Repro = f.Command.String()
		}
	}
}
