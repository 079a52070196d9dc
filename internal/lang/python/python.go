// Package python is Python as a [lang.Language]. Its runners are in the packages below.
//
// The project's own interpreter runs the programs in two folders: find has the mutation operators,
// and run has the probes of a recording and what makes a run of a mutant quick.
package python

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/script"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Language is Python with some runners.
type Language struct {
	script.Interpreted
	runners []lang.Runner
}

// New returns the language with its runners.
func New(runners ...lang.Runner) *Language { return &Language{runners: runners} }

func (*Language) Name() string             { return "Python" }
func (*Language) Syntax() source.Language  { return source.Python }
func (*Language) ProjectFiles() []string   { return []string{"pyproject.toml", "pytest.ini", "setup.py"} }
func (l *Language) Runners() []lang.Runner { return l.runners }

// SuiteOf takes the nearest folder that is a configured suite's, or that holds a project's settings.
func (l *Language) SuiteOf(_ context.Context, env *lang.Env, file string) (runner, dir string) {
	runner = l.runners[0].Name()
	dir, _ = layout.Above(path.Dir(file), func(dir string) bool {
		for _, c := range env.Config.Suites {
			if c.Dir == dir && (c.Runner == "" || lang.LanguageOfRunner(c.Runner) == l) {
				runner = cmp.Or(c.Runner, runner)
				return true
			}
		}
		return hasSettings(env.Layout, dir)
	})
	return runner, dir
}

func hasSettings(tree *layout.Layout, dir string) bool {
	names := []string{"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "setup.py"}
	return slices.ContainsFunc(names, func(name string) bool { return tree.Has(path.Join(dir, name)) }) ||
		bytes.Contains(tree.Text(path.Join(dir, "tox.ini")), []byte("[pytest]"))
}

func (*Language) Environments(root string) []string { return Environments(root, root) }

// Artifacts returns the bytecode of the user's files. A Python that has imported one of those once reads only that.
func (*Language) Artifacts(env *lang.Env, files []string) lang.Artifacts {
	caches := map[string]string{}
	for _, file := range files {
		dir := env.Repo.Path(path.Join(path.Dir(file), "__pycache__"))
		names, _ := doublestar.Glob(os.DirFS(dir), layout.Stem(file)+".*.pyc") // a name that is no pattern has none
		for _, name := range names {
			caches[filepath.Join(dir, name)] = env.Repo.Path(file)
		}
	}
	return lang.Artifacts{Caches: caches}
}

func (*Language) Advice(message string) string {
	if !strings.Contains(message, "ModuleNotFoundError") {
		return ""
	}
	return "\nIf it only needs installing, do that in a virtual environment inside the project, " +
		"or in the active one; for your own code, pip install -e ."
}

// Separator stands between a test's file, its classes and its function.
const Separator = "::"

// Names is the part of a [lang.Runner] that deals with tests named as in "file.py::Class::test[parameters]".
type Names struct{}

func (Names) Identify(_ *lang.Suite, test string) lang.TestID { return lang.SplitName(test, Separator) }
func (Names) NameOf(_ *lang.Suite, d *source.Decl) string     { return lang.QualifiedName(d, Separator) }

func (Names) Locate(tree *layout.Layout, _ *lang.Suite, test runner.Test) *source.Decl {
	id := lang.SplitName(test.Name, Separator)
	f := tree.Source(id.File)
	if f == nil {
		return nil
	}
	name, _, _ := strings.Cut(id.Short, "[")
	return lang.Descend(f.Root, strings.Split(name, Separator))
}
