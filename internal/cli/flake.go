package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/flake"
)

// maxSeed leaves room for every run's seed in the 32 bits that jest takes.
const maxSeed = 2_000_000_000

func (a *app) flakeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "flake",
		Short: "Repeat tests in shuffled orders, and find those that pass by luck",
		Long: `Flake runs the tests many times, in fresh processes and shuffled orders. It gives
each test's failure rate, and narrows a failure that depends on the order down to
the test that causes it.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline flake --since origin/main
  plumbline flake --below 1% --run TestPooler`,
		Args: noArgs,
	}
	var o flake.Options
	t, flags := addTestFlags(cmd, &o.Options), cmd.Flags()
	flags.IntVar(&o.Runs, "runs", 59, "how many times to run the tests")
	below := flags.String("below", "",
		"make enough runs to show that the failure `rate` is under this, such as 1% or 0.01")
	run := flags.String("run", "", "use only the tests whose names match this `pattern`")
	flags.StringVar(&o.Since, "since", "", "use only the tests added or altered since the merge base with this `revision`")
	flags.Int64Var(&o.Seed, "seed", 0, "the first run's seed (default: a random one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if flags.Changed("below") {
			if flags.Changed("runs") {
				return errors.New("give either --runs or --below")
			} else if o.Runs, err = runsBelow(*below); err != nil {
				return err
			}
		}
		switch o.Seed = cmp.Or(o.Seed, 1+rand.Int64N(1_000_000)); {
		case o.Runs < 1 || o.Runs > maxRuns:
			return fmt.Errorf("--runs must be from 1 to %d", maxRuns)
		case o.Seed < 1 || o.Seed > maxSeed:
			return fmt.Errorf("--seed must be from 1 to %d", maxSeed)
		}
		o.Pattern, err = pattern(*run)
		if err := cmp.Or(err, given(cmd, "since"), t.complete()); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return flake.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

func runsBelow(text string) (int, error) {
	number, percent := strings.CutSuffix(text, "%")
	rate, err := strconv.ParseFloat(number, 64)
	if percent {
		rate /= 100
	}
	if err != nil || !(rate > 0 && rate < 1) {
		return 0, fmt.Errorf("--below %q: give a rate between 0 and 1, such as 0.01 or 1%%", text)
	} else if runs := flake.RunsFor(rate); runs > maxRuns {
		return 0, fmt.Errorf("--below %s would take %.0f runs; the most is %d", text, runs, maxRuns)
	}
	return int(flake.RunsFor(rate)), nil
}
