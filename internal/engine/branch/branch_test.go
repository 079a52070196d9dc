package branch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const goFile = "-- a.go --\npackage m\n"

func TestAHunkThatChangesNoBehaviourIsInertOrSupporting(t *testing.T) {
	const old = goFile + "func F() int { a := 1; return a }\n"
	for change, want := range map[string]string{
		goFile + "func F() int { a := 2; return a }":                  "",
		goFile + "func F() int { a := 1; return a } // why":           "inert",
		goFile + "func G() int { a := 1; return a }":                  "inert",
		goFile + "import \"os\"\nfunc F() int { a := 1; return a }\n": "supporting",
		goFile: "supporting",
	} {
		h, got := enginetest.Branch(old, change).Hunks[0], ""
		if h.Inert {
			got = "inert"
		} else if h.Supporting {
			got = "supporting"
		}
		enginetest.Same(t, got, want)
	}
}

// isTried reports whether the first hunk of a change to a file is one to take back. Others are files that it adds.
func isTried(file, old, now, others string) bool {
	header := "-- " + file + " --\n"
	h := enginetest.Branch(header+old, header+now+"\n"+others).Hunks[0]
	return !h.Inert && !h.Supporting
}

func TestACommentThatAProgramObeysIsCode(t *testing.T) {
	for _, c := range []struct {
		file, old, now string
		tried          bool
	}{
		{"a.jsx", "/** @jsx h */\nf(<p/>)", "/** @jsx g */\nf(<p/>)", true},
		{"a.jsx", "f(<p/>)", "// @jsxImportSource preact\nf(<p/>)", true},
		{"a.jsx", "// a\n// @jsx h\nf(<p/>)", "// b\n// @jsx h\nf(<p/>)", false},
		{"a.js", "// @flow\nf<T>(a)", "f<T>(a)", true},
		{"a.py", "# coding: latin-1\na = 'é'", "# coding: utf-8\na = 'é'", true},
		{"a.py", "# coding: utf-8\na = 'é'", "a = 'é'", false},
		{"a.sh", "#!/bin/sh\na", "#!/bin/sh -e\na", true},
		{"a.rb", "a", "# frozen_string_literal: true\na", true},
		{"a.go", "package m\n// #define A 1\nimport \"C\"", "package m\n// #define A 2\nimport \"C\"", true},
	} {
		if isTried(c.file, c.old, c.now, "") != c.tried {
			t.Errorf("%+v", c)
		}
	}
}

func TestAnImportThatBindsANameToSomethingElseIsCode(t *testing.T) {
	for _, c := range []struct {
		file, old, now, others string
		tried                  bool
	}{
		{"a.py", "from m import f as r", "from m import g as r", "", true},
		{"a.py", "from m import (\n a,\n f as r,\n)", "from m import (\n a,\n g as r,\n)", "", true},
		{"a.py", "from m import f, g", "from n import f, g", "-- test_a.py --\n-- z.py --\n", true},
		{"a.py", "from m import f, g", "from n import f, g", "-- n.py --\n", false},
		{"a.py", "from m import f", "from m import f, g", "", false},
		{"a.py", "import m", "from . import m", "", true},
		{"a.py", "import m as r", "import n as r", "-- n.py --\n", false},
		{"a.py", "import m.f", "import m.f\nimport m.g", "", false},
		{"a.py", "from typing import Set", "from collections.abc import Set", "", false},
		{"a.py", "def f(): pass", "from m import f", "", true},
		{"a.py", "def f(): pass", "from m import f", "-- m.py --\ndef f(): pass", false},
		{"a.py", "from m import f as r\nr('a')", "from m import g as r\nr(\"a\")", "", true},
		{"a.mjs", "import {f as r} from 'm'", "import {g as r} from 'm'", "", true},
		{"a.mjs", "import r from 'm'", "import {r} from 'm'", "", true},
		{"a.js", "const {f: r} = require('m')", "const {g: r} = require('m')", "", true},
		{"a.js", "const r = require('m')(1)", "const r = require('m')(2)", "", true},
		{"a.js", "const f = require('fs').f", "import {f} from 'node:fs'", "", false},
		{"a.ts", "import type {F as R} from 'm'", "import type {G as R} from 'm'", "", false},
	} {
		if isTried(c.file, c.old, c.now, c.others) != c.tried {
			t.Errorf("%+v", c)
		}
	}
}

