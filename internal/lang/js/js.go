// Package js is JavaScript and TypeScript as a [lang.Language]. Its runners are in the packages below.
//
// Node runs the programs in four folders: find has the mutation operators, run has the probes of a recording and
// the server that keeps a runner warm, search looks for witnesses, and write drafts tests.
package js

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Runner is one of this language's.
type Runner interface {
	lang.Runner
	// Evidence says how surely a package uses it.
	Evidence(Package) Evidence
	// DeclaredBy reports whether it is meant to be started in a package's folder, whatever the files there are named.
	DeclaredBy(Package) bool
}

// A BuiltIn runner is a module of Node, so no package has to name it.
type BuiltIn interface {
	// Module is what its tests import.
	Module() string
}

// Language is JavaScript and TypeScript with some runners.
type Language struct {
	interpreted.Language
	runners []Runner
}

// New returns the language with its runners.
func New(runners ...Runner) *Language { return &Language{runners: runners} }

func (*Language) Name() string            { return "JavaScript and TypeScript" }
func (*Language) Syntax() source.Language { return source.Script }
func (*Language) ProjectFiles() []string  { return []string{"package.json"} }

func (l *Language) Runners() (all []lang.Runner) {
	for _, r := range l.runners {
		all = append(all, r)
	}
	return all
}

// SuiteOf takes the nearest folder that has a runner, by the config or by its package's own signs.
func (l *Language) SuiteOf(_ context.Context, env *lang.Env, file string) (runner, dir string) {
	dir, _ = layout.Above(path.Dir(file), func(dir string) bool {
		for _, c := range env.Config.Suites {
			if c.Dir == dir && lang.LanguageOfRunner(c.Runner) == l {
				runner = c.Runner
				return true
			}
		}
		p, best := ReadPackage(env.Layout, dir), Unused
		for _, r := range l.runners {
			if evidence := r.Evidence(p); evidence > best {
				runner, best = r.Name(), evidence
			}
		}
		return runner != ""
	})
	if runner != "" {
		return runner, dir
	}
	return l.importedRunner(env.Layout, file)
}

// sampleFolder matches the path of a package that is data for tests, or a pattern for new projects.
var sampleFolder = regexp.MustCompile(`(^|/)(_*(testdata|fixtures?|mocks|templates?)_*/|_*tests?_*/.*/)`)

// DeclaringFiles implements [lang.SuiteDeclarer].
func (l *Language) DeclaringFiles() []string { return l.ProjectFiles() }

// DeclaredRunners returns the runners that are meant to be started beside a package.json.
func (l *Language) DeclaredRunners(tree *layout.Layout, manifest string) (names []string) {
	if sampleFolder.MatchString(manifest) {
		return nil
	}
	p := ReadPackage(tree, path.Dir(manifest))
	for _, r := range l.runners {
		if r.DeclaredBy(p) {
			names = append(names, r.Name())
		}
	}
	return names
}

// importedRunner returns the built-in runner that a file imports, by itself or through a helper, and its package.
func (l *Language) importedRunner(tree *layout.Layout, file string) (runner, dir string) {
	dir, _ = packageOf(tree, file)
	for _, r := range l.runners {
		builtIn, ok := r.(BuiltIn)
		if !ok || tree.Text(file) == nil {
			continue
		}
		imports := func(file string) bool {
			return bytes.Contains(tree.Text(file), []byte(builtIn.Module()))
		}
		if imports(file) || slices.ContainsFunc(tree.Imported(file), imports) {
			return r.Name(), dir
		}
	}
	return "", "."
}

// packageOf returns the nearest folder above a file that has a package.json, or else the root.
func packageOf(tree *layout.Layout, file string) (dir string, found bool) {
	return layout.Above(path.Dir(file), func(dir string) bool { return tree.Has(path.Join(dir, "package.json")) })
}

func (*Language) Environments(string) []string { return nil }
func (*Language) Advice(string) string         { return "" }

// Separator stands between a test's file, its groups and its title.
const Separator = " > "

// Names is the part of a [lang.Runner] that deals with tests named as in "file.js > group > title".
type Names struct{}

func (Names) Identify(_ *lang.Suite, test string) lang.TestID { return lang.SplitName(test, Separator) }
func (Names) NameOf(_ *lang.Suite, d *source.Decl) string     { return lang.QualifiedName(d, Separator) }

// Locate goes by the line that the runner gives, since a title may be computed. Failing that it goes by the titles.
func (Names) Locate(tree *layout.Layout, _ *lang.Suite, test runner.Test) *source.Decl {
	id := lang.SplitName(test.Name, Separator)
	f := tree.Source(id.File)
	if f == nil {
		return nil
	}
	if d := f.Around(test.Line); test.File == f.Path && test.Line > 0 && d.Role != source.Named && d != f.Root {
		return d
	}
	return lang.Descend(f.Root, id.Path)
}
