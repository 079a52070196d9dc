package js

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	// wrappers start the command that follows their own flags, and make no difference to a test's result.
	wrappers = []string{"npx", "pnpx", "bunx", "nyc", "c8", "istanbul", "time"}
	// setters start the command that follows some settings.
	setters = []string{"env", "cross-env"}
	// loaders start the command that follows their own flags, with the variables of a file.
	loaders  = []string{"dotenv", "dotenvx", "dotenv-flow", "env-cmd"}
	managers = []string{"npm", "pnpm", "yarn", "bun"}
	// batchers run the scripts that their arguments match.
	batchers = []string{"npm-run-all", "run-s", "run-p"}
	// spreaders run a script of the packages in a workspace.
	spreaders = []string{"turbo", "lerna", "nx"}

	// otherPackages matches the words that have a manager run the script of other packages.
	otherPackages = regexp.MustCompile(`^(-ws?|(--)?workspaces?|--prefix|-r|--recursive|--filter|-F)($|=)`)
	// npmPackages matches npm's, which may follow the script's name. Other managers give such words to the script.
	npmPackages = regexp.MustCompile(`^(-ws?|--workspaces?|--prefix)($|=)`)
	// binOfManager matches a word such as "$(yarn bin jest)".
	binOfManager = regexp.MustCompile(`^\$\(\w+ bin ([\w-]+)\)$`)
	allExport    = regexp.MustCompile(`^(-\w*a\w*|allexport)$`)
	scriptEnding = regexp.MustCompile(`\.[cm]?js$`)
)

// programOf returns "mocha" for a word such as "./node_modules/.bin/_mocha".
func programOf(word string) string {
	name, _, _ := strings.Cut(path.Base(binOfManager.ReplaceAllString(Unquote(word), "$1")), "@")
	return strings.TrimPrefix(scriptEnding.ReplaceAllString(name, ""), "_")
}

// Commands returns those of the test script that start one of some programs.
// It follows the package's other scripts, as in "npm run unit".
//
// Where the test script of a workspace runs scripts of its packages, it says which, and with which variables.
func (p Package) Commands(programs ...string) []Command {
	r := scriptReader{Package: p, programs: programs}
	for dir := p.dir; dir != "." && p.HasManifest() && len(r.found) == 0; {
		dir = path.Dir(dir)
		outer := scriptReader{Package: ReadPackage(p.tree, dir)}
		outer.readScript("test", Command{}, nil)
		for _, c := range outer.spread {
			if len(r.found) == 0 {
				r.readSpread(c)
			}
		}
	}
	if len(r.found) > 0 {
		return r.found
	}
	if p.Scripts["test"] == "" {
		r.readScript("test:unit", Command{}, nil)
	} else {
		r.readScript("test", Command{}, nil)
	}
	return r.found
}

type scriptReader struct {
	Package
	programs []string
	open     []string // the scripts that are being read
	found    []Command
	spread   []Command // those that run scripts of other packages
}

// readSpread reads the test scripts that a command of the workspace names.
func (r *scriptReader) readSpread(c Command) {
	// A loader's files are those of the workspace's folder, not the package's.
	settings := slices.DeleteFunc(slices.Clone(c.Settings), func(s string) bool { return !isSetting.MatchString(s) })
	for _, word := range c.Args {
		name := Unquote(word[strings.IndexByte(word, '=')+1:]) // as in --target=test
		if strings.HasPrefix(name, "test") {
			r.readScript(name, Command{Settings: settings}, nil)
		}
	}
}

// readScript takes what its callers have added to each command, and the words that they append to the script.
func (r *scriptReader) readScript(name string, outer Command, extra []string) {
	if r.Scripts[name] == "" || slices.Contains(r.open, name) {
		return
	}
	outer.Script = name
	r.open = append(r.open, name)
	r.readLine(strings.Join(append([]string{r.Scripts[name]}, extra...), " "), outer)
	r.open = r.open[:len(r.open)-1]
}

func (r *scriptReader) readLine(text string, outer Command) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), outer.Script)
	if err != nil { // the caller reports a script in which no command is found
		return
	}
	textOf := func(node syntax.Node) string { return text[node.Pos().Offset():node.End().Offset()] }
	moved := false // to another folder, where a command is not this package's
	exportsAll := false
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
		case "set":
			exportsAll = exportsAll || slices.ContainsFunc(words[1:], allExport.MatchString)
		case ".", "source":
			line := map[bool]string{true: "set -a; "}[exportsAll] + ". " + strings.Join(words[1:], " ") + `; exec "$@"`
			outer = outer.withSettings([]string{"sh -c " + report.ShellWord(line) + " sh"})
		case "export":
			outer = outer.withSettings(words[1 : settingsIn(words[1:])+1])
		default:
			r.readCommand(outer.withSettings(settings), words)
		}
		return false
	})
}

// settingsIn counts those that some words start with.
func settingsIn(words []string) (n int) {
	for n < len(words) && isSetting.MatchString(words[n]) {
		n++
	}
	return n
}

