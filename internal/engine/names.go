package engine

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/js/node"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Short returns a test's name without its package or file.
func (s *Suite) Short(test string) string {
	if s.Runner == config.Go {
		return strings.TrimPrefix(test, s.Name+".")
	} else if file := s.FileOf(test); file != "" {
		return strings.TrimLeft(test[len(file):], ": >")
	}
	return test
}

// Matches reports whether a pattern, which may be nil, matches a test's name, its short name or its last part.
func (s *Suite) Matches(pattern *regexp.Regexp, test string) bool {
	short := s.Short(test)
	if s.Runner == config.Go && pattern != nil { // as for go test, where the rest is about subtests
		top, _, nested := strings.Cut(pattern.String(), "/")
		if matches, _ := regexp.MatchString(top, short); nested && matches && top != "" {
			return true
		}
	}
	parts := strings.Split(strings.ReplaceAll(short, "::", node.Separator), node.Separator)
	// A package's path would match too much, unless the pattern has a dot for it.
	whole := s.Runner != config.Go || pattern != nil && strings.Contains(pattern.String(), `\.`)
	return pattern == nil || pattern.MatchString(short) || pattern.MatchString(parts[len(parts)-1]) || pattern.MatchString(strings.Join(parts, " ")) ||
		whole && pattern.MatchString(test) || pattern.String() == test
}

// Pattern returns one that [Suite.Matches] the tests.
func (s *Suite) Pattern(tests ...string) string {
	var quoted []string
	for _, test := range tests {
		if name := regexp.QuoteMeta(s.Short(test)); !slices.Contains(quoted, name) {
			quoted = append(quoted, name)
		}
	}
	if len(quoted) == 1 {
		return "^" + quoted[0] + "$"
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

// Declared returns the names of the tests in a Go suite's files. Build constraints may leave some out.
func (s *Suite) Declared(l *layout.Layout) map[string]*source.Decl {
	tests := map[string]*source.Decl{}
	for _, file := range s.Files {
		if f := l.Source(file); f != nil && s.Runner == config.Go {
			for _, d := range f.Root.Children {
				if d.Role == source.Test {
					tests[s.Name+"."+d.Name] = d
				}
			}
		}
	}
	return tests
}

// Locate returns the declaration that makes a test, which is a group or the whole file if no other is found; or nil.
func (s *Suite) Locate(l *layout.Layout, test runner.Test) *source.Decl {
	switch s.Runner {
	case config.Go:
		return s.Declared(l)[test.Name]
	case config.JUnit:
		return s.search(l, test)
	}
	f := l.Source(s.FileOf(test.Name))
	if f == nil {
		return nil
	}
	if s.Runner == config.Pytest {
		name, _, _ := strings.Cut(s.Short(test.Name), "[")
		return descend(f.Root, strings.Split(name, "::"))
	}
	if d := f.Around(test.Line); test.File == f.Path && test.Line > 0 && d.Role != source.Named && d != f.Root {
		return d
	}
	return descend(f.Root, strings.Split(s.Short(test.Name), node.Separator))
}

// descend follows names as far as it can. Of two with one name, the later hides the earlier.
func descend(d *source.Decl, names []string) *source.Decl {
	for _, name := range names {
		var next *source.Decl
		for _, child := range d.Children {
			if child.Name == name && child.Role != source.Import {
				next = child
			}
		}
		if next == nil {
			break
		}
		d = next
	}
	return d
}

// search finds a test of a JUnit report: in the file that it names, or else in the one that best fits its name.
func (s *Suite) search(l *layout.Layout, test runner.Test) (best *source.Decl) {
	name, _, _ := strings.Cut(test.Name, "[")
	words, score := source.Words(name), 0
	for _, file := range s.Files {
		f, fit := l.Source(file), 0
		if f == nil || len(words) == 0 {
			continue
		}
		if file == test.File {
			fit += 4
		}
		if slices.Contains(words, layout.Stem(file)) || strings.Contains(test.Name, path.Base(file)) {
			fit += 2
		}
		d := f.Root
		if at := slices.IndexFunc(f.Tokens, func(t source.Token) bool {
			return t.Text == words[len(words)-1] || t.Kind == source.String && len(t.Text) > 3 && strings.HasSuffix(name, t.Value())
		}); at >= 0 {
			d, fit = f.Around(f.Tokens[at].Line), fit+1
		}
		if fit > score {
			best, score = d, fit
		}
	}
	return best
}
