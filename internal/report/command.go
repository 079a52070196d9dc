package report

import (
	"regexp"
	"strings"
)

// A Command is a program for the reader to run.
type Command struct {
	Args []string // the program comes first
	Dir  string   // where to run it, from the reader's folder; empty for that folder
}

// Plumbline returns the command that gives Plumbline some arguments.
func Plumbline(args ...string) Command {
	return Command{Args: append([]string{"plumbline"}, args...)}
}

// String writes the command for a POSIX shell. The line leaves the shell in the folder where it was.
func (c Command) String() string {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = ShellWord(arg)
	}
	line := strings.Join(words, " ")
	if c.Dir == "" {
		return line
	}
	return "(cd " + ShellWord(c.Dir) + " && " + line + ")"
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes one word of a command that a report prints, for a POSIX shell.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
