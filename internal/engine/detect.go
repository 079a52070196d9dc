package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python/pytest"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// projectAbove returns the root to use outside git.
func projectAbove(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if isProject(above) {
			return above
		}
	}
	return dir
}

func isProject(dir string) bool {
	return slices.ContainsFunc([]string{config.Name, "go.mod", "pyproject.toml", "pytest.ini", "setup.py", "package.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// detect finds the suites, and adds what they need to the copies. A missing runner is an error only for one that is run.
func (t *Engine) detect(ctx context.Context, contents *pool.Contents) {
	type place struct{ runner, dir string }
	suites := map[place]*Suite{}
	for i, c := range t.Config.Suites {
		if c.Runner == config.JUnit {
			t.Suites = append(t.Suites, &Suite{Name: c.Name, Runner: c.Runner, Dir: c.Dir, fixture: i, driver: junitDriver{c}})
		}
	}
	if t.modules = map[string]*goDriver{}; t.OnlyGo {
		t.Suites = nil
		contents.Skip = append(contents.Skip, pytest.Environments(t.Repo.Root, t.Repo.Root)...)
	}
	commands := slices.Clone(t.Suites)
	for _, file := range t.Layout.Files {
		isTest := t.Layout.IsTest(file)
		if isGo := source.LanguageOf(file) == source.Go; !isGo && (!isTest || t.OnlyGo) || isGo && t.Here && (t.Project != nil || !workspace.Within(t.Dir, t.abs(file))) {
			continue
		}
		// Where a command is named, that is how the tests of its folder run, unless a suite says otherwise.
		runner, dir := t.RunnerOf(file)
		claimed := false
		for _, s := range commands {
			if layout.Within(s.Dir, file) && isTest && !slices.ContainsFunc(t.Config.Suites, func(c config.Suite) bool { return c.Runner == runner && runner != "" && layout.Within(c.Dir, file) }) &&
				(runner == "" || s.Dir != "." || !t.hasOrphans()) {
				s.Files, claimed = append(s.Files, file), true
			}
		}
		if claimed || runner == "" {
			if !claimed && isTest {
				t.orphans = append(t.orphans, file)
			}
			continue
		}
		s := suites[place{runner, dir}]
		if s == nil {
			s = t.newSuite(ctx, runner, dir, contents)
			suites[place{runner, dir}], t.Suites = s, append(t.Suites, s)
		}
		if isTest {
			s.Files = append(s.Files, file)
		}
	}
}

// SuiteOf returns the suite that would run a test file, which need not exist yet; or nil.
func (t *Engine) SuiteOf(ctx context.Context, file string) *Suite {
	runner, dir := t.RunnerOf(file)
	for _, belongs := range []func(*Suite) bool{
		func(s *Suite) bool { return slices.Contains(s.Files, file) },
		func(s *Suite) bool { return s.Runner == runner && s.Dir == dir && len(s.Files) > 0 },
		func(s *Suite) bool {
			return !s.Selects() && layout.Within(s.Dir, file) && (runner == "" || slices.ContainsFunc(s.Files, func(other string) bool { return path.Ext(other) == path.Ext(file) }))
		},
		func(s *Suite) bool { return s.Runner == runner && s.Dir == dir },
	} {
		if at := slices.IndexFunc(t.Suites, belongs); at >= 0 {
			return t.Suites[at]
		}
	}
	if runner == "" {
		return nil
	}
	return t.newSuite(ctx, runner, dir, &pool.Contents{Rewrites: map[string][]byte{}})
}

// hasOrphans reports whether there are tests in a language that has no runner
// here. A command at the root is then taken to be for those.
func (t *Engine) hasOrphans() bool {
	return slices.ContainsFunc(t.Layout.Files, func(file string) bool { return source.LanguageOf(file) > source.Script && t.Layout.IsTest(file) })
}

func (t *Engine) newSuite(ctx context.Context, runner, dir string, contents *pool.Contents) *Suite {
	s := &Suite{Name: runner + " in " + dir, Runner: runner, Dir: dir, fixture: -1}
	own := t.Config.SuitesOf(runner)
	if at := config.SuiteFor(own, dir); at >= 0 {
		s.fixture = slices.IndexFunc(t.Config.Suites, func(c config.Suite) bool { return c.Name == own[at].Name })
	}
	switch runner {
	case config.Go:
		var module string
		if s.Name, module = t.Layout.ImportPath(dir); t.modules[module] == nil {
			t.modules[module] = t.newGoDriver(ctx, module, contents)
		}
		s.driver = t.modules[module]
	case config.Pytest:
		s.driver, s.Tool = hooked{}, t.findPytest(ctx, dir, contents)
	default:
		s.driver, s.Tool = hooked{}, t.findNode(runner, dir, contents)
	}
	return s
}

// RunnerOf returns the runner of a test file or a Go file, and the folder to start it in.
func (t *Engine) RunnerOf(file string) (runner, dir string) {
	l, dir := t.Layout, path.Dir(file)
	configured := func(dir string, runners ...string) bool {
		return slices.ContainsFunc(t.Config.Suites, func(c config.Suite) bool {
			if c.Dir == dir && slices.Contains(runners, c.Runner) {
				runner = c.Runner
			}
			return c.Dir == dir && (runner != "" || c.Runner == "" && runners[0] == config.Pytest)
		})
	}
	switch source.LanguageOf(file) {
	case source.Go:
		hidden := slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "testdata" || part[0] == '_' || part[0] == '.' })
		if importPath, _ := l.ImportPath(dir); importPath != "" && !hidden {
			return config.Go, dir
		}
	case source.Python:
		dir, _ = layout.Above(dir, func(dir string) bool {
			return configured(dir, config.Pytest) || bytes.Contains(l.Text(path.Join(dir, "tox.ini")), []byte("[pytest]")) ||
				slices.ContainsFunc([]string{"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "setup.py"}, func(name string) bool { return l.Has(path.Join(dir, name)) })
		})
		return config.Pytest, dir
	case source.Script:
		dir, _ = layout.Above(dir, func(dir string) bool {
			if !configured(dir, config.Vitest, config.Jest) {
				runner = t.nodeRunner(dir)
			}
			return runner != ""
		})
	}
	return runner, dir
}

// A manifest is part of a package.json.
type manifest struct {
	Scripts                       struct{ Test string }
	Dependencies, DevDependencies map[string]string
	Jest                          json.RawMessage
}

func (t *Engine) manifest(dir string) (m manifest) {
	_ = json.Unmarshal(bytes.TrimPrefix(t.Layout.Text(path.Join(dir, "package.json")), []byte("\ufeff")), &m) // node will say what is wrong
	return m
}

// nodeRunner goes by a folder's test script, then by its settings, then by its dependencies.
func (t *Engine) nodeRunner(dir string) string {
	m := t.manifest(dir)
	for _, sign := range []func(name string) bool{
		func(name string) bool { return slices.Contains(source.Words(m.Scripts.Test), name) },
		func(name string) bool {
			return name == config.Jest && m.Jest != nil || slices.ContainsFunc(t.Layout.In(dir), func(file string) bool { return strings.HasPrefix(path.Base(file), name+".config.") })
		},
		func(name string) bool { return m.DevDependencies[name]+m.Dependencies[name] != "" },
	} {
		for _, name := range []string{config.Vitest, config.Jest} {
			if sign(name) {
				return name
			}
		}
	}
	return ""
}

const (
	// AddSuite is what to do where detection fails.
	AddSuite = `add a [[suite]] to plumbline.toml, with runner = "junit" for any that writes JUnit XML`
	// NoRunner is why a test file has no suite.
	NoRunner = "no runner was found for it; " + AddSuite
)

// Testable returns the suites that have tests, and lists the test files that are in none as not checked.
func (t *Engine) Testable() []*Suite {
	for _, file := range t.orphans {
		t.NoteFile(file, NoRunner)
	}
	return slices.DeleteFunc(slices.Clone(t.Suites), func(s *Suite) bool { return len(s.Files) == 0 && s.Runner != config.JUnit })
}

// Reaches reports whether a suite's tests could depend on a production file.
func (t *Engine) Reaches(s *Suite, file string) bool {
	switch language := source.LanguageOf(file); {
	case s.Runner == config.JUnit:
		return true
	case s.Runner != config.Go:
		return language == s.Language() || language == source.Data || language == source.Hashes
	}
	dirs, starts := t.Layout.Links(s.Dir)
	return starts || slices.Contains(dirs, path.Dir(file)) ||
		source.LanguageOf(file) != source.Go && slices.ContainsFunc(t.Layout.Readers(file), func(reader string) bool { return slices.Contains(dirs, path.Dir(reader)) })
}

// Exercises is Reaches with some sign of it: the file is in the suite's language, or some code names it.
func (t *Engine) Exercises(s *Suite, file string) bool {
	return t.Reaches(s, file) && (!s.Selects() || source.LanguageOf(file) == s.Language() || len(t.Layout.Readers(file)) > 0)
}
