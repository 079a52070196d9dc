package starter

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// written returns the checks of the config that is written for some files, each given as NAME or NAME=TEXT.
func written(t *testing.T, files ...string) (checks []string) {
	t.Helper()
	root := t.TempDir()
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		enginetest.Write(t, root, "-- "+name+" --\n"+text+"\n")
	}
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(root))
	r, err := Write(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Codes(t, r, "the commands in it: guessed")
	c, err := config.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range c.Checks {
		checks = append(checks, strings.TrimSuffix(fmt.Sprintf("%s: %s %s", c.Name, c.Run, c.Covers), " []"))
	}
	return checks
}

func TestEachProjectGetsTheChecksOfItsTools(t *testing.T) {
	const noBytecode = "PYTHONDONTWRITEBYTECODE=1 "
	const testCase = "class A(TestCase):\n    def test_a(self): pass"
	for fact, c := range map[string]struct{ files, want []string }{
		"no known tool": {[]string{"a.txt"}, nil},
		"a module inside a module": {
			[]string{"go.mod", "a_test.go", "in[1]/go.mod", "testdata/go.mod", ".golangci.yml"},
			[]string{
				`go-vet: go vet ./... [**/*.go !in\[1\] !**/testdata]`, "golangci-lint: golangci-lint run",
				"go-test: go test ./...",
				`in-1-go-vet: cd './in[1]' && go vet ./... [in\[1\]/**/*.go !in\[1\]/**/testdata]`,
			},
		},
		"a locked environment": {
			[]string{"pyproject.toml=[tool.ruff]\n[tool.mypy]", "uv.lock", "test_a.py", "inner/setup.py"},
			[]string{
				"ruff: uv run ruff check . [**/*.py]", "mypy: uv run mypy . [**/*.py]",
				"pytest: " + noBytecode + "uv run pytest",
			},
		},
		"tests with no project, and a virtual environment": {
			[]string{"test_a.py", ".venv/pyvenv.cfg", ".flake8"},
			[]string{"pytest: " + noBytecode + "PATH=$PWD/.venv/bin:$PATH python3 -m pytest"},
		},
		"test cases with no sign of pytest": {
			[]string{"setup.py", "tests/test_a.py=" + testCase},
			[]string{"unittest: " + noBytecode + "python3 -m unittest discover -s tests"},
		},
		"test cases beside pytest's settings": {
			[]string{"pytest.ini", "test_a.py=" + testCase},
			[]string{"pytest: " + noBytecode + "pytest"},
		},
		"Django in a folder": {
			[]string{"site/manage.py=import django", "site/app/__init__.py", "site/app/tests.py=" + testCase},
			[]string{"site-django-test: cd ./site && " + noBytecode + "python3 manage.py test"},
		},
		"mocha with no script": {
			[]string{`package.json={"devDependencies": {"mocha": "1"}}`, "a.test.js"},
			[]string{"mocha: npx --no -- mocha"},
		},
		"node:test with no package": {[]string{`a.test.js=require("node:test")`}, []string{"node-test: node --test"}},
		"the scripts of a package": {
			[]string{`web/package.json={"scripts": {"lint": "x", "test": "x", "build": "x"}}`, "yarn.lock"},
			[]string{"web-yarn-lint: cd ./web && yarn run lint", "web-yarn-test: cd ./web && yarn run test"},
		},
		"other build tools": {
			[]string{"Cargo.toml", "pom.xml", "build.gradle", "gradlew"},
			[]string{"cargo-test: cargo test --workspace", "maven: mvn -B verify", "gradle: ./gradlew check"},
		},
		"a Makefile adds what is missing": {
			[]string{"Cargo.toml", "Makefile=lint:\ntest:\ncheck := 1"},
			[]string{"cargo-test: cargo test --workspace", "make-lint: make lint"},
		},
		"names are unique": {
			[]string{"a-b/pom.xml", "a/b/pom.xml"},
			[]string{"a-b-maven: cd ./a-b && mvn -B verify", "a-b-maven-2: cd ./a/b && mvn -B verify"},
		},
	} {
		t.Run(fact, func(t *testing.T) {
			enginetest.Same(t, strings.Join(written(t, c.files...), "\n"), strings.Join(c.want, "\n"))
		})
	}
}

func TestAConfigIsNeverOverwritten(t *testing.T) {
	root := enginetest.Repo(t, "-- plumbline.toml --\nnonsense\n-- sub/a --\n", "")
	_, err := Write(t.Context(), filepath.Join(root, "sub"))
	_, isUsage := errors.AsType[*report.UsageError](err)
	enginetest.Same(t, isUsage, true)
	enginetest.Same(t, enginetest.Sh(t, root, "git status --porcelain"), "")
}
