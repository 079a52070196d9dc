package unittest

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/python/pytest"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Detection reads the text, since it comes before any Python is known to parse it with.
var (
	importsPytest = regexp.MustCompile(`(?m)^\s*(import|from)\s+pytest\b`)
	testFunction  = regexp.MustCompile(`(?m)^(?:async\s+)?def\s+(test\w*)`)
	// plainClass matches a class with no base, and its lines up to a test method.
	plainClass = regexp.MustCompile(
		`(?m)^class\s+(Test\w*)\s*(?:\(\s*(?:object)?\s*\))?:.*\n(?:(?:[ \t\r#].*)?\n)*?[ \t]+(?:async\s+)?def\s+test`)
	classBases   = regexp.MustCompile(`(?m)^\s*class\s+\w+\s*\(([^)]*)\)`)
	word         = regexp.MustCompile(`\w+`)
	usesUnittest = regexp.MustCompile(`TestCase\b|\bself\.assert[A-Z]`)
	loadsTests   = regexp.MustCompile(`(?m)^(def\s+load_tests\b|load_tests\s*=)`)
	importedName = regexp.MustCompile(`(?m)^\s*(?:import|from)\s+(\w+)`)
)

// Detect implements [python.Alternative].
func (Runner) Detect(ctx context.Context, env *lang.Env, file string) (dir string, found bool) {
	p := projectIn(env, rootOf(env, file))
	p.detection.Do(func() { p.detected = p.detect(ctx, env) })
	return p.dir, p.detected
}

// detect goes by the project's own command. Otherwise it leaves the tests to pytest wherever
// the project uses that, or that can run them all.
func (p *project) detect(ctx context.Context, env *lang.Env) bool {
	switch {
	case p.stated && !p.hasPytestSetUp():
		return true
	case p.needsPytest() || commandIn(env, p.dir).Kind == command.Pytest:
		return false
	case p.django:
		return !p.usesPytestDjango()
	case slices.ContainsFunc(p.files, p.pytestMisses):
		return true
	case !p.hasTestCases():
		return false
	}
	program := pytest.Find(ctx, env, p.dir)
	if program.Path == "" || !program.InEnvironment && p.needsOwnEnvironment(env) {
		return true
	}
	return p.prefersUnittest(env)
}

// prefersUnittest decides for a project that both runners can run. If they would take different files, it goes by
// what the project says of its tests. If that does not settle it, the report says that pytest was assumed.
func (p *project) prefersUnittest(env *lang.Env) bool {
	missed := slices.DeleteFunc(slices.Clone(p.files), p.collects)
	if len(missed) == 0 {
		return false
	}
	text := p.instructions()
	if namesPytest.Match(text) {
		return false
	}
	commands := captures(unittestCommand, text)
	hasOwnSelection := func(arguments string) bool { return !usualArguments.MatchString(arguments) }
	if len(commands) > 0 && !slices.ContainsFunc(commands, hasOwnSelection) {
		return true
	}
	reason := report.AssumedRunner.With("pytest", "unittest", missed[0], "unittest")
	python.NoteWhenRun(env, p.dir, reason.About("which runner the Python tests in "+p.dir+" are meant for"))
	return false
}

var (
	// instructionFile matches a file that may say how tests are run, by its path from the project or a folder above.
	instructionFile = regexp.MustCompile(`(?i)^(` +
		`(readme|contributing|hacking|agents|(gnu)?makefile|justfile|taskfile|jenkinsfile|pipfile)[^/]*` +
		`|tox\.(ini|toml)|noxfile\.py|pyproject\.toml|setup\.(cfg|py)|[^/]*requirements.*\.(txt|in)` +
		`|(scripts/)?[^/]*\.sh|[^/]*\.ya?ml|\.(github|circleci)/.*\.ya?ml)$`)
	namesPytest     = regexp.MustCompile(`\bpy\.?test\b`)
	unittestCommand = regexp.MustCompile("-m\\s*unittest\\b([^\r\n`;&|#]*)")
	// usualArguments matches those with which unittest finds no more than it does here.
	usualArguments = regexp.MustCompile(
		`^(\s+(discover|-[vqbfc]+|--(verbose|quiet|buffer|failfast)|-[st]|\.|(\./)?(tests?|src)/?|\{posargs\}))*["'\s]*$`)
)

