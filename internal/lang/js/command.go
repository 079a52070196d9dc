package js

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Command is one start of a runner by a package's test script, without the wrappers around it.
// Its words are shell text, so globs, quotes and variables are still in them.
type Command struct {
	Script    string   // the name of the one that it is written in
	Settings  []string // as in NAME=value
	NodeFlags []string // where the script gives the program's file to node
	Program   string   // "node", or the name of a package
	Args      []string
}

var (
	// wrappers start the command that follows their own flags, and make no difference to a test's result.
	wrappers = []string{"npx", "nyc", "c8", "istanbul"}
	// setters start the command that follows some settings.
	setters  = []string{"env", "cross-env"}
	managers = []string{"npm", "pnpm", "yarn"}
	// batchers run the scripts that their arguments match.
	batchers = []string{"npm-run-all", "run-s", "run-p"}

	quotes  = strings.NewReplacer(`"`, "", "'", "")
	setting = regexp.MustCompile(`^["']?\w+=`)
)

// Unquote returns a word of a [Command] without its quotes. That is enough to recognise a name or a flag.
func Unquote(word string) string { return quotes.Replace(word) }

// programOf returns "mocha" for a word such as "./node_modules/.bin/_mocha".
func programOf(word string) string {
	name, _, _ := strings.Cut(path.Base(Unquote(word)), "@")
	return strings.TrimPrefix(strings.TrimSuffix(name, ".js"), "_")
}

// Commands returns those of the test script that start one of some programs.
// It follows the package's other scripts, as in "npm run unit".
func (p Package) Commands(programs ...string) []Command {
	r := scriptReader{Package: p, programs: programs}
	r.readScript("test", Command{}, nil)
	return r.found
}

type scriptReader struct {
	Package
	programs []string
	open     []string // the scripts that are being read
	found    []Command
}

// readScript takes what its callers have added to each command, and the words that they append to the script.
func (r *scriptReader) readScript(name string, outer Command, extra []string) {
	text := strings.Join(append([]string{r.Scripts[name]}, extra...), " ")
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), name)
	if err != nil || slices.Contains(r.open, name) { // the caller reports a script in which no command is found
		return
	}
	outer.Script = name
	r.open = append(r.open, name)
	defer func() { r.open = r.open[:len(r.open)-1] }()

	textOf := func(node syntax.Node) string { return text[node.Pos().Offset():node.End().Offset()] }
	moved := false // to another folder, where a command is not this package's
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 || moved {
			return !isCall
		}
		var settings, words []string
		for _, assign := range call.Assigns {
			settings = append(settings, textOf(assign))
		}
		for _, word := range call.Args {
			words = append(words, textOf(word))
		}
		switch words[0] {
		case "cd":
			moved = true
		case "export":
			outer = outer.withSettings(words[1:])
		default:
			r.readCommand(outer.withSettings(settings), words)
		}
		return false
	})
}

func (c Command) withSettings(settings []string) Command {
	c.Settings = slices.Concat(c.Settings, settings)
	return c
}

// readCommand takes one wrapper off the words at a time.
func (r *scriptReader) readCommand(c Command, words []string) {
	if len(words) == 0 {
		return
	}
	program, args := programOf(words[0]), words[1:]
	switch {
	case slices.Contains(setters, program):
		n := 0
		for n < len(args) && setting.MatchString(args[n]) {
			n++
		}
		r.readCommand(c.withSettings(args[:n]), args[n:])
	case slices.Contains(wrappers, program):
		r.readWrapped(c, program, args)
	case slices.Contains(managers, program):
		r.readManaged(c, args)
	case slices.Contains(batchers, program):
		r.readBatch(c, args)
	case program == "node" && len(args) > 0 && args[0] == "--run":
		r.readManaged(c, args[1:])
	case program == "node" && slices.ContainsFunc(args, r.isInstalledProgram):
		at := slices.IndexFunc(args, r.isInstalledProgram)
		c.NodeFlags = args[:at]
		r.readCommand(c, args[at:])
	case slices.Contains(r.programs, program):
		c.Program, c.Args = program, slices.Concat(c.Args, args)
		r.found = append(r.found, c)
	}
}

func (r *scriptReader) isInstalledProgram(word string) bool {
	return strings.Contains(word, "node_modules/") && slices.Contains(r.programs, programOf(word))
}

// readWrapped skips a wrapper's own arguments, which end at the first program that is known.
func (r *scriptReader) readWrapped(c Command, wrapper string, args []string) {
	known := slices.Concat(r.programs, wrappers, setters, managers, batchers, []string{"node"})
	at := slices.IndexFunc(args, func(word string) bool { return slices.Contains(known, programOf(word)) })
	if at < 0 {
		return
	}
	if wrapper == "nyc" {
		for _, module := range r.nycRequires(args[:at]) {
			c.Args = append(slices.Clone(c.Args), "--require="+module)
		}
	}
	words := args[at:]
	if wrapper == "istanbul" {
		words = withoutDashes(words)
	}
	r.readCommand(c, words)
}

// withoutDashes removes the "--" that parts a wrapper's arguments from those of its program.
func withoutDashes(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--" })
}

// nycRequires returns the modules that nyc loads first, such as a compiler, by its flags or else by its settings.
func (p Package) nycRequires(flags []string) (modules []string) {
	for i, flag := range flags {
		if module, joined := strings.CutPrefix(flag, "--require="); joined {
			modules = append(modules, module)
		} else if i > 0 && (flags[i-1] == "--require" || flags[i-1] == "-i") {
			modules = append(modules, flag)
		}
	}
	for _, text := range [][]byte{p.text(".nycrc"), p.text(".nycrc.json"), p.keys["nyc"]} {
		var settings struct{ Require []string }
		if len(modules) == 0 && json.Unmarshal(text, &settings) == nil {
			modules = settings.Require
		}
	}
	return modules
}

// readManaged reads the arguments of a package manager, which runs a script or an installed program.
func (r *scriptReader) readManaged(c Command, args []string) {
	idle := []string{"run", "run-script", "-s", "--silent", "--if-present"}
	for len(args) > 0 && slices.Contains(idle, args[0]) {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	name, rest := Unquote(args[0]), args[1:]
	for len(rest) > 0 && slices.Contains(idle, rest[0]) {
		rest = rest[1:]
	}
	elsewhere := slices.ContainsFunc(rest, otherPackages.MatchString)
	switch {
	case name == "exec":
		r.readCommand(c, withoutDashes(rest))
	case r.Scripts[name] == "":
		r.readCommand(c, args)
	case !elsewhere:
		r.readScript(name, c, withoutDashes(rest))
	}
}

// otherPackages matches the flags that have a manager run the script of another package.
var otherPackages = regexp.MustCompile(`^(-ws?|--workspaces?|--prefix)($|=)`)

func (r *scriptReader) readBatch(c Command, patterns []string) {
	for _, pattern := range patterns {
		for _, name := range slices.Sorted(maps.Keys(r.Scripts)) {
			if matches, _ := path.Match(Unquote(pattern), name); matches { // a bad pattern matches none
				r.readScript(name, c, nil)
			}
		}
	}
}
