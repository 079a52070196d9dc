package cli

import (
	"cmp"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"
)

const (
	effortFlag     = "search-effort"
	effortVariable = "PLUMBLINE_SEARCH_EFFORT"
	maxEffort      = 1000
)

func addEffortFlag(cmd *cobra.Command) {
	cmd.Flags().String(effortFlag, "",
		"try this `number` of times the usual inputs to show a survivor or a hunk; 0 for no search (default 1)")
}

// effortOf returns the value of that flag, or else of its variable.
func effortOf(cmd *cobra.Command) (int, error) {
	name, text := effortVariable, cmp.Or(os.Getenv(effortVariable), "1")
	if flag := cmd.Flags().Lookup(effortFlag); flag.Changed {
		name, text = "--"+effortFlag, flag.Value.String()
	}
	effort, err := strconv.Atoi(text)
	if err != nil || effort < 0 || effort > maxEffort {
		return 0, fmt.Errorf("%s must be a whole number from 0 to %d", name, maxEffort)
	}
	return effort, nil
}
