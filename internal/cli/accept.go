package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/analysis"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

func (a *app) acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept {ID... | --all [packages] | --prune [packages]}",
		Short: "Record why a surviving mutant or a finding may stay, so that it fails no run",
		Long: `Accept adds mutants and findings to ` + accepted.Path + `,
which is meant to be committed. What is accepted fails no run, and is listed as not checked with its reason.
The id of a finding settles all of it, with its other mutants. A red test or an owed check cannot be accepted.
An accepted mutant is not run unless you ask, so a dangerous one can be accepted too.
--all first runs the mutants, as mutate would. So does --prune, which also runs those that the file accepts.`,
		Example: `  plumbline accept 3f9a1c --reason "the limit is approximate"
  plumbline accept --all --reason "survived before we used Plumbline"
  plumbline accept --prune`,

		ValidArgsFunction: func(
			cmd *cobra.Command, args []string, typed string,
		) ([]cobra.Completion, cobra.ShellCompDirective) {
			if cmd.Flags().Changed("all") || cmd.Flags().Changed("prune") {
				return completeFiles(cmd, args, typed)
			}
			return cobra.NoFileCompletions(cmd, args, typed)
		},
	}
	j := addMutantFlags(cmd, "run")
	j.addSelection()
	base := addFindingBase(cmd)
	var accepting mutate.AcceptOptions
	cmd.Flags().StringVar(&accepting.Reason, "reason", "", "`text` that says why no test should have to catch it")
	cmd.Flags().BoolVar(&accepting.All, "all", false,
		"accept everything that fails a run now, so that only new survivors do")
	cmd.Flags().BoolVar(&accepting.Prune, "prune", false,
		"run the accepted mutants, and remove the entries that are no longer needed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		accepting.Reason = strings.TrimSpace(accepting.Reason)
		switch {
		case accepting.All || accepting.Prune:
			j.Packages, j.Below = args, true
		case len(args) == 0:
			return errors.New("accept needs the id of a mutant or a finding, or --all or --prune")
		default:
			j.Mutants = args
		}
		if accepting.Reason == "" && (accepting.All || !accepting.Prune) {
			return errors.New(`accept needs --reason "why no test should have to catch it"`)
		}
		if err := j.complete(); err != nil {
			return err
		}
		if slices.ContainsFunc(j.Mutants, func(id string) bool { return accepted.KindOf(id) == accepted.EvidencePrefix }) {
			return a.run(func(s setting) (*report.Report, error) {
				return review.Accept(cmd.Context(), review.Options{Dir: s.dir, Outputs: s.outputs}, args, accepting.Reason)
			})
		} else if slices.ContainsFunc(j.Mutants, func(id string) bool { return needsAnalysis(cmd.Context(), id) }) {
			return a.acceptFindings(cmd,
				analysis.Options{Options: engine.Options{Tags: j.Tags, Skip: j.Filter.Skip}, IDs: args, Accept: accepting.Reason})
		}
		return a.run(func(s setting) (_ *report.Report, err error) {
			if o := j.forCheck(s, *base); accepting.Prune {
				accepting.Remove, err = check.Needless(cmd.Context(), o, s.display)
			} else if !accepting.All {
				accepting.Add, err = check.Settle(cmd.Context(), o, args, accepting.Reason, s.display)
			}
			if err != nil {
				return nil, err
			}
			j.Mutants = slices.DeleteFunc(slices.Clone(j.Mutants), func(id string) bool { return !accepted.IsMutant(id) })
			return mutate.Accept(cmd.Context(), j.in(s), accepting, s.display)
		})
	}
	return cmd
}

// needsAnalysis reports whether an id is of a finding of audit or blindspots that the last check does not have.
func needsAnalysis(ctx context.Context, id string) bool {
	if !analysis.Audit.Owns(id) && !analysis.Blindspots.Owns(id) {
		return false
	}
	dir, _ := workingDir() // the command itself reports a failure
	_, in := check.Recall(ctx, dir).Find(id)
	return in == nil
}
