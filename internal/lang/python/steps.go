package python

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// stepped is set once the command of some suite is known to have steps.
type stepped struct{ atomic.Bool }

// withSteps returns a process that runs another, and then the steps of the project's command until one fails.
func (d *Driver) withSteps(first proc.Spec, l runner.Launch, hook Hook) (proc.Spec, error) {
	if len(d.Command.Steps) == 0 || runtime.GOOS == "windows" {
		return first, nil
	}
	var lines []string
	if first.Path != "" {
		lines = append(lines, shellLine(first, l.Env))
	}
	for _, step := range d.Command.Steps {
		// Pytest's own program takes none of Python's flags.
		if len(step.Flags) > 0 && len(d.Program.Args) == 0 {
			continue
		}
		spec, err := d.specOf(step, l, hook)
		if err != nil {
			return spec, err
		}
		lines = append(lines, shellLine(spec, l.Env))
	}
	// The lines may hold secrets from a file of variables, so they are no argument of this process.
	env := proc.SetEnv(l.Env, "PLUMBLINE_STEPS="+strings.Join(lines, " && "))
	return proc.Spec{Path: "sh", Args: []string{"-c", `eval "$PLUMBLINE_STEPS"`}, Dir: l.Dir, Env: env}, nil
}

// shellLine returns the line that starts a process, for a shell that has some variables.
func shellLine(spec proc.Spec, outer []string) string {
	words := []string{"env"}
	for _, setting := range outer {
		if name, value, _ := strings.Cut(setting, "="); value != "" && proc.GetEnv(spec.Env, name) == "" {
			words = append(words, "-u", name)
		}
	}
	isOuter := func(setting string) bool { return slices.Contains(outer, setting) }
	words = slices.Concat(words, slices.DeleteFunc(slices.Clone(spec.Env), isOuter), []string{spec.Path}, spec.Args)
	for i, word := range words {
		words[i] = report.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// interpreter returns the runner's own Python. If the runner is a program of its own, it is the one on PATH.
func (d *Driver) interpreter() string {
	if len(d.Program.Args) > 0 {
		return d.Program.Path
	}
	return append(OnPath(), "python3")[0]
}
