// Package nodetest runs Node's own test runner, as the test script does, with a hook that writes events.
//
// "node --test" starts a process for each test file. The hook is loaded into both kinds of process.
package nodetest

import (
	"context"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed nodetest.cjs
var hooks embed.FS

// Runner is node:test.
type Runner struct{ js.Names }

func (Runner) Name() string { return "node" }
func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, Lists: true, PerFile: true, SlowStart: true}
}
func (Runner) Module() string { return "node:test" }

func (Runner) DeclaredBy(p js.Package) bool {
	return slices.ContainsFunc(p.Commands("node", "tsx"), hasTestFlag)
}

func (r Runner) Evidence(p js.Package) js.Evidence {
	if r.DeclaredBy(p) {
		return js.Scripted
	}
	return js.Unused
}

// Propose implements [js.Proposer].
func (Runner) Propose() lang.Check {
	return lang.Check{Name: "node-test", Run: "node --test", Tests: true}
}

func hasTestFlag(c js.Command) bool { return slices.Contains(c.Args, "--test") }

func (r Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	// A script may also start one test file as a program, or one that loads some. That comes to the same.
	runsNoTests := func(c js.Command) bool {
		if hasTestFlag(c) || c.Launches {
			return false
		}
		tree, file := env.Layout, fileOf(s, c)
		return !tree.IsTest(file) && !(tree.Has(file) && slices.ContainsFunc(tree.Imported(file), tree.IsTest))
	}
	commands := js.ReadPackage(env.Layout, s.Dir).Commands("node", "tsx")
	for i, c := range commands {
		file := fileOf(s, c)
		commands[i].Launches = !hasTestFlag(c) && env.Layout.Has(file) && importsRun.Match(env.Layout.Text(file))
	}
	commands = slices.DeleteFunc(commands, runsNoTests)
	tool := js.Open(env, s, r, setup, commands)
	if len(commands) > 0 && noIsolation.MatchString(js.Unquote(strings.Join(commands[0].Args, " "))) {
		tool.Gaps = append(tool.Gaps, report.FilesApart.About("the state that the test files of "+s.Name+" share"))
	}
	return tool
}

// fileOf returns the one that a command ends in, or "".
func fileOf(s *lang.Suite, c js.Command) string {
	if len(c.Args) == 0 {
		return ""
	}
	return path.Join(s.Dir, js.Unquote(c.Args[len(c.Args)-1]))
}

var (
	noIsolation = regexp.MustCompile(`test-isolation[= ]none`)
	importsRun  = regexp.MustCompile(`\{[^{}]*\brun\b[^{}]*\}\s*(=\s*require\(|from\s*)["']node:test["']`)
)

var setup = js.Setup{
	Hooks: hooks, Hook: "nodetest.cjs", Usual: js.Command{Program: "node", Args: []string{"--test"}},
	Hooked: hooked, Plain: plain, Measured: measured, TypeChecker: "ts-node",
}

// measured leaves out the flags for reports and watching.
func measured(c js.Command, _ runner.Launch) js.Command {
	return c.Without(`--watch`).WithoutValued(`--test-(reporter(-destination)?|rerun-failures)`)
}

// plain leaves out those for coverage too.
func plain(c js.Command, l runner.Launch) js.Command {
	return measured(c, l).Without(`--experimental-test-coverage`).WithoutValued(`--test-coverage-\w+`)
}

func hooked(c js.Command, hook string, l runner.Launch) js.Command {
	c = plain(c, l).Without(`--test`).WithoutValued(`--(experimental-)?test-isolation`)
	c.Settings = append(slices.Clone(c.Settings), "PLUMBLINE_NODE_TEST=runner")
	if c.Launches {
		return c.WithFirst("--require=" + hook)
	}
	return c.WithFirst("--require="+hook, "--test", "--test-reporter=dot")
}
