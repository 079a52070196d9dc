// Package pytest runs the project's own pytest, with a plugin that reports events.
package pytest

import (
	"context"
	"embed"
	"os/exec"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.py
var plugins embed.FS

// Runner is pytest.
type Runner struct{ python.Names }

func (Runner) Name() string        { return "pytest" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true, Lists: true} }

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	d := &driver{env: env, suite: s}
	d.Driver = python.NewDriver(env, s, plugins, d.configure, command.Pytest)
	s.Assumed = !python.IsDeclared(env, s.Dir)
	d.Program = Find(ctx, env, s.Dir)
	if len(d.Command.Flags) > 0 && !d.Program.InEnvironment { // pytest's own program takes none of Python's
		interpreter := python.WithModule(ctx, env.Keeper, python.OnPath(), env.Repo.Path(s.Dir), "pytest")
		d.Program = python.Program{Path: interpreter, Args: []string{"-m", "pytest"}}
	}
	if d.Program.Path == "" {
		d.Missing = report.Usagef("the tests in %s need pytest, which is neither in a virtual environment of the "+
			"project nor on PATH; install it, or activate its environment", env.Repo.Path(s.Dir))
	}
	return d
}

// Find returns the pytest for the suite in dir: that of the project's own environment, or of the active one,
// or the one on PATH. It has no path if there is none.
func Find(ctx context.Context, env *lang.Env, dir string) python.Program {
	dir = env.Repo.Path(dir)
	interpreters := syntax.Interpreters(env.Repo.Root, dir)
	if interpreter := python.WithModule(ctx, env.Keeper, interpreters, dir, "pytest"); interpreter != "" {
		return python.Program{Path: interpreter, Args: []string{"-m", "pytest"}, InEnvironment: true}
	}
	if program, err := exec.LookPath("pytest"); err == nil {
		return python.Program{Path: program}
	}
	return python.Program{}
}
