package unittest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	testCase = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
	function = "def test_a(): pass\n"
	manage   = "from django.core.management import execute_from_command_line\n"
	// environment has no interpreter, and so no pytest.
	environment = "-- .venv/pyvenv.cfg --\n"
	packages    = ".venv/lib/python3.12/site-packages/"
)

func file(name, text string) string { return "-- " + name + " --\n" + text + "\n" }

// suitesOf writes the runner and the folder of each test file, in the order of their names.
func suitesOf(t *testing.T, env *lang.Env) string {
	var found []string
	for _, file := range env.Layout.Files {
		if env.Layout.IsTest(file) {
			runner, dir := lang.Of(file).SuiteOf(t.Context(), env, file)
			found = append(found, strings.TrimSpace(runner+" "+dir))
		}
	}
	return strings.Join(found, ", ")
}

// onlyOnPath leaves PATH with some programs, which are found and never run.
func onlyOnPath(t *testing.T, programs ...string) {
	dir := t.TempDir()
	for _, program := range programs {
		if err := os.WriteFile(filepath.Join(dir, program), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("DJANGO_SETTINGS_MODULE", "")
}

func TestTheRunnerIsTheProjectsOwn(t *testing.T) {
	const pytest, unittest, both = "pytest .", "unittest .", "pytest ., pytest ."
	cases, django := file("test_a.py", testCase), file("manage.py", manage)
	configured := func(runner string) string {
		return file("plumbline.toml", "[[suite]]\nname = 'a'\nrunner = '"+runner+"'")
	}
	base := file("testbase.py", testCase)
	const mixin = "class TestBase:\n    x = 1\n\n    def test_b(self): pass\n"
	for name, c := range map[string]struct{ files, withPytest, without string }{
		"only TestCase":         {cases, pytest, unittest},
		"no test at all":        {file("test_a.py", "from unittest import mock"), pytest, pytest},
		"settings":              {cases + file("pyproject.toml", "[tool.pytest.ini_options]"), pytest, pytest},
		"others' settings":      {cases + file("setup.cfg", "[flake8]"), pytest, unittest},
		"a conftest":            {file("t/test_a.py", testCase) + file("t/conftest.py", ""), pytest, pytest},
		"a function":            {file("test_a.py", testCase+function), pytest, pytest},
		"test_suite":            {file("test_a.py", testCase+"def test_suite(): pass"), pytest, unittest},
		"an import of pytest":   {file("test_a.py", testCase+"import pytest"), pytest, pytest},
		"a plain class":         {file("test_a.py", mixin+testCase), pytest, pytest},
		"a mixin":               {file("test_a.py", mixin+"class U(TestBase, TestCase): pass"), pytest, unittest},
		"a helper":              {file("test_a.py", "class TestData:\n    x = 1\n"+testCase), pytest, unittest},
		"load_tests":            {file("test_a.py", "def load_tests(loader, tests, pattern): pass"), unittest, unittest},
		"a name of unittest's":  {file("tests.py", testCase), unittest, unittest},
		"the product's":         {cases + file("testing.py", "class Base(TestCase): pass"), pytest, unittest},
		"a base class's module": {file("test_a.py", "import testbase\n"+testCase) + base, pytest, unittest},
		"that name, and pytest": {file("tests.py", testCase) + file("pytest.ini", ""), "", ""},
		"that, and a function":  {file("test_a.py", function) + file("tests.py", testCase), both, both},

		"an empty environment": {cases + environment + file(packages+"black/a.py", ""), pytest, unittest},
		"one that is needed": {
			cases + file("a.py", "import attr") + environment + file(packages+"attr/a.py", ""), unittest, unittest,
		},

		"Django":            {cases + django, unittest, unittest},
		"another manage.py": {cases + file("manage.py", "import flask"), pytest, unittest},
		"pytest-django":     {cases + django + file("pytest.ini", "DJANGO_SETTINGS_MODULE = s"), pytest, pytest},
		"Django in a folder": {
			file("test_a.py", function) + file("web/manage.py", manage) + file("web/app/__init__.py", "") +
				file("web/app/tests.py", "from django.test import TestCase"),
			"pytest ., unittest web", "pytest ., unittest web",
		},

		"configured":        {base + file("conftest.py", "") + configured("unittest"), unittest, unittest},
		"pytest configured": {cases + django + configured("pytest"), pytest, pytest},
	} {
		t.Run(name, func(t *testing.T) {
			onlyOnPath(t, "pytest")
			enginetest.Same(t, suitesOf(t, newEnv(t, c.files)), c.withPytest)
			onlyOnPath(t)
			enginetest.Same(t, suitesOf(t, newEnv(t, c.files)), c.without)
		})
	}
}

// A noteTaker is a host that keeps the codes of what was not checked.
type noteTaker struct {
	lang.Host
	codes string
}

func (h *noteTaker) NotChecked(n report.NotChecked) { h.codes += string(n.Code) }

func TestWhereTheRunnersDifferTheProjectsInstructionsDecide(t *testing.T) {
	onlyOnPath(t, "pytest")
	const pytest, unittest = "pytest ., pytest .", "unittest ., unittest ."
	alike := file("test_a.py", testCase) + file("test_b.py", testCase)
	differing := file("a_test.py", testCase) + file("test_b.py", testCase)
	plain := file("README.md", "python -m unittest discover -v")
	for _, c := range []struct{ files, suites, noted string }{
		{alike + plain, pytest, ""},
		{differing + plain, unittest, ""},
		{differing + file(".github/workflows/ci.yml", "- run: python3 -m unittest"), unittest, ""},
		{differing + plain + file("requirements-dev.txt", "pytest"), pytest, ""},
		{differing + file("README.md", "python -m unittest discover -p '*.py'"), pytest, "other-command"},
		{alike + file("Makefile", "test:\n\tpython -m unittest"), unittest, ""},
		{differing, pytest, "other-command"},
	} {
		env, host := newEnv(t, c.files), &noteTaker{}
		env.Host = host
		enginetest.Same(t, suitesOf(t, env), c.suites)
		driver := lang.RunnerNamed("pytest").Open(t.Context(), env, &lang.Suite{Dir: "."})
		_, _, err := driver.Prepare(t.Context(), lang.Job{Launch: runner.Launch{Scratch: t.TempDir()}})
		check(t, err)
		enginetest.Same(t, host.codes, c.noted)
	}
}

func TestPytestDjangoMayTakeItsSettingsFromTheEnvironment(t *testing.T) {
	files := file("test_a.py", testCase) + file("manage.py", manage)
	listed := files + file("requirements/dev.txt", "pytest-django")
	onlyOnPath(t, "pytest")
	enginetest.Same(t, suitesOf(t, newEnv(t, listed)), "unittest .")
	t.Setenv("DJANGO_SETTINGS_MODULE", "settings")
	enginetest.Same(t, suitesOf(t, newEnv(t, listed)), "pytest .")
	enginetest.Same(t, suitesOf(t, newEnv(t, files)), "unittest .")
}

func TestAPytestFromElsewhereCannotImportAnEditableInstall(t *testing.T) {
	onlyOnPath(t, "pytest")
	env := newEnv(t, file("test_a.py", testCase)+environment)
	enginetest.Write(t, env.Repo.Root, file(packages+"_own.pth", env.Repo.Path("src")))
	enginetest.Same(t, suitesOf(t, env), "unittest .")
}

func TestAMissingPythonIsAnErrorWhenItIsRun(t *testing.T) {
	onlyOnPath(t)
	env := newEnv(t, file("test_a.py", testCase))
	driver := lang.RunnerNamed("unittest").Open(t.Context(), env, &lang.Suite{Dir: "."})
	if _, _, err := driver.Prepare(t.Context(), lang.Job{}); err == nil {
		t.Error("it has a process")
	}
}
