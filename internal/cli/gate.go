package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/gate"
)

func (a *app) gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Run the required checks, and keep track of which have passed on these files",
		Long: `The gate starts from the [[check]] list in plumbline.toml; plumbline init writes one.
Each run of a check leaves a receipt: its result, and which files it saw. A check is
owed until it has passed on the files as they are now, so one that never ran, or ran
before an edit, is as loud as one that failed.`,
		Example: "  plumbline gate run\n  plumbline gate status --format markdown",
		RunE:    needsCommand,
	}
	cmd.AddCommand(a.gateRun(), a.gateStatus(), a.gateSkip(), a.gateAttest(), a.gateExport(),
		a.gateDrill(), a.gateInstall(), a.gatePrePush(), a.gateStopHook())
	return cmd
}

// gate runs one of the gate's verbs, once it has filled in where that works.
func (a *app) gate(o *gate.Options, do verb) error {
	return a.run(func(s setting) (*report.Report, error) {
		o.Dir, o.Outputs = s.dir, s.outputs
		return do(s)
	})
}

// exitUntestable makes git bisect skip a commit.
const exitUntestable = 125

func (a *app) gateRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run the checks that are still owed, and write their receipts",
		Long: `Run runs the named checks, or all, unless they have passed on the files as they are
now. They run in your own tree, one at a time, and their output goes to standard error.

Exit codes: 0 none of those checks is still owed, 1 one is, 2 wrong usage, 3 could not tell.`,
		Example: "  plumbline gate run\n  plumbline gate run unit --again\n  plumbline gate run unit --export receipts",

		ValidArgsFunction: someOf(checkNames(isCommand)),
	}
	var o gate.RunOptions
	cmd.Flags().BoolVar(&o.Again, "again", false, "also run the checks that have passed already, or are deferred")
	cmd.Flags().IntVar(&o.Runs, "runs", 0, "run each check this `number` of times, owed or not, and stop at a failure")
	cmd.Flags().StringVar(&o.Export, "export", "", "copy their receipts into this `folder`, passed or not")
	bisect := cmd.Flags().Bool("bisect", false,
		"for git bisect run: only a fresh run counts, and exit code 125 means that it cannot tell")
	cmd.MarkFlagsMutuallyExclusive("bisect", "export")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Names = args
		if cmd.Flags().Changed("runs") && (o.Runs < 1 || o.Runs > config.MaxRuns) {
			return fmt.Errorf("--runs must be from 1 to %d", config.MaxRuns)
		} else if err := given(cmd, "export"); err != nil {
			return err
		}
		if !*bisect {
			return a.gate(&o.Options, func(s setting) (*report.Report, error) {
				return gate.Run(cmd.Context(), o, s.display)
			})
		} else if len(args) == 0 {
			return errors.New("--bisect needs the name of a check")
		}
		err := a.gate(&o.Options, func(s setting) (*report.Report, error) {
			return gate.Bisect(cmd.Context(), o, s.display)
		})
		if err != nil { // this commit may lack the check
			complain(err)
		}
		if err != nil || a.exitCode == exitCodes[report.Unverified] {
			a.exitCode = exitUntestable
		}
		return nil
	}
	return cmd
}

func (a *app) gateStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [REV]",
		Short: "Tell where each required check stands, and run nothing",
		Long: `Status reads the receipts for the files on disk, or for a revision.

Exit codes: 0 every check is passed, attested or deferred; 1 one is not, or was
weakened on this branch; 2 wrong usage; 3 could not tell, or no check is required.`,
		Example: "  plumbline gate status\n  plumbline gate status HEAD --format markdown\n" +
			"  plumbline gate status --from receipts",

		ValidArgsFunction: onlyFirst(oneOf(revisions)),
		Args:              cobra.MaximumNArgs(1),
	}
	var o gate.Options
	cmd.Flags().StringVar(&o.Base, "base", "",
		"look for checks that were weakened since this `revision` (default: the default branch)")
	addFrom(cmd, &o.From)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && args[0] == "" {
			return errors.New("the revision is empty")
		} else if err := given(cmd, "base"); err != nil {
			return err
		}
		return a.gate(&o, func(setting) (*report.Report, error) {
			return gate.Status(cmd.Context(), o, append(args, "")[0])
		})
	}
	return cmd
}

func (a *app) gateSkip() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "skip NAME --reason TEXT",
		Short: "Record that a check was not run; it stays owed",
		Long: `Skip records who did not run a [[check]] of plumbline.toml, and why. The check is
still owed, so gate status still fails.`,
		Example: `  plumbline gate skip e2e --reason "the staging database is down"`,

		ValidArgsFunction: onlyFirst(oneOf(checkNames(nil))),
	}
	return a.recording(cmd, "reason", "why it was not run", gate.Skip)
}

