package js

import (
	"cmp"
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// hookModules are what the runners' hooks share.
//
//go:embed events.cjs selection.cjs
var hookModules embed.FS

// A Tool is a runner as it is installed for one suite. It is the part that the drivers of this language share.
type Tool struct {
	interpreted.EventDriver
	name    string
	hook    []byte
	modules string // the node_modules that it is in, as the user's path
	program string // the script that starts it, likewise; "" if that is node itself
	missing error

	nodeFlags, runnerFlags []string
}

// FindTool looks for a runner in the nearest node_modules that has it.
// Program is its script, from the package's folder. Hook is the module that reports the events of a run.
func FindTool(env *lang.Env, s *lang.Suite, program string, hook []byte) Tool {
	t := Tool{name: s.Runner, hook: hook}
	t.nodeFlags, t.runnerFlags = ReadPackage(env.Layout, s.Dir).Flags(t.name)
	t.locate(env, s, t.name, func(string) string { return program })
	return t
}

// locate finds a package, and the script in its folder. With no name it takes the nearest node_modules, if any.
func (t *Tool) locate(env *lang.Env, s *lang.Suite, name string, scriptIn func(dir string) string) {
	dir := env.Repo.Path(s.Dir)
	if _, err := exec.LookPath("node"); err != nil {
		t.missing = report.Usagef("the tests in %s need node, which is not on PATH", dir)
		return
	}
	for above, last := dir, ""; above != last; above, last = filepath.Dir(above), above {
		modules, program := filepath.Join(above, "node_modules"), ""
		if name != "" {
			program = filepath.Join(modules, name, scriptIn(filepath.Join(modules, name)))
		}
		if info, err := os.Stat(cmp.Or(program, modules)); err == nil && info.IsDir() == (name == "") {
			t.modules, t.program = modules, program
			env.CopyExtras.Extra = append(env.CopyExtras.Extra, modules)
			return
		}
	}
	if name != "" {
		t.missing = report.Usagef("the tests in %s need %s, which is not in node_modules; "+
			"run npm install, or your package manager's equal", dir, name)
	}
}

// A request is what a hook is told.
type request struct {
	Root    string         `json:"root"`
	Events  string         `json:"events"`
	Script  string         `json:"script"`
	Only    []string       `json:"only"`
	Aliases runner.Aliases `json:"aliases"`

	// The rest is for the hook of a [ScriptedTool]. Files are from the root.

	Files     []string `json:"files"`     // those whose tests are to run; all, if empty
	TestFiles []string `json:"testFiles"` // those that are known to hold tests
	Seed      int64    `json:"seed"`
	Turn      string   `json:"turn"` // the path of a [interpreted.Turn], in a run of a mutant or a recording
	List      bool     `json:"list"` // name the test files, and run none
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
func (t Tool) ProbedSpec(l interpreted.Launch, flags []string) (proc.Spec, error) {
	start := []string{l.Copy.Path(t.program)}
	if l.Mode == interpreted.Warm {
		start = []string{filepath.Join(l.Programs, "serve.cjs"), t.name, hooksDir(l.Launch)}
	}
	spec, err := t.spec(l.Copy, l.Launch, start, flags)
	options := proc.GetEnv(spec.Env, "NODE_OPTIONS") + " --require " + quotedProbe(l.Programs)
	spec.Env = proc.SetEnv(spec.Env, "NODE_OPTIONS="+strings.TrimSpace(options))
	return spec, err
}

func (t Tool) spec(c *workspace.Copy, l runner.Launch, start, flags []string) (proc.Spec, error) {
	if err := t.writeHook(c, l, request{}); err != nil {
		return proc.Spec{}, err
	}
	args := slices.Concat(t.nodeFlags, start, t.runnerFlags, flags)
	for _, file := range l.Files {
		args = append(args, filepath.Join(l.Root, file))
	}
	return proc.Spec{Path: "node", Dir: l.Dir, Args: args, Env: t.environment(c, l, "")}, nil
}

// writeHook completes a request, and writes it with the hook. The error may say that the runner is missing.
func (t Tool) writeHook(c *workspace.Copy, l runner.Launch, r request) error {
	if t.missing != nil {
		return t.missing
	}
	r.Root, r.Events, r.Only, r.Aliases = l.Root, l.Events, l.Only, l.Aliases
	if t.program != "" {
		r.Script = c.Path(t.program)
	}
	dir := hooksDir(l)
	return errors.Join(
		os.RemoveAll(dir),
		os.CopyFS(dir, hookModules),
		os.WriteFile(t.HookPath(l), t.hook, 0o600),
		interpreted.WriteJSON(filepath.Join(dir, "request.json"), r),
	)
}

// Finder implements [interpreted.Driver]. It needs node, but not the runner.
func (t Tool) Finder(dir string) (proc.Spec, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return proc.Spec{}, t.missing
	}
	args := []string{"--no-warnings", filepath.Join(dir, "find.cjs"), t.program}
	return proc.Spec{Path: "node", Args: args, Env: workspace.Environ()}, nil
}
