package engine

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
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
	names := []string{config.Name}
	for _, l := range lang.All() {
		names = append(names, l.ProjectFiles()...)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// findModule looks for the module that the user stands in.
func (e *Engine) findModule(ctx context.Context) error {
	for _, l := range lang.All() {
		finder, ok := l.(lang.ModuleFinder)
		if !ok {
			continue
		}
		module, err := finder.FindModule(ctx, e.Env())
		if none, ok := errors.AsType[*lang.NoModuleError](err); ok {
			e.NoModule = none.Cause
			continue
		} else if err == nil {
			e.Module, e.NoModule = &module, nil
		}
		return err
	}
	return nil
}

// detect finds the suites, and adds what they need to the copies. A missing runner is an error only when it is run.
func (e *Engine) detect(ctx context.Context) {
	for _, c := range e.Config.Suites {
		if c.Run != "" && !e.OnlyCompiled {
			e.Suites = append(e.Suites,
				e.openSuite(ctx, &lang.Suite{Name: c.Name, Runner: c.Runner, Dir: c.Dir, Fixture: c.Name}))
		}
	}
	for _, l := range lang.All() {
		if e.OnlyCompiled && !l.Compiled() {
			e.copyExtras.Skip = append(e.copyExtras.Skip, l.Environments(e.Repo.Root)...)
		}
	}
	type place struct{ runner, dir string }
	commands, suites := slices.Clone(e.Suites), map[place]*lang.Suite{}
	for _, file := range e.Layout.Files {
		if !e.makesSuite(file) {
			continue
		}
		runner, dir := e.RunnerOf(ctx, file)
		isTest := e.Layout.IsTest(file)
		keepsRunner := e.KeepCompiled && lang.IsCompiled(file)
		if isTest && !keepsRunner && e.giveToCommands(commands, file, runner) {
			continue
		} else if runner == "" {
			if isTest {
				e.orphans = append(e.orphans, file)
			}
			continue
		}
		s := suites[place{runner, dir}]
		if s == nil {
			s = e.newSuite(ctx, runner, dir)
			suites[place{runner, dir}] = s
			e.Suites = append(e.Suites, s)
		}
		if isTest {
			s.Files = append(s.Files, file)
		}
	}
	if !e.OnlyCompiled {
		e.addDeclaredSuites(ctx)
		for _, s := range e.Suites {
			if series, ok := s.Driver.(lang.SeriesDriver); ok {
				e.Suites = append(e.Suites, series.LaterSuites()...)
			}
		}
	}
}

// addDeclaredSuites adds those that a project declares, though none of their test files was recognised.
func (e *Engine) addDeclaredSuites(ctx context.Context) {
	for _, l := range lang.All() {
		declarer, ok := l.(lang.SuiteDeclarer)
		if !ok {
			continue
		}
		for _, name := range declarer.DeclaringFiles() {
			for _, file := range e.Layout.Named(name) {
				for _, runner := range declarer.DeclaredRunners(e.Layout, file) {
					if dir := path.Dir(file); !e.hasSuiteFor(runner, dir) {
						e.Suites = append(e.Suites, e.newSuite(ctx, runner, dir))
					}
				}
			}
		}
	}
}

// hasSuiteFor reports whether a suite, or the config, may already account for a runner that is started in a folder.
func (e *Engine) hasSuiteFor(runner, dir string) bool {
	overrides := func(c config.Suite) bool { return c.Dir == dir && c.Runner != runner }
	return slices.ContainsFunc(e.Config.Suites, overrides) || slices.ContainsFunc(e.Suites, func(s *lang.Suite) bool {
		// A runner that lists its files is asked, and may take those of the suites inside.
		standsForIt := !s.Traits().Lists && len(s.Files) > 0 && layout.Within(dir, s.Dir)
		hasItsTests := s.Runner == runner && (s.Dir == dir || standsForIt)
		return hasItsTests || !s.Selects() && layout.Within(s.Dir, dir)
	})
}

// OnlyDeclared reports whether a suite is known only from its project file. It can be run, but only as a whole.
func (e *Engine) OnlyDeclared(s *lang.Suite) bool {
	declarer, ok := s.Language().(lang.SuiteDeclarer)
	return ok && len(s.Files) == 0 && slices.ContainsFunc(declarer.DeclaringFiles(), func(name string) bool {
		return slices.Contains(declarer.DeclaredRunners(e.Layout, path.Join(s.Dir, name)), s.Runner)
	})
}

// makesSuite reports whether a file is a reason for a suite: a test, or any file of a compiled package.
func (e *Engine) makesSuite(file string) bool {
	if e.OnlyCompiled && !lang.IsCompiled(file) {
		return false
	} else if !lang.IsCompiled(file) {
		return e.Layout.IsTest(file)
	}
	return !e.Here || e.Module == nil && fileutil.Within(e.Dir, e.Repo.Path(file))
}

// giveToCommands adds a test file to the suites whose own command runs it, and reports whether there are any.
// A command runs the tests of its folder, unless a configured suite gives them to their usual runner.
func (e *Engine) giveToCommands(commands []*lang.Suite, file, runner string) (given bool) {
	hasRunner := runner != ""
	configured := func(c config.Suite) bool { return c.Runner == runner && layout.Within(c.Dir, file) }
	if hasRunner && slices.ContainsFunc(e.Config.Suites, configured) {
		return false
	}
	for _, s := range commands {
		// Where some tests are in a language with no runner, a command at the root is taken to be for those.
		if layout.Within(s.Dir, file) && !(hasRunner && s.Dir == "." && e.hasForeignTests()) {
			s.Files = append(s.Files, file)
			given = true
		}
	}
	return given
}

func (e *Engine) hasForeignTests() bool {
	return slices.ContainsFunc(e.Layout.Files, func(file string) bool {
		return lang.Of(file) == nil && e.Layout.IsTest(file)
	})
}

// RunnerOf returns the runner that a file's language has for it, or "", and the folder to start that in.
func (e *Engine) RunnerOf(ctx context.Context, file string) (runner, dir string) {
	if l := lang.Of(file); l != nil {
		return l.SuiteOf(ctx, e.Env(), file)
	}
	return "", path.Dir(file)
}

func (e *Engine) newSuite(ctx context.Context, runner, dir string) *lang.Suite {
	s := &lang.Suite{Name: runner + " in " + dir, Runner: runner, Dir: dir}
	configured := e.Config.SuitesOf(runner)
	if at := config.SuiteFor(configured, dir); at >= 0 {
		s.Fixture = configured[at].Name
	}
	return e.openSuite(ctx, s)
}

func (e *Engine) openSuite(ctx context.Context, s *lang.Suite) *lang.Suite {
	s.Driver = lang.RunnerNamed(s.Runner).Open(ctx, e.Env(), s)
	return s
}

// SuiteOf returns the suite that would run a test file, which need not exist yet; or nil.
func (e *Engine) SuiteOf(ctx context.Context, file string) *lang.Suite {
	runner, dir := e.RunnerOf(ctx, file)
	sameKind := func(other string) bool { return path.Ext(other) == path.Ext(file) }
	for _, fits := range []func(*lang.Suite) bool{
		func(s *lang.Suite) bool { return slices.Contains(s.Files, file) },
		func(s *lang.Suite) bool { return s.Runner == runner && s.Dir == dir && len(s.Files) > 0 },
		func(s *lang.Suite) bool {
			return !s.Selects() && layout.Within(s.Dir, file) && (runner == "" || slices.ContainsFunc(s.Files, sameKind))
		},
		func(s *lang.Suite) bool { return s.Runner == runner && s.Dir == dir },
	} {
		if at := slices.IndexFunc(e.Suites, fits); at >= 0 {
			return e.Suites[at]
		}
	}
	if runner == "" {
		return nil
	}
	return e.newSuite(ctx, runner, dir)
}

// NoRunner is why a test file has no suite.
var NoRunner = report.NoRunner.With(lang.AddSuite)

// Testable returns the suites that have tests, and lists the test files that are in none as not checked.
func (e *Engine) Testable() []*lang.Suite {
	for _, file := range e.orphans {
		e.NoteUncheckedFile(file, NoRunner)
	}
	e.NoteLeftOut(e.Layout.Files)
	for _, s := range e.Suites {
		if e.OnlyDeclared(s) {
			e.NoteUnchecked("the test files of "+s.Name, report.NoSuite)
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Suites), func(s *lang.Suite) bool { return len(s.Files) == 0 && s.Selects() })
}

// NoteLeftOut lists those of some files as not checked that are named like tests, and that their runner leaves out.
func (e *Engine) NoteLeftOut(files []string) {
	e.noteFiles(slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return e.Layout.Collected(file) != layout.LeftOut || e.Layout.RoleOf(file) == layout.Production
	}), report.FileLeftOut)
}

// InBuild reports whether a file is part of the program on this system.
func (e *Engine) InBuild(tree *layout.Layout, file string) bool {
	l := lang.Of(file)
	return l == nil || l.Builds(e.Env(), tree, file)
}

// Reaches reports whether a suite's tests could depend on a production file.
func (e *Engine) Reaches(s *lang.Suite, file string) bool { return s.Reaches(e.Layout, file) }

// Exercises is Reaches with some sign of it: the file is in the suite's language, or some code names it.
func (e *Engine) Exercises(s *lang.Suite, file string) bool {
	return e.Reaches(s, file) && (!s.Selects() || lang.Of(file) == s.Language() || len(e.Layout.Readers(file)) > 0)
}
