package command

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
)

// commandsIn returns the starts of a runner in a recipe.
func (f folder) commandsIn(r recipe) (found []Command) {
	for _, line := range r.lines {
		file, err := syntax.NewParser().Parse(strings.NewReader(line), r.file)
		if err != nil {
			continue
		}
		exported, elsewhere := r.settings, r.elsewhere
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DeclClause:
				exported = slices.Concat(exported, settingsOf(node.Args))
			case *syntax.CallExpr:
				words, err := expand.Fields(makefile.Expansion(), node.Args...)
				if err != nil || len(words) == 0 {
					return false
				}
				if (words[0] == "." || words[0] == "source") && len(words) > 1 && path.Base(words[1]) != "activate" {
					exported = slices.Concat(exported, f.envFile(words[1]))
				}
				elsewhere = elsewhere || words[0] == "cd" || words[0] == "pushd" || slices.Contains(words, "--directory")
				c := f.commandOf(slices.Concat(exported, settingsOf(node.Assigns)), words)
				if c.Kind != None && !elsewhere {
					found = append(found, c)
				} else if c.Kind != None && c.Kind != Doctest {
					found = append(found, Command{Kind: Elsewhere, Partial: true})
				}
				return false
			}
			return true
		})
	}
	return found
}

func settingsOf(assigns []*syntax.Assign) (settings []string) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Value == nil {
			continue
		}
		value, err := expand.Literal(makefile.Expansion(), assign.Value)
		if err != nil {
			value = unknown
		}
		settings = append(settings, assign.Name.Value+"="+value)
	}
	return settings
}

var (
	// launcher matches a program that may start a runner on this machine, and makes no difference to its result.
	launcher = regexp.MustCompile(`^(python[\d.]*|coverage|env|uv|poetry|pdm|hatch|pipenv|rye|-m|` + unknown + `)$`)
	setting  = regexp.MustCompile(`^\w+=`)
	// pythonFlags has the setting that does the same as each.
	pythonFlags = map[string]string{
		"-O": "PYTHONOPTIMIZE=1", "-OO": "PYTHONOPTIMIZE=2", "-Xdev": "PYTHONDEVMODE=1", "-Xutf8": "PYTHONUTF8=1",
	}
	// otherPythonFlag matches the rest of those that can change a result, and that leave the hooks their variables.
	otherPythonFlag = regexp.MustCompile(`^-(bb?|s|P|X.+)$`)
	isPython        = regexp.MustCompile(`(^|/)python[\d.]*$`)
	// startsUnittest matches the call by which a script runs tests.
	startsUnittest = regexp.MustCompile(`\b(unittest\.main|TextTestRunner)\(`)
	// startsDjango matches the text of a script that runs Django's tests.
	startsDjango = regexp.MustCompile(`(?s)\bdjango\b.*(\.run_tests\(|(execute_from_command_line|call_command)\()`)
)

// commandOf looks for a runner among the words of a command, after any launchers and their flags.
func (f folder) commandOf(settings, words []string) Command {
	c := Command{Settings: settings}
	var filters []string
	for at, word := range words {
		name, before, args := path.Base(word), words[max(0, at-1)], words[at+1:]
		isTest := len(args) > 0 && args[0] == "test"
		switch {
		case before == "--env-file":
			c.Settings = append(c.Settings, f.envFile(word)...)
		case slices.Contains([]string{"--with", "--group", "--extra", "--source"}, before):
		case name == "pytest" || name == "py.test":
			args = append(c.takeAddopts(), args...)
			return f.withArguments(c, Pytest, args)
		case word == "unittest" && before == "-m":
			return f.withArguments(c, Unittest, args)
		case word == "doctest" && before == "-m":
			isPattern := func(arg string) bool { return strings.ContainsAny(arg, "*?[") }
			c = f.withArguments(c, Doctest, args)
			c.Partial = c.Partial || slices.ContainsFunc(args, isPattern)
			return c
		case isTest && (word == "django" && before == "-m" || strings.TrimSuffix(name, ".py") == "django-admin"):
			return f.withArguments(c, Django, args[1:])
		case name == "manage.py" && isTest && strings.Contains(f.text(word), "django"):
			c.Script = word
			return f.withArguments(c, Django, args[1:])
		case strings.Contains(name, "test") && path.Ext(name) == ".py" && startsDjango.MatchString(f.text(word)) &&
			!strings.Contains(f.text(word), "pytest"):
			c.Script = word
			return f.withArguments(c, DjangoScript, args)
		case at > 0 && path.Ext(name) == ".py" && (len(args) == 0 || strings.Contains(name, "test")) &&
			(!slices.Contains(words[:at], "-m") || slices.Contains(words[:at], "run")) &&
			startsUnittest.MatchString(f.text(word)):
			c.Script = word
			return f.withArguments(c, Unittest, args)
		case at == 0 && !launcher.MatchString(name), word == "install", word == "add", word == "pip":
			return Command{}
		case before == "-W" || strings.HasPrefix(word, "-W") && word != "-W":
			filters = append(filters, strings.TrimPrefix(word, "-W"))
			c.Settings = append(c.Settings, warnings+strings.Join(filters, ","))
		case pythonFlags[word] != "" || pythonFlags[before+word] != "":
			c.Settings = append(c.Settings, cmp.Or(pythonFlags[word], pythonFlags[before+word]))
		case before == "-X":
			c.Flags = append(c.Flags, before+word)
		case otherPythonFlag.MatchString(word) && slices.ContainsFunc(words[:at], isPython.MatchString):
			c.Flags = append(c.Flags, word)
		case setting.MatchString(word):
			c.Settings = append(c.Settings, word)
		}
	}
	return Command{}
}

// takeAddopts takes the setting away that holds more of pytest's arguments, and returns those.
func (c *Command) takeAddopts() (words []string) {
	c.Settings = slices.DeleteFunc(c.Settings, func(setting string) bool {
		text, found := strings.CutPrefix(setting, "PYTEST_ADDOPTS=")
		if found {
			var err error
			if words, err = shell.Fields(text, func(string) string { return "" }); err != nil {
				words = []string{unknown}
			}
		}
		return found
	})
	return words
}
