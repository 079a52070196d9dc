package command

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A recipe is what a source has for its tests.
type recipe struct {
	file      string
	lines     []string // for a shell, with the source's own variables filled in
	settings  []string
	elsewhere bool // they run in another folder
	installs  bool // they run in an environment that is made for them
}

// sources are in the order in which they are asked. Tox is last, since it is made for environments of its own.
var sources = []func(folder) recipe{
	makeTarget,
	task("poe.tasks", "poe.env"),
	task("pdm.scripts", "pdm.scripts._.env"),
	task("taskipy.tasks", ""),
	task("hatch.envs.default.scripts", "hatch.envs.default.env-vars"),
	task("hatch.envs.test.scripts", "hatch.envs.test.env-vars"),
	toxINI,
	toxTOML("tox.toml", "env_run_base"),
	toxTOML("pyproject.toml", "tool.tox.env_run_base"),
	usualScript,
}

// maxDepth bounds how far one name is followed to another.
const maxDepth = 8

func makeTarget(f folder) recipe {
	r := makefile.Read(f.tree, f.dir, "test", "tests")
	return recipe{file: makefile.Name, lines: r.Lines, settings: r.Settings}
}

// envFile returns the settings in a file of them, which git may ignore.
func (f folder) envFile(name string) []string {
	if isUnknown(name) {
		return []string{unknown}
	}
	return textfile.Settings(f.tree.Text(path.Join(f.dir, name)))
}

// A table is part of a TOML file. Its tools allow several forms for each key.
type table = map[string]any

func (f folder) table(file, keys string) table {
	var t table
	_ = toml.Unmarshal([]byte(f.text(file)), &t) // one that is not sound states nothing
	for key := range strings.SplitSeq(keys, ".") {
		t, _ = t[key].(table)
	}
	return t
}

// settingsIn reads a table of variables.
func settingsIn(value any) (settings []string) {
	t, _ := value.(table)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		text := fmt.Sprint(t[name])
		if _, computed := t[name].(table); computed {
			text = unknown
		}
		settings = append(settings, name+"="+fillBraces(text))
	}
	return settings
}

// filesIn returns the settings of the files that a table of pdm or poe names.
func (f folder) filesIn(t table) (settings []string) {
	for _, value := range []any{t["env_file"], t["envfile"]} {
		names, isList := value.([]any)
		if options, ok := value.(table); ok {
			names = []any{options["override"]}
		} else if !isList && value != nil {
			names = []any{value}
		}
		for _, name := range names {
			text, _ := name.(string)
			settings = append(settings, f.envFile(cmp.Or(text, unknown))...)
		}
	}
	return settings
}

// task returns the source for the task "test" in a table below [tool], whose variables are in another.
func task(tasksKey, settingsKey string) func(folder) recipe {
	return func(f folder) recipe {
		r := recipe{file: "pyproject.toml"}
		tasks := f.table(r.file, "tool."+tasksKey)
		if tasks["test"] == nil {
			return r
		}
		shared, _ := tasks["_"].(table) // pdm's; poe has them above its tasks
		tool, _, _ := strings.Cut(tasksKey, ".")
		r.settings = slices.Concat(f.filesIn(shared), f.filesIn(f.table(r.file, "tool."+tool)),
			settingsIn(f.table(r.file, "tool."+settingsKey)))
		var add func(value any, depth int)
		add = func(value any, depth int) {
			switch value := value.(type) {
			case string:
				if depth > 0 && depth < maxDepth && tasks[value] != nil {
					add(tasks[value], depth+1)
				} else {
					r.lines = append(r.lines, fillBraces(value))
				}
			case []any:
				for _, step := range value {
					add(step, depth+1)
				}
			case table:
				r.settings = slices.Concat(r.settings, f.filesIn(value), settingsIn(value["env"]))
				r.elsewhere = r.elsewhere || value["cwd"] != nil || value["working_dir"] != nil
				if words, ok := value["cmd"].([]any); ok {
					r.lines = append(r.lines, lineOf(words))
				} else if line, ok := value["cmd"].(string); ok {
					r.lines = append(r.lines, fillBraces(strings.ReplaceAll(line, "\n", " ")))
				}
				add(value["shell"], depth)
				for _, key := range []string{"sequence", "composite", "ref"} {
					add(value[key], depth+1)
				}
			}
		}
		add(tasks["test"], 0)
		return r
	}
}

