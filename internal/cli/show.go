package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one finding or mutant: its diff, its tests, and its evidence",
		Long: `Show explains one mutant. The start of its id is enough. The verdict is the last
run's if no file has changed since, and is otherwise reached again, with that
run's flags unless you give some.
It also takes the id of any other finding of check or prove, and prints that in full.

Exit codes: 0 shown, 1 it survives --run, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline show 3f9a1c
  plumbline show 3f9a1c --run
  plumbline show 3f9a1c --patch | git apply`,
	}
	j := addMutantFlags(cmd, "tests")
	base := addFindingBase(cmd)
	rebuild := cmd.Flags().Bool("run", false, "judge it again, on a plain build of the edited source")
	cmd.Flags().BoolVar(&j.List, "patch", false, "print only its edits, as git apply takes them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch j.Mutants = args; {
		case len(args) != 1:
			return errors.New(`show takes the id of one mutant or finding; "plumbline mutate --list" shows those of mutants`)
		case j.List && (*rebuild || a.json || len(a.formats) > 0):
			return errors.New("--patch prints a patch and nothing else; leave out --run, --json and --format")
		case !accepted.IsMutant(args[0]) && (*rebuild || j.List):
			return errors.New("--run and --patch are for mutants; any other finding prints the command that tries it again")
		}
		if err := j.complete(); err != nil {
			return err
		}
		show := func(s setting) (*report.Report, error) {
			if !accepted.IsMutant(args[0]) {
				return check.Show(cmd.Context(), j.forCheck(s, *base), args[0], s.display)
			}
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
