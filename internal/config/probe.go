package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Probe is a hand-made edit, and what it must do to the tests.
type Probe struct {
	Name    string   `toml:"name"`
	Claim   string   `toml:"claim"`
	File    string   `toml:"file"` // from the root
	Find    string   `toml:"find"`
	Replace *string  `toml:"replace"`
	Patch   string   `toml:"patch"`
	Red     []string `toml:"red"`
	Green   []string `toml:"green"`
	At      string   `toml:"at"`

	// Source is the file that declares it, as the user named it; none if flags do.
	Source string `toml:"-"`
	Line   int    `toml:"-"`
}

// LoadProbes reads the probes of a file that has the form of plumbline.toml.
func LoadProbes(file string) ([]Probe, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, report.Usagef("%v", err)
	}
	c, _, err := decode(file, text)
	return c.Probes, err
}

// Complete fills in the defaults, or returns the key that is wrong.
func (p *Probe) Complete(earlier []Probe) (key string, err error) {
	if p.File != "" {
		p.File = path.Clean(filepath.ToSlash(p.File))
	}
	both := slices.IndexFunc(p.Red, func(name string) bool { return slices.Contains(p.Green, name) })
	switch {
	case p.Name == "":
		return "name", errors.New("a probe needs a name")
	case slices.ContainsFunc(earlier, func(other Probe) bool { return other.Name == p.Name }):
		return "name", fmt.Errorf("another probe is called %q", p.Name)
	case p.Patch != "" && (p.Find != "" || p.Replace != nil):
		return "patch", errors.New("a probe has either a patch, or file, find and replace")
	case p.Patch == "" && (p.File == "" || p.Find == "" || p.Replace == nil):
		return "find", errors.New("a probe needs file, find and replace, or else a patch")
	case p.Patch == "" && !filepath.IsLocal(p.File):
		return "file", fmt.Errorf("file %q is not in this repository; give its path from the root", p.File)
	case slices.Contains(p.Red, "") || slices.Contains(p.Green, ""):
		return "red", errors.New("a test's name is empty")
	case both >= 0:
		return "green", fmt.Errorf("%s cannot be both red and green", p.Red[both])
	}
	return "", nil
}
