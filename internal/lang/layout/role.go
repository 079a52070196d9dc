package layout

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Role is what a file is for.
type Role int

const (
	Production  Role = iota
	Test             // a runner takes tests from it
	Scaffolding      // helpers, fakes and data that only tests use
	Manifest         // dependencies, and the settings of runners and tools
	Docs
)

// Testing reports whether a file goes with the tests.
func (r Role) Testing() bool { return r == Test || r == Scaffolding }

var (
	scriptTest = regexp.MustCompile(`(^|[._-])(test|spec)\.[cm]?[jt]sx?$`)
	otherTest  = regexp.MustCompile(`^test[_-]|[._-](test|spec)s?\.\w+$|(Test|Tests|Spec|IT)\.\w+$|\.bats$`)
	manifest   = regexp.MustCompile(`^(go\.(mod|sum|work|work\.sum)|package(-lock)?\.json|pnpm-.*\.yaml|.*\.lock|pyproject\.toml|setup\.(py|cfg)|\.?(pytest|tox)\.(ini|toml)|requirements.*\.txt|` +
		`(vite|vitest|jest|babel)\.(config|workspace)\..*|\.babelrc|tsconfig.*\.json|pom\.xml|.*\.gradle(\.kts)?|Cargo\.toml|Gemfile|plumbline\.toml|\.git(ignore|attributes|modules))$`)
	docs = regexp.MustCompile(`(?i)\.(md|mdx|markdown|rst|adoc)$|^(readme|licen[cs]e|copying|notice|authors|changelog|changes|contributors|codeowners)(\.txt)?$`)

	sureName    = regexp.MustCompile(`^conftest\.py$|\.(snap|golden|ambr)$|^((jest|vitest|tests?)[._-]?setup|setup[._-]?(tests?|jest|vitest))\.`)
	doubleName  = regexp.MustCompile(`(?i)^(fakes?|mocks?|stubs?|fixtures?|doubles|testing|test[_-]?(utils?|helpers?|support|kit))([._-]|$)|^(?-i:(fake|mock|stub|Fake|Mock|Stub)[A-Z])|[._-](fakes?|mocks?|stubs?|fixtures?)\.`)
	helperName  = regexp.MustCompile(`(?i)(^|[._-])(helpers?|factories|support|cases|assertions|checks)\.`)
	likelyDir   = regexp.MustCompile(`(?i)^(tests?|specs?|e2e|testing|test[_-]?(utils?|helpers?|support|kit|lib)|fakes?|mocks?|fixtures?|golden)$`)
	pythonFiles = regexp.MustCompile(`(?m)^\s*python_files\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)`)
)

func under(file string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(part string) bool { return slices.Contains(folders, part) })
}

// DependencyFolder returns the folder of others' code that a path lies in, or "".
func DependencyFolder(file string) string {
	parts := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(parts, func(part string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "site-packages", "__pycache__"}, part)
	})
	return path.Join(parts[:at+1]...)
}

func underLikely(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), likelyDir.MatchString)
}

func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// Stem returns a file's name up to its first dot.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

func (l *Layout) pythonFiles() []string {
	globs := []string{"test_*.py", "*_test.py"}
	for _, name := range []string{"pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"} {
		for _, file := range l.Named(name) {
			if setting := pythonFiles.FindSubmatch(l.Text(file)); setting != nil {
				globs = append(globs, strings.FieldsFunc(string(setting[1]), func(r rune) bool { return strings.ContainsRune("[]\"', \t\r\n", r) })...)
			}
		}
	}
	return globs
}

// IsTest goes by a file's path alone.
func (l *Layout) IsTest(file string) bool {
	name := path.Base(file)
	switch language := source.LanguageOf(file); {
	case under(file, "testdata") || matchesAny(l.config.Prove.Production, file):
		return false
	case language == source.Go:
		return strings.HasSuffix(name, "_test.go")
	case language == source.Python:
		return matchesAny(l.patterns(), name)
	case language == source.Script:
		return scriptTest.MatchString(name) || under(file, "__tests__") && !under(file, "__mocks__", "fixtures", "__fixtures__")
	default:
		return language != source.Data && otherTest.MatchString(name)
	}
}

