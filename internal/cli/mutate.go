package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/mutate"
	"github.com/plumbline-dev/plumbline/internal/progress"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	maxJobs     = 256
	leastMemory = 16 << 20
)

func (a *app) mutateCommand() *cobra.Command {
	var o mutate.Options
	var memory string
	var minScore float64
	cmd := &cobra.Command{
		Use:   "mutate [packages]",
		Short: "Break the code in small ways, and report what no test notices",
		Long: `Mutate makes small changes to Go packages (./... by default), one at a time, in
a disposable copy. It runs every test of the module or workspace that can reach
the change, and reports the changes that no test notices.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell.`,
		Example: `  plumbline mutate
  plumbline mutate --operators boundary,condition ./internal/...
  plumbline mutate --min-score 80 --json > report.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.Packages = args; len(args) == 0 {
				o.Packages = []string{"./..."}
			}
			if cmd.Flags().Changed("min-score") {
				o.MinScore = &minScore
			}
			if err := completeMutate(cmd, &o, memory); err != nil {
				return err
			}
			return a.run(cmd, func(dir string, display *progress.Display) (*report.Report, error) {
				o.Dir = dir
				return mutate.Run(cmd.Context(), o, display)
			})
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&o.Jobs, "jobs", "j", min(runtime.GOMAXPROCS(0), maxJobs), "test processes to run at once")
	flags.StringVar(&o.Tags, "tags", "", "build tags, as for go test")
	flags.BoolVar(&o.Race, "race", false, "build with the race detector")
	flags.StringVar(&o.Filter.Run, "run", "", "use only the tests that match this `pattern`, as for go test")
	flags.StringVar(&o.Filter.Skip, "skip", "", "leave out the tests that match this `pattern`, as for go test")
	flags.StringSliceVar(&o.Operators, "operators", nil, "use only these `names`: "+strings.Join(operators.Names(), ", "))
	flags.StringSliceVar(&o.Mutants, "mutant", nil, "judge only the mutants with these `ids`")
	flags.BoolVar(&o.List, "list", false, "list the mutants, and run nothing")
	flags.Float64Var(&minScore, "min-score", 0, "fail only if less than this `percentage` of mutants is detected")
	flags.StringVar(&memory, "memory", "", "the most memory for one test process with its children, such as 512MiB (default: 1GiB, or 3 times the baseline)")
	flags.DurationVar(&o.Timeout, "timeout", 2*time.Second, "the time that a test may use besides 3 times its baseline")
	flags.BoolVar(&o.Exact, "exact", false, "take no shortcut: run whole suites in their own order, and repeat every kill")
	return cmd
}

// completeMutate checks the flags, and fills in the options that derive from them.
func completeMutate(cmd *cobra.Command, o *mutate.Options, memory string) error {
	flags := cmd.Flags()
	switch {
	case o.Jobs < 1 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case o.Timeout <= 0 || o.Timeout > 24*time.Hour:
		return errors.New("--timeout must be more than zero and at most a day, such as 5s")
	case o.MinScore != nil && !(*o.MinScore == 0 || *o.MinScore >= 1 && *o.MinScore <= 100):
		return errors.New("--min-score is a percentage: 0, or from 1 to 100, such as 80")
	case flags.Changed("operators") && len(o.Operators) == 0:
		return fmt.Errorf("--operators needs a name: %s", strings.Join(operators.Names(), ", "))
	case flags.Changed("mutant") && len(o.Mutants) == 0:
		return errors.New("--mutant needs an id; --list shows them")
	}
	if flags.Changed("memory") {
		size, err := humanize.ParseBytes(memory)
		if err != nil || size < leastMemory || size > 1<<60 {
			return fmt.Errorf("--memory %q: give a size of at least 16MiB, such as 512MiB or 2GB", memory)
		}
		o.Memory = int64(size)
	}
	for _, name := range []string{"tags", "race", "run", "skip", "memory", "timeout", "exact"} {
		if flag := flags.Lookup(name); flag.Changed && flag.Value.Type() != "bool" {
			o.Flags = append(o.Flags, "--"+name+"="+flag.Value.String())
		} else if flag.Changed && flag.Value.String() == "true" {
			o.Flags = append(o.Flags, "--"+name)
		}
	}
	return nil
}