// lineOf quotes a list of words. Tox has a table among them for the user's own arguments.
func lineOf(words []any) (line string) {
	for _, word := range words {
		if t, ok := word.(table); !ok {
			line += " '" + strings.ReplaceAll(fillBraces(fmt.Sprint(word)), "'", `'\''`) + "'"
		} else if defaults, _ := t["default"].([]any); t["replace"] == "posargs" {
			line += lineOf(defaults)
		} else {
			line += " " + unknown
		}
	}
	return line
}

var braces = regexp.MustCompile(`\$?\{[^{}]*\}`)

// fillBraces fills in the placeholders of tox, hatch and pdm, as when the user gives no arguments.
func fillBraces(text string) string {
	for range maxDepth {
		text = braces.ReplaceAllStringFunc(text, func(use string) string {
			name, rest, _ := strings.Cut(use[1:len(use)-1], ":")
			switch {
			case use[0] == '$': // the shell's own
				return use
			case name == "posargs" || name == "args":
				return rest
			case name == "env":
				_, fallback, _ := strings.Cut(rest, ":")
				return fallback
			case name == "tty":
				return ""
			case name == "" && rest == "":
				return ":"
			}
			known := map[string]string{"toxinidir": ".", "tox_root": ".", "root": ".", "/": "/"}
			return cmp.Or(known[name], unknown)
		})
	}
	return text
}

var (
	toxSection   = regexp.MustCompile(`(?m)^\[(.+)\]\s*\n((?:[^\[\n].*\n|\n)*)`)
	toxReference = regexp.MustCompile(`\{\[[^\]]+\]\w+\}`)
	toxKey       = regexp.MustCompile(`(?m)^(\w+)[ \t]*[=:](.*\n(?:[ \t#;].*\n|\n)*)`)
	// toxCondition starts a line that is only for some environments.
	toxCondition = regexp.MustCompile(`^[\w{}!,.-]+:\s`)
)

func toxINI(f folder) recipe {
	r := recipe{file: "tox.ini", installs: true}
	text := f.text(r.file)
	if embedded, _ := f.table("pyproject.toml", "tool.tox")["legacy_tox_ini"].(string); text == "" {
		r.file, text = "pyproject.toml", embedded
	}
	var keys [][]string
	values := map[string]string{} // by the form in which another key refers to them
	for _, section := range toxSection.FindAllStringSubmatch(makefile.JoinLines(text)+"\n", -1) {
		for _, key := range toxKey.FindAllStringSubmatch(section[2], -1) {
			if values["{["+section[1]+"]"+key[1]+"}"] = strings.TrimSpace(key[2]); section[1] == "testenv" {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		for range maxDepth {
			key[2] = toxReference.ReplaceAllStringFunc(key[2], func(use string) string { return cmp.Or(values[use], unknown) })
		}
		for line := range strings.Lines(key[2]) {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' || line[0] == ';' || toxCondition.MatchString(line) {
				continue
			}
			line = fillBraces(strings.ReplaceAll(line, "[]", ""))
			switch name, value, isSetting := strings.Cut(line, "="); strings.ReplaceAll(key[1], "_", "") {
			case "commands":
				r.lines = append(r.lines, strings.TrimLeft(line, "- "))
			case "changedir":
				r.elsewhere = line != "."
			case "setenv":
				if isSetting {
					r.settings = append(r.settings, strings.TrimSpace(name)+"="+strings.TrimSpace(value))
				} else if file, isFile := strings.CutPrefix(line, "file|"); isFile {
					r.settings = append(r.settings, f.envFile(file)...)
				} else {
					r.settings = append(r.settings, unknown)
				}
			}
		}
	}
	return r
}

func toxTOML(file, keys string) func(folder) recipe {
	return func(f folder) recipe {
		t := f.table(file, keys)
		r := recipe{file: file, elsewhere: t["change_dir"] != nil, installs: true}
		for _, setting := range settingsIn(t["set_env"]) {
			if name, isFile := strings.CutPrefix(setting, "file="); isFile {
				r.settings = append(r.settings, f.envFile(name)...)
			} else {
				r.settings = append(r.settings, setting)
			}
		}
		commands, _ := t["commands"].([]any)
		for _, command := range commands {
			words, _ := command.([]any)
			r.lines = append(r.lines, lineOf(words))
		}
		return r
	}
}

// usualScript is the one with which a reusable Django app runs its tests.
func usualScript(folder) recipe {
	return recipe{file: "runtests.py", lines: []string{"python runtests.py"}}
}
