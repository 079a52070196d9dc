package python

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

//go:embed sitecustomize.py
var redirectHook []byte

// WithModule returns the first of some interpreters that runs and has a module, or "".
// They are started in a project's folder, since a manager of versions goes by that. Nothing is imported from there.
func WithModule(ctx context.Context, k *proc.Keeper, interpreters []string, dir, module string) string {
	const ask = "import sys; sys.path[:] = filter(None, sys.path); import importlib.util as u; assert u.find_spec(%q)"
	args := []string{"-B", "-c", fmt.Sprintf(ask, module)}
	for _, interpreter := range interpreters {
		if _, err := k.Output(ctx, proc.Spec{Path: interpreter, Dir: dir, Env: os.Environ(), Args: args}); err == nil {
			return interpreter
		}
	}
	return ""
}

// withSettings adds those of a command that runs in dir. A variable that the user has set keeps its value.
func withSettings(env, settings []string, dir string) []string {
	own := env
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if name != "PYTHONPATH" && proc.GetEnv(own, name) == "" {
			env = proc.SetEnv(env, setting)
		}
		for _, entry := range slices.Backward(strings.Split(value, ":")) {
			if name == "PYTHONPATH" && entry != "" && !filepath.IsAbs(entry) {
				env = proc.Prepend(env, name, filepath.Join(dir, entry))
			}
		}
	}
	return env
}

// Redirect returns an environment in which every Python imports from a copy what it would from the origin.
// It makes dir anew, with the start-up hook that does so, and puts it first on the path.
func Redirect(env []string, dir, origin, copied string) ([]string, error) {
	env = proc.SetEnv(env,
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX", "PLUMBLINE_ORIGIN="+origin, "PLUMBLINE_COPY="+copied)
	err := errors.Join(
		os.RemoveAll(dir),
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "sitecustomize.py"), redirectHook, 0o600),
	)
	return proc.Prepend(env, "PYTHONPATH", dir), err
}

// OnPath returns the interpreters that PATH has.
func OnPath() (interpreters []string) {
	for _, name := range []string{"python3", "python"} {
		if found, err := exec.LookPath(name); err == nil {
			interpreters = append(interpreters, found)
		}
	}
	return interpreters
}
