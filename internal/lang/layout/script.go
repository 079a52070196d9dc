package layout

import (
	"path"
	"regexp"
	"strings"
)

// scriptRules are those of JavaScript and TypeScript.
type scriptRules struct{ otherRules }

var scriptTest = regexp.MustCompile(`(^|[._-])(test|spec)\.[cm]?[jt]sx?$`)

func (l scriptRules) isTest(file string) bool {
	inTestFolder := under(file, "__tests__") && !under(file, "__mocks__", "fixtures", "__fixtures__")
	return inTestFolder || scriptTest.MatchString(path.Base(file)) || l.declaresScriptTests(file)
}

func (l scriptRules) resolve(from, module string) []string {
	var candidates []string
	relative := strings.HasPrefix(module, ".")
	if relative {
		module = path.Join(path.Dir(from), module)
	} else {
		module = strings.TrimLeft(module, "@~#/")
		if !strings.Contains(module, "/") && !doubleName.MatchString(module) {
			return nil // a dependency; else perhaps an alias
		}
	}
	for _, stem := range []string{module, strings.TrimSuffix(module, path.Ext(module)), module + "/index"} {
		for _, extension := range []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"} {
			candidates = append(candidates, path.Clean(stem+extension))
		}
	}
	if relative {
		return l.first(candidates...)
	}
	return l.nearest(from, candidates...)
}
