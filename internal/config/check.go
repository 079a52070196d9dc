package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// What a receipt can be bound to.
const (
	BindsTree   = "tree"
	BindsCommit = "commit"
)

// MaxRuns is the most passes in a row that a check can ask for.
const MaxRuns = 10_000

// A Check is something that must hold before a change lands.
type Check struct {
	Name   string `toml:"name"`
	Run    string `toml:"run"`    // a shell line
	Manual string `toml:"manual"` // or what a person must do
	// Runs and CountTests are never nil once the file is read.
	Runs       *int    `toml:"runs"`
	CountTests *bool   `toml:"count_tests"`
	Clean      bool    `toml:"clean"`
	MaxAge     string  `toml:"max_age"`
	Inputs     Globs   `toml:"inputs"` // nil for all files
	Binds      string  `toml:"binds"`
	Covers     Globs   `toml:"covers"`
	Fault      string  `toml:"fault"` // the line that a drill plants in covered files
	Canary     *Canary `toml:"canary"`

	Lasts time.Duration `toml:"-"` // MaxAge; 0 for ever
	Line  int           `toml:"-"`
}

// A Canary is an edit that must make a check fail.
type Canary struct {
	File    string  `toml:"file"`
	Find    string  `toml:"find"`
	Replace *string `toml:"replace"`
}

// Check returns the check of a name, or an error that suggests another.
func (c Config) Check(name string) (Check, error) {
	var names []string
	for _, check := range c.Checks {
		if check.Name == name {
			return check, nil
		}
		names = append(names, check.Name)
	}
	return Check{}, fmt.Errorf("no check is called %q; %s", name, Suggest(name, names))
}

// complete fills in the defaults, or returns the key that is wrong.
func (c *Check) complete(earlier []Check) (key string, err error) {
	c.Run, c.Manual, c.Binds = strings.TrimSpace(c.Run), strings.TrimSpace(c.Manual), cmp.Or(c.Binds, BindsTree)
	c.Runs, c.CountTests = cmp.Or(c.Runs, new(1)), cmp.Or(c.CountTests, new(true))
	switch {
	case strings.TrimSpace(c.Name) == "":
		return "name", errors.New(`a check needs a name, such as name = "unit"`)
	case strings.ContainsFunc(c.Name, unicode.IsControl) || c.Name[0] == '-':
		return "name",
			fmt.Errorf("the name %q cannot be typed as an argument; start it with a letter, and keep it on one line", c.Name)
	case slices.ContainsFunc(earlier, func(other Check) bool { return other.Name == c.Name }):
		return "name", fmt.Errorf("another check is called %q; give each its own name", c.Name)
	case c.Run != "" && c.Manual != "":
		return "manual", errors.New("a check has either run or manual; make two checks of it")
	case c.Manual == "" && !hasCommand.MatchString(c.Run):
		return "run", fmt.Errorf("the check %q needs run, a shell line; or manual, what a person must do", c.Name)
	case strings.Contains(c.Run, "\x00"):
		return "run", errors.New("run holds a NUL byte; write it in single quotes")
	case *c.Runs < 1 || *c.Runs > MaxRuns:
		return "runs", fmt.Errorf("runs must be from 1 to %d", MaxRuns)
	case c.Binds != BindsTree && c.Binds != BindsCommit:
		return "binds", fmt.Errorf("binds cannot be %q; %s", c.Binds, Suggest(c.Binds, []string{BindsTree, BindsCommit}))
	case c.Manual != "" && (*c.Runs != 1 || c.Clean || c.Covers != nil || c.Canary != nil):
		return "manual", errors.New("nothing runs for a manual check; leave out runs, clean, covers and canary")
	case c.Inputs != nil && len(c.Inputs) == 0:
		return "inputs",
			errors.New("with no inputs, a receipt would hold for ever; leave the key out to bind it to all files")
	case c.Fault != "" && len(c.Covers) == 0:
		return "fault", errors.New("a fault is planted in covered files; add covers")
	}
	if err := c.Inputs.clean(); err != nil {
		return "inputs", err
	}
	if err := c.Covers.clean(); err != nil {
		return "covers", err
	}
	if c.Lasts, err = parseAge(c.MaxAge); err != nil {
		return "max_age", err
	}
	return "canary", c.Canary.complete()
}

// hasCommand matches a script with some line that is neither blank nor a comment.
var hasCommand = regexp.MustCompile(`(?m)^\s*[^\s#]`)

func (c *Canary) complete() error {
	if c == nil {
		return nil
	}
	given := c.File
	switch c.File = path.Clean(filepath.ToSlash(c.File)); {
	case given == "" || c.Find == "" || c.Replace == nil:
		return errors.New(`a canary needs all of { file = "...", find = "...", replace = "..." }`)
	case !filepath.IsLocal(c.File):
		return fmt.Errorf("the canary's file %q is not in this repository; give its path from the root", given)
	case c.Find == *c.Replace:
		return errors.New("the canary changes nothing; give replace another text than find")
	}
	return nil
}

var longAge = regexp.MustCompile(`^(\d{1,4})([dw])$`)

func parseAge(text string) (age time.Duration, err error) {
	if text == "" {
		return 0, nil
	}
	if parts := longAge.FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(parts[1]) // it is digits
		age = time.Duration(n) * 24 * time.Hour * map[string]time.Duration{"d": 1, "w": 7}[parts[2]]
	} else {
		age, err = time.ParseDuration(text)
	}
	if err != nil || age <= 0 {
		return 0, fmt.Errorf(`max_age %q is not a length of time; write it as "90m", "24h", "7d" or "2w"`, text)
	}
	return age, nil
}
