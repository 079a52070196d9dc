package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/starter"
)

func (a *app) initCommand() *cobra.Command {
	var kinds []string
	for _, kind := range lang.ProjectKinds() {
		kinds = append(kinds, kind.Name)
	}
	return &cobra.Command{
		Use:   "init",
		Short: "Write a first plumbline.toml, with checks for the tools that the repository uses",
		Long: "Init runs nothing, and never overwrites a file. It looks for\n" +
			strings.Join(kinds, ", ") + " and a Makefile.",
		Example: "  plumbline init && plumbline gate run",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.run(func(s setting) (*report.Report, error) { return starter.Write(cmd.Context(), s.dir) })
		},
	}
}