func (a *app) gateAttest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attest NAME --note TEXT",
		Short: "Record that you have done a manual check on the files as they are now",
		Long: `Attest records that you have done a manual [[check]] of plumbline.toml, and what you
saw. It counts for the files as they are now. A check with a run line cannot be attested.`,
		Example: `  plumbline gate attest hardware --note "both ends of the strip fade evenly"`,

		ValidArgsFunction: onlyFirst(oneOf(checkNames(isManual))),
	}
	return a.recording(cmd, "note", "what you saw", gate.Attest)
}

func (a *app) recording(cmd *cobra.Command, flag, meaning string, record gate.Recorder) *cobra.Command {
	text := cmd.Flags().String(flag, "", "`text` that says "+meaning)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes the name of one check, as in:\n%s", cmd.Name(), cmd.Example)
		} else if *text = strings.TrimSpace(*text); *text == "" {
			return fmt.Errorf("%s needs --%s: %s", cmd.Name(), flag, meaning)
		}
		var o gate.Options
		return a.gate(&o, func(setting) (*report.Report, error) {
			return record(cmd.Context(), o, args[0], *text)
		})
	}
	return cmd
}

func (a *app) gateExport() *cobra.Command {
	return &cobra.Command{
		Use:   "export FOLDER [NAME...]",
		Short: "Copy the receipts for the current files into a folder, for status --from",
		Long: `Export copies the receipts of the named checks into a folder; with no name, those of all
checks, and the reviews. Another clone or CI job reads them with gate status --from.`,
		Example: "  plumbline gate export receipts",

		ValidArgsFunction: firstThen(completeFolders, someOf(checkNames(nil))),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errors.New("export needs a folder to write to")
			}
			var o gate.Options
			return a.gate(&o, func(setting) (*report.Report, error) {
				return gate.Export(cmd.Context(), o, args[0], args[1:])
			})
		},
	}
}

func (a *app) gateDrill() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drill [NAME...]",
		Short: "Break files in a copy, and see whether the checks notice",
		Long: `Drill makes each check's canary, an edit in plumbline.toml that must fail it. It also
plants a fault in some of the files that the check covers. Each costs one run of the
check, in a disposable copy.

Exit codes: 0 all were noticed, 1 one was not, 2 wrong usage, 3 could not tell.`,
		Example: "  plumbline gate drill\n  plumbline gate drill types --all\n" +
			"  plumbline gate drill types --file scripts/deploy.py",

		ValidArgsFunction: someOf(checkNames(isCommand)),
	}
	var o gate.DrillOptions
	flags := cmd.Flags()
	flags.BoolVar(&o.All, "all", false, "try a file of each type in every folder, and not just in each top-level one")
	flags.StringArrayVar(&o.Files, "file", nil, "try just this `file`, given from the repository's root; may be repeated")
	flags.DurationVar(&o.Timeout, "timeout", 5*time.Minute,
		"the time limit of a run, on top of 5 times what it usually takes")
	memory := flags.String("memory", "", memoryHelp)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if o.Memory, err = checkLimits(cmd, 1, o.Timeout, *memory); err != nil {
			return err
		}
		for i, file := range o.Files {
			o.Files[i] = path.Clean(filepath.ToSlash(file))
		}
		o.Names = args
		return a.gate(&o.Options, func(s setting) (*report.Report, error) {
			return gate.Drill(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

func (a *app) gateInstall() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add a pre-push hook that refuses commits without receipts, or a stop hook for a coding agent",
		Example: `  plumbline gate install
  plumbline gate install --agent
  plumbline gate install --agent --check --budget 5m
  plumbline gate install --undo`,
		Args: noArgs,
	}
	undo := cmd.Flags().Bool("undo", false, "take the gate out of the hook again")
	forAgent := cmd.Flags().Bool("agent", false, "add a stop hook to .claude/settings.json instead, "+
		"so that an agent must run the owed checks or say that it has not")
	checkBudget := addHookFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		budget, err := checkBudget()
		if err != nil {
			return err
		} else if budget > 0 && !*forAgent {
			return errors.New("--check is for the stop hook; give --agent too")
		}
		var o gate.Options
		return a.gate(&o, func(setting) (*report.Report, error) {
			if *forAgent {
				return gate.InstallAgent(cmd.Context(), o, budget, *undo)
			}
			return gate.Install(cmd.Context(), o, *undo)
		})
	}
	return cmd
}

func (a *app) gatePrePush() *cobra.Command {
	return &cobra.Command{
		Use:   "pre-push",
		Short: "Answer git's pre-push hook, whose lines are on standard input",
		Long: `Pre-push is what gate install sets up. It reads git's lines from standard input, and runs
gate status on the tip of each ref that is pushed.`,
		Example: "  plumbline gate pre-push   # in a hook of your own",
		RunE: func(cmd *cobra.Command, _ []string) error {
			lines, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			var o gate.Options
			return a.gate(&o, func(setting) (*report.Report, error) {
				return gate.PrePush(cmd.Context(), o, string(lines))
			})
		},
	}
}
