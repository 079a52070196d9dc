// Package unittest runs Python's own unittest, or Django's manage.py test, with hooks that report events.
//
// project.go works out where and how discovery starts, and detect.go whether a project's tests are unittest's.
// Among the hooks, plumbline_unittest.py is the program.
package unittest

import (
	"context"
	"embed"
	"os/exec"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.py
var hooks embed.FS

// Runner is unittest. In a folder that has Django's manage.py, it runs through that.
type Runner struct{ python.Names }

func (Runner) Name() string        { return "unittest" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true} }

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	p := projectIn(env, s.Dir)
	d := python.NewDriver(env, s, hooks, p.configure)
	dir := env.Repo.Path(s.Dir)
	module, needed := "unittest", "Python"
	if p.django {
		module, needed = "django", "a Python with Django"
	}
	if d.Program = find(ctx, env, dir, module); d.Program.Path == "" {
		d.Missing = report.Usagef("the tests in %s need %s, which is neither in a virtual environment of the "+
			"project nor on PATH; install it, or activate its environment", dir, needed)
	}
	return d
}

// find returns a Python that has a module: that of the project's own environment, or of the active one,
// or the one on PATH. It has no path if there is none.
func find(ctx context.Context, env *lang.Env, dir, module string) python.Program {
	args := []string{"-m", "plumbline_unittest"}
	interpreters := syntax.Interpreters(env.Repo.Root, dir)
	if own := python.WithModule(ctx, env.Keeper, interpreters, dir, module); own != "" {
		return python.Program{Path: own, Args: args, InEnvironment: true}
	}
	var onPath []string
	for _, name := range []string{"python3", "python"} {
		if program, err := exec.LookPath(name); err == nil {
			onPath = append(onPath, program)
		}
	}
	return python.Program{Path: python.WithModule(ctx, env.Keeper, onPath, dir, module), Args: args}
}

func (p *project) configure(spec *proc.Spec, _ runner.Launch, hook python.Hook) {
	if hook == python.NoHook {
		*spec = proc.Spec{}
		return
	}
	if p.django {
		spec.Args = append(spec.Args, "--django")
	}
	if hook == python.TurnHook {
		spec.Args = append(spec.Args, "--turns")
	}
	spec.Args = append(append(spec.Args, "--pattern", p.pattern, "--"), p.starts...)
}