// readCommand takes one wrapper off the words at a time.
func (r *scriptReader) readCommand(c Command, words []string) {
	if len(words) == 0 {
		return
	}
	program, args := programOf(words[0]), words[1:]
	switch {
	case slices.Contains(setters, program):
		n := settingsIn(args)
		r.readCommand(c.withSettings(args[:n]), args[n:])
	case slices.Contains(wrappers, program) || slices.Contains(loaders, program):
		r.readWrapped(c, program, args)
	case slices.Contains(managers, program):
		r.readManaged(c, args)
	case slices.Contains(spreaders, program):
		r.spread = append(r.spread, Command{Settings: c.Settings, Args: args})
	case slices.Contains(batchers, program):
		r.readBatch(c, args)
	case program == "make" && len(args) == 1:
		r.readRecipe(c, makefile.Read(r.tree, r.dir, args[0]))
	case (program == "sh" || program == "bash") && len(args) == 1:
		r.readFile(c, Unquote(args[0]))
	case path.Ext(program) == ".sh" && len(args) == 0:
		r.readFile(c, Unquote(words[0]))
	case program == "concurrently":
		r.readConcurrent(c, args)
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

// readRecipe reads the lines of a Makefile's target that can be worked out.
func (r *scriptReader) readRecipe(c Command, recipe makefile.Recipe) {
	for _, setting := range recipe.Settings {
		if name, value, _ := strings.Cut(setting, "="); !strings.Contains(value, makefile.Unknown) {
			c = c.withSettings([]string{name + "=" + report.ShellWord(value)})
		}
	}
	for _, line := range recipe.Lines {
		if !strings.Contains(line, makefile.Unknown) {
			r.readOnce(c, line)
		}
	}
}

// computes matches what makes a shell script more than a list of commands.
var computes = regexp.MustCompile(`(?m)^\s*(if|for|while|case|function|\w+\(\))\b|\$\{?\w|^\s*\w+=\S*$`)

// readFile reads a shell script of the package's, if that is a plain list of commands.
func (r *scriptReader) readFile(c Command, name string) {
	if text := string(r.text(name)); !computes.MatchString(text) {
		r.readOnce(c, strings.NewReplacer(`"$@"`, "", "$@", "").Replace(text))
	}
}

// readOnce reads some lines, unless they are being read already.
func (r *scriptReader) readOnce(c Command, text string) {
	if !slices.Contains(r.open, text) {
		r.open = append(r.open, text)
		r.readLine(text, c)
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *scriptReader) isInstalledProgram(word string) bool {
	installed := strings.Contains(word, "node_modules/") || strings.Contains(word, "$(")
	return installed && slices.Contains(r.programs, programOf(word))
}

// readWrapped skips a wrapper's own arguments, which end at the first program that is known.
func (r *scriptReader) readWrapped(c Command, wrapper string, args []string) {
	known := slices.Concat(r.programs, wrappers, setters, loaders, managers, batchers, spreaders, []string{"node"})
	at := slices.IndexFunc(args, func(word string) bool { return slices.Contains(known, programOf(word)) })
	if at < 0 {
		return
	}
	words := args[at:]
	// Around a script, it may hold several commands to one threshold.
	if (wrapper == "c8" || wrapper == "nyc") && slices.Contains(r.programs, programOf(words[0])) {
		c.Meter = append([]string{wrapper}, args[:at]...)
	}
	switch {
	case slices.Contains(loaders, wrapper):
		c = c.withSettings([]string{strings.Join(append([]string{wrapper}, args[:at]...), " ")})
	case wrapper == "nyc":
		for _, module := range r.nycRequires(args[:at]) {
			c.Args = append(slices.Clone(c.Args), "--require="+module)
		}
	case wrapper == "istanbul":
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
	own := rest // the manager's, and not the script's
	if at := slices.Index(rest, "--"); at >= 0 {
		own = rest[:at]
	}
	isScript := r.Scripts[name] != ""
	switch {
	case name == "exec":
		r.readCommand(c, withoutDashes(rest))
	case otherPackages.MatchString(name),
		strings.HasPrefix(name, "-") && slices.ContainsFunc(own, otherPackages.MatchString),
		(isScript || strings.HasPrefix(name, "test")) && slices.ContainsFunc(own, npmPackages.MatchString):
		r.spread = append(r.spread, Command{Settings: c.Settings, Args: args})
	case isScript:
		r.readScript(name, c, withoutDashes(rest))
	case len(name) > 2 && name[0] == '/' && name[len(name)-1] == '/': // pnpm takes a pattern
		pattern, err := regexp.Compile(name[1 : len(name)-1])
		r.readScripts(c, func(script string) bool { return err == nil && pattern.MatchString(script) })
	default:
		r.readCommand(c, args)
	}
}

func (r *scriptReader) readBatch(c Command, patterns []string) {
	for _, pattern := range patterns {
		// A star stands for one part of a name such as "test:unit:fast", and two for any number.
		stars := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^:]*`)
		r.readScripts(c, regexp.MustCompile("^"+stars.Replace(regexp.QuoteMeta(Unquote(pattern)))+"$").MatchString)
	}
}

func (r *scriptReader) readScripts(c Command, matches func(name string) bool) {
	for _, name := range slices.Sorted(maps.Keys(r.Scripts)) {
		if matches(name) {
			r.readScript(name, c, nil)
		}
	}
}

// readConcurrent reads the arguments of concurrently: whole commands in quotes, or scripts as in "npm:test:*".
func (r *scriptReader) readConcurrent(c Command, args []string) {
	for _, arg := range args {
		if manager, pattern, short := strings.Cut(Unquote(arg), ":"); short && slices.Contains(managers, manager) {
			r.readBatch(c, []string{strings.ReplaceAll(pattern, "*", "**")})
		} else if len(arg) > 2 && (arg[0] == '"' || arg[0] == '\'') {
			r.readLine(arg[1:len(arg)-1], c)
		}
	}
}
