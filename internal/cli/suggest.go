package cli

import (
	"cmp"
	"os"
	"path/filepath"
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
  plumbline suggest src/limits.py > tests.patch`,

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
		return a.run(func(s setting) (*report.Report, error) {
			o.Mutation, o.TestTime = j.in(s), max(j.Timeout, testTime)
			if err := sortArguments(&o, args); err != nil {
				return nil, err
			}
			return suggest.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}

var mutantID = regexp.MustCompile(`^[0-9a-f]+$`)

// sortArguments tells ids from paths. A file or a folder of that name decides.
func sortArguments(o *suggest.Options, args []string) error {
	m := &o.Mutation
	for _, arg := range args {
		switch _, missing := os.Stat(filepath.Join(m.Dir, arg)); {
		case missing != nil && mutantID.MatchString(arg):
			m.Mutants = append(m.Mutants, arg)
		case missing != nil && strings.HasPrefix(arg, "unpinned-hunk-"):
			o.Hunks = append(o.Hunks, arg)
		default:
			m.Packages = append(m.Packages, arg)
		}
	}
	if len(m.Mutants)+len(o.Hunks) > 0 && len(m.Packages) > 0 {
		return report.Usagef("give ids or paths, and not both; %s is no id", m.Packages[0])
	}
	return nil
}
