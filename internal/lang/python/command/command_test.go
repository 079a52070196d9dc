package command_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
)

const files = `
-- src/shop/__init__.py --
-- tests/unit/test_a.py --
-- tests/own.py --
unittest.main(defaultTest="suite")
-- test.env --
FULL=1
-- tests/manage.py --
import django
-- tests/run_tests.py --
import django
get_runner(settings)().run_tests(["tests"])
`

func TestTheCommandIsReadAsItsToolWould(t *testing.T) {
	const makefile, tox, pyproject = "Makefile", "tox.ini", "pyproject.toml"
	for _, c := range []struct{ file, text, want string }{
		{makefile, "test:\n\tpytest", "pytest"},
		{makefile, "lint:\n\tpytest tests\ntest:\n\tpip install pytest\n\techo pytest\n\tdocker run a pytest", "none"},
		{makefile, "PY ?= $(shell which python)\nDIR := tests\nexport A = $(CURDIR)/a\ntest: lint unit ## all\n" +
			"unit:\n\t@B=1 $(PY) -W error -m pytest -v --cov src \\\n\t  -m 'not slow' $(DIR) $(ARGS) $$MORE",
			"pytest|A=./a|B=1|PYTHONWARNINGS=error|-mnot slow|tests"},
		{makefile, "test: export A=1\ntest:\n\tuv run --with pytest pytest --ignore tests/unit --live tests --db pg",
			"pytest|A=1|--ignore=tests/unit|--live|tests|--db=pg"},
		{makefile, "test:\n\tpytest tests\n\tpytest --doctest-modules src", "pytest|tests|--doctest-modules|src"},
		{makefile, "test:\n\tpytest -m a\n\tpytest -m b", "pytest|partial"},
		{makefile, "test:\n\tpython -bb -X importtime -m pytest -s", "pytest|-bb|-Ximporttime|-s"},
		{makefile, "test:\n\tpytest $(shell ls)", "pytest|partial"},
		{makefile, "test:\n\tpytest build/tests", "pytest|partial"},
		{makefile, "test:\n\tcd tests && pytest unit", "elsewhere|partial"},
		{makefile, "test:\r\n\tpython -m unittest discover -s tests -p '*.py'\r\n", "unittest|discover|-s|tests|-p|*.py"},
		{makefile, "test:\n\tpython tests/manage.py test --parallel 4 shop", "django|tests/manage.py|shop"},
		{makefile, "test:\n\tcoverage run tests/run_tests.py", "script|tests/run_tests.py"},
		{tox, "[testenv]\nsetenv =\n  A = {toxinidir}{/}a\n  pg: B = 1\n  COVERAGE_FILE = {envname}\ncommands =\n" +
			"  # pytest a\n  py38: pytest b\n  pytest --basetemp={envtmpdir} {env:X:} {posargs:tests}\n[testenv:b]\n" +
			"commands = pytest src", "pytest|A=./a|tests"},
		{makefile, "test:\n\tcoverage run `which django-admin` test tests", "django|tests"},
		{makefile, "include test.env\n-include absent\nexport\ntest:\n\tpytest", "pytest|FULL=1"},
		{makefile, "A = 1\nB = 2\nexport B\ntest:\n\tpytest", "pytest|B=2"},
		{makefile, "test:\n\tpython -O -X dev -m unittest", "unittest|PYTHONOPTIMIZE=1|PYTHONDEVMODE=1"},
		{makefile, "test:\n\tpytest @test.env", "pytest|@test.env"},
		{makefile, "test:\n\tpython tests/own.py", "unittest|tests/own.py"},
		{makefile, "test:\n\tpython -m flake8 tests/own.py", "none"},
		{makefile, "test:\n\tpytest tests\n\tpython -m doctest README.md", "pytest|tests|then doctest|README.md"},
		{makefile, "test:\n\tpython -m doctest README.md", "none"},
		{makefile, "test:\n\tpytest\n\tA=1 pytest", "pytest|partial|then pytest|then pytest|A=1"},
		{makefile, "include $(OTHER)\ntest:\n\tpytest", "pytest|partial"},
		{tox, "[base]\nsetenv =\n  A=1\n  B=2\n[testenv]\nsetenv = {[base]setenv}\ncommands = pytest", "pytest|A=1|B=2"},
		{tox, "[testenv]\nsetenv = file|test.env\ncommands = pytest", "pytest|FULL=1"},
		{pyproject, "[tool.tox]\nlegacy_tox_ini = '''\n[testenv]\ncommands = pytest .\n'''", "pytest|."},
		{pyproject, "[tool.pdm.scripts]\n_.env_file = 'test.env'\ntest = 'pytest'", "pytest|FULL=1"},
		{pyproject, "[tool.poe.tasks]\ntest = {cmd = 'pytest', envfile = ['test.env']}", "pytest|FULL=1"},
		{makefile, "test:\n\t. .venv/bin/activate; set -a; . ./test.env; pytest", "pytest|FULL=1"},
		{makefile, "test:\n\tuv run --env-file test.env pytest", "pytest|FULL=1"},
		{tox, "[testenv]\ncommands = {envpython} -m pytest --pyargs shop []", "pytest|src/shop"},
		{tox, "[testenv]\nsetenv = PYTEST_ADDOPTS = --cov -k a\ncommands = python -Werror -m pytest", "pytest|-ka"},
		{tox, "[testenv]\nset_env = A={envtmpdir}\ncommands = pytest tests", "pytest|tests|partial"},
		{tox, "[testenv]\ncommands = coverage run -m django test --settings=s", "django|--settings=s"},
		{pyproject, "[tool.tox.env_run_base]\nset_env = {A = '1'}\n" +
			"commands = [['pytest', {replace = 'posargs', default = ['tests']}]]", "pytest|A=1|tests"},
		{pyproject, "[tool.poe.tasks]\ntest = ['unit']\nunit = {cmd = 'pytest tests', env = {A = '1'}}", "pytest|A=1|tests"},
		{pyproject, "[tool.pdm.scripts]\ntest = {cmd = ['pytest', '-k', 'a or b']}", "pytest|-ka or b"},
		{pyproject, "[tool.hatch.envs.default]\nenv-vars.A = '1'\nscripts.test = 'pytest {args:tests}'", "pytest|A=1|tests"},
	} {
		got := command.Of(enginetest.Layout(fmt.Sprintf("%s-- %s --\n%s\n", files, c.file, c.text)), ".")
		if text := describe(got); text != c.want {
			t.Errorf("%s\ngives %s, not %s", c.text, text, c.want)
		}
	}
}

func describe(c command.Command) string {
	kind := []string{"none", "pytest", "unittest", "django", "script", "elsewhere", "doctest"}[c.Kind]
	words := slices.Concat([]string{kind}, c.Settings, c.Flags, strings.Fields(c.Script), c.Args)
	if c.Partial {
		words = append(words, "partial")
	}
	for _, step := range c.Steps {
		words = append(words, "then "+describe(step))
	}
	return strings.Join(words, "|")
}
