package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// These are the choices that come from the repository. Where it cannot be read
// there are none: a prompt is no place for an error, and the command will give it.

func isManual(c config.Check) bool { return c.Manual != "" }

func isCommand(c config.Check) bool { return c.Manual == "" }

func isProgram(r config.Reviewer) bool { return r.Run != "" }

// checkNames lists the checks that fit, or all if fits is nil.
func checkNames(fits func(config.Check) bool) choices {
	return func(cmd *cobra.Command) (names []cobra.Completion) {
		for _, c := range configHere(cmd).Checks {
			if fits == nil || fits(c) {
				names = append(names, cobra.CompletionWithDesc(c.Name, cmp.Or(c.Manual, c.Run)))
			}
		}
		return names
	}
}

// reviewerNames lists the reviewers that fit, or all if fits is nil.
func reviewerNames(fits func(config.Reviewer) bool) choices {
	return func(cmd *cobra.Command) (names []cobra.Completion) {
		for _, r := range configHere(cmd).Reviewers {
			if fits == nil || fits(r) {
				names = append(names, cobra.CompletionWithDesc(r.Name, r.Lens))
			}
		}
		return names
	}
}

func probeNames(cmd *cobra.Command) (names []cobra.Completion) {
	for _, p := range configHere(cmd).Probes {
		names = append(names, cobra.CompletionWithDesc(p.Name, p.Claim))
	}
	return names
}

// revisions lists HEAD, the branches and the tags.
func revisions(cmd *cobra.Command) []cobra.Completion {
	return fromWorkspace(cmd, func(w *workspace.Workspace) ([]cobra.Completion, error) {
		names, err := w.RefNames(cmd.Context(), w.Keeper)
		return append([]cobra.Completion{"HEAD"}, names...), err
	})
}

func configHere(cmd *cobra.Command) config.Config {
	return fromWorkspace(cmd, (*workspace.Workspace).Config)
}

// fromWorkspace reads something from the repository that the shell is in.
func fromWorkspace[T any](cmd *cobra.Command, read func(*workspace.Workspace) (T, error)) (none T) {
	dir, err := workingDir()
	if err != nil {
		return none
	}
	w, err := workspace.Open(cmd.Context(), dir)
	if err != nil {
		return none
	}
	defer w.Close()
	if value, err := read(w); err == nil {
		return value
	}
	return none
}
