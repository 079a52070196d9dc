package layout

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
)

// pytestSettings holds the files that set pytest up, each with the section that it must have, if any.
var pytestSettings = map[string]string{
	"pytest.ini": "", ".pytest.ini": "", "pytest.toml": "", ".pytest.toml": "",
	"pyproject.toml": "[tool.pytest", "tox.ini": "[pytest]", "setup.cfg": "[tool:pytest]",
}

// HasPytestSettings reports whether a folder itself has settings of pytest.
func (l *Layout) HasPytestSettings(dir string) bool {
	for name, section := range pytestSettings {
		if file := path.Join(dir, name); l.Has(file) && bytes.Contains(l.Text(file), []byte(section)) {
			return true
		}
	}
	return false
}

// PytestIsSetUp reports whether there are settings of pytest, or a conftest.py, in or above a folder or a file's.
func (l *Layout) PytestIsSetUp(place string) bool {
	_, found := Above(place, func(dir string) bool {
		return l.HasPytestSettings(dir) || l.Has(path.Join(dir, "conftest.py"))
	})
	return found
}

// unittestTests matches a test method of a top-level class, or load_tests. An example in a docstring lies deeper.
var unittestTests = regexp.MustCompile(`(?m)^( {1,4}|\t)(async +)?def +test\w*\(\s*self\s*[,)]|^def +load_tests\(`)

// OnlyUnittestFinds reports whether a Python file is a test by unittest's pattern test*.py or by that of a Django
// project's own runner, and not by pytest's.
// The product has files of such names too, so it must hold tests, in a project that may use unittest.
func (l *Layout) OnlyUnittestFinds(file string) bool {
	name := path.Base(file)
	if !strings.HasPrefix(name, "test") && !l.FitsDjangoRunner(file) || matchesAny(l.pytestGlobs(), name) {
		return false
	}
	text := l.Text(file)
	// Django makes a tests.py for each new app, with only the import.
	hasTests := unittestTests.Match(text) || name == "tests.py" && bytes.Contains(text, []byte("import TestCase"))
	configured := slices.ContainsFunc(l.config.Suites, func(s config.Suite) bool {
		return s.Runner == "unittest" && Within(s.Dir, file)
	})
	return hasTests && (configured || !l.PytestIsSetUp(file)) && (name == "tests.py" || !l.servesTests(file))
}

// servesTests reports whether a module is imported by one that pytest would take, as a base class's is.
func (l *Layout) servesTests(file string) bool {
	imports := regexp.MustCompile(`(?m)^(from|import) .*\b` + Literal(Stem(file)) + `\b`)
	return slices.ContainsFunc(l.Files, func(other string) bool {
		return matchesAny(l.pytestGlobs(), path.Base(other)) && imports.Match(l.Text(other))
	})
}

var (
	runnerSetting = regexp.MustCompile(`(?m)^\s*TEST_RUNNER\s*=\s*["']([\w.]+)\.\w+["']`)
	runnerPattern = regexp.MustCompile(`\bpattern["'\]]*\s*[=:,]\s*["']([\w*?]+\.py)["']`)
)

// FitsDjangoRunner reports whether a file's name fits a pattern that a Django project's TEST_RUNNER sets.
func (l *Layout) FitsDjangoRunner(file string) bool {
	return matchesAny(l.djangoGlobs(), path.Base(file))
}

func (l *Layout) readDjangoGlobs() (globs []string) {
	for _, file := range l.Files {
		if path.Ext(file) != ".py" || !strings.Contains(file, "settings") {
			continue
		}
		setting := runnerSetting.FindSubmatch(l.Text(file))
		if setting == nil {
			continue
		}
		// Resolving it as an import would ask which files are tests, and so lead back here.
		module := "/" + strings.ReplaceAll(string(setting[1]), ".", "/") + ".py"
		for _, runner := range l.Named(path.Base(module)) {
			if !strings.HasSuffix("/"+runner, module) {
				continue
			}
			for _, match := range runnerPattern.FindAllSubmatch(l.Text(runner), -1) {
				globs = append(globs, string(match[1]))
			}
		}
	}
	return globs
}
