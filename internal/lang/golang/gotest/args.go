// Package gotest runs a Go test binary the way that go test would, and reads
// what it prints.
package gotest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Filter holds the user's -run and -skip patterns.
type Filter struct{ Run, Skip string }

// Check reports a pattern that a test binary would refuse.
func (f Filter) Check() error {
	for _, flag := range [][2]string{{"--run", f.Run}, {"--skip", f.Skip}} {
		for _, alternative := range split(flag[1], '|') {
			for _, element := range split(alternative, '/') {
				if _, err := regexp.Compile(element); err != nil {
					return fmt.Errorf("%s %q: %w", flag[0], flag[1], err)
				}
			}
		}
	}
	return nil
}

// Only narrows the filter to the given top-level tests, and keeps what it
// says about their subtests.
func (f Filter) Only(names []string) Filter {
	var narrowed []string
	for _, alternative := range split(f.Run, '|') {
		elements := split(alternative, '/')
		top, err := regexp.Compile(elements[0])
		if err != nil {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !top.MatchString(name) })
		if len(matching) > 0 {
			elements[0] = Exactly(matching)
			narrowed = append(narrowed, strings.Join(elements, "/"))
		}
	}
	if f.Run = strings.Join(narrowed, "|"); f.Run == "" {
		f.Run = "^$"
	}
	return f
}

// Except narrows the filter by the given top-level tests.
func (f Filter) Except(names []string) Filter {
	if len(names) == 0 {
		return f
	}
	return f.skipping(Exactly(names))
}

// skipping puts a pattern first: the first alternative that matches decides, also if it is about a subtest.
func (f Filter) skipping(pattern string) Filter {
	if f.Skip != "" {
		pattern += "|" + f.Skip
	}
	f.Skip = pattern
	return f
}

// Exactly returns the pattern for these top-level tests and no others. Their
// names are Go identifiers, so they need no quoting.
func Exactly(names []string) string {
	if len(names) == 1 {
		return "^" + names[0] + "$"
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// Args returns the filter as a test binary's flags.
func (f Filter) Args() []string {
	var args []string
	if f.Run != "" {
		args = append(args, "-test.run="+f.Run)
	}
	if f.Skip != "" {
		args = append(args, "-test.skip="+f.Skip)
	}
	return args
}

// split cuts a pattern where package testing does: at a separator that is
// neither escaped nor inside brackets.
func split(pattern string, separator byte) []string {
	var parts []string
	start, groups, classes := 0, 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			classes++
		case c == ']':
			classes = max(0, classes-1)
		case classes > 0:
		case c == '(':
			groups++
		case c == ')':
			groups--
		case c == separator && groups == 0:
			parts = append(parts, pattern[start:i])
			start = i + 1
		}
	}
	return append(parts, pattern[start:])
}
