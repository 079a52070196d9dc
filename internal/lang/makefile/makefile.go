// Package makefile reads the commands of a Makefile's target. It runs nothing, not even make.
package makefile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

const (
	// Name is that of the file.
	Name = "Makefile"
	// Unknown stands for text that cannot be worked out.
	Unknown = "@unknown@"
	// maxDepth bounds how far one name is followed to another.
	maxDepth = 8
)

var (
	continuation = regexp.MustCompile(`\\\n[ \t]*`)
	makeVariable = regexp.MustCompile(`(?m)^ *(export +)?(\w+)[ \t]*([:?+!]*)=[ \t]*([^#\n]*)`)
	// makeRule matches the targets, what they depend on, and their lines.
	makeRule = regexp.MustCompile(`(?m)^([\w. -]+):([^=\n#][^\n#]*)?(?:#.*)?\n` +
		`((?:(?:\t.*|#.*|(?:if|else|endif).*|)\n)*)`)
	makeInclude = regexp.MustCompile(`(?m)^ *[-s]?include +([^#\n]*)`)
	// makeExport matches a line that exports the variables that it names, or else all.
	makeExport = regexp.MustCompile(`(?m)^ *(?:export((?: +\w+)*| +\$\(shell .*)|\.EXPORT_ALL_VARIABLES *:) *$`)
	makeUse    = regexp.MustCompile(`\$\$|\$\([^()]*\)|\$\{[^{}]*\}`)
)

// A Recipe is what make would run for a target, and for those that it depends on.
type Recipe struct {
	Lines    []string // for a shell, with make's own variables filled in
	Settings []string // as in NAME=value
}

// Read returns the recipe of the first of some targets that the Makefile in a folder has.
func Read(tree *layout.Layout, dir string, targets ...string) (r Recipe) {
	text := textOf(tree, dir, Name, 0)
	values, exported := variablesIn(text)
	for _, name := range exported {
		r.Settings = append(r.Settings, name+"="+values.fill(values[name]))
	}
	rules, seen := makeRule.FindAllStringSubmatch(text, -1), map[string]bool{}
	var add func(target string)
	add = func(target string) {
		for _, rule := range rules {
			if !slices.Contains(strings.Fields(rule[1]), target) || seen[rule[0]] {
				continue
			}
			seen[rule[0]] = true
			if setting := makeVariable.FindStringSubmatch(strings.TrimSpace(rule[2])); setting != nil && setting[1] != "" {
				r.Settings = append(r.Settings, setting[2]+"="+values.fill(strings.TrimSpace(setting[4])))
			}
			for _, needed := range strings.Fields(rule[2]) {
				add(needed)
			}
			for line := range strings.Lines(rule[3]) {
				if strings.HasPrefix(line, "\t") {
					r.Lines = append(r.Lines, strings.TrimLeft(values.fill(line), "\t @-+"))
				}
			}
		}
	}
	for _, target := range targets {
		if len(seen) == 0 {
			add(target)
		}
	}
	return r
}

// variables are make's own, by their names.
type variables map[string]string

func variablesIn(text string) (values variables, exported []string) {
	values = variables{"CURDIR": ".", "PWD": "."}
	var assigned []string
	for _, m := range makeVariable.FindAllStringSubmatch(text, -1) {
		name, operator, value := m[2], m[3], strings.TrimSpace(m[4])
		if _, twice := values[name]; twice || operator == "!" { // a condition may choose
			value = Unknown
		}
		if values[name], assigned = value, append(assigned, name); m[1] != "" {
			exported = append(exported, name)
		}
	}
	for _, m := range makeExport.FindAllStringSubmatch(text, -1) {
		names := strings.Fields(m[1])
		if len(names) == 0 || strings.Contains(m[1], "$") { // that is the idiom for all the names in an included file
			names = assigned
		}
		for _, name := range names {
			if slices.Contains(assigned, name) && !slices.Contains(exported, name) {
				exported = append(exported, name)
			}
		}
	}
	return values, exported
}

// fill puts their values into a line.
func (values variables) fill(line string) string {
	for range maxDepth {
		line = makeUse.ReplaceAllStringFunc(line, func(use string) string {
			if use == "$$" {
				return use
			}
			name := use[2 : len(use)-1]
			if value, known := values[name]; known || !strings.ContainsAny(name, " :") {
				return value
			} else if line, isShell := strings.CutPrefix(name, "shell "); isShell {
				return OutputOf(line)
			}
			return Unknown
		})
	}
	return strings.ReplaceAll(line, "$$", "$")
}

// textOf returns that of a Makefile with the files that it includes, which git may ignore.
func textOf(tree *layout.Layout, dir, name string, depth int) string {
	text := strings.ReplaceAll(string(tree.Text(path.Join(dir, name))), "\r\n", "\n")
	text = JoinLines(text) + "\n"
	return makeInclude.ReplaceAllStringFunc(text, func(line string) (included string) {
		for _, file := range strings.Fields(makeInclude.FindStringSubmatch(line)[1]) {
			if strings.ContainsAny(file, "$*") || depth == maxDepth {
				included += "export INCLUDED = " + Unknown + "\n"
			} else {
				included += textOf(tree, dir, file, depth+1)
			}
		}
		return included
	})
}

// JoinLines joins each line that ends in a backslash to the next.
func JoinLines(text string) string { return continuation.ReplaceAllString(text, " ") }

var lookup = regexp.MustCompile(`^(?:which|command -v) ([\w.-]+)$`)

// OutputOf returns what stands for the output of a shell line.
func OutputOf(line string) string {
	if found := lookup.FindStringSubmatch(line); found != nil {
		return found[1]
	} else if line == "pwd" {
		return "."
	} else if line == "go list ./..." {
		return "./..."
	}
	return Unknown
}
