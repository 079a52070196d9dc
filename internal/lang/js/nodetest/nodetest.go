// Package nodetest runs Node's own test runner, as the test script does, with a hook that writes events.
//
// "node --test" starts a process for each test file. The hook is loaded into both kinds of process.
package nodetest

import (
	"context"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed nodetest.cjs
var hook []byte

// Runner is node:test.
type Runner struct{ js.Names }

func (Runner) Name() string        { return "node" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true, PerFile: true} }
func (Runner) Module() string      { return "node:test" }

// StartedBy implements [js.ScriptedRunner].
func (Runner) StartedBy(p js.Package) bool {
	return slices.ContainsFunc(p.Commands("node", "tsx"), hasTestFlag)
}

func (r Runner) Evidence(p js.Package) js.Evidence {
	if r.StartedBy(p) {
		return js.Scripted
	}
	return js.Unused
}

// Propose implements [js.Proposer].
func (Runner) Propose() lang.Check {
	return lang.Check{Name: "node-test", Run: "node --test", Tests: true}
}

func hasTestFlag(c js.Command) bool { return slices.Contains(c.Args, "--test") }

func (Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	// A script may also start one test file as a program, which comes to the same.
	runsTests := func(c js.Command) bool {
		return hasTestFlag(c) || len(c.Args) > 0 && env.Layout.IsTest(path.Join(s.Dir, js.Unquote(c.Args[len(c.Args)-1])))
	}
	var commands []js.Command
	for _, c := range js.ReadPackage(env.Layout, s.Dir).Commands("node", "tsx") {
		if runsTests(c) {
			commands = append(commands, c)
		}
	}
	shared := len(commands) > 0 && noIsolation.MatchString(js.Unquote(strings.Join(commands[0].Args, " ")))
	for i, c := range commands {
		commands[i] = adapt(c)
	}
	tool := js.FindScriptedTool(env, s, hook, commands, adapt(js.Command{Program: "node"}))
	if shared {
		tool.Gaps = append(tool.Gaps, report.FilesApart.About("the state that the test files of "+s.Name+" share"))
	}
	return driver{tool}
}

var (
	noIsolation = regexp.MustCompile(`test-isolation[= ]none`)
	// The flags that are left out: those for reports, coverage, watching and isolation. Some take a value.
	droppedSwitch  = regexp.MustCompile(`^--(test|watch|experimental-test-coverage)$`)
	droppedSetting = regexp.MustCompile(
		`^--(test-reporter(-destination)?|test-coverage-\w+|test-rerun-failures|(experimental-)?test-isolation)($|=)`)
)

// adapt returns the command that Plumbline runs in place of the script's.
func adapt(c js.Command) js.Command {
	args := []string{"--test", "--test-reporter=dot"}
	for i := 0; i < len(c.Args); i++ {
		switch arg := js.Unquote(c.Args[i]); {
		case droppedSetting.MatchString(arg) && !strings.Contains(arg, "="):
			i++
		case !droppedSetting.MatchString(arg) && !droppedSwitch.MatchString(arg):
			args = append(args, c.Args[i])
		}
	}
	c.Args = args
	c.Settings = append(slices.Clone(c.Settings), "PLUMBLINE_NODE_TEST=runner")
	return c
}

// A driver implements [interpreted.Driver] and [interpreted.Lister].
type driver struct{ *js.ScriptedTool }

func (d driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.Spec(j.Worker.Copy, j.Launch)
	return spec, nil, err
}

func (d driver) MutantSpec(l interpreted.Launch) (proc.Spec, error) { return d.ProbedSpec(l) }
func (d driver) ListSpec(l interpreted.Launch) (proc.Spec, error)   { return d.ListingSpec(l) }

// ChecksTypes allows for ts-node.
func (driver) ChecksTypes(file string) bool { return js.IsTypeScript(file) }
