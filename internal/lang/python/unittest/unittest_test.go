package unittest_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// needs skips a test in the fast tier, or without a program.
func needs(t *testing.T, program string) {
	if testing.Short() {
		t.Skip("it runs Python")
	}
	enginetest.Needs(t, program)
	t.Setenv("VIRTUAL_ENV", "")
}

// project writes that of a file in testdata. One named django-* gets the files of a site.
func project(t *testing.T, name string) *lang.Env {
	names, program := []string{name}, "python3"
	if strings.HasPrefix(name, "django-") {
		names, program = []string{"site/django", name}, "django-admin"
	}
	needs(t, program)
	var archive []byte
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
		check(t, err)
		archive = append(archive, text...)
	}
	return newEnv(t, string(archive))
}

// Each project in testdata has a file want, which describes the result of its run.
func TestEachOutcomeIsUnittestsOwn(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	check(t, err)
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			env := project(t, name)
			result := run(t, env, runner.Selection{})
			if got, want := describe(result), strings.TrimSpace(string(env.Layout.Text("want"))); got != want {
				t.Errorf("got:\n%s\nwant:\n%s\noutput:\n%s", got, want, result.Output)
			}
		})
	}
}

func namesOf(r runner.Result) (names []string) {
	for _, test := range r.Tests {
		names = append(names, test.Name)
	}
	return names
}

func TestLeavingTestsOutKeepsTheOrderOfASeed(t *testing.T) {
	env := project(t, "load-tests")
	usual := namesOf(run(t, env, runner.Selection{}))
	shuffled := namesOf(run(t, env, runner.Selection{Seed: 7}))
	enginetest.Same(t, slices.Equal(usual, shuffled), false)
	enginetest.Same(t, slices.Equal(slices.Sorted(slices.Values(usual)), slices.Sorted(slices.Values(shuffled))), true)
	some := []string{shuffled[0], shuffled[2], shuffled[len(shuffled)-1]}
	result := run(t, env, runner.Selection{Seed: 7, Only: some})
	enginetest.Same(t, strings.Join(namesOf(result), " "), strings.Join(some, " "))
	enginetest.Same(t, result.Passed, true)
}

func TestATestHasOneNameWhicheverFilesAreLoaded(t *testing.T) {
	env := project(t, "load-tests")
	for _, name := range namesOf(run(t, env, runner.Selection{})) {
		file, _, _ := strings.Cut(name, "::")
		alone := run(t, env, runner.Selection{Files: []string{file}, Only: []string{name}})
		enginetest.Same(t, describe(alone), name+" passed\ngreen true")
	}
}

func TestOnlyTheFilesAskedForAreImported(t *testing.T) {
	result := run(t, project(t, "imports"), runner.Selection{Files: []string{"test_sound.py"}})
	enginetest.Same(t, describe(result), "test_sound.py::T::test_a passed\ngreen true")
}

func TestAFileThatIsAskedForIsFoundWithoutItsPackage(t *testing.T) {
	needs(t, "python3")
	env := newEnv(t, file("app/__init__.py", "")+file("app/tests.py", testCase))
	check(t, os.Remove(env.Repo.Path("app/__init__.py")))
	result := run(t, env, runner.Selection{Files: []string{"app/tests.py"}})
	enginetest.Same(t, describe(result), "app/tests.py::T::test_a passed\ngreen true")
}

func TestShufflingKeepsDjangosOrderOfKinds(t *testing.T) {
	env := project(t, "django-kinds")
	for seed := range int64(3) {
		names := namesOf(run(t, env, runner.Selection{Seed: seed + 1}))
		enginetest.Same(t, names[len(names)-1], "shop/tests.py::Plain::test_last")
	}
}

func TestTheFilesAreThoseThatDiscoveryReaches(t *testing.T) {
	needs(t, "python3")
	stated := file("Makefile", "test:\n\tpython -m unittest discover -s checks -p '*.py'")
	for _, c := range []struct{ files, more, want string }{
		{"a/__init__.py a/test_a.py examples/test_b.py", "", "a/__init__.py a/test_a.py"},
		{"tests/a/test_a.py tests/b/test_b.py", "", "tests/a/test_a.py tests/b/test_b.py"},
		{"a_test.py b_test.py", "", "a_test.py b_test.py"},
		{"a_test.py", file("test_broken.py", "1 / 0") + file("test_empty.py", ""), "test_broken.py"},
		{"checks/a.py test_b.py", stated, "checks/a.py"},
	} {
		for name := range strings.FieldsSeq(c.files) {
			c.more += file(name, testCase)
		}
		result := run(t, newEnv(t, c.more), runner.Selection{List: true})
		var listed []string
		for _, f := range result.Files {
			listed = append(listed, f.Path)
		}
		enginetest.Same(t, strings.Join(listed, " "), c.want)
		enginetest.Same(t, describe(result), "green true")
	}
}

func TestSubtestsAreReported(t *testing.T) {
	needs(t, "python3")
	const rows = `import unittest
class T(unittest.TestCase):
    def test_a(self):
        for n in 0, 1, 2:
            with self.subTest(n=n):
                self.assertEqual(n or self.skipTest("off"), 1)`
	got := run(t, newEnv(t, file("test_a.py", rows)), runner.Selection{}).Tests[0].Subtests
	want := map[string]runner.Status{"(n=0)": runner.Skipped, "(n=1)": runner.Passed, "(n=2)": runner.Failed}
	enginetest.Same(t, maps.Equal(got, want), true)
}
