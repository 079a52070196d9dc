// Package gotest gives a Go test binary the flags that go test would, and reads what became of its run.
//
// There are two readers, because there are two kinds of binary. That of a mutant must run thousands of times, and has
// the usual package testing: [Read] goes by its output. That of any other run has hooks in package testing, which
// report the whole stack of each failure: [Collect] goes by their events.
package gotest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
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

// In returns the filter for one package. An alternative of Skip that starts with a package's path, as in
// ^example\.com/shop\.TestTax$, is about that package alone: in any other it matches no test.
func (f Filter) In(importPath string) Filter {
	alternatives := split(f.Skip, '|')
	for i, alternative := range alternatives {
		if rest, ok := strings.CutPrefix(alternative, "^"+regexp.QuoteMeta(importPath+".")); ok {
			alternatives[i] = "^" + rest
		}
	}
	f.Skip = strings.Join(alternatives, "|")
	return f
}

// HasSubtests reports whether the filter says something about subtests in a package.
func (f Filter) HasSubtests(importPath string) bool {
	return slices.ContainsFunc(split(f.Run+"|"+f.In(importPath).Skip, '|'), func(alternative string) bool {
		elements := split(alternative, '/')
		return len(elements) > 1 && !strings.Contains(elements[0], `\.`) // no test has a dot in its name
	})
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
			elements[0] = exactly(matching...)
			narrowed = append(narrowed, strings.Join(elements, "/"))
		}
	}
	f.Run = cmp.Or(strings.Join(narrowed, "|"), "^$")
	return f
}

// Except narrows the filter by the given top-level tests.
func (f Filter) Except(names []string) Filter {
	if len(names) == 0 {
		return f
	}
	return f.skipping(exactly(names...))
}

// ExceptSubtests narrows the filter by some subtests. Any that it does not name still run.
func (f Filter) ExceptSubtests(s target.Subtests) Filter {
	if len(s.Names) == 0 {
		return f
	}
	return f.skipping(exactly(s.Test) + "/" + exactly(s.Names...))
}

// skipping puts a pattern first: the first alternative that matches decides, also if it is about a subtest.
func (f Filter) skipping(pattern string) Filter {
	if f.Skip != "" {
		pattern += "|" + f.Skip
	}
	f.Skip = pattern
	return f
}

// exactly returns the element of a pattern that matches these names and no others.
func exactly(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	if len(names) == 1 {
		return "^" + quoted[0] + "$"
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

// Pattern returns the pattern for top-level tests, of which some are narrowed to subtests.
func Pattern(names []string, subtests map[string][]string) string {
	var alternatives []string
	for _, name := range names {
		if len(subtests[name]) == 0 {
			alternatives = append(alternatives, exactly(name))
		}
		for _, subtest := range subtests[name] {
			pattern := exactly(name)
			for level := range strings.SplitSeq(subtest, "/") {
				pattern += "/" + exactly(level)
			}
			alternatives = append(alternatives, pattern)
		}
	}
	return strings.Join(alternatives, "|")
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
