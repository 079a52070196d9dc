package layout

import (
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// shipped matches the data that is part of the product, though a test may be the only code that reads it.
var shipped = anyOf(
	`(?i:\.(sql|tmpl|j2|proto|tf)$)`,
	`(?i:(^|/)(Dockerfile|Makefile|VERSION)$)`,
	`(?i:(^|/)(config|conf|deploy|migrations|\.github)/)`,
)

// dataRole returns the role of a file that is not code. It goes by its folder, and by which code names it.
func (l *Layout) dataRole(file string) Role {
	if inTestLikeFolder(file) {
		return Scaffolding
	}
	readers := l.Readers(file)
	isProduction := func(reader string) bool { return l.RoleOf(reader) == Production }
	isNotTesting := func(reader string) bool { return !l.RoleOf(reader).Testing() }
	looksLikeDocs := docsName.MatchString(path.Base(file)) || under(file, "docs", "doc")
	switch {
	case looksLikeDocs && !slices.ContainsFunc(readers, isProduction):
		return Docs
	case len(readers) > 0 && !slices.ContainsFunc(readers, isNotTesting) && !shipped.MatchString(file):
		return Scaffolding
	}
	return Production
}

// Names returns a test for whether a token is a string that has the name of a file or folder as a part of a path.
func Names(name string) func(source.Token) bool {
	part := regexp.MustCompile(`(^.|[/\\ ])` + Literal(name) + `($|[/\\ ])`)
	return func(t source.Token) bool { return name != "." && t.Kind == source.String && part.MatchString(t.Text) }
}

// Readers returns the source files that have a data file's name in a string, or list it as a fixture,
// or else have its folder's name.
func (l *Layout) Readers(file string) []string {
	naming := func(name string) []string {
		names := Names(name)
		return slices.DeleteFunc(l.Mentioning(name), func(reader string) bool {
			return !slices.ContainsFunc(l.roughTokens(reader), names)
		})
	}
	if readers := naming(path.Base(file)); len(readers) > 0 {
		return readers
	}
	lacksIt := func(reader string) bool { return !ListsFixture(string(l.Text(reader)), file) }
	if readers := slices.DeleteFunc(l.Mentioning("fixtures ="), lacksIt); len(readers) > 0 {
		return readers
	}
	return naming(path.Base(path.Dir(file)))
}

var fixtureList = regexp.MustCompile(`\bfixtures = [\[(][^\])]*`)

// ListsFixture reports whether some code has a data file loaded as Django does, by a name that may lack its extension.
func ListsFixture(code, file string) bool {
	name := regexp.MustCompile(`["'/]` + Literal(Stem(file)) + `(` + Literal(path.Ext(file)) + `)?["']`)
	return slices.ContainsFunc(fixtureList.FindAllString(code, -1), name.MatchString)
}

// roughTokens are enough to find strings, and a change to a data file then starts no interpreter.
func (l *Layout) roughTokens(file string) []source.Token {
	if _, differs := l.variant[file]; !differs && l.base != nil {
		return l.base.roughTokens(file)
	}
	return l.tokens.get(file, func() []source.Token { return source.Scan(file, l.Text(file)) })
}