// instructions returns the text of the files that may say how the project's tests are run.
func (p *project) instructions() (text []byte) {
	for _, file := range p.tree.Files {
		_, found := layout.Above(p.dir, func(dir string) bool {
			return layout.Within(dir, file) && instructionFile.MatchString(strings.TrimPrefix(file, dir+"/"))
		})
		if found {
			text = append(append(text, p.tree.Text(file)...), '\n')
		}
	}
	return text
}

func (p *project) needsPytest() bool { return p.hasPytestSetUp() || p.hasPytestStyle() }

func (p *project) hasPytestSetUp() bool {
	return p.tree.PytestIsSetUp(p.dir) || slices.ContainsFunc(p.files, p.tree.PytestIsSetUp)
}

func (p *project) hasTestCases() bool {
	return slices.ContainsFunc(p.files, func(file string) bool { return usesUnittest.Match(p.tree.Text(file)) })
}

// hasPytestStyle reports whether some test needs pytest: it imports that, or is in no class, or in one with no base.
func (p *project) hasPytestStyle() bool {
	var plain []string
	bases := map[string]bool{}
	for _, file := range p.files {
		text := p.tree.Text(file)
		if importsPytest.Match(text) {
			return true
		}
		// These two are older ways to give unittest a module's tests.
		isTest := func(name string) bool { return name != "test_suite" && name != "test_main" }
		if slices.ContainsFunc(captures(testFunction, text), isTest) {
			return true
		}
		plain = append(plain, captures(plainClass, text)...)
		for _, name := range word.FindAllString(strings.Join(captures(classBases, text), " "), -1) {
			bases[name] = true
		}
	}
	// A class that others extend is a mixin.
	return slices.ContainsFunc(plain, func(name string) bool { return !bases[name] })
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text []byte) (groups []string) {
	for _, match := range pattern.FindAllSubmatch(text, -1) {
		groups = append(groups, string(match[1]))
	}
	return groups
}

// pytestMisses reports whether pytest would pass over a file for its name, or over the tests that load_tests adds.
func (p *project) pytestMisses(file string) bool {
	inPackage := p.tree.Text(path.Join(path.Dir(file), "__init__.py"))
	return p.tree.OnlyUnittestFinds(file) || loadsTests.Match(p.tree.Text(file)) || loadsTests.Match(inPackage)
}

// usesPytestDjango reports whether that plugin is a dependency, and gets its settings from the environment.
// Any other way to give it those is among pytest's own settings.
func (p *project) usesPytestDjango() bool {
	return os.Getenv("DJANGO_SETTINGS_MODULE") != "" && slices.ContainsFunc(p.tree.Files, func(file string) bool {
		lists := strings.Contains(file, "requirements") || slices.Contains(dependencyFiles, path.Base(file))
		return lists && strings.Contains(string(p.tree.Text(file)), "pytest-django")
	})
}

var dependencyFiles = []string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile"}

// needsOwnEnvironment reports whether the project, or something that it imports, is installed in its virtual
// environment. A pytest from elsewhere would not find that.
func (p *project) needsOwnEnvironment(env *lang.Env) bool {
	installed := map[string]bool{}
	for _, environment := range syntax.Environments(env.Repo.Root, env.Repo.Path(p.dir)) {
		entries, _ := doublestar.Glob(os.DirFS(environment), "{lib/*,Lib}/site-packages/*") // the pattern is sound
		for _, entry := range entries {
			installed[layout.Stem(entry)] = true
			if pointsInto(filepath.Join(environment, entry), env.Repo.Root) {
				return true
			}
		}
	}
	delete(installed, "setuptools") // every environment has had it, and setup.py imports it
	return len(installed) > 0 && slices.ContainsFunc(p.tree.Files, func(file string) bool {
		return source.LanguageOf(file) == source.Python && layout.Within(p.dir, file) &&
			slices.ContainsFunc(captures(importedName, p.tree.Text(file)), func(name string) bool { return installed[name] })
	})
}

// pointsInto reports whether an entry of site-packages is what an editable install of a folder leaves there.
func pointsInto(entry, root string) bool {
	if filepath.Ext(entry) != ".pth" && !strings.HasPrefix(filepath.Base(entry), "__editable__") {
		return false
	}
	text, _ := os.ReadFile(entry) // one that cannot be read installs nothing
	return strings.Contains(string(text), root)
}
