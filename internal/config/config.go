// Package config reads plumbline.toml.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// Name is the file's, at the repository's root.
const Name = "plumbline.toml"

// The runners.
const (
	Go     = "go"
	Pytest = "pytest"
	Vitest = "vitest"
	Jest   = "jest"
	JUnit  = "junit"
)

var runners = []string{Go, Pytest, Vitest, Jest, JUnit}

// A Config is the content of the file.
type Config struct {
	Suites []Suite `toml:"suite"`
	Probes []Probe `toml:"probe"`
	// Prove has globs for the files that are not taken for what they are.
	Prove struct {
		Scaffolding []string `toml:"scaffolding"`
		Production  []string `toml:"production"`
	} `toml:"prove"`
	Mutate struct {
		// Notes are call patterns whose survivors are notes. A leading "!" takes a call out again.
		Notes []string `toml:"notes"`
	} `toml:"mutate"`
}

// A Suite says what the tests in and below a folder need.
type Suite struct {
	Name     string            `toml:"name"`
	Runner   string            `toml:"runner"`
	Dir      string            `toml:"dir"`    // clean, from the root, with forward slashes
	Run      string            `toml:"run"`    // for JUnit: a shell line
	Report   string            `toml:"report"` // for JUnit: a glob, from Dir, of what it writes
	Setup    string            `toml:"setup"`
	Reset    string            `toml:"reset"`
	Teardown string            `toml:"teardown"`
	Env      map[string]string `toml:"env"`
}

// Load reads the file, if there is one. Whatever is wrong with it is a [*report.UsageError].
func Load(root string) (Config, error) {
	var c Config
	text, err := os.ReadFile(filepath.Join(root, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, report.Usagef("%v", err)
	}
	if c, text, err = decode(Name, text); err != nil {
		return c, err
	}
	for i := range c.Suites {
		if key, err := c.Suites[i].complete(root, c.Suites[:i]); err != nil {
			return c, report.Usagef("%s:%d: %v", Name, lineOf(text, "suite", i, key), err)
		}
	}
	if slices.ContainsFunc(c.Mutate.Notes, func(pattern string) bool { return strings.Trim(pattern, "! ") == "" }) {
		return c, report.Usagef("%s:%d: a pattern in notes is empty", Name, lineOf(text, "mutate", 0, "notes"))
	}
	for key, globs := range map[string][]string{"scaffolding": c.Prove.Scaffolding, "production": c.Prove.Production} {
		if at := slices.IndexFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) }); at >= 0 {
			return c, report.Usagef("%s:%d: %q is not a glob", Name, lineOf(text, "prove", 0, key), globs[at])
		}
	}
	return c, nil
}

// decode also returns the text without a byte order mark.
func decode(name string, text []byte) (Config, []byte, error) {
	var c Config
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if bytes.IndexByte(text, 0) >= 0 {
		return c, nil, report.Usagef("%s:1: the file is not UTF-8; save it as that", name)
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return c, nil, report.Usagef("%s:%d: unknown key %q", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		return c, nil, report.Usagef("%s:%d: %s", name, line, strings.TrimPrefix(invalid.Error(), "toml: "))
	} else if err != nil {
		return c, nil, report.Usagef("%s: %v", name, err)
	}
	for i := range c.Probes {
		p := &c.Probes[i]
		if key, err := p.Complete(c.Probes[:i]); err != nil {
			return c, nil, report.Usagef("%s:%d: %v", name, lineOf(text, "probe", i, key), err)
		}
		p.Source, p.Line = name, lineOf(text, "probe", i, "")
	}
	return c, text, nil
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
		return "runner", fmt.Errorf("unknown runner %q; there are %s", s.Runner, strings.Join(runners, ", "))
	case s.Runner == JUnit && s.Run == "":
		return "runner", errors.New("a junit suite needs run, the command that writes its report")
	case s.Runner != JUnit && s.Run+s.Report != "":
		return "run", errors.New(`run and report go with runner = "junit"`)
	case s.Report != "" && (!filepath.IsLocal(path.Join(s.Dir, s.Report)) || path.IsAbs(s.Report) || !doublestar.ValidatePattern(s.Report)):
		return "report", fmt.Errorf("report %q is not a path or a glob in this repository; give it from dir", s.Report)
	}
	if info, err := os.Stat(filepath.Join(root, s.Dir)); err != nil || !info.IsDir() || !filepath.IsLocal(s.Dir) {
		return "dir", fmt.Errorf("dir %q is not a folder of this repository; give its path from the root", s.Dir)
	}
	for _, other := range earlier {
		if other.Dir == s.Dir && (other.Runner == "" || s.Runner == "" || other.Runner == s.Runner && s.Runner != JUnit) {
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
	lookup := func(name string) string {
		for _, setting := range slices.Backward(env) {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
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
		if (s.Dir == "." || strings.HasPrefix(dir+"/", s.Dir+"/")) && (best < 0 || suites[best].Dir == "." || len(s.Dir) > len(suites[best].Dir)) {
			best = i
		}
	}
	return best
}
