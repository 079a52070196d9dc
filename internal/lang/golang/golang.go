// Package golang is Go as a [lang.Language], with go test as its runner.
//
//   - golang.go and modules.go find the modules and their packages.
//   - runner.go runs a package's tests as they are, and testbuild.go builds them.
//   - strict.go adds what go test and the Makefile would, and makefile.go reads that.
//   - binary.go has what makes a test binary be built and started as go test would.
//   - mutants.go finds the mutants, build.go builds them all at once, and run.go runs one.
//   - target.go describes the mutants and their tests to the engine, and inputs.go says what a result depends on.
package golang

import (
	"bytes"
	"cmp"
	"context"
	"go/build"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Language is Go.
type Language struct{}

func (Language) Name() string            { return "Go" }
func (Language) Syntax() source.Language { return source.Go }
func (Language) ProjectFiles() []string  { return []string{"go.mod"} }
func (Language) Runners() []lang.Runner  { return []lang.Runner{Runner{}} }
func (Language) Compiled() bool          { return true }

func (Language) Environments(string) []string                 { return nil }
func (Language) Artifacts(*lang.Env, []string) lang.Artifacts { return lang.Artifacts{} }
func (Language) Advice(string) string                         { return "" }

// SuiteOf takes a file's package, unless it lies in no module or the go command would ignore it.
func (Language) SuiteOf(_ context.Context, env *lang.Env, file string) (runner, dir string) {
	if moduleOf(env.Layout, file) == "" {
		return "", path.Dir(file)
	}
	return runnerName, path.Dir(file)
}

// moduleOf returns the folder of the module that builds a file, or "".
func moduleOf(tree *layout.Layout, file string) string {
	if source.LanguageOf(file) != source.Go || isHidden(file) || (Language{}).Ignores(tree, file) {
		return ""
	}
	if importPath, module := tree.ImportPath(path.Dir(file)); importPath != "" {
		return module
	}
	return ""
}

func isHidden(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return part == "testdata" || part[0] == '_' || part[0] == '.'
	})
}

// Ignores implements [lang.Ignorer], for the files of a module that "./..." passes over: by a name, or by go.mod.
func (Language) Ignores(tree *layout.Layout, file string) bool {
	_, module := tree.ImportPath(path.Dir(file))
	if module == "" {
		return false
	}
	file = strings.TrimPrefix(file, module+"/")
	text := tree.Text(path.Join(module, "go.mod"))
	if isHidden(file) || !bytes.Contains(text, []byte("ignore")) {
		return isHidden(file)
	}
	mod, err := modfile.ParseLax("go.mod", text, nil) // the go command will say what is wrong
	return err == nil && slices.ContainsFunc(mod.Ignore, func(i *modfile.Ignore) bool {
		name, fromTop := strings.CutPrefix(i.Path, "./")
		at := strings.Index("/"+file, path.Join("/", name)+"/")
		return at == 0 || at > 0 && !fromTop
	})
}

// Builds goes by the file's name and constraints, with the user's flags and with Go's own settings.
func (Language) Builds(env *lang.Env, tree *layout.Layout, file string) bool {
	c, tags, race := build.Default, env.Tags, env.Race
	_, dir := tree.ImportPath(path.Dir(file))
	if m := lang.State[modules](env).byDir[dir]; m != nil && m.project != nil {
		p := m.project
		c.GOOS, c.GOARCH, c.CgoEnabled = p.Env.GOOS, p.Env.GOARCH, p.Env.CGO_ENABLED == "1"
		tags, race = cmp.Or(tags, p.Flags.Tags), race || p.Flags.Race
	}
	c.BuildTags = strings.Fields(strings.ReplaceAll(tags, ",", " "))
	if race {
		c.BuildTags = append(c.BuildTags, "race")
	}
	c.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(tree.Text(file))), nil }
	matches, err := c.MatchFile(".", path.Base(file))
	return matches || err != nil
}

// Reaches goes by the packages that the tests link, and the data files that those name.
// Tests that can start programs reach everything.
func (Language) Reaches(tree *layout.Layout, s *lang.Suite, file string) bool {
	dirs, startsPrograms := tree.Links(s.Dir)
	linked := func(file string) bool { return slices.Contains(dirs, path.Dir(file)) }
	isData := source.LanguageOf(file) != source.Go
	return startsPrograms || linked(file) || isData && slices.ContainsFunc(tree.Readers(file), linked)
}
