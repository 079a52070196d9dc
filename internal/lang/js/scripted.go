package js

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A ScriptedTool is a runner that is started with the whole command of the package's test script.
// So the runner itself decides which files are tests. Its hook is loaded by --require, and leaves out
// the tests that are not asked for.
type ScriptedTool struct {
	tool    Tool
	env     *lang.Env
	suite   *lang.Suite
	command Command
	// Gaps are the ways in which its runs differ from those of the test script. They are reported once it runs.
	Gaps []report.NotChecked

	interpreted.EventDriver
}

// FindScriptedTool takes the first of the test script's commands, or the usual one if there are none.
func FindScriptedTool(env *lang.Env, s *lang.Suite, hook []byte, commands []Command, usual Command) *ScriptedTool {
	t := &ScriptedTool{env: env, suite: s, command: usual}
	if len(commands) > 0 {
		t.command = commands[0]
	} else if ReadPackage(env.Layout, s.Dir).Scripts["test"] != "" {
		t.Gaps = append(t.Gaps, report.UnknownScript.About("the test script of "+s.Name))
	}
	if len(commands) > 1 {
		t.Gaps = append(t.Gaps, report.LaterCommands.About("the later commands in the test script of "+s.Name))
	}
	t.tool = Tool{name: s.Runner, hook: hook}
	if t.command.Program == "node" {
		t.tool.locate(env, s, "", nil)
	} else {
		t.tool.locate(env, s, t.command.Program, binOf)
	}
	return t
}

// binOf returns the script that an installed package offers under its own name, or "".
func binOf(dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err != nil {
		return ""
	}
	var one struct{ Bin string }
	var several struct{ Bin map[string]string }
	if json.Unmarshal(text, &several) == nil {
		return several.Bin[filepath.Base(dir)]
	}
	_ = json.Unmarshal(text, &one) // if this fails too, the runner counts as missing
	return one.Bin
}

// Finder implements [interpreted.Driver].
func (t *ScriptedTool) Finder(dir string) (proc.Spec, error) { return t.tool.Finder(dir) }

// Spec writes the hook, and returns the process for a run.
func (t *ScriptedTool) Spec(c *workspace.Copy, l runner.Launch) (proc.Spec, error) {
	return t.spec(c, l, request{}, t.command)
}

// ProbedSpec is Spec for a run of a mutant or a recording.
func (t *ScriptedTool) ProbedSpec(l interpreted.Launch) (proc.Spec, error) {
	// This comes after the script's own settings, which may replace the variable.
	options := `NODE_OPTIONS="$NODE_OPTIONS "` + report.ShellWord("--require "+quotedProbe(l.Programs))
	r := request{Turn: filepath.Join(l.Programs, "turn.json")}
	return t.spec(l.Copy, l.Launch, r, t.command.withSettings([]string{options}))
}

// ListingSpec is Spec for a run in which the hook only names the test files.
func (t *ScriptedTool) ListingSpec(l interpreted.Launch) (proc.Spec, error) {
	return t.spec(l.Copy, l.Launch, request{List: true}, t.command)
}

func (t *ScriptedTool) spec(c *workspace.Copy, l runner.Launch, r request, command Command) (proc.Spec, error) {
	r.Files, r.TestFiles, r.Seed = l.Files, t.suite.Files, l.Seed
	if err := t.tool.writeHook(c, l, r); err != nil {
		return proc.Spec{}, err
	}
	for _, gap := range t.Gaps {
		t.env.NotChecked(gap)
	}
	words, env := slices.Clone(command.NodeFlags), t.tool.environment(c, l, command.Script)
	if t.tool.program != "" {
		words = append(words, report.ShellWord(c.Path(t.tool.program)))
	}
	words = slices.Concat(words, []string{report.ShellWord("--require=" + t.tool.HookPath(l))}, command.Args)
	if runtime.GOOS == "windows" {
		return withoutShell(l.Dir, env, command.Settings, words)
	}
	// A package manager uses sh too, and shells differ in what they make of a glob.
	var line strings.Builder
	for _, setting := range command.Settings {
		line.WriteString("export " + setting + "\n")
	}
	line.WriteString("exec node " + strings.Join(words, " "))
	return proc.Spec{Path: "sh", Args: []string{"-c", line.String()}, Dir: l.Dir, Env: env}, nil
}

// withoutShell expands quotes and variables, and leaves globs to the runner, as the shell of Windows does.
func withoutShell(dir string, env, settings, words []string) (proc.Spec, error) {
	lookup := func(name string) string { return proc.GetEnv(env, name) }
	expanded, err := shell.Fields(strings.Join(words, " "), lookup)
	for _, setting := range settings {
		fields, failure := shell.Fields(setting, lookup)
		env, err = proc.SetEnv(env, strings.Join(fields, " ")), errors.Join(err, failure)
	}
	return proc.Spec{Path: "node", Args: expanded, Dir: dir, Env: env}, err
}
