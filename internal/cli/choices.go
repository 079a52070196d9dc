package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc"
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
	k, err := proc.NewKeeper()
	if err != nil {
		return nil
	}
	defer k.Close()
	dir, err := workingDir()
	if err != nil {
		return nil
	}
	refs, err := k.Output(cmd.Context(), proc.Spec{Path: "git", Dir: dir, Env: workspace.Environ(),
		Args: []string{"for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags"}})
	if err != nil {
		return nil
	}
	return append([]cobra.Completion{"HEAD"}, strings.Fields(string(refs))...)
}

// configHere returns the config of the repository that the shell is in.
func configHere(cmd *cobra.Command) (none config.Config) {
	k, err := proc.NewKeeper()
	if err != nil {
		return none
	}
	defer k.Close()
	dir, err := workingDir()
	if err != nil {
		return none
	}
	repo, err := workspace.Find(cmd.Context(), k, dir, dir)
	if err != nil {
		return none
	}
	c, err := config.Load(repo.Root)
	if err != nil {
		return none
	}
	return c
}
