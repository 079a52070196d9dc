package js

import (
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/script"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed events.cjs
var eventsModule []byte

// A Tool is a runner as it is installed for one suite. It is the part that the drivers of this language share.
type Tool struct {
	script.Hooked
	name    string
	hook    []byte
	program string // the script that starts the runner, as the user's path
	missing error

	nodeFlags, runnerFlags []string
}

// FindTool looks for a runner in the nearest node_modules that has it. Program is its script, from the package's folder.
// Hook is the module that reports the events of a run.
func FindTool(env *lang.Env, s *lang.Suite, program string, hook []byte) Tool {
	t, dir := Tool{name: s.Runner, hook: hook}, env.Repo.Path(s.Dir)
	t.nodeFlags, t.runnerFlags = ReadPackage(env.Layout, s.Dir).Flags(t.name)
	if _, err := exec.LookPath("node"); err != nil {
		t.missing = report.Usagef("the tests in %s need node, which is not on PATH", dir)
		return t
	}
	for above := dir; ; above = filepath.Dir(above) {
		modules := filepath.Join(above, "node_modules")
		t.program = filepath.Join(modules, t.name, program)
		if _, err := os.Stat(t.program); err == nil {
			env.Contents.Extra = append(env.Contents.Extra, modules)
			return t
		} else if above == filepath.Dir(above) {
			t.missing = report.Usagef("the tests in %s need %s, which is not in node_modules; "+
				"run npm install, or your package manager's equal", dir, t.name)
			return t
		}
	}
}

// A request is what a hook is told.
type request struct {
	Root   string   `json:"root"`
	Events string   `json:"events"`
	Script string   `json:"script"`
	Only   []string `json:"only"`
}

// hooksDir returns the folder of a run's hooks.
// Vitest 3 loads a reporter from outside its root only if it looks like a package.
func hooksDir(l runner.Launch) string { return filepath.Join(l.Scratch, "node_modules", "plumbline") }

// HookPath returns the path of the hook in a run.
func (t Tool) HookPath(l runner.Launch) string { return filepath.Join(hooksDir(l), t.name+".cjs") }

// Spec writes the hook, and returns the process that gives the runner some flags and then the files to run.
func (t Tool) Spec(c *workspace.Copy, l runner.Launch, flags []string) (proc.Spec, error) {
	return t.spec(c, l, []string{c.Path(t.program)}, flags)
}

// ProbedSpec is Spec for a run of a mutant or a recording, or for the server that makes such runs.
func (t Tool) ProbedSpec(l script.Launch, flags []string) (proc.Spec, error) {
	start := []string{l.Copy.Path(t.program)}
	if l.Mode == script.Warm {
		start = []string{filepath.Join(l.Programs, "serve.cjs"), t.name, hooksDir(l.Launch)}
	}
	spec, err := t.spec(l.Copy, l.Launch, start, flags)
	options := proc.GetEnv(spec.Env, "NODE_OPTIONS") + " --require " + quotedProbe(l.Programs)
	spec.Env = proc.SetEnv(spec.Env, "NODE_OPTIONS="+strings.TrimSpace(options))
	return spec, err
}

func (t Tool) spec(c *workspace.Copy, l runner.Launch, start, flags []string) (proc.Spec, error) {
	if t.missing != nil {
		return proc.Spec{}, t.missing
	}
	dir := hooksDir(l)
	err := errors.Join(
		os.RemoveAll(dir),
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "events.cjs"), eventsModule, 0o600),
		os.WriteFile(t.HookPath(l), t.hook, 0o600),
		script.WriteJSON(filepath.Join(dir, "request.json"), request{l.Root, l.Events, c.Path(t.program), l.Only}),
	)
	args := slices.Concat(t.nodeFlags, start, t.runnerFlags, flags)
	for _, file := range l.Files {
		args = append(args, filepath.Join(l.Root, file))
	}
	return proc.Spec{Path: "node", Dir: l.Dir, Args: args, Env: proc.SetEnv(l.Env, "NO_COLOR=1", "FORCE_COLOR")}, err
}

// Finder implements [script.Driver]. It needs node, but not the runner.
func (t Tool) Finder(dir string) (proc.Spec, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return proc.Spec{}, t.missing
	}
	args := []string{"--no-warnings", filepath.Join(dir, "find.cjs"), t.program}
	return proc.Spec{Path: "node", Args: args, Env: workspace.Environ()}, nil
}
