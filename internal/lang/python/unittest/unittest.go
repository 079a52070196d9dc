// Package unittest runs Python's own unittest, or Django's manage.py test, with hooks that report events.
//
// project.go works out where and how discovery starts, and detect.go whether a project's tests are unittest's.
// Among the hooks, plumbline_unittest.py is the program.
package unittest

import (
	"cmp"
	"context"
	"embed"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.py
var hooks embed.FS

const program = "plumbline_unittest"

// Runner is unittest. In a folder that has Django's manage.py, it runs through that.
type Runner struct{ python.Names }

func (Runner) Name() string        { return "unittest" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true, Lists: true} }

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	p := projectIn(env, s.Dir)
	d := python.NewDriver(env, s, hooks, p.configure, command.Unittest, command.Django, command.DjangoScript)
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
	args := []string{"-m", program}
	interpreters := syntax.Interpreters(env.Repo.Root, dir)
	if own := python.WithModule(ctx, env.Keeper, interpreters, dir, module); own != "" {
		return python.Program{Path: own, Args: args, InEnvironment: true}
	}
	return python.Program{Path: python.WithModule(ctx, env.Keeper, python.OnPath(), dir, module), Args: args}
}

func (p *project) configure(spec *proc.Spec, c command.Command, _ runner.Launch, hook python.Hook) {
	module, args := program, p.arguments(c)
	switch {
	case hook != python.NoHook && hook != python.StrictCommand:
		args = slices.Concat(p.hookArguments(c, hook), []string{"--"}, args)
	case p.django:
		module = "plumbline_django" // which only keeps the workers' databases apart
	case c.Script != "":
		spec.Args = args
		return
	case statesTests(c):
		module = "unittest"
	case len(p.starts) == 1:
		module, args = "unittest", []string{"discover", "-s", p.starts[0], "-p", p.pattern}
	default: // no one command finds them all
		*spec = proc.Spec{}
		return
	}
	spec.Args = append([]string{"-m", module}, args...)
}

// arguments returns those of unittest, or all of a script's or Django's command.
func (p *project) arguments(c command.Command) []string {
	switch {
	case c.Script != "" && c.Kind != command.Django:
		return append([]string{c.Script}, c.Args...)
	case c.Kind == command.Django:
		return slices.Concat([]string{cmp.Or(c.Script, "django"), "test"}, c.Args, []string{"--traceback"})
	case p.django && slices.Equal(p.starts, []string{"."}):
		return []string{"manage.py", "test", "--traceback"}
	case p.django:
		return append([]string{"manage.py", "test", "--traceback"}, p.starts...)
	}
	return c.Args
}

func (p *project) hookArguments(c command.Command, hook python.Hook) (args []string) {
	if hook == python.TurnHook {
		args = append(args, "--turns")
	}
	if p.django {
		args = append(args, "--django")
	} else if c.Script != "" {
		args = append(args, "--script")
	} else if !p.stated {
		args = append(args, "--pattern="+p.pattern)
	}
	for _, start := range p.starts {
		args = append(args, "--start="+start)
	}
	return args
}
