package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

var (
	runners       []string
	commandRunner string // the one that runs the user's own command
)

// RegisterRunner lets a suite name a runner. It is for an initialiser.
func RegisterRunner(name string, runsCommand bool) {
	runners = append(runners, name)
	if runsCommand {
		commandRunner = name
	}
}

// A Suite says what the tests in and below a folder need.
type Suite struct {
	Name     string            `toml:"name"`
	Runner   string            `toml:"runner"`
	Dir      string            `toml:"dir"`    // clean, from the root, with forward slashes
	Run      string            `toml:"run"`    // the user's own command, as a shell line
	Report   string            `toml:"report"` // a glob, from Dir, of what that writes
	Setup    string            `toml:"setup"`
	Reset    string            `toml:"reset"`
	Teardown string            `toml:"teardown"`
	Env      map[string]string `toml:"env"`
}

// SuitesOf returns the suites that apply to a runner's tests: its own, and those that name no runner.
func (c Config) SuitesOf(runner string) []Suite {
	return slices.DeleteFunc(slices.Clone(c.Suites), func(s Suite) bool { return s.Runner != "" && s.Runner != runner })
}

// complete fills in the defaults, or returns the key that is wrong.
func (s *Suite) complete(root string, earlier []Suite) (key string, err error) {
	s.Dir = path.Clean(filepath.ToSlash(s.Dir))
	if s.Name == "" {
		s.Name = s.Dir
	}
	switch {
	case s.Runner != "" && !slices.Contains(runners, s.Runner):
		return "runner", fmt.Errorf("unknown runner %q; %s", s.Runner, Suggest(s.Runner, runners))
	case s.Runner == commandRunner && s.Run == "":
		return "runner", fmt.Errorf("a %s suite needs run, the command that writes its report", commandRunner)
	case s.Runner != commandRunner && s.Run+s.Report != "":
		return "run", fmt.Errorf("run and report go with runner = %q", commandRunner)
	case s.Report != "" &&
		(!filepath.IsLocal(path.Join(s.Dir, s.Report)) || path.IsAbs(s.Report) || !doublestar.ValidatePattern(s.Report)):
		return "report", fmt.Errorf("report %q is not a path or a glob in this repository; give it from dir", s.Report)
	}
	if info, err := os.Stat(filepath.Join(root, s.Dir)); err != nil || !info.IsDir() || !filepath.IsLocal(s.Dir) {
		return "dir", fmt.Errorf("dir %q is not a folder of this repository; give its path from the root", s.Dir)
	}
	for _, other := range earlier {
		if other.Dir == s.Dir &&
			(other.Runner == "" || s.Runner == "" || other.Runner == s.Runner && s.Runner != commandRunner) {
			return "dir", fmt.Errorf("the suite %q has this dir already", other.Name)
		} else if other.Name == s.Name {
			return "name", fmt.Errorf("another suite is called %q", s.Name)
		}
	}
	if _, err := s.Environ(nil); err != nil {
		return "env", err
	}
	return "", nil
}

// Environ returns the suite's settings, with $NAME and ${NAME:-default} taken from env.
func (s Suite) Environ(env []string) ([]string, error) {
	lookup := func(name string) string { return proc.GetEnv(env, name) }
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return nil, fmt.Errorf("env: %q cannot be a variable's name", name)
		}
		value, err := shell.Expand(s.Env[name], lookup)
		if _, unset := errors.AsType[expand.UnsetParameterError](err); err != nil && (!unset || env != nil) {
			return nil, fmt.Errorf("env %s: %w", name, err)
		}
		settings = append(settings, name+"="+value)
	}
	return settings, nil
}

// PerWorker reports whether the suite gives each worker a service of its own.
func (s Suite) PerWorker() bool {
	return s.Setup != "" || strings.Contains(strings.Join(slices.Collect(maps.Values(s.Env)), " "), "PLUMBLINE_WORKER")
}

// SuiteFor returns the index of the innermost suite around a folder, or -1.
func SuiteFor(suites []Suite, dir string) int {
	best := -1
	for i, s := range suites {
		if (s.Dir == "." || strings.HasPrefix(dir+"/", s.Dir+"/")) &&
			(best < 0 || suites[best].Dir == "." || len(s.Dir) > len(suites[best].Dir)) {
			best = i
		}
	}
	return best
}
