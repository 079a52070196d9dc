package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// mutantFlags holds the flags of the commands that run mutants.
type mutantFlags struct {
	mutate.Options
	cmd     *cobra.Command
	memory  string
	runFlag string // the name of the flag that selects tests
}

func addMutantFlags(cmd *cobra.Command, runFlag string) *mutantFlags {
	j := &mutantFlags{cmd: cmd, runFlag: runFlag}
	flags := cmd.Flags()
	flags.IntVarP(&j.Jobs, "jobs", "j", min(runtime.GOMAXPROCS(0), maxJobs), "test processes to run at once")
	flags.StringVar(&j.Tags, "tags", "", "Go's build `tags`, as for go test")
	flags.BoolVar(&j.Race, "race", false, "build Go with the race detector")
	flags.StringVar(&j.Filter.Run, runFlag, "", "use only the tests that match this `pattern`, as for go test -run")
	flags.StringVar(&j.Filter.Skip, "skip", "", "leave out the tests that match this `pattern`, as for go test")
	flags.StringVar(&j.memory, "memory", "", "the most memory for one test process with its children, a `size` such as "+
		"512MiB (default: 1GiB, or 3 times its use with no mutant)")
	flags.DurationVar(&j.Timeout, "timeout", mutantTime,
		"the time limit of a test, on top of 3 times what it takes with no mutant")
	flags.BoolVar(&j.Exact, "exact", false, "take no shortcut: run whole suites in their own order, and repeat every kill")
	addEffortFlag(cmd)
	flags.BoolVar(&j.NoCache, "no-cache", false, "neither use stored verdicts nor store any")
	return j
}

// addSelection adds the flags that choose among the packages' mutants.
func (j *mutantFlags) addSelection() {
	flags := j.cmd.Flags()
	flags.StringSliceVar(&j.Operators, "operators", nil,
		"make only the mutants of the operators with these `names`, joined by commas:\n"+
			strings.Join(mutate.Operators(), ", "))
	flags.StringVar(&j.Since, "since", "",
		"use only the lines changed since the merge base with this `revision`, committed or not")
}

// complete checks the flags, and fills in the options that derive from them.
func (j *mutantFlags) complete() error {
	flags := j.cmd.Flags()
	var err error
	switch j.Memory, err = checkLimits(j.cmd, j.Jobs, j.Timeout, j.memory); {
	case err != nil:
		return err
	case flags.Changed("operators") && len(j.Operators) == 0:
		return fmt.Errorf("--operators needs a name: %s", strings.Join(mutate.Operators(), ", "))
	case flags.Changed("since") && j.Since == "":
		return errors.New("--since needs a revision, such as origin/main")
	}
	if err := mutate.CheckOperators(j.Operators); err != nil {
		return err
	} else if j.Effort, err = effortOf(j.cmd); err != nil {
		return err
	}
	for _, name := range []string{"tags", "race", j.runFlag, "skip", "memory", "timeout", "exact", effortFlag} {
		flag := flags.Lookup(name)
		if name == j.runFlag {
			name = "run"
		}
		if flag.Changed && flag.Value.Type() != "bool" {
			j.Flags = append(j.Flags, "--"+name+"="+flag.Value.String())
		} else if flag.Changed && flag.Value.String() == "true" {
			j.Flags = append(j.Flags, "--"+name)
		}
	}
	return nil
}

// addFindingBase adds the flag of the commands that may have to run check, to find a finding.
func addFindingBase(cmd *cobra.Command) *string {
	return cmd.Flags().String("base", "",
		"the `revision` that check compares with, if the last run does not have the finding")
}

// forCheck returns the options for that run.
func (j *mutantFlags) forCheck(s setting, base string) check.Options {
	o := check.Options{Mutation: j.VerdictOptions, NoCache: j.NoCache, Base: base}
	o.Dir, o.Outputs, o.Jobs, o.Timeout = s.dir, s.outputs, j.Jobs, max(j.Timeout, testTime)
	o.Tags, o.Race, o.Skip, o.Memory = j.Tags, j.Race, j.Filter.Skip, j.Memory
	return o
}

// in returns the options for a verb's setting.
func (j *mutantFlags) in(s setting) mutate.Options {
	j.Dir, j.Outputs = s.dir, s.outputs
	return j.Options
}
