package layout

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// testPath matches a path in which some word suggests tests: test/fare.js, test-fare.js, src/fareSpec.js.
	testPath = regexp.MustCompile(`(^|[/._-])(tests?|specs?|mocha)[/._-]|(Test|Spec)s?\.`)
	// testCall matches the declaration of a test or a group: at the top level, with a title, or with a function.
	testCall = regexp.MustCompile(`(?m)^` + testFunction +
		`|^\s*` + testFunction + "\\s*[\"'`]" +
		`|\s` + testFunction + `.*, *(async *)?(function\b|[(\w)]+ *=>)`)
	// typeTest matches a test of types, which a compiler checks and no runner runs.
	typeTest = regexp.MustCompile(`(\.(test-d|spec-d|tst)|(^|/)(test-d|type-?tests|__typetests__)/.*)\.[cm]?tsx?$`)
	// anyNames matches a package.json that has a runner which takes files of any name.
	anyNames = regexp.MustCompile(`["\s/](_|ts-)?mocha["\s]|\s--test["\s]`)
)

const testFunction = `(await )?(describe|context|suite|it|test|specify)(\.(only|skip|todo|describe))?\(`

// declaresScriptTests reports whether a JavaScript file of any name looks like a test. That is for where no runner can
// be asked: before it is known where to start one, and for a file that only another version of the tree has.
func (l *Layout) declaresScriptTests(file string) bool {
	if under(file, "fixtures", "fixture", "__fixtures__", "__mocks__") {
		return false
	}
	isCollected := func(other string) bool { return l.Collected(other) == WholeFile }
	if l.base != nil && !l.base.Has(file) && slices.ContainsFunc(l.base.In(path.Dir(file)), isCollected) {
		return testCall.Match(l.Text(file))
	} else if !testPath.MatchString(file) || !testCall.Match(l.Text(file)) {
		return false
	}
	_, configured := Above(path.Dir(file), func(dir string) bool {
		isSettings := func(name string) bool { return strings.HasPrefix(path.Base(name), ".mocharc.") }
		return anyNames.Match(l.Text(path.Join(dir, "package.json"))) || slices.ContainsFunc(l.In(dir), isSettings)
	})
	return configured || bytes.Contains(l.Text(file), []byte("node:test"))
}
