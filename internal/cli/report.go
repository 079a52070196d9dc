package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func (a *app) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge the reports of shards, or write a report in another format",
		Long: `Report reads JSON reports, and needs neither the source nor Go. It merges the
shards of one run, and refuses reports of different trees. A file named - is
standard input.

Exit codes: as the whole run's; 3 if a shard is missing.`,
		Example: `  plumbline report shard*.json
  plumbline report --format html=report.html --format markdown report.json`,

		ValidArgsFunction: completeFiles,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("report needs a file, as written by --json")
			}
			a.inputs = args
			return a.run(func(s setting) (*report.Report, error) {
				var saved []mutate.Saved
				for _, name := range args {
					r, err := readReport(name)
					if err != nil {
						return nil, err
					}
					saved = append(saved, mutate.Saved{Name: name, Report: r})
				}
				r, err := mutate.Merge(saved)
				if err == nil {
					r.Root = rootAbove(s.dir, r)
					if _, gone := os.Stat(r.Log); gone != nil { // it may be on another machine
						r.Log = ""
					}
				}
				return r, err
			})
		},
	}
}

func readReport(name string) (*report.Report, error) {
	if name == "-" {
		return report.Read("standard input", os.Stdin)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return report.Read(name, f)
}

// rootAbove returns the nearest folder in which the report's files are found, or "".
func rootAbove(dir string, r *report.Report) string {
	for ; len(r.Mutants) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, r.Mutants[0].File)); err == nil {
			return dir
		}
	}
	return ""
}
