package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
	"github.com/plumbline-dev/plumbline/internal/verb/reviewrun"
)

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Have programs try to break a change, run their evidence, and count reviews",
		Long: `Each [[reviewer]] of plumbline.toml is a person or a program. A program can back a
finding with evidence, a test or a probe, which Plumbline runs. A review counts for the
exact files that it saw, once for each reviewer. Plumbline calls no model itself.`,
		Example: "  plumbline review run --goal goal.md\n  plumbline review add --reviewer security --verdict pass\n" +
			"  plumbline review tally",
		RunE: needsCommand,
	}
	cmd.AddCommand(a.reviewRun(), a.reviewReplay(), a.reviewSave(), a.reviewAdd(), a.reviewTally(), a.reviewExport())
	return cmd
}

func (a *app) reviewRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Ask each reviewer that is a program for a review, and run its evidence",
		Long: `Run holds a round of reviews. It first runs the last round's evidence again. Then each
reviewer that has a run line, or each that is named, gets its own copy of the files and a
brief on standard input, and writes its review to the file that PLUMBLINE_REVIEW names.
Its probes and tests are then run.

Exit codes: 0 pass, 1 evidence holds or a reviewer fails the change, 2 wrong usage,
3 a reviewer gave no review, or evidence could not be run.`,
		Example: "  plumbline review run\n  plumbline review run security --goal goal.md --timeout 10m",

		ValidArgsFunction: someOf(reviewerNames(isProgram)),
	}
	o := reviewrun.Options{AtOnce: 8}
	c, flags := addCheckFlags(cmd, &o.Options, "test-timeout"), cmd.Flags()
	goal := flags.String("goal", "", "a `file` that says what the change is for")
	flags.DurationVar(&o.TimeLimit, "timeout", 0,
		"the time that each reviewer may take (default: its own timeout, or 30m)")
	flags.DurationVar(&o.Budget, "budget", 5*time.Minute,
		"the time for plumbline check, which runs first so that the brief can list its gaps")
	flags.StringVar(&o.Export, "export", "", "copy this branch's reviews into this `folder`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Names = args
		if err := cmp.Or(given(cmd, "goal", "export"), c.complete()); err != nil {
			return err
		} else if flags.Changed("timeout") && o.TimeLimit <= 0 {
			return errors.New("--timeout must be more than zero, such as 10m")
		} else if flags.Changed("jobs") {
			o.AtOnce = o.Jobs
		}
		if *goal != "" {
			text, err := os.ReadFile(*goal)
			if err != nil {
				return fmt.Errorf("--goal takes a file: %w", err)
			}
			o.Goal = string(text)
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return reviewrun.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

func (a *app) reviewReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay [ID...]",
		Short:   "Run the evidence of the named findings again, or of all open ones; ask no reviewer",
		Example: "  plumbline review replay\n  plumbline review replay evidence-3f9a1c07",
	}
	var o reviewrun.Options
	c := addCheckFlags(cmd, &o.Options, "test-timeout")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := c.complete(); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return reviewrun.Replay(cmd.Context(), o, args, s.display)
		})
	}
	return cmd
}

// historyCommand completes a command that only reads or writes reviews.
func (a *app) historyCommand(
	cmd *cobra.Command, do func(o review.Options, args []string) (*report.Report, error),
) *cobra.Command {
	var o review.Options
	cmd.Flags().StringVar(&o.Base, "base", "",
		"the branch is what has come since this `revision` (default: the default branch)")
	addFrom(cmd, &o.From)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := given(cmd, "base"); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return do(o, args)
		})
	}
	return cmd
}

func (a *app) reviewSave() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "save ID...",
		Short:   "Write a confirmed test into the project, and a confirmed probe into plumbline.toml",
		Example: "  plumbline review save evidence-3f9a1c07",
	}
	return a.historyCommand(cmd, func(o review.Options, args []string) (*report.Report, error) {
		if len(args) == 0 {
			return nil, errors.New("save needs the id of a confirmed finding; plumbline review tally shows them")
		}
		return review.Save(cmd.Context(), o, args)
	})
}

func (a *app) reviewAdd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add --reviewer NAME --verdict pass|fail",
		Short:   "Record a review of the files as they are now",
		Example: `  plumbline review add --reviewer security --verdict fail --note "the token is logged"`,
		Args:    noArgs,
	}
	name := cmd.Flags().String("reviewer", "", "the reviewer's `name`, as in plumbline.toml")
	verdict := cmd.Flags().String("verdict", "", "the `verdict`: pass or fail")
	note := cmd.Flags().String("note", "", "`text` that the reviewer has to add")
	return a.historyCommand(cmd, func(o review.Options, _ []string) (*report.Report, error) {
		*name = strings.TrimSpace(*name)
		*verdict = strings.ToLower(*verdict)
		switch {
		case *name == "" || strings.ContainsFunc(*name, unicode.IsControl):
			return nil, errors.New("add needs --reviewer, with a name on one line")
		case *verdict != "pass" && *verdict != "fail":
			return nil, errors.New("add needs --verdict pass or --verdict fail")
		}
		return review.Add(cmd.Context(), o, *name, *verdict == "pass", strings.TrimSpace(*note))
	})
}

func (a *app) reviewTally() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tally",
		Short: "Count the reviews of the files as they are now, and run nothing",
		Long: `Tally counts each listed reviewer's last verdict on these exact files. It shows every
review that it does not count, with the reason.

Exit codes: 0 enough passes; 1 too few, a counted fail, or evidence that holds;
2 wrong usage; 3 could not tell, or no review is asked for.`,
		Example: "  plumbline review tally\n  plumbline review tally --from receipts",
		Args:    noArgs,
	}
	return a.historyCommand(cmd, func(o review.Options, _ []string) (*report.Report, error) {
		return review.Tally(cmd.Context(), o)
	})
}

func (a *app) reviewExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export FOLDER",
		Short:   "Copy this branch's reviews into a folder, for --from",
		Example: "  plumbline review export receipts",

		ValidArgsFunction: onlyFirst(completeFolders),
	}
	return a.historyCommand(cmd, func(o review.Options, args []string) (*report.Report, error) {
		if len(args) != 1 || args[0] == "" {
			return nil, errors.New("export needs a folder to write to")
		}
		return review.Export(cmd.Context(), o, args[0])
	})
}
