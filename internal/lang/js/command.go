package js

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Command is one start of a runner by a package's test script, without the wrappers around it.
// Its words are shell text, so globs, quotes and variables are still in them.
type Command struct {
	Script string // the name of the one that it is written in
	// Settings are as in NAME=value, or are the start of a command that loads variables, as in "dotenv -e .env --".
	Settings  []string
	NodeFlags []string // where the script gives the program's file to node
	Program   string   // "node", or the name of a package
	Entry     string   // the file to start in that package, if it is not the usual one
	Args      []string
	// Launches is set if its file is a program of the project's that starts the runner.
	Launches bool
	// Meter is a wrapper that measures its coverage, with that one's flags. It runs only if metered is set.
	Meter   []string
	metered bool
}

var (
	quotes    = strings.NewReplacer(`"`, "", "'", "")
	isSetting = regexp.MustCompile(`^["']?\w+=`)
)

// Unquote returns a word of a [Command] without its quotes. That is enough to recognise a name or a flag.
func Unquote(word string) string { return quotes.Replace(word) }

func (c Command) withSettings(settings []string) Command {
	c.Settings = slices.Concat(c.Settings, settings)
	return c
}

// Without leaves out the flags whose names match a pattern, and any value that is joined to them.
func (c Command) Without(names string) Command { return c.without(names, false) }

// WithoutValued is Without for flags whose value may also be the next word.
func (c Command) WithoutValued(names string) Command { return c.without(names, true) }

func (c Command) without(names string, valued bool) Command {
	pattern, args := regexp.MustCompile(`^(`+names+`)$`), c.Args
	c.Args = nil
	for i := 0; i < len(args); i++ {
		name, _, joined := strings.Cut(Unquote(args[i]), "=")
		if !pattern.MatchString(name) {
			c.Args = append(c.Args, args[i])
		} else if !joined && i+1 < len(args) && (valued || args[i+1] == "true" || args[i+1] == "false") {
			i++
		}
	}
	return c
}

// WithFirst puts some arguments, which are not shell text, before the command's own.
func (c Command) WithFirst(args ...string) Command { return c.insert(0, args) }

// With puts them after its own flags.
func (c Command) With(args ...string) Command {
	if at := slices.Index(c.Args, "--"); at >= 0 {
		return c.insert(at, args)
	}
	return c.insert(len(c.Args), args)
}

func (c Command) insert(at int, args []string) Command {
	c.Args = slices.Clone(c.Args)
	for i, arg := range args {
		c.Args = slices.Insert(c.Args, at+i, report.ShellWord(arg))
	}
	return c
}

// Preloading has node load a module before the program.
func (c Command) Preloading(module string) Command {
	c.NodeFlags = append(slices.Clone(c.NodeFlags), report.ShellWord("--require="+module))
	return c
}
