package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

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

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// installedName is that of a manifest which says what to install. A run installs nothing, unless its runner does.
var installedName = anyOf(
	`^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|package(-lock)?\.json|pnpm-lock\.yaml|.*\.lock)$`)

// ListsInstalled reports whether a file names packages that are installed before the tests run.
// Taking it back leaves those as they are.
func ListsInstalled(file string) bool { return installedName.MatchString(path.Base(file)) }

// setupFileName is that of a file which a runner loads before each file of tests.
const setupFileName = `^((jest|vitest|tests?)[._-]?setup|setup[._-]?(tests?|jest|vitest))\.`

// These match a file's name, without its folder.
var (
	manifestName = anyOf(
		`^go\.(mod|sum|work|work\.sum)$`,
		`^(pyproject\.toml|setup\.(py|cfg)|\.?(pytest|tox)\.(ini|toml)|requirements.*\.txt)$`,
		`^(package(-lock)?\.json|pnpm-.*\.yaml|\.(babel|npm)rc|\.mocharc\..*|tsconfig.*\.json)$`,
		`^(vite|vitest|jest|babel)\.(config|workspace)\.`,
		`^(pom\.xml|.*\.gradle(\.kts)?|Cargo\.toml|Gemfile|.*\.lock)$`,
		`^(plumbline\.toml|\.git(ignore|attributes|modules))$`,
	)
	docsName = anyOf(
		`(?i:\.(md|mdx|markdown|rst|adoc)$)`,
		`(?i:^(readme|licen[cs]e|copying|notice|authors|changelog|changes|contributors|codeowners)(\.txt)?$)`,
	)
	// scaffoldingName is that of a file that only tests ever use.
	scaffoldingName = anyOf(
		`^conftest\.py$`,
		`\.(snap|golden|ambr)$`,
		setupFileName,
	)
	// doubleName is that of a fake, a mock or the like.
	doubleName = anyOf(
		`(?i:^(fakes?|mocks?|stubs?|fixtures?|doubles|testing|test[_-]?(utils?|helpers?|support|kit))([._-]|$))`,
		`^(fake|mock|stub|Fake|Mock|Stub)[A-Z]`,
		`(?i:[._-](fakes?|mocks?|stubs?|fixtures?)\.)`,
	)
)

var testLikeFolder = regexp.MustCompile(
	`(?i)^(tests?|specs?|e2e|testing|test[_-]?(utils?|helpers?|support|kit|lib)|fakes?|mocks?|fixtures?|golden)$`)

func inTestLikeFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), testLikeFolder.MatchString)
}

// RoleOf returns what a file is for. A name that only suggests tests counts if no production code uses the file.
func (l *Layout) RoleOf(file string) Role {
	return l.roles.get(file, func() Role { return l.roleOf(file, nil) })
}

// IsSample reports whether a file is scaffolding that lies in a folder of tests or fixtures.
func (l *Layout) IsSample(file string) bool {
	inFolder := inTestLikeFolder(file) || under(file, "__tests__", "__mocks__", "__fixtures__")
	return inFolder && l.RoleOf(file) == Scaffolding
}

// roleOf is given the files whose role is being worked out already, so that it ends though imports have cycles.
func (l *Layout) roleOf(file string, asking []string) Role {
	name, rules := path.Base(file), l.rules(file)
	switch {
	case matchesAny(l.config.Prove.Production, file):
		return Production
	case l.IsTest(file):
		return Test
	case matchesAny(l.config.Prove.Scaffolding, file), scaffoldingName.MatchString(name), typeTest.MatchString(file),
		under(file, "testdata", "__tests__", "__mocks__", "__snapshots__", "__fixtures__"):
		return Scaffolding
	case manifestName.MatchString(name) || under(file, ".plumbline") || l.isDependency(file):
		return Manifest
	case source.LanguageOf(file) == source.Data:
		return l.dataRole(file)
	case rules.isTestCode(file):
		return Scaffolding
	case !inTestLikeFolder(file) && !rules.suggestsTests(file) && l.Collected(file) != LeftOut:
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
