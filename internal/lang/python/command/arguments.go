package command

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// reportFlag matches an option with no value that changes only the report, or how a run is spread or stopped.
	reportFlag = regexp.MustCompile(`^(-[vqxl]+|-r\w+|-n\w+|--(verbose|quiet|exitfirst|failfast|keepdb|no-?input|` +
		`showlocals|no-cov.*|cov-(append|branch|reset)))$`)
	// reportOption matches one of that kind which takes the next word, unless that is an option.
	reportOption = regexp.MustCompile(`^(-[nr]|--(cov(-.*)?|junit.*|html|basetemp|tb|color|durations|maxfail|` +
		`numprocesses|dist|parallel|shuffle|verbosity))$`)
	coverageOption = regexp.MustCompile(`^--(no-cov|cov(-(branch|config|fail-under|reset))?)(=|$)`)
	workersOption  = regexp.MustCompile(`^(-n|--(numprocesses|dist)=)`)
	// valueOption matches an option whose value may be a path that is no place to look for tests.
	valueOption = regexp.MustCompile(`^--(ignore(-glob)?|deselect|rootdir|confcutdir|config-file|doctest-glob)$`)
)

// withArguments completes a command. A long option of pytest is joined to its value, so that both can be left out.
func (f folder) withArguments(c Command, kind Kind, words []string) Command {
	c.Kind = kind
	if kind == Pytest {
		words = f.modulesToPaths(words)
	}
	for at := 0; at < len(words); at++ {
		word := words[at]
		name, _, joined := strings.Cut(word, "=")
		hasNext := !joined && at+1 < len(words) && !strings.HasPrefix(words[at+1], "-")
		switch {
		case word == "":
		case kind != Pytest && !strings.HasPrefix(word, "--") || kind == DjangoScript: // their short ones differ
			c.Args = append(c.Args, word)
		case reportFlag.MatchString(word):
			c.setAside(word)
		case reportOption.MatchString(name):
			if hasNext {
				at++
				word += "=" + words[at]
			}
			c.setAside(word)
		case kind == Pytest && hasNext && takesValue(word, f.isPlace(words[at+1])):
			at++
			if strings.HasPrefix(word, "--") {
				word += "="
			}
			c.Args = append(c.Args, word+words[at])
		default:
			c.Args = append(c.Args, word)
			c.Partial = c.Partial || !strings.HasPrefix(word, "-") && !f.isPlace(word)
		}
	}
	if c.Partial || slices.ContainsFunc(c.Args, isUnknown) {
		c.Args, c.Coverage, c.Workers, c.Partial = nil, nil, nil, true
	}
	return c
}

// setAside keeps an option that is no argument of every run, if it is for coverage or for workers.
func (c *Command) setAside(option string) {
	if coverageOption.MatchString(option) && !isUnknown(option) {
		c.Coverage = append(c.Coverage, option)
	} else if workersOption.MatchString(option) && !isUnknown(option) {
		c.Workers = append(c.Workers, strings.Replace(option, "-n=", "-n", 1))
	}
}

func takesValue(option string, beforePlace bool) bool {
	if strings.HasPrefix(option, "--") {
		return !beforePlace || valueOption.MatchString(option)
	}
	return slices.Contains([]string{"-k", "-m", "-p", "-c", "-o", "-W"}, option)
}

// isPlace reports whether a word names a folder, a file or a test in one.
func (f folder) isPlace(word string) bool {
	file, _, _ := strings.Cut(strings.TrimPrefix(word, "@"), "::") // pytest reads more arguments from @file
	return !strings.HasPrefix(word, "-") && !path.IsAbs(file) && f.has(file)
}

// modulesToPaths takes --pyargs away. It is for an installed package, and here the source is what counts.
func (f folder) modulesToPaths(words []string) []string {
	at := slices.Index(words, "--pyargs")
	if at < 0 {
		return words
	}
	words = slices.Delete(slices.Clone(words), at, at+1)
	for i, word := range words {
		inner := strings.ReplaceAll(word, ".", "/")
		places := []string{word, inner, inner + ".py", "src/" + inner, "src/" + inner + ".py"}
		if found := slices.IndexFunc(places, f.isPlace); found >= 0 && (i == 0 || !takesValue(words[i-1], true)) {
			words[i] = places[found]
		}
	}
	return words
}

// unite returns the arguments of one pytest that does the work of two, if they differ only in places and doctests.
func (f folder) unite(a, b []string) (args []string, ok bool) {
	selects := func(word string) bool { return f.isPlace(word) || strings.HasPrefix(word, "--doctest") }
	if !slices.ContainsFunc(a, f.isPlace) || !slices.ContainsFunc(b, f.isPlace) ||
		!slices.Equal(slices.DeleteFunc(slices.Clone(a), selects), slices.DeleteFunc(slices.Clone(b), selects)) {
		return nil, false
	}
	isInA := func(word string) bool { return slices.Contains(a, word) }
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), isInA)), true
}
