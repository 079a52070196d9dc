// Package pytest runs the project's own pytest, with a plugin that reports
// events and a start-up hook that points every import at the copy.
package pytest

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.py
var hooks embed.FS

// Installed is in the fault that the plugin reports if the tests import an installed copy of the project.
const Installed = "not from the project"

// Environments returns the virtual environments in dir and above it up to root, nearest first.
func Environments(root, dir string) (found []string) {
	for ; ; dir = filepath.Dir(dir) {
		children, _ := os.ReadDir(dir)
		for _, child := range children {
			if _, err := os.Stat(filepath.Join(dir, child.Name(), "pyvenv.cfg")); err == nil {
				found = append(found, filepath.Join(dir, child.Name()))
			}
		}
		if dir == root || dir == filepath.Dir(dir) {
			return found
		}
	}
}

// Find returns the command that starts pytest for the suite in dir: that of
// the project's own environment, or of the active one, or the one on PATH.
func Find(ctx context.Context, k *proc.Keeper, root, dir string) ([]string, error) {
	environments := Environments(root, dir)
	if active := os.Getenv("VIRTUAL_ENV"); active != "" && slices.Contains(environments, active) {
		environments = []string{active}
	} else if active != "" {
		environments = append(environments, active)
	}
	for _, environment := range environments {
		for _, python := range []string{"bin/python", "Scripts/python.exe"} {
			python = filepath.Join(environment, python)
			probe := proc.Spec{Path: python, Dir: environment, Env: os.Environ(), Args: []string{"-B", "-c", `import importlib.util as u; assert u.find_spec("pytest")`}}
			if _, err := k.Output(ctx, probe); err == nil {
				return []string{python, "-m", "pytest"}, nil
			}
		}
	}
	if program, err := exec.LookPath("pytest"); err == nil {
		return []string{program}, nil
	}
	return nil, report.Usagef("the tests in %s need pytest, which is neither in a virtual environment of the project nor on PATH; install it, or activate its environment", dir)
}

// Advice returns a line to follow a failure's message if that may come of an environment that is not set up, or "".
func Advice(message string) string {
	if !strings.Contains(message, "ModuleNotFoundError") {
		return ""
	}
	return "\nIf it only needs installing, do that in a virtual environment inside the project, or in the active one; for your own code, pip install -e ."
}

// A request is what the plugin is told.
type request struct {
	Root   string   `json:"root"`
	Events string   `json:"events"`
	Only   []string `json:"only"`
	Seed   int64    `json:"seed"`
}

// Redirect returns an environment in which every Python imports from a copy what it would from the origin. It writes the hooks into dir.
func Redirect(env []string, dir, origin, copied string) ([]string, error) {
	env = proc.SetEnv(env, "PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX", "PLUMBLINE_ORIGIN="+origin, "PLUMBLINE_COPY="+copied)
	return proc.Prepend(env, "PYTHONPATH", dir), errors.Join(os.RemoveAll(dir), os.CopyFS(dir, hooks))
}

// Spec returns the process for one run.
func Spec(command []string, l runner.Launch) (proc.Spec, error) {
	dir := filepath.Join(l.Scratch, "pytest")
	text, err := json.Marshal(request{l.Root, l.Events, l.Only, l.Seed})
	if err != nil {
		return proc.Spec{}, err
	}
	spec := proc.Spec{Path: command[0], Dir: l.Dir, Args: append(slices.Clone(command[1:]), "-p", "plumbline_pytest", "--continue-on-collection-errors",
		"--maxfail=0", "--color=no", "--tb=line", "-o", "cache_dir="+filepath.Join(dir, "cache"))}
	spec.Env, err = Redirect(l.Env, dir, l.Origin, l.Root)
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "request.json"), text, 0o600))
	// The suite's folder is on the path, as with "python -m pytest".
	spec.Env = proc.SetEnv(spec.Env, "PYTHONPATH="+proc.GetEnv(spec.Env, "PYTHONPATH")+string(filepath.ListSeparator)+l.Dir)
	if len(command) > 1 { // as if its environment were active
		spec.Env = proc.Prepend(spec.Env, "PATH", filepath.Dir(command[0]))
	}
	for _, file := range l.Files {
		spec.Args = append(spec.Args, filepath.Join(l.Root, file))
	}
	return spec, err
}