// RoleOf tells what a file is for. A name that only suggests tests counts if no production code uses the file.
func (l *Layout) RoleOf(file string) Role {
	return l.roles.get(file, func() Role { return l.roleOf(file, nil) })
}

// IsSample reports whether a file is scaffolding that lies in a folder of tests or fixtures.
func (l *Layout) IsSample(file string) bool {
	return (underLikely(file) || under(file, "__tests__", "__mocks__", "__fixtures__")) && l.RoleOf(file) == Scaffolding
}

func (l *Layout) roleOf(file string, asking []string) Role {
	name, language := path.Base(file), source.LanguageOf(file)
	switch {
	case matchesAny(l.config.Prove.Production, file):
		return Production
	case l.IsTest(file):
		return Test
	case matchesAny(l.config.Prove.Scaffolding, file), sureName.MatchString(name), under(file, "testdata", "__tests__", "__mocks__", "__snapshots__", "__fixtures__"):
		return Scaffolding
	case manifest.MatchString(name) || under(file, "vendor", "node_modules", ".plumbline"):
		return Manifest
	case language == source.Data:
		return l.dataRole(file)
	case language == source.Go && doubleName.MatchString(name) && bytes.Contains(l.Text(file), []byte("DO NOT EDIT")):
		return Scaffolding
	case !l.suggestsTests(file):
		return Production
	}
	asking = append(asking, file)
	for _, other := range l.importers(file) {
		if !slices.Contains(asking, other) && l.roleOf(other, asking) == Production {
			return Production
		}
	}
	return Scaffolding
}

func (l *Layout) suggestsTests(file string) bool {
	name := path.Base(file)
	if source.LanguageOf(file) == source.Go {
		p := l.goPackage(path.Dir(file))
		return underLikely(file) || !p.tested && slices.Contains(p.imports, "testing")
	}
	// A module with tests of its own is part of the product.
	tested := func() bool {
		own := regexp.MustCompile(`^(test_)?` + Literal(Stem(file)) + `(_test)?\.`)
		return slices.ContainsFunc(l.Files, func(other string) bool { return own.MatchString(path.Base(other)) && l.IsTest(other) })
	}
	return underLikely(file) || (doubleName.MatchString(name) || helperName.MatchString(name)) && !tested()
}

// dataRole goes by which code names the file, or failing that its folder.
func (l *Layout) dataRole(file string) Role {
	if underLikely(file) {
		return Scaffolding
	} else if docs.MatchString(path.Base(file)) || under(file, "docs", "doc") {
		if !slices.ContainsFunc(l.Readers(file), func(reader string) bool { return l.RoleOf(reader) == Production }) {
			return Docs
		}
	}
	if readers := l.Readers(file); len(readers) > 0 && !slices.ContainsFunc(readers, func(reader string) bool { return !l.RoleOf(reader).Testing() }) {
		if !checkedIn.MatchString(file) {
			return Scaffolding
		}
	}
	return Production
}

// checkedIn matches what a test may well read in order to check it.
var checkedIn = regexp.MustCompile(`(?i)\.(sql|tmpl|j2|proto|tf)$|(^|/)(Dockerfile|Makefile|VERSION)$|(^|/)(config|conf|deploy|migrations|\.github)/`)

// Literal returns the pattern that matches a file's name, which need not be UTF-8.
func Literal(name string) string { return regexp.QuoteMeta(string([]rune(name))) }

// Names returns a test for whether a token is a string that has the name of a file or folder as a part of a path.
func Names(name string) func(source.Token) bool {
	part := regexp.MustCompile(`(^.|[/\\ ])` + Literal(name) + `($|[/\\ ])`)
	return func(t source.Token) bool { return name != "." && t.Kind == source.String && part.MatchString(t.Text) }
}

// Readers returns the source files that have a data file's name in a string, or else its folder's.
func (l *Layout) Readers(file string) []string {
	for _, name := range []string{path.Base(file), path.Base(path.Dir(file))} {
		names := Names(name)
		readers := slices.DeleteFunc(l.mentioning(name), func(reader string) bool {
			return !slices.ContainsFunc(l.Source(reader).Tokens, names)
		})
		if len(readers) > 0 {
			return readers
		}
	}
	return nil
}
