package cli

import "github.com/spf13/cobra"

// program returns the root with what only a shell needs. Calls in this process
// go without it, because cobra never frees a flag that has a completion.
func (a *app) program() *cobra.Command {
	root := a.root()
	addHelp(root)
	addCompletion(root)
	completeValues(root)
	return root
}

// addHelp adds cobra's help command, in Plumbline's words.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help := below(root, "help")
	help.Use = "help [COMMAND...]"
	help.Short = "Explain a command, with its flags and examples"
	help.Long = "Help prints what a command's --help does."
	help.Example = "  plumbline help check\n  plumbline help gate run"
}

// addCompletion adds cobra's completion command, in Plumbline's words.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion := below(root, "completion")
	completion.Short = "Print a script that makes Tab complete commands, flags and names"
	completion.Long = `Completion prints a script for your shell to load. Tab then completes commands, flags,
revisions, and the names in plumbline.toml. Each shell's --help shows how to load it.`
	completion.Example = "  source <(plumbline completion bash)\n  plumbline completion zsh --help"
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return needsCommand(cmd, args)
	}
	for _, shell := range []struct{ name, setUp, example string }{
		{"bash", "~/.bashrc. It needs the bash-completion package", "source <(plumbline completion bash)"},
		{"zsh", "~/.zshrc, after compinit", "source <(plumbline completion zsh)"},
		{"fish", "~/.config/fish/config.fish", "plumbline completion fish | source"},
		{"powershell", "the file that $PROFILE names", "plumbline completion powershell | Out-String | Invoke-Expression"},
	} {
		cmd := below(completion, shell.name)
		cmd.Short = "Print the completion script for " + shell.name
		cmd.Long = cmd.Short + ". The example loads it into this shell.\nTo have it in every shell, put that line in " +
			shell.setUp + "."
		cmd.Example = "  " + shell.example
	}
}

// below returns the subcommand of a name, which must exist.
func below(cmd *cobra.Command, name string) *cobra.Command {
	for _, sub := range cmd.Commands() {
		if sub.Name() == name {
			return sub
		}
	}
	panic(cmd.CommandPath() + " has no command " + name)
}

// eachCommand visits a command and all below it.
func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}
