// Package pytest runs the project's own pytest, with a plugin that reports events.
package pytest

import (
	"context"
	"embed"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.py
var plugins embed.FS

// Runner is pytest.
type Runner struct{ python.Names }

func (Runner) Name() string        { return "pytest" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true} }

// Collects implements [python.Runner].
func (Runner) Collects(env *lang.Env, _, file string) bool {
	return !env.Layout.OnlyUnittestFinds(file)
}

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	d := &driver{python.NewDriver(env, s, plugins, configure)}
	d.Program = Find(ctx, env, s.Dir)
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

func cacheDir(scratch string) string { return filepath.Join(python.HooksDir(scratch), "cache") }

func configure(spec *proc.Spec, l runner.Launch, turns bool) {
	// The suite's folder is on the path, as with "python -m pytest".
	paths := proc.GetEnv(spec.Env, "PYTHONPATH") + string(filepath.ListSeparator) + l.Dir
	spec.Env = proc.SetEnv(spec.Env, "PYTHONPATH="+paths)
	spec.Args = append(spec.Args, "-p", "plumbline_pytest", "--continue-on-collection-errors",
		"--maxfail=0", "--color=no", "--tb=line", "-o", "cache_dir="+cacheDir(l.Scratch))
	for _, file := range l.Files {
		spec.Args = append(spec.Args, filepath.Join(l.Root, file))
	}
	if turns {
		spec.Args = append(spec.Args, "-p", "plumbline_pytest_turns", "--tb=native", "-q")
	}
}

type driver struct{ *python.Driver }

// BeforeRun empties pytest's cache. With --last-failed among its options, it would choose by the run before.
func (*driver) BeforeRun(c *workspace.Copy, _ *interpreted.Instructions) error {
	return os.RemoveAll(filepath.Join(cacheDir(c.Scratch), "v"))
}
