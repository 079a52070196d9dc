// Package command reads a Python project's own test command from the places where that is usually stated.
// Nothing is run: what only a shell or another program could work out is unknown.
//
// sources.go has the places, shell.go finds a runner in a line, and arguments.go sorts its arguments out.
package command

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
)

// A Kind is a way to run tests.
type Kind int

const (
	None Kind = iota
	Pytest
	Unittest
	Django       // its command "test", through manage.py or django-admin
	DjangoScript // a script of the project's that starts Django's runner, such as runtests.py
	Elsewhere    // any of them in another folder, which says nothing of this one
	Doctest      // python -m doctest, which is only ever a step
)

// A Command is how a project starts its runner, in its own folder.
type Command struct {
	Kind   Kind
	Source string   // the file that states it
	Script string   // the file that Python runs, if the project has one that starts Django or unittest
	Args   []string // less those that only shape the runner's report
	// Coverage and Workers are the options of pytest-cov and pytest-xdist that can change the result. Args lacks them.
	Coverage, Workers []string
	Settings          []string // as in NAME=value
	Flags             []string // for Python itself, where no setting does the same
	// Partial is set if something that could bear on the result is not known. Args is then empty, or a setting missing.
	Partial bool
	// Steps are further runs of tests, which only the project's own command has. Each is of its kind, or a Doctest.
	Steps []Command
}

const unknown = makefile.Unknown

// warnings starts the setting that stands for Python's own -W flags.
const warnings = "PYTHONWARNINGS="

func isUnknown(word string) bool { return strings.Contains(word, unknown) }

// A folder is a project's.
type folder struct {
	tree *layout.Layout
	dir  string
}

func (f folder) text(name string) string {
	if file := path.Join(f.dir, name); f.tree.Has(file) {
		return strings.ReplaceAll(string(f.tree.Text(file)), "\r\n", "\n")
	}
	return ""
}

// has reports whether a word names one of the repository's files, or a folder with some.
func (f folder) has(word string) bool {
	place := path.Join(f.dir, word)
	at, _ := slices.BinarySearch(f.tree.Files, place+"/")
	return place == "." || f.tree.Has(place) || at < len(f.tree.Files) && layout.Within(place, f.tree.Files[at])
}

// Of returns the command of the project in a folder, from the first source that starts a known runner.
func Of(tree *layout.Layout, dir string) Command {
	f := folder{tree, dir}
	for _, read := range sources {
		r := read(f)
		var runners, doctests []Command
		for _, c := range f.commandsIn(r) {
			c.Settings = slices.DeleteFunc(c.Settings, func(setting string) bool {
				// Which warnings arise depends on what is installed, and tox has chosen that itself.
				return ownSetting.MatchString(setting) || r.installs && strings.HasPrefix(setting, warnings)
			})
			c.Partial = c.Partial || slices.ContainsFunc(c.Settings, isUnknown)
			if c.Settings = slices.DeleteFunc(c.Settings, isUnknown); c.Kind == Doctest {
				doctests = append(doctests, c)
			} else {
				runners = append(runners, c)
			}
		}
		if len(runners) > 0 {
			c := f.merge(runners)
			c.Source = path.Join(dir, r.file)
			c.Steps = slices.DeleteFunc(append(c.Steps, doctests...), func(step Command) bool {
				return step.Partial || step.Kind != c.Kind && step.Kind != Doctest
			})
			return c
		}
	}
	return Command{}
}

// ownSetting matches those that are for other tools, or that say where a run takes place.
var ownSetting = regexp.MustCompile(`^(PATH|HOME|TMPDIR|PWD|VIRTUAL_ENV|PYTHON(HOME|PYCACHEPREFIX|DONTWRITEBYTECODE)|` +
	`(COVERAGE|COV_CORE|PIP|UV|TOX|PLUMBLINE)_\w+)=`)

// merge makes one command of all that a source has. If they differ in more than their files, it has no arguments,
// and they are its steps. Pytest needs none for other arguments, since it takes all tests when it has none.
func (f folder) merge(commands []Command) Command {
	c := commands[0]
	for _, other := range commands[1:] {
		alike := other.Kind == c.Kind && other.Script == c.Script && slices.Equal(other.Settings, c.Settings) &&
			slices.Equal(other.Flags, c.Flags)
		if alike && slices.Equal(other.Args, c.Args) {
			c.Partial = c.Partial || other.Partial
		} else if args, ok := f.unite(c.Args, other.Args); ok && alike && c.Kind == Pytest && !c.Partial && !other.Partial {
			c.Args, c.Coverage = args, nil
		} else {
			c.Args, c.Coverage, c.Workers, c.Partial = nil, nil, nil, true
			if !alike || c.Kind != Pytest {
				c.Steps = commands
			}
		}
	}
	if c.Kind == Unittest && len(c.Steps) > 0 {
		c.Script = ""
	}
	return c
}
