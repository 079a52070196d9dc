package check

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// reached returns the suites whose results the change could alter.
func (r *run) reached() (suites []*lang.Suite) {
	for _, s := range r.engine.Suites {
		hasWork := len(s.Files) > 0 || s.Compiled() || !s.Selects() || r.engine.OnlyDeclared(s)
		if hasWork && slices.ContainsFunc(r.branch.Changes, func(c workspace.Change) bool { return r.affects(c, s) }) {
			suites = append(suites, s)
		}
	}
	return suites
}

// affects reports whether a changed file could alter a suite's results.
func (r *run) affects(c workspace.Change, s *lang.Suite) bool {
	file, role := branch.Path(c), r.branch.RoleOf(c)
	isOwnCode := func(file string) bool { return s.Compiled() && lang.Of(file) == s.Language() }
	leftItsPackage := isOwnCode(c.Old) && path.Dir(c.Old) != path.Dir(c.New)
	switch {
	case slices.Contains(s.Files, file): // whatever else it is, such as a README with doctests
		return true
	case isConfig(file):
		return len(r.engine.Config.Suites) > 0
	case strings.HasPrefix(file, ".plumbline/") || strings.HasPrefix(path.Base(file), ".git"):
		return false
	case role == layout.Manifest && layout.DependencyFolder(file) != "", c.Special, leftItsPackage:
		return true // what used it may no longer say so
	case role == layout.Manifest:
		return layout.Within(path.Dir(file), s.Dir) || layout.Within(s.Dir, file) || r.reachesFolder(s, path.Dir(file))
	case s.Compiled() && role == layout.Test:
		return s.Dir == path.Dir(file)
	case s.Compiled() && role.Testing() && !isOwnCode(file) && layout.Within(s.Dir, file):
		return true
	case role == layout.Docs && len(r.engine.Layout.Readers(file)) == 0:
		return false
	}
	return r.engine.Reaches(s, file)
}

// reachesFolder reports whether a suite runs any code at all, or is compiled and links the package in a folder.
func (r *run) reachesFolder(s *lang.Suite, dir string) bool {
	if !s.Compiled() {
		return !s.Selects()
	}
	return r.engine.Reaches(s, path.Join(dir, "any."+source.Extensions(s.Language().Syntax())[0]))
}

// untested reports whether the change alters source code, and no test has run that could judge any of it.
func (r *run) untested() bool {
	hunks := slices.DeleteFunc(slices.Clone(r.branch.Hunks), func(h *branch.Hunk) bool {
		return h.Inert || source.LanguageOf(h.File) == source.Data || !r.engine.Layout.Has(h.File)
	})
	return len(hunks) > 0 && !slices.ContainsFunc(hunks, func(h *branch.Hunk) bool {
		return slices.ContainsFunc(r.engine.Suites, func(s *lang.Suite) bool { return r.canJudge(s, h.File) })
	})
}

// canJudge reports whether some test of a suite has passed that could depend on a file.
func (r *run) canJudge(s *lang.Suite, file string) bool {
	if s.Compiled() && !r.engine.InBuild(r.engine.Layout, file) {
		return false
	}
	baseline, ran := r.engine.Baseline(s)
	if !ran { // that no package's tests reach the file is for mutate to report
		return s.Compiled() && lang.Of(file) == s.Language() && len(s.Files) > 0
	}
	passed := func(t runner.Test) bool { return t.Status == runner.Passed }
	return slices.ContainsFunc(baseline.Tests, passed) && r.engine.Exercises(s, file)
}

func (r *run) whyUntested() string {
	for _, h := range r.branch.Hunks {
		if !h.Inert && !r.engine.InBuild(r.engine.Layout, h.File) {
			return "no test ran on the changed code: " + h.File +
				" is not built here. Give --tags, or check it on the system that it is for"
		}
	}
	return "no test ran on the changed code. Write one; or, if there are some, " + lang.AddSuite
}
