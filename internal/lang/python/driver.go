package python

import (
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed plumbline_events.py
var eventsModule []byte

// A Program is the start of a runner's command.
type Program struct {
	Path string
	Args []string
	// InEnvironment is set if it lies in a virtual environment. It is then run as if that were active.
	InEnvironment bool
}

// A Hook is what a run has inside its runner.
type Hook int

const (
	NoHook        Hook = iota // it is the project's own command
	StrictCommand             // the same, for a [lang.StrictDriver]
	EventHook                 // it reports events
	TurnHook                  // it also uses the module plumbline_turns, for a run of a mutant or a recording
)

// Configure adds a runner's own arguments and variables to the process for a run of a command.
type Configure func(spec *proc.Spec, c command.Command, l runner.Launch, hook Hook)

// A Driver implements [interpreted.Driver] for a runner whose hooks report through the module plumbline_events.
type Driver struct {
	interpreted.EventDriver
	Program Program
	// Command is the project's own, if that is for this runner. Its settings go into each run.
	Command command.Command
	Missing error // why there is no program

	env       *lang.Env
	suite     *lang.Suite
	hooks     fs.FS
	configure Configure
}

// NewDriver returns a suite's driver, which has no program yet. The hooks are modules that its runs can import.
// The kinds are those of the commands that its runner can stand for.
func NewDriver(env *lang.Env, s *lang.Suite, hooks fs.FS, configure Configure, kinds ...command.Kind) *Driver {
	env.CopyExtras.Skip = append(env.CopyExtras.Skip, syntax.Environments(env.Repo.Root, env.Repo.Path(s.Dir))...)
	d := &Driver{env: env, suite: s, hooks: hooks, configure: configure}
	c := command.Of(env.Layout, s.Dir)
	if slices.Contains(kinds, c.Kind) {
		d.Command = c
	}
	if len(d.Command.Steps) > 0 {
		lang.State[stepped](env).Store(true)
	}
	if s.Guessed = c.Partial; s.Guessed {
		NoteWhenRun(env, s.Dir, report.PartialCommand.About("the test command in "+c.Source))
	}
	return d
}

// notes holds a [report.NotChecked] for the folders of some suites.
type notes struct{ byDir sync.Map }

// NoteWhenRun has the report list something as not checked, if the suite in a folder is ever started.
func NoteWhenRun(env *lang.Env, dir string, note report.NotChecked) {
	lang.State[notes](env).byDir.Store(dir, note)
}

// HooksDir returns the folder that holds the hooks. It is made anew for each start of a runner.
func HooksDir(scratch string) string { return filepath.Join(scratch, "python-hooks") }

// A request is what the hooks are told.
type request struct {
	Root    string         `json:"root"`
	Events  string         `json:"events"`
	Files   []string       `json:"files"`
	Only    []string       `json:"only"`
	Seed    int64          `json:"seed"`
	List    bool           `json:"listing"`
	Inner   []string       `json:"inner"`
	Aliases runner.Aliases `json:"aliases"`
}

func (d *Driver) spec(l runner.Launch, hook Hook) (proc.Spec, error) {
	if d.Missing != nil {
		return proc.Spec{}, d.Missing
	}
	if note, found := lang.State[notes](d.env).byDir.LoadAndDelete(d.suite.Dir); found {
		d.env.NotChecked(note.(report.NotChecked))
	}
	var inner []string
	if l.List {
		inner = innerProjects(d.env.Layout, d.suite.Dir)
	}
	dir := HooksDir(l.Scratch)
	spec, err := d.specOf(d.Command, l, hook)
	if (hook == NoHook || hook == StrictCommand) && err == nil && d.suite.Whole(l.Files) {
		spec, err = d.withSteps(spec, l, hook)
	}
	return spec, errors.Join(err,
		os.CopyFS(dir, d.hooks),
		os.WriteFile(filepath.Join(dir, "plumbline_events.py"), eventsModule, 0o600),
		interpreted.WriteJSON(filepath.Join(dir, "request.json"),
			request{l.Root, l.Events, l.Files, l.Only, l.Seed, l.List, inner, l.Aliases}))
}

// specOf empties the folder of the hooks.
func (d *Driver) specOf(c command.Command, l runner.Launch, hook Hook) (proc.Spec, error) {
	env, err := Redirect(withSettings(l.Env, c.Settings, l.Dir), HooksDir(l.Scratch), l.Origin, l.Root)
	if d.Program.InEnvironment {
		env = proc.Prepend(env, "PATH", filepath.Dir(d.Program.Path))
	}
	spec := proc.Spec{Path: d.Program.Path, Dir: l.Dir, Args: slices.Clone(d.Program.Args), Env: env}
	if c.Kind == command.Doctest {
		spec.Path, spec.Args = d.interpreter(), append([]string{"-m", "doctest"}, c.Args...)
	} else {
		d.configure(&spec, c, l, hook)
	}
	spec.Args = slices.Concat(c.Flags, spec.Args)
	return spec, err
}

func (d *Driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.spec(j.Launch, EventHook)
	return spec, nil, err
}

// PlainSpec implements [lang.PlainDriver].
func (d *Driver) PlainSpec(_ *workspace.Copy, l runner.Launch) (proc.Spec, error) {
	return d.spec(l, NoHook)
}

// Strict implements [lang.StrictDriver].
func (d *Driver) Strict() lang.Driver {
	return lang.BareDriver(func(j lang.Job) (proc.Spec, error) { return d.spec(j.Launch, StrictCommand) })
}

// Finder starts the runner's own Python. The operators run from a start-up hook, which exits before the runner begins.
func (d *Driver) Finder(dir string) (proc.Spec, error) {
	env := proc.SetEnv(proc.Prepend(workspace.Environ(), "PYTHONPATH", dir), "PYTHONDONTWRITEBYTECODE=1")
	return proc.Spec{Path: d.Program.Path, Args: append(slices.Clone(d.Program.Args), "--version"), Env: env}, d.Missing
}

func (*Driver) Modes() []interpreted.Mode {
	return []interpreted.Mode{interpreted.ForkLate, interpreted.ForkEarly}
}

func (d *Driver) MutantSpec(l interpreted.Launch) (proc.Spec, error) {
	l.Env = proc.SetEnv(proc.Prepend(l.Env, "PYTHONPATH", l.Programs), "PLUMBLINE_MODE="+string(l.Mode))
	return d.spec(l.Launch, TurnHook)
}
