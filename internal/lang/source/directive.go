package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A directive is a comment that a compiler, a runner or the system obeys. Most of Go's are tokens instead.

// toolDirectives match those that leave the syntax tree as it is. Hints to linters, type checkers and minifiers are
// left out, since they do not change what the code does.
var toolDirectives = map[Language]*regexp.Regexp{
	Script: regexp.MustCompile(`@jsx\w*\s+[^\s*]+|@(jest|vitest)-[\w-]+[^*\r\n]*|@module-tag\s+[^\s*]+` +
		`|@(ngInject|ngNoInject|vite-ignore)\b|\bwebpack(Ignore|Include|Exclude|Mode|Exports):.*|^///\s*<amd-.*`),
	Python: regexp.MustCompile(`^#\s*(cython|distutils)\s*:.*`),
	Hashes: regexp.MustCompile(`^#\s*(-\*-.*)?\b(frozen[_-]string[_-]literal|(en)?coding)\s*[:=]\s*[\w.-]+`),
}

// parserDirectives match those that say how to read the file, so that the syntax tree shows what they do.
var parserDirectives = map[Language]*regexp.Regexp{
	Script: regexp.MustCompile(`@(no)?flow\b`),
	Python: regexp.MustCompile(`^#.*coding[:=]\s*[\w.-]+`),
}

// SameDirectives reports whether two versions of a file have the same comments that some program obeys.
func SameDirectives(a, b *File) bool {
	return slices.Equal(a.forTools(), b.forTools()) && slices.Equal(a.forParser(), b.forParser())
}

func (f *File) forParser() []string {
	comments := f.Comments
	if f.Language == Python { // an encoding counts only on the first two lines
		comments = slices.DeleteFunc(slices.Clone(comments), func(c Token) bool { return c.Line > 2 })
	}
	return matchesIn(comments, parserDirectives[f.Language])
}

func (f *File) forTools() []string {
	if f.Language == Go {
		return f.cgoPreamble()
	}
	found := matchesIn(f.Comments, toolDirectives[f.Language])
	if bytes.HasPrefix(f.Text, []byte("#!")) && f.Language != Braces {
		found = append(found, string(bytes.TrimSpace(f.Text[:lineEnd(f.Text)])))
	}
	return found
}

// cgoPreamble returns the comments before import "C", which are C code.
func (f *File) cgoPreamble() (comments []string) {
	for _, d := range f.Root.Children {
		if d.Role != Import || !slices.Contains(d.Modules, "C") {
			continue
		}
		before := d.From - 1
		for among(f.At(before), "import (") {
			before--
		}
		for _, c := range f.Comments {
			if before >= 0 && f.Tokens[before].Start < c.Start && c.Start < f.Tokens[d.To-1].Start {
				comments = append(comments, c.Text)
			}
		}
	}
	return comments
}

// matchesIn returns what a pattern, which may be nil, finds in some comments, with each run of spaces as one.
func matchesIn(comments []Token, pattern *regexp.Regexp) (found []string) {
	if pattern == nil {
		return nil
	}
	for _, c := range comments {
		for _, match := range pattern.FindAllString(c.Text, -1) {
			found = append(found, strings.Join(strings.Fields(match), " "))
		}
	}
	return found
}
