package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/analysis"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func (a *app) blindspotsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blindspots [packages or paths]",
		Short: "Find what a suite cannot fail on, from one recorded run",
		Long: `Blindspots runs the tests once, in a disposable copy, and reports checks that never ran
or cannot fail, doubles that differ from the real thing, and conditions that were
never tried together.

Exit codes: 0 pass, 1 a finding with --strict, 2 wrong usage, 3 could not tell.`,
		Example: "  plumbline blindspots\n  plumbline blindspots ./store --since origin/main --strict",

		ValidArgsFunction: completeFolders,
	}
	o := addAnalysisFlags(cmd)
	cmd.Flags().StringVar(&o.Skip, "skip", "", "leave out the tests that match this `pattern`, as go test does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := regexp.Compile(o.Skip); err != nil {
			return fmt.Errorf("--skip %q: %w", o.Skip, err)
		}
		o.Patterns = args
		return a.analyze(cmd, analysis.Blindspots, *o)
	}
	return cmd
}

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find broken rules, tests that cannot fail and hidden bytes, without running a test",
		Long: `Audit reads the whole repository. It applies each [[rule]] of plumbline.toml, and looks
for hidden bytes in any language. In Go, Python and TypeScript it also looks for decisions
that a caller drops, tests that cannot fail, and doubles that fail the test themselves.

Exit codes: 0 pass, 1 a finding fails, 2 wrong usage or a rule that matches nothing, 3 could not tell.`,
		Example: "  plumbline audit\n  plumbline audit --since origin/main",
	}
	o := addAnalysisFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("audit takes no packages, since a rule is about the whole repository; " +
				"--since narrows what it reports")
		}
		return a.analyze(cmd, analysis.Audit, *o)
	}
	return cmd
}

func addAnalysisFlags(cmd *cobra.Command) *analysis.Options {
	o, flags := &analysis.Options{}, cmd.Flags()
	flags.StringVar(&o.Since, "since", "",
		"report only what is about lines changed since the merge base with this `revision`")
	flags.BoolVar(&o.Strict, "strict", false, "fail on notes too")
	flags.StringArrayVar(&o.IDs, "id", nil, "report only the finding with this `id`; may be repeated")
	flags.StringVar(&o.Tags, "tags", "", "Go's build `tags`, as for go test")
	return o
}

func (a *app) analyze(cmd *cobra.Command, c analysis.Command, o analysis.Options) error {
	if err := given(cmd, "since"); err != nil {
		return err
	}
	for _, id := range o.IDs {
		if !c.Owns(id) {
			return fmt.Errorf("%s is not the id of a finding of this command, which has %s", id, report.List(c.Kinds()))
		}
	}
	if o.Tags != "" {
		o.Flags = append(o.Flags, "--tags="+o.Tags)
	}
	if o.Skip != "" {
		o.Flags = append(o.Flags, "--skip="+o.Skip)
	}
	return a.run(func(s setting) (*report.Report, error) {
		o.Dir, o.Outputs = s.dir, s.outputs
		return c.Run(cmd.Context(), o, s.display)
	})
}

// acceptFindings finds the findings again, to write down what they are.
func (a *app) acceptFindings(cmd *cobra.Command, o analysis.Options) error {
	for _, c := range []analysis.Command{analysis.Audit, analysis.Blindspots} {
		if !slices.ContainsFunc(o.IDs, func(id string) bool { return !c.Owns(id) }) {
			return a.analyze(cmd, c, o)
		}
	}
	return errors.New("accept takes mutants, findings of audit, or findings of blindspots; give one sort at a time")
}
