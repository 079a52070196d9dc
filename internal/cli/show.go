package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one mutant: its diff, its tests, and why it lived or died",
		Long: `Show explains one mutant. The start of its id is enough. The verdict is the last
run's if no file has changed since, and is otherwise reached again, with that
run's flags unless you give some.

Exit codes: 0 shown, 1 it survives --run, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline show 3f9a1c
  plumbline show 3f9a1c --run
  plumbline show 3f9a1c --patch | git apply`,
	}
	j := addMutantFlags(cmd, "tests")
	rebuild := cmd.Flags().Bool("run", false, "judge it again, on a plain build of the edited source")
	cmd.Flags().BoolVar(&j.List, "patch", false, "print only its edits, as git apply takes them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch j.Mutants = args; {
		case len(args) != 1:
			return errors.New(`show takes the id of one mutant; "plumbline mutate --list" shows them`)
		case j.List && (*rebuild || a.json || len(a.formats) > 0):
			return errors.New("--patch prints a patch and nothing else; leave out --run, --json and --format")
		}
		if err := j.complete(); err != nil {
			return err
		}
		show := func(s setting) (*report.Report, error) {
			return mutate.Show(cmd.Context(), j.in(s), *rebuild, s.display)
		}
		if j.List {
			return a.runTo([]output{{name: "a patch", write: writePatch}}, show)
		}
		return a.run(show)
	}
	return cmd
}

func writePatch(w io.Writer, r *report.Report, _ format.Options) error {
	if len(r.Mutants) == 0 {
		return errors.New(strings.Join(r.Problems, "\n"))
	}
	_, err := io.WriteString(w, mutate.Patch(r, r.Mutants[0].Mutant))
	return err
}
