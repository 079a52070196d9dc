package python

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

var (
	packageFiles = []string{"pyproject.toml", "setup.cfg", "setup.py"}
	projectFiles = append([]string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini"}, packageFiles...)
	ofUnittest   = []command.Kind{command.Unittest, command.Django}
	// samplesFolder matches the name of one whose projects are the data or the examples of a project around them.
	samplesFolder = regexp.MustCompile(`^(tests?|testing|test_?data|fixtures|examples?|samples|templates?|docs?)$|\{\{`)
)

// A Project is a folder that is a configured suite's, or that holds a project's settings.
type Project struct {
	Dir    string
	Runner string // if the config names one
}

// ProjectOf returns the nearest around a file, or else the root.
func ProjectOf(env *lang.Env, file string) (p Project) {
	p.Dir, _ = layout.Above(path.Dir(file), func(dir string) bool {
		c, found := configured(env, dir)
		p.Runner = c.Runner
		return found || isProject(env.Layout, dir)
	})
	return p
}

func configured(env *lang.Env, dir string) (config.Suite, bool) {
	for _, c := range env.Config.Suites {
		if _, own := lang.LanguageOfRunner(c.Runner).(*Language); c.Dir == dir && (own || c.Runner == "") {
			return c, true
		}
	}
	return config.Suite{}, false
}

func isProject(tree *layout.Layout, dir string) bool {
	return hasSettings(tree, dir) && !isSample(tree, dir)
}

// innerProjects returns the folders of those inside one.
func innerProjects(tree *layout.Layout, outer string) (dirs []string) {
	for _, name := range projectFiles {
		for _, file := range tree.Named(name) {
			if dir := path.Dir(file); dir != outer && layout.Within(outer, dir) && isProject(tree, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func hasSettings(tree *layout.Layout, dir string) bool {
	return tree.HasPytestSettings(dir) ||
		slices.ContainsFunc(packageFiles, func(name string) bool { return tree.Has(path.Join(dir, name)) })
}

// isSample reports whether a project lies among the tests or examples of another. Only that one's runner can take it.
func isSample(tree *layout.Layout, dir string) bool {
	holdsSamples := func(above string) bool { return samplesFolder.MatchString(path.Base(above)) }
	samples, _ := layout.Above(path.Dir(dir), holdsSamples)
	_, inProject := layout.Above(path.Dir(samples), func(above string) bool { return hasSettings(tree, above) })
	return samples != "." && inProject
}

// IsDeclared reports whether something in a folder says that pytest is started there, and not in a project around it.
func IsDeclared(env *lang.Env, dir string) bool {
	_, inConfig := configured(env, dir)
	home := env.Repo.Path(dir)
	environments := syntax.Environments(env.Repo.Root, home)
	return inConfig || statesPytest(env.Layout, dir) || len(environments) > 0 && filepath.Dir(environments[0]) == home
}

func statesPytest(tree *layout.Layout, dir string) bool {
	return tree.HasPytestSettings(dir) || command.Of(tree, dir).Kind == command.Pytest
}

// DeclaringFiles implements [lang.SuiteDeclarer].
func (*Language) DeclaringFiles() []string { return append([]string{"Makefile"}, projectFiles...) }

// DeclaredRunners implements [lang.SuiteDeclarer]. Settings or a command may name doctests, or files of any name.
func (l *Language) DeclaredRunners(tree *layout.Layout, file string) []string {
	switch dir := path.Dir(file); {
	case isSample(tree, dir):
	case statesPytest(tree, dir):
		return []string{l.usual.Name()}
	case len(l.alternatives) > 0 && slices.Contains(ofUnittest, command.Of(tree, dir).Kind):
		return []string{l.alternatives[0].Name()}
	}
	return nil
}
