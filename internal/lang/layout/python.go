package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

type pythonRules struct{ otherRules }

func (l pythonRules) isTest(file string) bool {
	return matchesAny(l.pytestGlobs(), path.Base(file)) || l.OnlyUnittestFinds(file)
}

// isTestCode reports whether a file has a TestCase with tests. A runner may be told to take files of any name.
func (l pythonRules) isTestCode(file string) bool {
	if text := l.Text(file); !testMethod.Match(text) || !testCaseSign.Match(text) {
		return false
	}
	f := l.Source(file)
	isTest := func(d *source.Decl) bool { return d.Role == source.Test }
	for class := range f.Root.All() {
		if class.Role != source.Group || !slices.ContainsFunc(class.Children, isTest) {
			continue
		}
		bases := f.Source(f.Find(class.From, class.Body, "class")+2, class.Body)
		if strings.Contains(bases, "TestCase") || bases != "" && assertCall.MatchString(class.Text()) {
			return true
		}
	}
	return f.Broken
}

var (
	testMethod   = regexp.MustCompile(`\bdef +test\w*\(\s*self\b`)
	assertCall   = regexp.MustCompile(`\bself\.assert[A-Z]`)
	testCaseSign = regexp.MustCompile(`TestCase|` + assertCall.String())
)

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
