package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
)

func (a *app) probeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "probe [FILE...]",
		Short: "Make an edit that you wrote, in a copy, and see whether the tests catch it",
		Long: `Probe makes each [[probe]] edit of plumbline.toml, or of the files, in a disposable
copy, and checks that its tests fail (red) or pass (green) as it says.
The tests need not pass first.

Exit codes: 0 pass, 1 a probe is unmet or invalid, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline probe
  plumbline probe near-misses.toml
  plumbline probe --file lane.py --find 'governor.acquire()' --replace LOCAL --red test_denied`,

		ValidArgsFunction: completeFiles,
	}
	var o probe.Options
	var p config.Probe
	t, flags := addTestFlags(cmd, &o.Options), cmd.Flags()
	flags.StringArrayVar(&o.Names, "name", nil,
		"report only the probe of this `name`, or name the one that the flags give")
	flags.StringVar(&p.File, "file", "", "the `file` to edit")
	flags.StringVar(&p.Find, "find", "", "the `text` to replace, which must occur once")
	replace := flags.String("replace", "", "the `text` to put there")
	flags.StringVar(&p.Patch, "patch", "", "a patch `file`, in place of --file, --find and --replace")
	flags.StringArrayVar(&p.Red, "red", nil, "a `test` that must turn red; may be repeated")
	flags.StringArrayVar(&p.Green, "green", nil, "a `test` that must be green; may be repeated")
	flags.StringVar(&p.Claim, "claim", "", "the `promise` that the probe tests")
	flags.StringVar(&p.At, "at", "", "edit the code of this `revision`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if o.Files = args; flags.Changed("replace") {
			p.Replace = replace
		}
		if slices.ContainsFunc([]string{"file", "find", "replace", "patch", "red", "green", "claim", "at"}, flags.Changed) {
			if len(args) > 0 || len(o.Names) > 1 {
				return errors.New("flags give one probe; leave out the files, and give it one name at most")
			}
			p.Name, o.Names, o.Given = append(o.Names, "one-off")[0], nil, &p
		}
		if err := t.complete(); err != nil {
			return err
		}
		return a.run(func(s setting) (*report.Report, error) {
			o.Dir, o.Outputs = s.dir, s.outputs
			return probe.Run(cmd.Context(), o, s.display)
		})
	}
	return cmd
}
