package cli

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
)

const (
	maxJobs     = 256
	maxRuns     = 100_000
	leastMemory = 16 << 20

	memoryHelp = "the most memory for one run, a `size` such as 512MiB (default: 2GiB, or 3 times what it usually takes)"
)

// testFlags holds the flags of the commands that run tests as they are.
type testFlags struct {
	*engine.Options
	cmd         *cobra.Command
	memory      string
	timeoutFlag string // the name of the flag that bounds a test run
}

func addTestFlags(cmd *cobra.Command, o *engine.Options) *testFlags {
	return addTestFlagsAs(cmd, o, "timeout")
}

// testTime is what a test run may take by default, besides a multiple of its usual time.
const testTime = 20 * time.Second

func addTestFlagsAs(cmd *cobra.Command, o *engine.Options, timeoutFlag string) *testFlags {
	t, flags := &testFlags{Options: o, cmd: cmd, timeoutFlag: timeoutFlag}, cmd.Flags()
	flags.StringVar(&o.Skip, "skip", "", "leave out the tests that match this `pattern`")
	flags.IntVarP(&o.Jobs, "jobs", "j", min(runtime.GOMAXPROCS(0), 8), "test processes to run at once")
	flags.StringVar(&o.Tags, "tags", "", "Go's build `tags`, as for go test")
	flags.BoolVar(&o.Race, "race", false, "build Go with the race detector")
	flags.StringVar(&t.memory, "memory", "", memoryHelp)
	flags.DurationVar(&o.Timeout, timeoutFlag, testTime,
		"the time limit of a test run, on top of 5 times what it usually takes")
	return t
}

func (t *testFlags) complete() (err error) {
	if t.Memory, err = checkLimits(t.cmd, t.Jobs, t.Timeout, t.memory); err != nil {
		return err
	}
	if err := lang.CheckSkip(t.Skip); err != nil {
		return err
	}
	for _, name := range []string{"tags", "race", "skip", "memory", t.timeoutFlag} {
		if flag := t.cmd.Flags().Lookup(name); flag.Changed {
			t.Flags = append(t.Flags, "--"+name+"="+flag.Value.String())
		}
	}
	return nil
}

// checkLimits checks the flags that bound test processes, and returns the memory in bytes, or 0.
func checkLimits(cmd *cobra.Command, jobs int, timeout time.Duration, memory string) (int64, error) {
	switch {
	case jobs < 1 || jobs > maxJobs:
		return 0, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case timeout <= 0 || timeout > 24*time.Hour:
		return 0, errors.New("--timeout must be more than zero and at most a day, such as 5s")
	case !cmd.Flags().Changed("memory"):
		return 0, nil
	}
	size, err := humanize.ParseBytes(memory)
	if err != nil || size < leastMemory || size > 1<<60 {
		return 0, fmt.Errorf("--memory %q: give a size of at least 16MiB, such as 512MiB or 2GB", memory)
	}
	return int64(size), nil
}

// pattern compiles the value of --run, which is nil if it is empty.
func pattern(text string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, nil
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("--run %q: %w", text, err)
	}
	return compiled, nil
}

// given returns an error if one of the flags is there, but empty.
func given(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s needs a value", name)
		}
	}
	return nil
}
