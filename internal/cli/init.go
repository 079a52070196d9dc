package cli

import (
	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/starter"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a first plumbline.toml, with checks for the tools that the repository uses",
		Long: `Init looks for Go modules, Python and Node projects, Cargo, Maven, Gradle and a
Makefile. It runs nothing, and never overwrites a file.`,
		Example: "  plumbline init && plumbline gate run",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.run(func(s setting) (*report.Report, error) { return starter.Write(cmd.Context(), s.dir) })
		},
	}
}
