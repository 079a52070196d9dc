package layout

import (
	"path"
	"regexp"
	"strings"
)

type pythonRules struct{ otherRules }

func (l pythonRules) isTest(file string) bool {
	return matchesAny(l.pytestGlobs(), path.Base(file)) || l.OnlyUnittestFinds(file)
}

func (l pythonRules) resolve(from, module string) []string {
	name := strings.TrimLeft(module, ".")
	tail := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		tail = path.Join(path.Dir(from), strings.Repeat("../", dots-1), tail)
		return l.first(tail+".py", path.Join(tail, "__init__.py"))
	}
	return l.nearest(from, tail+".py", tail+"/__init__.py")
}

func (l pythonRules) seenWithoutImport(file string) (conftests []string) {
	Above(path.Dir(file), func(dir string) bool {
		conftests = append(conftests, l.first(path.Join(dir, "conftest.py"))...)
		return false
	})
	return conftests
}

var pythonFilesSetting = regexp.MustCompile(`(?m)^\s*python_files\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)`)

// readPytestGlobs returns the patterns for the names of test files: pytest's own, and those of every python_files.
func (l *Layout) readPytestGlobs() []string {
	globs := []string{"test_*.py", "*_test.py"}
	separates := func(r rune) bool { return strings.ContainsRune("[]\"', \t\r\n", r) }
	for _, name := range []string{"pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"} {
		for _, file := range l.Named(name) {
			if setting := pythonFilesSetting.FindSubmatch(l.Text(file)); setting != nil {
				globs = append(globs, strings.FieldsFunc(string(setting[1]), separates)...)
			}
		}
	}
	return globs
}
