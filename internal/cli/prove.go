package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

func (a *app) proveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prove",
		Short: "Show that the change's tests fail without it, each for its own reason",
		Long: `Prove finds the tests that the change adds or alters, committed or not, and runs
them on the new code and on the old, in a disposable copy. It reads where and why
each fails. Then it takes each hunk back by itself, to see which tests need it.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline prove
  plumbline prove --base HEAD~1
  plumbline prove --red
  plumbline prove --frozen tests-agreed`,
		Args: noArgs,
	}
	var o prove.Options
	t, flags := addTestFlags(cmd, &o.Options), cmd.Flags()
	flags.StringVar(&o.Base, "base", "",
		"the old code is that of the merge base with this `revision` (default: the default branch)")
	run := flags.String("run", "", "use only the tests whose names match this `pattern`")
	flags.IntVar(&o.Runs, "runs", 0, "how many times to run the tests on the old code and on the new (default: 3, and "+
		"up to 10 while they are quick)")
	flags.BoolVar(&o.Red, "red", false, "the code is not written yet: each test must fail now")
	flags.BoolVar(&o.Refactor, "refactor", false, "the change keeps behaviour: the tests must pass on the old code too")
	flags.StringVar(&o.Frozen, "frozen", "", "no test of this `revision` may have been changed, skipped or removed")
	flags.BoolVar(&o.NoHunks, "no-hunks", false, "do not take the hunks back one by one")
	flags.BoolVar(&o.Exact, "exact", false, "leave out no run for being slow")
	addEffortFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		o.Pattern, err = pattern(*run)
		switch {
		case o.Red && o.Refactor:
			return errors.New("--red and --refactor contradict each other")
		case flags.Changed("runs") && (o.Runs < 1 || o.Runs > maxRuns):
			return fmt.Errorf("--runs must be from 1 to %d", maxRuns)
		}
		if err := cmp.Or(err, given(cmd, "base", "frozen"), t.complete()); err != nil {
			return err
		} else if o.Effort, err = effortOf(cmd); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return prove.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}
