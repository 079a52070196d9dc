package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Suite is the tests that one start of a runner can run: a Go package, or a project in another language.
type Suite struct {
	Name   string
	Runner string
	Dir    string   // from the repository's root
	Files  []string // its test files; in a compiled language there may be none
	// Listed is set if the runner itself has named those files.
	Listed bool
	// Guessed is set if the project has a test command that could not be worked out, so that runs may differ from it.
	Guessed bool
	// Assumed is set if nothing in its folder says that the runner is started there. [Runner.Open] sets it.
	Assumed bool
	// Fixture is the name of the configured suite whose services it uses, or "".
	Fixture string
	Driver  Driver
	Names   runner.Names
}

// Language returns that of the suite's tests. It is nil for the user's own command.
func (s *Suite) Language() Language { return LanguageOfRunner(s.Runner) }

// Traits returns those of the suite's runner.
func (s *Suite) Traits() Traits { return RunnerNamed(s.Runner).Traits() }

// Selects reports whether the runner can be told which tests to run, and in which order.
func (s *Suite) Selects() bool { return s.Traits().Selects }

// Compiled reports whether the suite is built as a whole before any of its tests runs.
func (s *Suite) Compiled() bool { return s.Language() != nil && s.Language().Compiled() }

// Identify takes a test's full name apart.
func (s *Suite) Identify(test string) TestID { return RunnerNamed(s.Runner).Identify(s, test) }

// FileOf returns the file in a test's name, or "" if its runner puts none there.
func (s *Suite) FileOf(test string) string { return s.Identify(test).File }

// Short returns a test's name without its package or file.
func (s *Suite) Short(test string) string { return s.Identify(test).Short }

// NameOf returns the full name of a declared test that has no parameters.
func (s *Suite) NameOf(d *source.Decl) string { return RunnerNamed(s.Runner).NameOf(s, d) }

// Locate returns the declaration that makes a test; see [Runner].
func (s *Suite) Locate(tree *layout.Layout, test runner.Test) *source.Decl {
	return RunnerNamed(s.Runner).Locate(tree, s, test)
}

// Reaches reports whether the suite's tests could depend on a production file.
func (s *Suite) Reaches(tree *layout.Layout, file string) bool {
	return s.Language() == nil || s.Language().Reaches(tree, s, file)
}

// Matches reports whether a pattern, which may be nil, matches a test's name, its short name or its last part.
func (s *Suite) Matches(pattern *regexp.Regexp, test string) bool {
	if pattern == nil || pattern.String() == test {
		return true
	}
	id := s.Identify(test)
	if top, _, nested := strings.Cut(pattern.String(), "/"); nested && top != "" && s.Traits().Subtests {
		if matches, _ := regexp.MatchString(top, id.Short); matches {
			return true
		}
	}
	forms := []string{id.Short, id.Path[len(id.Path)-1], strings.Join(id.Path, " ")}
	// A package's path would match too much, unless the pattern has a dot for it.
	if id.File != "" || strings.Contains(pattern.String(), `\.`) {
		forms = append(forms, test)
	}
	return slices.ContainsFunc(forms, pattern.MatchString)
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

// Declared returns the tests in a compiled suite's files, by their names. The build may leave some out.
// It returns none for another suite, since only its runner can know them.
func (s *Suite) Declared(tree *layout.Layout) map[string]*source.Decl {
	tests := map[string]*source.Decl{}
	if !s.Compiled() {
		return tests
	}
	for _, file := range s.Files {
		f := tree.Source(file)
		if f == nil {
			continue
		}
		for _, d := range f.Root.Children {
			if d.Role == source.Test {
				tests[s.NameOf(d)] = d
			}
		}
	}
	return tests
}

// UsualName returns the name of a declared test, by its file, where the runner is not known.
func UsualName(d *source.Decl) string {
	if l := Of(d.File.Path); l != nil && !l.Compiled() {
		return l.Runners()[0].NameOf(nil, d)
	}
	return QualifiedName(d, " > ")
}

// QualifiedName joins a declaration's file, its groups and its name.
func QualifiedName(d *source.Decl, separator string) string {
	if d.Parent == nil {
		return d.File.Path
	}
	return QualifiedName(d.Parent, separator) + separator + d.Name
}

// SplitName takes a name of that form apart.
func SplitName(test, separator string) TestID {
	file, short, _ := strings.Cut(test, separator)
	return TestID{File: file, Short: short, Path: strings.Split(short, separator)}
}

// Descend follows a path of names down from a declaration, as far as it can.
// Of two declarations with one name, the later hides the earlier.
func Descend(d *source.Decl, names []string) *source.Decl {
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

// AddSuite is what to do where no runner is found.
const AddSuite = `add a [[suite]] to plumbline.toml, with runner = "junit" for any that writes JUnit XML`

// BuildFirst is what to do where the tests run an old build.
const BuildFirst = "Point them at the source, or use a junit suite whose command builds first"
