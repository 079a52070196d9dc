package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func (a *app) mutateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutate [Go packages, or other folders and files]",
		Short: "Break the code in small ways, and report what no test notices",
		Long: `Mutate makes small changes to Go, Python, JavaScript and TypeScript, one at a time, in
a disposable copy; by default to all in and below this folder. It runs every test that can
reach the change, and reports the changes that no test notices. Each change is a mutant:
it is killed if a test fails, and otherwise survives.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline mutate
  plumbline mutate src/limits.py
  plumbline mutate --since origin/main --budget 5m
  plumbline mutate --matrix --format html=report.html ./internal/...
  plumbline mutate --shard 2/4 --json > shard2.json`,

		ValidArgsFunction: completeFiles,
	}
	j := addMutantFlags(cmd, "run")
	j.addSelection()
	var minScore float64
	var shard string
	flags := cmd.Flags()
	flags.StringSliceVar(&j.Mutants, "mutant", nil, "judge only the mutants with these `ids`, even if they are accepted")
	flags.BoolVar(&j.RunAccepted, "run-accepted", false,
		"run the accepted and ignored mutants too, to see which the tests now catch")
	flags.BoolVar(&j.List, "list", false, "list the mutants, and run nothing")
	flags.Float64Var(&minScore, "min-score", 0, "fail only if less than this `percentage` of mutants is detected")
	flags.BoolVar(&j.AllowEmpty, "allow-empty", false, "with --since, pass if no line with a mutant has changed")
	flags.DurationVar(&j.Budget, "budget", 0, "stop after about this long, having done the most telling mutants first")
	flags.BoolVar(&j.Matrix, "matrix", false, "find every test that kills each mutant")
	flags.StringVar(&shard, "shard", "", "judge only part K of N, written `K/N`; plumbline report merges the parts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if j.Packages, j.Below = args, true; flags.Changed("min-score") {
			j.MinScore = &minScore
		}
		if err := cmp.Or(j.complete(), mutate.CheckMinScore(j.MinScore), j.completeMutate(shard)); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) { return mutate.Run(cmd.Context(), j.in(s), s.display) })
	}
	return cmd
}

func (j *mutantFlags) completeMutate(shard string) error {
	flags := j.cmd.Flags()
	switch {
	case flags.Changed("mutant") && len(j.Mutants) == 0:
		return errors.New("--mutant needs an id; --list shows them")
	case flags.Changed("budget") && j.Budget <= 0:
		return errors.New("--budget must be more than zero, such as 5m")
	case j.AllowEmpty && j.Since == "":
		return errors.New("--allow-empty goes with --since")
	case !flags.Changed("shard"):
		return nil
	}
	index, count, _ := strings.Cut(shard, "/")
	j.Shard.Index, _ = strconv.Atoi(index)
	j.Shard.Count, _ = strconv.Atoi(count)
	if j.Shard.Index < 1 || j.Shard.Index > j.Shard.Count || j.Shard.Count > mutate.MaxShards {
		return fmt.Errorf("--shard %q: give K/N with K from 1 to N, such as 2/4, and N at most %d", shard, mutate.MaxShards)
	}
	return nil
}
