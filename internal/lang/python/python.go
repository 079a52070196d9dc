// Package python is Python as a [lang.Language]. Its runners are in the packages below.
//
// The project's own interpreter runs the programs in four folders: find has the mutation operators, run has the probes
// of a recording and what makes a run of a mutant quick, search looks for witnesses, and suggest drafts tests.
package python

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// An Alternative is a runner that is taken only on signs of it, or by the config.
type Alternative interface {
	lang.Runner
	// Detect reports whether it is the runner of the project around a file, and returns the folder to start it in.
	Detect(ctx context.Context, env *lang.Env, file string) (dir string, found bool)
}

// Language is Python with some runners.
type Language struct {
	interpreted.Language
	usual        lang.Runner
	alternatives []Alternative
}

// New returns the language with its runners. A project has the usual one unless another is detected.
func New(usual lang.Runner, alternatives ...Alternative) *Language {
	return &Language{usual: usual, alternatives: alternatives}
}

func (*Language) Name() string            { return "Python" }
func (*Language) Syntax() source.Language { return source.Python }
func (*Language) ProjectFiles() []string  { return projectFiles }

func (l *Language) Runners() []lang.Runner {
	all := []lang.Runner{l.usual}
	for _, r := range l.alternatives {
		all = append(all, r)
	}
	return all
}

// SuiteOf takes the runner of a file's project.
func (l *Language) SuiteOf(ctx context.Context, env *lang.Env, file string) (runner, dir string) {
	project := ProjectOf(env, file)
	for _, r := range l.alternatives {
		if project.Runner == r.Name() {
			return r.Name(), project.Dir
		} else if project.Runner != "" {
			continue
		}
		if dir, found := r.Detect(ctx, env, file); found {
			return r.Name(), dir
		}
	}
	return l.usual.Name(), project.Dir
}

func (*Language) Environments(root string) []string { return syntax.Environments(root, root) }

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
