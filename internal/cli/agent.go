package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/cli/agent"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve check, mutate, suggest, show, prove, probe and gate status to a coding agent",
		Long: `Mcp is a Model Context Protocol server on standard input and output. Its tools work in
the folder that it is started in, unless a call names another.`,
		Example: "  claude mcp add plumbline -- plumbline mcp",
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return agent.Serve(cmd.Context(), version(), call) },
	}
}

// call runs a command line for a caller in this process, and writes nothing.
func call(ctx context.Context, dir string, args []string, observer report.Observer) (r *report.Report, err error) {
	a := &app{}
	a.caller = func(do verb) (err error) {
		r, err = a.perform(do, setting{dir: dir, display: silentObserver{observer, io.Discard}}, nil)
		return err
	}
	root := a.root()
	root.SetArgs(args)
	root.SetOut(io.Discard)
	if err = root.ExecuteContext(ctx); err == nil && r == nil {
		err = fmt.Errorf("%s gives no report", report.Plumbline(args...))
	}
	if err != nil {
		return nil, errors.New(secret.Load(dir).Blank(err.Error()))
	}
	return r, nil
}

// silentObserver is a display that drops the output of other programs.
type silentObserver struct {
	report.Observer
	io.Writer
}

func (a *app) gateStopHook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stop-hook",
		Short: "Answer a coding agent's stop hook, whose event is on standard input",
		Long: `Stop-hook is what gate install --agent sets up. With checks owed it exits with 2 and tells
the agent why. If it has done so already, it lets the agent stop, and tells the user.
It also has the agent say what its change adds to quiet Plumbline.`,
		Example: `  echo '{"stop_hook_active": false}' | plumbline gate stop-hook
  echo '{"stop_hook_active": false}' | plumbline gate stop-hook --check --budget 5m`,
		Args: noArgs,
	}
	checkBudget := addHookFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		budget, err := checkBudget()
		if err == nil {
			a.exitCode = agent.Hook{Budget: budget, Call: call}.Stop(cmd.Context(), os.Stdin, os.Stdout, os.Stderr)
		}
		return err
	}
	return cmd
}

// addHookFlags returns a function that gives the budget of the stop hook's check, or 0 if it is to run none.
func addHookFlags(cmd *cobra.Command) func() (time.Duration, error) {
	runs := cmd.Flags().Bool("check", false, "have the stop hook hold the agent to plumbline check too")
	budget := cmd.Flags().Duration("budget", 2*time.Minute, "with --check, stop that after about this long")
	return func() (time.Duration, error) {
		switch {
		case !*runs && cmd.Flags().Changed("budget"):
			return 0, errors.New("--budget is that of check; give --check too")
		case !*runs:
			return 0, nil
		case *budget < time.Millisecond:
			return 0, errors.New("--budget must be more than zero, such as 5m")
		}
		return *budget, nil
	}
}
