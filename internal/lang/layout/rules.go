package layout

import (
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// rules are what is particular to a language. Each language has a file for its own.
type rules interface {
	// isTest reports whether a runner takes tests from a file.
	isTest(file string) bool
	// isTestCode reports whether a file's text shows that it is not the product's, whoever imports it.
	isTestCode(file string) bool
	// suggestsTests reports whether a file looks as if only tests use it, wherever it lies.
	suggestsTests(file string) bool
	// importedAs returns some text that every file has which imports this one.
	importedAs(file string) string
	// resolve returns the repository's files that an import in a file stands for.
	resolve(from, module string) []string
	// seenWithoutImport returns the files whose declarations a test file can use as they are.
	seenWithoutImport(file string) []string
}

func (l *Layout) rules(file string) rules {
	switch source.LanguageOf(file) {
	case source.Go:
		return goRules{l}
	case source.Python:
		return pythonRules{otherRules{l}}
	case source.Script:
		return scriptRules{otherRules{l}}
	}
	return otherRules{l}
}

// otherRules go by names alone. They are those of every other language, and the defaults for Python and JavaScript.
type otherRules struct{ *Layout }

var (
	otherTest  = regexp.MustCompile(`^test[_-]|[._-](test|spec)s?\.\w+$|(Test|Tests|Spec|IT)\.\w+$|\.bats$`)
	helperName = regexp.MustCompile(`(?i)(^|[._-])(helpers?|factories|support|cases|assertions|checks)\.`)
)

func (otherRules) isTest(file string) bool {
	return source.LanguageOf(file) != source.Data && otherTest.MatchString(path.Base(file))
}

func (l otherRules) suggestsTests(file string) bool {
	if name := path.Base(file); !doubleName.MatchString(name) && !helperName.MatchString(name) {
		return false
	}
	// A module with tests of its own is part of the product.
	own := regexp.MustCompile(`^(test_)?` + Literal(Stem(file)) + `(_test)?\.`)
	return !slices.ContainsFunc(l.Files, func(other string) bool {
		return own.MatchString(path.Base(other)) && l.IsTest(other)
	})
}

func (otherRules) importedAs(file string) string {
	if stem := Stem(file); stem != "__init__" && stem != "index" {
		return stem
	}
	return path.Base(path.Dir(file))
}

func (otherRules) isTestCode(string) bool            { return false }
func (otherRules) resolve(_, _ string) []string      { return nil }
func (otherRules) seenWithoutImport(string) []string { return nil }
