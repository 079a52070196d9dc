package python

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func init() { workspace.RegisterCacheFolder("__pycache__") }

// A Proposer is an [Alternative] whose own command init can propose.
type Proposer interface {
	// Propose returns the commands for the project around a test file, or none if that has another runner.
	// It goes by the files alone.
	Propose(env *lang.Env, file string) []lang.Check
}

var setupFile = regexp.MustCompile(`(^|/)(conftest|setup)\.py$`)

func (l *Language) Tools() lang.Tools {
	marks := []string{"pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini"}
	return lang.Tools{
		Project:  lang.ProjectKind{Name: "Python projects", Marks: marks, Unmarked: true, Propose: l.proposeChecks},
		Atypical: setupFile, Wrap: wrapWithRedirect,
	}
}

// wrapWithRedirect keeps a command in a copy from importing the user's own files, as an editable install would have it.
func wrapWithRedirect(_ context.Context, w *workspace.Workspace, files []workspace.File) (lang.Wrapper, error) {
	if !slices.ContainsFunc(files, func(f workspace.File) bool { return filepath.Ext(f.Path) == ".py" }) {
		return nil, nil
	}
	return func(r lang.ShellRun, start func([]string) error) error {
		if r.Copy == nil {
			return start(r.Env)
		}
		env, err := Redirect(r.Env, filepath.Join(r.Copy.Scratch, "python"), w.Root, r.Copy.Path(w.Root))
		if err != nil {
			return err
		}
		return start(env)
	}, nil
}

func (l *Language) proposeChecks(p lang.Project) (checks []lang.Check) {
	prefix, _ := commandPrefix(p, p.Dir)
	add := func(name, run string) {
		checks = append(checks, lang.Check{Name: name, Run: prefix + run, Covers: []string{"**/*.py"}})
	}
	if p.Has("ruff.toml", ".ruff.toml") || p.Matches(`(?m)^\[tool\.ruff`, "pyproject.toml") {
		add("ruff", "ruff check .")
	}
	if p.Has(".flake8") || p.Matches(`(?m)^\[flake8\]`, "setup.cfg", "tox.ini") {
		add("flake8", "flake8")
	}
	if p.Has("mypy.ini", ".mypy.ini") || p.Matches(`(?m)^\[(tool\.)?mypy\]`, "pyproject.toml", "setup.cfg") {
		add("mypy", "mypy .")
	}
	for _, c := range l.proposeTests(p) {
		prefix, _ := commandPrefix(p, cmp.Or(c.Dir, p.Dir))
		// Bytecode that git does not ignore would be a change to the tree.
		c.Run = "PYTHONDONTWRITEBYTECODE=1 " + prefix + c.Run
		c.Tests = true
		checks = append(checks, c)
	}
	return checks
}

func (l *Language) proposeTests(p lang.Project) []lang.Check {
	test := p.FirstTest(l)
	if test == "" {
		return nil
	}
	for _, r := range l.alternatives {
		if proposer, ok := r.(Proposer); ok {
			if checks := proposer.Propose(p.Env, test); len(checks) > 0 {
				return checks
			}
		}
	}
	c := lang.Check{Name: l.usual.Name(), Run: l.usual.Name()}
	if _, setsPath := commandPrefix(p, p.Dir); setsPath {
		c.Run = "python3 -m " + c.Run
	}
	return []lang.Check{c}
}

// commandPrefix returns what a command in a folder starts with, to run in the project's environment.
func commandPrefix(p lang.Project, dir string) (prefix string, setsPath bool) {
	repo := p.Env.Repo
	switch environments := syntax.Environments(repo.Root, repo.Path(dir)); {
	case p.Has("uv.lock"):
		return "uv run ", false
	case p.Has("poetry.lock"):
		return "poetry run ", false
	case len(environments) > 0: // through PATH, so that it also works in a clone that has none
		bin, _ := filepath.Rel(repo.Path(dir), filepath.Join(environments[0], "bin")) // both are absolute
		return "PATH=$PWD/" + report.ShellWord(filepath.ToSlash(bin)) + ":$PATH ", true
	}
	return "", false
}
