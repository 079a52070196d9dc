package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/plumbline-dev/plumbline/internal/config"
)

// needsCommand answers a command that only has others below it. Help with exit code 0 would be a pass.
func needsCommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	if len(args) == 0 {
		return fmt.Errorf("%s needs a command; %s", cmd.Name(), config.Suggest("", names))
	}
	return fmt.Errorf("%s has no command %q; %s", cmd.Name(), args[0], config.Suggest(args[0], names))
}

// noArgs refuses arguments, and points to the flag that a revision would need.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	for _, name := range []string{"base", "since"} {
		if cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("%s takes no arguments, and got %q; a revision goes after --%s", cmd.Name(), args[0], name)
		}
	}
	return fmt.Errorf("%s takes no arguments, and got %q", cmd.Name(), args[0])
}

// wrongFlag adds a way out to the parser's complaint.
func wrongFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if name, near := config.Nearest(unknown.GetSpecifiedName(), names); near {
			return fmt.Errorf("%w; did you mean --%s?", err, name)
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}
