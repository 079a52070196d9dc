package cli

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/suggest"
)

func (a *app) suggestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest [ids of findings, or packages, folders and files]",
		Short: "Write the missing tests, and prove that each catches its bug",
		Long: `Suggest writes tests for the mutants that fail check or mutate. It shows a test only if it
passes on the real code and fails with the mutant. It prints a patch for git apply, and
changes no file unless you give --write.

By default it takes the lines that this branch writes. If there are none, it takes all
code in and below this folder.

Exit codes: 0 it ran, with or without suggestions; 2 wrong usage; 3 could not tell.`,
		Example: `  plumbline suggest
  plumbline suggest --write
  plumbline suggest 3f9a1c --write
  plumbline suggest src/limits.py | git apply`,

		ValidArgsFunction: completeFiles,
	}
	var o suggest.Options
	j, flags := addMutantFlags(cmd, "run"), cmd.Flags()
	flags.StringVar(&j.Since, "base", "", "take the lines written since the merge base with this `revision`")
	flags.BoolVar(&o.Write, "write", false, "add the tests to the test files")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(given(cmd, "base"), j.complete()); err != nil {
			return err
		}
		for _, arg := range args {
			if _, missing := os.Stat(arg); missing != nil && mutantID.MatchString(arg) {
				j.Mutants = append(j.Mutants, arg)
			} else if missing != nil && strings.HasPrefix(arg, "unpinned-hunk-") {
				o.Hunks = append(o.Hunks, arg)
			} else {
				j.Packages = append(j.Packages, arg)
			}
		}
		if len(j.Mutants)+len(o.Hunks) > 0 && len(j.Packages) > 0 {
			return errors.New("give ids or paths, and not both; " + j.Packages[0] + " is no id")
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Mutation, o.TestTime = j.in(s), max(j.Timeout, testTime)
			return suggest.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

var mutantID = regexp.MustCompile(`^[0-9a-f]+$`)
