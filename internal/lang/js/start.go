package js

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// spec returns the process that runs a command in a copy, as a package manager would.
func (t *Tool) spec(c *workspace.Copy, l runner.Launch, command Command) (proc.Spec, error) {
	words, env := slices.Clone(command.NodeFlags), t.environment(c, l, command.Script)
	if t.program != "" {
		words = append(words, report.ShellWord(c.Path(t.program)))
	}
	words = append(words, command.Args...)
	if runtime.GOOS == "windows" {
		return withoutShell(l.Dir, env, command.Settings, words)
	}
	// A package manager uses sh too, and shells differ in what they make of a glob.
	var lines []string
	var err error
	// A loader only hands its variables back, since the runner has to be the process that is started.
	saver := filepath.Join(l.Scratch, "variables.sh")
	for _, setting := range command.Settings {
		if isSetting.MatchString(setting) {
			lines = append(lines, "export "+setting)
			continue
		}
		err = os.WriteFile(saver, []byte(`export -p > "$0.out"`), 0o600)
		lines = append(lines, setting+" sh "+report.ShellWord(saver)+" || exit", ". "+report.ShellWord(saver+".out"))
	}
	if words = append([]string{"node"}, words...); command.metered {
		words = slices.Concat(command.Meter, words)
	}
	lines = append(lines, "exec "+strings.Join(words, " "))
	return proc.Spec{Path: "sh", Args: []string{"-c", strings.Join(lines, "\n")}, Dir: l.Dir, Env: env}, err
}

// withoutShell expands quotes and variables, and leaves globs to the runner, as the shell of Windows does.
func withoutShell(dir string, env, settings, words []string) (proc.Spec, error) {
	lookup := func(name string) string { return proc.GetEnv(env, name) }
	expanded, err := shell.Fields(strings.Join(words, " "), lookup)
	for _, setting := range settings {
		if !isSetting.MatchString(setting) {
			return proc.Spec{}, errors.New("the variables that the test script gets from " + setting + " need sh")
		}
		fields, failure := shell.Fields(setting, lookup)
		env, err = proc.SetEnv(env, strings.Join(fields, " ")), errors.Join(err, failure)
	}
	return proc.Spec{Path: "node", Args: expanded, Dir: dir, Env: env}, err
}
