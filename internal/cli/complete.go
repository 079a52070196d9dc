package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

var (
	completeFiles   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
)

// flagValues completes a flag of that name, in any command.
var flagValues = map[string]cobra.CompletionFunc{
	"format":    completeFormat,
	"operators": completeOperators,
	"verdict":   oneOf(func(*cobra.Command) []cobra.Completion { return []cobra.Completion{"pass", "fail"} }),
	"reviewer":  oneOf(reviewerNames(nil)),
	"name":      oneOf(probeNames),
	"base":      oneOf(revisions),
	"since":     oneOf(revisions),
	"frozen":    oneOf(revisions),
	"at":        oneOf(revisions),
	"file":      completeFiles,
	"goal":      completeFiles,
	"patch":     completeFiles,
	"from":      completeFolders,
	"export":    completeFolders,
}

// completeValues registers flagValues, and leaves no file to be offered unless a flag or a command asks for that.
func completeValues(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	eachCommand(root, func(cmd *cobra.Command) {
		for name, complete := range flagValues {
			if cmd.LocalFlags().Lookup(name) == nil {
				continue
			} else if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
				panic(err)
			}
		}
	})
}

// choices lists the words that can stand somewhere, each perhaps with a description.
type choices func(*cobra.Command) []cobra.Completion

// oneOf completes a single value.
func oneOf(list choices) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return matching(list(cmd), typed, nil), cobra.ShellCompDirectiveNoFileComp
	}
}

// someOf completes arguments, and offers none twice.
func someOf(list choices) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return matching(list(cmd), typed, args), cobra.ShellCompDirectiveNoFileComp
	}
}

// firstThen completes the first argument in one way, and the rest in another.
func firstThen(first, rest cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return first(cmd, nil, typed)
		}
		return rest(cmd, args[1:], typed)
	}
}

// onlyFirst completes the argument of a command that takes one.
func onlyFirst(first cobra.CompletionFunc) cobra.CompletionFunc {
	return firstThen(first, cobra.NoFileCompletions)
}

// matching returns those that start with what is typed, and are not taken.
func matching(all []cobra.Completion, typed string, taken []string) (left []cobra.Completion) {
	for _, choice := range all {
		if word, _, _ := strings.Cut(choice, "\t"); strings.HasPrefix(word, typed) && !slices.Contains(taken, word) {
			left = append(left, choice)
		}
	}
	return left
}

// completeFormat completes FORMAT or FORMAT=FILE.
func completeFormat(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if strings.Contains(typed, "=") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return matching(format.Names(), typed, nil), cobra.ShellCompDirectiveNoFileComp
}

// completeOperators completes the last name of a list with commas.
func completeOperators(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	last := strings.LastIndex(typed, ",") + 1
	names := matching(mutate.Operators(), typed[last:], strings.Split(typed[:last], ","))
	for i := range names {
		names[i] = typed[:last] + names[i]
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