func TestATypeIsCodeIfAComponentTakesItsPropsFromIt(t *testing.T) {
	const old, now = "export interface P { on: string }", "export interface P { on: boolean }"
	const component = "-- b.vue --\n<script setup lang=ts>\nimport type {P} from './a'\ndefineProps<P>()\n</script>"
	enginetest.Same(t, isTried("a.ts", old, now, component), true)
	enginetest.Same(t, isTried("a.ts", old, now, ""), false)
}

func TestATestIsAlteredByANewCheckOrCase(t *testing.T) {
	const (
		tests = "-- a_test.go --\npackage m\n"
		table = "var cases = []int{1, 2}\n"
		test  = "func TestA(t *testing.T) { for range cases { read(\"testdata/a.txt\"); t.Error(1) } }\n"
		old   = tests + table + test
	)
	for change, want := range map[string]branch.TouchLevel{
		old + "func other() {}":                              branch.Untouched,
		strings.Replace(old, "Error(1)", "Error(2)", 1):      branch.TouchedUp,
		strings.Replace(old, "TestA", "TestB", 1):            branch.TouchedUp,
		strings.Replace(old, "(1)", "(1); t.Fatal()", 1):     branch.Altered,
		strings.Replace(old, "1, 2", "1, 2, 3", 1):           branch.Altered,
		"-- testdata/a.txt --\nnew":                          branch.Altered,
		tests + table + "func TestB(t *testing.T) { new() }": branch.Added,
	} {
		b := enginetest.Branch(old, change)
		if got := b.Touch(b.New.Source("a_test.go").Around(3)).Level; got != want {
			t.Errorf("level %d for\n%s", got, change)
		}
		gainsRow := strings.Contains(change, "1, 2, 3") || strings.HasSuffix(change, "new")
		enginetest.Same(t, b.Touch(b.New.Source("a_test.go").Around(3)).OnlyRows, gainsRow)
		enginetest.Same(t, len(b.TestFiles()) > 0, want != branch.Untouched)
	}
}

func files(hunks []*branch.Hunk) (list []string) {
	for _, h := range hunks {
		list = append(list, h.File)
	}
	return list
}

func TestInterpretedHunksGoWithTheUsersOfTheirNames(t *testing.T) {
	b := enginetest.Branch("-- a.py --\n-- b.py --\nx = 1\n-- c.py --\ny = 1",
		"-- a.py --\nN = 2\n-- b.py --\nx = a.N\n-- c.py --\ny = 2")
	enginetest.Same(t, fmt.Sprint(files(b.WithDependencies(b.Hunks[0])), files(b.MinimalSet(b.Hunks[0]))),
		"[a.py b.py] [a.py]")
}

func TestCompiledHunksGoWithThoseThatErrorsPointTo(t *testing.T) {
	b := enginetest.Branch(goFile+"-- b.go --\npackage m\nvar x = 1\n-- c.go --\npackage m\nvar y = 1",
		goFile+"const N = 2\n-- b.go --\npackage m\nvar x = N\n-- c.go --\npackage m\nvar y = 2")
	set := b.WithDependencies(b.Hunks[0])
	faults := []runner.Failure{{Message: "undefined: N", Stack: []runner.Frame{{File: "b.go", Line: 2}}}}
	enginetest.Same(t, fmt.Sprint(files(set), files(b.AddForErrors(set, faults)), files(b.AddNeighbours(set))),
		"[a.go] [a.go b.go] [a.go b.go c.go]")
}

func TestOldCodeHasTheRequirementsOfBothSides(t *testing.T) {
	const module = "-- go.mod --\nmodule m\n"
	b := enginetest.Branch(module+"require a.org/a v1.0.0\nrequire a.org/old v1.0.0", module+"require a.org/a v1.1.0")
	for version, text := range map[string][]byte{"v1.0.0": b.OldCode()["go.mod"], "v1.1.0": b.OldCodeRenamed()["go.mod"]} {
		if !strings.Contains(string(text), "a.org/a "+version) || !strings.Contains(string(text), "a.org/old") {
			t.Errorf("want %s in\n%s", version, text)
		}
	}
	enginetest.Same(t, len(b.OldTests()), 0)
}
