// Package node runs the project's own vitest or jest, each with a hook that reports events.
package node

import (
	"embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed *.cjs
var hooks embed.FS

// Separator stands between a test's file, its groups and its title.
const Separator = " > "

// longestPattern is well below what one argument may hold.
const longestPattern = 100_000

var programs = map[string]string{"vitest": "vitest.mjs", "jest": "bin/jest.js"}

// Find returns the script that starts a runner for the suite in dir, and the nearest node_modules that has it.
func Find(name, dir string) (script, modules string, err error) {
	if _, err := exec.LookPath("node"); err != nil {
		return "", "", report.Usagef("the tests in %s need node, which is not on PATH", dir)
	}
	for above := dir; ; above = filepath.Dir(above) {
		modules = filepath.Join(above, "node_modules")
		script = filepath.Join(modules, name, programs[name])
		if _, err := os.Stat(script); err == nil {
			return script, modules, nil
		} else if above == filepath.Dir(above) {
			return "", "", report.Usagef("the tests in %s need %s, which is not in node_modules; run npm install, or your package manager's equal", dir, name)
		}
	}
}

// A request is what a hook is told.
type request struct {
	Root   string   `json:"root"`
	Events string   `json:"events"`
	Script string   `json:"script"`
	Only   []string `json:"only"`
}

// HooksDir returns the folder of a run's hooks. Vitest 3 loads a reporter from outside its root only if it looks like a package.
func HooksDir(l runner.Launch) string { return filepath.Join(l.Scratch, "node_modules", "plumbline") }

// Spec returns the process for one run. Options are the project's own for node and for the runner.
func Spec(name, script string, options Options, l runner.Launch) (proc.Spec, error) {
	dir := HooksDir(l)
	text, err := json.Marshal(request{l.Root, l.Events, script, l.Only})
	err = errors.Join(err, os.RemoveAll(dir), os.CopyFS(dir, hooks), os.WriteFile(filepath.Join(dir, "request.json"), text, 0o600))
	hook, seed := filepath.Join(dir, name+".cjs"), strconv.FormatInt(l.Seed, 10)
	args := []string{"--testRunner=" + hook, "--runInBand", "--coverage=false", "--bail=0", "--watchman=false", "--forceExit", "--cacheDirectory=" + l.Cache}
	switch {
	case name == "vitest":
		args = []string{"run", "--reporter=" + hook, "--includeTaskLocation", "--coverage.enabled=false", "--bail=0"}
		if pattern := Titles(l.Only); pattern != "" && len(pattern) < longestPattern {
			args = append(args, "--testNamePattern="+pattern)
		}
		if l.Seed != 0 {
			args = append(args, "--sequence.shuffle.tests", "--sequence.seed="+seed, "--no-file-parallelism")
		}
	case l.Seed != 0:
		args = append(args, "--randomize", "--seed="+seed)
	}
	if args = append(args, "--passWithNoTests"); name == "jest" && len(l.Files) > 0 {
		args = append(args, "--runTestsByPath")
	}
	for _, file := range l.Files {
		args = append(args, filepath.Join(l.Root, file))
	}
	return proc.Spec{Path: "node", Dir: l.Dir, Args: slices.Concat(options.Node, []string{script}, options.Runner, args),
		Env: proc.SetEnv(l.Env, "NO_COLOR=1", "FORCE_COLOR")}, err
}

var twin = regexp.MustCompile(` #\d+$`)

// Titles returns a pattern that matches at least the named tests. Vitest joins the parts of a name with spaces.
func Titles(names []string) string {
	var alternatives []string
	for _, name := range names {
		_, title, _ := strings.Cut(name, Separator)
		pattern := regexp.QuoteMeta(twin.ReplaceAllString(title, ""))
		alternatives = append(alternatives, `^\s*`+strings.ReplaceAll(pattern, Separator, "(?: >)? ")+`(?: #\d+)?$`)
	}
	return strings.Join(alternatives, "|")
}

// Options are flags that a project's test script gives, and without which its tests would not run.
type Options struct{ Node, Runner []string }

var (
	settingFlag = regexp.MustCompile(`\s(--config|-c|--environment|--env|--dir)[= ]["']?([^\s"']+)`)
	switchFlag  = regexp.MustCompile(`--globals\b|--dom\b`)
)

// OptionsOf reads a package's test script.
func OptionsOf(name, script string) (o Options) {
	if strings.Contains(script, "--experimental-vm-modules") {
		o.Node = []string{"--experimental-vm-modules"}
	}
	_, command, _ := strings.Cut(script, name)
	command, _, _ = strings.Cut(command, "&&")
	for _, flag := range settingFlag.FindAllStringSubmatch(command, -1) {
		o.Runner = append(o.Runner, flag[1], flag[2])
	}
	o.Runner = append(o.Runner, switchFlag.FindAllString(command, -1)...)
	return o
}
