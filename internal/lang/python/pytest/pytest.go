// Package pytest runs the project's own pytest, with a plugin that reports events.
package pytest

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/script"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed plumbline_pytest.py
var plugin []byte

// Runner is pytest.
type Runner struct{ python.Names }

func (Runner) Name() string        { return "pytest" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true} }

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	dir := env.Repo.Path(s.Dir)
	env.Contents.Skip = append(env.Contents.Skip, python.Environments(env.Repo.Root, dir)...)
	command, err := find(ctx, env.Keeper, env.Repo.Root, dir)
	return &driver{command: command, missing: err}
}

// find returns the command that starts pytest for the suite in dir: that of
// the project's own environment, or of the active one, or the one on PATH.
func find(ctx context.Context, k *proc.Keeper, root, dir string) ([]string, error) {
	args := []string{"-B", "-c", `import importlib.util as u; assert u.find_spec("pytest")`}
	for _, interpreter := range python.Interpreters(root, dir) {
		ask := proc.Spec{Path: interpreter, Dir: filepath.Dir(interpreter), Env: os.Environ(), Args: args}
		if _, err := k.Output(ctx, ask); err == nil {
			return []string{interpreter, "-m", "pytest"}, nil
		}
	}
	if program, err := exec.LookPath("pytest"); err == nil {
		return []string{program}, nil
	}
	return nil, report.Usagef("the tests in %s need pytest, which is neither in a virtual environment of the project "+
		"nor on PATH; install it, or activate its environment", dir)
}

// A driver implements [script.Driver].
type driver struct {
	script.Hooked
	command []string
	missing error
}

// A request is what the plugin is told.
type request struct {
	Root   string   `json:"root"`
	Events string   `json:"events"`
	Only   []string `json:"only"`
	Seed   int64    `json:"seed"`
}

func hooksDir(scratch string) string { return filepath.Join(scratch, "pytest") }

func (d *driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.spec(j.Launch)
	return spec, nil, err
}

func (d *driver) spec(l runner.Launch) (proc.Spec, error) {
	if d.missing != nil {
		return proc.Spec{}, d.missing
	}
	dir := hooksDir(l.Scratch)
	env, err := python.Redirect(l.Env, dir, l.Origin, l.Root)
	err = errors.Join(err,
		os.WriteFile(filepath.Join(dir, "plumbline_pytest.py"), plugin, 0o600),
		script.WriteJSON(filepath.Join(dir, "request.json"), request{l.Root, l.Events, l.Only, l.Seed}))

	// The suite's folder is on the path, as with "python -m pytest".
	env = proc.SetEnv(env, "PYTHONPATH="+proc.GetEnv(env, "PYTHONPATH")+string(filepath.ListSeparator)+l.Dir)
	if len(d.command) > 1 { // as if its environment were active
		env = proc.Prepend(env, "PATH", filepath.Dir(d.command[0]))
	}
	args := append(slices.Clone(d.command[1:]), "-p", "plumbline_pytest", "--continue-on-collection-errors",
		"--maxfail=0", "--color=no", "--tb=line", "-o", "cache_dir="+filepath.Join(dir, "cache"))
	for _, file := range l.Files {
		args = append(args, filepath.Join(l.Root, file))
	}
	return proc.Spec{Path: d.command[0], Dir: l.Dir, Args: args, Env: env}, err
}

func (d *driver) Finder(dir string) (proc.Spec, error) {
	if d.missing != nil {
		return proc.Spec{}, d.missing
	}
	return python.Finder(append(slices.Clone(d.command), "--version"), dir), nil
}

func (*driver) Modes() []script.Mode { return []script.Mode{script.ForkLate, script.ForkEarly} }

func (d *driver) MutantSpec(l script.Launch) (proc.Spec, error) {
	spec, err := d.spec(l.Launch)
	spec.Args = append(spec.Args, "-p", "plumbline_turns", "--tb=native", "-q")
	// The folder of Plumbline's own sitecustomize has to stay first.
	const separator = string(filepath.ListSeparator)
	first, rest, _ := strings.Cut(proc.GetEnv(spec.Env, "PYTHONPATH"), separator)
	spec.Env = proc.SetEnv(spec.Env,
		"PYTHONPATH="+first+separator+l.Programs+separator+rest, "PLUMBLINE_STAY="+string(l.Mode))
	return spec, err
}

// BeforeTurn empties pytest's cache. With --last-failed among its options, it would choose by the run before.
func (*driver) BeforeTurn(c *workspace.Copy, _ *script.Turn) error {
	return os.RemoveAll(filepath.Join(hooksDir(c.Scratch), "cache", "v"))
}
