package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Rule says where something may be used, or what must never lead to it. It has one of Callee, From and Pattern.
type Rule struct {
	Name string `toml:"name"`

	Callee   string   `toml:"callee"`
	OnlyFrom []string `toml:"only_from"`

	From         string `toml:"from"`
	NeverReaches string `toml:"never_reaches"`

	Pattern string `toml:"pattern"`
	Files   Globs  `toml:"files"`
	OnlyIn  Globs  `toml:"only_in"`

	Regexp *regexp.Regexp `toml:"-"`
	// LineOf returns the line of one of its keys, or with "" its first.
	LineOf func(key string) int `toml:"-"`
}

func (r *Rule) complete(earlier []Rule) (key string, err error) {
	forms := slices.DeleteFunc([]bool{r.Callee != "" || r.OnlyFrom != nil, r.From+r.NeverReaches != "",
		r.Pattern != "" || r.Files != nil || r.OnlyIn != nil}, func(used bool) bool { return !used })
	switch {
	case strings.TrimSpace(r.Name) == "":
		return "name", errors.New("a rule needs a name, which says what it is for")
	case slices.ContainsFunc(earlier, func(other Rule) bool { return other.Name == r.Name }):
		return "name", fmt.Errorf("another rule is called %q; give each its own name", r.Name)
	case len(forms) != 1 || r.Callee+r.Pattern == "" && (r.From == "" || r.NeverReaches == ""):
		return "", errors.New("a rule has callee and only_from; or from and never_reaches; or pattern, files and only_in")
	case r.Pattern == "":
		return "", nil
	case len(r.Files) == 0:
		return "pattern", errors.New(`a pattern needs the files to look in, such as files = ["**/*.py"]`)
	}
	if r.Regexp, err = regexp.Compile("(?m)" + r.Pattern); err != nil {
		return "pattern", fmt.Errorf("pattern: %s; the syntax is that of Go's regexp",
			strings.Replace(err.Error(), "(?m)", "", 1))
	} else if r.Regexp.MatchString("") {
		return "pattern", errors.New("the pattern matches the empty text, and so every file")
	}
	if err := r.Files.clean(); err != nil {
		return "files", err
	}
	return "only_in", r.OnlyIn.clean()
}
