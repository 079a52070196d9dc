package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs select files by their paths from the root. One that matches a folder
// takes all below it. One that starts with "!" takes files out again, and the
// last to match decides. If the first is such, it starts from all files.
type Globs []string

// Match reports whether a file is selected.
func (g Globs) Match(file string) bool { return g.Matcher()(file) }

// Matcher returns Match in a form that is quick on many files.
func (g Globs) Matcher() func(file string) bool {
	type rule struct {
		matches func(string) bool
		negated bool
	}
	var rules []rule
	for _, glob := range slices.Backward(g) {
		pattern, negated := strings.CutPrefix(glob, "!")
		if rules = append(rules, rule{compile(pattern), negated}); strings.Contains(pattern, "[") {
			rules = append(rules, rule{compile(plainBrackets.Replace(pattern)), negated})
		}
	}
	return func(file string) bool {
		for _, r := range rules {
			if r.matches(file) {
				return !r.negated
			}
		}
		return len(g) > 0 && g[0][0] == '!'
	}
}

// plainBrackets makes a pattern match folders such as "[id]", which web frameworks use.
var plainBrackets = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

// Positive returns those that add files.
func (g Globs) Positive() Globs {
	return slices.DeleteFunc(slices.Clone(g), func(glob string) bool { return glob[0] == '!' })
}

func compile(pattern string) func(file string) bool {
	const special = `*?[]{}\`
	first := strings.IndexAny(pattern, special)
	if first < 0 {
		return func(file string) bool {
			return strings.HasPrefix(file, pattern) && (len(file) == len(pattern) || file[len(pattern)] == '/')
		}
	}
	// Most of a large tree is turned away by the pattern's plain start and end.
	start, end := strings.TrimSuffix(pattern[:first], "/"),
		strings.TrimPrefix(pattern[strings.LastIndexAny(pattern, special)+1:], "/")
	endDecides := pattern == "**/*"+end && !strings.Contains(end, "/")
	return func(file string) bool {
		for strings.HasPrefix(file, start) {
			if strings.HasSuffix(file, end) && (endDecides || doublestar.MatchUnvalidated(pattern, file)) {
				return true
			}
			slash := strings.LastIndexByte(file, '/')
			if slash < 0 {
				break
			}
			file = file[:slash]
		}
		return false
	}
}

// clean gives each glob its plainest form.
func (g Globs) clean() error {
	for i, glob := range g {
		given := strings.TrimPrefix(glob, "!")
		pattern := path.Clean(given)
		switch {
		case given == "" || !doublestar.ValidatePattern(pattern):
			return fmt.Errorf(`%q is not a glob; write one such as "src/**/*.py"`, glob)
		case path.IsAbs(pattern) || pattern == ".." || strings.HasPrefix(pattern, "../"):
			return fmt.Errorf("%q is not in this repository; give its path from the root, with no slash in front", glob)
		case pattern == ".":
			pattern = "**"
		}
		g[i] = strings.TrimSuffix(glob, given) + pattern
	}
	return nil
}
