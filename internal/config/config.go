// Package config reads plumbline.toml.
package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// Name is the file's, at the repository's root.
const Name = "plumbline.toml"

// A Config is the content of the file.
type Config struct {
	Suites    []Suite    `toml:"suite"`
	Probes    []Probe    `toml:"probe"`
	Checks    []Check    `toml:"check"`
	Deferred  []Deferred `toml:"deferred"`
	Rules     []Rule     `toml:"rule"`
	Reviewers []Reviewer `toml:"reviewer"`
	Review    Review     `toml:"review"`
	Sandbox   Sandbox    `toml:"sandbox"`
	Gate      struct {
		// AllowUnrun has check take a required check that has not run on these files for a note.
		AllowUnrun bool `toml:"allow_unrun"`
	} `toml:"gate"`
	// Prove has globs for the files that are not taken for what they are.
	Prove struct {
		Scaffolding []string `toml:"scaffolding"`
		Production  []string `toml:"production"`
	} `toml:"prove"`
	Mutate struct {
		// Notes are call patterns whose survivors are notes. A leading "!" takes a call out again.
		Notes []string `toml:"notes"`
		// Exclude selects the files that get no mutants.
		Exclude     Globs `toml:"exclude"`
		ExcludeLine int   `toml:"-"`
	} `toml:"mutate"`
}

// Load reads the file, if there is one. Whatever is wrong with it is a [*report.UsageError].
func Load(root string) (Config, error) {
	return LoadWith(root, func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(root, file)) })
}

// LoadWith is Load with another way to read a file of the repository.
func LoadWith(root string, read func(file string) ([]byte, error)) (Config, error) {
	var c Config
	text, err := read(Name)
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
	if key, err := c.Sandbox.complete(root); err != nil {
		return c, report.Usagef("%s:%d: %v", Name, lineOf(text, "sandbox", 0, key), err)
	}
	if slices.ContainsFunc(c.Mutate.Notes, func(pattern string) bool { return strings.Trim(pattern, "! ") == "" }) {
		return c, report.Usagef("%s:%d: a pattern in notes is empty", Name, lineOf(text, "mutate", 0, "notes"))
	}
	c.Mutate.ExcludeLine = lineOf(text, "mutate", 0, "exclude")
	if err := c.Mutate.Exclude.clean(); err != nil {
		return c, report.Usagef("%s:%d: %v", Name, c.Mutate.ExcludeLine, err)
	}
	for key, globs := range map[string][]string{"scaffolding": c.Prove.Scaffolding, "production": c.Prove.Production} {
		if at := slices.IndexFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) }); at >= 0 {
			return c, report.Usagef("%s:%d: %q is not a glob", Name, lineOf(text, "prove", 0, key), globs[at])
		}
	}
	return c, nil
}

// Parse reads a version of the file that is not on disk, so it leaves the suites as they are written.
func Parse(name string, text []byte) (Config, error) {
	c, _, err := decode(name, text)
	return c, err
}

// decode also returns the text as plain UTF-8.
func decode(name string, saved []byte) (c Config, text []byte, err error) {
	text = textfile.Decode(saved)
	if bytes.IndexByte(text, 0) >= 0 {
		return c, nil, report.Usagef("%s:1: the file is not UTF-8; save it as that", name)
	}
	// A shell would take the carriage returns of a string of several lines for part of its words.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c); err != nil {
		return c, nil, explain(name, text, err)
	}
	wrong := func(table string, index int, key string, err error) (Config, []byte, error) {
		return c, nil, report.Usagef("%s:%d: %v", name, lineOf(text, table, index, key), err)
	}
	for i := range c.Probes {
		p := &c.Probes[i]
		if key, err := p.Complete(c.Probes[:i]); err != nil {
			return wrong("probe", i, key, err)
		}
		p.Source, p.Line = name, lineOf(text, "probe", i, "")
	}
	for i := range c.Checks {
		if key, err := c.Checks[i].complete(c.Checks[:i]); err != nil {
			return wrong("check", i, key, err)
		}
		c.Checks[i].Line = lineOf(text, "check", i, "")
	}
	for i := range c.Deferred {
		if key, err := c.Deferred[i].complete(c); err != nil {
			return wrong("deferred", i, key, err)
		}
		c.Deferred[i].Line = lineOf(text, "deferred", i, "")
	}
	for i := range c.Rules {
		if key, err := c.Rules[i].complete(c.Rules[:i]); err != nil {
			return wrong("rule", i, key, err)
		}
		c.Rules[i].LineOf = func(key string) int { return lineOf(text, "rule", i, key) }
	}
	for i := range c.Reviewers {
		if key, err := c.Reviewers[i].complete(c.Reviewers[:i]); err != nil {
			return wrong("reviewer", i, key, err)
		}
		c.Reviewers[i].Line = lineOf(text, "reviewer", i, "")
	}
	if c.Review.Passes != nil && *c.Review.Passes < 0 {
		return wrong("review", 0, "passes", errors.New("passes cannot be less than 0"))
	} else if c.Review.Passes != nil {
		c.Review.Line = lineOf(text, "review", 0, "passes")
	} else if len(c.Reviewers) > 0 {
		c.Review.Line = c.Reviewers[0].Line
	}
	return c, text, nil
}
