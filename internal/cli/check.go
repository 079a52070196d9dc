package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find out what this branch's tests are worth, and give one verdict",
		Long: `Check runs the tests that the change reaches, then prove, mutate, the probes, blindspots
and audit on the change, committed or not, in a disposable copy. Where they are
configured it adds the gate's status and the review tally. In a pre-commit hook it takes
the files as they are staged.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell, or there is no change.`,
		Example: `  plumbline check
  plumbline check --fix
  plumbline check --base origin/main --budget 5m --format github`,
		Args: noArgs,
	}
	var o check.Options
	c, flags := addCheckFlags(cmd, &o, "timeout"), cmd.Flags()
	flags.BoolVar(&o.Fix, "fix", false,
		"the change is meant to alter what the code does, so some test must fail without it")
	flags.DurationVar(&o.Budget, "budget", 0, "stop after about this long, having done the most telling work first")
	flags.BoolVar(&o.Mutation.Exact, "exact", false, "take no shortcut, and leave out no run for being slow")
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither use stored verdicts of mutants nor store any")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := c.complete(); err != nil {
			return err
		}
		if !flags.Changed("staged") && a.caller == nil {
			a.staged = inCommitHook()
		}
		o.Staged, o.Committing = a.staged, a.staged && hookIndex() != ""
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return check.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

// checkFlags holds the flags of the commands that run check.
type checkFlags struct {
	*testFlags
	o *check.Options
}

func addCheckFlags(cmd *cobra.Command, o *check.Options, timeoutFlag string) checkFlags {
	c, flags := checkFlags{addTestFlagsAs(cmd, &o.Options, timeoutFlag), o}, cmd.Flags()
	flags.StringVar(&o.Base, "base", "",
		"the change is that since the merge base with this `revision` (default: the default branch)")
	addFrom(cmd, &o.From)
	addEffortFlag(cmd)
	return c
}

func addFrom(cmd *cobra.Command, from *[]string) {
	cmd.Flags().StringArrayVar(from, "from", nil, "also read the receipts in and below this `folder`; may be repeated")
}

func (c checkFlags) complete() (err error) {
	o, flags := c.o, c.cmd.Flags()
	if err := cmp.Or(given(c.cmd, "base"), c.testFlags.complete()); err != nil {
		return err
	} else if flags.Changed("budget") && o.Budget <= 0 {
		return errors.New("--budget must be more than zero, such as 5m")
	}
	j := mutate.VerdictOptions{Tags: o.Tags, Race: o.Race, Filter: mutate.Filter{Skip: o.Skip}, Timeout: mutantTime,
		Memory: o.Memory, Exact: o.Mutation.Exact, Flags: o.Flags}
	if flags.Changed(c.timeoutFlag) {
		j.Timeout = o.Timeout
	}
	if j.Exact {
		j.Flags = append(j.Flags[:len(j.Flags):len(j.Flags)], "--exact")
	}
	if j.Effort, err = effortOf(c.cmd); flags.Changed(effortFlag) {
		j.Flags = append(j.Flags[:len(j.Flags):len(j.Flags)], fmt.Sprintf("--%s=%d", effortFlag, j.Effort))
	}
	o.Mutation = j
	return err
}

// mutantTime is what a mutant's test may use by default, besides a multiple of its baseline.
const mutantTime = 2 * time.Second
