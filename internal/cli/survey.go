package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/analysis/audit"
	"github.com/plumbline-dev/plumbline/internal/analysis/blindspots"
	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func (a *app) blindspotsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blindspots [packages]",
		Short: "Find what a Go suite cannot fail on, from one recorded run",
		Long: `Blindspots runs the Go tests once, in a disposable copy, and reports checks that were
never evaluated, doubles that differ from the real thing, and conditions that were
never tried together.

Exit codes: 0 pass, 1 a finding with --strict, 2 wrong usage, 3 could not tell.`,
		Example: "  plumbline blindspots\n  plumbline blindspots ./store --since origin/main --strict",

		ValidArgsFunction: completeFolders,
	}
	o := addSurveying(cmd)
	cmd.Flags().StringVar(&o.Skip, "skip", "", "leave out the tests that match this `pattern`, as go test does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := regexp.Compile(o.Skip); err != nil {
			return fmt.Errorf("--skip %q: %w", o.Skip, err)
		}
		return a.survey(cmd, *o, accepted.Blindspots, args)
	}
	return cmd
}

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find broken rules, tests that cannot fail and hidden bytes, without running a test",
		Long: `Audit reads the whole repository. It applies each [[rule]] of plumbline.toml, and looks
for hidden bytes in any language; in Go also for results that are only compared with
nil, tests that cannot fail, and doubles that fail the test themselves.

Exit codes: 0 pass, 1 a finding fails, 2 wrong usage or a rule that matches nothing, 3 could not tell.`,
		Example: "  plumbline audit\n  plumbline audit --since origin/main",
	}
	o := addSurveying(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("audit takes no packages, since a rule is about the whole repository; --since narrows what it reports")
		}
		return a.survey(cmd, *o, accepted.Audit, nil)
	}
	return cmd
}

func addSurveying(cmd *cobra.Command) *survey.Options {
	o, flags := &survey.Options{}, cmd.Flags()
	flags.StringVar(&o.Since, "since", "", "report only what is about lines changed since the merge base with this `revision`")
	flags.BoolVar(&o.Strict, "strict", false, "fail on notes too")
	flags.StringArrayVar(&o.IDs, "id", nil, "report only the finding with this `id`; may be repeated")
	flags.StringVar(&o.Tags, "tags", "", "Go's build `tags`, as for go test")
	return o
}

// survey runs the verb that makes some kinds of finding.
func (a *app) survey(cmd *cobra.Command, o survey.Options, kinds, patterns []string) error {
	if err := given(cmd, "since"); err != nil {
		return err
	}
	if at := slices.IndexFunc(o.IDs, func(id string) bool { return !slices.Contains(kinds, accepted.KindOf(id)) }); at >= 0 {
		return fmt.Errorf("%s is not the id of a finding of this command, which has %s", o.IDs[at], report.List(kinds))
	}
	for _, flag := range [][2]string{{"--tags=", o.Tags}, {"--skip=", o.Skip}} {
		if flag[1] != "" {
			o.Flags = append(o.Flags, flag[0]+flag[1])
		}
	}
	return a.run(func(s setting) (*report.Report, error) {
		if o.Dir, o.Outputs = s.dir, s.outputs; slices.Equal(kinds, accepted.Audit) {
			return audit.Run(cmd.Context(), o, s.display)
		}
		return blindspots.Run(cmd.Context(), o, patterns, s.display)
	})
}

// acceptFindings finds the findings again, to write down what they are.
func (a *app) acceptFindings(cmd *cobra.Command, o survey.Options) error {
	for _, kinds := range [][]string{accepted.Audit, accepted.Blindspots} {
		if !slices.ContainsFunc(o.IDs, func(id string) bool { return !slices.Contains(kinds, accepted.KindOf(id)) }) {
			return a.survey(cmd, o, kinds, nil)
		}
	}
	return errors.New("accept takes mutants, findings of audit, or findings of blindspots; give one sort at a time")
}
